//! Polyglot's `.bin`: entries of 16 bytes, sorted by key.

use std::io::{self, Read, Write};
use std::path::Path;

use super::notes::{self, NoteTable};
use crate::book::{BookBuilder, BookContents, BookEntry, BookError, BookFormat, BookReader, Mark, Stats, Storage};
use crate::chess::Chess;
use crate::game::{Key, MAX_MOVES, MoveCode};

const ROW_BYTES: u64 = 16;
/// No position has this key. Headers and our notes are kept under it.
const NO_KEY: Key = Key(0);
/// More rows without a key than this are not notes.
const MOST_KEYLESS: u64 = 1 << 24;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct PolyglotEntry {
    key: Key,
    code: MoveCode,
    weight: u16,
    learn: u32,
}

impl PolyglotEntry {
    fn read(reader: &mut dyn Read) -> io::Result<Self> {
        let mut bytes = [0; ROW_BYTES as usize];
        reader.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        let (key, code) = (Key((bits >> 64) as u64), MoveCode((bits >> 48) as u16));
        Ok(Self { key, code, weight: (bits >> 32) as u16, learn: bits as u32 })
    }

    fn write(self, out: &mut dyn Write) -> io::Result<()> {
        let rest = u64::from(self.code.0) << 48 | u64::from(self.weight) << 32 | u64::from(self.learn);
        out.write_all(&(u128::from(self.key.0) << 64 | u128::from(rest)).to_be_bytes())
    }

    /// What the row says without a note.
    fn plain_stats(self) -> Stats {
        Stats { mark: if self.weight == 0 { Mark::Off } else { Mark::None }, ..Stats::weighing(self.weight.into()) }
    }

    /// No promotion is to anything above a queen. Text, and most other files, soon fail this.
    fn is_plausible(self) -> bool {
        self.key == NO_KEY || self.code.0 >> 12 <= 4
    }
}

/// An open Polyglot book.
#[derive(Debug)]
pub struct Polyglot {
    storage: Storage,
    notes: Vec<Stats>,
}

fn damaged(cause: &str) -> BookError {
    BookError::Damaged(format!("it is damaged, or not a Polyglot book: {cause}"))
}

impl Polyglot {
    fn count(&self) -> u64 {
        self.storage.size() / ROW_BYTES
    }

    fn rows_from(&self, first: u64) -> io::Result<impl Iterator<Item = io::Result<PolyglotEntry>>> {
        let mut reader = self.storage.read_from(first * ROW_BYTES)?;
        Ok((first..self.count()).map(move |_| PolyglotEntry::read(&mut reader)))
    }

    fn row(&self, index: u64) -> io::Result<PolyglotEntry> {
        PolyglotEntry::read(&mut self.storage.read_from(index * ROW_BYTES)?)
    }

    /// The index of the first row whose key is `key` or more.
    fn find(&self, key: Key) -> io::Result<u64> {
        Storage::bisect(self.count(), |index| Ok(self.row(index)?.key < key))
    }

    /// A note counts unless another program has since switched its move on or off.
    fn stats(&self, row: PolyglotEntry) -> Stats {
        let note = row.learn.checked_sub(1).and_then(|index| self.notes.get(index as usize));
        note.copied().filter(|note| note.is_playable() == (row.weight > 0)).unwrap_or(row.plain_stats())
    }

    fn read_notes(&self) -> Result<Vec<Stats>, BookError> {
        let keyless = self.find(Key(NO_KEY.0 + 1))?;
        if keyless > MOST_KEYLESS || (keyless > 0 && keyless == self.count()) {
            return Err(damaged("its entries have no keys"));
        }
        let mut words = Vec::new();
        for row in self.rows_from(0)?.take(keyless as usize) {
            let row = row?;
            words.extend((row == PolyglotEntry { learn: row.learn, ..PolyglotEntry::default() }).then_some(row.learn));
        }
        notes::read(&words, self.count() - keyless)
    }
}

/// Passes on the rows, and fails at one that is out of order or no move.
fn checked(
    rows: impl Iterator<Item = io::Result<PolyglotEntry>>,
) -> impl Iterator<Item = Result<PolyglotEntry, BookError>> {
    let mut last = NO_KEY;
    rows.map(move |row| match row? {
        row if !row.is_plausible() => Err(damaged("an entry holds no move")),
        row if row.key < std::mem::replace(&mut last, row.key) => Err(damaged("its entries are out of order")),
        row => Ok(row),
    })
}

impl BookReader<Chess> for Polyglot {
    fn probe(&self, position: &Chess) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        let mut moves = Vec::new();
        for key in position.book_keys() {
            for row in self.rows_from(self.find(key)?)?.take(MAX_MOVES) {
                match row? {
                    row if row.key == key => moves.push((row.code, self.stats(row))),
                    _ => break,
                }
            }
        }
        Ok(moves)
    }

    fn export(&self, builder: &mut BookBuilder<Chess>) -> Result<Vec<String>, BookError> {
        for row in checked(self.rows_from(0)?) {
            let row = row?;
            if row.key != NO_KEY && row.code != MoveCode::NONE {
                builder.add_entry(BookEntry { key: row.key, code: row.code, stats: self.stats(row) });
            }
        }
        Ok(Vec::new())
    }
}

impl BookFormat<Chess> for Polyglot {
    const EXTENSION: &'static str = "bin";
    const STORES_POSITIONS: bool = false;

    /// There is no header. But unlike an archive it has keys that rise, and unlike text, weights under 256.
    fn recognises(head: &[u8]) -> bool {
        let rows = || head.chunks_exact(ROW_BYTES as usize).map(|mut row| PolyglotEntry::read(&mut row));
        let is_utf16 = head.iter().skip(2).step_by(2).all(|&byte| byte == 0)
            || head.iter().skip(3).step_by(2).all(|&byte| byte == 0);
        !is_utf16 && rows().flatten().any(|row| row.weight < 256) && checked(rows()).all(|row| row.is_ok())
    }

    fn open(storage: Storage, _: &Path) -> Result<Box<dyn BookReader<Chess>>, BookError> {
        if !storage.size().is_multiple_of(ROW_BYTES) {
            return Err(damaged("its length is not a multiple of 16"));
        }
        let mut book = Self { storage, notes: Vec::new() };
        let rows = book.storage.checked_indices(book.count()).map(|index| book.row(index));
        checked(rows).try_for_each(|row| row.map(drop))?;
        book.notes = book.read_notes()?;
        Ok(Box::new(book))
    }

    /// The notes come first in the file, so the book is gone through twice rather than held in memory.
    fn write(contents: &BookContents<Chess>, out: &mut dyn Write) -> io::Result<()> {
        let (mut note_table, mut moves) = (NoteTable::default(), 0);
        contents.positions().for_each(|entries| moves += rows(&entries, &mut note_table).count() as u64);
        note_table
            .words(moves)
            .into_iter()
            .try_for_each(|learn| PolyglotEntry { learn, ..PolyglotEntry::default() }.write(out))?;
        contents.positions().try_for_each(|entries| rows(&entries, &mut note_table).try_for_each(|row| row.write(out)))
    }
}

/// The rows of one position. Weights are scaled down if they must be, and only unplayable moves have none.
fn rows(entries: &[BookEntry], note_table: &mut NoteTable) -> impl Iterator<Item = PolyglotEntry> {
    let most = u64::from(u16::MAX);
    let heaviest = u64::from(entries[0].stats.weight).max(most);
    entries.iter().map(move |&BookEntry { key, code, stats }| {
        let weight = if stats.is_playable() { (u64::from(stats.weight) * most / heaviest).max(1) } else { 0 };
        let row = PolyglotEntry { key, code, weight: weight as u16, learn: 0 };
        PolyglotEntry { learn: if stats == row.plain_stats() { 0 } else { note_table.number(stats) }, ..row }
    })
}
