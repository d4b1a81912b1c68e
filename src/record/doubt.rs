//! Warning of a file that reads as one game, and may well be of another.

use super::{FileLine, ReadOptions, Record, Recorded};
use crate::game::Game;

/// A doubt that holds for a file unless one of its records dispels it.
#[derive(Debug)]
pub struct Doubt<G: Game> {
    /// Whether a record could only be of this game.
    pub is_dispelled_by: fn(&Record<G>) -> bool,
    /// What the user is told otherwise.
    pub warning: &'static str,
}

/// How a file stands with its game's [`Doubt`], as it is read.
#[derive(Debug, Default)]
pub struct GameDoubt {
    is_dispelled: bool,
    warning: Option<&'static str>,
}

impl GameDoubt {
    /// Looks at one more record, if that could change anything.
    pub fn weigh<G: Recorded>(&mut self, record: impl FnOnce() -> Option<Record<G>>) {
        if let Some(doubt) = G::DOUBT.filter(|_| !self.is_dispelled)
            && let Some(record) = record()
        {
            self.is_dispelled = (doubt.is_dispelled_by)(&record);
            self.warning = Some(doubt.warning).filter(|_| !self.is_dispelled);
        }
    }

    /// Gives the warning, if the doubt holds at the end of the file.
    pub fn finish(&mut self, file: &FileLine, options: ReadOptions) {
        self.warning.take().into_iter().for_each(|warning| (options.warn)(&file.fault(warning)));
    }
}
