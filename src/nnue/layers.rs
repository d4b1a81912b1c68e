//! The dense layers after the transformer, with inputs and weights of one byte.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{i8x64, i16x32, i32x16, prelude::*, u8x64};

use super::{LANES, NetworkError, Reader};

/// 1.0 among a dense layer's inputs.
pub const ACTIVATION_ONE: i32 = 127;
/// A weight of 1.0 is one shifted left by this.
pub const WEIGHT_BITS: u32 = 6;
/// No dense layer has more outputs.
pub const MOST_OUTPUTS: usize = 2 * LANES;

/// One instruction multiplies a group of this many inputs by their weights for a tile of outputs.
const GROUP: usize = 4;
const TILE: usize = 16;

/// [`LANES`] inputs of a dense layer, each at most [`ACTIVATION_ONE`].
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Activations(pub [u8; LANES]);

/// Room for the outputs of any dense layer.
pub type Hidden = [Activations; MOST_OUTPUTS / LANES];

/// For each output of a tile, its weights for a group of inputs.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
struct Weights([i8; GROUP * TILE]);

/// A fully connected layer. Its outputs are padded with zeros to whole tiles.
#[derive(Debug)]
pub struct Affine {
    biases: Vec<[i32; TILE]>,
    /// For each tile, those of each group of inputs.
    weights: Vec<Vec<Weights>>,
    /// How many groups of inputs there are before the padding.
    groups: usize,
}

impl Affine {
    /// Makes a layer from its biases, and the weights of each output in turn.
    pub fn new(biases: &[i32], weights: &[i8]) -> Self {
        let (inputs, tiles) = (weights.len() / biases.len(), biases.len().div_ceil(TILE));
        let zeros = vec![vec![Weights::zeroed(); inputs.next_multiple_of(LANES) / GROUP]; tiles];
        let mut layer = Self { biases: vec![[0; TILE]; tiles], weights: zeros, groups: inputs.div_ceil(GROUP) };
        layer.biases.as_flattened_mut()[..biases.len()].copy_from_slice(biases);
        for (output, row) in weights.chunks(inputs).enumerate() {
            for (input, &weight) in row.iter().enumerate() {
                layer.weights[output / TILE][input / GROUP].0[output % TILE * GROUP + input % GROUP] = weight;
            }
        }
        layer
    }

    /// Reads a layer as Stockfish and YaneuraOu store it, with each row padded to a multiple of 32.
    pub fn read(reader: &mut Reader<'_>, inputs: usize, outputs: usize) -> Result<Self, NetworkError> {
        let biases = (0..outputs).map(|_| reader.array().map(i32::from_le_bytes)).collect::<Result<Vec<_>, _>>()?;
        Ok(Self::new(&biases, bytemuck::cast_slice(reader.bytes(outputs * inputs.next_multiple_of(32))?)))
    }

    /// Visits each tile of outputs, with its number.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, inputs: &[Activations], mut visit: impl FnMut(usize, i32x16<S>)) {
        let groups = bytemuck::cast_slice(&inputs[..self.groups.div_ceil(LANES / GROUP)]);
        let (mut tile, tiles) = (0, self.biases.len());
        while tile < tiles {
            // In a small layer, skipping zeros would cost more in mispredicted branches than it saves.
            let sums: &[_] = if self.groups < LANES / GROUP {
                &[self.dense(simd, groups, tile)]
            } else if tile + 1 < tiles {
                &self.sparse::<S, 2>(simd, groups, tile)
            } else {
                &self.sparse::<S, 1>(simd, groups, tile)
            };
            for &sums in sums {
                visit(tile, sums + i32x16::from_slice(simd, &self.biases[tile]));
                tile += 1;
            }
        }
    }

    /// The weighted sums of a tile.
    #[inline(always)]
    fn dense<S: Simd>(&self, simd: S, groups: &[i32], tile: usize) -> i32x16<S> {
        let mut sums = i32x16::splat(simd, 0);
        for (&group, weights) in groups[..self.groups].iter().zip(&self.weights[tile]) {
            sums += dot(simd, group, weights);
        }
        sums
    }

    /// Those of `N` tiles from `first` on. Most groups of inputs are all zero, and are skipped.
    #[inline(always)]
    fn sparse<S: Simd, const N: usize>(&self, simd: S, groups: &[i32], first: usize) -> [i32x16<S>; N] {
        let mut sums = [i32x16::splat(simd, 0); N];
        for (word, groups) in groups.chunks(64).enumerate() {
            let weights: [_; N] = std::array::from_fn(|tile| &self.weights[first + tile][64 * word..][..groups.len()]);
            let mut active = nonzero(simd, groups);
            while active != 0 {
                let group = active.trailing_zeros() as usize;
                active &= active - 1;
                for tile in 0..N {
                    sums[tile] += dot(simd, groups[group], &weights[tile][group]);
                }
            }
        }
        sums
    }

    /// Puts the clipped ReLU of each output in `next`, and gives the first output as it is.
    #[inline(always)]
    pub fn activate<S: Simd>(&self, simd: S, inputs: &[Activations], next: &mut Hidden) -> i32 {
        let (next, mut first) = (bytemuck::cast_slice_mut::<_, [u8; TILE]>(next), 0);
        self.forward(
            simd,
            inputs,
            #[inline(always)]
            |tile, sums| {
                // Narrowing saturates at ACTIVATION_ONE.
                let (low, high) = (sums >> WEIGHT_BITS).split();
                let (low, high) = low.saturating_narrow(high).max(0).split();
                next[tile] = bytemuck::cast(<[i8; TILE]>::from(low.saturating_narrow(high)));
                first = if tile == 0 { sums[0] } else { first };
            },
        );
        first
    }
}

/// A bit for each of up to 64 groups that is not zero.
#[inline(always)]
fn nonzero<S: Simd>(simd: S, groups: &[i32]) -> u64 {
    let mut bits = 0;
    for (index, groups) in groups.chunks_exact(16).enumerate() {
        bits |= i32x16::from_slice(simd, groups).simd_gt(0).to_bitmask() << (16 * index);
    }
    bits
}

/// For each output of a tile, the dot product of its weights and a group of inputs.
#[inline(always)]
fn dot<S: Simd>(simd: S, group: i32, weights: &Weights) -> i32x16<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = simd.level().as_avx512() {
        return x86::dot_vnni(avx512, group, weights).simd_into(simd);
    } else if let Some(avx2) = simd.level().as_avx2() {
        return x86::dot_avx2(avx2, group, weights).simd_into(simd);
    }
    let inputs: u8x64<S> = i32x16::splat(simd, group).bitcast();
    let pairs: i16x32<S> = inputs.bitcast::<i8x64<S>>().pairwise_dot_product(i8x64::from_slice(simd, &weights.0));
    pairs.pairwise_widening_add()
}

/// Products of unsigned and signed bytes, which the portable vectors lack.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        __m256i, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16, _mm256_set1_epi32, _mm512_dpbusd_epi32,
        _mm512_set1_epi32, _mm512_setzero_si512,
    };

    use bytemuck::cast;
    use fearless_simd::{i8x64, i32x16, prelude::*};

    use super::{TILE, Weights};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn dot_vnni(avx512: Avx512, group: i32, weights: &Weights) -> [i32; TILE] {
            let weights = i8x64::from_slice(avx512, &weights.0).into();
            let sums = _mm512_dpbusd_epi32(_mm512_setzero_si512(), _mm512_set1_epi32(group), weights);
            i32x16::simd_from(avx512, sums).into()
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn dot_avx2(_token: Avx2, group: i32, weights: &Weights) -> [i32; TILE] {
            let [low, high]: [__m256i; 2] = cast(weights.0);
            let (inputs, ones) = (_mm256_set1_epi32(group), _mm256_set1_epi16(1));
            let (low, high) = (_mm256_maddubs_epi16(inputs, low), _mm256_maddubs_epi16(inputs, high));
            cast([_mm256_madd_epi16(low, ones), _mm256_madd_epi16(high, ones)])
        }
    );
}

/// Dense layers with a clipped ReLU between each two, the last of which has one output.
#[derive(Debug)]
pub struct Layers(pub Vec<Affine>);

impl Layers {
    /// The output, in which 1.0 is [`ACTIVATION_ONE`] times a weight of 1.0.
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, inputs: &[Activations]) -> i32 {
        let (mut last, mut next, mut output) = (&mut Hidden::zeroed(), &mut Hidden::zeroed(), 0);
        for (number, layer) in self.0.iter().enumerate() {
            output = layer.activate(simd, if number == 0 { inputs } else { last }, next);
            std::mem::swap(&mut last, &mut next);
        }
        output
    }
}
