//! The output neuron of a network without a head. It reads the transformer through SCReLU: clamp to 0..1, then square.

use fearless_simd::prelude::*;

use super::view::View;
use super::{Block, HIDDEN_ONE, LANES, MAX_OUTPUT_WEIGHT, NetworkError, Reader};

/// The products of this many blocks fit the four 32-bit lanes of the narrowest vector.
const BLOCKS_AT_ONCE: usize =
    i32::MAX as usize / (LANES / 4 * (HIDDEN_ONE * HIDDEN_ONE) as usize * MAX_OUTPUT_WEIGHT as usize);

/// That of one output bucket.
#[derive(Debug)]
pub struct Neuron {
    /// The mover's row, and then the other side's.
    weights: Vec<Block>,
    bias: i32,
}

impl Neuron {
    /// Reads the bias that goes with these weights.
    pub fn read(reader: &mut Reader<'_>, weights: &[i8]) -> Result<Self, NetworkError> {
        let weights = weights.as_chunks().0.iter().map(|block| Block(block.map(i16::from))).collect();
        Ok(Self { weights, bias: reader.leb128(1)?[0] })
    }

    /// Takes in a view. `twice` has twice each side's sum of `clamp(sum)² × weight`, so that a mean of twins is whole.
    #[inline(always)]
    pub fn weigh<S: Simd>(&self, simd: S, view: View<'_>, twice: &mut [i64; 2]) {
        let total = screlu_dot(simd, view.sums, view.relations, &self.weights[view.half * view.sums.len()..]);
        twice[view.half] = total + if view.is_twin { twice[view.half] / 2 } else { total };
    }

    /// The output, in which 1.0 is [`HIDDEN_ONE`] times a weight of 1.0.
    #[inline(always)]
    pub fn forward(&self, twice: [i64; 2]) -> i64 {
        (twice[0] + twice[1]) / i64::from(2 * HIDDEN_ONE) + i64::from(self.bias)
    }
}

/// Multiplying by the weight first keeps that product within 16 bits.
#[inline(always)]
fn screlu_dot<S: Simd>(simd: S, sums: &[Block], relations: &[Block], weights: &[Block]) -> i64 {
    let (zero, one) = (S::i16s::splat(simd, 0), S::i16s::splat(simd, HIDDEN_ONE as i16));
    let (mut total, mut relations) = (0, relations.iter());
    for (sums, weights) in sums.chunks(BLOCKS_AT_ONCE).zip(weights.chunks(BLOCKS_AT_ONCE)) {
        let mut part = S::i32s::splat(simd, 0);
        for (sums, weights) in sums.iter().zip(weights) {
            let more = relations.next().unwrap_or(&Block([0; LANES]));
            for lane in (0..LANES).step_by(S::i16s::LEN) {
                let clamped = (vector(simd, sums, lane) + vector(simd, more, lane)).max(zero).min(one);
                part += (clamped * vector(simd, weights, lane)).pairwise_dot_product(clamped);
            }
        }
        total += part.as_slice().iter().map(|&lane| i64::from(lane)).sum::<i64>();
    }
    total
}

#[inline(always)]
fn vector<S: Simd>(simd: S, block: &Block, first: usize) -> S::i16s {
    S::i16s::from_slice(simd, &block.0[first..][..S::i16s::LEN])
}
