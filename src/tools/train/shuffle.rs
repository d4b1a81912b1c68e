//! One pass over the data, in random order.
//!
//! Blocks are read in random order from all the files into a buffer of a fixed size, and batches are drawn from all
//! over that buffer.

use anyhow::Result;
use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::dataset::DataBlock;
use super::samples::{LONGEST_RUN, Samples};
use super::targets::Targets;
use crate::nnue::Shape;
use crate::search::Searchable;

/// The positions that the buffer holds, in 300 MB, or twice that with relation inputs.
const BUFFER_POSITIONS: usize = 4 << 20;
/// Positions that stand alone take more room, so there are no more runs than this.
const BUFFER_RUNS: usize = 1 << 20;
/// Longer runs are quicker, but a batch of too few games points the wrong way.
const RUNS_IN_A_BATCH: usize = 2048;
/// One game in this many is held out, picked by its hash so that it stays so as the data grows.
const HELD_OUT_ONE_IN: u32 = 64;

pub fn is_held_out(game: u32) -> bool {
    game.is_multiple_of(HELD_OUT_ONE_IN)
}

pub struct Shuffle<'a, G: Searchable> {
    shape: &'a Shape,
    /// About how many positions a batch has.
    batch: usize,
    targets: Targets,
    rng: Rng,
    unread: Vec<&'a DataBlock<'a, G>>,
    runs: Vec<Samples>,
    /// Of the positions: how many are in the buffer, and how many have left it.
    buffered: usize,
    pub drawn: usize,
    /// Of the bytes: how many have been read, and how many there are.
    bytes: [u64; 2],
}

impl<'a, G: Searchable> Shuffle<'a, G> {
    pub fn new(blocks: &'a [DataBlock<'a, G>], shape: &'a Shape, batch: usize, targets: Targets, mut rng: Rng) -> Self {
        let (mut unread, bytes) = (Vec::from_iter(blocks), [0, blocks.iter().map(DataBlock::bytes).sum()]);
        rng.shuffle(&mut unread);
        Self { shape, batch, targets, rng, unread, runs: Vec::new(), buffered: 0, drawn: 0, bytes }
    }

    /// About what share of the positions has been drawn.
    pub fn progress(&self) -> f32 {
        self.drawn as f32 / (self.drawn + self.buffered).max(1) as f32 * self.bytes[0] as f32 / self.bytes[1] as f32
    }

    /// Refills `batch`, and tells whether there were any positions left.
    pub fn next_batch(&mut self, batch: &mut Samples) -> Result<bool> {
        while self.buffered < BUFFER_POSITIONS && self.runs.len() < BUFFER_RUNS && !self.unread.is_empty() {
            self.read_more()?;
        }
        // A last batch of a few positions would take as long a step as any.
        let size = if self.buffered < self.batch * 3 / 2 { self.buffered } else { self.batch };
        let (mut runs, mut positions) = (Vec::new(), 0);
        while positions < size {
            runs.push(self.runs.swap_remove(self.rng.usize(..self.runs.len())));
            positions += runs[runs.len() - 1].samples.len();
        }
        runs.sort_by_cached_key(Samples::locality::<G>);
        batch.clear();
        runs.iter().for_each(|run| batch.append(run));
        (self.buffered, self.drawn) = (self.buffered - positions, self.drawn + positions);
        Ok(positions > 0)
    }

    fn read_more(&mut self) -> Result<()> {
        let blocks = self.unread.split_off(self.unread.len().saturating_sub(2 * rayon::current_num_threads()));
        self.bytes[0] += blocks.iter().map(|block| block.bytes()).sum::<u64>();
        let seeded: Vec<_> = blocks.into_iter().map(|block| (block, self.rng.fork())).collect();
        let read = seeded.into_par_iter().map(|(block, rng)| self.read_block(block, rng));
        for run in read.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            self.buffered += run.samples.len();
            self.runs.push(run);
        }
        Ok(())
    }

    fn read_block(&self, block: &DataBlock<'_, G>, mut rng: Rng) -> Result<Vec<Samples>> {
        let (mut runs, mut scratch, level) = (Vec::new(), Samples::default(), Level::new());
        let run_length = (self.batch / RUNS_IN_A_BATCH).clamp(1, LONGEST_RUN);
        block.visit(&mut |hash, game| {
            let targets = if is_held_out(hash) { return } else { self.targets.of(game) };
            // Each epoch cuts a game in other places.
            let (first, rest) = targets.split_at(rng.usize(..run_length).min(targets.len()));
            for run in rest.chunks(run_length).chain([first]).filter(|run| !run.is_empty()) {
                scratch.clear();
                dispatch!(level, _ => scratch.push_run(self.shape, run, rng.bool()));
                runs.push(scratch.clone());
            }
        })?;
        Ok(runs)
    }
}
