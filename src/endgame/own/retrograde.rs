//! Retrograde analysis: working back from the mates, one ply at a time.
//!
//! A position before a loss in `n` plies is a win in `n + 1`. One before a win has one move fewer to hope for, and is
//! lost when none is left. What is still open at the end is drawn.

use std::path::Path;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use rayon::prelude::*;

use super::block::{BLOCK, decode, encode};
use super::file;
use super::{Layout, Retrograde, TableError, TableSet};
use crate::endgame::Distance;
use crate::game::Ply;
use crate::memory::{self, Zeroed};

// A cell below `OPEN` is the code of a win or a loss. A win's code may still fall, until its ply is reached.

/// Added to the number of moves that are not yet known to lose.
const OPEN: u16 = 1 << 14;
/// Added to an open cell if some moves change the material, and all those lose.
const LOSES_ELSEWHERE: u16 = 1 << 13;
/// Added to the code of a position that has no move within the table.
const FIXED: u16 = 1 << 15;
const UNUSED: u16 = u16::MAX;

/// So many cells in a row share a note of their highest code, which lets late plies skip nearly all of a table.
const RUN: usize = 256;

/// News of a table in the making.
#[derive(Clone, Copy, Debug)]
pub enum GenerationStage {
    /// So many more entries have had their first look, which is about half the work.
    Begun(u64),
    /// The results of this many plies are being passed on.
    Ply(Ply),
    /// The file is being packed.
    Packing,
}

/// The bytes that making a table takes: a cell for each entry, and room for the packed file.
pub fn memory_needed<G: Retrograde>(material: G::Material) -> u64 {
    G::layout(material).entries() * (size_of::<AtomicU16>() as u64 + 1)
}

/// Makes a table and writes it to `path`. Those it depends on must be in `table_set`.
pub fn generate<G: Retrograde>(
    material: G::Material,
    table_set: &TableSet<G>,
    path: &Path,
    progress: impl Fn(GenerationStage) + Sync,
) -> Result<(), TableError> {
    let layout = G::layout(material);
    let cells = Zeroed::<AtomicU16>::new(layout.entries() * size_of::<AtomicU16>() as u64)?;
    let highest = cells.chunks(RUN).map(|_| AtomicU16::new(0)).collect();
    let analysis = RetrogradeAnalysis { layout, table_set, cells: &cells, highest };
    cells.par_chunks(BLOCK).enumerate().try_for_each(|(number, block)| {
        progress(GenerationStage::Begun(block.len() as u64));
        (number * BLOCK..).take(block.len()).try_for_each(|index| analysis.begin(index))
    })?;
    let mut code = encode(Distance::Loss(0));
    while (0..analysis.highest.len()).any(|run| analysis.may_hold(run, code)) {
        progress(GenerationStage::Ply(decode(code).plies()));
        let runs = (0..analysis.highest.len()).into_par_iter().filter(|&run| analysis.may_hold(run, code));
        runs.try_for_each_init(Vec::new, |parents, run| analysis.step_back(run, code, parents))?;
        code += 1;
    }
    progress(GenerationStage::Packing);
    let stored = |index: usize| match cells[index].load(Relaxed) {
        UNUSED => None,
        OPEN..FIXED => Some(encode(Distance::Draw)),
        cell => Some(cell & !FIXED),
    };
    Ok(file::write::<G>(path, material, cells.len(), stored)?)
}

struct RetrogradeAnalysis<'a, G: Retrograde> {
    layout: G::Layout,
    table_set: &'a TableSet<G>,
    cells: &'a [AtomicU16],
    /// For each run of cells, the highest code given in it so far.
    highest: Vec<AtomicU16>,
}

impl<G: Retrograde> RetrogradeAnalysis<'_, G> {
    fn may_hold(&self, run: usize, code: u16) -> bool {
        self.highest[run].load(Relaxed) >= code
    }

    #[inline]
    fn decide(&self, index: usize, cell: u16) {
        self.cells[index].store(cell, Relaxed);
        if !self.may_hold(index / RUN, cell & !FIXED) {
            self.highest[index / RUN].fetch_max(cell & !FIXED, Relaxed);
        }
    }

    /// The best that a change of material brings, and how many other moves there are.
    #[inline]
    fn conversions(&self, position: &G) -> Result<(Option<Distance>, u16), TableError> {
        let (mut best, mut lacking) = (None, None);
        let others = position.conversions(|next| match self.table_set.get(next) {
            Some(distance) => best = best.max(Some(distance.before())),
            None => lacking = next.material(),
        });
        lacking.map_or(Ok((best, others as u16)), |material| Err(TableError::Missing(material.to_string())))
    }

    /// Gives a cell what is known without the rest of the table.
    #[inline]
    fn begin(&self, index: usize) -> Result<(), TableError> {
        let leave = |cell| self.cells[index].store(cell, Relaxed);
        let Some(position) = &self.layout.position(index) else {
            leave(UNUSED);
            return Ok(());
        };
        match self.conversions(position)? {
            (best, 0) => self.decide(index, FIXED + encode(best.unwrap_or_else(|| Distance::at_end(position)))),
            (Some(win @ Distance::Win(_)), _) => self.decide(index, encode(win)),
            // The drawing move is one that never turns out to lose.
            (Some(Distance::Draw), moves) => leave(OPEN + moves + 1),
            (Some(Distance::Loss(_)), moves) => leave(OPEN + LOSES_ELSEWHERE + moves),
            (None, moves) => leave(OPEN + moves),
        }
        Ok(())
    }

    /// Passes the results in a run that have this code on to the positions before them. Those lie all over the
    /// table, so they are gathered in `parents` first, while their cells are fetched.
    fn step_back(&self, run: usize, code: u16, parents: &mut Vec<usize>) -> Result<(), TableError> {
        parents.clear();
        for (index, cell) in (run * RUN..).zip(self.cells[run * RUN..].iter().take(RUN)) {
            if cell.load(Relaxed) & !FIXED == code {
                self.layout.predecessors(index, |parent| {
                    memory::prefetch(&self.cells[parent]);
                    parents.push(parent);
                });
            }
        }
        if let Distance::Win(_) = decode(code) {
            return parents.iter().try_for_each(|&parent| self.lose_hope(parent, code + 1));
        }
        // All threads write the same code, so they need not agree on who does.
        let improves = |&&parent: &&usize| (code + 2..FIXED).contains(&self.cells[parent].load(Relaxed));
        parents.iter().filter(improves).for_each(|&parent| self.decide(parent, code + 1));
        Ok(())
    }

    /// Counts off a move that loses with this code.
    #[inline]
    fn lose_hope(&self, index: usize, mut loss: u16) -> Result<(), TableError> {
        if !(OPEN..FIXED).contains(&self.cells[index].load(Relaxed)) {
            return Ok(());
        }
        let cell = self.cells[index].fetch_sub(1, Relaxed) - 1;
        if cell == OPEN + LOSES_ELSEWHERE
            && let Some(position) = &self.layout.position(index)
        {
            loss = loss.max(self.conversions(position)?.0.map_or(0, encode));
        }
        if cell & !LOSES_ELSEWHERE == OPEN {
            self.decide(index, loss);
        }
        Ok(())
    }
}
