//! Relation inputs: how the pieces stand to one another, which a small network would need much width and data to work
//! out. They are threats in chess, and formations in draughts.
//!
//! They come in planes, which have a feature for each square. A move changes several times as many of them as of the
//! other inputs, so their weights are bytes, they may reach only some of the neurons, and one pass finds the changes
//! for both sides.

use std::fmt::Debug;

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::delta::{Delta, PackedBlock};
use super::{Block, Change, LANES, NetworkError, Reader};
use crate::game::Side;
use crate::memory::Zeroed;

/// The features of one plane.
pub const PLANE_FEATURES: usize = u64::BITS as usize;

/// A position's relations. Files depend on their numbers, so a set never changes: a new one gets a new name.
pub trait Relations<G>: Copy + Debug + Send + 'static {
    /// What files call them.
    const NAME: &'static str;
    /// How many features there are. They have no king buckets.
    const FEATURES: usize;

    /// Finds them.
    fn of(position: &G) -> Self;

    /// Whether each side sees the board mirrored.
    fn mirrored(&self) -> [bool; 2] {
        [false; 2]
    }

    /// Visits the features that differ from earlier ones, or all that are on, each with its number for either side.
    fn changes(&self, since: Option<&Self>, visit: impl FnMut([usize; 2], Change));
}

/// For a game that has none.
#[derive(Clone, Copy, Debug)]
pub struct NoRelations;

impl<G> Relations<G> for NoRelations {
    const NAME: &'static str = "";
    const FEATURES: usize = 0;

    fn of(_: &G) -> Self {
        Self
    }

    fn changes(&self, _: Option<&Self>, _: impl FnMut([usize; 2], Change)) {}
}

/// Visits the features that differ between two sets of planes.
#[inline(always)]
pub fn changed_squares<const N: usize>(now: &[u64; N], since: &[u64; N], mut visit: impl FnMut(usize, Change)) {
    const { assert!(N <= u64::BITS as usize) };
    let (mut changed, mut planes) = ([0; N], 0);
    for plane in 0..N {
        changed[plane] = now[plane] ^ since[plane];
        planes |= u64::from(changed[plane] != 0) << plane;
    }
    // One loop for planes and squares, since the end of each loop is mispredicted.
    while planes != 0 {
        let plane = planes.trailing_zeros() as usize;
        let square = changed[plane].trailing_zeros() as usize;
        changed[plane] &= changed[plane] - 1;
        planes &= planes - u64::from(changed[plane] == 0);
        let change = if now[plane] >> square & 1 == 1 { Change::Added } else { Change::Removed };
        visit(plane * PLANE_FEATURES + square, change);
    }
}

/// The weights from the relations to the transformer's first neurons.
#[derive(Debug)]
pub struct RelationRows {
    rows: Zeroed<PackedBlock>,
    /// The length of a row.
    blocks: usize,
}

impl RelationRows {
    /// Reads a row of `width` for each feature.
    pub fn read(reader: &mut Reader<'_>, features: usize, width: usize) -> Result<Self, NetworkError> {
        let (mut rows, mut weights) = (Zeroed::new((features * width) as u64)?, [0; LANES]);
        for block in rows.iter_mut() {
            reader.fill_leb128(&mut weights)?;
            *block = PackedBlock::new(&weights);
        }
        Ok(Self { rows, blocks: width / LANES })
    }
}

/// One thread's sums of [`RelationRows`]: for each way of mirroring, those of the last position evaluated.
#[derive(Debug)]
pub struct RelationAccumulators<R> {
    slots: [(Option<R>, [Vec<Block>; 2]); 4],
}

impl<R> Default for RelationAccumulators<R> {
    fn default() -> Self {
        Self { slots: Default::default() }
    }
}

impl<R> RelationAccumulators<R> {
    /// Each side's sums for a position. Every call must bring the same weights.
    #[inline(always)]
    pub fn update<G, S: Simd>(&mut self, simd: S, weights: &RelationRows, position: &G) -> [&[Block]; 2]
    where
        R: Relations<G>,
    {
        let relations = R::of(position);
        let [first, second] = relations.mirrored().map(usize::from);
        let (last, sums) = &mut self.slots[2 * first + second];
        let mut deltas = [Delta::default(), Delta::default()];
        relations.changes(
            last.as_ref(),
            #[inline(always)]
            |features, change| {
                for side in Side::BOTH {
                    deltas[side].push(features[side] * weights.blocks, change);
                }
            },
        );
        for side in Side::BOTH {
            sums[side].resize(weights.blocks, Block::zeroed());
            deltas[side].apply_packed(simd, &mut sums[side], &weights.rows);
        }
        *last = Some(relations);
        [&sums[0], &sums[1]]
    }
}
