//! A chess move.

use shakmaty::{CastlingSide, Role, Square};

/// What a move does besides taking a piece from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Nothing.
    None,
    /// The king castles with the rook on the target square.
    Castle,
    /// A pawn takes the pawn that has just passed the target square.
    EnPassant,
    /// A pawn becomes this piece.
    Promotion(Role),
}

/// A chess move: origin in bits 0–5, target in 6–11, and what is special about it in 12–14.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub(super) u16);

impl Move {
    const EN_PASSANT: u16 = 1;
    const CASTLE: u16 = 6;

    #[inline]
    pub(super) fn new(from: Square, to: Square, special: MoveKind) -> Self {
        let flag = match special {
            MoveKind::None => 0,
            MoveKind::EnPassant => Self::EN_PASSANT,
            MoveKind::Promotion(role) => role as u16,
            MoveKind::Castle => Self::CASTLE,
        };
        Self(from as u16 | (to as u16) << 6 | flag << 12)
    }

    /// Where the piece comes from.
    #[inline]
    pub fn from(self) -> Square {
        Square::new(u32::from(self.0 & 63))
    }

    /// Where it goes; in castling, where the rook stands.
    #[inline]
    pub fn to(self) -> Square {
        Square::new(u32::from(self.0 >> 6 & 63))
    }

    /// What else happens.
    #[inline]
    pub fn special(self) -> MoveKind {
        if self.is_plain() {
            return MoveKind::None;
        }
        match self.0 >> 12 {
            Self::EN_PASSANT => MoveKind::EnPassant,
            Self::CASTLE => MoveKind::Castle,
            flag @ 2..=5 => MoveKind::Promotion(Role::ALL[usize::from(flag) - 1]),
            _ => MoveKind::None,
        }
    }

    /// Whether nothing else happens, as for nearly all moves.
    #[inline]
    pub(super) fn is_plain(self) -> bool {
        self.0 >> 12 == 0
    }

    /// The wing of a castling move.
    pub(super) fn wing(self) -> CastlingSide {
        CastlingSide::from_king_side(self.to() > self.from())
    }

    /// Where the king and the rook of a castling move end up.
    pub(super) fn castled_squares(self) -> (Square, Square) {
        let on_home_rank = |file| Square::from_coords(file, self.from().rank());
        (on_home_rank(self.wing().king_to_file()), on_home_rank(self.wing().rook_to_file()))
    }

    /// Where the pawn taken en passant stands.
    pub(super) fn passed_pawn(self) -> Square {
        Square::from_coords(self.to().file(), self.from().rank())
    }
}
