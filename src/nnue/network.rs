//! Marid's own architecture. The transformer's sums go through SCReLU (clamp to 0..1, then square) to an output neuron,
//! and beside it perhaps to a head of small dense layers, whose output is added.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::{
    ACTIVATION_ONE, Accumulators, Activations, Affine, Architecture, Block, FeatureSet, LANES, Layers, MOST_OUTPUTS,
    NetworkError, Nnue, Reader, RelationAccumulators, RelationRows, Relations, Shape, Transformer, WEIGHT_BITS, file,
};
use crate::game::{Score, Side};

/// 1.0 in the transformer.
pub const HIDDEN_ONE: i32 = 255;
/// The largest output weight, whose product with [`HIDDEN_ONE`] still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The products of this many blocks fit the four 32-bit lanes of the narrowest vector.
const BLOCKS_AT_ONCE: usize =
    i32::MAX as usize / (LANES / 4 * (HIDDEN_ONE * HIDDEN_ONE) as usize * MAX_OUTPUT_WEIGHT as usize);

/// One of Marid's networks.
#[derive(Debug)]
pub struct Network {
    shape: Shape,
    transformer: Transformer,
    relations: Option<RelationRows>,
    /// See [`Shape::output_rows`].
    output_rows: Vec<Block>,
    /// One for each output bucket.
    heads: Vec<Head>,
}

#[derive(Debug)]
struct Head {
    /// Of the neurons that read the transformer, in units of [`HIDDEN_ONE`] times [`Shape::output_one`].
    biases: Vec<i32>,
    layers: Layers,
}

/// One thread's sums for a [`Network`].
#[derive(Debug)]
pub struct NetworkAccumulators<G: Nnue> {
    pieces: Accumulators<G, G::Features>,
    relations: RelationAccumulators<G::Relations>,
}

impl<G: Nnue> Default for NetworkAccumulators<G> {
    fn default() -> Self {
        Self { pieces: Accumulators::default(), relations: RelationAccumulators::default() }
    }
}

impl Network {
    /// Reads the contents of a network file.
    pub fn from_bytes<G: Nnue>(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (shape, numbers) = file::read::<G>(bytes)?;
        let mut reader = Reader(&numbers);
        let mut transformer = Transformer::zeroed(G::Features::FEATURES, shape.king_buckets.clone(), shape.width)?;
        reader.fill_leb128(transformer.weights_mut())?;
        let read = |width| RelationRows::read(&mut reader, G::Relations::FEATURES, width);
        let relations = shape.relations.as_ref().map(|relations| relations.width).map(read).transpose()?;
        reader.fill_leb128(transformer.biases_mut())?;
        let weights: Vec<i16> = reader.leb128(shape.output_rows() * shape.width)?;
        if weights.iter().any(|weight| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        let output_rows = weights.as_chunks().0.iter().copied().map(Block).collect();
        let heads = (0..shape.output_buckets).map(|_| Head::read(&mut reader, &shape)).collect::<Result<_, _>>()?;
        reader.finish().map(|()| Self { shape, transformer, relations, output_rows, heads })
    }
}

impl<G: Nnue> Architecture<G> for Network {
    type Accumulators = NetworkAccumulators<G>;

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, accumulators: &mut Self::Accumulators, position: &G) -> Score {
        let relations = match &self.relations {
            Some(weights) => accumulators.relations.update(weights, position),
            None => [&[][..]; 2],
        };
        let bucket = position.output_bucket();
        let head = &self.heads[bucket];
        let mut twice = arrayvec::ArrayVec::<i64, MOST_OUTPUTS>::new();
        twice.extend(head.biases.iter().map(|_| 0));
        for side in Side::BOTH {
            let perspective = G::Features::perspective(position, side);
            let twin = G::Features::twin(perspective);
            for perspective in [Some(perspective), twin].into_iter().flatten() {
                let sums = accumulators.pieces.update(&self.transformer, position, perspective);
                let first = 2 * bucket * twice.len() + usize::from(side != position.mover());
                for (output, total) in twice.iter_mut().enumerate() {
                    let weights = &self.output_rows[(first + 2 * output) * sums.len()..];
                    *total += (2 - i64::from(twin.is_some())) * screlu_dot(simd, sums, relations[side], weights);
                }
            }
        }
        let one = i64::from(HIDDEN_ONE) * i64::from(self.shape.output_one);
        let output = head.forward(simd, &twice, one) * i64::from(self.shape.scale) / one;
        Score::estimate(output.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }
}

impl Head {
    fn read(reader: &mut Reader<'_>, shape: &Shape) -> Result<Self, NetworkError> {
        let biases = reader.leb128(shape.outputs())?;
        let layer = |(inputs, outputs)| Ok(Affine::new(&reader.leb128(outputs)?, &reader.leb128(outputs * inputs)?));
        Ok(Self { biases, layers: Layers(shape.head_layers().map(layer).collect::<Result<_, NetworkError>>()?) })
    }

    /// The network's output, in which 1.0 is `one`.
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, twice: &[i64], one: i64) -> i64 {
        let neuron = |output: usize| twice[output] / i64::from(2 * HIDDEN_ONE) + i64::from(self.biases[output]);
        if self.layers.0.is_empty() {
            return neuron(0);
        }
        let mut hidden = [Activations::zeroed(); MOST_OUTPUTS / LANES];
        for (activation, output) in bytemuck::cast_slice_mut::<_, u8>(&mut hidden).iter_mut().zip(1..twice.len()) {
            *activation = ((neuron(output).clamp(0, one) * i64::from(ACTIVATION_ONE) + one / 2) / one) as u8;
        }
        neuron(0) + i64::from(self.layers.forward(simd, &hidden)) * one / i64::from(ACTIVATION_ONE << WEIGHT_BITS)
    }
}

/// The sum of `clamp(sum)² × weight`, with the `relations` added to the first sums. Multiplying by the weight first
/// keeps that product within 16 bits.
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
