//! Why a network could not be loaded.

use std::io;

use crate::memory::OutOfMemory;

/// Why a network could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its weights do not fit in memory.
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    /// It is some other kind of file.
    #[error("this is not a network of Marid, Stockfish or YaneuraOu")]
    Unknown,
    /// A later release wrote it.
    #[error("the network has format version {0}, which is newer than this program")]
    Version(u32),
    /// It has changed since it was written.
    #[error("the network is damaged or cut short: {0}")]
    Damaged(&'static str),
    /// It was trained for another game.
    #[error("the network is for {0}")]
    OtherGame(String),
    /// It is a network, but of inputs or layers that this program does not have.
    #[error("{0}")]
    Unsupported(String),
}
