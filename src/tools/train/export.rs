//! Samples for a trainer outside Marid, such as one on a GPU. `docs/formats.md` gives the layout.

use std::io::{self, Write};
use std::iter::repeat_n;
use std::path::PathBuf;

use anyhow::Result;
use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::dataset::{self, DataBlock};
use super::samples::{self, Row, Samples};
use super::shuffle::is_held_out;
use super::targets::Targets;
use crate::nnue::Shape;
use crate::search::Searchable;

/// Fills the slots that a position does not need.
const NO_INPUT: Row = Row::MAX;

/// A run of `export`.
#[derive(Debug)]
pub struct Export {
    /// Numbers the inputs.
    pub shape: Shape,
    /// A sample has room for so many inputs of each side.
    pub slots: usize,
    /// What a network should learn of a position.
    pub targets: Targets,
    /// Seeds the order.
    pub seed: u64,
}

impl Export {
    /// Writes what an epoch of `train` would learn from to standard output, with the blocks in random order.
    pub fn run<G: Searchable>(&self, data: &[PathBuf]) -> Result<()> {
        samples::check_rows::<G>(&self.shape)?;
        let (mut blocks, mut rng) = (dataset::index::<G>(data)?, Rng::with_seed(self.seed));
        rng.shuffle(&mut blocks);
        let seeded: Vec<_> = blocks.iter().map(|block| (block, rng.fork())).collect();
        seeded.into_par_iter().try_for_each_init(Vec::new, |words, (block, rng)| {
            words.clear();
            self.push_block(block, rng, words)?;
            Ok(io::stdout().write_all(words.as_flattened())?)
        })
    }

    fn push_block<G: Searchable>(
        &self,
        block: &DataBlock<'_, G>,
        mut rng: Rng,
        words: &mut Vec<[u8; 2]>,
    ) -> Result<()> {
        let (mut alone, level) = (Samples::default(), Level::new());
        block.visit(&mut |hash, game| {
            let targets = if is_held_out(hash) { return } else { self.targets.of(game) };
            for target in targets {
                alone.clear();
                dispatch!(level, _ => alone.push_run(&self.shape, &[target], rng.bool()));
                self.push_sample(&alone, words);
            }
        })
    }

    /// Adds the position of a run of one, if its inputs fit the slots.
    fn push_sample(&self, Samples { samples, updates }: &Samples, words: &mut Vec<[u8; 2]>) {
        let sample = samples[0];
        // The first update adds the biases.
        let sides = [sample.mover, !sample.mover].map(|side| &updates[side].all[1..]);
        if sides.iter().any(|inputs| inputs.len() > self.slots) {
            return;
        }
        let target = (sample.target * f32::from(u16::MAX)).round() as u16;
        words.extend([target, sample.output_bucket.into()].map(u16::to_le_bytes));
        for inputs in sides {
            words.extend(inputs.iter().map(|input| input.row.to_le_bytes()));
            words.extend(repeat_n(NO_INPUT.to_le_bytes(), self.slots - inputs.len()));
        }
    }
}
