//! YaneuraOu's `.db`: text, in which each `sfen` line is followed by its moves.

use std::io::{self, BufRead, Read, Write};

use super::db_line::{self, DbLine, HEADER, VERSION};
use super::export_moves;
use crate::book::{BookBuilder, BookContents, BookError, BookReader, Stats, Storage};
use crate::game::{Game, Key, MAX_MOVES, MoveCode, Notation};
use crate::shogi::{Rules, Shogi};
use crate::text::{self, MAX_LINE_BYTES};

/// An open `.db` book.
#[derive(Debug)]
pub struct Db {
    storage: Storage,
    /// Each position's offset, sorted by key. A large file whose positions are in order needs none.
    index: Option<Vec<(Key, u64)>>,
}

/// A position with its moves.
struct DbPosition {
    offset: u64,
    sfen: String,
    moves: Vec<(MoveCode, Stats)>,
}

impl DbPosition {
    fn position(&self) -> Result<Shogi, String> {
        Shogi::read(&self.sfen, &Rules::default()).map_err(|error| error.to_string())
    }

    /// What positions are sorted by.
    fn name(&self) -> &str {
        without_move_number(&self.sfen)
    }
}

fn without_move_number(sfen: &str) -> &str {
    sfen.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end()
}

/// Reads positions from some offset on.
struct DbPositions<'a> {
    reader: Box<dyn BufRead + 'a>,
    offset: u64,
    /// The last line's number, if reading began at the top.
    number: Option<usize>,
    open: Option<DbPosition>,
    line: Vec<u8>,
}

impl<'a> DbPositions<'a> {
    /// The positions that begin at `offset` or later.
    fn new(storage: &'a Storage, offset: u64) -> Result<Self, BookError> {
        let start = offset.saturating_sub(1);
        let (reader, number) = (storage.read_from(start)?, (offset == 0).then_some(0));
        let mut positions = Self { reader, offset: start, number, open: None, line: Vec::new() };
        if offset > 0 {
            positions.read_line()?;
        }
        Ok(positions)
    }

    fn damaged(&self, cause: &str) -> BookError {
        let place = self.number.map_or(format!("near byte {}", self.offset), |number| format!("line {number}"));
        BookError::Damaged(format!("it is damaged, or not a YaneuraOu book: {place}: {cause}"))
    }

    fn read_line(&mut self) -> Result<bool, BookError> {
        self.line.clear();
        let length = self.reader.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut self.line)?;
        (self.offset, self.number) = (self.offset + length as u64, self.number.map(|number| number + 1));
        if length == MAX_LINE_BYTES { Err(self.damaged("the line is too long")) } else { Ok(length > 0) }
    }

    fn next(&mut self) -> Result<Option<DbPosition>, BookError> {
        while self.read_line()? {
            let (offset, line) = (self.offset - self.line.len() as u64, String::from_utf8_lossy(&self.line));
            let line = line.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}');
            match (DbLine::parse(line).map_err(|cause| self.damaged(&cause))?, &mut self.open) {
                (DbLine::Position(sfen), open) => {
                    if let Some(listed) = open.replace(DbPosition { offset, sfen: sfen.to_owned(), moves: Vec::new() })
                    {
                        return Ok(Some(listed));
                    }
                }
                (DbLine::Nothing, _) => {}
                (_, None) if self.number.is_some() => return Err(self.damaged("a move comes before any position")),
                (_, None) => {}
                (_, Some(listed)) if listed.moves.len() > MAX_MOVES => {
                    return Err(self.damaged("there are too many moves"));
                }
                (DbLine::Move(code, stats), Some(listed)) => listed.moves.push((code, stats)),
                (DbLine::Note(code, stats), Some(listed)) => {
                    match listed.moves.iter_mut().rfind(|known| known.0 == code) {
                        Some((_, known)) => {
                            *known = Stats { results: stats.results, mark: stats.mark, value: stats.value, ..*known }
                        }
                        None if stats.is_playable() => {}
                        None => listed.moves.push((code, stats)),
                    }
                }
            }
        }
        Ok(self.open.take())
    }
}

pub fn recognises(head: &[u8]) -> bool {
    text::decode(head).trim_start().starts_with(HEADER)
}

impl Db {
    pub fn open(storage: Storage) -> Result<Self, BookError> {
        let storage = match storage {
            // An editor may have saved a small book in any encoding, and with any line ending.
            Storage::Memory(bytes) => Storage::Memory(text::decode(&bytes).into_bytes().into()),
            large @ Storage::Disk(..) => large,
        };
        let mut book = Self { storage, index: None };
        if matches!(book.storage, Storage::Memory(_)) || !book.looks_sorted()? {
            book.index = Some(book.make_index()?);
        }
        Ok(book)
    }

    fn position_from(&self, offset: u64) -> Result<Option<DbPosition>, BookError> {
        DbPositions::new(&self.storage, offset)?.next()
    }

    /// Whether the file is in order wherever it is spot-checked, both from spot to spot and within each.
    fn looks_sorted(&self) -> Result<bool, BookError> {
        const RUN: usize = 16;
        let mut sample = Vec::new();
        for spot in Storage::spots(self.storage.size()) {
            let mut positions = DbPositions::new(&self.storage, spot)?;
            for _ in 0..RUN {
                sample.extend(positions.next()?);
            }
        }
        sample.sort_by_key(|listed| listed.offset);
        Ok(sample.is_sorted_by(|one, other| one.name() <= other.name()))
    }

    /// A position that is impossible cannot be asked for, so it is left out.
    fn make_index(&self) -> Result<Vec<(Key, u64)>, BookError> {
        let (mut positions, mut index) = (DbPositions::new(&self.storage, 0)?, Vec::new());
        while let Some(listed) = positions.next()? {
            index.extend(listed.position().map(|position| (position.key(), listed.offset)));
        }
        index.sort_unstable();
        Ok(index)
    }

    /// A position may be listed several times, with different move numbers.
    fn matches(&self, position: &Shogi) -> Result<Vec<DbPosition>, BookError> {
        if let Some(index) = &self.index {
            let later = &index[index.partition_point(|&(key, _)| key < position.key())..];
            let offsets = later.iter().take_while(|&&(key, _)| key == position.key());
            return offsets.filter_map(|&(_, offset)| self.position_from(offset).transpose()).collect();
        }
        let sfen = position.write(Notation::Native);
        let name = without_move_number(&sfen);
        let is_before =
            |offset| self.position_from(offset).map(|listed| listed.is_some_and(|listed| listed.name() < name));
        let mut positions = DbPositions::new(&self.storage, Storage::bisect(self.storage.size(), is_before)?)?;
        let matching = || positions.next().map(|listed| listed.filter(|listed| listed.name() == name)).transpose();
        std::iter::from_fn(matching).collect()
    }
}

impl BookReader<Shogi> for Db {
    fn probe(&self, position: &Shogi) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        Ok(self.matches(position)?.into_iter().flat_map(|listed| listed.moves).collect())
    }

    fn export(&self, builder: &mut BookBuilder<Shogi>) -> Result<Vec<String>, BookError> {
        let (mut positions, mut messages) = (DbPositions::new(&self.storage, 0)?, Vec::new());
        while let Some(listed) = positions.next()? {
            match listed.position() {
                Ok(position) => export_moves(&position, &listed.moves, builder, &mut messages),
                Err(cause) => messages.push(format!("{cause}: {}", text::single_line(&listed.sfen))),
            }
        }
        Ok(messages)
    }
}

pub fn write(contents: &BookContents<Shogi>, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEADER}{VERSION}")?;
    for (sfen, key) in contents.position_texts() {
        writeln!(out, "sfen {sfen}")?;
        contents.entries_at(key).iter().try_for_each(|entry| db_line::write_entry(entry, out))?;
    }
    Ok(())
}
