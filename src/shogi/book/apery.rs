//! Apery's `.bin`: little-endian entries of 16 bytes, sorted by a Zobrist key of its own.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Read};

use once_cell::sync::Lazy;

use super::export_moves;
use crate::book::{BookBuilder, BookError, BookReader, Bookable, Stats, Storage};
use crate::game::{Game, MAX_MOVES, MoveCode, Side};
use crate::shogi::{Move, Role, Shogi, Square};

const ENTRY_BYTES: u64 = 16;
/// Apery numbers its pieces below this, and gote's from 17.
const PIECES: usize = 31;
const HAND: [Role; 7] = [Role::Pawn, Role::Lance, Role::Knight, Role::Silver, Role::Gold, Role::Bishop, Role::Rook];
const HAND_COUNTS: usize = 19;
const HAND_KEYS: usize = PIECES * Square::COUNT;
const TURN_KEY: usize = HAND_KEYS + HAND.len() * HAND_COUNTS;

/// The keys of pieces on squares, of counts in hand and of gote's turn are the first numbers of an unseeded MT19937-64.
static ZOBRIST: Lazy<Vec<u64>> = Lazy::new(|| {
    let mut twister = rand_mt::Mt64::new_unseeded();
    (0..=TURN_KEY).map(|_| twister.next_u64()).collect()
});

/// Only the mover's hand counts.
fn key(position: &Shogi) -> u64 {
    let placed = position.occupied().into_iter().filter_map(|square| {
        let (side, role) = position.piece_at(square)?;
        let kind = Role::IN_HAND.iter().position(|&kind| kind == role.unpromoted()).unwrap_or(Role::IN_HAND.len());
        let piece = 1 + kind + 8 * usize::from(role != role.unpromoted()) + 16 * side as usize;
        Some(piece * Square::COUNT + square.index())
    });
    let count = |role| usize::from(position.in_hand(position.mover(), role));
    let held = (0..).zip(HAND).map(|(kind, role)| HAND_KEYS + kind * HAND_COUNTS + count(role));
    let turn = (position.mover() == Side::Second).then_some(TURN_KEY);
    placed.chain(held).chain(turn).fold(0, |key, index| key ^ ZOBRIST[index])
}

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    /// Apery lays out a move as Marid does.
    code: MoveCode,
    count: u16,
    score: i32,
}

impl Entry {
    fn new(bytes: [u8; ENTRY_BYTES as usize]) -> Self {
        let bits = u128::from_le_bytes(bytes);
        Self {
            key: bits as u64,
            code: MoveCode((bits >> 64) as u16),
            count: (bits >> 80) as u16,
            score: (bits >> 96) as i32,
        }
    }

    fn book_move(&self) -> (MoveCode, Stats) {
        (self.code, Stats { score: Some(self.score), ..Stats::weighing(self.count.into()) })
    }
}

fn are_plausible(entries: &[Entry]) -> bool {
    let is_move = |entry: &Entry| entry.code != MoveCode::NONE && Move::from_bits(entry.code.0).is_some();
    entries.is_sorted_by_key(|entry| entry.key) && entries.iter().all(is_move)
}

/// There is no header. But keys rise, and unlike text, a score has a high byte that is only its sign.
pub fn recognises(head: &[u8]) -> bool {
    let entries: Vec<Entry> = head.as_chunks().0.iter().copied().map(Entry::new).collect();
    entries.first().is_some_and(|first| first.score.unsigned_abs() < 1 << 16) && are_plausible(&entries)
}

/// An open Apery book.
#[derive(Debug)]
pub struct Apery(Storage);

impl Apery {
    pub fn open(storage: Storage) -> Result<Self, BookError> {
        let book = Self(storage);
        let checked = book.0.checked_indices(book.count()).map(|index| book.entry(index));
        let cause = if !book.0.size().is_multiple_of(ENTRY_BYTES) {
            "its length is not a multiple of 16"
        } else if !are_plausible(&checked.collect::<io::Result<Vec<_>>>()?) {
            "its entries are out of order, or hold no moves"
        } else {
            return Ok(book);
        };
        Err(BookError::Damaged(format!("it is damaged, or not an Apery book: {cause}")))
    }

    fn count(&self) -> u64 {
        self.0.size() / ENTRY_BYTES
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        read_entry(&mut self.0.read_from(index * ENTRY_BYTES)?)
    }

    fn entries_from(&self, first: u64) -> io::Result<impl Iterator<Item = io::Result<Entry>>> {
        let mut reader = self.0.read_from(first * ENTRY_BYTES)?;
        Ok((first..self.count()).map(move |_| read_entry(&mut reader)))
    }
}

fn read_entry(reader: &mut dyn Read) -> io::Result<Entry> {
    let mut bytes = [0; ENTRY_BYTES as usize];
    reader.read_exact(&mut bytes).map(|()| Entry::new(bytes))
}

impl BookReader<Shogi> for Apery {
    fn probe(&self, position: &Shogi) -> Result<Vec<(MoveCode, Stats)>, BookError> {
        let key = key(position);
        let first = Storage::bisect(self.count(), |index| self.entry(index).map(|entry| entry.key < key))?;
        let entries = self.entries_from(first)?.take(MAX_MOVES);
        let matching = entries.take_while(|entry| !entry.as_ref().is_ok_and(|entry| entry.key != key));
        matching.map(|entry| Ok(entry?.book_move())).collect()
    }

    /// A key does not tell its position, so the book is walked from the start: by its own moves, and by any one move
    /// that leads back into it.
    fn export(&self, builder: &mut BookBuilder<Shogi>) -> Result<Vec<String>, BookError> {
        let entries = self.entries_from(0)?.collect::<io::Result<Vec<_>>>()?;
        let moves_of = |position: &Shogi| -> Vec<_> {
            let key = key(position);
            let later = entries[entries.partition_point(|entry| entry.key < key)..].iter();
            later.take_while(|entry| entry.key == key).map(Entry::book_move).collect()
        };
        let (mut queue, mut seen) = (VecDeque::from([Shogi::start()]), HashSet::from([Shogi::start().key()]));
        let (mut messages, mut left) = (Vec::new(), entries.len());
        while let Some(position) = queue.pop_front() {
            let moves = moves_of(&position);
            export_moves(&position, &moves, builder, &mut messages);
            left = left.saturating_sub(moves.len());
            for mv in position.legal_moves() {
                let (child, is_listed) =
                    (position.play(mv), moves.iter().any(|listed| listed.0 == Shogi::book_code(mv)));
                if (is_listed || !moves_of(&child).is_empty()) && seen.insert(child.key()) {
                    queue.push_back(child);
                }
            }
        }
        messages.extend((left > 0).then(|| format!("{left} moves are unreachable from the start")));
        Ok(messages)
    }
}
