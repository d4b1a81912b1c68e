//! YaneuraOu's `.ybb`: a header, an index that is sorted by `PackedSfen`, and the moves. Numbers are little-endian.

use std::io::{self, Read};

use super::export_moves;
use super::packed_sfen::{self, PackedSfen};
use crate::book::{BookBuilder, BookError, BookReader, Stats, Storage};
use crate::game::{MAX_MOVES, MoveCode};
use crate::shogi::{Diagram, Shogi, Square};

/// How a file starts, before its version.
pub const MAGIC: &[u8] = b"YANE-BINBOOK-V";
const VERSION: [u8; 2] = *b"1\0";
const HEADER_BYTES: u64 = 32;
const INDEX_ENTRY_BYTES: u64 = 44;
/// The one flag that there is: each move has a depth after its score.
const HAS_DEPTHS: u64 = 1;

fn damaged(cause: &str) -> BookError {
    BookError::Damaged(format!("it is damaged, or not a YaneuraOu binary book: {cause}"))
}

fn read<const N: usize>(reader: &mut dyn Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes)
}

struct IndexEntry {
    position: PackedSfen,
    /// Where its moves are, from the end of the index.
    offset: u64,
    move_number: u16,
    moves: u16,
}

/// An open `.ybb` book.
#[derive(Debug)]
pub struct Ybb {
    storage: Storage,
    positions: u64,
    has_depths: bool,
}

impl Ybb {
    pub fn open(storage: Storage) -> Result<Self, BookError> {
        let header = read::<{ HEADER_BYTES as usize }>(&mut storage.read_from(0)?).ok();
        let header = header.filter(|header| header.starts_with(MAGIC)).ok_or_else(|| damaged("it has no header"))?;
        let [_, _, positions, flags] = bytemuck::cast::<_, [u64; 4]>(header).map(u64::from_le);
        if !header[MAGIC.len()..].starts_with(&VERSION) || flags > HAS_DEPTHS {
            return Err(BookError::Damaged("it is a .ybb book of an unknown version".to_owned()));
        }
        if positions > (storage.size() - HEADER_BYTES) / INDEX_ENTRY_BYTES {
            return Err(damaged("it is cut short"));
        }
        let book = Self { storage, positions, has_depths: flags == HAS_DEPTHS };
        let mut last = PackedSfen::default();
        for index in book.storage.checked_indices(positions) {
            let entry = book.entry(index)?;
            book.start_of_moves(&entry)?;
            if entry.position < std::mem::replace(&mut last, entry.position) {
                return Err(damaged("its positions are out of order"));
            }
        }
        Ok(book)
    }

    fn entry(&self, index: u64) -> io::Result<IndexEntry> {
        let reader = &mut self.storage.read_from(HEADER_BYTES + index * INDEX_ENTRY_BYTES)?;
        Ok(IndexEntry {
            position: read(reader)?,
            offset: u64::from_le_bytes(read(reader)?),
            move_number: u16::from_le_bytes(read(reader)?),
            moves: u16::from_le_bytes(read(reader)?),
        })
    }

    fn start_of_moves(&self, entry: &IndexEntry) -> Result<u64, BookError> {
        let start = entry.offset.saturating_add(HEADER_BYTES + self.positions * INDEX_ENTRY_BYTES);
        let bytes = u64::from(entry.moves) * if self.has_depths { 6 } else { 4 };
        if usize::from(entry.moves) > MAX_MOVES {
            return Err(damaged("a position has too many moves"));
        }
        if start.saturating_add(bytes) > self.storage.size() { Err(damaged("it is cut short")) } else { Ok(start) }
    }

    fn moves(&self, entry: &IndexEntry) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        let reader = &mut self.storage.read_from(self.start_of_moves(entry)?)?;
        let read_move = |_| {
            let (mv, score) = (u16::from_le_bytes(read(reader)?), i16::from_le_bytes(read(reader)?));
            let depth = if self.has_depths { Some(u16::from_le_bytes(read(reader)?)) } else { None };
            Ok((from_move16(mv), Stats { score: Some(score.into()), depth, ..Stats::default() }))
        };
        (0..entry.moves).map(read_move).collect()
    }
}

/// YaneuraOu's move has the target in bits 0–6, the origin or the dropped piece (from 1) in 7–13, a flag for a drop in
/// 14 and one for a promotion in 15.
fn from_move16(bits: u16) -> MoveCode {
    let (to, origin, is_drop, promotes) = (bits & 127, bits >> 7 & 127, bits >> 14 & 1, bits >> 15);
    let origin = origin + is_drop * (Square::COUNT as u16 - 1);
    MoveCode(to | origin.min(127) << 7 | promotes << 14)
}

impl BookReader<Shogi> for Ybb {
    fn probe(&self, position: &Shogi) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        let Some(packed) = packed_sfen::pack(position) else { return Ok(Vec::new()) };
        let index = Storage::bisect(self.positions, |index| self.entry(index).map(|entry| entry.position < packed))?;
        match (index < self.positions).then(|| self.entry(index)).transpose()? {
            Some(entry) if entry.position == packed => self.moves(&entry),
            _ => Ok(Vec::new()),
        }
    }

    fn export(&self, builder: &mut BookBuilder<Shogi>) -> Result<Vec<String>, BookError> {
        let mut messages = Vec::new();
        for index in 0..self.positions {
            let entry = self.entry(index)?;
            let diagram = packed_sfen::unpack(entry.position).ok_or_else(|| damaged("a position is unreadable"))?;
            match (Diagram { move_number: entry.move_number.max(1).into(), ..diagram }).validate() {
                Ok(position) => export_moves(&position, &self.moves(&entry)?, builder, &mut messages),
                Err(error) => messages.push(format!("{error}: number {}", index + 1)),
            }
        }
        Ok(messages)
    }
}
