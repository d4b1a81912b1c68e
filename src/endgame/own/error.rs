//! What can go wrong with a table.

use std::io;

use crate::endgame::Distance;

/// That of the format of Marid's own files.
pub(super) const VERSION: u8 = 1;

/// Why a table cannot be made or read.
#[derive(Debug, thiserror::Error)]
pub enum TableError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It does not fit.
    #[error(transparent)]
    Memory(#[from] crate::memory::OutOfMemory),
    /// The file is not what was written.
    #[error("it is damaged or cut short")]
    Damaged,
    /// The file is of another version of the format.
    #[error("it is in version {0} of the format, and this Marid reads version {VERSION}")]
    Version(u8),
    /// A table that was needed cannot be read.
    #[error("the table {0} is missing or damaged")]
    Missing(String),
    /// An entry disagrees with its moves.
    #[error("{position} is stored as \"{stored}\", but its moves make it \"{derived}\"")]
    Wrong {
        /// The position.
        position: String,
        /// What the table says.
        stored: Distance,
        /// What follows from the entries of its moves.
        derived: Distance,
    },
}
