//! [`LANES`] neurons of the transformer, with all the weights into and out of them.
//!
//! A whole batch goes through one slice at a time, so that its weights and their gradient stay in the CPU's cache.
//! Threads take different slices, and so share no gradient. The loops over updates have no branch but their end, so
//! that the rows of many are fetched at once.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, i32x16, prelude::*};

use super::samples::{LONGEST_RUN, Sample, Samples, Updates};
use crate::game::Side;
use crate::memory;
use crate::nnue::{Block, HIDDEN_ONE, LANES, PAIRS, PLANE_FEATURES};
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
}

/// The sums of the transformer, clamped to 0..=[`HIDDEN_ONE`].
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct Clamped([u8; LANES]);

impl Clamped {
    #[inline(always)]
    fn of(sums: &Block) -> Self {
        let mut clamped = Self([0; LANES]);
        for (lane, &sum) in clamped.0.iter_mut().zip(&sums.0) {
            *lane = sum.clamp(0, HIDDEN_ONE as i16) as u8;
        }
        clamped
    }

    #[inline(always)]
    fn real(&self) -> Lanes {
        let mut lanes = Lanes::zeroed();
        for (lane, &sum) in lanes.0.iter_mut().zip(&self.0) {
            *lane = f32::from(sum) * (1.0 / HIDDEN_ONE as f32);
        }
        lanes
    }
}

/// The order of a slice's rows: the inputs, the biases, the output rows, and the factoriser. That has a row for each
/// plane of relations, which is added to that of every square, and with king buckets one for each feature, which is added
/// to that of every bucket. So each learns from the others' data.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub features: usize,
    pub first_relation: usize,
    pub inputs: usize,
    /// How many neurons read the transformer.
    pub outputs: usize,
    pub output_rows: usize,
    /// Whether they read it in pairs, as a head does. Both neurons of a pair then have its weights, and half its product.
    pub is_paired: bool,
}

impl Layout {
    pub fn relations(self) -> Range<usize> {
        self.first_relation..self.inputs
    }

    pub fn output_weights(self) -> Range<usize> {
        self.first_output()..self.first_factor()
    }

    pub fn first_output(self) -> usize {
        self.inputs + 1
    }

    pub fn first_factor(self) -> usize {
        self.first_output() + self.output_rows
    }

    pub fn rows(self) -> usize {
        self.first_feature_factor() + if self.first_relation > self.features { self.features } else { 0 }
    }

    pub fn first_feature_factor(self) -> usize {
        self.first_factor() + self.relations().len() / PLANE_FEATURES
    }

    /// The factoriser's row for a row of the transformer.
    #[inline(always)]
    pub fn factor(self, row: usize) -> Option<usize> {
        if row < self.first_relation {
            (self.first_relation > self.features).then(|| self.first_feature_factor() + row % self.features)
        } else {
            (row < self.inputs).then(|| self.first_factor() + (row - self.first_relation) / PLANE_FEATURES)
        }
    }

    /// How many of a row's numbers a network's file has.
    pub fn stored_lanes(self, row: usize) -> usize {
        if self.is_paired && self.output_weights().contains(&row) { PAIRS } else { LANES }
    }

    /// What each clamped sum is multiplied by to give its activation.
    #[inline(always)]
    fn partners(self, hidden: &Lanes) -> Lanes {
        if self.is_paired { Lanes(std::array::from_fn(|lane| 0.5 * hidden.0[lane ^ PAIRS])) } else { *hidden }
    }

    #[inline(always)]
    fn activations(self, hidden: &Lanes) -> Lanes {
        hidden.zip(&self.partners(hidden), |a, b| a * b)
    }

    /// The row through which a side's sums reach a sample's first output. Those of the others follow at every second.
    #[inline(always)]
    fn output_row(self, sample: Sample, side: Side) -> usize {
        self.first_output() + 2 * usize::from(sample.output_bucket) * self.outputs + usize::from(side != sample.mover)
    }
}

/// Weights, and the optimiser's two running means for each.
#[derive(Clone, Debug)]
pub struct Slice {
    pub layout: Layout,
    /// Whether the relation inputs reach it.
    pub has_relations: bool,
    pub weights: Vec<Lanes>,
    pub means: Vec<Lanes>,
    pub squares: Vec<Lanes>,
    /// For each side, the clamped sums of each sample in the last forward pass.
    hidden: [Vec<Clamped>; 2],
}

impl Slice {
    pub fn zeroed(layout: Layout, has_relations: bool) -> Self {
        let (zeros, hidden) = (vec![Lanes::zeroed(); layout.rows()], Default::default());
        Self { layout, has_relations, weights: zeros.clone(), means: zeros.clone(), squares: zeros, hidden }
    }

    /// Whether a network's file has its part of a row.
    pub fn has_row(&self, row: usize) -> bool {
        self.has_relations || !self.layout.relations().contains(&row)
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
        if self.layout.relations().contains(&row) {
            block.0.iter_mut().for_each(|weight| *weight = (*weight).clamp(i8::MIN.into(), i8::MAX.into()));
        }
        block
    }

    /// The output rows, rounded as they will be for the engine, so that the other weights learn to make up for that.
    fn rounded_outputs(&self, output_one: f32) -> Vec<Lanes> {
        let rows = &self.weights[self.layout.output_weights()];
        rows.iter().map(|row| Lanes(row.0.map(|weight| (weight * output_one).round() / output_one))).collect()
    }

    /// Adds this slice's part to each output of each sample. `used` has the batch's rows, and `quantised` is room for
    /// them as the engine will have them, which is half their size.
    #[inline(always)]
    pub fn forward<S: Simd>(
        &mut self,
        simd: S,
        batch: &Samples,
        (used, quantised): (&[usize], &mut [Block]),
        output_one: u16,
        outputs: &mut [f32],
    ) {
        for &row in used.iter().take_while(|&&row| row <= self.layout.inputs) {
            quantised[row] = self.quantise(simd, row);
        }
        for side in Side::BOTH {
            transform(&batch.updates[side], quantised, &mut self.hidden[side]);
        }
        let weights = self.rounded_outputs(output_one.into());
        let samples = batch.samples.iter().zip(self.hidden[0].iter().zip(&self.hidden[1]));
        for ((sample, (first, second)), outputs) in samples.zip(outputs.chunks_exact_mut(self.layout.outputs)) {
            let (first, second) = (self.layout.activations(&first.real()), self.layout.activations(&second.real()));
            let rows = Side::BOTH.map(|side| self.layout.output_row(*sample, side) - self.layout.first_output());
            for (number, output) in outputs.iter_mut().enumerate() {
                let ours = first.zip(&weights[rows[0] + 2 * number], |activation, weight| activation * weight);
                let theirs = second.zip(&weights[rows[1] + 2 * number], |activation, weight| activation * weight);
                *output += ours.zip(&theirs, |a, b| a + b).sum(simd);
            }
        }
    }

    /// Adds to `gradient`, given the `slopes` of the loss by each output of each sample of the last forward pass.
    ///
    /// A row that an update adds stays in the sums until the next refresh, and so gets the slopes of all those samples.
    /// Going backward, those are a running total.
    #[inline(always)]
    pub fn backward(&self, batch: &Samples, slopes: &[f32], gradient: &mut [Lanes]) {
        let mut totals = [Lanes::zeroed(); LONGEST_RUN];
        for side in Side::BOTH {
            for (samples, updates) in batch.updates[side].spans() {
                let mut total = Lanes::zeroed();
                for (number, kept) in samples.zip(&mut totals).rev() {
                    // The CPU does not foresee reads that go backward in short spans.
                    self.hidden[side].get(number + 2 * LONGEST_RUN).inspect(|&later| memory::prefetch(later));
                    let slopes = &slopes[number * self.layout.outputs..][..self.layout.outputs];
                    let first = self.layout.output_row(batch.samples[number], side);
                    total.add(&self.through_outputs(&self.hidden[side][number], first, slopes, gradient), 2.0);
                    *kept = total;
                }
                for update in updates {
                    let total = &totals[usize::from(update.place) % LONGEST_RUN];
                    gradient[usize::from(update.row)].add(total, update.sign.into());
                }
            }
        }
    }

    /// Adds the gradient of the output rows from `first` on, and returns half the slopes by the sums.
    #[inline(always)]
    fn through_outputs(&self, hidden: &Clamped, first: usize, slopes: &[f32], gradient: &mut [Lanes]) -> Lanes {
        let (hidden, mut back) = (hidden.real(), Lanes::zeroed());
        let activations = self.layout.activations(&hidden);
        for (number, &slope) in slopes.iter().enumerate() {
            gradient[first + 2 * number].add(&activations, slope);
            back.add(&self.weights[first + 2 * number], slope);
        }
        let unclamped = back.zip(&self.layout.partners(&hidden), |a, b| a * b);
        unclamped.zip(&hidden, |slope, hidden| if hidden > 0.0 && hidden < 0.999 { slope } else { 0.0 })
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

/// Finds one side's clamped sums for each sample.
#[inline(always)]
fn transform(updates: &Updates, rows: &[Block], hidden: &mut Vec<Clamped>) {
    let mut kept = [Block::zeroed(); LONGEST_RUN];
    hidden.clear();
    for (samples, updates) in updates.spans() {
        let mut sums = Block::zeroed();
        for update in updates {
            for (sum, weight) in sums.0.iter_mut().zip(&rows[usize::from(update.row)].0) {
                *sum = sum.wrapping_add(weight.wrapping_mul(update.sign.into()));
            }
            kept[usize::from(update.place) % LONGEST_RUN] = sums;
        }
        for sums in &kept[..samples.len()] {
            hidden.push(Clamped::of(sums));
        }
    }
}
