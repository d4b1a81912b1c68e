//! YaneuraOu's `.db`: text, in which each `sfen` line is followed by its moves.

use std::io::{self, BufRead, Read, Write};

use super::grammar::{self, DbLine, HEADER, VERSION};
use crate::book::{BookBuilder, BookContents, BookError, BookFormat, Bookable, Stats, Storage};
use crate::game::{Game, Key, MAX_MOVES, MoveCode, Notation};
use crate::shogi::{Rules, Shogi};
use crate::text::{self, MAX_LINE_BYTES};

/// An open `.db` book.
#[derive(Debug)]
pub struct YaneuraOu {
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

    /// What pages are sorted by.
    fn name(&self) -> &str {
        without_move_number(&self.sfen)
    }
}

fn without_move_number(sfen: &str) -> &str {
    sfen.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end()
}

/// Reads pages from some offset on.
struct DbPositions<'a> {
    reader: Box<dyn BufRead + 'a>,
    offset: u64,
    /// The last line's number, if reading began at the top.
    number: Option<usize>,
    open: Option<DbPosition>,
    line: Vec<u8>,
}

impl<'a> DbPositions<'a> {
    /// The pages that begin at `offset` or later.
    fn new(storage: &'a Storage, offset: u64) -> Result<Self, BookError> {
        let start = offset.saturating_sub(1);
        let (reader, number) = (storage.read_from(start)?, (offset == 0).then_some(0));
        let mut pages = Self { reader, offset: start, number, open: None, line: Vec::new() };
        if offset > 0 {
            pages.read_line()?;
        }
        Ok(pages)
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
                    if let Some(page) = open.replace(DbPosition { offset, sfen: sfen.to_owned(), moves: Vec::new() }) {
                        return Ok(Some(page));
                    }
                }
                (DbLine::Nothing, _) => {}
                (_, None) if self.number.is_some() => return Err(self.damaged("a move comes before any position")),
                (_, None) => {}
                (_, Some(page)) if page.moves.len() > MAX_MOVES => return Err(self.damaged("there are too many moves")),
                (DbLine::Move(code, stats), Some(page)) => page.moves.push((code, stats)),
                (DbLine::Note(code, stats), Some(page)) => match page.moves.iter_mut().rfind(|known| known.0 == code) {
                    Some((_, known)) => {
                        *known = Stats { results: stats.results, mark: stats.mark, value: stats.value, ..*known }
                    }
                    None if stats.is_playable() => {}
                    None => page.moves.push((code, stats)),
                },
            }
        }
        Ok(self.open.take())
    }
}

impl YaneuraOu {
    fn page_from(&self, offset: u64) -> Result<Option<DbPosition>, BookError> {
        DbPositions::new(&self.storage, offset)?.next()
    }

    /// Whether the file is in order wherever it is spot-checked, both from spot to spot and within each.
    fn looks_sorted(&self) -> Result<bool, BookError> {
        const RUN: usize = 16;
        let mut sample = Vec::new();
        for spot in Storage::spots(self.storage.size()) {
            let mut pages = DbPositions::new(&self.storage, spot)?;
            for _ in 0..RUN {
                sample.extend(pages.next()?);
            }
        }
        sample.sort_by_key(|page| page.offset);
        Ok(sample.is_sorted_by(|one, other| one.name() <= other.name()))
    }

    /// A position that is impossible cannot be asked for, so it is left out.
    fn make_index(&self) -> Result<Vec<(Key, u64)>, BookError> {
        let (mut pages, mut index) = (DbPositions::new(&self.storage, 0)?, Vec::new());
        while let Some(page) = pages.next()? {
            index.extend(page.position().map(|position| (position.key(), page.offset)));
        }
        index.sort_unstable();
        Ok(index)
    }

    /// A position may have several pages, with different move numbers.
    fn pages_of(&self, position: &Shogi) -> Result<Vec<DbPosition>, BookError> {
        if let Some(index) = &self.index {
            let later = &index[index.partition_point(|&(key, _)| key < position.key())..];
            let offsets = later.iter().take_while(|&&(key, _)| key == position.key());
            return offsets.filter_map(|&(_, offset)| self.page_from(offset).transpose()).collect();
        }
        let sfen = position.write(Notation::Native);
        let name = without_move_number(&sfen);
        let is_before = |offset| self.page_from(offset).map(|page| page.is_some_and(|page| page.name() < name));
        let mut pages = DbPositions::new(&self.storage, Storage::bisect(self.storage.size(), is_before)?)?;
        let matching = || pages.next().map(|page| page.filter(|page| page.name() == name)).transpose();
        std::iter::from_fn(matching).collect()
    }
}

impl BookFormat<Shogi> for YaneuraOu {
    const EXTENSION: &'static str = "db";
    const SPELLS_POSITIONS: bool = true;

    fn recognises(head: &[u8]) -> bool {
        text::decode(head).trim_start().starts_with(HEADER)
    }

    fn open(storage: Storage) -> Result<Self, BookError> {
        let storage = match storage {
            // An editor may have saved a small book in any encoding, and with any line ending.
            Storage::Memory(bytes) => {
                Storage::Memory(text::decode(&bytes).replace("\r\n", "\n").replace('\r', "\n").into_bytes().into())
            }
            large @ Storage::Disk(..) => large,
        };
        let mut book = Self { storage, index: None };
        if matches!(book.storage, Storage::Memory(_)) || !book.looks_sorted()? {
            book.index = Some(book.make_index()?);
        }
        Ok(book)
    }

    fn probe(&self, position: &Shogi) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        Ok(self.pages_of(position)?.into_iter().flat_map(|page| page.moves).collect())
    }

    fn pour(&self, builder: &mut BookBuilder<Shogi>) -> Result<Vec<String>, BookError> {
        let (mut pages, mut messages) = (DbPositions::new(&self.storage, 0)?, Vec::new());
        while let Some(page) = pages.next()? {
            let position = page.position();
            for &(code, stats) in &page.moves {
                match position.as_ref().map(|position| (position, position.book_move(code))) {
                    Ok((position, Some(mv))) => builder.add_move(position, None, mv, stats),
                    Ok(_) => messages.push(format!("illegal move {} in {}", grammar::usi(code), page.sfen)),
                    Err(cause) => messages.push(format!("{cause}: {}", text::single_line(&page.sfen))),
                }
            }
        }
        Ok(messages)
    }

    fn write(contents: &BookContents<Shogi>, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{HEADER}{VERSION}")?;
        for (sfen, key) in contents.spellings() {
            writeln!(out, "sfen {sfen}")?;
            contents.page(key).iter().try_for_each(|entry| grammar::write_entry(entry, out))?;
        }
        Ok(())
    }
}
