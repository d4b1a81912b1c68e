//! Pieces in hand, by which one result serves many positions.

/// How many pieces of each kind a side holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Hand(pub [u8; 8]);

impl Hand {
    /// Nothing.
    pub const EMPTY: Self = Self([0; 8]);

    #[inline]
    fn zip(self, other: Self, combine: impl Fn(u8, u8) -> u8) -> Self {
        Self(std::array::from_fn(|kind| combine(self.0[kind], other.0[kind])))
    }

    /// Whether it has all that `other` has.
    #[inline]
    pub(super) fn covers(self, other: Self) -> bool {
        // No count reaches a byte's top bit, which therefore survives unless the subtraction borrows it.
        const TOPS: u64 = 0x8080_8080_8080_8080;
        ((u64::from_le_bytes(self.0) | TOPS) - u64::from_le_bytes(other.0)) & TOPS == TOPS
    }

    /// The least hand that covers both.
    #[inline]
    pub(super) fn union(self, other: Self) -> Self {
        self.zip(other, u8::max)
    }

    /// Its pieces of the kinds that `other` has none of.
    #[inline]
    pub(super) fn unmatched_by(self, other: Self) -> Self {
        self.zip(other, |mine, theirs| if theirs == 0 { mine } else { 0 })
    }

    /// What must be held before a move that turns the hand `before` into `after`, to hold this afterwards.
    #[inline]
    pub(super) fn before_move(self, before: Self, after: Self) -> Self {
        self.zip(before, u8::saturating_add).zip(after, u8::saturating_sub)
    }
}
