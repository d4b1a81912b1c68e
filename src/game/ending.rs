//! How games end.

use std::fmt;
use std::ops::Not;

use super::{Ply, Score, Side};

/// A result, from one side's point of view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// That side lost.
    Loss,
    /// Neither won.
    Draw,
    /// That side won.
    Win,
}

impl Outcome {
    /// Turns the first player's result into `side`'s, or back.
    pub fn relative_to(self, side: Side) -> Self {
        side.pick(self, !self)
    }

    /// 0, ½ or 1.
    pub(crate) fn points(self) -> f32 {
        f32::from(self as u8) / 2.0
    }
}

impl Not for Outcome {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// The rule that ends a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The mover is in check and cannot get out.
    Checkmate,
    /// The mover has no move, and is not in check.
    Stalemate,
    /// The mover has no move, in a game that knows no check.
    NoMove,
    /// A position has come up too often.
    Repetition,
    /// One side checked throughout a repetition.
    PerpetualCheck,
    /// Fifty moves each without a capture or a pawn move.
    FiftyMoves,
    /// Twenty-five moves each by kings alone, without a capture.
    KingMoves,
    /// A lone king has held out for as many moves as the rules ask.
    LoneKing,
    /// Neither side can ever mate.
    InsufficientMaterial,
    /// The game has reached its agreed length.
    MoveLimit,
    /// The mover may claim the win instead of moving.
    Declaration,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::NoMove => "no legal move",
            Self::Repetition => "repetition",
            Self::PerpetualCheck => "perpetual check",
            Self::FiftyMoves => "fifty-move rule",
            Self::KingMoves => "25-move rule",
            Self::LoneKing => "lone-king rule",
            Self::InsufficientMaterial => "insufficient material",
            Self::MoveLimit => "move limit",
            Self::Declaration => "declaration",
        })
    }
}

/// The end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    /// The result for the side to move.
    pub outcome: Outcome,
    /// The rule that gives it.
    pub reason: Reason,
}

impl Ending {
    /// Its score, `ply` from the root.
    #[inline]
    pub(crate) fn score(self, ply: Ply) -> Score {
        let win = match self.reason {
            Reason::Checkmate | Reason::Stalemate | Reason::NoMove => Score::mate_in(ply),
            _ => Score::win_in(ply),
        };
        match self.outcome {
            Outcome::Win => win,
            Outcome::Draw => Score::DRAW,
            Outcome::Loss => -win,
        }
    }

    /// A draw by this rule.
    pub const fn draw(reason: Reason) -> Self {
        Self { outcome: Outcome::Draw, reason }
    }

    /// A win for the mover by this rule.
    pub const fn win(reason: Reason) -> Self {
        Self { outcome: Outcome::Win, reason }
    }

    /// A loss for the mover by this rule.
    pub const fn loss(reason: Reason) -> Self {
        Self { outcome: Outcome::Loss, reason }
    }
}
