//! The three evaluations, and choosing among them.

mod cache;
mod classic;
mod network;
mod noise;
mod tapered;
mod wdl;

pub use cache::EvalCache;
pub use classic::{Classic, ClassicSettings, Handcrafted, KING_SAFETY_TERM, MOST_WEIGHT, Patterns, Term, Weights};
pub use network::{EVAL_FILE, LoadedNetwork, NetworkEvaluator};
pub use noise::{EVAL_NOISE, EVAL_NOISE_SEED, Noisy};
pub use tapered::{Phase, Tapered};
pub use wdl::{Wdl, WdlFile, WdlInput, WdlModel};

use crate::game::Score;
use crate::nnue::Nnue;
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

/// A game that has all three evaluations.
pub trait Evaluate: Handcrafted + Nnue {}

impl<G: Handcrafted + Nnue> Evaluate for G {}

/// An evaluation as the options describe it, from which each thread makes its [`Evaluator`].
#[derive(Clone, Debug)]
pub struct Evaluation<G> {
    kind: EvaluationKind,
    classic: ClassicSettings<G>,
    network: LoadedNetwork<G>,
    noise: Noise,
}

impl<G: Evaluate> Evaluation<G> {
    /// The options that [`Evaluation::new`] reads.
    pub fn options() -> impl Iterator<Item = Spec> {
        [EVALUATION.spec, EVAL_FILE.spec]
            .into_iter()
            .chain(G::FOREIGN_OPTIONS.iter().copied())
            .chain(ClassicSettings::<G>::options())
            .chain(Noise::OPTIONS.iter().copied())
    }

    /// Reads the options and loads the network.
    pub fn new(options: &Options) -> Result<Self, OptionError> {
        let network = LoadedNetwork::chosen(options)?;
        let (classic, noise) = (ClassicSettings::new(options)?, Noise::from_options(options));
        Ok(Self { kind: options.get(&EVALUATION), classic, network, noise })
    }

    /// The memory that the caches of one [`Evaluator`] take.
    pub fn cache_bytes(&self) -> u64 {
        if self.kind == EvaluationKind::Classic { self.classic.cache_bytes() } else { 0 }
    }

    /// A message for each of `options` that has been set, and that this evaluation does not read.
    pub fn ignored(&self, options: &Options) -> Vec<String> {
        let is_ignored = |spec: &Spec| {
            let (is_foreign, is_classic) =
                (G::FOREIGN_OPTIONS.contains(spec), ClassicSettings::<G>::options().any(|own| own == *spec));
            match self.kind {
                EvaluationKind::Network if is_foreign => !self.network.is_foreign,
                EvaluationKind::Network => is_classic && *spec != classic::KING_SAFETY.spec,
                EvaluationKind::Classic => is_foreign || *spec == EVAL_FILE.spec,
                EvaluationKind::Simple => is_foreign || is_classic || *spec == EVAL_FILE.spec,
            }
        };
        let ignored = options.iter().filter(|(spec, value)| *value != spec.kind.default() && is_ignored(spec));
        ignored.map(|(spec, _)| format!("{} is ignored: the evaluation in use does not read it", spec.name)).collect()
    }

    /// An evaluator for one thread.
    pub fn evaluator(&self) -> Evaluator<G> {
        self.noise.over(match self.kind {
            EvaluationKind::Network => Evaluator::Network(self.network.evaluator()),
            EvaluationKind::Classic => Evaluator::Classic(Classic::new(self.classic.clone())),
            EvaluationKind::Simple => Evaluator::Simple,
        })
    }
}

/// One thread's evaluation, with its caches. The score depends on the position alone, not on what came before.
#[derive(Debug)]
pub enum Evaluator<G: Evaluate> {
    /// See [`EvaluationKind::Network`].
    Network(NetworkEvaluator<G>),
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
            Self::Network(network) => network.evaluate(position),
            Self::Classic(classic) => classic.evaluate(position),
            Self::Simple => classic::simple(position),
            Self::Noisy(noisy) => noisy.evaluate(position),
        }
    }
}
