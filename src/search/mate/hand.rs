//! Pieces in hand, by which one result serves many positions.

use bytemuck::Zeroable;

/// The top bit of each byte. No count reaches it.
const TOPS: u64 = 0x8080_8080_8080_8080;

/// How many pieces of each kind a side holds: a byte for each of up to eight kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Zeroable)]
// Aligned so that a table entry takes half a cache line.
#[repr(C, packed(4))]
pub struct Hand(u64);

impl Hand {
    /// Nothing.
    pub const EMPTY: Self = Self(0);

    /// The hand with these counts, each under 64.
    #[inline]
    pub fn new<const KINDS: usize>(counts: [u8; KINDS]) -> Self {
        let mut bytes = [0; 8];
        bytes[..KINDS].copy_from_slice(&counts);
        Self(u64::from_le_bytes(bytes))
    }

    /// A number that no other hand has.
    #[inline]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// With one more of a kind.
    #[inline]
    pub fn with(self, kind: usize) -> Self {
        Self(self.0 + (1 << (8 * kind)))
    }

    /// With one less of a kind that it has.
    #[inline]
    pub fn without(self, kind: usize) -> Self {
        Self(self.0 - (1 << (8 * kind)))
    }

    /// The top bit of each kind of which it has no less than `other`: the subtraction borrows the others.
    #[inline]
    fn no_less_than(self, other: Self) -> u64 {
        ((self.0 | TOPS) - other.0) & TOPS
    }

    /// Only the kinds whose top bits are given.
    #[inline]
    fn only(self, tops: u64) -> Self {
        Self(self.0 & (tops - (tops >> 7)))
    }

    /// What it has more than `other`.
    #[inline]
    fn beyond(self, other: Self) -> Self {
        Self((self.0 | TOPS) - other.0).only(self.no_less_than(other))
    }

    /// Whether it has all that `other` has.
    #[inline]
    pub(in crate::search) fn covers(self, other: Self) -> bool {
        self.no_less_than(other) == TOPS
    }

    /// The least hand that covers both.
    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        Self(other.0 + self.beyond(other).0)
    }

    /// Its pieces of the kinds that `other` has none of.
    #[inline]
    pub(super) fn unmatched_by(self, other: Self) -> Self {
        self.only(Self::EMPTY.no_less_than(other))
    }

    /// What must be held before a move that turns the hand `before` into `after`, to hold this afterwards.
    #[inline]
    pub(super) fn before_move(self, before: Self, after: Self) -> Self {
        Self(self.0 + before.0).beyond(after)
    }
}
