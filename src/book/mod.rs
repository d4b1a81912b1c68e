//! Opening books and what is learned from games, whatever the game.
//!
//! A game names its file format by being [`Bookable`]. A [`Book`] is probed on disk, a [`BookBuilder`] gathers a new
//! one, and a [`BookPlayer`] stands between both book and learning and an engine.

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
pub use player::{BOOK_DEPTH, BOOK_FILE, BookChoice, BookPlayer, FLIPPED_BOOK, OWN_BOOK};
pub use stats::{Mark, Stats, percentages};
pub use storage::Storage;

use crate::files::has_extension;
use crate::game::{Game, Key, MoveCode, Ply};

/// The extensions of formats that their makers have not published, and whose they are.
const CLOSED_FORMATS: [(&str, &str); 4] =
    [("abk", "Arena"), ("ctg", "ChessBase"), ("ctb", "ChessBase"), ("cto", "ChessBase")];

/// A game that has a file format for books.
pub trait Bookable: Game {
    /// That format.
    type Format: BookFormat<Self>;

    /// The book that comes with the program, in that format.
    const BUILT_IN: &'static [u8];
    /// How the board is turned round, if its books may hold a position only with the colours reversed.
    const FLIP: Option<Flip<Self>> = None;

    /// What books file this position under. `last` is the move that led to it, if that is known.
    fn book_key(&self, last: Option<Self::Move>) -> Key;
    /// How books store a move.
    fn book_code(mv: Self::Move) -> MoveCode;
    /// The legal move that a book means by `code`. Any code may be tried.
    fn book_move(&self, code: MoveCode) -> Option<Self::Move>;
    /// How many moves were made before this position, going by its move number.
    fn plies_played(&self) -> Ply;
}

/// Turning the board round and reversing the colours.
#[derive(Debug)]
pub struct Flip<G> {
    /// What becomes of a position.
    pub position: fn(&G) -> G,
    /// What becomes of a move.
    pub code: fn(MoveCode) -> MoveCode,
}

/// The format in which a game's books are written, and any others that are read.
pub trait BookFormat<G: Bookable> {
    /// How its files are named.
    const EXTENSION: &'static str;
    /// How those of the others are.
    const READ_ONLY_EXTENSIONS: &'static [&'static str] = &[];
    /// Whether it writes positions out, rather than only their keys.
    const STORES_POSITIONS: bool;

    /// Whether a file that starts so is of this format, whatever its name.
    fn recognises(head: &[u8]) -> bool;
    /// Checks the file as far as can be done quickly.
    fn open(storage: Storage, name: &Path) -> Result<Box<dyn BookReader<G>>, BookError>;
    /// Writes a book.
    fn write(contents: &BookContents<G>, out: &mut dyn Write) -> io::Result<()>;
}

/// The reader of one file.
pub trait BookReader<G: Bookable>: Debug + Send {
    /// What is filed under a position, in the book's order.
    fn probe(&self, position: &G) -> Result<Vec<(MoveCode, Stats)>, BookError>;
    /// Adds every entry to `builder`, and returns a message for each that had to be left out.
    fn export(&self, builder: &mut BookBuilder<G>) -> Result<Vec<String>, BookError>;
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
pub struct Book<G: Bookable>(Box<dyn BookReader<G>>);

impl<G: Bookable> Book<G> {
    /// Opens a file. A large one stays on disk.
    pub fn open(path: &Path) -> Result<Self, BookError> {
        ensure_open_format(path)?;
        G::Format::open(Storage::open(path)?, path).map(Self)
    }

    /// The book that comes with the program.
    pub fn built_in() -> Result<Self, BookError> {
        G::Format::open(Storage::Memory(G::BUILT_IN.into()), Path::new("")).map(Self)
    }

    /// The book's moves in `position`, in its own order, without any that are illegal there. If it `may_flip`, a
    /// position that it lacks is also looked for with the colours reversed.
    pub fn moves(&self, position: &G, may_flip: bool) -> Result<Vec<BookMove<G>>, BookError> {
        let mut entries = self.0.probe(position)?;
        if let Some(flip) = G::FLIP.filter(|_| may_flip && entries.is_empty()) {
            let turn =
                |(code, stats): (_, Stats)| ((flip.code)(code), Stats { reply: (flip.code)(stats.reply), ..stats });
            entries.extend(self.0.probe(&(flip.position)(position))?.into_iter().map(turn));
        }
        let mut moves: Vec<BookMove<G>> = Vec::new();
        for (code, stats) in entries {
            let Some(mv) = position.book_move(code) else { continue };
            match moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) => known.stats.absorb(stats),
                None => moves.push(BookMove { mv, stats }),
            }
        }
        Ok(moves)
    }

    /// Adds the whole book to `builder`, and returns a message for each entry that had to be left out.
    pub fn export(&self, builder: &mut BookBuilder<G>) -> Result<Vec<String>, BookError> {
        self.0.export(builder)
    }
}
