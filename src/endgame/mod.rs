//! Endgame tablebases.
//!
//! Every kind of table is a [`Tablebase`], and [`Tablebases`] holds those that the options lead to. A search consults them
//! through a [`TablebaseProber`], which also ranks the root's moves.

mod distance;
mod folders;
pub mod own;
mod prober;
mod ranking;
mod tables;

use std::fmt::Debug;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

pub use distance::Distance;
pub use folders::{files_in, split as directories};
pub use prober::{RankedMove, SWINDLE, TablebaseProber};
pub use tables::{CACHE, TABLEBASE_PATH, Tablebases, USE_TABLES};

use crate::game::{Game, Outcome, Ply};
use crate::options::{Options, Setting, Spec};

/// A game as tables see it. One without tables takes the defaults.
pub trait Tabled: Game {
    /// The options that bear on tables: if the game has any, at least [`USE_TABLES`], [`SWINDLE`] and the paths.
    const TABLE_OPTIONS: &'static [Spec] = &[];
    /// Those that say where tables are.
    const TABLE_PATHS: &'static [Setting<Option<PathBuf>>] = &[];

    /// How many men are on the board.
    fn men(&self) -> usize {
        usize::MAX
    }

    /// The plies counted so far toward a draw by a rule such as that of fifty moves.
    fn rule50_plies(&self) -> Ply {
        0
    }

    /// How many more plies may be played before that rule draws the game.
    fn plies_left(&self) -> Ply {
        Ply::MAX
    }

    /// Opens the tables among `files`.
    fn sources(_files: &[PathBuf], _options: &Options, _notices: &Notices) -> Vec<Box<dyn Tablebase<Self>>> {
        Vec::new()
    }

    /// Why `files` are of no use, if they are tables of a kind that cannot be read.
    fn unreadable(_files: &[PathBuf]) -> Option<&'static str> {
        None
    }

    /// How to test a file, if it is a table with one checksum for the whole.
    fn checksum_test(_file: &Path) -> Option<fn(&Path) -> io::Result<()>> {
        None
    }
}

/// The tables of one kind. Each answers the questions that it can, for the side to move.
pub trait Tablebase<G>: Debug + Send + Sync {
    /// The most men in any of them; 0 if there are none.
    fn men(&self) -> usize;

    /// DTM: the distance to mate, as if there were no counting rule.
    fn dtm(&self, _position: &G) -> Option<Distance> {
        None
    }

    /// DTZ: the distance to a mate or a zeroing move, which restarts the rule's count. It may be one ply too long, and is beyond the
    /// rule's limit where the rule saves the loser later on.
    fn dtz(&self, _position: &G) -> Option<Distance> {
        None
    }

    /// WDL: the result under the fifty-move rule or its like, straight after a zeroing move.
    fn wdl(&self, _position: &G) -> Option<Outcome> {
        None
    }
}

/// Messages for the user, kept until someone can pass them on.
#[derive(Clone, Debug, Default)]
pub struct Notices(Arc<Mutex<Vec<String>>>);

impl Notices {
    /// Adds a message.
    pub fn post(&self, message: String) {
        self.0.lock().push(message);
    }

    /// Says that a file will not be used.
    pub fn leave_out(&self, file: &Path, cause: impl std::fmt::Display) {
        self.post(format!("{} is left out: {cause}", file.display()));
    }

    /// The messages since the last call.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock())
    }
}
