//! A draughts move.

use super::{Bitboard, Square};
use crate::game::MoveCode;

const SQUARE_MASK: u64 = 63;
const TARGET_SHIFT: u32 = 48;
const PLACE_SHIFT: u32 = 54;
/// No piece on the edge can be captured, and all the others are within these bits.
const CAPTURED_MASK: u64 = (1 << TARGET_SHIFT) - 1 - SQUARE_MASK;
/// Marks the code of a capture.
const CAPTURE_CODE: u16 = 1 << 15;

/// A move: its origin in bits 0–5, the pieces it captures in 6–47, and its target in 48–53.
///
/// Captures with the same ends may differ, and what they take does not fit a [`MoveCode`]. So each also has, from bit
/// 54 on, its place in the sorted list of the position's captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move(u64);

impl Move {
    /// How many places a code has room for.
    pub(super) const PLACES: usize = 512;

    #[inline]
    pub(super) fn new(from: Square, to: Square, captured: Bitboard) -> Self {
        Self(u64::from(from.0) | captured.0 | u64::from(to.0) << TARGET_SHIFT)
    }

    #[inline]
    pub(super) fn placed(self, place: usize) -> Self {
        Self(self.0 | (place as u64) << PLACE_SHIFT)
    }

    /// Where the piece starts.
    #[inline]
    pub fn from(self) -> Square {
        Square((self.0 & SQUARE_MASK) as u8)
    }

    /// Where it ends, which after a capture may be where it started.
    #[inline]
    pub fn to(self) -> Square {
        Square((self.0 >> TARGET_SHIFT & SQUARE_MASK) as u8)
    }

    /// The pieces that it takes.
    #[inline]
    pub fn captured(self) -> Bitboard {
        Bitboard(self.0 & CAPTURED_MASK)
    }

    /// Whether it takes any.
    #[inline]
    pub fn is_capture(self) -> bool {
        self.captured().any()
    }

    /// The target in bits 0–5, and above it the origin, or for a capture its place and [`CAPTURE_CODE`].
    #[inline]
    pub(super) fn code(self) -> MoveCode {
        let plain = u16::from(self.to().0) | u16::from(self.from().0) << 6;
        MoveCode(if self.is_capture() { (self.0 >> TARGET_SHIFT) as u16 | CAPTURE_CODE } else { plain })
    }

    /// The move that a code stands for if it is no capture, legal or not.
    #[inline]
    pub(super) fn plain(MoveCode(code): MoveCode) -> Option<Self> {
        (code >> 12 == 0).then(|| Self::new(Square((code >> 6) as u8), Square(code as u8 & 63), Bitboard::EMPTY))
    }
}
