//! Chess books: Polyglot's keys and moves.

mod notes;
mod polyglot;

use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{Bitboard, CastlingSide, File, Rank, Role, Square, attacks};

pub use polyglot::Polyglot;

use super::board::color;
use super::{Chess, Move, MoveKind};
use crate::book::Bookable;
use crate::game::{Game, Key, MoveCode, Ply, Side};

impl Bookable for Chess {
    type Format = Polyglot;

    const BUILT_IN: &'static [u8] = include_bytes!("../../../book/chess.bin");

    fn book_key(&self, last: Option<Move>) -> Key {
        let has_just_leapt = |pawn: &Square| last.is_none_or(|mv| mv.to() == *pawn && mv.from().distance(*pawn) == 2);
        let passed = self.en_passant.or_else(|| self.immune_pawns().find(has_just_leapt));
        self.polyglot_key(passed.map(Square::file))
    }

    /// The target is in bits 0–5, the origin in 6–11, and a promotion in 12–14. The king castles by taking its rook.
    fn book_code(mv: Move) -> MoveCode {
        let promotion = if let MoveKind::Promotion(role) = mv.special() { role as u16 - 1 } else { 0 };
        MoveCode(mv.to() as u16 | (mv.from() as u16) << 6 | promotion << 12)
    }

    fn book_move(&self, code: MoveCode) -> Option<Move> {
        // Some programs write castling as the king's own two steps.
        let by_kings_steps = |mv: &Move| {
            let to = mv.castled_squares().0;
            mv.special() == MoveKind::Castle
                && mv.from().distance(to) == 2
                && Self::book_code(Move::new(mv.from(), to, MoveKind::None)) == code
        };
        self.legal_moves().into_iter().find(|mv| Self::book_code(*mv) == code || by_kings_steps(mv))
    }

    fn plies_played(&self) -> Ply {
        (self.move_number as Ply).saturating_sub(1).saturating_mul(2).saturating_add(self.mover as Ply)
    }
}

impl Chess {
    /// Every key that a book may have this position under.
    fn book_keys(&self) -> impl Iterator<Item = Key> {
        let passed = self.immune_pawns().map(Some).chain([self.en_passant]);
        passed.map(|square| self.polyglot_key(square.map(Square::file)))
    }

    /// The pawns that may have just made a double step to beside an enemy pawn, if none can be taken en passant.
    /// Polyglot's key counts such a pawn's file although the capture is illegal, and our board does not keep it.
    fn immune_pawns(&self) -> impl Iterator<Item = Square> {
        let (them, is_fresh) = (color(!self.mover), self.quiet_plies == 0 && self.en_passant.is_none());
        let rank = if is_fresh { them.relative_rank(Rank::Fourth).into() } else { Bitboard::EMPTY };
        (self.pieces(!self.mover, Role::Pawn) & rank).into_iter().filter(move |pawn| {
            let [home, passed] =
                [Rank::Second, Rank::Third].map(|rank| Square::from_coords(pawn.file(), them.relative_rank(rank)));
            !self.occupied().intersects(Bitboard::from(home).with(passed))
                && attacks::pawn_attacks(them, passed).intersects(self.pieces(self.mover, Role::Pawn))
                && self.en_passant_captures(passed, Bitboard::FULL).next().is_none()
        })
    }

    fn polyglot_key(&self, en_passant: Option<File>) -> Key {
        let mut key = en_passant.map(Zobrist64::zobrist_for_en_passant_file).unwrap_or_default();
        for side in Side::BOTH {
            for role in Role::ALL {
                let piece = role.of(color(side));
                self.pieces(side, role).for_each(|square| key ^= Zobrist64::zobrist_for_piece(square, piece));
            }
            for rook in self.castling & self.by_side(side) {
                let wing = CastlingSide::from_king_side(rook > self.king(side));
                key ^= Zobrist64::zobrist_for_castling_right(color(side), wing);
            }
        }
        Key(key.0 ^ self.mover.pick(Zobrist64::zobrist_for_white_turn().0, 0))
    }
}
