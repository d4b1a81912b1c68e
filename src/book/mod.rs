//! Opening books and what is learned from games, whatever the game.
//!
//! A game names its file format by being [`Bookable`]. A [`Book`] is probed on disk, a [`BookBuilder`] gathers a new one,
//! and a [`BookPlayer`] stands between both book and learning and an engine.

mod builder;
mod learning_file;
mod learning_log;
mod player;
mod stats;
mod storage;
mod style;

use std::fmt::Debug;
use std::io::{self, Write};
use std::path::Path;

pub use builder::{BookBuilder, BookContents, BookEntry, GameOpening};
pub use player::{BOOK_DEPTH, BOOK_FILE, BookPlayer, OWN_BOOK};
pub use stats::{Mark, Stats, percentages};
pub use storage::Storage;

use crate::files::has_extension;
use crate::game::{Game, Key, MoveCode, Ply};

/// The extensions of formats that their makers have not published, and whose they are.
const CLOSED_FORMATS: [(&str, &str); 5] =
    [("abk", "Arena"), ("ctg", "ChessBase"), ("ctb", "ChessBase"), ("cto", "ChessBase"), ("sbk", "ShogiGUI")];

/// A game that has a file format for books.
pub trait Bookable: Game {
    /// That format.
    type Format: BookFormat<Self>;

    /// The book that comes with the program, in that format.
    const BUILT_IN: &'static [u8];

    /// What books file this position under. `last` is the move that led to it, if that is known.
    fn book_key(&self, last: Option<Self::Move>) -> Key;
    /// How books store a move.
    fn book_code(mv: Self::Move) -> MoveCode;
    /// The legal move that a book means by `code`. Any code may be tried.
    fn book_move(&self, code: MoveCode) -> Option<Self::Move>;
    /// How many moves were made before this position, going by its move number.
    fn plies_played(&self) -> Ply;
}

/// A format of books, as the reader of one file.
pub trait BookFormat<G: Bookable>: Debug + Send + Sized {
    /// How its files are named.
    const EXTENSION: &'static str;
    /// Whether it writes positions out, rather than only their keys.
    const SPELLS_POSITIONS: bool;

    /// Whether a file that starts so is of this format, whatever its name.
    fn recognises(head: &[u8]) -> bool;
    /// Checks the file as far as can be done quickly.
    fn open(storage: Storage) -> Result<Self, BookError>;
    /// What is filed under a position, in the book's order.
    fn probe(&self, position: &G) -> Result<Vec<(MoveCode, Stats)>, BookError>;
    /// Adds every entry to `draft`, and returns a message for each that had to be left out.
    fn pour(&self, builder: &mut BookBuilder<G>) -> Result<Vec<String>, BookError>;
    /// Writes a book.
    fn write(contents: &BookContents<G>, out: &mut dyn Write) -> io::Result<()>;
}

/// Why a book cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    /// The file cannot.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its format is not published.
    #[error("{0}'s book format is closed; build a book from the games it was made of")]
    Closed(&'static str),
    /// It is not what it should be.
    #[error("{0}")]
    Damaged(String),
}

/// Refuses the name of a book in a closed format.
pub fn ensure_open_format(path: &Path) -> Result<(), BookError> {
    let closed = CLOSED_FORMATS.iter().find(|(extension, _)| has_extension(path, &[extension]));
    closed.map_or(Ok(()), |(_, maker)| Err(BookError::Closed(maker)))
}

/// A legal move that a book has.
#[derive(Clone, Copy, Debug)]
pub struct BookMove<G: Game> {
    /// The move.
    pub mv: G::Move,
    /// What the book says of it.
    pub stats: Stats,
}

/// An open book.
#[derive(Debug)]
pub struct Book<G: Bookable>(G::Format);

impl<G: Bookable> Book<G> {
    /// Opens a file. A large one stays on disk.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        ensure_open_format(path)?;
        G::Format::open(Storage::open(path)?).map(Self)
    }

    /// The book that comes with the program.
    pub fn built_in() -> Result<Self, BookError> {
        G::Format::open(Storage::Memory(G::BUILT_IN.into())).map(Self)
    }

    /// The book's moves in `position`, in its own order, without any that are illegal there.
    pub fn moves(&self, position: &G) -> Result<Vec<BookMove<G>>, BookError> {
        let mut moves: Vec<BookMove<G>> = Vec::new();
        for (code, stats) in self.0.probe(position)? {
            let Some(mv) = position.book_move(code) else { continue };
            match moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) => known.stats.absorb(stats),
                None => moves.push(BookMove { mv, stats }),
            }
        }
        Ok(moves)
    }

    /// Adds the whole book to `draft`, and returns a message for each entry that had to be left out.
    pub fn pour(&self, builder: &mut BookBuilder<G>) -> Result<Vec<String>, BookError> {
        self.0.pour(builder)
    }
}
