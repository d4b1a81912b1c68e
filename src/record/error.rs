//! What is wrong with a file, and where.

use std::fmt;
use std::sync::Arc;

use crate::text::single_line;

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct FileLine {
    /// The file's name as the user gave it; within an archive, `archive/member`.
    pub file: Arc<str>,
    /// The line, from 1, or 0 for the file as a whole.
    pub line: usize,
}

impl FileLine {
    /// A fault here.
    pub fn fault(&self, cause: impl fmt::Display) -> ReadError {
        ReadError { place: self.clone(), cause: cause.to_string(), ends_file: false }
    }
}

impl fmt::Display for FileLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&single_line(&self.file))?;
        if self.line > 0 { write!(f, ":{}", self.line) } else { Ok(()) }
    }
}

/// Why a record, or a whole file, cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
pub struct ReadError {
    /// Where.
    pub place: FileLine,
    /// Why.
    pub cause: String,
    /// Whether the rest of the file is lost with it.
    pub ends_file: bool,
}

/// A fault within the text of one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordError {
    /// The line of that text, from 0.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
}

/// Why a text is not a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    /// It follows no notation.
    #[error("unreadable move")]
    Unreadable,
    /// No legal move fits it.
    #[error("illegal move")]
    Illegal,
    /// Several legal moves fit it.
    #[error("ambiguous move")]
    Ambiguous,
}

impl MoveError {
    /// The move, if there is exactly one.
    pub fn only<M: Copy>(moves: &[M]) -> Result<M, Self> {
        match moves {
            [] => Err(Self::Illegal),
            [mv] => Ok(*mv),
            _ => Err(Self::Ambiguous),
        }
    }
}

/// A piece of a file, made short and harmless enough for a message.
pub fn quote(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(60)];
    format!("`{}{}`", single_line(shown), if shown.len() < text.len() { "…" } else { "" })
}
