//! Seeded noise on the evaluation, which makes copies of one engine disagree.

use super::{Evaluate, Evaluator};
use crate::game::{Key, Score};
use crate::options::{FromOptions, Options, Setting, Spec};

/// How much noise there is.
pub const EVAL_NOISE: Setting<i32> = Setting::number(
    "EvalNoise",
    0,
    [0, 10_000],
    "The standard deviation, in centipawns, of a random error that each position's evaluation gets.",
);
/// Which noise it is.
pub const EVAL_NOISE_SEED: Setting<i32> =
    Setting::number("EvalNoiseSeed", 0, [0, i32::MAX], "Picks those errors. The same seed gives the same ones.");

/// The mean and the standard deviation of the sum of four random 16-bit numbers, which is close to normal.
const SUM_MEAN: i32 = 2 * 0xffff;
const SUM_DEVIATION: i32 = 37_837;

/// An error for each position. It depends on nothing else, so that the table and every thread agree on it.
#[derive(Clone, Copy, Debug)]
pub struct Noise {
    deviation: i32,
    seed: Key,
}

impl FromOptions for Noise {
    const OPTIONS: &'static [Spec] = &[EVAL_NOISE.spec, EVAL_NOISE_SEED.spec];

    fn from_options(options: &Options) -> Self {
        Self { deviation: options.get(&EVAL_NOISE), seed: Key::nth(options.get(&EVAL_NOISE_SEED) as u64) }
    }
}

impl Noise {
    /// `clean` with this noise on it. Without any it stays as it is, and as fast.
    pub(super) fn over<G: Evaluate>(self, clean: Evaluator<G>) -> Evaluator<G> {
        if self.deviation == 0 { clean } else { Evaluator::Noisy(Box::new(Noisy { clean, noise: self })) }
    }

    fn error(self, position: Key) -> i32 {
        let Key(bits) = Key::nth((position ^ self.seed).0);
        let sum: i32 = (0..4).map(|part| i32::from((bits >> (16 * part)) as u16)).sum();
        ((sum - SUM_MEAN) * self.deviation + SUM_DEVIATION / 2).div_euclid(SUM_DEVIATION)
    }
}

/// An evaluation with noise on it.
#[derive(Debug)]
pub struct Noisy<G: Evaluate> {
    clean: Evaluator<G>,
    noise: Noise,
}

impl<G: Evaluate> Noisy<G> {
    /// Out of line, or the recursion would keep [`Evaluator::evaluate`] from being inlined.
    #[inline(never)]
    pub(super) fn evaluate(&mut self, position: &G) -> Score {
        Score::estimate(self.clean.evaluate(position).0 + self.noise.error(position.key()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_have_the_deviation_asked_for_and_seeds_are_independent() {
        for deviation in [3, 15, 10_000] {
            let errors = |seed| {
                let noise = Noise { deviation, seed: Key::nth(seed) };
                (0..40_000).map(move |n| f64::from(noise.error(Key::nth(n))) / f64::from(deviation))
            };
            let mean = |values: &mut dyn Iterator<Item = f64>| values.sum::<f64>() / 40_000.0;
            assert!(mean(&mut errors(1)).abs() < 0.03);
            assert!((mean(&mut errors(1).map(|error| error * error)) - 1.0).abs() < 0.04);
            assert!(mean(&mut errors(1).zip(errors(2)).map(|(one, other)| one * other)).abs() < 0.03);
        }
    }
}
