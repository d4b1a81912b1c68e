//! The network in floating point: its forward pass, its gradient, and the way to and from the quantised form.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use fearless_simd::{Level, dispatch};

use super::samples::Sample;
use crate::game::Side;
use crate::network::logistic;
use crate::network::{Features, HIDDEN_ONE, LANES, MAX_OUTPUT_WEIGHT, Network, NetworkError, OUTPUT_ONE};

/// No position has more inputs on.
const MOST_ACTIVE: usize = 128;
/// Keeps output weights within what quantising allows, and hidden sums far from overflowing.
pub const WEIGHT_LIMIT: f32 = MAX_OUTPUT_WEIGHT as f32 / OUTPUT_ONE as f32;

/// Values for [`LANES`] hidden neurons: few enough to stay in registers while rows are added to them.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([f32; LANES]);

impl Block {
    #[inline(always)]
    fn zip(mut self, other: &Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(mine, &theirs)| *mine = operation(*mine, theirs));
        self
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        *self = self.zip(other, |a, b| a + b);
    }
}

/// A number for each parameter of a network: its weight, or its gradient.
#[derive(Clone, Debug)]
pub struct Model<G> {
    blocks: usize,
    /// The rows of a [`Network`], then a block whose first values are the output biases.
    values: Vec<Block>,
    game: PhantomData<G>,
}

/// One side's part in a forward pass.
struct Half {
    /// The rows that are on, the hidden biases among them.
    rows: ArrayVec<usize, MOST_ACTIVE>,
    output_row: usize,
    /// The hidden sums, clamped to 0..1.
    hidden: Vec<Block>,
}

impl<G: Features> Model<G> {
    pub fn zeroed(width: usize) -> Self {
        let blocks = width / LANES;
        Self { blocks, values: vec![Block::zeroed(); Network::rows::<G>() * blocks + 1], game: PhantomData }
    }

    pub fn random(width: usize, rng: &mut Rng) -> Self {
        let mut model = Self::zeroed(width);
        let (inputs, rest) = model.values_mut().split_at_mut(G::INPUTS * width);
        let (biases, outputs) = rest.split_at_mut(width);
        inputs.fill_with(|| (rng.f32() - 0.5) * 0.06);
        biases.fill(0.15);
        // Both halves start as opposites, as they will roughly end, and all buckets alike.
        let movers: Vec<f32> = (0..width).map(|_| (rng.f32() - 0.5) * 4.0 / (width as f32).sqrt()).collect();
        let bucket = movers.iter().copied().chain(movers.iter().map(|weight| -weight));
        outputs[..2 * G::BUCKETS * width].iter_mut().zip(bucket.cycle()).for_each(|(output, weight)| *output = weight);
        model
    }

    pub fn from_network(network: &Network) -> Self {
        let mut model = Self::zeroed(network.width());
        let integers =
            network.weights().iter().map(|&weight| i32::from(weight)).chain(network.output_biases().iter().copied());
        for (index, integer) in integers.enumerate() {
            model.values_mut()[index] = integer as f32 / model.unit(index);
        }
        model
    }

    pub fn to_network(&self) -> Result<Network, NetworkError> {
        let mut integers =
            self.values().iter().enumerate().map(|(index, value)| (value * self.unit(index)).round() as i32);
        let weights: Vec<i16> = integers.by_ref().take(Network::rows::<G>() * self.width()).map(|n| n as i16).collect();
        Network::new::<G>(&weights, integers.take(G::BUCKETS).collect())
    }

    /// The integer that stands for 1.0 in a parameter.
    fn unit(&self, index: usize) -> f32 {
        let row = index / self.width();
        let unit = if row <= G::INPUTS { HIDDEN_ONE } else { OUTPUT_ONE };
        (if row < Network::rows::<G>() { unit } else { HIDDEN_ONE * OUTPUT_ONE }) as f32
    }

    pub fn width(&self) -> usize {
        self.blocks * LANES
    }

    pub fn values(&self) -> &[f32] {
        bytemuck::cast_slice(&self.values)
    }

    pub fn values_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.values)
    }

    fn output_bias_index(&self, bucket: usize) -> usize {
        Network::rows::<G>() * self.width() + bucket
    }

    /// The summed squared error over `samples`. Its gradient is added to `gradient`, if there is one.
    pub fn loss(&self, samples: &[Sample<G>], mut gradient: Option<&mut Self>) -> f64 {
        let half = |_| Half { rows: ArrayVec::new(), output_row: 0, hidden: vec![Block::zeroed(); self.blocks] };
        let (mut halves, mut loss) = (Side::BOTH.map(half), 0.0);
        dispatch!(Level::new(), _ => for Sample { position, target } in samples {
            let chances = logistic(self.forward(position, &mut halves));
            loss += f64::from(chances - target).powi(2);
            if let Some(gradient) = &mut gradient {
                self.backward(position, &halves, 2.0 * (chances - target) * chances * (1.0 - chances), gradient);
            }
        });
        loss
    }

    #[inline(always)]
    fn forward(&self, position: &G, halves: &mut [Half; 2]) -> f32 {
        let mut products = Block::zeroed();
        for side in Side::BOTH {
            let half = &mut halves[side];
            half.rows.clear();
            half.rows.push(G::INPUTS * self.blocks);
            // Of two equal views, each gets half the positions.
            let view = position.views(side)[position.key().slot(2)];
            position.changes(None, side, view, |input, _| half.rows.push(input * self.blocks));
            half.output_row =
                (G::INPUTS + 1 + 2 * position.bucket() + usize::from(side != position.mover())) * self.blocks;
            for (block, hidden) in half.hidden.iter_mut().enumerate() {
                let mut sums = Block::zeroed();
                for row in &half.rows {
                    sums.add(&self.values[row + block]);
                }
                *hidden = sums.zip(&sums, |sum, _| sum.clamp(0.0, 1.0));
                products
                    .add(&hidden.zip(&self.values[half.output_row + block], |hidden, weight| hidden * hidden * weight));
            }
        }
        products.0.iter().sum::<f32>() + self.values()[self.output_bias_index(position.bucket())]
    }

    /// `slope` is the derivative of the loss by the output.
    #[inline(always)]
    fn backward(&self, position: &G, halves: &[Half; 2], slope: f32, gradient: &mut Self) {
        gradient.values_mut()[self.output_bias_index(position.bucket())] += slope;
        for half in halves {
            for (block, hidden) in half.hidden.iter().enumerate() {
                let output = half.output_row + block;
                gradient.values[output].add(&hidden.zip(hidden, |hidden, _| slope * hidden * hidden));
                let through = |hidden: f32, weight: f32| if hidden < 1.0 { 2.0 * slope * hidden * weight } else { 0.0 };
                let slopes = hidden.zip(&self.values[output], through);
                for row in &half.rows {
                    gradient.values[row + block].add(&slopes);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::game::Game;
    use crate::network::Accumulators;
    use crate::shogi::Shogi;

    fn sample() -> Sample<Shogi> {
        let sfen = "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1";
        Sample { position: Shogi::read(sfen, &crate::shogi::Rules::default()).unwrap(), target: 0.9 }
    }

    #[test]
    fn the_gradient_is_the_slope_of_the_loss() {
        let mut model = Model::random(LANES, &mut Rng::with_seed(1));
        let mut gradient = Model::zeroed(LANES);
        model.loss(&[sample()], Some(&mut gradient));
        let steep: Vec<_> = gradient.values().iter().enumerate().filter(|(_, slope)| slope.abs() > 1e-3).collect();
        assert!(steep.len() > 500);
        for (index, &slope) in steep.into_iter().rev().step_by(7) {
            let mut loss_at = |step: f32| {
                let old = model.values()[index];
                model.values_mut()[index] += step;
                let loss = model.loss(&[sample()], None);
                model.values_mut()[index] = old;
                loss as f32
            };
            let measured = (loss_at(0.002) - loss_at(-0.002)) / 0.004;
            assert!((measured - slope).abs() < 0.05 * slope.abs(), "parameter {index}: {measured} against {slope}");
        }
    }

    #[test]
    fn the_engine_computes_what_the_trainer_does() {
        let network = Network::from_bytes::<Shogi>(Shogi::NETWORK).unwrap();
        let model = Model::<Shogi>::from_network(&network);
        assert_eq!(model.to_network().unwrap(), network);
        let position = sample().position;
        let score = Accumulators::new(Arc::new(network)).evaluate(&position);
        let target = logistic(score.0 as f32 / Shogi::SCALE as f32);
        assert!(model.loss(&[Sample { position, target }], None) < 1e-6);
    }
}
