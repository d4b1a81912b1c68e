//! One step of training, on all cores.

use std::borrow::Cow;
use std::sync::OnceLock;

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::model::Model;
use super::samples::Samples;
use super::slice::{Lanes, Layout, Slice};
use crate::nnue::{Block, logistic};

const EPSILON: f32 = 1e-8;
/// The samples whose head one task works out.
const HEAD_SAMPLES: usize = 2048;

/// One thread's room for its slices.
struct Worker {
    /// Their part of each output of each sample.
    outputs: Vec<f32>,
    quantised: Vec<Block>,
    /// That of one slice. It is zero between uses, since only the rows that a batch has are touched.
    gradient: Vec<Lanes>,
}

pub struct Optimiser {
    pub model: Model,
    workers: Vec<Worker>,
    decay: f32,
    /// What an output is multiplied by to give the logit of the chances.
    steepness: f32,
}

/// A batch as a slice sees it, with the rows that it gives a gradient, in order.
struct View<'a> {
    batch: Cow<'a, Samples>,
    used: Vec<usize>,
}

/// The view of the slices with relation inputs and that of the others, each made if it is needed.
struct Views<'a> {
    batch: &'a Samples,
    views: [OnceLock<View<'a>>; 2],
}

impl<'a> Views<'a> {
    fn new(batch: &'a Samples) -> Self {
        Self { batch, views: Default::default() }
    }

    fn of(&self, &Slice { layout, has_relations, .. }: &Slice) -> &View<'a> {
        self.views[usize::from(has_relations)].get_or_init(|| {
            let is_whole = has_relations || layout.relations().is_empty();
            let batch =
                if is_whole { Cow::Borrowed(self.batch) } else { Cow::Owned(self.batch.without(&layout.relations())) };
            View { used: used_rows(layout, &batch), batch }
        })
    }
}

impl Optimiser {
    pub fn new(model: Model, decay: f32, scale: u16) -> Self {
        let threads = rayon::current_num_threads().min(model.slices.len());
        let worker = |_| Worker {
            outputs: Vec::new(),
            quantised: vec![Block::zeroed(); model.layout.first_output()],
            gradient: vec![Lanes::zeroed(); model.layout.rows()],
        };
        let steepness = f32::from(model.shape.scale) / f32::from(scale);
        Self { workers: (0..threads).map(worker).collect(), model, decay, steepness }
    }

    /// Learns from one batch, and returns its summed loss.
    pub fn step(&mut self, batch: &Samples, rate: f32) -> f64 {
        let views = Views::new(batch);
        let mut slopes = self.forward(&views, self.model.output_one());
        let (loss, head_gradient) = self.learn_head(batch, &mut slopes);
        let step = self.model.adam.next_step(rate, self.decay, EPSILON);
        let [parameters, means, squares] = &mut self.model.heads;
        step.apply(parameters, means, squares, &head_gradient);
        self.shares().for_each(|(slices, worker)| {
            for slice in slices {
                let View { batch, used } = views.of(slice);
                dispatch!(Level::new(), _ => slice.backward(batch, &slopes, &mut worker.gradient));
                dispatch!(Level::new(), _ => slice.descend(step, used, &mut worker.gradient));
            }
        });
        loss
    }

    /// Each worker with its slices. They are dealt in turn, since those with relation inputs take longer.
    fn shares(&mut self) -> impl ParallelIterator<Item = (Vec<&mut Slice>, &mut Worker)> {
        let mut shares: Vec<Vec<_>> = self.workers.iter().map(|_| Vec::new()).collect();
        for (slice, worker) in self.model.slices.iter_mut().zip((0..shares.len()).cycle()) {
            shares[worker].push(slice);
        }
        shares.into_par_iter().zip(&mut self.workers)
    }

    /// Each output of each sample, without its bias.
    fn forward(&mut self, views: &Views<'_>, output_one: u16) -> Vec<f32> {
        let mut outputs = vec![0.0; views.batch.samples.len() * self.model.layout.outputs];
        self.shares().for_each(|(slices, worker)| {
            worker.outputs.clone_from(&outputs);
            for slice in slices {
                let View { batch, used } = views.of(slice);
                let rows = (&used[..], &mut worker.quantised[..]);
                dispatch!(Level::new(), simd => slice.forward(simd, batch, rows, output_one, &mut worker.outputs));
            }
        });
        for worker in &self.workers {
            outputs.iter_mut().zip(&worker.outputs).for_each(|(total, part)| *total += part);
        }
        outputs
    }

    /// Replaces `outputs` with the slopes of the mean loss by them. Returns the summed loss and the head's gradient.
    fn learn_head(&self, batch: &Samples, outputs: &mut [f32]) -> (f64, Vec<f32>) {
        let Model { head, heads: [parameters, ..], layout, shape, .. } = &self.model;
        let (size, weight) =
            (parameters.len() / shape.output_buckets, 2.0 * self.steepness / batch.samples.len() as f32);
        let tasks = batch.samples.par_chunks(HEAD_SAMPLES).zip(outputs.par_chunks_mut(HEAD_SAMPLES * layout.outputs));
        let parts = tasks.map(|(samples, outputs)| {
            let (mut loss, mut gradient) = (0.0, vec![0.0; parameters.len()]);
            for (sample, sums) in samples.iter().zip(outputs.chunks_exact_mut(layout.outputs)) {
                let first = usize::from(sample.output_bucket) * size;
                head.learn(&parameters[first..], &mut gradient[first..], sums, |output| {
                    let chances = logistic(output * self.steepness);
                    loss += f64::from(chances - sample.target).powi(2);
                    weight * (chances - sample.target) * chances * (1.0 - chances)
                });
            }
            (loss, gradient)
        });
        // Summed in order, so that a run can be repeated.
        parts.collect::<Vec<_>>().into_iter().fold((0.0, vec![0.0; parameters.len()]), |(loss, mut total), part| {
            total.iter_mut().zip(part.1).for_each(|(total, slope)| *total += slope);
            (loss + part.0, total)
        })
    }
}

/// The rows that get a gradient from a batch, in order.
fn used_rows(layout: Layout, batch: &Samples) -> Vec<usize> {
    let mut is_used = vec![false; layout.rows()];
    batch.updates.iter().flat_map(|side| &side.all).for_each(|update| is_used[usize::from(update.row)] = true);
    is_used[layout.output_weights()].fill(true);
    for row in 0..layout.inputs {
        if let Some(factor) = layout.factor(row).filter(|_| is_used[row]) {
            is_used[factor] = true;
        }
    }
    (0..layout.rows()).filter(|&row| is_used[row]).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use fastrand::Rng;

    use super::*;
    use crate::game::Game;
    use crate::nnue::{AnyNetwork, HIDDEN_ONE, Network, Nnue, Shape};
    use crate::shogi::Shogi;

    const HEADS: [&[usize]; 2] = [&[], &[2, 3]];
    const SCALE: u16 = 640;
    /// So fine that one step of the transformer's weights is a whole number of these.
    const OUTPUT_ONE: u16 = 64 * HIDDEN_ONE as u16;

    /// A run in which a king moves, and pieces are taken and dropped.
    fn setting(head: &[usize]) -> (Optimiser, Vec<Shogi>, Samples) {
        let sfen = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1";
        let moves = ["2b3b", "2i1h", "P*8b", "4c3b", "6f7g+"].map(String::from);
        let positions: Vec<_> =
            Shogi::read(sfen, &crate::shogi::Rules::default()).unwrap().read_line(&moves).map(|step| step.0).collect();
        assert_eq!(positions.len(), moves.len());
        let shape =
            Shape { king_buckets: Shogi::KING_BUCKETS[0].to_vec(), head: head.to_vec(), ..Shape::plain::<Shogi>(128) };
        let mut batch = Samples::default();
        batch.push_run(&shape, &positions.iter().map(|position| (position, 0.9)).collect::<Vec<_>>(), false);
        (Optimiser::new(Model::random::<Shogi>(shape, &mut Rng::with_seed(1)).unwrap(), 0.0, SCALE), positions, batch)
    }

    fn learn(optimiser: &mut Optimiser, batch: &Samples, output_one: u16) -> (f32, Vec<f32>, Vec<f32>) {
        let mut slopes = optimiser.forward(&Views::new(batch), output_one);
        let (loss, head) = optimiser.learn_head(batch, &mut slopes);
        (loss as f32 / batch.samples.len() as f32, slopes, head)
    }

    fn check_gradient(layers: &[usize]) {
        let (mut optimiser, _, batch) = setting(layers);
        // A product has a corner where a sum is 0, so keep the sums well to either side of that.
        let biases = optimiser.model.layout.inputs;
        optimiser.model.slices[1].weights[biases].0 =
            std::array::from_fn(|lane| if lane % 5 == 0 { -0.5 } else { 0.5 });
        let (_, slopes, head) = learn(&mut optimiser, &batch, OUTPUT_ONE);
        let mut gradient = vec![Lanes::zeroed(); optimiser.model.layout.rows()];
        optimiser.model.slices[1].backward(&batch, &slopes, &mut gradient);
        let mut check = |slope: f32, weight: &dyn Fn(&mut Model) -> &mut f32| {
            let (old, step) = (*weight(&mut optimiser.model), 1.0 / HIDDEN_ONE as f32);
            let [above, below, _] = [step, -step, 0.0].map(|step| {
                *weight(&mut optimiser.model) = old + step;
                learn(&mut optimiser, &batch, OUTPUT_ONE).0
            });
            let measured = (above - below) / (2.0 * step);
            assert!((measured - slope).abs() < 0.05 * slope.abs(), "{measured} against {slope}");
        };
        let is_steep = |&(_, slope): &(usize, &f32)| slope.abs() > 1e-3;
        let steep: Vec<_> = bytemuck::cast_slice::<_, f32>(&gradient).iter().enumerate().filter(is_steep).collect();
        assert!(steep.len() > 500 && head.iter().enumerate().filter(is_steep).count() > layers.iter().sum());
        for &(index, &slope) in steep.iter().step_by(11) {
            check(slope, &|model| &mut model.slices[1].weights[index / 64].0[index % 64]);
        }
        head.iter()
            .enumerate()
            .filter(is_steep)
            .for_each(|(index, &slope)| check(slope, &|model| &mut model.heads[0][index]));
    }

    fn check_against_the_engine(head: &[usize]) {
        let (mut optimiser, positions, mut batch) = setting(head);
        (0..20).for_each(|_| _ = optimiser.step(&batch, 0.001));
        let bytes = optimiser.model.to_network::<Shogi>().unwrap();
        let mut engine = AnyNetwork::inference(Arc::new(Network::from_bytes::<Shogi>(&bytes).unwrap()), Level::new());
        for (sample, position) in batch.samples.iter_mut().zip(&positions) {
            sample.target = logistic(engine.evaluate(position).0 as f32 / f32::from(SCALE));
        }
        let mut resumed = Optimiser::new(Model::from_network::<Shogi>(&bytes).unwrap(), 0.0, SCALE);
        let output_one = optimiser.model.output_one();
        assert!(learn(&mut optimiser, &batch, output_one).0 < 2e-5 && learn(&mut resumed, &batch, output_one).0 < 2e-5);
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        HEADS.into_iter().for_each(check_gradient);
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        HEADS.into_iter().for_each(check_against_the_engine);
    }
}
