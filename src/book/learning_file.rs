//! The learning file: a header, then entries of 16 bytes with a checksum each. Engines can share it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::files::{AppendLog, Framing, LogReader};
use crate::game::{Key, MoveCode, Score};

const RECORD: usize = 16;
const HEADER: &[u8; RECORD] = b"Marid learning 1";
const FRAMING: Framing = Framing::Binary { header: RECORD, head: RECORD, body: |_| Some(0) };
/// Only the latest lessons are read.
const MOST_ENTRIES: u64 = 1 << 20;
/// Only the latest collapses are kept, as each is put into the table before every search.
const MOST_COLLAPSES: usize = 4096;
/// A lock that is held for longer belongs to an engine that hangs.
const LOCK_WAIT: Duration = Duration::from_millis(250);

/// Something learned about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LearningEntry {
    /// A game with this book move brought so many centipawns.
    Reward(MoveCode, i16),
    /// This move is no longer taken from the book.
    Refuted(MoveCode),
    /// After this move the score collapsed.
    Blunder(MoveCode),
    /// A search of this depth found the collapse here, with this score.
    Collapse(u8, i16),
}

impl LearningEntry {
    fn pack(self, key: Key) -> [u8; RECORD] {
        let (kind, word, number) = match self {
            Self::Reward(code, centipawns) => (1, code.0, centipawns),
            Self::Refuted(code) => (2, code.0, 0),
            Self::Blunder(code) => (3, code.0, 0),
            Self::Collapse(depth, score) => (4, depth.into(), score),
        };
        let body = u128::from(key.0) | u128::from(word) << 64 | u128::from(number as u16) << 80 | kind << 96;
        let checksum = crc32fast::hash(&body.to_le_bytes()[..13]);
        (body | u128::from(checksum) << 104).to_le_bytes()
    }

    fn unpack(record: [u8; RECORD]) -> Option<(Key, Self)> {
        let bits = u128::from_le_bytes(record);
        let (key, word, number) = (Key(bits as u64), (bits >> 64) as u16, (bits >> 80) as i16);
        let learned = match (bits >> 96) as u8 {
            1 => Self::Reward(MoveCode(word), number),
            2 => Self::Refuted(MoveCode(word)),
            3 => Self::Blunder(MoveCode(word)),
            _ => Self::Collapse(word as u8, number),
        };
        (learned.pack(key) == record).then_some((key, learned))
    }
}

/// The file, and the sum of its lessons so far.
#[derive(Debug, Default)]
pub struct LearningFile {
    path: PathBuf,
    /// How far the file has been read.
    read: u64,
    pub rewards: HashMap<(Key, MoveCode), i32>,
    pub refuted: HashSet<(Key, MoveCode)>,
    pub blunders: HashSet<(Key, MoveCode)>,
    pub collapses: VecDeque<(Key, Score, i32)>,
}

impl LearningFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, ..Self::default() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads all that any engine has added since the last time, and appends `entries`, which may be none.
    pub fn exchange(&mut self, entries: &[(Key, LearningEntry)]) -> io::Result<()> {
        let (mut log, ()) = AppendLog::open(&self.path.clone(), FRAMING, HEADER, LOCK_WAIT, |log| self.catch_up(log))?;
        log.append(&entries.iter().flat_map(|(key, entry)| entry.pack(*key)).collect::<Vec<u8>>())?;
        entries.iter().for_each(|&entry| self.absorb(entry));
        self.read = log.end();
        Ok(())
    }

    fn catch_up(&mut self, log: &mut LogReader<&File>) -> io::Result<()> {
        if log.header() != HEADER {
            let is_ours = log.header().starts_with(&HEADER[..RECORD - 1]);
            let cause = if is_ours { "it is of another version" } else { "this is not a learning file" };
            return Err(io::Error::other(cause));
        }
        let size = RECORD as u64;
        let count = log.file_bytes()? / size;
        if count * size < self.read {
            *self = Self::new(std::mem::take(&mut self.path));
        }
        log.skip_to(self.read.max(count.saturating_sub(MOST_ENTRIES).max(1) * size))?;
        while let Some(record) = log.next().transpose()? {
            record.try_into().ok().and_then(LearningEntry::unpack).into_iter().for_each(|entry| self.absorb(entry));
            self.read = log.offset();
        }
        Ok(())
    }

    fn absorb(&mut self, (key, learned): (Key, LearningEntry)) {
        match learned {
            LearningEntry::Reward(code, centipawns) => {
                let sum = self.rewards.entry((key, code)).or_default();
                *sum = sum.saturating_add(centipawns.into());
            }
            LearningEntry::Refuted(code) => drop(self.refuted.insert((key, code))),
            LearningEntry::Blunder(code) => drop(self.blunders.insert((key, code))),
            LearningEntry::Collapse(_, score) if !Score(score.into()).is_valid() => {}
            LearningEntry::Collapse(depth, score) => {
                if self.collapses.len() == MOST_COLLAPSES {
                    self.collapses.pop_front();
                }
                self.collapses.push_back((key, Score(score.into()), depth.into()));
            }
        }
    }
}
