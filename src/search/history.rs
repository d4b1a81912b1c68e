//! One thread's history tables, which tell the moves that tend to cut off.

use std::marker::PhantomData;

use super::Tactics;
use crate::memory::Zeroed;

/// The size that no value of a table exceeds.
pub(super) const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;

/// What a quiet move's history depends on, beside the move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Context<G: Tactics> {
    /// The [`Tactics::piece_to`] of the last moves, the latest first. A null move, or none, is `G::PIECE_TO_COUNT`.
    pub previous_moves: [u16; 6],
    /// Those of the other side. Quiescence does without them.
    pub attacks: G::Attacks,
}

impl<G: Tactics> Context<G> {
    pub const NO_MOVE: u16 = G::PIECE_TO_COUNT as u16;

    /// That of the position after a move, or after a null move.
    #[inline]
    pub fn after(&self, position: &G, mv: Option<G::Move>) -> Self {
        let last = mv.map_or(Self::NO_MOVE, |mv| position.piece_to(mv) as u16);
        let previous_moves = std::array::from_fn(|age| if age == 0 { last } else { self.previous_moves[age - 1] });
        Self { previous_moves, attacks: G::Attacks::default() }
    }

    /// The rows of the continuation history of one, two, four and six plies, and of the pawn history.
    #[inline]
    fn rows(&self, position: &G) -> [usize; 5] {
        let [one, two, _, four, _, six] = self.previous_moves.map(usize::from);
        let pawns = position.correction_keys().map_or(0, |keys| keys[0].slot(PAWN_STRUCTURES));
        [one, two, four, six, G::PIECE_TO_COUNT + 1 + pawns].map(|row| row * G::PIECE_TO_COUNT)
    }

    #[inline]
    fn butterfly(&self, position: &G, mv: G::Move) -> usize {
        let [from, to] = position.is_attacked(&self.attacks, mv).map(usize::from);
        4 * position.from_to(mv) + 2 * from + to
    }

    /// Where the histories of a quiet move are.
    #[inline]
    pub fn slots(&self, position: &G, mv: G::Move) -> QuietSlots {
        let continuations = self.rows(position).map(|row| (row + position.piece_to(mv)) as u32);
        QuietSlots { butterfly: self.butterfly(position, mv) as u32, continuations }
    }
}

/// The places of one quiet move in the tables, so that a later node can reward it.
#[derive(Clone, Copy, Debug)]
pub(super) struct QuietSlots {
    butterfly: u32,
    continuations: [u32; 5],
}

#[derive(Debug)]
pub(super) struct History<G> {
    /// By a move's origin and target, and whether each is attacked.
    butterfly: Vec<i16>,
    /// By an earlier move or the pawn structure, and then by the piece and target of this one.
    continuations: Zeroed<i16>,
    captures: Vec<i16>,
    game: PhantomData<G>,
}

/// History gravity: moves a value toward `±limit`, the more slowly the nearer it is.
#[inline]
pub(super) fn apply_gravity(value: &mut i16, bonus: i32, limit: i32) {
    let (old, bonus) = (i32::from(*value), bonus.clamp(-limit / 4, limit / 4));
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
    debug_assert!(i32::from(*value).abs() <= limit);
}

impl<G: Tactics> History<G> {
    pub fn new() -> Self {
        Self {
            butterfly: vec![0; 4 * G::FROM_TO_COUNT],
            continuations: Zeroed::small((G::PIECE_TO_COUNT + 1 + PAWN_STRUCTURES) * G::PIECE_TO_COUNT),
            captures: vec![0; G::PIECE_TO_COUNT * G::VICTIMS],
            game: PhantomData,
        }
    }

    pub fn clear(&mut self) {
        for table in [&mut *self.butterfly, &mut self.continuations, &mut self.captures] {
            table.fill(0);
        }
    }

    /// Gives the history of each quiet move in a position.
    #[inline]
    pub fn quiet_history(&self, position: &G, context: &Context<G>) -> impl Fn(G::Move) -> i32 {
        let [one, two, four, six, pawns] =
            context.rows(position).map(|row| &self.continuations[row..][..G::PIECE_TO_COUNT]);
        #[inline(always)]
        move |mv| {
            let (piece_to, butterfly) = (position.piece_to(mv), self.butterfly[context.butterfly(position, mv)]);
            let after = |row: &[i16]| i32::from(row[piece_to]);
            i32::from(butterfly) + after(one) + after(two) + (after(four) + after(six) + after(pawns)) / 2
        }
    }

    #[inline]
    pub fn capture_history(&self, position: &G, mv: G::Move) -> i32 {
        self.captures[position.piece_to(mv) * G::VICTIMS + position.victim(mv)].into()
    }

    /// Gives a move a bonus, or a malus if that is negative.
    #[inline]
    pub fn update(&mut self, position: &G, context: &Context<G>, mv: G::Move, bonus: i32) {
        if position.is_tactical(mv) {
            apply_gravity(&mut self.captures[position.piece_to(mv) * G::VICTIMS + position.victim(mv)], bonus, LIMIT);
        } else {
            self.update_quiet(context.slots(position, mv), bonus);
        }
    }

    #[inline]
    pub fn update_quiet(&mut self, slots: QuietSlots, bonus: i32) {
        self.update_butterfly(slots, bonus);
        self.update_continuations(slots, bonus);
    }

    #[inline]
    pub fn update_butterfly(&mut self, slots: QuietSlots, bonus: i32) {
        apply_gravity(&mut self.butterfly[slots.butterfly as usize], bonus, LIMIT);
    }

    #[inline]
    pub fn update_continuations(&mut self, slots: QuietSlots, bonus: i32) {
        for slot in slots.continuations {
            apply_gravity(&mut self.continuations[slot as usize], bonus, LIMIT);
        }
    }
}
