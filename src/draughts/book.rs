//! Draughts books. No published format is shared between programs, so they are text of Marid's own:
//!
//! ```text
//! marid-draughts-book 1
//! position W:W31-50:B1-20
//! 32-28 weight=12 results=5/4/3
//! ```

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::path::Path;

use super::{Draughts, Move, Rules};
use crate::book::{BookBuilder, BookContents, BookError, BookFormat, BookReader, Bookable, Stats, Storage};
use crate::game::{Game, Key, MoveCode, Ply};
use crate::record::{Recorded, quote};
use crate::text;
use crate::text::statements;

const HEADER: &str = "marid-draughts-book";
const VERSION: &str = "1";
/// A book is held in memory. This is room for some four million positions.
const MAX_BYTES: u64 = 512 << 20;

impl Bookable for Draughts {
    type Format = TextBook;

    const BUILT_IN: &'static [u8] = include_bytes!("../../book/draughts.dbk");

    fn book_key(&self, _: Option<Move>) -> Key {
        self.key
    }

    fn book_code(mv: Move) -> MoveCode {
        mv.code()
    }

    fn book_move(&self, code: MoveCode) -> Option<Move> {
        self.decode(code)
    }

    fn plies_played(&self) -> Ply {
        self.plies.into()
    }
}

/// An open book.
#[derive(Debug, Default)]
pub struct TextBook {
    positions: BTreeMap<Key, BookPosition>,
}

#[derive(Debug)]
struct BookPosition {
    position: Draughts,
    moves: Vec<(Move, Stats)>,
}

impl TextBook {
    /// Reads a trimmed line below the header. `open` is the key of the latest position.
    fn read_line(&mut self, line: &str, open: &mut Option<Key>) -> Result<(), String> {
        let (first, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        if first == "position" {
            let position = Draughts::read(rest, &Rules::default()).map_err(|error| error.to_string())?;
            self.positions.entry(*open.insert(position.key)).or_insert(BookPosition { position, moves: Vec::new() });
            return Ok(());
        }
        let listed = open.and_then(|key| self.positions.get_mut(&key)).ok_or("a move comes before any position")?;
        let mv = listed.position.read_human(first).map_err(|error| format!("{error} {}", quote(first)))?;
        listed.moves.push((mv, rest.parse()?));
        Ok(())
    }
}

impl BookReader<Draughts> for TextBook {
    fn probe(&self, position: &Draughts) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        let moves = self.positions.get(&position.key).into_iter().flat_map(|listed| &listed.moves);
        Ok(moves.map(|&(mv, stats)| (mv.code(), stats)).collect())
    }

    fn export(&self, builder: &mut BookBuilder<Draughts>) -> Result<Vec<String>, BookError> {
        for BookPosition { position, moves } in self.positions.values() {
            moves.iter().for_each(|&(mv, stats)| builder.add_move(position, None, mv, stats));
        }
        Ok(Vec::new())
    }
}

impl BookFormat<Draughts> for TextBook {
    const EXTENSION: &'static str = "dbk";
    const STORES_POSITIONS: bool = true;

    fn recognises(head: &[u8]) -> bool {
        text::decode(head).trim_start().starts_with(HEADER)
    }

    fn open(storage: Storage, _: &Path) -> Result<Box<dyn BookReader<Draughts>>, BookError> {
        if storage.size() > MAX_BYTES {
            return Err(BookError::Damaged(format!("it is over {} MiB", MAX_BYTES >> 20)));
        }
        let mut bytes = Vec::new();
        storage.read_from(0)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
        let text = text::decode(&bytes);
        let mut lines = statements(&text);
        match lines.next().and_then(|(_, line)| line.strip_prefix(HEADER)).map(str::trim) {
            Some(VERSION) => {}
            Some(other) => return Err(BookError::Damaged(format!("it has the unknown version {}", quote(other)))),
            None => return Err(BookError::Damaged(format!("it is not a draughts book: it lacks `{HEADER}`"))),
        }
        let (mut book, mut open) = (Self::default(), None);
        for (number, line) in lines {
            book.read_line(line, &mut open).map_err(|cause| BookError::Damaged(format!("line {number}: {cause}")))?;
        }
        Ok(Box::new(book))
    }

    fn write(contents: &BookContents<Draughts>, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADER} {VERSION}")?;
        for (fen, key) in contents.position_texts() {
            let position = Draughts::read(fen, &Rules::default()).map_err(io::Error::other)?;
            writeln!(out, "position {fen}")?;
            for entry in contents.entries_at(key) {
                let mv = position.decode(entry.code).ok_or_else(|| io::Error::other("two positions share a key"))?;
                writeln!(out, "{} {}", position.write_human(mv), entry.stats)?;
            }
        }
        Ok(())
    }
}
