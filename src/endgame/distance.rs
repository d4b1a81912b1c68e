//! A result, and how far off it is.

use std::cmp::Ordering;
use std::fmt;

use crate::game::{Game, Outcome, Ply};

/// What best play brings the side to move, and in how many plies. The greater is the better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Distance {
    /// It loses.
    Loss(Ply),
    /// Neither side can force a win.
    Draw,
    /// It wins.
    Win(Ply),
}

impl Distance {
    /// That of a position without legal moves.
    pub fn at_end(position: &impl Game) -> Self {
        Self::new(position.ending_without_moves().outcome, 0)
    }

    /// An outcome that is `plies` away.
    pub fn new(outcome: Outcome, plies: Ply) -> Self {
        match outcome {
            Outcome::Loss => Self::Loss(plies),
            Outcome::Draw => Self::Draw,
            Outcome::Win => Self::Win(plies),
        }
    }

    /// The result alone.
    pub fn outcome(self) -> Outcome {
        match self {
            Self::Loss(_) => Outcome::Loss,
            Self::Draw => Outcome::Draw,
            Self::Win(_) => Outcome::Win,
        }
    }

    /// The plies alone; 0 for a draw.
    pub fn plies(self) -> Ply {
        match self {
            Self::Loss(plies) | Self::Win(plies) => plies,
            Self::Draw => 0,
        }
    }

    /// What a move that leads here is worth to the side that makes it.
    pub fn before(self) -> Self {
        Self::new(!self.outcome(), self.plies() + 1)
    }
}

impl Ord for Distance {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Win(mine), Self::Win(theirs)) => theirs.cmp(mine),
            (Self::Loss(mine), Self::Loss(theirs)) => mine.cmp(theirs),
            _ => self.outcome().cmp(&other.outcome()),
        }
    }
}

impl PartialOrd for Distance {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Loss(plies) => write!(f, "loss {plies}"),
            Self::Draw => f.write_str("draw"),
            Self::Win(plies) => write!(f, "win {plies}"),
        }
    }
}
