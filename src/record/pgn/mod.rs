//! PGN, and PDN, which is the same notation for draughts.

mod numbers;
mod read;
mod split;
mod tokens;
mod write;

use super::{Format, Record, Recorded, Tags, Writer};
use crate::game::Outcome;

/// A way of writing the first player's result, and what it means.
pub type Wording = (&'static str, Option<Outcome>);

/// What is wrong at an offset of the text.
#[derive(Debug)]
struct TextError {
    offset: usize,
    cause: String,
}

/// A game that has its own dialect of PGN.
pub trait Portable: Recorded {
    /// Its own ways of writing results, beside those of chess. The first for each result is the one written.
    const RESULTS: &'static [Wording] = &[];
    /// What always ends the moves, if that is not the result.
    const TERMINATOR: Option<&'static str> = None;

    /// Whether a word is shaped like a move, legal or not.
    fn is_move(word: &str) -> bool;
    /// The first position and the rules that tags give.
    fn setup(tags: &Tags) -> Result<(Self, Self::Rules), String>;
    /// The tags that give those, apart from any that the record has already.
    fn setup_tags(record: &Record<Self>) -> Vec<(&'static str, String)>;

    /// The length of the move that `text` begins with, where moves begin with digits as their numbers do.
    fn numeric_move(_text: &str) -> Option<usize> {
        None
    }

    /// Whether a word that ends the moves, and is no legal one, is a result in some other system of scoring.
    fn is_score(_word: &str) -> bool {
        false
    }

    /// The number of the coming move.
    fn move_number(&self) -> u32;
}

/// The game's dialect as a format, named after its usual extension.
pub const fn format<G: Portable>(extensions: &'static [&'static str]) -> Format<G> {
    Format {
        name: extensions[0],
        extensions,
        recognises: |line| tokens::tag(line).is_some() && line.contains('"') || read::opens_a_game::<G>(line),
        splitter: |_| Box::new(split::PgnSplitter::<G>::new()),
        read: read::record,
        writer: Writer { write: write::record, separator: "", has_comments: true, shift_jis_extension: None },
    }
}
