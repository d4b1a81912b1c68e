//! Fitting the classic evaluation's weights to records of games, as Bonanza does.

mod learner;
mod model;

use anyhow::{Result, ensure};
use fastrand::Rng;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::progress;
use crate::eval::{Classic, ClassicSettings, Evaluator, Weights};
use crate::game::{Game, Outcome};
use crate::options::Size;
use crate::record::{Record, Recorded};
use crate::search::{Depth, Method, Searchable, Searcher, SharedTables};
use learner::Learner;
use model::{Model, Vector};

/// The weights change after this many games.
const BATCH_GAMES: usize = 16;
/// One game in this many is held out, and no more than the second number.
const HELD_OUT_ONE_IN: usize = 10;
const MOST_HELD_OUT: usize = 2000;

/// What the weights are fitted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Aim {
    /// The search should prefer the moves that were played.
    Moves,
    /// Its scores should foretell the results.
    Results,
}

/// As much of a record as is learnt from.
#[derive(Debug)]
pub struct Example<G: Game> {
    start: G,
    rules: G::Rules,
    moves: Vec<G::Move>,
    result: Option<Outcome>,
}

impl<G: Recorded> Example<G> {
    /// The main line of a record, if it serves the aim.
    pub fn new(record: &Record<G>, aim: Aim) -> Option<Self> {
        let moves: Vec<_> = record.moves().map(|(_, mv)| mv).collect();
        let serves = !moves.is_empty() && (aim == Aim::Moves || record.result.is_some());
        serves.then_some(Self { start: record.start, rules: record.rules, moves, result: record.result })
    }
}

/// How a search did on some positions.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    /// How many there were.
    pub positions: u64,
    /// In how many it chose the move that was played.
    pub agreements: u64,
    /// The sum of their losses.
    pub loss: f64,
}

impl Marks {
    fn and(self, other: Self) -> Self {
        let (positions, agreements) = (self.positions + other.positions, self.agreements + other.agreements);
        Self { positions, agreements, loss: self.loss + other.loss }
    }
}

/// A run of `learn`.
#[derive(Debug)]
pub struct Learning<G> {
    /// The evaluation to start from.
    pub classic: ClassicSettings<G>,
    /// What is fitted.
    pub aim: Aim,
    /// The depth of each search, the move itself included.
    pub depth: Depth,
    /// How many times the games are gone through.
    pub epochs: usize,
    /// Seeds the shuffling.
    pub seed: u64,
}

impl<G: Searchable> Learning<G> {
    /// Fits the weights. `report` gets them, with the marks on the games held out, at the start and after each epoch.
    pub fn run(
        &self,
        mut games: Vec<Example<G>>,
        mut report: impl FnMut(usize, &Weights, Marks) -> Result<()>,
    ) -> Result<()> {
        ensure!(games.len() >= HELD_OUT_ONE_IN, "{} games are too few to hold some out", games.len());
        let mut rng = Rng::with_seed(self.seed);
        rng.shuffle(&mut games);
        let held_out = games.split_off(games.len() - (games.len() / HELD_OUT_ONE_IN).min(MOST_HELD_OUT));
        let pupils =
            (0..rayon::current_num_threads()).map(|_| self.learner().map(Mutex::new)).collect::<Result<Vec<_>>>()?;
        let mut model = Model::new(self.classic.weights());
        for epoch in 0..=self.epochs {
            let bar = progress::bar(games.len() as u64, "games");
            for batch in games.chunks(BATCH_GAMES).filter(|_| epoch > 0) {
                model.descend(&self.study(&pupils, &model.weights, batch, true).1);
                bar.inc(batch.len() as u64);
            }
            drop(bar);
            let marks = held_out.chunks(BATCH_GAMES).map(|batch| self.study(&pupils, &model.weights, batch, false).0);
            report(epoch, &model.weights, marks.fold(Marks::default(), Marks::and))?;
            rng.shuffle(&mut games);
        }
        Ok(())
    }

    fn learner(&self) -> Result<Learner<G>> {
        let plain = Classic::new(self.classic.with_weights(None));
        Ok(Learner {
            searcher: Searcher::new(Evaluator::Simple),
            table: SharedTables::new(Size::LEAST, Method::default())?,
            plain,
            depth: self.depth,
        })
    }

    /// Each game starts afresh and they are added in order, so the result does not depend on the number of threads.
    fn study(
        &self,
        pupils: &[Mutex<Learner<G>>],
        weights: &Weights,
        games: &[Example<G>],
        learns: bool,
    ) -> (Marks, Vector) {
        let settings = self.classic.with_weights(Some(weights.clone()));
        let study = |game| {
            let (mut learner, mut gradient) =
                (pupils[rayon::current_thread_index().unwrap_or(0)].lock(), Vector::zeros(weights));
            learner.reset(Evaluator::Classic(Classic::new(settings.clone())));
            (learner.study(game, self.aim, learns.then_some(&mut gradient)), gradient)
        };
        let studied: Vec<_> = games.par_iter().map(study).collect();
        let nothing = (Marks::default(), Vector::zeros(weights));
        studied.iter().fold(nothing, |(marks, sum), (own, gradient)| (marks.and(*own), sum.sum(gradient)))
    }
}
