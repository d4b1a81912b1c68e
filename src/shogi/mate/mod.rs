//! Shogi problems, in which every move of the attacker's must check.

mod checks;
mod short;

use super::{Bitboard, Move, Origin, Role, Shogi, attacks};
use crate::game::{Game, Key, MoveClass, Side};
use crate::search::mate::{Hand, Mating};

impl Mating for Shogi {
    #[inline]
    fn attacks(&self, visit: impl FnMut(Move)) {
        self.checks(visit);
    }

    #[inline]
    fn mating_move(&self) -> Option<Move> {
        self.mate_in_one()
    }

    #[inline]
    fn board_key(&self) -> Key {
        self.key() ^ self.hand_key
    }

    #[inline]
    fn hand(&self, side: Side) -> Hand {
        Hand(std::array::from_fn(|role| self.hands[side].get(role).copied().unwrap_or(0)))
    }

    #[inline]
    fn has_use_for_hand(&self) -> bool {
        self.checkers.is_empty() || self.gap().any()
    }

    /// Of the pieces that can be dropped into a check on one square, the first mostly tells the fate of all. And a
    /// pawn, bishop or rook gains by not promoting only where that avoids a mate by a dropped pawn.
    #[inline]
    fn can_wait(&self, mv: Move, earlier: Move) -> bool {
        mv.to() == earlier.to()
            && match (mv.origin(), earlier.origin()) {
                (Origin::Hand(_), Origin::Hand(_)) => self.in_check(),
                (one, other) => one == other && matches!(self.moved_role(mv), Role::Pawn | Role::Bishop | Role::Rook),
            }
    }

    #[inline]
    fn defences(&self, mut visit: impl FnMut(Move)) {
        if self.checkers.is_empty() {
            return self.generate(MoveClass::All, visit);
        }
        let mut offer = |mv| {
            if self.is_legal(mv) {
                visit(mv);
            }
        };
        let Some(king) = self.king(self.mover) else { return };
        let steps = attacks::steps(self.mover, Role::King, king) & !self.army(self.mover);
        steps.into_iter().for_each(|to| offer(Move::new(Origin::Board(king), to, false)));
        for to in self.checkers | self.gap() {
            for from in self.attackers(to, self.mover, self.occupied()) & !Bitboard::of(king) {
                [true, false].into_iter().for_each(|promotes| offer(Move::new(Origin::Board(from), to, promotes)));
            }
            if !self.checkers.contains(to) {
                Role::IN_HAND.into_iter().for_each(|role| offer(Move::new(Origin::Hand(role), to, false)));
            }
        }
    }

    /// A piece that is put where it is outnumbered is likely to be lost for nothing.
    #[inline]
    fn reluctance(&self, mv: Move) -> u32 {
        let count = |side| self.attackers(mv.to(), side, self.occupied()).len();
        let support = count(self.mover) + usize::from(matches!(mv.origin(), Origin::Hand(_)));
        u32::from(self.role_at(mv.to()).is_none()) + u32::from(support <= count(!self.mover))
    }
}

impl Shogi {
    /// The squares on which a piece would block the check that the mover is in.
    #[inline]
    fn gap(&self) -> Bitboard {
        match self.king(self.mover).zip(self.checkers.first()) {
            Some((king, checker)) if !self.checkers.more_than_one() => attacks::between(king, checker),
            _ => Bitboard::EMPTY,
        }
    }
}
