//! What a Polyglot entry has no room for.
//!
//! Each distinct [`Stats`] is kept once, in a table of 32-bit words, and an entry's learn field is its row there, from
//! one. The words are the learn fields of entries with no key, no move and no weight, which no reader will ever play.

use std::collections::HashMap;

use crate::book::{BookError, Mark, Stats};

const MAGIC: u32 = u32::from_be_bytes(*b"Mrd\0");
const VERSION: u32 = 1;
/// The magic with the version, the number of moves in the book, and a checksum of the rows.
const HEAD: usize = 3;
const ROW: usize = 7;

/// The table of a book being written.
#[derive(Debug, Default)]
pub struct NoteTable {
    numbers: HashMap<Stats, u32>,
    words: Vec<u32>,
}

impl NoteTable {
    /// The learn field for a move with these statistics.
    pub fn number(&mut self, stats: Stats) -> u32 {
        let next = self.numbers.len() as u32 + 1;
        *self.numbers.entry(stats).or_insert_with(|| {
            self.words.extend(pack(&stats));
            next
        })
    }

    /// The words to write before a book of so many `moves`; none if there is nothing to note.
    pub fn words(&self, moves: u64) -> Vec<u32> {
        let head = [MAGIC | VERSION, moves as u32, checksum(&self.words)];
        if self.words.is_empty() { Vec::new() } else { [&head[..], &self.words].concat() }
    }
}

/// Reads the table of a book that has so many `moves`. If it has none, or another program has added or removed
/// moves, the learn fields are not ours, and there are no rows.
pub fn read(words: &[u32], moves: u64) -> Result<Vec<Stats>, BookError> {
    let Some((&[magic, count, sum], rows)) = words.split_first_chunk::<HEAD>() else { return Ok(Vec::new()) };
    match magic ^ MAGIC {
        VERSION if count != moves as u32 => Ok(Vec::new()),
        VERSION if sum == checksum(rows) => Ok(rows.as_chunks().0.iter().map(unpack).collect()),
        VERSION => Err(BookError::Damaged("its statistics are damaged".to_owned())),
        version @ ..=255 => Err(BookError::Damaged(format!("its statistics are of version {version}, not {VERSION}"))),
        _ => Ok(Vec::new()),
    }
}

fn checksum(words: &[u32]) -> u32 {
    crc32fast::hash(&words.iter().flat_map(|word| word.to_be_bytes()).collect::<Vec<u8>>())
}

fn pack(stats: &Stats) -> [u32; ROW] {
    let Stats { weight, results: [lost, drawn, won], mark, value, score, depth, .. } = *stats;
    let known = u32::from(value.is_some()) | u32::from(score.is_some()) << 1 | u32::from(depth.is_some()) << 2;
    let value_and_depth = u32::from(value.unwrap_or(0) as u16) << 16 | u32::from(depth.unwrap_or(0));
    [weight, won, drawn, lost, known << 2 | mark as u32, value_and_depth, score.unwrap_or(0) as u32]
}

fn unpack(&[weight, won, drawn, lost, flags, value_and_depth, score]: &[u32; ROW]) -> Stats {
    Stats {
        results: [lost, drawn, won],
        mark: Mark::ALL[flags as usize % 4],
        value: (flags & 4 != 0).then_some((value_and_depth >> 16) as i16),
        score: (flags & 8 != 0).then_some(score as i32),
        depth: (flags & 16 != 0).then_some(value_and_depth as u16),
        ..Stats::weighing(weight)
    }
}
