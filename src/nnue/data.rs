//! Training data, whatever file it comes from.

use std::fs::File;
use std::ops::Range;

use anyhow::Result;

use crate::game::{Game, Outcome, Score};

/// A position with what a network may learn of it.
#[derive(Clone, Copy, Debug)]
pub struct Example<G: Game> {
    /// The position.
    pub position: G,
    /// The move that was played, if it is known.
    pub best: Option<G::Move>,
    /// The teacher's score for the mover.
    pub score: Score,
    /// The mover's result, unless it says nothing of this position.
    pub outcome: Option<Outcome>,
}

/// Takes positions that follow one another in a game, with a hash that does not depend on where they are stored.
pub type VisitGame<'a, G> = &'a mut dyn FnMut(u32, &[Example<G>]);

/// A kind of file of training data. It is read in blocks, in any order.
#[derive(Clone, Copy, Debug)]
pub struct DataFormat<G: Game> {
    /// What the names of such files end in.
    pub extensions: &'static [&'static str],
    /// Finds the blocks.
    pub index: fn(&File) -> Result<Vec<Range<u64>>>,
    /// Visits the games of one.
    pub read: fn(&[u8], VisitGame<'_, G>) -> Result<()>,
}
