//! Positions as the trainer takes them.
//!
//! They come in short runs from one game, and all but the first of a run are stored as the features that change. The
//! transformer then adds a few rows for each position, as it does in a search, and not all of them.

use crate::game::Side;
use crate::nnue::data::Example;
use crate::nnue::{Change, FeatureSet, Nnue, Perspective, Shape, logistic};
use crate::search::Searchable;

/// The most positions in a run.
pub const LONGEST_RUN: usize = 32;

/// A row of the transformer.
pub type Row = u16;

/// How one side's sums follow from those of the sample before.
#[derive(Clone, Copy, Debug, Default)]
pub struct Update {
    /// Whether they start again from zero.
    pub is_refresh: bool,
    pub added: u8,
    pub removed: u8,
}

/// A position, but for its features.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The winning chances that the network should give the mover.
    pub target: f32,
    pub mover: Side,
    pub output_bucket: u8,
    pub updates: [Update; 2],
}

/// A run, or a batch of many.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    /// For each side, the rows that each update adds and then those that it removes. A refresh adds the biases too.
    pub rows: [Vec<Row>; 2],
}

impl Samples {
    pub fn clear(&mut self) {
        self.samples.clear();
        self.rows.iter_mut().for_each(Vec::clear);
    }

    pub fn append(&mut self, other: &Self) {
        self.samples.extend_from_slice(&other.samples);
        self.rows.iter_mut().zip(&other.rows).for_each(|(rows, more)| rows.extend_from_slice(more));
    }

    /// Runs that are alike in this use many of the same rows, which are then still in the cache.
    pub fn locality<G: Nnue>(&self) -> impl Ord + use<G> {
        let king_buckets =
            self.rows.each_ref().map(|rows| rows.get(1).map(|&row| usize::from(row) / G::Features::FEATURES));
        (king_buckets, self.samples.first().map(|sample| sample.output_bucket))
    }

    /// Adds a run of positions with their targets. Of two equal perspectives, it takes the second if it `prefers_twin`.
    pub fn push_run<G: Nnue>(&mut self, shape: &Shape, run: &[(&G, f32)], prefers_twin: bool) {
        let mut last: [Option<(&G, Perspective)>; 2] = [None; 2];
        for &(position, target) in run {
            let updates = Side::BOTH.map(|side| {
                let plain = G::Features::perspective(position, side);
                let perspective = G::Features::twin(plain).filter(|_| prefers_twin).unwrap_or(plain);
                let since = last[side].replace((position, perspective));
                let since = since.filter(|&(_, earlier)| are_alike::<G>(shape, earlier, perspective));
                push_update(&mut self.rows[side], shape, position, since.map(|(before, _)| before), perspective)
            });
            let output_bucket = position.output_bucket() as u8;
            self.samples.push(Sample { target, mover: position.mover(), output_bucket, updates });
        }
    }
}

/// Whether two perspectives use the same rows for the same pieces.
fn are_alike<G: Nnue>(shape: &Shape, one: Perspective, other: Perspective) -> bool {
    let is_same_bucket = shape.king_buckets[one.king] == shape.king_buckets[other.king];
    one == other || (!G::Features::IS_KING_RELATIVE && one.mirrored == other.mirrored && is_same_bucket)
}

fn push_update<G: Nnue>(
    rows: &mut Vec<Row>,
    shape: &Shape,
    position: &G,
    since: Option<&G>,
    perspective: Perspective,
) -> Update {
    let first = usize::from(shape.king_buckets[perspective.king]) * G::Features::FEATURES;
    let (start, mut removed) = (rows.len(), arrayvec::ArrayVec::<Row, { crate::nnue::MOST_ACTIVE }>::new());
    if since.is_none() {
        rows.push(shape.inputs::<G>() as Row);
    }
    G::Features::changes(position, since, perspective, |feature, change| match change {
        Change::Added => rows.push((first + feature) as Row),
        Change::Removed => removed.push((first + feature) as Row),
    });
    let update =
        Update { is_refresh: since.is_none(), added: (rows.len() - start) as u8, removed: removed.len() as u8 };
    rows.extend_from_slice(&removed);
    update
}

/// The quiet positions of a game. Their target is the teacher's score, blended with `result_weight` of the result.
pub fn targets<G: Searchable>(game: &[Example<G>], result_weight: f32) -> Vec<(&G, f32)> {
    let target = |example: &Example<G>| {
        let chances = logistic(example.score.0 as f32 / G::SCALE as f32);
        example.outcome.map_or(chances, |outcome| chances + (outcome.points() - chances) * result_weight)
    };
    game.iter().filter(|example| is_quiet(example)).map(|example| (&example.position, target(example))).collect()
}

/// Quiescence search resolves checks and winning captures before it believes an evaluation.
fn is_quiet<G: Searchable>(Example { position, best, .. }: &Example<G>) -> bool {
    !(position.is_forced() || best.is_some_and(|mv| position.is_tactical(mv) && position.see_at_least(mv, 1)))
}
