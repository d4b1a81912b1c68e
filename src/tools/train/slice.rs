//! [`LANES`] neurons of the transformer, with all the weights into and out of them.
//!
//! A whole batch goes through one slice at a time, so that its weights and their gradient stay in the CPU's cache.
//! Threads take different slices, and so share no gradient.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i32x16, prelude::*};

use super::samples::{LONGEST_RUN, Row, Sample, Samples, Update};
use crate::game::Side;
use crate::nnue::{Block, Change, HIDDEN_ONE, LANES};
use crate::tools::adam::AdamStep;

/// A number for each neuron of a slice.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    fn zip(mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, &theirs)| *mine = operation(*mine, theirs));
        self
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, factor: f32) {
        *self = self.zip(other, |mine, theirs| mine + theirs * factor);
    }

    #[inline(always)]
    fn sum<S: Simd>(&self, simd: S) -> f32 {
        let mut total = f32x16::from_slice(simd, &self.0[..16]);
        for part in self.0[16..].chunks_exact(16) {
            total += f32x16::from_slice(simd, part);
        }
        total.reduce_sum()
    }

    /// The sums of the transformer, clamped to 0..1.
    #[inline(always)]
    fn clamped(sums: &Block) -> Self {
        let mut lanes = Self::zeroed();
        for (lane, &sum) in lanes.0.iter_mut().zip(&sums.0) {
            *lane = f32::from(sum.clamp(0, HIDDEN_ONE as i16)) * (1.0 / HIDDEN_ONE as f32);
        }
        lanes
    }
}

/// The order of a slice's rows: the inputs, the biases, the output rows, and with king buckets the factoriser. That
/// has a row for each feature, which is added to that of every bucket, so that each learns from the others' data.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub features: usize,
    pub inputs: usize,
    /// How many neurons read the transformer.
    pub outputs: usize,
    pub output_rows: usize,
}

impl Layout {
    pub fn first_output(self) -> usize {
        self.inputs + 1
    }

    pub fn first_factor(self) -> usize {
        self.first_output() + self.output_rows
    }

    pub fn rows(self) -> usize {
        self.first_factor() + if self.inputs > self.features { self.features } else { 0 }
    }

    /// The factoriser's row for a row of the transformer.
    #[inline(always)]
    pub fn factor(self, row: usize) -> Option<usize> {
        (self.inputs > self.features && row < self.inputs).then(|| self.first_factor() + row % self.features)
    }

    /// The row through which a side's sums reach a sample's first output. Those of the others follow at every second.
    #[inline(always)]
    fn output_row(self, sample: &Sample, side: Side) -> usize {
        self.first_output() + 2 * usize::from(sample.output_bucket) * self.outputs + usize::from(side != sample.mover)
    }
}

/// Weights, and the optimiser's two running means for each.
#[derive(Clone, Debug)]
pub struct Slice {
    pub layout: Layout,
    pub weights: Vec<Lanes>,
    pub means: Vec<Lanes>,
    pub squares: Vec<Lanes>,
    /// The transformer's rows as the engine will have them. The forward pass uses these, which are half the size.
    quantised: Vec<Block>,
}

impl Slice {
    pub fn zeroed(layout: Layout) -> Self {
        let (zeros, quantised) = (vec![Lanes::zeroed(); layout.rows()], vec![Block::zeroed(); layout.first_output()]);
        Self { layout, weights: zeros.clone(), means: zeros.clone(), squares: zeros, quantised }
    }

    /// A row of the transformer as the engine will have it.
    #[inline(always)]
    pub fn quantise<S: Simd>(&self, simd: S, row: usize) -> Block {
        let (mut weights, mut block) = (self.weights[row], Block::zeroed());
        if let Some(factor) = self.layout.factor(row) {
            weights.add(&self.weights[factor], 1.0);
        }
        for (integers, weights) in block.0.chunks_exact_mut(32).zip(weights.0.chunks_exact(32)) {
            let low = (f32x16::from_slice(simd, &weights[..16]) * HIDDEN_ONE as f32).round_ties_even();
            let high = (f32x16::from_slice(simd, &weights[16..]) * HIDDEN_ONE as f32).round_ties_even();
            low.to_int::<i32x16<S>>().saturating_narrow(high.to_int::<i32x16<S>>()).store_slice(integers);
        }
        block
    }

    /// Adds this slice's part to each output of each sample. `used` has the batch's rows.
    #[inline(always)]
    pub fn forward<S: Simd>(&mut self, simd: S, batch: &Samples, used: &[usize], outputs: &mut [f32]) {
        for &row in used.iter().take_while(|&&row| row <= self.layout.inputs) {
            self.quantised[row] = self.quantise(simd, row);
        }
        for side in Side::BOTH {
            let (mut sums, mut rows) = (Block::zeroed(), batch.rows[side].as_slice());
            for (sample, outputs) in batch.samples.iter().zip(outputs.chunks_exact_mut(self.layout.outputs)) {
                self.accumulate(&mut sums, sample.updates[side], &mut rows);
                let (hidden, first) = (Lanes::clamped(&sums), self.layout.output_row(sample, side));
                let squared = hidden.zip(&hidden, |a, b| a * b);
                for (number, output) in outputs.iter_mut().enumerate() {
                    *output += squared.zip(&self.weights[first + 2 * number], |a, b| a * b).sum(simd);
                }
            }
        }
    }

    /// Takes an update's rows from the front of `rows`, applies them, and returns them.
    #[inline(always)]
    fn accumulate<'a>(&self, sums: &mut Block, update: Update, rows: &mut &'a [Row]) -> (&'a [Row], &'a [Row]) {
        let (added, rest) = rows.split_at(update.added.into());
        let removed;
        (removed, *rows) = rest.split_at(update.removed.into());
        if update.is_refresh {
            *sums = Block::zeroed();
        }
        for &row in added {
            sums.apply(&self.quantised[usize::from(row)], Change::Added);
        }
        for &row in removed {
            sums.apply(&self.quantised[usize::from(row)], Change::Removed);
        }
        (added, removed)
    }

    /// Adds to `gradient`, given the `slopes` of the loss by each output of each sample.
    ///
    /// A row that an update adds stays in the sums until the next refresh, and so gets the slopes of all those samples.
    /// Going backward, those are a running total.
    #[inline(always)]
    pub fn backward(&self, batch: &Samples, slopes: &[f32], gradient: &mut [Lanes]) {
        let mut trace = [(Block::zeroed(), (&[][..], &[][..])); LONGEST_RUN];
        for side in Side::BOTH {
            let (mut rows, mut done) = (batch.rows[side].as_slice(), 0);
            for run in batch.samples.chunk_by(|_, next| !next.updates[side].is_refresh) {
                let mut sums = Block::zeroed();
                for (sample, step) in run.iter().zip(&mut trace) {
                    step.1 = self.accumulate(&mut sums, sample.updates[side], &mut rows);
                    step.0 = sums;
                }
                let mut total = Lanes::zeroed();
                for (place, (sample, (sums, (added, removed)))) in run.iter().zip(&trace).enumerate().rev() {
                    let slopes = &slopes[(done + place) * self.layout.outputs..][..self.layout.outputs];
                    total.add(&self.through_outputs(sums, self.layout.output_row(sample, side), slopes, gradient), 2.0);
                    for &row in *added {
                        gradient[usize::from(row)].add(&total, 1.0);
                    }
                    for &row in *removed {
                        gradient[usize::from(row)].add(&total, -1.0);
                    }
                }
                done += run.len();
            }
        }
    }

    /// Adds the gradient of the output rows from `first` on, and returns half the slopes by the sums.
    #[inline(always)]
    fn through_outputs(&self, sums: &Block, first: usize, slopes: &[f32], gradient: &mut [Lanes]) -> Lanes {
        let (hidden, mut back) = (Lanes::clamped(sums), Lanes::zeroed());
        let squared = hidden.zip(&hidden, |a, b| a * b);
        for (number, &slope) in slopes.iter().enumerate() {
            gradient[first + 2 * number].add(&squared, slope);
            back.add(&self.weights[first + 2 * number], slope);
        }
        back.zip(&hidden, |back, hidden| if hidden < 0.999 { back * hidden } else { 0.0 })
    }

    /// Moves the `used` rows, which are in order, and leaves their gradient zero again.
    #[inline(always)]
    pub fn descend(&mut self, step: AdamStep, used: &[usize], gradient: &mut [Lanes]) {
        for &row in used {
            let slopes = std::mem::replace(&mut gradient[row], Lanes::zeroed());
            if let Some(factor) = self.layout.factor(row) {
                gradient[factor].add(&slopes, 1.0);
            }
            let (mut weights, mut means, mut squares) = (self.weights[row], self.means[row], self.squares[row]);
            step.apply(&mut weights.0, &mut means.0, &mut squares.0, &slopes.0);
            (self.weights[row], self.means[row], self.squares[row]) = (weights, means, squares);
        }
    }
}
