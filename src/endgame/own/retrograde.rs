//! Retrograde analysis: working back from the mates, one ply at a time.
//!
//! A position before a loss in `n` plies is a win in `n + 1`. One before a win is only suspect, and is lost once all
//! its moves prove to lead to wins. Looking at its moves again is slower than counting them down, but symmetry
//! cannot upset it. What is left open at the end is drawn.

use std::path::Path;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

use rayon::prelude::*;

use super::file::{self, BLOCK, TableError, decode, encode};
use super::shelf::title;
use super::{Layout, Retrograde, Shelf};
use crate::endgame::Distance;
use crate::game::{MoveClass, Ply};
use crate::memory::Zeroed;

/// The states of a cell besides the code of a win or a loss. A win's code may still fall, until its ply is reached.
const OPEN: u16 = 0;
/// Open, but a change of material secures the draw.
const SAFE: u16 = u16::MAX - 2;
const SUSPECT: u16 = u16::MAX - 1;
const UNUSED: u16 = u16::MAX;

/// The bytes that making a table takes: a cell for each entry, and room for the packed file.
pub fn memory_needed<G: Retrograde>(material: G::Material) -> u64 {
    G::layout(material).entries() * (size_of::<AtomicU16>() as u64 + 1)
}

/// Makes a table and writes it to `path`. Those it depends on must be on `shelf`. Each ply is told to `progress`.
pub fn generate<G: Retrograde>(
    material: G::Material,
    shelf: &Shelf<G>,
    path: &Path,
    progress: impl Fn(Ply),
) -> Result<(), TableError> {
    let layout = G::layout(material);
    let cells = Zeroed::new(layout.entries() * size_of::<AtomicU16>() as u64)?;
    let analysis = Analysis { layout, shelf, cells: &cells, highest: AtomicU16::new(0) };
    analysis.sweep(|_| true, |index, _| analysis.begin(index))?;
    let mut code = encode(Distance::Loss(0));
    // Suspects are judged in the sweep after the one that finds them.
    while code <= analysis.highest.load(Relaxed) + 1 {
        progress(decode(code).plies());
        let judges = matches!(decode(code), Distance::Loss(_));
        analysis.sweep(
            |cell| cell == code || (judges && cell == SUSPECT),
            |index, cell| analysis.step(index, cell, code),
        )?;
        code += 1;
    }
    let stored = |index: usize| match cells[index].load(Relaxed) {
        UNUSED => None,
        SAFE => Some(OPEN),
        code => Some(code),
    };
    Ok(file::write(path, &title::<G>(material), cells.len(), stored)?)
}

struct Analysis<'a, G: Retrograde> {
    layout: G::Layout,
    shelf: &'a Shelf<G>,
    cells: &'a [AtomicU16],
    /// The highest code given so far.
    highest: AtomicU16,
}

impl<G: Retrograde> Analysis<'_, G> {
    /// Does `job` on each wanted cell, in parallel.
    fn sweep(
        &self,
        is_wanted: impl Fn(u16) -> bool + Sync,
        job: impl Fn(usize, u16) -> Result<(), TableError> + Sync,
    ) -> Result<(), TableError> {
        self.cells.par_chunks(BLOCK).enumerate().try_for_each(|(number, cells)| {
            let cells = (number * BLOCK..).zip(cells.iter().map(|cell| cell.load(Relaxed)));
            cells.filter(|&(_, cell)| is_wanted(cell)).try_for_each(|(index, cell)| job(index, cell))
        })
    }

    fn note(&self, code: u16) -> u16 {
        if code > self.highest.load(Relaxed) {
            self.highest.fetch_max(code, Relaxed);
        }
        code
    }

    /// The best that a change of material brings, and whether there is any other move.
    fn conversions(&self, position: &G) -> Result<(Option<Distance>, bool), TableError> {
        let (mut best, mut has_others) = (Ok(None), false);
        position.generate(MoveClass::All, |mv| match &best {
            _ if !position.converts(mv) => has_others = true,
            Ok(known) => best = self.shelf.distance(&position.play(mv)).map(|next| Some(next.before()).max(*known)),
            Err(_) => {}
        });
        Ok((best?, has_others))
    }

    /// Gives a cell what is known without the rest of the table.
    fn begin(&self, index: usize) -> Result<(), TableError> {
        let Some(position) = self.layout.used(index) else {
            self.cells[index].store(UNUSED, Relaxed);
            return Ok(());
        };
        let cell = match self.conversions(&position)? {
            (None | Some(Distance::Loss(_)), true) => OPEN,
            (best, _) => match best.unwrap_or_else(|| Distance::at_end(&position)) {
                Distance::Draw => SAFE,
                decided => self.note(encode(decided)),
            },
        };
        self.cells[index].store(cell, Relaxed);
        Ok(())
    }

    /// Judges a suspect, and passes a result whose turn has come on to the positions before it.
    fn step(&self, index: usize, mut cell: u16, code: u16) -> Result<(), TableError> {
        let Some(position) = self.layout.position(index) else { return Ok(()) };
        if cell == SUSPECT {
            cell = self.judge(&position, code)?;
            // Another thread may have found a win here meanwhile, and then the verdict was open.
            let _ = self.cells[index].compare_exchange(SUSPECT, cell, Relaxed, Relaxed);
        }
        if cell != code {
            return Ok(());
        }
        if let Distance::Loss(_) = decode(code) {
            let win = self.note(code + 1);
            let improves = |cell| matches!(cell, OPEN | SAFE | SUSPECT) || (cell > win && is_win(cell));
            self.mark_predecessors(&position, improves, win);
        } else {
            self.mark_predecessors(&position, |cell| cell == OPEN, SUSPECT);
        }
        Ok(())
    }

    /// Within a sweep all threads write the same mark, so they need not agree on who does.
    fn mark_predecessors(&self, position: &G, applies: impl Fn(u16) -> bool, mark: u16) {
        self.layout.predecessors(position, |index| {
            if applies(self.cells[index].load(Relaxed)) {
                self.cells[index].store(mark, Relaxed);
            }
        });
    }

    /// A loss if every move within the table leads to a win that is settled, as those below `code` are.
    fn judge(&self, position: &G, code: u16) -> Result<u16, TableError> {
        let (mut can_resist, mut can_convert) = (false, false);
        position.generate(MoveClass::All, |mv| {
            if position.converts(mv) {
                can_convert = true;
            } else if !can_resist {
                let cell = self.layout.index(&position.play(mv)).map_or(OPEN, |index| self.cells[index].load(Relaxed));
                can_resist = !(cell < code && is_win(cell));
            }
        });
        if can_resist {
            return Ok(OPEN);
        }
        let conversion = if can_convert { self.conversions(position)?.0 } else { None };
        Ok(self.note(conversion.map_or(code, encode).max(code)))
    }
}

fn is_win(cell: u16) -> bool {
    cell < SAFE && matches!(decode(cell), Distance::Win(_))
}
