//! Stepping back from a position, by arithmetic on its index.

use shakmaty::{Bitboard, Rank, Role, Square, attacks};

use super::kings::{KingSymmetry, TRANSPOSE, turned};
use super::layout::{ChessLayout, Placement, en_passant_mark, square_for};
use crate::chess::board::color;
use crate::game::Side;

impl ChessLayout {
    /// Visits the index before each move that can have led to `placement` with no change of material.
    #[inline]
    pub(super) fn unmove(&self, placement: Placement, mut visit: impl FnMut(usize)) {
        // From here on the mover is the side that has just moved.
        let mut now = Placement { mover: !placement.mover, ..placement };
        if self.is_even {
            now = now.swapped();
        }
        let Some(mut turn) = self.kings.turn(now.kings) else { return };
        if turn.symmetry != 0 {
            now.kings = self.kings.pairs[usize::from(turn.pair)];
            now.groups = now.groups.map(|squares| turned(squares, turn.symmetry));
            turn.symmetry = 0;
        }
        let side = now.mover;
        if let Some(mark) = (now.groups[side as usize] & Bitboard::BACKRANKS).first().filter(|_| self.has_en_passant) {
            now.groups[side as usize] ^= Bitboard::from(mark).with(square_for(side, mark.file(), Rank::Second));
            return self.with_rights(&now, |before| visit(self.number(before, turn)));
        }
        self.with_rights(&now, |marked| {
            let index = self.number(marked, turn);
            self.unmove_king(marked, now.occupied(), (index, turn), &mut visit);
            self.unmove_others(&now, index, &mut visit);
        });
    }

    /// Visits a placement, and those it becomes if the move before was a double step that allowed en passant.
    #[inline]
    fn with_rights(&self, placement: &Placement, mut visit: impl FnMut(&Placement)) {
        let side = !placement.mover;
        let pawns = if self.has_en_passant { placement.groups[side as usize] } else { Bitboard::EMPTY };
        let marks = (pawns & color(side).relative_rank(Rank::Fourth)).into_iter();
        for mark in marks.map(|pawn| en_passant_mark(side, pawn.file())).chain([Bitboard::EMPTY]) {
            let mut marked = *placement;
            marked.groups[side as usize] ^= mark;
            visit(&marked);
        }
    }

    #[inline]
    fn unmove_king(
        &self,
        now: &Placement,
        occupied: Bitboard,
        (index, at): (usize, KingSymmetry),
        visit: &mut impl FnMut(usize),
    ) {
        let rest = index - usize::from(at.pair) * self.pair_stride;
        for from in attacks::king_attacks(now.kings[now.mover]) & !occupied {
            let mut kings = now.kings;
            kings[now.mover] = from;
            let Some(turn) = self.kings.turn(kings) else { continue };
            // Twins on the diagonal have a move each to a position off it, and that has one move to the two of them.
            match (turn.is_diagonal, at.is_diagonal) {
                (true, false) => visit(self.number(now, KingSymmetry { symmetry: turn.symmetry ^ TRANSPOSE, ..turn })),
                (false, true) if turn.symmetry & TRANSPOSE != 0 => continue,
                _ => {}
            }
            let unturned = rest + usize::from(turn.pair) * self.pair_stride;
            visit(if turn.symmetry == 0 { unturned } else { self.number(now, turn) });
        }
    }

    #[inline]
    fn unmove_others(&self, now: &Placement, index: usize, visit: &mut impl FnMut(usize)) {
        let occupied = now.occupied();
        for (group, squares) in self.groups.iter().zip(now.groups).filter(|(group, _)| group.side == now.mover) {
            let rest = index - group.term(squares);
            for to in squares {
                let origins = match group.role {
                    Role::Pawn => self.pawn_origins(now, to),
                    role => attacks::attacks(to, role.of(color(now.mover)), occupied) & !occupied,
                };
                origins.for_each(|from| visit(rest + group.term(squares.without(to).with(from))));
            }
        }
    }

    /// From where a pawn may have come to `to` in a position without en passant.
    fn pawn_origins(&self, now: &Placement, to: Square) -> Bitboard {
        let (side, free) = (now.mover, !now.occupied() & !Bitboard::BACKRANKS);
        let back = |squares: Bitboard| squares.shift(side.pick(-8, 8)) & free;
        let passed = back(to.into());
        let may_have_leapt = to.rank() == color(side).relative_rank(Rank::Fourth)
            && passed.first().is_some_and(|passed| !self.allows_en_passant(now, side, passed));
        if may_have_leapt { passed | back(passed) } else { passed }
    }

    fn allows_en_passant(&self, now: &Placement, side: Side, passed: Square) -> bool {
        let after = || self.board(&Placement { mover: !side, ..*now }, Some(passed));
        self.has_en_passant && after().is_some_and(|position| position.en_passant.is_some())
    }
}
