//! Correction history: how far searches of similar positions have come out from the static evaluation.

use super::Tactics;
use super::history::{Context, apply_gravity};
use crate::game::Key;

const LIMIT: i32 = 1024;
const SLOTS: usize = 8192;
/// The game's keys, and that of the last two moves.
const KEYS: usize = 5;

#[derive(Debug)]
pub(super) struct CorrectionHistory {
    /// For each key, a table with a value for each mover.
    values: Vec<[i16; 2]>,
}

impl CorrectionHistory {
    pub fn new() -> Self {
        Self { values: vec![[0; 2]; KEYS * SLOTS] }
    }

    pub fn clear(&mut self) {
        self.values.fill([0; 2]);
    }

    /// The sum of the tables' values, each within `±LIMIT`.
    #[inline]
    pub fn get<G: Tactics>(&self, position: &G, context: &Context<G>) -> i32 {
        let value = |slot: usize| i32::from(self.values[slot][position.mover()]);
        slots(position, context).map_or(0, |slots| slots.into_iter().map(value).sum())
    }

    #[inline]
    pub fn update<G: Tactics>(&mut self, position: &G, context: &Context<G>, bonus: i32) {
        for slot in slots(position, context).into_iter().flatten() {
            apply_gravity(&mut self.values[slot][position.mover()], bonus, LIMIT);
        }
    }
}

#[inline]
fn slots<G: Tactics>(position: &G, context: &Context<G>) -> Option<[usize; KEYS]> {
    let ([last, before, ..], keys) = (context.previous_moves.map(u64::from), position.correction_keys()?);
    let last_moves = Key::nth(before << 16 | last);
    Some(std::array::from_fn(|table| table * SLOTS + keys.get(table).unwrap_or(&last_moves).slot(SLOTS)))
}
