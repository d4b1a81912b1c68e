//! NNUE: networks whose first layer, the feature transformer, is updated incrementally.
//!
//! A game numbers its inputs in a [`FeatureSet`], and [`Accumulators`] keep their sums. An [`Architecture`] turns those
//! into a score: Marid's own is [`Network`], and a game may read other engines' too. All is in integers, so every CPU
//! gives the same score.

mod accumulator;
mod block;
pub mod data;
mod delta;
mod error;
mod features;
pub mod file;
mod head;
mod inference;
mod layers;
mod network;
mod neuron;
mod reader;
mod relations;
mod shape;
mod view;

use std::path::PathBuf;

pub use accumulator::{Accumulators, Transformer};
pub use block::{Block, LANES, PAIRS};
pub use error::NetworkError;
pub use features::{Change, FeatureSet, MOST_ACTIVE, Perspective};
pub use file::ForeignFile;
pub use inference::{AnyNetwork, Architecture, Inference, SharedNetwork};
pub use layers::{ACTIVATION_ONE, Activations, Affine, Layers, MOST_OUTPUTS, WEIGHT_BITS};
pub use network::Network;
pub use reader::Reader;
pub use relations::{NoRelations, PLANE_FEATURES, RelationAccumulators, RelationRows, Relations, changed_squares};
pub use shape::{MAX_WIDTH, RelationShape, Shape};
pub use view::{HIDDEN_ONE, MAX_OUTPUT_WEIGHT};

use crate::game::Game;
use crate::options::{Options, Spec};

/// A game that networks evaluate.
pub trait Nnue: Game {
    /// The inputs of Marid's own networks.
    type Features: FeatureSet<Self>;
    /// The inputs that they may have beside those.
    type Relations: Relations<Self>;

    /// The king buckets that `train` offers beside a single one: each has the bucket of every king square.
    const KING_BUCKETS: &'static [&'static [u8]] = &[];
    /// How many values [`Nnue::output_bucket`] takes.
    const OUTPUT_BUCKETS: usize;
    /// An output of 1.0, in centipawns. The winning chances are the logistic function of the output.
    const SCALE: i32;
    /// The lead at which those chances are 97%.
    const WINNING_LEAD: i32 = Self::SCALE * 18 / 5;
    /// The built-in network's file.
    const NETWORK: &'static [u8];
    /// The options that go with other engines' networks.
    const FOREIGN_OPTIONS: &'static [Spec] = &[];
    /// The public formats of training data.
    const DATA_FORMATS: &'static [data::DataFormat<Self>] = &[];

    /// Which of the network's sets of output weights serves this position.
    fn output_bucket(&self) -> usize;

    /// The network that another engine's options lead to.
    fn foreign_path(_options: &Options) -> Option<PathBuf> {
        None
    }

    /// Reads another engine's network.
    fn read_foreign(file: ForeignFile<'_>, _options: &Options) -> Result<SharedNetwork<Self>, NetworkError> {
        Err(file.unsupported(&format!("Marid reads none such for {}", Self::NAME)))
    }
}

/// The winning chances that an output stands for.
#[inline]
pub fn logistic(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}
