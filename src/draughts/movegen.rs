//! Generating and checking moves.

use super::{Bitboard, Direction, Draughts, Move, Role};
use crate::game::{MoveClass, MoveCode};

impl Draughts {
    #[inline]
    pub(super) fn moves(&self, class: MoveClass, mut visit: impl FnMut(Move)) {
        let (empty, last_row) = (!self.occupied(), Bitboard::promotion_row(self.mover));
        match (class, self.must_capture()) {
            (MoveClass::Quiet, true) => {}
            (_, true) => self.captures(visit),
            (MoveClass::Tactical, false) => self.men_moves(empty & last_row, &mut visit),
            (_, false) => {
                self.men_moves(if class == MoveClass::All { empty } else { empty & !last_row }, &mut visit);
                for from in self.pieces(self.mover, Role::King) {
                    for to in self.king_reach(Bitboard::of(from)) {
                        visit(Move::new(from, to, Bitboard::EMPTY));
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn men_moves(&self, targets: Bitboard, visit: &mut impl FnMut(Move)) {
        for direction in Direction::forward(self.mover) {
            let reached = self.pieces(self.mover, Role::Man).step(direction, targets);
            for (from, to) in reached.step(direction.reversed(), Bitboard::BOARD).into_iter().zip(reached) {
                visit(Move::new(from, to, Bitboard::EMPTY));
            }
        }
    }

    /// The empty squares that these kings reach.
    #[inline]
    pub(super) fn king_reach(&self, kings: Bitboard) -> Bitboard {
        Direction::gather(|direction| kings.slide(direction, !self.occupied()))
    }

    /// The empty squares that these of the mover's pieces reach, were there no capture.
    #[inline]
    fn reach(&self, pieces: Bitboard) -> Bitboard {
        let [left, right] = Direction::forward(self.mover).map(|direction| pieces.step(direction, !self.occupied()));
        let kings = pieces & self.kings;
        left | right | if kings.any() { self.king_reach(kings) } else { Bitboard::EMPTY }
    }

    /// Whether the mover has a legal move.
    #[inline]
    pub fn has_move(&self) -> bool {
        let (by_side, empty) = (self.by_side(self.mover), !self.occupied());
        let can_step =
            |pieces: Bitboard, side| Direction::forward(side).iter().any(|&way| pieces.step(way, empty).any());
        can_step(by_side, self.mover) || self.must_capture() || can_step(by_side & self.kings, !self.mover)
    }

    #[inline]
    pub(super) fn move_with_code(&self, code: MoveCode) -> Option<Move> {
        let mut found = Move::plain(code);
        match (found, self.must_capture()) {
            (Some(mv), false) => {
                found.filter(|_| self.reach(Bitboard::of(mv.from()) & self.by_side(self.mover)).contains(mv.to()))
            }
            (None, true) => {
                self.captures(|mv| found = found.or((mv.code() == code).then_some(mv)));
                found
            }
            _ => None,
        }
    }
}
