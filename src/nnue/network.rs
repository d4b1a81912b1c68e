//! Marid's own architecture: a transformer, and in each output bucket a [`Neuron`] or a [`Head`] that reads it.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::head::{Head, multiply_pairs};
use super::neuron::Neuron;
use super::view::View;
use super::{
    Accumulators, Activations, Architecture, Block, FeatureSet, LANES, NetworkError, Nnue, Reader,
    RelationAccumulators, RelationRows, Relations, Shape, Transformer, file,
};
use crate::game::{Score, Side};

/// One of Marid's networks.
#[derive(Debug)]
pub struct Network {
    shape: Shape,
    transformer: Transformer,
    relations: Option<RelationRows>,
    outputs: Outputs,
}

/// One for each output bucket.
#[derive(Debug)]
enum Outputs {
    Neurons(Vec<Neuron>),
    Heads(Vec<Head>),
}

/// One thread's sums for a [`Network`].
#[derive(Debug)]
pub struct NetworkAccumulators<G: Nnue> {
    pieces: Accumulators<G, G::Features>,
    relations: RelationAccumulators<G::Relations>,
    /// Room for a head's inputs.
    products: Vec<Activations>,
}

impl<G: Nnue> Default for NetworkAccumulators<G> {
    fn default() -> Self {
        Self { pieces: Accumulators::default(), relations: RelationAccumulators::default(), products: Vec::new() }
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
        let outputs = Outputs::read(&mut reader, &shape)?;
        reader.finish().map(|()| Self { shape, transformer, relations, outputs })
    }

    /// Brings the sums up to date, and visits each view of them.
    #[inline(always)]
    fn visit_views<G: Nnue>(
        &self,
        pieces: &mut Accumulators<G, G::Features>,
        relations: [&[Block]; 2],
        position: &G,
        mut visit: impl FnMut(View<'_>),
    ) {
        for side in Side::BOTH {
            let (perspective, half) = (G::Features::perspective(position, side), usize::from(side != position.mover()));
            let twin = G::Features::twin(perspective).map(|twin| (twin, true));
            for (perspective, is_twin) in [Some((perspective, false)), twin].into_iter().flatten() {
                let sums = pieces.update(&self.transformer, position, perspective);
                visit(View { half, is_twin, sums, relations: relations[side] });
            }
        }
    }
}

impl<G: Nnue> Architecture<G> for Network {
    type Accumulators = NetworkAccumulators<G>;

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, accumulators: &mut Self::Accumulators, position: &G) -> Score {
        let NetworkAccumulators { pieces, relations, products } = accumulators;
        let relations = match &self.relations {
            Some(weights) => relations.update(simd, weights, position),
            None => [&[][..]; 2],
        };
        let output = match &self.outputs {
            Outputs::Neurons(neurons) => {
                let (neuron, mut twice) = (&neurons[position.output_bucket()], [0; 2]);
                self.visit_views(
                    pieces,
                    relations,
                    position,
                    #[inline(always)]
                    |view| neuron.weigh(simd, view, &mut twice),
                );
                neuron.forward(twice)
            }
            Outputs::Heads(heads) => {
                products.resize(self.shape.width / LANES, Activations::zeroed());
                self.visit_views(
                    pieces,
                    relations,
                    position,
                    #[inline(always)]
                    |view| multiply_pairs(simd, view, products),
                );
                heads[position.output_bucket()].forward(simd, products)
            }
        };
        let centipawns = output * i64::from(self.shape.scale) / i64::from(self.shape.output_unit());
        Score::estimate(centipawns.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }
}

impl Outputs {
    fn read(reader: &mut Reader<'_>, shape: &Shape) -> Result<Self, NetworkError> {
        let weights: Vec<i8> = reader.leb128(shape.output_rows() * shape.output_row_length())?;
        if weights.contains(&i8::MIN) {
            return Err(NetworkError::Damaged("an output weight is out of range"));
        }
        let buckets = weights.chunks(weights.len() / shape.output_buckets);
        if shape.head.is_empty() {
            buckets.map(|weights| Neuron::read(reader, weights)).collect::<Result<_, _>>().map(Self::Neurons)
        } else {
            buckets.map(|weights| Head::read(reader, weights, shape)).collect::<Result<_, _>>().map(Self::Heads)
        }
    }
}
