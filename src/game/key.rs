//! Zobrist keys.

use std::ops::{BitXor, BitXorAssign};

/// A hash of a position, or of part of one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

impl Key {
    /// The `n`th of a fixed series of well-mixed keys (SplitMix64).
    #[inline]
    pub const fn nth(n: u64) -> Self {
        let mut bits = n.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ (bits >> 31))
    }

    /// `N` keys of the series. Tables with different numbers share none.
    pub const fn table<const N: usize>(number: u64) -> [Self; N] {
        let mut keys = [Self(0); N];
        let mut index = 0;
        while index < N {
            keys[index] = Self::nth(number << 32 | index as u64);
            index += 1;
        }
        keys
    }

    /// A place in a table of `length` entries, taken from the key's high bits.
    #[inline]
    pub fn slot(self, length: usize) -> usize {
        ((u128::from(self.0) * length as u128) >> 64) as usize
    }
}

impl BitXor for Key {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl BitXorAssign for Key {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}
