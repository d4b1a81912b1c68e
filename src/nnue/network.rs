//! Marid's own architecture. The transformer's sums go through SCReLU (clamp to 0..1, then square) to an output neuron,
//! and beside it perhaps to a head of small dense layers, whose output is added.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;

use super::{
    ACTIVATION_ONE, Accumulators, Activations, Affine, Architecture, Block, Change, FeatureSet, LANES, Layers,
    MOST_OUTPUTS, NetworkError, Nnue, Perspective, Reader, Shape, Threats, Transformer, WEIGHT_BITS, file,
};
use crate::game::{Score, Side};

/// 1.0 in the transformer.
pub const HIDDEN_ONE: i32 = 255;
/// The largest output weight, whose product with [`HIDDEN_ONE`] still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The products of this many blocks fit 32 bits.
const BLOCKS_AT_ONCE: usize =
    i32::MAX as usize / (LANES * (HIDDEN_ONE * HIDDEN_ONE) as usize * MAX_OUTPUT_WEIGHT as usize);

/// One of Marid's networks.
#[derive(Debug)]
pub struct Network {
    shape: Shape,
    transformer: Transformer,
    /// The rows of the threat inputs, without biases.
    threats: Option<Transformer<i8>>,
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
    threats: Accumulators<G::Threats, G::Threats>,
    both: Vec<Block>,
}

impl<G: Nnue> Default for NetworkAccumulators<G> {
    fn default() -> Self {
        Self { pieces: Accumulators::default(), threats: Accumulators::default(), both: Vec::new() }
    }
}

impl Network {
    /// Reads the contents of a network file.
    pub fn from_bytes<G: Nnue>(bytes: &[u8]) -> Result<Self, NetworkError> {
        let (shape, numbers) = file::read::<G>(bytes)?;
        let mut reader = Reader(&numbers);
        let mut transformer = <Transformer>::zeroed(G::Features::FEATURES, shape.king_buckets.clone(), shape.width)?;
        reader.fill_leb128(transformer.weights_mut())?;
        let zeroed = |_| Transformer::zeroed(G::Threats::FEATURES, vec![0], shape.width);
        let mut threats = shape.threats.as_ref().map(zeroed).transpose()?;
        threats.iter_mut().try_for_each(|threats| reader.fill_leb128(threats.weights_mut()))?;
        reader.fill_leb128(transformer.biases_mut())?;
        let weights: Vec<i16> = reader.leb128(shape.output_rows() * shape.width)?;
        if weights.iter().any(|weight| !(-MAX_OUTPUT_WEIGHT..=MAX_OUTPUT_WEIGHT).contains(weight)) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        let output_rows = weights.as_chunks().0.iter().copied().map(Block).collect();
        let heads = (0..shape.output_buckets).map(|_| Head::read(&mut reader, &shape)).collect::<Result<_, _>>()?;
        reader.finish().map(|()| Self { shape, transformer, threats, output_rows, heads })
    }

    /// The transformer's sums from one perspective.
    #[inline(always)]
    fn transform<'a, G: Nnue>(
        &self,
        NetworkAccumulators { pieces, threats, both }: &'a mut NetworkAccumulators<G>,
        (position, planes): (&G, Option<&G::Threats>),
        perspective: Perspective,
    ) -> &'a [Block] {
        let sums = pieces.update(&self.transformer, position, perspective);
        let Some((transformer, planes)) = self.threats.as_ref().zip(planes) else { return sums };
        let more = threats.update(transformer, planes, G::Threats::perspective(planes, perspective.side));
        both.resize(sums.len(), Block::zeroed());
        for (total, (&(mut sum), more)) in both.iter_mut().zip(sums.iter().zip(more)) {
            sum.apply(&more.0, Change::Added);
            *total = sum;
        }
        both
    }
}

impl<G: Nnue> Architecture<G> for Network {
    type Accumulators = NetworkAccumulators<G>;

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, accumulators: &mut Self::Accumulators, position: &G) -> Score {
        // Found in place: moving them into an `Option` would copy them.
        let found;
        let planes = if self.threats.is_some() {
            found = G::Threats::of(position);
            Some(&found)
        } else {
            None
        };
        let bucket = position.output_bucket();
        let head = &self.heads[bucket];
        let mut twice = arrayvec::ArrayVec::<i64, MOST_OUTPUTS>::new();
        twice.extend(head.biases.iter().map(|_| 0));
        for side in Side::BOTH {
            let perspective = G::Features::perspective(position, side);
            let twin = G::Features::twin(perspective);
            for perspective in [Some(perspective), twin].into_iter().flatten() {
                let sums = self.transform(accumulators, (position, planes), perspective);
                let first = 2 * bucket * twice.len() + usize::from(side != position.mover());
                for (output, total) in twice.iter_mut().enumerate() {
                    let weights = &self.output_rows[(first + 2 * output) * sums.len()..];
                    *total += (2 - i64::from(twin.is_some())) * screlu_dot(simd, sums, weights);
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

/// The sum of `clamp(sum)² × weight`. Multiplying by the weight first keeps that product within 16 bits.
#[inline(always)]
fn screlu_dot<S: Simd>(simd: S, sums: &[Block], weights: &[Block]) -> i64 {
    let (zero, one) = (S::i16s::splat(simd, 0), S::i16s::splat(simd, HIDDEN_ONE as i16));
    let mut total = 0;
    for (sums, weights) in sums.chunks(BLOCKS_AT_ONCE).zip(weights.chunks(BLOCKS_AT_ONCE)) {
        let mut part = S::i32s::splat(simd, 0);
        for (sums, weights) in sums.iter().zip(weights) {
            for (sums, weights) in sums.0.chunks_exact(S::i16s::LEN).zip(weights.0.chunks_exact(S::i16s::LEN)) {
                let clamped = S::i16s::from_slice(simd, sums).max(zero).min(one);
                part += (clamped * S::i16s::from_slice(simd, weights)).pairwise_dot_product(clamped);
            }
        }
        total += i64::from(part.reduce_sum());
    }
    total
}
