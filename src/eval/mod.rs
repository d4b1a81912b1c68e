//! The three evaluations, and choosing among them.

mod cache;
mod classic;
mod noise;
mod tapered;
mod weights;

use std::path::PathBuf;
use std::sync::Arc;

pub use cache::EvalCache;
pub use classic::{Classic, ClassicSettings, Handcrafted, KING_SAFETY_TERM, Patterns, Term};
pub use noise::{EVAL_NOISE, EVAL_NOISE_SEED, Noisy};
pub use tapered::{Phase, Tapered};
pub use weights::{MOST_WEIGHT, Weights};

use crate::game::Score;
use crate::network::{Accumulators, Features, Network};
use crate::options::{FromOptions, OptionError, Options, Setting, Spec, choices};
use noise::Noise;

choices! {
    /// An evaluation.
    pub enum EvaluationKind {
        /// The trained network.
        Network = "network",
        /// Named, hand-written terms.
        Classic = "classic",
        /// Material and piece squares.
        Simple = "simple",
    }
}

/// Which evaluation is used.
pub const EVALUATION: Setting<EvaluationKind> = Setting::new(
    "Evaluation",
    EvaluationKind::KIND,
    "`network` is the strongest; `classic` adds up hand-written terms; `simple` knows material, and in chess and shogi piece squares.",
)
.formerly(&[("klevel", "0", "simple"), ("klevel", "1", "classic")]);
/// Another network.
pub const EVAL_FILE: Setting<Option<PathBuf>> =
    Setting::path("EvalFile", "A network to use in place of the built-in one.");

/// A game that has all three evaluations.
pub trait Evaluate: Handcrafted + Features {}

impl<G: Handcrafted + Features> Evaluate for G {}

/// An evaluation as the options describe it, from which each thread makes its [`Evaluator`].
#[derive(Clone, Debug)]
pub struct Evaluation<G> {
    kind: EvaluationKind,
    classic: ClassicSettings<G>,
    network: Arc<Network>,
    noise: Noise,
}

impl<G: Evaluate> Evaluation<G> {
    /// The options that [`Evaluation::new`] reads.
    pub fn options() -> impl Iterator<Item = Spec> {
        [EVALUATION.spec, EVAL_FILE.spec]
            .into_iter()
            .chain(ClassicSettings::<G>::options())
            .chain(Noise::OPTIONS.iter().copied())
    }

    /// Reads the options and loads the network.
    pub fn new(options: &Options) -> Result<Self, OptionError> {
        let network = match options.get(&EVAL_FILE) {
            Some(path) => Network::load::<G>(&path).map_err(|error| format!("{}: {error}", path.display())),
            None => Network::from_bytes::<G>(G::NETWORK).map_err(|error| error.to_string()),
        };
        let network = Arc::new(network.map_err(|cause| OptionError::Refused { name: EVAL_FILE.spec.name, cause })?);
        let (classic, noise) = (ClassicSettings::new(options)?, Noise::from_options(options));
        Ok(Self { kind: options.get(&EVALUATION), classic, network, noise })
    }

    /// The memory that the caches of one [`Evaluator`] take.
    pub fn cache_bytes(&self) -> u64 {
        if self.kind == EvaluationKind::Classic { self.classic.cache_bytes() } else { 0 }
    }

    /// An evaluator for one thread.
    pub fn evaluator(&self) -> Evaluator<G> {
        self.noise.over(match self.kind {
            EvaluationKind::Network => Evaluator::Network(Accumulators::new(Arc::clone(&self.network))),
            EvaluationKind::Classic => Evaluator::Classic(Classic::new(self.classic.clone())),
            EvaluationKind::Simple => Evaluator::Simple,
        })
    }
}

/// One thread's evaluation, with its caches. The score depends on the position alone, not on what came before.
#[derive(Debug)]
pub enum Evaluator<G: Evaluate> {
    /// See [`EvaluationKind::Network`].
    Network(Accumulators<G>),
    /// See [`EvaluationKind::Classic`].
    Classic(Classic<G>),
    /// See [`EvaluationKind::Simple`].
    Simple,
    /// Any of those under [`EVAL_NOISE`].
    Noisy(Box<Noisy<G>>),
}

impl<G: Evaluate> Evaluator<G> {
    /// The position's worth to the mover.
    #[inline]
    pub fn evaluate(&mut self, position: &G) -> Score {
        match self {
            Self::Network(accumulators) => position.amend(accumulators.evaluate(position)),
            Self::Classic(classic) => classic.evaluate(position),
            Self::Simple => classic::simple(position),
            Self::Noisy(noisy) => noisy.evaluate(position),
        }
    }
}
