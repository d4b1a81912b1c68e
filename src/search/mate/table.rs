//! The solver's table, which all its threads share.
//!
//! Positions with the same board lie next to each other, so that one look finds every result that carries over from
//! another division of the pieces in hand. The table grows to its limit, and then collects garbage: it drops the
//! entries that took least work.

use parking_lot::Mutex;

use super::finding::{Finding, Identity};
use crate::game::{Key, Side};
use crate::options::Size;

const SHARDS: usize = 64;
const FIRST_SLOTS: usize = 16;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    board: Key,
    finding: Finding,
    /// The nodes spent on it. Zero marks an empty slot.
    work: u32,
}

#[derive(Debug, Default)]
struct Shard {
    slots: Vec<Entry>,
    used: usize,
}

impl Shard {
    /// The places from a board's home on. An empty one ends its entries.
    #[inline]
    fn places(&self, board: Key) -> impl Iterator<Item = usize> + use<> {
        let home = board.slot(self.slots.len());
        (home..self.slots.len()).chain(0..home)
    }

    /// Stores over the first entry for the board that `is_outdated`, or else beside them.
    #[inline]
    fn put(&mut self, entry: Entry, is_outdated: impl Fn(&Finding) -> bool) {
        let fits = |old: &Entry| old.work == 0 || (old.board == entry.board && is_outdated(&old.finding));
        let Some(place) = self.places(entry.board).find(|&place| fits(&self.slots[place])) else { return };
        let (old, mut finding) = (self.slots[place], entry.finding);
        if old.work == 0 {
            self.used += 1;
        } else if finding.is_open() {
            finding.plies = finding.plies.min(old.finding.plies);
            finding.loop_ply = finding.loop_ply.min(old.finding.loop_ply);
        }
        self.slots[place] = Entry { finding, work: entry.work.saturating_add(old.work), ..entry };
    }

    #[cold]
    fn make_room(&mut self, most_slots: usize) {
        let slots = (4 * self.slots.len()).clamp(FIRST_SLOTS, most_slots);
        let is_full = slots == self.slots.len();
        let mut entries = std::mem::replace(&mut self.slots, vec![Entry::default(); slots]);
        entries.retain(|entry| entry.work > 0);
        if is_full {
            let kept = entries.len() / 2;
            entries.select_nth_unstable_by_key(kept, |entry| std::cmp::Reverse(entry.work));
            entries.truncate(kept);
        }
        self.used = 0;
        entries.into_iter().for_each(|entry| self.put(entry, |_| false));
    }
}

/// What the table has on a position.
#[derive(Clone, Copy, Debug)]
pub(super) enum Recalled {
    Found(Finding),
    /// Only that each side's cost is no less than it was with a better hand.
    AtLeast([u32; 2]),
}

#[derive(Debug)]
pub(super) struct Table {
    shards: [Mutex<Shard>; SHARDS],
    most_slots: usize,
    pub attacker: Side,
}

impl Table {
    pub fn new(size: Size, attacker: Side) -> Self {
        let most_slots = (size.0 as usize / SHARDS / size_of::<Entry>()).max(FIRST_SLOTS);
        Self { shards: std::array::from_fn(|_| Mutex::default()), most_slots, attacker }
    }

    /// Looks for a mate within `left` plies, the shortest if there are several, or a defence that lasts so long.
    #[inline]
    pub fn recall(&self, position: &Identity, left: u16) -> Recalled {
        let (attacker, held) = (self.attacker, position.hands[self.attacker]);
        let shard = self.shards[position.board.0 as usize % SHARDS].lock();
        let entries = shard.places(position.board).map(|place| &shard.slots[place]).take_while(|entry| entry.work > 0);
        let (mut mate, mut own, mut least) = (None::<Finding>, None, [0; 2]);
        for finding in entries.filter(|entry| entry.board == position.board).map(|entry| entry.finding) {
            if finding.is_won_by(attacker) {
                if held.covers(finding.hand) && finding.plies <= mate.map_or(left, |mate| mate.plies) {
                    mate = Some(finding);
                }
            } else if finding.is_won_by(!attacker) {
                if position.hands[!attacker].covers(finding.hand) && finding.plies >= left {
                    return Recalled::Found(finding);
                }
            } else if finding.hand == held {
                own = Some(finding);
            } else if finding.hand.covers(held) {
                least[attacker] = least[attacker].max(finding.costs[attacker]);
            } else if held.covers(finding.hand) {
                least[!attacker] = least[!attacker].max(finding.costs[!attacker]);
            }
        }
        mate.or(own).map_or(Recalled::AtLeast(least), Recalled::Found)
    }

    #[inline]
    pub fn store(&self, position: &Identity, finding: Finding, work: u64) {
        let mut shard = self.shards[position.board.0 as usize % SHARDS].lock();
        if 8 * shard.used >= 5 * shard.slots.len() {
            shard.make_room(self.most_slots);
        }
        let is_outdated = |old: &Finding| {
            if old.is_open() {
                return old.hand == position.hands[self.attacker];
            }
            let says_more =
                if old.is_won_by(self.attacker) { finding.plies <= old.plies } else { finding.plies >= old.plies };
            old.costs == finding.costs && old.hand.covers(finding.hand) && says_more
        };
        shard.put(Entry { board: position.board, finding, work: work.clamp(1, u32::MAX.into()) as u32 }, is_outdated);
    }
}
