//! Positions as the trainer takes them.
//!
//! They come in short runs from one game, and all but the first of a run are stored as the features that change. The
//! transformer then adds a few rows for each position, as it does in a search, and not all of them.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::game::Side;
use crate::nnue::{Change, FeatureSet, Nnue, Perspective, Relations, Shape};

/// The most positions in a run.
pub const LONGEST_RUN: usize = 32;

/// A row of the transformer.
pub type Row = u16;

/// Whether a [`Row`] can number all the inputs and the biases.
pub fn check_rows<G: Nnue>(shape: &Shape) -> Result<()> {
    ensure!(shape.inputs::<G>() < Row::MAX.into(), "the network has too many king buckets to be trained");
    Ok(())
}

/// One change to a side's sums.
#[derive(Clone, Copy, Debug)]
pub struct Update {
    pub row: Row,
    /// The sample that it leads to, counted from the last refresh.
    pub place: u8,
    /// 1 to add the row, or -1 to take it away.
    pub sign: i8,
}

/// What lies between two refreshes, at which a side's sums start again from zero.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    samples: u8,
    updates: u16,
}

/// How one side's sums go from sample to sample. Each has at least one update, and a refresh adds the biases first.
#[derive(Clone, Debug, Default)]
pub struct Updates {
    spans: Vec<Span>,
    pub all: Vec<Update>,
}

impl Updates {
    /// The samples from each refresh to the next, and their updates.
    #[inline(always)]
    pub fn spans(&self) -> impl Iterator<Item = (Range<usize>, &[Update])> {
        self.spans.iter().scan((0, self.all.as_slice()), |(done, rest), span| {
            let first = std::mem::replace(done, *done + usize::from(span.samples));
            Some((first..*done, rest.split_off(..span.updates.into())?))
        })
    }

    /// These, but for those of some rows.
    fn without(&self, rows: &Range<usize>) -> Self {
        let (mut all, mut kept) = (self.all.clone(), 0);
        let span = |(samples, updates): (Range<usize>, &[Update])| {
            let first = kept;
            for &update in updates {
                all[kept] = update;
                kept += usize::from(!rows.contains(&update.row.into()));
            }
            Span { samples: samples.len() as u8, updates: (kept - first) as u16 }
        };
        let spans = self.spans().map(span).collect();
        all.truncate(kept);
        Self { spans, all }
    }

    #[inline(always)]
    fn push<G: Nnue>(&mut self, shape: &Shape, inputs: &Inputs<'_, G>, since: Option<&Inputs<'_, G>>, side: Side) {
        let span = since.and_then(|_| self.spans.pop()).unwrap_or_default();
        let (start, place, perspective) = (self.all.len(), span.samples, inputs.perspectives[side]);
        self.all.push(Update { row: shape.inputs::<G>() as Row, place, sign: i8::from(since.is_none()) });
        let mut push = |row: usize, change: Change| {
            self.all.push(Update { row: row as Row, place, sign: change.sign() });
        };
        let first = usize::from(shape.king_buckets[perspective.king]) * G::Features::FEATURES;
        let before = since.map(|since| since.position);
        G::Features::changes(inputs.position, before, perspective, |feature, change| push(first + feature, change));
        if let Some(relations) = &inputs.relations {
            let (first, before) = (shape.first_relation::<G>(), since.and_then(|since| since.relations.as_ref()));
            relations.changes(before, |features, change| push(first + features[side], change));
        }
        if since.is_some() && self.all.len() > start + 1 {
            self.all.swap_remove(start);
        }
        self.spans.push(Span { samples: place + 1, updates: span.updates + (self.all.len() - start) as u16 });
    }
}

/// A position, but for its features.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The winning chances that the network should give the mover.
    pub target: f32,
    pub mover: Side,
    pub output_bucket: u8,
}

/// A run, or a batch of many.
#[derive(Clone, Debug, Default)]
pub struct Samples {
    pub samples: Vec<Sample>,
    pub updates: [Updates; 2],
}

impl Samples {
    pub fn clear(&mut self) {
        self.samples.clear();
        for updates in &mut self.updates {
            updates.spans.clear();
            updates.all.clear();
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.samples.extend_from_slice(&other.samples);
        for (updates, more) in self.updates.iter_mut().zip(&other.updates) {
            updates.spans.extend_from_slice(&more.spans);
            updates.all.extend_from_slice(&more.all);
        }
    }

    /// These, as seen by neurons that some rows do not reach.
    pub fn without(&self, rows: &Range<usize>) -> Self {
        Self { samples: self.samples.clone(), updates: self.updates.each_ref().map(|updates| updates.without(rows)) }
    }

    /// Runs that are alike in this use many of the same rows, which are then still in the cache.
    pub fn locality<G: Nnue>(&self) -> impl Ord + use<G> {
        let king_bucket = |side: &Updates| side.all.get(1).map(|first| usize::from(first.row) / G::Features::FEATURES);
        (self.updates.each_ref().map(king_bucket), self.samples.first().map(|sample| sample.output_bucket))
    }

    /// Adds a run of positions with their targets. Of two equal perspectives, it takes the second if it `prefers_twin`.
    #[inline(always)]
    pub fn push_run<G: Nnue>(&mut self, shape: &Shape, run: &[(&G, f32)], prefers_twin: bool) {
        let mut last: Option<Inputs<'_, G>> = None;
        for &(position, target) in run {
            let inputs = Inputs::of(shape, position, prefers_twin);
            for side in Side::BOTH {
                let since = last.as_ref().filter(|last| last.has_rows_of(&inputs, shape, side));
                self.updates[side].push(shape, &inputs, since, side);
            }
            last = Some(inputs);
            let output_bucket = position.output_bucket() as u8;
            self.samples.push(Sample { target, mover: position.mover(), output_bucket });
        }
    }
}

/// All that a position's features are found from.
struct Inputs<'a, G: Nnue> {
    position: &'a G,
    relations: Option<G::Relations>,
    perspectives: [Perspective; 2],
}

impl<'a, G: Nnue> Inputs<'a, G> {
    #[inline(always)]
    fn of(shape: &Shape, position: &'a G, prefers_twin: bool) -> Self {
        let perspectives = Side::BOTH.map(|side| {
            let plain = G::Features::perspective(position, side);
            G::Features::twin(plain).filter(|_| prefers_twin).unwrap_or(plain)
        });
        let relations = if shape.relations.is_some() { Some(G::Relations::of(position)) } else { None };
        Self { position, relations, perspectives }
    }

    /// Whether a side uses the same rows for the same pieces in both.
    #[inline(always)]
    fn has_rows_of(&self, other: &Self, shape: &Shape, side: Side) -> bool {
        let (one, other) = (self.perspectives[side], other.perspectives[side]);
        let is_same_bucket = shape.king_buckets[one.king] == shape.king_buckets[other.king];
        one == other || (!G::Features::IS_KING_RELATIVE && one.mirrored == other.mirrored && is_same_bucket)
    }
}
