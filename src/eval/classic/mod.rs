//! The hand-written evaluations: a game supplies named terms, and this adds them up.

mod weights;

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::Arc;

pub use weights::{MOST_WEIGHT, Weights};

use super::{EvalCache, Evaluate, Phase, Tapered};
use crate::game::{Game, Key, Score, Side};
use crate::nnue::FeatureSet;
use crate::options::{OptionError, Options, Setting, Size, Spec};

/// The name of a term.
pub type Term = &'static str;

/// The term that the `KingSafety` option scales.
pub const KING_SAFETY_TERM: Term = "king safety";

pub(super) const KING_SAFETY: Setting<i32> = Setting::number(
    "KingSafety",
    100,
    [0, 400],
    "How much the evaluation cares for both kings, in percent. A network gets the classic term for what is over or under 100.",
);
const PAWN_HASH: Setting<Size> =
    Setting::size("PawnHash", 1, 256, "Each thread's pawn table, in the classic evaluation.").alias(&["phash"]);
const EVAL_HASH: Setting<Size> = Setting::size("EvalHash", 1, 256, "Each thread's table of classic evaluations.");
const WEIGHT_FILE: Setting<Option<PathBuf>> =
    Setting::path("WeightFile", "Weights for the classic evaluation, from `marid learn`.");

/// A game's hand-written knowledge. Every value is for the given side, whoever is to move.
pub trait Handcrafted: Game {
    /// What is known from the pawns alone.
    type Pawns: Copy + Debug + Send;
    /// What `learn` fits values for. Files of weights depend on it, whatever inputs the networks go on to.
    type Learnt: FeatureSet<Self>;

    /// What having the move is worth.
    const TEMPO: i32;
    /// The options of its classic evaluation, beside the size of the table of scores.
    const OPTIONS: &'static [Spec] = &[KING_SAFETY.spec, PAWN_HASH.spec];

    /// How far the game has come.
    fn phase(&self) -> Phase;
    /// The worth of a side's pieces.
    fn material(&self, side: Side) -> Tapered;
    /// The worth of the squares they stand on.
    fn piece_squares(&self, side: Side) -> Tapered;
    /// A key of all that [`Handcrafted::pawns`] looks at.
    fn pawn_key(&self) -> Key;
    /// Studies both sides' pawns.
    fn pawns(&self) -> Self::Pawns;
    /// Visits the terms that the classic evaluation has beyond the simple one.
    fn terms(&self, side: Side, pawns: &Self::Pawns, visit: impl FnMut(Term, Tapered));

    /// How much of its lead a side can hope to turn into a win, in percent.
    fn winning_chances(&self, _leader: Side) -> i32 {
        100
    }

    /// Mends a network's score for the mover in endings that its training games were too short or too weak to teach.
    fn amend(&self, score: Score) -> Score {
        score
    }

    /// Loads the part of the classic evaluation that users write, if the game has one.
    fn patterns(_options: &Options) -> Result<Option<Arc<dyn Patterns<Self>>>, OptionError> {
        Ok(None)
    }
}

/// Knowledge that is read from a file.
pub trait Patterns<G>: Debug + Send + Sync {
    /// What it is worth to a side.
    fn worth(&self, position: &G, side: Side) -> Tapered;
}

pub(super) fn simple<G: Handcrafted>(position: &G) -> Score {
    let worth = |side| position.material(side) + position.piece_squares(side);
    Score::estimate((worth(position.mover()) + -worth(!position.mover())).at(position.phase()))
}

/// The mover's lead in king safety, by the written term.
#[cold]
pub(super) fn king_safety<G: Handcrafted>(position: &G) -> i32 {
    let (pawns, mut lead) = (position.pawns(), Tapered::default());
    for (side, sign) in [(position.mover(), 1), (!position.mover(), -1)] {
        position.terms(side, &pawns, |term, value| lead += value * (sign * i32::from(term == KING_SAFETY_TERM)));
    }
    lead.at(position.phase())
}

/// The classic evaluation as the options describe it.
#[derive(Clone, Debug)]
pub struct ClassicSettings<G> {
    king_safety: i32,
    pawn_hash: Size,
    eval_hash: Size,
    patterns: Option<Arc<dyn Patterns<G>>>,
    weights: Option<Arc<Weights>>,
}

impl<G: Evaluate> ClassicSettings<G> {
    /// The options that [`ClassicSettings::new`] reads.
    pub fn options() -> impl Iterator<Item = Spec> {
        G::OPTIONS.iter().copied().chain([EVAL_HASH.spec, WEIGHT_FILE.spec])
    }

    /// Reads the options, and loads the patterns and the weights.
    pub fn new(options: &Options) -> Result<Self, OptionError> {
        let plain = Self {
            king_safety: options.get(&KING_SAFETY),
            pawn_hash: options.get(&PAWN_HASH),
            eval_hash: options.get(&EVAL_HASH),
            patterns: G::patterns(options)?,
            weights: None,
        };
        let Some(path) = options.get(&WEIGHT_FILE) else { return Ok(plain) };
        let refused =
            |cause| OptionError::Refused { name: WEIGHT_FILE.spec.name, cause: format!("{}: {cause}", path.display()) };
        Ok(plain.with_weights(Some(plain.weights().overridden::<G>(&path).map_err(refused)?)))
    }

    /// Its weights, which are neutral if it has none.
    pub fn weights(&self) -> Weights {
        self.weights.as_deref().cloned().unwrap_or_else(|| {
            let (start, mut terms) = (G::start(), Vec::new());
            self.visit_terms(&start, start.mover(), &start.pawns(), |term, _| terms.push(term));
            Weights::neutral::<G>(terms)
        })
    }

    pub(super) fn cache_bytes(&self) -> u64 {
        self.pawn_hash.0 + self.eval_hash.0
    }

    /// The same with other weights.
    pub fn with_weights(&self, weights: Option<Weights>) -> Self {
        Self { weights: weights.map(Arc::new), ..self.clone() }
    }

    #[inline]
    fn visit_terms(&self, position: &G, side: Side, pawns: &G::Pawns, mut visit: impl FnMut(Term, Tapered)) {
        let mut number = 0;
        self.visit_written_terms(position, side, pawns, |term, value| {
            visit(term, self.weights.as_ref().map_or(value, |weights| weights.scale(number, value)));
            number += 1;
        });
        self.weights.iter().for_each(|weights| visit("learnt", weights.worth(position, side)));
    }

    /// Every position has the same terms, in the same order.
    #[inline]
    fn visit_written_terms(&self, position: &G, side: Side, pawns: &G::Pawns, mut visit: impl FnMut(Term, Tapered)) {
        visit("material", position.material(side));
        visit("piece squares", position.piece_squares(side));
        position.terms(side, pawns, |term, value| {
            visit(term, if term == KING_SAFETY_TERM { value.percent(self.king_safety) } else { value });
        });
        self.patterns.iter().for_each(|patterns| visit("patterns", patterns.worth(position, side)));
    }
}

/// One thread's classic evaluation.
#[derive(Debug)]
pub struct Classic<G: Handcrafted> {
    settings: ClassicSettings<G>,
    pawns: EvalCache<G::Pawns>,
    scores: EvalCache<Score>,
}

impl<G: Evaluate> Classic<G> {
    /// An evaluation with empty tables.
    pub fn new(settings: ClassicSettings<G>) -> Self {
        Self { pawns: EvalCache::new(settings.pawn_hash), scores: EvalCache::new(settings.eval_hash), settings }
    }

    /// The position's worth to the mover.
    pub fn evaluate(&mut self, position: &G) -> Score {
        self.scores.get_or(position.key(), || {
            let (us, mut lead) = (position.mover(), Tapered::default());
            let pawns = self.pawns.get_or(position.pawn_key(), || position.pawns());
            self.settings.visit_terms(position, us, &pawns, |_, value| lead += value);
            self.settings.visit_terms(position, !us, &pawns, |_, value| lead += -value);
            let lead = lead.at(position.phase());
            Score::estimate(lead * position.winning_chances(if lead > 0 { us } else { !us }) / 100 + G::TEMPO)
        })
    }

    /// Each term with its value for `side`.
    pub fn terms(&self, position: &G, side: Side) -> Vec<(Term, Tapered)> {
        let mut terms = Vec::new();
        self.settings.visit_terms(position, side, &position.pawns(), |term, value| terms.push((term, value)));
        terms
    }
}
