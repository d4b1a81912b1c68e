//! AdamW, on all cores.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::model::{Model, WEIGHT_LIMIT};
use super::samples::Sample;
use crate::network::Features;

const MEAN_MEMORY: f32 = 0.9;
const SQUARE_MEMORY: f32 = 0.999;
/// Keeps an input that is seldom on from taking full strides on little evidence.
const DAMPING: f32 = 1e-7;
/// The parameters that one task updates.
const STRETCH: usize = 4096;

pub struct Optimiser<G> {
    pub model: Model<G>,
    /// One for each thread.
    gradients: Vec<Model<G>>,
    /// Running means of each parameter's gradient and of its square.
    means: Vec<f32>,
    squares: Vec<f32>,
    decay: f32,
    steps: i32,
}

impl<G: Features> Optimiser<G> {
    pub fn new(model: Model<G>, decay: f32) -> Self {
        let (gradients, zeros) =
            (vec![Model::zeroed(model.width()); rayon::current_num_threads()], vec![0.0; model.values().len()]);
        Self { model, gradients, means: zeros.clone(), squares: zeros, decay, steps: 0 }
    }

    /// Learns from one batch, and returns its summed loss.
    pub fn step(&mut self, batch: &[Sample<G>], rate: f32) -> f64 {
        let (model, share) = (&self.model, batch.len().div_ceil(self.gradients.len()));
        let shares = self.gradients.par_iter_mut().enumerate().map(|(thread, gradient)| {
            gradient.values_mut().fill(0.0);
            model.loss(batch.chunks(share).nth(thread).unwrap_or_default(), Some(gradient))
        });
        let loss = shares.sum();
        self.steps = self.steps.saturating_add(1);
        let warmth = (1.0 - SQUARE_MEMORY.powi(self.steps)).sqrt() / (1.0 - MEAN_MEMORY.powi(self.steps));
        self.update(rate * warmth, 1.0 - rate * self.decay, 1.0 / batch.len() as f32);
        loss
    }

    fn update(&mut self, stride: f32, shrinkage: f32, scale: f32) {
        let moments = self.means.par_chunks_mut(STRETCH).zip(self.squares.par_chunks_mut(STRETCH));
        let stretches = self.model.values_mut().par_chunks_mut(STRETCH).zip(moments).enumerate();
        stretches.for_each(|(number, (weights, (means, squares)))| {
            dispatch!(Level::new(), _ => {
                // The start is not zero, lest the means of an input that is never on decay into slow subnormals.
                let mut slopes = [1e-15; STRETCH];
                for gradient in &self.gradients {
                    slopes.iter_mut().zip(&gradient.values()[number * STRETCH..]).for_each(|(sum, slope)| *sum += slope * scale);
                }
                for ((weight, slope), (mean, square)) in weights.iter_mut().zip(slopes).zip(means.iter_mut().zip(squares)) {
                    *mean += (slope - *mean) * (1.0 - MEAN_MEMORY);
                    *square += (slope * slope - *square) * (1.0 - SQUARE_MEMORY);
                    *weight = (*weight * shrinkage - stride * *mean / (square.sqrt() + DAMPING)).clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT);
                }
            });
        });
    }
}
