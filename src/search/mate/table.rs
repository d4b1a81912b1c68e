//! The solver's table, which all its threads share.
//!
//! Positions with the same board lie next to each other, so that one look finds every result that carries over from
//! another division of the pieces in hand. The table grows to its limit, and then collects garbage: it drops the
//! entries that took least work.

use std::cell::Cell;

use bytemuck::Zeroable;
use parking_lot::{Mutex, MutexGuard};

use super::proof::Proof;
use super::{MateKey, ProofNumber};
use crate::game::{Key, Side};
use crate::memory::{self, Zeroed};
use crate::options::Size;

/// Few shards keep a small table in huge pages; enough of them keep threads from waiting for each other.
const SHARDS_A_THREAD: usize = 8;
/// A shard is rebuilt in one go, during which the solver cannot be stopped.
const LARGEST_SHARD: usize = 32 << 20;
const LEAST_SLOTS: usize = 128;
const GROWTH: usize = 4;
/// So many entries are asked how much work is usual.
const SAMPLE: usize = 1024;

#[derive(Clone, Copy, Debug, Zeroable)]
struct MateEntry {
    board: u64,
    proof: Proof,
    /// The nodes spent on it. Zero marks an empty slot.
    work: u32,
}

#[derive(Debug, Default)]
struct MateShard {
    memory: Option<Zeroed<Cell<MateEntry>>>,
    used: usize,
}

impl MateShard {
    #[inline]
    fn slots(&self) -> &[Cell<MateEntry>] {
        self.memory.as_deref().unwrap_or_default()
    }

    /// The slots from a board's home on. An empty one ends its entries.
    #[inline]
    fn slots_from_home(&self, board: Key) -> impl Iterator<Item = &Cell<MateEntry>> {
        let (before, after) = self.slots().split_at(board.slot(self.slots().len()));
        after.iter().chain(before)
    }

    /// Stores over the first entry for the board that `is_outdated`, or else beside them.
    #[inline]
    fn put(&mut self, mut entry: MateEntry, is_outdated: impl Fn(&Proof) -> bool) {
        let fits = |old: MateEntry| old.work == 0 || (old.board == entry.board && is_outdated(&old.proof));
        let Some(slot) = self.slots_from_home(Key(entry.board)).find(|slot| fits(slot.get())) else { return };
        let old = slot.get();
        if old.work > 0 && entry.proof.is_open() {
            entry.proof.plies = entry.proof.plies.min(old.proof.plies);
            entry.proof.loop_ply = entry.proof.loop_ply.min(old.proof.loop_ply);
        }
        slot.set(MateEntry { work: entry.work.saturating_add(old.work), ..entry });
        self.used += usize::from(old.work == 0);
    }

    /// Grows if it may and the memory can be had, and otherwise collects garbage.
    #[cold]
    fn make_room(&mut self, most_slots: usize) {
        let sizes = std::iter::successors(Some(most_slots), |slots| Some(slots / GROWTH));
        let next = sizes.take_while(|&slots| slots > self.slots().len() && slots >= LEAST_SLOTS).last();
        let Some(larger) = next.and_then(|slots| Zeroed::new((slots * size_of::<MateEntry>()) as u64).ok()) else {
            return self.collect_garbage();
        };
        let old = std::mem::replace(self, Self { memory: Some(larger), used: 0 });
        old.slots().iter().map(Cell::get).filter(|entry| entry.work > 0).for_each(|entry| self.put(entry, |_| false));
    }

    /// Drops the half that took least work. Starting at a gap lets each survivor move up toward its home.
    fn collect_garbage(&mut self) {
        let works = || self.slots().iter().map(|slot| slot.get().work);
        let Some(gap) = works().position(|work| work == 0) else { return };
        let mut sample: Vec<u32> = works().filter(|&work| work > 0).take(SAMPLE).collect();
        sample.sort_unstable();
        let usual = sample.get(sample.len() / 2).copied().unwrap_or(0);
        self.used = 0;
        for place in (gap..self.slots().len()).chain(0..gap) {
            let entry = self.slots()[place].replace(MateEntry::zeroed());
            if entry.work > usual {
                self.put(entry, |_| false);
            }
        }
    }
}

/// What the table has on a position.
#[derive(Clone, Copy, Debug)]
pub(super) enum MateProbe {
    Found(Proof),
    /// Only that each side's number is no less than it was with a better hand.
    AtLeast([ProofNumber; 2]),
}

#[derive(Debug)]
pub(super) struct MateTable {
    shards: Vec<Mutex<MateShard>>,
    most_slots: usize,
    pub attacker: Side,
}

impl MateTable {
    pub fn new(size: Size, threads: usize, attacker: Side) -> Self {
        let bytes = usize::try_from(size.0).unwrap_or(usize::MAX);
        let slots = (bytes / size_of::<MateEntry>()).max(LEAST_SLOTS);
        let shards = (SHARDS_A_THREAD * threads).max(bytes / LARGEST_SHARD).clamp(1, slots / LEAST_SLOTS);
        Self { shards: (0..shards).map(|_| Mutex::default()).collect(), most_slots: slots / shards, attacker }
    }

    /// The key's low half picks the shard, as its high half picks the slot.
    #[inline]
    fn shard(&self, board: Key) -> MutexGuard<'_, MateShard> {
        self.shards[Key(board.0 << 32).slot(self.shards.len())].lock()
    }

    #[inline]
    pub fn prefetch(&self, board: Key) {
        self.shard(board).slots_from_home(board).take(1).for_each(memory::prefetch);
    }

    /// Looks for a mate within `left` plies, the shortest if there are several, or a defence that lasts so long.
    #[inline]
    pub fn probe(&self, position: &MateKey, left: u16) -> MateProbe {
        let (attacker, held) = (self.attacker, position.hands[self.attacker]);
        let shard = self.shard(position.board);
        let entries = shard.slots_from_home(position.board).map(Cell::get).take_while(|entry| entry.work > 0);
        let (mut mate, mut own, mut least) = (None::<Proof>, None::<Proof>, [0; 2]);
        for proof in entries.filter(|entry| entry.board == position.board.0).map(|entry| entry.proof) {
            if proof.is_won_by(attacker) {
                if held.covers(proof.hand) && proof.plies <= mate.map_or(left, |mate| mate.plies) {
                    mate = Some(proof);
                }
            } else if proof.is_won_by(!attacker) {
                if position.hands[!attacker].covers(proof.hand) && proof.plies >= left {
                    return MateProbe::Found(proof);
                }
            } else if proof.hand == held {
                own = Some(proof);
            } else if proof.hand.covers(held) {
                least[attacker] = least[attacker].max(proof.numbers[attacker]);
            } else if held.covers(proof.hand) {
                least[!attacker] = least[!attacker].max(proof.numbers[!attacker]);
            }
        }
        mate.or(own.map(|own| own.raised_to(least))).map_or(MateProbe::AtLeast(least), MateProbe::Found)
    }

    #[inline]
    pub fn store(&self, position: &MateKey, proof: Proof, work: u64) {
        let mut shard = self.shard(position.board);
        if 2 * shard.used >= shard.slots().len() {
            shard.make_room(self.most_slots);
        }
        let is_outdated = |old: &Proof| {
            if old.is_open() {
                return old.hand == position.hands[self.attacker];
            }
            let says_more =
                if old.is_won_by(self.attacker) { proof.plies <= old.plies } else { proof.plies >= old.plies };
            old.numbers == proof.numbers && old.hand.covers(proof.hand) && says_more
        };
        shard.put(
            MateEntry { board: position.board.0, proof, work: work.clamp(1, u32::MAX.into()) as u32 },
            is_outdated,
        );
    }
}
