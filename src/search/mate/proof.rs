//! What is known of a node.

use bytemuck::Zeroable;

use super::{Hand, ProofNumber};
use crate::game::Side;

pub(super) const INFINITE: ProofNumber = ProofNumber::MAX;
/// The plies of a defence that holds for good.
pub(super) const FOREVER: u16 = u16::MAX;
/// The `loop_ply` of a result that is true on every path.
pub(super) const NO_LOOP: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, Zeroable)]
pub(super) struct Proof {
    /// By side: the attacker's is the proof number, and the defender's the disproof number. Zero marks the winner.
    pub numbers: [ProofNumber; 2],
    /// The least that the winner must hold (proof or disproof pieces); while there is none, the attacker's hand.
    pub hand: Hand,
    /// The attacker mates within so many plies, or the defender survives so many. While there is no winner, the
    /// least ply at which the position has been searched, or [`FOREVER`].
    pub plies: u16,
    /// A defence that works by returning to an earlier position holds only on this path. This is the earliest ply it
    /// returns to. While there is no winner, anything but [`NO_LOOP`] says that some path has such a defence.
    pub loop_ply: u16,
}

impl Proof {
    #[inline]
    pub fn won(winner: Side, hand: Hand, plies: u16) -> Self {
        Self { numbers: winner.pick([0, INFINITE], [INFINITE, 0]), hand, plies, loop_ply: NO_LOOP }
    }

    /// An open position, with the numbers of `side` and for the other.
    #[inline]
    pub fn open(side: Side, [own, other]: [ProofNumber; 2], hand: Hand, ply: u16) -> Self {
        Self { numbers: side.pick([own, other], [other, own]), hand, plies: ply, loop_ply: NO_LOOP }
    }

    /// The same, with each number no lower than that in `least`.
    #[inline]
    pub fn raised_to(self, least: [ProofNumber; 2]) -> Self {
        Self { numbers: Side::BOTH.map(|side| self.numbers[side].max(least[side])), ..self }
    }

    #[inline]
    pub fn is_won_by(&self, side: Side) -> bool {
        self.numbers[side] == 0
    }

    #[inline]
    pub fn winner(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.is_won_by(side))
    }

    #[inline]
    pub fn is_open(&self) -> bool {
        !self.numbers.contains(&0)
    }
}
