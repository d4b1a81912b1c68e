//! The NNUE evaluation: the built-in network, or one from a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fearless_simd::Level;

use super::{Handcrafted, classic};
use crate::game::Score;
use crate::nnue::{ForeignFile, Inference, Network, NetworkError, Nnue, SharedNetwork, file};
use crate::options::{OptionError, Options, Setting};

/// Another network.
pub const EVAL_FILE: Setting<Option<PathBuf>> = Setting::path(
    "EvalFile",
    "A network in place of the built-in one: Marid's, Stockfish 17.1's large one, or YaneuraOu's `nn.bin`.",
);

/// A network that threads share.
#[derive(Clone, Debug)]
pub struct LoadedNetwork<G> {
    network: SharedNetwork<G>,
    /// Another engine's network gives its own scores, which the written terms leave alone.
    pub(super) is_foreign: bool,
    /// How much of the written term for king safety is added, in percent.
    king_safety: i32,
}

impl<G: Nnue> LoadedNetwork<G> {
    /// The one that the options name.
    pub fn chosen(options: &Options) -> Result<Self, OptionError> {
        let loaded = match options.get(&EVAL_FILE).or_else(|| G::foreign_path(options)) {
            Some(path) => Self::load(&path, options).map_err(|error| format!("{}: {error}", path.display())),
            None => Self::from_bytes(G::NETWORK, options).map_err(|error| error.to_string()),
        };
        loaded.map_err(|cause| OptionError::Refused { name: EVAL_FILE.spec.name, cause })
    }

    /// Reads a file of any kind.
    pub fn load(path: &Path, options: &Options) -> Result<Self, NetworkError> {
        Self::from_bytes(&file::load(path)?, options)
    }

    /// Reads the contents of one.
    pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Self, NetworkError> {
        let king_safety = options.get(&classic::KING_SAFETY) - 100;
        Ok(match ForeignFile::recognise(bytes) {
            Some(file) => Self { network: G::read_foreign(file, options)?, is_foreign: true, king_safety },
            None => Self { network: Arc::new(Network::from_bytes::<G>(bytes)?), is_foreign: false, king_safety },
        })
    }

    /// An evaluator for one thread.
    pub fn evaluator(&self) -> NetworkEvaluator<G> {
        NetworkEvaluator {
            inference: Arc::clone(&self.network).inference(Level::new()),
            is_foreign: self.is_foreign,
            king_safety: self.king_safety,
        }
    }
}

/// One thread's NNUE evaluation.
#[derive(Debug)]
pub struct NetworkEvaluator<G> {
    inference: Box<dyn Inference<G>>,
    is_foreign: bool,
    king_safety: i32,
}

impl<G: Handcrafted> NetworkEvaluator<G> {
    /// The position's worth to the mover.
    #[inline]
    pub fn evaluate(&mut self, position: &G) -> Score {
        let score = self.inference.evaluate(position);
        let score = if self.is_foreign { score } else { position.amend(score) };
        if self.king_safety == 0 {
            return score;
        }
        Score::estimate(score.0 + classic::king_safety(position) * self.king_safety / 100)
    }
}
