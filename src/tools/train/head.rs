//! What follows the neurons that read the transformer, in floating point.

use arrayvec::ArrayVec;
use fastrand::Rng;

use crate::nnue::{ACTIVATION_ONE, MOST_OUTPUTS, Shape, WEIGHT_BITS};

type Values = ArrayVec<f32, MOST_OUTPUTS>;

/// The arrangement of one output bucket's parameters, which is that of the file: the biases of those neurons, then
/// the biases and the weights of each later layer.
#[derive(Clone, Debug)]
pub struct Head {
    outputs: usize,
    layers: Vec<(usize, usize)>,
}

impl Head {
    pub fn new(shape: &Shape) -> Self {
        Self { outputs: shape.outputs(), layers: shape.head_layers().collect() }
    }

    /// The integer that stands for 1.0 in each parameter.
    pub fn units(&self, output_unit: i32) -> Vec<f32> {
        let mut units = vec![output_unit as f32; self.outputs];
        for &(inputs, outputs) in &self.layers {
            units.extend(vec![(ACTIVATION_ONE << WEIGHT_BITS) as f32; outputs]);
            units.extend(vec![(1 << WEIGHT_BITS) as f32; inputs * outputs]);
        }
        units
    }

    /// Parameters to start from. The biases keep each clipped ReLU open.
    pub fn random(&self, rng: &mut Rng) -> Vec<f32> {
        let mut parameters: Vec<f32> = (0..self.outputs).map(|output| if output == 0 { 0.0 } else { 0.3 }).collect();
        for &(inputs, outputs) in &self.layers {
            parameters.extend(vec![if outputs == 1 { 0.0 } else { 0.2 }; outputs]);
            parameters.extend((0..inputs * outputs).map(|_| (rng.f32() - 0.5) * 2.0 / (inputs as f32).sqrt()));
        }
        parameters
    }

    /// Takes one sample's `sums` to the network's output, and replaces them with the slopes of the loss by them.
    /// `slope` gives its slope by the output.
    #[inline]
    pub fn learn(&self, parameters: &[f32], gradient: &mut [f32], sums: &mut [f32], slope: impl FnOnce(f32) -> f32) {
        let ((biases, parameters), (bias_gradient, gradient)) =
            (parameters.split_at(self.outputs), gradient.split_at_mut(self.outputs));
        sums.iter_mut().zip(biases).for_each(|(sum, bias)| *sum += bias);
        let skipped = sums[0];
        sums[0] = if self.layers.is_empty() {
            slope(skipped)
        } else {
            learn_layers(&self.layers, parameters, gradient, &mut sums[1..], |output| slope(skipped + output))
        };
        bias_gradient.iter_mut().zip(sums).for_each(|(total, slope)| *total += *slope);
    }
}

/// As [`Head::learn`], for the sums that go into `layers`. Returns the slope by the output.
fn learn_layers(
    layers: &[(usize, usize)],
    parameters: &[f32],
    gradient: &mut [f32],
    sums: &mut [f32],
    slope: impl FnOnce(f32) -> f32,
) -> f32 {
    let Some((&(inputs, outputs), later)) = layers.split_first() else {
        sums[0] = slope(sums[0]);
        return sums[0];
    };
    let ((biases, rest), (bias_gradient, gradient)) = (parameters.split_at(outputs), gradient.split_at_mut(outputs));
    let ((weights, rest), (weight_gradient, gradient)) =
        (rest.split_at(inputs * outputs), gradient.split_at_mut(inputs * outputs));
    let active: Values = sums.iter().map(|sum| sum.clamp(0.0, 1.0)).collect();
    let neuron = |(row, bias): (&[f32], &f32)| bias + row.iter().zip(&active).map(|(a, b)| a * b).sum::<f32>();
    let mut next: Values = weights.chunks(inputs).zip(biases).map(neuron).collect();
    let output_slope = learn_layers(later, rest, gradient, &mut next, slope);
    sums.fill(0.0);
    for (output, (row, row_gradient)) in weights.chunks(inputs).zip(weight_gradient.chunks_mut(inputs)).enumerate() {
        bias_gradient[output] += next[output];
        row_gradient.iter_mut().zip(&active).for_each(|(total, input)| *total += next[output] * input);
        sums.iter_mut().zip(row).for_each(|(total, weight)| *total += next[output] * weight);
    }
    sums.iter_mut().zip(active).filter(|&(_, input)| input <= 0.0 || input >= 1.0).for_each(|(sum, _)| *sum = 0.0);
    output_slope
}
