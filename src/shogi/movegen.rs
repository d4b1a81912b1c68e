//! Legal move generation.

use super::{Bitboard, Move, Origin, Role, Shogi, Square, attacks};
use crate::game::{Game, MoveClass};

impl Shogi {
    /// Visits the legal moves of `class`. Captures and pawn promotions are tactical.
    #[inline(always)]
    pub(super) fn moves(&self, class: MoveClass, visit: &mut impl FnMut(Move)) {
        let landings = match class {
            MoveClass::Tactical => self.by_side(!self.mover),
            MoveClass::Quiet => !self.occupied(),
            MoveClass::All => !self.by_side(self.mover),
        };
        let remedies = self.remedies();
        self.pawn_moves(class, landings, remedies, visit);
        // Spelt out, so that each is compiled for its own piece.
        self.piece_moves(Role::Lance, class, landings & remedies, visit);
        self.piece_moves(Role::Knight, class, landings & remedies, visit);
        self.piece_moves(Role::Silver, class, landings & remedies, visit);
        self.piece_moves(Role::Gold, class, landings & remedies, visit);
        self.piece_moves(Role::Bishop, class, landings & remedies, visit);
        self.piece_moves(Role::Rook, class, landings & remedies, visit);
        self.piece_moves(Role::Horse, class, landings & remedies, visit);
        self.piece_moves(Role::Dragon, class, landings & remedies, visit);
        if let Some(king) = self.king(self.mover) {
            let steps = (attacks::steps(self.mover, Role::King, king) & landings).into_iter();
            steps
                .filter(|&to| self.is_safe_step(king, to))
                .for_each(|to| visit(Move::new(Origin::Board(king), to, false)));
        }
        if class != MoveClass::Tactical {
            for role in Role::IN_HAND {
                self.drops(role, remedies).into_iter().for_each(|to| visit(Move::new(Origin::Hand(role), to, false)));
            }
        }
    }

    /// Whether any move whose fields are within range is legal.
    #[inline]
    pub(super) fn is_legal(&self, mv: Move) -> bool {
        let (us, to) = (self.mover, mv.to());
        let target = Bitboard::of(to) & !self.by_side(us);
        let from = match mv.origin() {
            Origin::Hand(role) => return !mv.promotes() && self.drops(role, target & self.remedies()).any(),
            Origin::Board(from) => from,
        };
        let Some((_, role)) = self.piece_at(from).filter(|&(owner, _)| owner == us) else { return false };
        let reached = attacks::of(us, role, from, self.occupied()) & target;
        let (promoting, staying) = self.promotion_choices(role, MoveClass::All, from, reached);
        (if mv.promotes() { promoting } else { staying }).any()
            && if role == Role::King {
                self.is_safe_step(from, to)
            } else {
                (self.remedies() & self.pin_line(from)).contains(to)
            }
    }

    /// Where a piece other than the king must land to answer a check, if there is one.
    #[inline(always)]
    pub(super) fn remedies(&self) -> Bitboard {
        match self.king(self.mover).zip(self.checkers.first()) {
            None => Bitboard::FULL,
            Some(_) if self.checkers.more_than_one() => Bitboard::EMPTY,
            Some((king, checker)) => attacks::between(king, checker) | self.checkers,
        }
    }

    /// Where a piece may go without uncovering its king.
    #[inline(always)]
    fn pin_line(&self, from: Square) -> Bitboard {
        match self.king(self.mover) {
            Some(king) if self.pinned.any() && self.pinned.contains(from) => attacks::line(king, from),
            _ => Bitboard::FULL,
        }
    }

    #[inline]
    pub(super) fn is_safe_step(&self, king: Square, to: Square) -> bool {
        self.attackers(to, !self.mover, self.occupied() ^ Bitboard::of(king)).is_empty()
    }

    #[inline(always)]
    fn pawn_moves(&self, class: MoveClass, landings: Bitboard, remedies: Bitboard, visit: &mut impl FnMut(Move)) {
        let (us, zone) = (self.mover, Bitboard::promotion_zone(self.mover));
        let landings = match class {
            MoveClass::Tactical => landings | zone & !self.by_side(us),
            MoveClass::Quiet => landings & !zone,
            MoveClass::All => landings,
        };
        for to in self.pieces(us, Role::Pawn).advanced(us) & landings & remedies {
            let from = Square(us.pick(to.0 + 1, to.0.wrapping_sub(1)));
            self.visit_choices(Role::Pawn, class, from, Bitboard::of(to), visit);
        }
    }

    #[inline(always)]
    fn piece_moves(&self, role: Role, class: MoveClass, targets: Bitboard, visit: &mut impl FnMut(Move)) {
        for from in self.pieces(self.mover, role) {
            self.visit_choices(
                role,
                class,
                from,
                attacks::of(self.mover, role, from, self.occupied()) & targets,
                visit,
            );
        }
    }

    #[inline(always)]
    pub(super) fn visit_choices(
        &self,
        role: Role,
        class: MoveClass,
        from: Square,
        to: Bitboard,
        visit: &mut impl FnMut(Move),
    ) {
        if to.any() {
            let (promoting, staying) = self.promotion_choices(role, class, from, to & self.pin_line(from));
            promoting.into_iter().for_each(|to| visit(Move::new(Origin::Board(from), to, true)));
            staying.into_iter().for_each(|to| visit(Move::new(Origin::Board(from), to, false)));
        }
    }

    /// On which of `targets` a piece may promote, and on which it may stay as it is. Outside [`MoveClass::All`] it
    /// does not stay where the promoted piece could do all that it can.
    #[inline(always)]
    pub(super) fn promotion_choices(
        &self,
        role: Role,
        class: MoveClass,
        from: Square,
        targets: Bitboard,
    ) -> (Bitboard, Bitboard) {
        if role.promoted().is_none() {
            return (Bitboard::EMPTY, targets);
        }
        let zone = Bitboard::promotion_zone(self.mover);
        let promoting = if zone.contains(from) { targets } else { targets & zone };
        let must_promote = match role {
            Role::Pawn | Role::Bishop | Role::Rook if class != MoveClass::All => promoting,
            Role::Lance if class != MoveClass::All => Bitboard::far_ranks(self.mover, 2),
            _ => Bitboard::far_ranks(self.mover, role.dead_ranks()),
        };
        (promoting, targets & !must_promote)
    }

    /// On which of `targets` the mover may drop a piece.
    #[inline(always)]
    pub(super) fn drops(&self, role: Role, targets: Bitboard) -> Bitboard {
        let us = self.mover;
        if self.in_hand(us, role) == 0 {
            return Bitboard::EMPTY;
        }
        let open = targets & !self.occupied() & !Bitboard::far_ranks(us, role.dead_ranks());
        if role == Role::Pawn { self.pawn_drops(open) } else { open }
    }

    /// A pawn may not join another on its file, nor give mate.
    fn pawn_drops(&self, open: Bitboard) -> Bitboard {
        let us = self.mover;
        let allowed = open & !self.pieces(us, Role::Pawn).files();
        let check = self.king(!us).and_then(|king| (attacks::steps(!us, Role::Pawn, king) & allowed).first());
        let mates = |&to: &Square| {
            // The king can take a pawn that has no support.
            self.attackers(to, us, self.occupied()).any()
                && self.play(Move::new(Origin::Hand(Role::Pawn), to, false)).count_moves() == 0
        };
        check.filter(mates).map_or(allowed, |to| allowed ^ Bitboard::of(to))
    }
}
