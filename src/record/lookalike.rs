//! Warning of a file that reads as one game, and may well be of another.

use super::{FileLine, ReadOptions, Record, Recorded};
use crate::game::Game;

/// Another game that is written the same way. A file may be of it, unless one of its records rules that out.
#[derive(Debug)]
pub struct Lookalike<G: Game> {
    /// Whether a record could only be of this game.
    pub is_ruled_out_by: fn(&Record<G>) -> bool,
    /// What the user is told otherwise.
    pub warning: &'static str,
}

/// Whether a file may be of its game's [`Lookalike`], as far as it has been read.
#[derive(Debug, Default)]
pub struct LookalikeCheck {
    is_ruled_out: bool,
    warning: Option<&'static str>,
}

impl LookalikeCheck {
    /// Looks at one more record, if that could change anything.
    pub fn add<G: Recorded>(&mut self, record: impl FnOnce() -> Option<Record<G>>) {
        if let Some(lookalike) = G::LOOKALIKE.filter(|_| !self.is_ruled_out)
            && let Some(record) = record()
        {
            self.is_ruled_out = (lookalike.is_ruled_out_by)(&record);
            self.warning = Some(lookalike.warning).filter(|_| !self.is_ruled_out);
        }
    }

    /// Gives the warning, if nothing in the file has ruled it out.
    pub fn finish(&mut self, file: &FileLine, options: ReadOptions) {
        self.warning.take().into_iter().for_each(|warning| (options.warn)(&file.fault(warning)));
    }
}
