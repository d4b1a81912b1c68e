//! Bringing a transformer's sums up to date.

use arrayvec::ArrayVec;

use super::{Block, Change, LANES, MOST_ACTIVE};

/// Where the rows begin that have come on and gone off.
#[derive(Default)]
pub struct Delta([ArrayVec<u32, MOST_ACTIVE>; 2]);

impl Delta {
    #[inline(always)]
    pub fn push(&mut self, first_block: usize, change: Change) {
        self.0[change as usize].push(first_block as u32);
    }

    /// Adds and takes away the rows, in tiles of up to `N` blocks, which stay in registers from row to row.
    #[inline(always)]
    pub fn apply<const N: usize, W: Copy + Into<i16>>(&self, sums: &mut [Block], rows: &[[W; LANES]]) {
        let done = self.apply_tiles::<N, W>(sums, rows, 0);
        let done = self.apply_tiles::<2, W>(sums, rows, done);
        self.apply_tiles::<1, W>(sums, rows, done);
    }

    /// Updates the sums from block `first` on, and tells how far whole tiles reach.
    #[inline(always)]
    fn apply_tiles<const N: usize, W: Copy + Into<i16>>(
        &self,
        sums: &mut [Block],
        rows: &[[W; LANES]],
        mut first: usize,
    ) -> usize {
        for stored in sums[first..].as_chunks_mut::<N>().0 {
            let mut tile = *stored;
            for &row in &self.0[Change::Added as usize] {
                apply_row(&mut tile, &rows[row as usize + first..][..N], Change::Added);
            }
            for &row in &self.0[Change::Removed as usize] {
                apply_row(&mut tile, &rows[row as usize + first..][..N], Change::Removed);
            }
            *stored = tile;
            first += N;
        }
        first
    }
}

#[inline(always)]
fn apply_row<const N: usize, W: Copy + Into<i16>>(tile: &mut [Block; N], row: &[[W; LANES]], change: Change) {
    for block in 0..N {
        for (sum, &weight) in tile[block].0.iter_mut().zip(&row[block]) {
            *sum = sum.wrapping_add(weight.into().wrapping_mul(change.sign().into()));
        }
    }
}
