//! The weights as real numbers: how a position's score depends on them, and steps down a gradient.

use crate::eval::{Classic, Evaluate, MOST_WEIGHT, Phase, Tapered, Weights};
use crate::game::Side;
use crate::tools::adam::Adam;

/// How far a weight moves in one step, at most about: in centipawns, or for a term in percent.
const STRIDE: f32 = 0.6;
const ADAM: Adam = Adam { betas: [0.8, 0.99], limit: MOST_WEIGHT as f32, steps: 0 };
/// Keeps a weight that is seldom used from taking full strides on little evidence, as a share of the usual slope.
const DAMPING: f32 = 0.3;

/// A number for each weight: the terms and then the inputs, each in the opening and in the endgame.
#[derive(Clone, Debug)]
pub struct Vector(Vec<[f32; 2]>);

impl Vector {
    pub fn zeros(like: &Weights) -> Self {
        Self(vec![[0.0; 2]; like.terms.len() + like.inputs.len()])
    }

    pub fn sum(mut self, other: &Self) -> Self {
        self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()).for_each(|(own, other)| *own += other);
        self
    }

    /// Adds `slope` times the derivative of a position's worth to `viewer`. `plain` is the evaluation without weights.
    pub fn add_gradient<G: Evaluate>(&mut self, plain: &Classic<G>, position: &G, viewer: Side, slope: f32) {
        let end = Tapered(0, 1024).at(position.phase()) as f32 / Tapered(0, 1024).at(Phase::END) as f32;
        for (side, slope) in [(viewer, slope), (!viewer, -slope)] {
            let mut add = |weight: usize, opening: f32, late: f32| {
                self.0[weight][0] += slope * opening * (1.0 - end);
                self.0[weight][1] += slope * late * end;
            };
            let terms = plain.terms(position, side);
            for (term, (_, Tapered(opening, late))) in terms.iter().enumerate() {
                add(term, *opening as f32 / 100.0, *late as f32 / 100.0);
            }
            Weights::visit_inputs(position, side, |input| add(terms.len() + input, 0.5, 0.5));
        }
    }
}

/// Weights being fitted by Adam.
#[derive(Debug)]
pub struct Model {
    /// Rounded, as the evaluation takes them.
    pub weights: Weights,
    exact: Vector,
    means: Vector,
    squares: Vector,
    adam: Adam,
}

impl Model {
    pub fn new(weights: Weights) -> Self {
        let all = weights.terms.iter().map(|(_, factor)| factor).chain(&weights.inputs);
        let exact = Vector(all.map(|weight| [weight.0 as f32, weight.1 as f32]).collect());
        Self { exact, means: Vector::zeros(&weights), squares: Vector::zeros(&weights), adam: ADAM, weights }
    }

    /// The first term, material, stays as it is: it fixes what a centipawn means.
    pub fn descend(&mut self, gradient: &Vector) {
        let slopes = gradient.0.as_flattened();
        let usual = slopes.iter().map(|slope| slope.abs()).sum::<f32>() / slopes.len() as f32;
        let step = self.adam.next_step(STRIDE, 0.0, DAMPING * usual + f32::MIN_POSITIVE);
        let [weights, means, squares] =
            [&mut self.exact, &mut self.means, &mut self.squares].map(|vector| vector.0[1..].as_flattened_mut());
        step.apply(weights, means, squares, &slopes[2..]);
        let rounded = self.weights.terms.iter_mut().map(|(_, factor)| factor).chain(&mut self.weights.inputs);
        for (weight, [opening, end]) in rounded.zip(&self.exact.0) {
            *weight = Tapered(opening.round() as i32, end.round() as i32);
        }
    }
}
