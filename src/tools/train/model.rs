//! A network in floating point with the optimiser's state, and the way to and from its file.

use std::iter::zip;

use anyhow::{Result, ensure};
use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::head::Head;
use super::samples;
use super::slice::{Layout, Slice};
use crate::nnue::{
    FeatureSet, HIDDEN_ONE, LANES, MAX_OUTPUT_WEIGHT, Nnue, PLANE_FEATURES, Reader, Shape, WEIGHT_BITS, file,
};
use crate::tools::adam::Adam;

/// Keeps weights within what quantising allows, and the transformer's sums far from overflowing.
const WEIGHT_LIMIT: f32 = MAX_OUTPUT_WEIGHT as f32 / (1 << WEIGHT_BITS) as f32;
/// Output weights are stored as finely as their largest allows, up to this.
const FINEST_OUTPUT_ONE: f32 = 1024.0;

#[derive(Clone, Debug)]
pub struct Model {
    pub shape: Shape,
    pub layout: Layout,
    pub slices: Vec<Slice>,
    pub head: Head,
    /// The head's parameters for each output bucket in turn; and their two running means.
    pub heads: [Vec<f32>; 3],
    pub adam: Adam,
}

impl Model {
    fn zeroed<G: Nnue>(shape: Shape) -> Result<Self> {
        let (features, inputs) = (G::Features::FEATURES, shape.inputs::<G>());
        samples::check_rows::<G>(&shape)?;
        let (first_relation, outputs) = (shape.first_relation::<G>(), shape.outputs());
        let (output_rows, is_paired) = (shape.output_rows(), !shape.head.is_empty());
        let layout = Layout { features, first_relation, inputs, outputs, output_rows, is_paired };
        crate::memory::ensure_available((layout.rows() * shape.width * 16) as u64)?;
        let slice = |first_neuron| Slice::zeroed(layout, first_neuron < shape.relation_width());
        let (head, slices) = (Head::new(&shape), (0..shape.width).step_by(LANES).map(slice).collect());
        let heads = std::array::from_fn(|_| vec![0.0; shape.output_buckets * head.units(1).len()]);
        Ok(Self {
            shape,
            layout,
            slices,
            head,
            heads,
            adam: Adam { betas: [0.9, 0.999], limit: WEIGHT_LIMIT, steps: 0 },
        })
    }

    /// A model to start from, with all buckets alike.
    pub fn random<G: Nnue>(shape: Shape, rng: &mut Rng) -> Result<Self> {
        let mut model = Self::zeroed::<G>(shape)?;
        let (layout, spread) = (model.layout, 4.0 / (model.shape.width as f32).sqrt());
        for slice in &mut model.slices {
            for feature in 0..layout.features {
                slice.weights[layout.factor(feature).unwrap_or(feature)].0.fill_with(|| (rng.f32() - 0.5) * 0.06);
            }
            slice.weights[layout.inputs].0.fill(0.15);
            let outputs = &mut slice.weights[layout.output_weights()];
            // The two sides' rows start as opposites, as they will roughly end.
            for [mover, other] in outputs[..2 * layout.outputs].as_chunks_mut().0 {
                let weights: [f32; LANES] = std::array::from_fn(|_| (rng.f32() - 0.5) * spread);
                mover.0 = std::array::from_fn(|lane| weights[lane % layout.stored_lanes(layout.first_output())]);
                other.0 = mover.0.map(|weight| -weight);
            }
            (2 * layout.outputs..outputs.len()).for_each(|row| outputs[row] = outputs[row - 2 * layout.outputs]);
        }
        model.heads[0] = model.head.random(rng).repeat(model.shape.output_buckets);
        Ok(model)
    }

    /// The model of a network's file.
    pub fn from_network<G: Nnue>(bytes: &[u8]) -> Result<Self> {
        let (shape, numbers) = file::read::<G>(bytes)?;
        let (mut model, mut reader) = (Self::zeroed::<G>(shape)?, Reader(&numbers));
        for row in 0..model.layout.first_factor() {
            let unit = if row < model.layout.first_output() { HIDDEN_ONE } else { model.shape.output_one.into() };
            for slice in model.slices.iter_mut().filter(|slice| slice.has_row(row)) {
                let integers: Vec<i16> = reader.leb128(slice.layout.stored_lanes(row))?;
                slice.weights[row].0 =
                    std::array::from_fn(|lane| f32::from(integers[lane % integers.len()]) / unit as f32);
            }
        }
        let (integers, units) =
            (reader.leb128::<i32>(model.heads[0].len())?, model.head.units(model.shape.output_unit()));
        model.heads[0] =
            integers.iter().zip(units.iter().cycle()).map(|(&integer, unit)| integer as f32 / unit).collect();
        model.factorise();
        Ok(reader.finish().map(|()| model)?)
    }

    /// The same network with finer king buckets, or with relation inputs to more neurons, which count for nothing yet.
    /// Adam starts afresh.
    pub fn reshaped<G: Nnue>(self, shape: Shape) -> Result<Self> {
        if shape == self.shape {
            return Ok(self);
        }
        shape.check::<G>()?;
        ensure!(shape.relation_width() >= self.shape.relation_width(), "the network's relations reach more neurons");
        let mut buckets: Vec<(u8, u8)> = zip(shape.king_buckets.clone(), self.shape.king_buckets.clone()).collect();
        buckets.sort_unstable();
        buckets.dedup();
        ensure!(buckets.len() == shape.king_bucket_count(), "the network's king buckets can be split, but not joined");
        let mut model = Self::zeroed::<G>(shape)?;
        let (old, new) = (self.layout, model.layout);
        let first = |bucket: u8| usize::from(bucket) * old.features;
        let pieces = buckets.iter().map(|&(to, from)| (first(from)..first(from) + old.features, first(to)));
        let others = [
            (old.relations(), new.first_relation),
            (old.inputs..old.first_feature_factor(), new.inputs),
            (old.first_feature_factor()..old.rows(), new.first_feature_factor()),
        ];
        for (rows, first) in pieces.chain(others) {
            for (slice, source) in model.slices.iter_mut().zip(&self.slices) {
                slice.weights[first..][..rows.len()].copy_from_slice(&source.weights[rows.clone()]);
            }
        }
        model.heads[0].clone_from(&self.heads[0]);
        Ok(model)
    }

    /// Moves what the king buckets, and the squares of a plane, have in common to the factoriser.
    fn factorise(&mut self) {
        let (layout, buckets) = (self.layout, self.shape.king_bucket_count() as f32);
        let rows = || (0..layout.inputs).filter_map(|row| Some((row, layout.factor(row)?)));
        for Slice { weights, .. } in &mut self.slices {
            for (row, factor) in rows() {
                let own = weights[row];
                weights[factor]
                    .add(&own, 1.0 / if row < layout.first_relation { buckets } else { PLANE_FEATURES as f32 });
            }
            for (row, factor) in rows() {
                let shared = weights[factor];
                weights[row].add(&shared, -1.0);
            }
        }
    }

    fn output_weights(&self) -> impl Iterator<Item = f32> {
        let (rows, lanes) = (self.layout.output_weights(), self.layout.stored_lanes(self.layout.first_output()));
        rows.flat_map(move |row| self.slices.iter().flat_map(move |slice| &slice.weights[row].0[..lanes])).copied()
    }

    /// The finest [`Shape::output_one`] that the weights allow, or a head's own.
    pub fn output_one(&self) -> u16 {
        if self.layout.is_paired {
            return self.shape.output_one;
        }
        let largest = self.output_weights().fold(0.0, |largest, weight| weight.abs().max(largest));
        (f32::from(MAX_OUTPUT_WEIGHT) / largest).min(FINEST_OUTPUT_ONE) as u16
    }

    /// The contents of its network's file.
    pub fn to_network<G: Nnue>(&self) -> Result<Vec<u8>> {
        let shape = Shape { output_one: self.output_one(), ..self.shape.clone() };
        let quantise = |slice: &Slice, row| dispatch!(Level::new(), simd => slice.quantise(simd, row)).0.map(i32::from);
        let slices = |row| self.slices.iter().filter(move |slice| slice.has_row(row));
        let transformer =
            (0..self.layout.first_output()).flat_map(|row| slices(row).flat_map(move |slice| quantise(slice, row)));
        let units = self.head.units(shape.output_unit());
        let heads = self.heads[0].iter().zip(units.iter().cycle()).map(|(parameter, unit)| parameter * unit);
        let outputs = self.output_weights().map(|weight| weight * f32::from(shape.output_one));
        let rest = outputs.chain(heads).map(|real| real.round() as i32);
        Ok(file::write::<G>(&shape, transformer.chain(rest))?)
    }

    /// All that training changes, but for the count of steps.
    pub fn state_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let slices =
            self.slices.iter_mut().flat_map(|slice| [&mut slice.weights, &mut slice.means, &mut slice.squares]);
        slices.map(|lanes| bytemuck::cast_slice_mut(lanes)).chain(self.heads.iter_mut().map(Vec::as_mut_slice))
    }
}
