//! A shogi move.

use super::{Bitboard, Role, Square};

/// Where a moving piece comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A square.
    Board(Square),
    /// The hand.
    Hand(Role),
}

/// A shogi move: target in bits 0–6, origin in 7–13 (81 and up for the hand), and promotion in 14.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move(pub(super) u16);

impl Move {
    /// How many origins there are.
    pub(super) const ORIGINS: usize = Square::COUNT + Role::IN_HAND.len();

    #[inline]
    pub(super) fn new(origin: Origin, to: Square, promotes: bool) -> Self {
        let origin = match origin {
            Origin::Board(from) => from.index(),
            Origin::Hand(role) => Square::COUNT + role as usize,
        };
        Self(u16::from(to.0) | (origin as u16) << 7 | u16::from(promotes) << 14)
    }

    /// The move with these bits, if its fields are within range.
    #[inline]
    pub(super) fn from_bits(bits: u16) -> Option<Self> {
        let mv = Self(bits);
        (bits >> 15 == 0 && mv.to().index() < Square::COUNT && mv.origin_index() < Self::ORIGINS).then_some(mv)
    }

    #[inline]
    pub(super) fn origin_index(self) -> usize {
        usize::from(self.0 >> 7 & 127)
    }

    /// Where the piece comes from.
    #[inline]
    pub fn origin(self) -> Origin {
        match self.origin_index().checked_sub(Square::COUNT) {
            Some(held) => Origin::Hand(Role::IN_HAND[held]),
            None => Origin::Board(Square(self.origin_index() as u8)),
        }
    }

    /// Whether it starts on one of `squares`. A drop starts past the board's last square, and so on none.
    #[inline]
    pub(super) fn leaves(self, squares: &Bitboard) -> bool {
        squares.contains(Square(self.origin_index() as u8))
    }

    /// Where it goes.
    #[inline]
    pub fn to(self) -> Square {
        Square((self.0 & 127) as u8)
    }

    /// Whether it promotes.
    #[inline]
    pub fn promotes(self) -> bool {
        self.0 >> 14 != 0
    }
}
