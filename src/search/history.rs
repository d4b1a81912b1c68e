//! What one thread learns as it searches: which moves tend to cut off, and where the evaluation tends to err.

use std::marker::PhantomData;

use super::Tactics;

const MOVE_LIMIT: i32 = 16_384;
const CORRECTION_LIMIT: i32 = 1024;
const CORRECTION_SLOTS: usize = 4096;

/// The [`Tactics::piece_to`] of the last move and of the one before. A pass, or no move, is `G::ARRIVALS`.
pub(super) type Preceding = [usize; 2];

#[derive(Debug)]
pub(super) struct History<G> {
    by_route: Vec<i16>,
    /// By an earlier move's arrival, then this one's.
    continuations: Vec<i16>,
    captures: Vec<i16>,
    corrections: Vec<[[i16; 3]; 2]>,
    game: PhantomData<G>,
}

/// Moves a value toward `±limit`, the more slowly the nearer it is.
#[inline]
fn nudge(value: &mut i16, bonus: i32, limit: i32) {
    let (old, bonus) = (i32::from(*value), bonus.clamp(-limit / 4, limit / 4));
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
}

impl<G: Tactics> History<G> {
    pub fn new() -> Self {
        Self {
            by_route: vec![0; G::FROM_TO_COUNT],
            continuations: vec![0; (G::PIECE_TO_COUNT + 1) * G::PIECE_TO_COUNT],
            captures: vec![0; G::PIECE_TO_COUNT * G::VICTIMS],
            corrections: vec![[[0; 3]; 2]; CORRECTION_SLOTS],
            game: PhantomData,
        }
    }

    pub fn clear(&mut self) {
        for table in [&mut self.by_route, &mut self.continuations, &mut self.captures] {
            table.fill(0);
        }
        self.corrections.fill([[0; 3]; 2]);
    }

    /// Gives the history of each quiet move in a position.
    #[inline]
    pub fn of_quiets(&self, position: &G, preceding: Preceding) -> impl Fn(G::Move) -> i32 {
        let row = |earlier: usize| &self.continuations[earlier * G::PIECE_TO_COUNT..][..G::PIECE_TO_COUNT];
        let (routes, counters, follow_ups) = (&self.by_route[..G::FROM_TO_COUNT], row(preceding[0]), row(preceding[1]));
        move |mv| {
            let piece_to = position.piece_to(mv);
            i32::from(routes[position.from_to(mv)]) + i32::from(counters[piece_to]) + i32::from(follow_ups[piece_to])
        }
    }

    #[inline]
    pub fn of_tactical(&self, position: &G, mv: G::Move) -> i32 {
        self.captures[position.piece_to(mv) * G::VICTIMS + position.victim(mv)].into()
    }

    /// Rewards a move, or with a negative `bonus` marks it down.
    #[inline]
    pub fn reward(&mut self, position: &G, mv: G::Move, preceding: Preceding, bonus: i32) {
        let piece_to = position.piece_to(mv);
        if position.is_tactical(mv) {
            return nudge(&mut self.captures[piece_to * G::VICTIMS + position.victim(mv)], bonus, MOVE_LIMIT);
        }
        nudge(&mut self.by_route[position.from_to(mv)], bonus, MOVE_LIMIT);
        for earlier in preceding.into_iter().filter(|&earlier| earlier < G::PIECE_TO_COUNT) {
            nudge(&mut self.continuations[earlier * G::PIECE_TO_COUNT + piece_to], bonus, MOVE_LIMIT);
        }
    }

    /// How much searches of similar positions have come out above the evaluation, within `±3 * CORRECTION_LIMIT`.
    #[inline]
    pub fn correction(&self, position: &G) -> i32 {
        let Some(keys) = position.correction_keys() else { return 0 };
        let slots = keys.map(|key| key.slot(CORRECTION_SLOTS)).into_iter().enumerate();
        slots.map(|(part, slot)| i32::from(self.corrections[slot][position.mover()][part])).sum()
    }

    #[inline]
    pub fn correct(&mut self, position: &G, bonus: i32) {
        for (part, key) in position.correction_keys().into_iter().flatten().enumerate() {
            nudge(&mut self.corrections[key.slot(CORRECTION_SLOTS)][position.mover()][part], bonus, CORRECTION_LIMIT);
        }
    }
}
