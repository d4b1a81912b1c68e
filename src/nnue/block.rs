//! The unit in which a transformer's sums are stored and updated.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i16x32, prelude::*};

/// A transformer's width is a multiple of this.
pub const LANES: usize = 64;
/// The pairs of a [`Block`]: each lane of its first half, with that of its second.
pub const PAIRS: usize = LANES / 2;

/// Values for [`LANES`] neurons, aligned to cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);

impl Block {
    #[inline(always)]
    pub(super) fn halves<S: Simd>(&self, simd: S) -> [i16x32<S>; 2] {
        [i16x32::from_slice(simd, &self.0[..PAIRS]), i16x32::from_slice(simd, &self.0[PAIRS..])]
    }

    #[inline(always)]
    pub(super) fn set_halves<S: Simd>(&mut self, [first, second]: [i16x32<S>; 2]) {
        first.store_slice(&mut self.0[..PAIRS]);
        second.store_slice(&mut self.0[PAIRS..]);
    }
}
