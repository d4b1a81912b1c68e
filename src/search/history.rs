//! One thread's history tables. Butterfly, continuation and capture history tell which moves tend to cut off, and
//! correction history where the static evaluation tends to err.

use std::marker::PhantomData;

use super::Tactics;

const MOVE_LIMIT: i32 = 16_384;
const CORRECTION_LIMIT: i32 = 1024;
const CORRECTION_SLOTS: usize = 4096;

/// The [`Tactics::piece_to`] of the last move and of the one before. A null move, or none, is `G::PIECE_TO_COUNT`.
pub(super) type PreviousMoves = [usize; 2];

#[derive(Debug)]
pub(super) struct History<G> {
    butterfly: Vec<i16>,
    /// By the piece and target of an earlier move, then of this one. Countermoves and follow-ups share it.
    continuations: Vec<i16>,
    captures: Vec<i16>,
    corrections: Vec<[[i16; 3]; 2]>,
    game: PhantomData<G>,
}

/// History gravity: moves a value toward `±limit`, the more slowly the nearer it is.
#[inline]
fn apply_gravity(value: &mut i16, bonus: i32, limit: i32) {
    let (old, bonus) = (i32::from(*value), bonus.clamp(-limit / 4, limit / 4));
    *value = (old + bonus - old * bonus.abs() / limit) as i16;
    debug_assert!(i32::from(*value).abs() <= limit);
}

impl<G: Tactics> History<G> {
    pub fn new() -> Self {
        Self {
            butterfly: vec![0; G::FROM_TO_COUNT],
            continuations: vec![0; (G::PIECE_TO_COUNT + 1) * G::PIECE_TO_COUNT],
            captures: vec![0; G::PIECE_TO_COUNT * G::VICTIMS],
            corrections: vec![[[0; 3]; 2]; CORRECTION_SLOTS],
            game: PhantomData,
        }
    }

    pub fn clear(&mut self) {
        for table in [&mut self.butterfly, &mut self.continuations, &mut self.captures] {
            table.fill(0);
        }
        self.corrections.fill([[0; 3]; 2]);
    }

    /// Gives the history of each quiet move in a position.
    #[inline]
    pub fn quiet_history(&self, position: &G, previous_moves: PreviousMoves) -> impl Fn(G::Move) -> i32 {
        let row = |earlier: usize| &self.continuations[earlier * G::PIECE_TO_COUNT..][..G::PIECE_TO_COUNT];
        let (butterfly, counters, follow_ups) =
            (&self.butterfly[..G::FROM_TO_COUNT], row(previous_moves[0]), row(previous_moves[1]));
        move |mv| {
            let piece_to = position.piece_to(mv);
            i32::from(butterfly[position.from_to(mv)]) + i32::from(counters[piece_to]) + i32::from(follow_ups[piece_to])
        }
    }

    #[inline]
    pub fn capture_history(&self, position: &G, mv: G::Move) -> i32 {
        self.captures[position.piece_to(mv) * G::VICTIMS + position.victim(mv)].into()
    }

    /// Gives a move a bonus, or a malus if that is negative.
    #[inline]
    pub fn update(&mut self, position: &G, mv: G::Move, previous_moves: PreviousMoves, bonus: i32) {
        let piece_to = position.piece_to(mv);
        if position.is_tactical(mv) {
            return apply_gravity(&mut self.captures[piece_to * G::VICTIMS + position.victim(mv)], bonus, MOVE_LIMIT);
        }
        apply_gravity(&mut self.butterfly[position.from_to(mv)], bonus, MOVE_LIMIT);
        for earlier in previous_moves.into_iter().filter(|&earlier| earlier < G::PIECE_TO_COUNT) {
            apply_gravity(&mut self.continuations[earlier * G::PIECE_TO_COUNT + piece_to], bonus, MOVE_LIMIT);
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
    pub fn update_correction(&mut self, position: &G, bonus: i32) {
        for (part, key) in position.correction_keys().into_iter().flatten().enumerate() {
            apply_gravity(
                &mut self.corrections[key.slot(CORRECTION_SLOTS)][position.mover()][part],
                bonus,
                CORRECTION_LIMIT,
            );
        }
    }
}
