//! The learning file: a header, then lessons of 16 bytes with a checksum each.
//!
//! Lessons are only ever appended, under a lock. So engines can share the file, and a kill can spoil no more than the
//! lesson being written, which the next writer cuts off.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs::{File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use crate::game::{Key, MoveCode, Score};

const RECORD: usize = 16;
const HEADER: &[u8; RECORD] = b"Marid learning 1";
/// Only the latest lessons are read.
const MOST_ENTRIES: u64 = 1 << 20;
/// Only the latest collapses are kept, as each is put into the table before every search.
const MOST_COLLAPSES: usize = 4096;
/// A lock that is held for longer belongs to an engine that hangs.
const PATIENCE: Duration = Duration::from_millis(250);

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

    /// Appends `lessons`, which may be none, and reads all that any engine has added since the last time.
    pub fn exchange(&mut self, learned_entries: &[(Key, LearningEntry)]) -> io::Result<()> {
        if self.path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(io::Error::other("this is not a file"));
        }
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(&self.path)?;
        lock(&file)?;
        let end = mend(&mut file)?;
        if end < self.read {
            *self = Self::new(std::mem::take(&mut self.path));
        }
        file.seek(SeekFrom::Start(end))?;
        file.write_all(&learned_entries.iter().flat_map(|(key, learned)| learned.pack(*key)).collect::<Vec<u8>>())?;

        let first = self.read.max(RECORD as u64).max(end.saturating_sub(MOST_ENTRIES * RECORD as u64));
        let mut news = Vec::new();
        file.seek(SeekFrom::Start(first))?;
        self.read = first + file.read_to_end(&mut news)? as u64;
        news.as_chunks()
            .0
            .iter()
            .filter_map(|&record| LearningEntry::unpack(record))
            .for_each(|news| self.absorb(news));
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
            LearningEntry::Collapse(depth, score) => {
                if self.collapses.len() == MOST_COLLAPSES {
                    self.collapses.pop_front();
                }
                self.collapses.push_back((key, Score(score.into()), depth.into()));
            }
        }
    }
}

/// The lock lasts until the file is closed, or the process dies.
fn lock(file: &File) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < PATIENCE => std::thread::sleep(PATIENCE / 250),
            result => return Ok(result?),
        }
    }
}

/// Makes sure that the file is ours, has its header, and ends with a whole lesson. Returns its length.
fn mend(file: &mut File) -> io::Result<u64> {
    let mut head = Vec::new();
    Read::take(&mut *file, RECORD as u64).read_to_end(&mut head)?;
    if !HEADER.starts_with(&head) {
        let is_ours = head.starts_with(&HEADER[..RECORD - 1]);
        return Err(io::Error::other(if is_ours { "it is of another version" } else { "this is not a learning file" }));
    }
    file.write_all(&HEADER[head.len()..])?;
    let length = file.metadata()?.len();
    let whole = length - length % RECORD as u64;
    if whole < length {
        file.set_len(whole)?;
    }
    Ok(whole)
}
