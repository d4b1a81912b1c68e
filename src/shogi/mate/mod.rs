//! Shogi problems, in which every move of the attacker's must check.

mod king_attacks;
mod moves;

use super::{Bitboard, Move, Origin, Role, Shogi, attacks};
use crate::game::{Game, Key, MoveClass, Side};
use crate::search::mate::{Hand, MateKey, MateMove, Mating, ProofNumber, REPLY};
use king_attacks::KingAttacks;

/// The initial numbers of a defence that captures, and of one that does not.
const CAPTURING: [ProofNumber; 2] = [6, 13];
const QUIET: [ProofNumber; 2] = [10, 13];

impl Mating for Shogi {
    const IS_FOR_PLAY: bool = true;
    const HAS_DROPS: bool = true;

    /// A side without a king can only be the attacker.
    fn attacker(&self) -> Side {
        if self.king(!self.mover).is_some() { self.mover } else { !self.mover }
    }

    #[inline]
    fn mating_move(&self) -> Option<Move> {
        KingAttacks::new(self)?.mating_move()
    }

    #[inline]
    fn attacks(&self, mut visit: impl FnMut(MateMove<Move>)) {
        let (Some(king_attacks), mut last) = (KingAttacks::new(self), None) else { return };
        king_attacks.checks(|check| {
            let can_wait = last.replace(check.mv).is_some_and(|last| self.is_needless_non_promotion(check.mv, last));
            visit(MateMove { mv: check.mv, numbers: [king_attacks.proof_number(check), REPLY], can_wait });
        });
    }

    /// Of the pieces that can be dropped into a check, the first mostly tells the fate of all.
    #[inline]
    fn defences(&self, mut visit: impl FnMut(MateMove<Move>)) {
        if !self.in_check() {
            return self.generate(MoveClass::All, |mv| visit(MateMove { mv, numbers: QUIET, can_wait: false }));
        }
        let mut last = None;
        self.evasions(|mv| {
            let waits_for =
                |last: Move| matches!(last.origin(), Origin::Hand(_)) || self.is_needless_non_promotion(mv, last);
            let numbers = if self.role_at(mv.to()).is_some() { CAPTURING } else { QUIET };
            visit(MateMove { mv, numbers, can_wait: last.replace(mv).is_some_and(waits_for) });
        });
    }

    #[inline]
    fn mate_key(&self) -> MateKey {
        MateKey { board: self.board_key(), hands: self.hands.map(Hand::new) }
    }

    #[inline]
    fn mate_key_after(&self, mv: Move) -> MateKey {
        let [held, theirs] = [self.mover, !self.mover].map(|side| Hand::new(self.hands[side]));
        let held = match (mv.origin(), self.role_at(mv.to())) {
            (Origin::Hand(role), _) => held.without(role as usize),
            (_, Some(victim)) => held.with(victim.unpromoted() as usize),
            _ => held,
        };
        MateKey { board: self.board_key_after(mv), hands: self.mover.pick([held, theirs], [theirs, held]) }
    }

    #[inline]
    fn has_use_for_hand(&self) -> bool {
        (self.remedies() & !self.checkers).any()
    }

    /// Which squares near the king each side holds, and what the attacker has in hand, counting one pawn at most.
    #[inline]
    fn pattern_key(&self, attacker: Side) -> Key {
        let Some(king) = self.king(!attacker) else { return Key::default() };
        let mut held = self.hands[attacker];
        held[Role::Pawn as usize] = held[Role::Pawn as usize].min(1);
        let key = Key::nth(Hand::new(held).bits() << 8 | (king.index() as u64) << 1 | self.mover as u64);
        let near = Side::BOTH.map(|side| (self.by_side(side) & moves::vicinity(king)).0);
        near.into_iter().fold(key, |key, squares| Key::nth(key.0 ^ squares as u64 ^ (squares >> 64) as u64))
    }

    #[inline]
    fn is_interposition(&self, mv: Move) -> bool {
        self.in_check() && self.moved_role(mv) != Role::King && self.role_at(mv.to()).is_none()
    }

    fn handing_back(&self, check: Move, interposition: Move) -> Option<Self> {
        let taken = self.role_at(check.to()).filter(|_| check.to() == interposition.to())?.unpromoted();
        let mut child = Some(self.play(check)).filter(|child| child.checkers.contains(check.to()))?;
        child.hand_over(self.mover, taken);
        Some(child)
    }

    #[inline]
    fn may_mate_from_afar(&self) -> bool {
        KingAttacks::new(self).is_some_and(|king_attacks| king_attacks.may_mate_from_afar())
    }

    /// The same move with and without promotion, or the same piece dropped elsewhere on one line, away from the king.
    fn is_minor_dual(&self, one: Move, other: Move) -> bool {
        let is_on_the_line = |king| {
            let [one, other] = [one, other].map(|mv| attacks::between(king, mv.to()));
            (one & other).any()
        };
        let is_drop = matches!(one.origin(), Origin::Hand(_));
        one.origin() == other.origin()
            && (one.to() == other.to() || (is_drop && self.king(!self.mover).is_some_and(is_on_the_line)))
    }

    fn write_hand(&self, side: Side) -> String {
        use Role::{Bishop, Gold, Knight, Lance, Pawn, Rook, Silver};
        let write = |role: Role| match self.in_hand(side, role) {
            0 => String::new(),
            1 => role.letter().to_string(),
            count => format!("{count}{}", role.letter()),
        };
        [Rook, Bishop, Gold, Silver, Knight, Lance, Pawn].map(write).concat()
    }
}

impl Shogi {
    /// Whether a move is `earlier` without a promotion that could cost nothing, were a dropped pawn allowed to mate.
    #[inline]
    fn is_needless_non_promotion(&self, mv: Move, earlier: Move) -> bool {
        earlier == Move::new(mv.origin(), mv.to(), true)
            && match self.moved_role(mv) {
                Role::Pawn | Role::Bishop | Role::Rook => true,
                Role::Lance => Bitboard::far_ranks(self.mover, 2).contains(mv.to()),
                _ => false,
            }
    }
}
