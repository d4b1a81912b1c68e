//! A game as text.

use super::PositionError;

/// A game as protocols send it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    /// The first position as FEN or SFEN, or none for the usual one.
    pub start: Option<String>,
    /// The moves played since.
    pub moves: Vec<String>,
}

/// Why a [`Setup`] is not a game.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    /// The first position is at fault.
    #[error(transparent)]
    Position(#[from] PositionError),
    /// A move is at fault.
    #[error("illegal move {text} in {position}")]
    IllegalMove {
        /// The move as it was given.
        text: String,
        /// Where it was tried.
        position: String,
    },
}
