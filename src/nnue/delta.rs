//! Bringing a transformer's sums up to date.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::{i16x32, prelude::*};

use super::{Block, Change, LANES, MOST_ACTIVE, PAIRS};

/// Makes a weight of one byte positive.
const OFFSET: i16 = 128;

/// A block of one-byte weights, two to a lane: its second half in the high bytes, and its first, plus [`OFFSET`], in
/// the low ones. Adding up the whole lanes and their high bytes gives both sums, sooner than widening each byte would.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub struct PackedBlock([i16; PAIRS]);

impl PackedBlock {
    pub fn new(weights: &[i8; LANES]) -> Self {
        Self(std::array::from_fn(|lane| i16::from(weights[PAIRS + lane]) << 8 | (i16::from(weights[lane]) + OFFSET)))
    }
}

/// Where the rows begin that have come on and gone off.
#[derive(Default)]
pub struct Delta([ArrayVec<u32, MOST_ACTIVE>; 2]);

impl Delta {
    #[inline(always)]
    pub fn push(&mut self, first_block: usize, change: Change) {
        self.0[change as usize].push(first_block as u32);
    }

    /// Adds and takes away the rows, in tiles of a few blocks, which stay in registers from row to row.
    #[inline(always)]
    pub fn apply(&self, sums: &mut [Block], rows: &[[i16; LANES]]) {
        let done = self.apply_tiles::<4>(sums, rows, 0);
        let done = self.apply_tiles::<2>(sums, rows, done);
        self.apply_tiles::<1>(sums, rows, done);
    }

    /// The same for packed rows.
    #[inline(always)]
    pub fn apply_packed<S: Simd>(&self, simd: S, sums: &mut [Block], rows: &[PackedBlock]) {
        let done = self.apply_packed_tiles::<S, 2>(simd, sums, rows, 0);
        self.apply_packed_tiles::<S, 1>(simd, sums, rows, done);
    }

    /// Updates the sums from block `first` on, and tells how far whole tiles reach.
    #[inline(always)]
    fn apply_tiles<const N: usize>(&self, sums: &mut [Block], rows: &[[i16; LANES]], mut first: usize) -> usize {
        for stored in sums[first..].as_chunks_mut::<N>().0 {
            let mut tile = *stored;
            self.visit_blocks::<N, _>(
                rows,
                first,
                #[inline(always)]
                |block, weights, sign| {
                    for (sum, weight) in tile[block].0.iter_mut().zip(weights) {
                        *sum = sum.wrapping_add(weight.wrapping_mul(sign));
                    }
                },
            );
            *stored = tile;
            first += N;
        }
        first
    }

    #[inline(always)]
    fn apply_packed_tiles<S: Simd, const N: usize>(
        &self,
        simd: S,
        sums: &mut [Block],
        rows: &[PackedBlock],
        mut first: usize,
    ) -> usize {
        let [added, removed] = self.0.each_ref().map(|rows| rows.len() as i16);
        for tile in sums[first..].as_chunks_mut::<N>().0 {
            let mut whole = [i16x32::splat(simd, (removed - added).wrapping_mul(OFFSET)); N];
            let mut high = [i16x32::splat(simd, 0); N];
            self.visit_blocks::<N, _>(
                rows,
                first,
                #[inline(always)]
                |block, weights, sign| {
                    let lanes = i16x32::from_slice(simd, &weights.0);
                    whole[block] += lanes * sign;
                    high[block] += (lanes >> 8) * sign;
                },
            );
            for block in 0..N {
                let ([a, b], low) = (tile[block].halves(simd), whole[block] - (high[block] << 8));
                tile[block].set_halves([a + low, b + high[block]]);
            }
            first += N;
        }
        first
    }

    /// Visits `N` blocks of each row from `first` on, each with its place among those and the row's sign.
    #[inline(always)]
    fn visit_blocks<const N: usize, W>(&self, rows: &[W], first: usize, mut visit: impl FnMut(usize, &W, i16)) {
        // Two loops, so that each sign is a constant.
        for &row in &self.0[Change::Added as usize] {
            for (block, weights) in rows[row as usize + first..][..N].iter().enumerate() {
                visit(block, weights, 1);
            }
        }
        for &row in &self.0[Change::Removed as usize] {
            for (block, weights) in rows[row as usize + first..][..N].iter().enumerate() {
                visit(block, weights, -1);
            }
        }
    }
}
