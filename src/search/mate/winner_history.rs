//! Who won after the same move in a like position. A problem's lines differ mostly in details that do not matter,
//! so this is a good guess, though never a proof.

use crate::game::{Game, Key, Side};
use crate::memory;

const SLOTS: usize = 1 << 18;
/// The moves of one position share so many slots, which are fetched together.
const NEIGHBOURS: usize = 32;

#[derive(Debug)]
pub(super) struct WinnerHistory {
    /// Part of a key, and the winner in the lowest bit.
    slots: Vec<u16>,
}

impl WinnerHistory {
    pub fn new() -> Self {
        Self { slots: vec![0; SLOTS] }
    }

    #[inline]
    pub fn prefetch(&self, pattern: Key) {
        memory::prefetch(&self.slots[pattern.slot(SLOTS)]);
    }

    /// The place and the mark of a move. No mark is that of an empty slot.
    #[inline]
    fn find<G: Game>(pattern: Key, mv: G::Move) -> (usize, u16) {
        let key = Key::nth(pattern.0 ^ u64::from(G::encode(mv).0));
        (pattern.slot(SLOTS) ^ key.slot(NEIGHBOURS), (key.0 as u16 | 2) & !1)
    }

    #[inline]
    pub fn note<G: Game>(&mut self, pattern: Key, mv: G::Move, winner: Side) {
        let (place, mark) = Self::find::<G>(pattern, mv);
        self.slots[place] = mark | winner as u16;
    }

    #[inline]
    pub fn winner<G: Game>(&self, pattern: Key, mv: G::Move) -> Option<Side> {
        let (place, mark) = Self::find::<G>(pattern, mv);
        Side::BOTH.get(usize::from(self.slots[place] ^ mark)).copied()
    }
}
