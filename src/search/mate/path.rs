//! The positions between the root and the one being searched.

use super::MateKey;
use crate::game::{Key, Side};

const COUNT_SLOTS: usize = 1 << 13;

#[derive(Clone, Debug)]
pub(super) struct Path {
    /// Each position, with the key of the path up to it.
    steps: Vec<(MateKey, Key)>,
    /// How many steps' boards fall in each slot, which mostly saves looking back.
    counts: Vec<u16>,
}

impl Path {
    pub fn new() -> Self {
        Self { steps: Vec::new(), counts: vec![0; COUNT_SLOTS] }
    }

    /// The ply of the next position.
    #[inline]
    pub fn ply(&self) -> u16 {
        self.steps.len() as u16
    }

    #[inline]
    pub fn push(&mut self, position: MateKey) {
        self.counts[position.board.slot(COUNT_SLOTS)] += 1;
        self.steps.push((position, self.leading_to(&position).board));
    }

    #[inline]
    pub fn pop(&mut self) {
        if let Some((position, _)) = self.steps.pop() {
            self.counts[position.board.slot(COUNT_SLOTS)] -= 1;
        }
    }

    /// The key under which the table keeps what is true of the next position only on this path.
    #[inline]
    pub fn leading_to(&self, position: &MateKey) -> MateKey {
        let before = self.steps.last().map_or(0, |(_, key)| key.0);
        let board = Key::nth(before ^ position.board.0) ^ Key::nth(position.hands[0].bits());
        MateKey { board, hands: position.hands }
    }

    /// The latest ply with the same board at which the attacker held no less. The shortest mate never passes both.
    #[inline]
    pub fn repeated(&self, position: &MateKey, attacker: Side) -> Option<u16> {
        if self.counts[position.board.slot(COUNT_SLOTS)] == 0 {
            return None;
        }
        let held = position.hands[attacker];
        let is_as_good = |(step, _): &(MateKey, Key)| step.board == position.board && step.hands[attacker].covers(held);
        self.steps.iter().rposition(is_as_good).map(|ply| ply as u16)
    }
}
