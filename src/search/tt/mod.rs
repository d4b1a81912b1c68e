//! The transposition table, which all threads share without locks.

mod file;

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;
use parking_lot::{Mutex, MutexGuard};

use super::best_first::Tree;
use super::{Depth, Method};
use crate::game::{Bound, Key, MoveCode, Ply, Score};
use crate::memory::{self, OutOfMemory};
use crate::options::{Setting, Size};

/// The size of the table.
pub const HASH: Setting<Size> =
    Setting::size("Hash", 16, 1 << 20, "The size of the transposition table.").alias(&["USI_Hash"]);

const WAYS: usize = 3;
const AGES: u8 = 32;

/// What is remembered of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TtEntry {
    pub best: MoveCode,
    pub score: Score,
    /// The evaluation, before any correction.
    pub estimate: Score,
    pub depth: Depth,
    pub bound: Bound,
    pub was_pv: bool,
}

impl TtEntry {
    /// The depth is stored plus one, so that no entry is all zeros, as an empty slot is.
    #[inline]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.best.0)
            | u64::from(self.score.0 as u16) << 16
            | u64::from(self.estimate.0 as u16) << 32
            | (self.depth.clamp(0, 254) as u64 + 1) << 48
            | (self.bound as u64) << 56
            | u64::from(self.was_pv) << 58
            | u64::from(age) << 59
    }

    #[inline]
    fn unpack(bits: u64) -> Self {
        Self {
            best: MoveCode(bits as u16),
            score: Score(((bits >> 16) as i16).into()),
            estimate: Score(((bits >> 32) as i16).into()),
            depth: Depth::from((bits >> 48) as u8) - 1,
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact][(bits >> 56 & 3) as usize],
            was_pv: bits >> 58 & 1 != 0,
        }
    }
}

#[inline]
fn age_of(bits: u64) -> u8 {
    (bits >> 59) as u8
}

/// Ties an entry to its key. Another thread's half-finished write fails this test as another position would.
#[inline]
fn seal(key: Key, bits: u64) -> u16 {
    (key.0 ^ bits ^ bits >> 16 ^ bits >> 32 ^ bits >> 48) as u16
}

#[derive(Debug, Zeroable)]
#[repr(C)]
struct TtCluster {
    entries: [AtomicU64; WAYS],
    seals: [AtomicU16; WAYS],
}

impl TtCluster {
    #[inline]
    fn find(&self, key: Key) -> Option<(usize, u64)> {
        let ways = (0..WAYS).map(|way| (way, self.entries[way].load(Relaxed)));
        ways.into_iter().find(|&(way, bits)| self.seals[way].load(Relaxed) == seal(key, bits) && bits != 0)
    }
}

fn shares(method: Method) -> u64 {
    1 + u64::from(method.is_best_first())
}

/// Search results by position.
#[derive(Debug)]
pub struct TranspositionTable {
    clusters: memory::Zeroed<TtCluster>,
    age: AtomicU8,
    /// It takes no memory unless a best-first search is used.
    tree: Mutex<Tree>,
}

impl TranspositionTable {
    /// An empty table, if that much memory can be had.
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        Ok(Self {
            clusters: memory::Zeroed::new(size.max(Size::LEAST).0)?,
            age: AtomicU8::new(0),
            tree: Mutex::default(),
        })
    }

    /// An empty table that takes `size` together with the tree that `method` needs.
    pub fn for_method(size: Size, method: Method) -> Result<Self, OutOfMemory> {
        Self::new(Size(size.0 / shares(method)))?.with_tree_for(method).map(|(table, _)| table)
    }

    /// Adds a tree as large as the table, if `method` needs one, and tells the size of both.
    pub fn with_tree_for(self, method: Method) -> Result<(Self, Size), OutOfMemory> {
        let size = Size(size_of_val(&*self.clusters) as u64);
        let tree = if method.is_best_first() { Tree::new(size)? } else { Tree::default() };
        Ok((Self { tree: Mutex::new(tree), ..self }, Size(size.0 * shares(method))))
    }

    pub(super) fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock()
    }

    /// Empties the table. That also makes the system supply its pages, which would otherwise stall a search.
    pub fn clear(&self) {
        self.clusters.iter().flat_map(|cluster| &cluster.entries).for_each(|entry| entry.store(0, Relaxed));
        self.age.store(0, Relaxed);
        self.tree().clear();
    }

    /// Marks what is in the table as older than what the coming search will store.
    pub fn grow_older(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// How many entries in a thousand the present search has written, or how much of the tree is in use.
    pub fn hashfull(&self) -> usize {
        let sample =
            self.clusters.iter().flat_map(|cluster| &cluster.entries).take(1000).map(|entry| entry.load(Relaxed));
        let is_new = |&bits: &u64| bits != 0 && age_of(bits) == self.age.load(Relaxed);
        self.tree().hashfull().unwrap_or_else(|| sample.filter(is_new).count())
    }

    /// Enters the score that a search of `depth` found in an earlier game.
    pub fn seed(&self, key: Key, score: Score, depth: Depth) {
        let (best, estimate) = (MoveCode::NONE, Score::estimate(score.0));
        if self.probe(key, 0).is_none_or(|known| known.depth < depth) {
            self.store(key, 0, TtEntry { best, score, estimate, depth, bound: Bound::Exact, was_pv: true });
        }
    }

    #[inline]
    fn cluster(&self, key: Key) -> &TtCluster {
        &self.clusters[key.slot(self.clusters.len())]
    }

    #[inline]
    pub(super) fn prefetch(&self, key: Key) {
        memory::prefetch(self.cluster(key));
    }

    /// The entry for a position `ply` from the root. Rarely it is another position's, so its move must be decoded.
    #[inline(always)]
    pub(super) fn probe(&self, key: Key, ply: Ply) -> Option<TtEntry> {
        let entry = TtEntry::unpack(self.cluster(key).find(key)?.1);
        Some(TtEntry { score: entry.score.hastened(-(ply as i32)), ..entry })
    }

    /// Stores over the same position's entry unless that is much deeper, or else over the shallowest and oldest.
    #[inline]
    pub(super) fn store(&self, key: Key, ply: Ply, mut entry: TtEntry) {
        const DEPTH_SLACK: Depth = 4;
        const PLIES_AN_AGE: Depth = 4;
        let (cluster, age) = (self.cluster(key), self.age.load(Relaxed));
        let way = if let Some((way, bits)) = cluster.find(key) {
            let old = TtEntry::unpack(bits);
            if entry.bound != Bound::Exact && age_of(bits) == age && entry.depth + DEPTH_SLACK <= old.depth {
                return;
            }
            entry.best = if entry.best == MoveCode::NONE { old.best } else { entry.best };
            way
        } else {
            let worth =
                |bits| TtEntry::unpack(bits).depth - PLIES_AN_AGE * Depth::from(age.wrapping_sub(age_of(bits)) % AGES);
            (0..WAYS).min_by_key(|&way| worth(cluster.entries[way].load(Relaxed))).unwrap_or(0)
        };
        let bits = TtEntry { score: entry.score.hastened(ply as i32), ..entry }.pack(age);
        cluster.entries[way].store(bits, Relaxed);
        cluster.seals[way].store(seal(key, bits), Relaxed);
    }
}
