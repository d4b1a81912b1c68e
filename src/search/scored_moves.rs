//! A list that gives up its items best first. Most nodes want only a few, so finding each beats sorting all.

use arrayvec::ArrayVec;

use crate::game::MAX_MOVES;

const PLACE_BITS: u32 = MAX_MOVES.ilog2() + 1;
const LANES: usize = 8;
/// Makes every rank positive.
const BIAS: i32 = 1 << 19;
const TAKEN: f32 = 0.0;

#[derive(Debug)]
pub(super) struct ScoredMoves<T> {
    items: ArrayVec<T, MAX_MOVES>,
    /// Each item's rank with its place in the low bits, so that the best is a plain maximum. Positive integers keep
    /// their order when read as floats, and unlike integers those have a vector maximum on every x86-64.
    keys: [[f32; LANES]; MAX_MOVES / LANES + 1],
    left: usize,
}

impl<T: Copy> ScoredMoves<T> {
    pub fn new() -> Self {
        Self { items: ArrayVec::new(), keys: [[TAKEN; LANES]; _], left: 0 }
    }

    /// Replaces the items with those that `fill` pushes. Ranks lie within `±BIAS / 2`.
    #[inline]
    pub fn refill(&mut self, fill: impl FnOnce(&mut ArrayVec<T, MAX_MOVES>), rank: impl Fn(T) -> i32) {
        self.items.clear();
        fill(&mut self.items);
        self.left = self.items.len();
        self.keys[self.left / LANES] = [TAKEN; LANES];
        for (place, (key, &item)) in self.keys.as_flattened_mut().iter_mut().zip(&self.items).enumerate() {
            debug_assert!(rank(item).abs() <= BIAS / 2);
            *key = f32::from_bits(((rank(item) + BIAS) as u32) << PLACE_BITS | place as u32);
        }
    }

    #[inline]
    fn greatest_key(&self) -> f32 {
        if self.items.len() == 1 {
            return self.keys[0][0];
        }
        let larger = |a: f32, b: f32| if a > b { a } else { b };
        let by_lane =
            |best: [f32; LANES], row: &[f32; LANES]| std::array::from_fn(|lane| larger(best[lane], row[lane]));
        let lanes = self.keys[..self.items.len().div_ceil(LANES)].iter().fold([TAKEN; LANES], by_lane);
        lanes.into_iter().fold(TAKEN, larger)
    }

    /// The best of the items left, with its rank.
    #[inline]
    pub fn take_best(&mut self) -> Option<(T, i32)> {
        self.left = self.left.checked_sub(1)?;
        let best = self.greatest_key().to_bits();
        let place = best as usize % (1 << PLACE_BITS);
        self.keys.as_flattened_mut()[place] = TAKEN;
        Some((self.items[place], (best >> PLACE_BITS) as i32 - BIAS))
    }
}
