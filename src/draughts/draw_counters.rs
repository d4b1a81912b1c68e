//! The FMJD's draws by counting moves.
//!
//! Not every arbiter applies them. A count that has run out therefore starts again if play goes on, as otherwise every
//! move would seem to draw, and any might be chosen.

use super::{Bitboard, Rules};
use crate::game::{Ply, Reason, Side};

/// For kings' moves that capture nothing.
const KING_PLIES: u16 = 50;
/// For three pieces against a lone king.
const LONG_COUNT: u8 = 32;
/// For fewer, and for three while the lone king has the long diagonal to itself.
const SHORT_COUNT: u8 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct DrawCounters {
    /// The plies since a man moved or a piece was captured.
    pub king_plies: u16,
    /// The plies left against a lone king. Nothing extends them.
    lone_king: Option<u8>,
    /// The plies left for as long as the lone king holds the long diagonal.
    long_diagonal: Option<u8>,
}

impl DrawCounters {
    /// The counts in the position with these pieces, which is one ply on.
    #[inline]
    pub fn next(self, by_side: [Bitboard; 2], kings: Bitboard, is_reversible: bool) -> Self {
        let king_plies = if is_reversible { self.king_plies.saturating_add(1) } else { 0 };
        if kings.is_empty() && self.lone_king.is_none() {
            return Self { king_plies, ..Self::default() };
        }
        let ending = Side::BOTH.into_iter().find_map(|side| LoneKing::of(by_side, kings, side));
        let tick = |left: Option<u8>| left?.checked_sub(1);
        let allowed = ending.map(|ending| if ending.attackers == 3 { LONG_COUNT } else { SHORT_COUNT });
        Self {
            king_plies,
            lone_king: tick(self.lone_king).into_iter().chain(allowed).min(),
            long_diagonal: ending
                .filter(|ending| ending.holds_long_diagonal)
                .map(|_| tick(self.long_diagonal).unwrap_or(SHORT_COUNT)),
        }
    }

    /// The plies that may still be played, and the rule that then draws the game.
    #[inline]
    pub fn nearest(self, rules: Rules) -> (Ply, Reason) {
        let kings = KING_PLIES - self.king_plies.checked_sub(1).map_or(0, |earlier| earlier % KING_PLIES + 1);
        let long_diagonal = self.long_diagonal.filter(|_| rules.long_diagonal);
        match self.lone_king.map(|left| long_diagonal.map_or(left, |sooner| sooner.min(left))) {
            Some(left) if u16::from(left) <= kings => (left.into(), Reason::LoneKing),
            _ => (kings.into(), Reason::KingMoves),
        }
    }
}

/// A lone king against at most three pieces, of which one or more are kings.
#[derive(Clone, Copy)]
struct LoneKing {
    attackers: usize,
    holds_long_diagonal: bool,
}

impl LoneKing {
    #[inline]
    fn of(by_side: [Bitboard; 2], kings: Bitboard, defender: Side) -> Option<Self> {
        let (king, attackers) = (by_side[defender], by_side[!defender]);
        let is_lone = king.0.is_power_of_two() && (king & kings).any();
        (is_lone && (attackers & kings).any() && attackers.len() <= 3).then(|| Self {
            attackers: attackers.len(),
            holds_long_diagonal: (king | attackers) & Bitboard::LONG_DIAGONAL == king,
        })
    }
}
