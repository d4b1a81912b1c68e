//! The evaluation network: one hidden layer that both sides share, each seeing the board from its own end.
//!
//! The hidden sums go through SCReLU (clamp to 0..1, then square) to one of several output neurons. All is in
//! integers, so every CPU gives the same score.

mod accumulator;
mod file;

use bytemuck::{Pod, Zeroable};

pub use accumulator::Accumulators;
pub use file::NetworkError;

use crate::game::{Game, Side};

/// 1.0 in the hidden layer.
pub const HIDDEN_ONE: i32 = 255;
/// 1.0 among the output weights.
pub const OUTPUT_ONE: i32 = 64;
/// The largest output weight, whose product with [`HIDDEN_ONE`] still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;
/// The hidden width is a multiple of this.
pub const LANES: usize = 64;

/// Whether an input has come on or gone off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It has come on.
    Added,
    /// It has gone off.
    Removed,
}

/// How a game's positions become a network's inputs.
pub trait Features: Game {
    /// How many inputs there are.
    const INPUTS: usize;
    /// How many values [`Features::views`] has.
    const VIEWS: usize;
    /// How many output neurons there are.
    const BUCKETS: usize;
    /// An output of 1.0, in centipawns. The winning chances are the logistic function of the output.
    const SCALE: i32;
    /// The lead at which those chances are 97%.
    const WINNING_LEAD: i32 = Self::SCALE * 18 / 5;
    /// The built-in network's file.
    const NETWORK: &'static [u8];

    /// Which way `side` numbers its inputs here, which depends on where its king stands. Where a view and its mirror
    /// image are equally good, they are both given and the score is their mean; otherwise the one is given twice.
    fn views(&self, side: Side) -> [usize; 2];
    /// The output neuron for this position.
    fn bucket(&self) -> usize;
    /// Visits the inputs of `side` that differ from those of a position with the same view, or all that are on.
    fn changes(&self, since: Option<&Self>, side: Side, view: usize, visit: impl FnMut(usize, Change));
}

/// Weights for [`LANES`] hidden neurons, aligned to cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([i16; LANES]);

/// A quantised network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The hidden width, in blocks.
    blocks: usize,
    inputs: usize,
    /// A row for each input, the hidden biases, and for each bucket the mover's and the other side's output weights.
    rows: Vec<Block>,
    /// In units of `HIDDEN_ONE * OUTPUT_ONE`.
    output_biases: Vec<i32>,
}

impl Network {
    /// How many rows of hidden width a network for `G` has.
    pub const fn rows<G: Features>() -> usize {
        G::INPUTS + 1 + 2 * G::BUCKETS
    }

    /// Makes a network from its [`Network::weights`] and [`Network::output_biases`].
    pub fn new<G: Features>(weights: &[i16], output_biases: Vec<i32>) -> Result<Self, NetworkError> {
        let blocks = weights.len() / (Self::rows::<G>() * LANES);
        if blocks == 0 || weights.len() != blocks * Self::rows::<G>() * LANES || output_biases.len() != G::BUCKETS {
            return Err(NetworkError::Shape);
        }
        let outputs = &weights[(G::INPUTS + 1) * blocks * LANES..];
        if outputs.iter().any(|weight| weight.unsigned_abs() > MAX_OUTPUT_WEIGHT.unsigned_abs()) {
            return Err(NetworkError::Shape);
        }
        let rows = weights.as_chunks().0.iter().copied().map(Block).collect();
        Ok(Self { blocks, inputs: G::INPUTS, rows, output_biases })
    }

    /// The number of hidden neurons.
    pub fn width(&self) -> usize {
        self.blocks * LANES
    }

    /// A row for each input, the hidden biases, and two rows of output weights for each bucket, the mover's first.
    pub fn weights(&self) -> &[i16] {
        bytemuck::cast_slice(&self.rows)
    }

    /// The bias of each bucket, in units of `HIDDEN_ONE * OUTPUT_ONE`.
    pub fn output_biases(&self) -> &[i32] {
        &self.output_biases
    }

    #[inline(always)]
    fn row(&self, number: usize) -> &[Block] {
        &self.rows[number * self.blocks..][..self.blocks]
    }

    fn hidden_biases(&self) -> &[Block] {
        self.row(self.inputs)
    }

    #[inline(always)]
    fn output_weights(&self, bucket: usize, is_mover: bool) -> &[Block] {
        self.row(self.inputs + 1 + 2 * bucket + usize::from(!is_mover))
    }
}

/// The winning chances that an output stands for.
#[inline]
pub fn logistic(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}
