//! Counting move trees on all of rayon's threads, and checking the counts that a suite gives.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::SuiteEntry;
use crate::engine::with_game;
use crate::game::{self, Game, MAX_PERFT_DEPTH, Notation, Ply};
use crate::record::{ReadError, quote};
use crate::study::epd::Operation;

/// A tree with fewer plies is not worth sharing among threads.
const LEAST_SHARED_DEPTH: Ply = 4;

/// The number of legal lines of `depth` plies.
pub fn count<G: Game>(position: &G, depth: Ply) -> u64 {
    if depth < LEAST_SHARED_DEPTH {
        return game::perft(position, depth, &|| false).unwrap_or_default();
    }
    position.legal_moves().par_iter().map(|&mv| count(&position.play(mv), depth - 1)).sum()
}

/// Each legal move with the number of lines of `depth` plies that start with it, in the order of the moves' names.
pub fn divide<G: Game>(position: &G, rules: &G::Rules, depth: Ply) -> BTreeMap<String, u64> {
    let share =
        |&mv: &G::Move| (position.write_move(mv, Notation::Native, rules), count(&position.play(mv), depth - 1));
    if depth == 0 { BTreeMap::new() } else { position.legal_moves().par_iter().map(share).collect() }
}

/// A position, and its counts by depth.
#[derive(Clone, Debug)]
pub struct PerftCase {
    /// The position.
    pub entry: SuiteEntry,
    expected: BTreeMap<Ply, u64>,
    depth: Ply,
}

/// A count that differs from the suite's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// At which depth.
    pub depth: Ply,
    /// The suite's count.
    pub expected: u64,
    /// Ours.
    pub counted: u64,
}

/// What counting a [`PerftCase`] showed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PerftResult {
    /// The greatest depth that was counted.
    pub depth: Ply,
    /// The count there.
    pub nodes: u64,
    /// How many of the suite's counts were checked.
    pub checked: usize,
    /// Those that were wrong.
    pub mismatches: Vec<Mismatch>,
}

impl PerftCase {
    /// Reads counts written as `;D1 20 ;D2 400`, or as bare numbers from depth 1 on. The position will be
    /// counted to `depth`, or else to the deepest of those.
    pub fn new(entry: SuiteEntry, depth: Option<Ply>) -> Result<Self, ReadError> {
        let is_number = |word: &&String| word.bytes().all(|byte| byte.is_ascii_digit());
        let words =
            entry.operations.iter().flat_map(|operation| std::iter::once(&operation.opcode).chain(&operation.operands));
        let bare = (1..).zip(words.take_while(is_number).cloned());
        let named =
            entry.operations.iter().filter_map(|operation| Some((operation.perft_depth()?, number_of(operation))));
        let mut expected = BTreeMap::new();
        for (depth, text) in bare.chain(named) {
            let count =
                text.parse().map_err(|_| entry.place.fault(format!("D{depth}: {} is not a count", quote(&text))))?;
            if depth > MAX_PERFT_DEPTH {
                return Err(entry.place.fault(format!("D{depth} is deeper than {MAX_PERFT_DEPTH}")));
            }
            if expected.insert(depth, count).is_some_and(|earlier| earlier != count) {
                return Err(entry.place.fault(format!("D{depth} is given twice, with different counts")));
            }
        }
        let depth = depth.or(expected.keys().next_back().copied());
        let depth = depth.ok_or_else(|| entry.place.fault("it has no count, and no depth is given"))?;
        Ok(Self { entry, expected, depth })
    }

    /// Counts the tree, and checks each of the suite's counts that is no deeper.
    pub fn run(&self) -> PerftResult {
        let depth = self.depth;
        let count = |depth| with_game!(self.entry.game, G => count(&self.entry.board::<G>(), depth));
        let nodes = count(depth);
        let check =
            |(&at, &expected)| Mismatch { depth: at, expected, counted: if at == depth { nodes } else { count(at) } };
        let checks = self.expected.range(..=depth);
        let (checked, mismatches) =
            (checks.clone().count(), checks.map(check).filter(|check| check.counted != check.expected));
        PerftResult { depth, nodes, checked, mismatches: mismatches.collect() }
    }
}

/// The first operand, joined with the groups of three digits that commas or spaces have parted from it.
fn number_of(operation: &Operation) -> String {
    let is_group = |word: &&String| word.len() == 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    let Some((first, rest)) = operation.operands.split_first() else { return String::new() };
    std::iter::once(first).chain(rest.iter().take_while(is_group)).map(String::as_str).collect()
}
