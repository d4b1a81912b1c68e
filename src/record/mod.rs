//! Records of games, and the one reader of them that every tool shares.
//!
//! An [`Input`] opens a path as one or more [`Source`]s of decoded lines. A [`Format`] cuts those into [`RawRecord`]s,
//! which is cheap and serial, and reads each into a [`Record`], which any thread can do.

mod archive;
mod error;
mod format;
mod input;
mod lookalike;
pub mod moves;
mod output;
pub mod pgn;
mod source;
mod tree;

pub use error::{FileLine, MoveError, ReadError, RecordError, quote};
pub use format::{Format, MAX_RECORD_BYTES, RawRecord, Splitter, Writer};
pub use input::Input;
pub use lookalike::{Lookalike, LookalikeCheck};
pub use output::Output;
pub use source::{MAX_LINE_BYTES, ReadOptions, Source, SourceLine};
pub use tree::{Action, End, Glyph, ItemCount, MAX_NESTING, MAX_WARNINGS, Record, Step, Tags, Variation};

use crate::game::{Game, Score};

/// The name of the format in [`moves`].
pub const MOVES_FORMAT: &str = "moves";
/// The words for a result that may follow a line of play.
pub const RESULTS: [&str; 8] = ["1-0", "0-1", "2-0", "0-2", "1-1", "1/2-1/2", "½-½", "*"];

/// A game that people write down.
pub trait Recorded: Game {
    /// Its file formats. The first is the usual one for writing.
    const FORMATS: &'static [Format<Self>];
    /// The tags that name the first and the second player.
    const PLAYER_TAGS: [&'static str; 2];
    /// Whether a problem's record asks for its first move. Otherwise it asks for a mate, which any move may begin.
    const PROBLEMS_HAVE_ONE_KEY: bool = false;
    /// What tells its files from those of another game that is written the same way, if there is one.
    const LOOKALIKE: Option<Lookalike<Self>> = None;

    /// The one legal move that `text` fits, in any notation that people or programs use, however loosely.
    fn read_human(&self, text: &str) -> Result<Self::Move, MoveError>;
    /// Writes a legal move as books print it.
    fn write_human(&self, mv: Self::Move) -> String;
    /// What books print before the coming move, such as `12.` or `12...`.
    fn move_label(&self) -> String;
    /// The comment by which programs give the first player's lead.
    fn write_score(lead: Score) -> String;
    /// Whether a comment gives a score in that way.
    fn has_score(comment: &str) -> bool;
    /// The position after the mover passes, as in a line that shows a threat. There is none in check.
    fn passed(&self) -> Option<Self>;

    /// The position after a step of a record.
    fn after(&self, action: Action<Self::Move>) -> Self {
        match action {
            Action::Move(mv) => self.play(mv),
            Action::Pass => self.passed().unwrap_or(*self),
            Action::End(_) => *self,
        }
    }
}
