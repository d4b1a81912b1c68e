//! The transposition table (TT), which all threads share without locks.

mod file;

use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::Depth;
use crate::game::{Bound, Key, MoveCode, Ply, Score};
use crate::memory::{self, OutOfMemory};
use crate::options::{Setting, Size};

/// The size of the table.
pub const HASH: Setting<Size> =
    Setting::size("Hash", 16, 1 << 20, "The size of the transposition table.").alias(&["USI_Hash"]);

const CLUSTER_SIZE: usize = 3;
const AGES: u8 = 32;

/// What the TT keeps of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TtEntry {
    pub best: MoveCode,
    pub score: Score,
    /// The static evaluation, before any correction.
    pub raw_eval: Score,
    pub depth: Depth,
    pub bound: Bound,
    /// Whether the position has been a PV node.
    pub tt_pv: bool,
}

impl TtEntry {
    /// The depth is stored plus one, so that no entry is all zeros, as an empty slot is.
    #[inline]
    fn pack(self, age: u8) -> u64 {
        u64::from(self.best.0)
            | u64::from(self.score.0 as u16) << 16
            | u64::from(self.raw_eval.0 as u16) << 32
            | (self.depth.clamp(0, 254) as u64 + 1) << 48
            | (self.bound as u64) << 56
            | u64::from(self.tt_pv) << 58
            | u64::from(age) << 59
    }

    #[inline]
    fn unpack(bits: u64) -> Self {
        Self {
            best: MoveCode(bits as u16),
            score: Score(((bits >> 16) as i16).into()),
            raw_eval: Score(((bits >> 32) as i16).into()),
            depth: Depth::from((bits >> 48) as u8) - 1,
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact][(bits >> 56 & 3) as usize],
            tt_pv: bits >> 58 & 1 != 0,
        }
    }
}

#[inline]
fn age_of(bits: u64) -> u8 {
    (bits >> 59) as u8
}

/// Ties an entry to its key. Another thread's half-finished write fails this test as another position would.
#[inline]
fn verification(key: Key, bits: u64) -> u16 {
    (key.0 ^ bits ^ bits >> 16 ^ bits >> 32 ^ bits >> 48) as u16
}

#[derive(Debug, Zeroable)]
#[repr(C)]
struct TtCluster {
    entries: [AtomicU64; CLUSTER_SIZE],
    verifications: [AtomicU16; CLUSTER_SIZE],
}

impl TtCluster {
    #[inline]
    fn find(&self, key: Key) -> Option<(usize, u64)> {
        let slots = (0..CLUSTER_SIZE).map(|index| (index, self.entries[index].load(Relaxed)));
        slots
            .into_iter()
            .find(|&(index, bits)| self.verifications[index].load(Relaxed) == verification(key, bits) && bits != 0)
    }
}

/// Search results by position.
#[derive(Debug)]
pub struct TranspositionTable {
    clusters: memory::Zeroed<TtCluster>,
    age: AtomicU8,
}

impl TranspositionTable {
    /// An empty table, if that much memory can be had.
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        Ok(Self { clusters: memory::Zeroed::new(size.max(Size::LEAST).0)?, age: AtomicU8::new(0) })
    }

    /// The memory that it takes.
    pub fn size(&self) -> Size {
        Size(size_of_val(&*self.clusters) as u64)
    }

    /// Empties the table. That also makes the system supply its pages, which would otherwise stall a search.
    pub fn clear(&self) {
        self.clusters.iter().flat_map(|cluster| &cluster.entries).for_each(|entry| entry.store(0, Relaxed));
        self.age.store(0, Relaxed);
    }

    /// Marks what is in the table as older than what the coming search will store.
    pub fn new_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// How many entries in a thousand the present search has written.
    pub fn hashfull(&self) -> usize {
        let sample =
            self.clusters.iter().flat_map(|cluster| &cluster.entries).take(1000).map(|entry| entry.load(Relaxed));
        let is_new = |&bits: &u64| bits != 0 && age_of(bits) == self.age.load(Relaxed);
        sample.filter(is_new).count()
    }

    /// Enters the score that a search of `depth` found in an earlier game.
    pub fn seed(&self, key: Key, score: Score, depth: Depth) {
        let (best, raw_eval) = (MoveCode::NONE, Score::estimate(score.0));
        if self.probe(key, 0).is_none_or(|known| known.depth < depth) {
            self.store(key, 0, TtEntry { best, score, raw_eval, depth, bound: Bound::Exact, tt_pv: true });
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
        Some(TtEntry { score: entry.score.from_tt(ply), ..entry })
    }

    /// The replacement scheme: stores over the same position's entry unless that is much deeper, or else over the shallowest and oldest.
    #[inline]
    pub(super) fn store(&self, key: Key, ply: Ply, mut entry: TtEntry) {
        const DEPTH_SLACK: Depth = 4;
        const PLIES_AN_AGE: Depth = 4;
        debug_assert!(entry.score.is_valid(), "{entry:?}");
        debug_assert!(!entry.raw_eval.is_decisive() && entry.depth >= 0, "{entry:?}");
        let (cluster, age) = (self.cluster(key), self.age.load(Relaxed));
        let index = if let Some((index, bits)) = cluster.find(key) {
            let old = TtEntry::unpack(bits);
            if entry.bound != Bound::Exact && age_of(bits) == age && entry.depth + DEPTH_SLACK <= old.depth {
                return;
            }
            entry.best = if entry.best == MoveCode::NONE { old.best } else { entry.best };
            index
        } else {
            let worth =
                |bits| TtEntry::unpack(bits).depth - PLIES_AN_AGE * Depth::from(age.wrapping_sub(age_of(bits)) % AGES);
            (0..CLUSTER_SIZE).min_by_key(|&index| worth(cluster.entries[index].load(Relaxed))).unwrap_or(0)
        };
        let bits = TtEntry { score: entry.score.to_tt(ply), ..entry }.pack(age);
        cluster.entries[index].store(bits, Relaxed);
        cluster.verifications[index].store(verification(key, bits), Relaxed);
    }
}
