//! The feature transformer, and the NNUE accumulators that hold its sums.
//!
//! For each side and king bucket, the sums of the last position evaluated are kept, and brought up to date from the
//! squares that differ. Positions that a search meets in turn are close, so this costs little more than following
//! the moves would; a king that changes its bucket finds its old sums again (a Finny table); and callers need not
//! report their moves.

use std::marker::PhantomData;

use bytemuck::Zeroable;

use super::delta::Delta;
use super::{Block, FeatureSet, LANES, NetworkError, Perspective};
use crate::memory::Zeroed;

/// A network's first layer, which both sides share.
#[derive(Debug)]
pub struct Transformer {
    /// The bucket of each king square.
    king_buckets: Vec<u8>,
    /// For each king bucket, a row for each feature.
    rows: Zeroed<[i16; LANES]>,
    biases: Vec<Block>,
}

impl Transformer {
    /// One whose weights are all zero. `width` is a multiple of [`LANES`].
    pub fn zeroed(features: usize, king_buckets: Vec<u8>, width: usize) -> Result<Self, NetworkError> {
        let buckets = king_buckets.iter().max().map_or(1, |&last| usize::from(last) + 1);
        let rows = Zeroed::new((buckets * features * width * size_of::<i16>()) as u64)?;
        Ok(Self { king_buckets, rows, biases: vec![Block::zeroed(); width / LANES] })
    }

    /// The weights, those of the first input first.
    pub fn weights_mut(&mut self) -> &mut [i16] {
        self.rows.as_flattened_mut()
    }

    /// The biases.
    pub fn biases_mut(&mut self) -> &mut [i16] {
        bytemuck::cast_slice_mut(&mut self.biases)
    }
}

#[derive(Debug)]
struct Accumulator<G> {
    position: Option<G>,
    sums: Vec<Block>,
}

/// One thread's memory of a transformer's sums: a Finny table, with no stack of plies.
#[derive(Debug)]
pub struct Accumulators<G, F> {
    /// Each is made when it is first needed: most king squares never occur.
    slots: Vec<Option<Accumulator<G>>>,
    features: PhantomData<F>,
}

impl<G: Copy, F: FeatureSet<G>> Default for Accumulators<G, F> {
    fn default() -> Self {
        Self { slots: (0..4 * F::KING_SQUARES).map(|_| None).collect(), features: PhantomData }
    }
}

impl<G: Copy, F: FeatureSet<G>> Accumulators<G, F> {
    /// The sums for a position. Every call must bring the same transformer.
    #[inline(always)]
    pub fn update(&mut self, transformer: &Transformer, position: &G, perspective: Perspective) -> &[Block] {
        let (bucket, blocks) = (usize::from(transformer.king_buckets[perspective.king]), transformer.biases.len());
        let king = if F::IS_KING_RELATIVE { perspective.king } else { bucket };
        let slot = &mut self.slots[4 * king + 2 * usize::from(perspective.mirrored) + perspective.side as usize];
        let accumulator = slot.get_or_insert_with(|| Accumulator { position: None, sums: transformer.biases.clone() });
        let mut delta = Delta::default();
        F::changes(
            position,
            accumulator.position.as_ref(),
            perspective,
            #[inline(always)]
            |feature, change| delta.push((bucket * F::FEATURES + feature) * blocks, change),
        );
        accumulator.position = Some(*position);
        delta.apply(&mut accumulator.sums, &transformer.rows);
        &accumulator.sums
    }
}
