//! Simultaneous perturbation: all parameters are moved at random for one player and the opposite way for the other,
//! and then a little toward the winner.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::Tunable;
use crate::game::Key;

/// Spall's exponents, by which the steps and the gains shrink.
const STEP_DECAY: f64 = 0.101;
const GAIN_DECAY: f64 = 0.602;
/// The gain starts as if this share of the rounds had been played.
const HEAD_START: f64 = 0.1;

/// A pair of games that has been played.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SpsaRound {
    /// Its number, from 0.
    pub number: usize,
    /// The first player's wins less its losses.
    pub lead: i32,
}

/// A run of so many rounds.
#[derive(Clone, Debug)]
pub struct Spsa {
    /// The parameters, with their values so far.
    pub tunables: Vec<Tunable>,
    /// How many rounds are planned.
    pub rounds: usize,
    /// Seeds the directions.
    pub seed: u64,
}

impl Spsa {
    /// The values of both players in a round.
    pub fn players(&self, round: usize) -> [Vec<i32>; 2] {
        [1.0, -1.0].map(|sign| {
            let moved = |(tunable, step): (&Tunable, f64)| tunable.whole(tunable.value + sign * step);
            self.tunables.iter().zip(self.steps(round)).map(moved).collect()
        })
    }

    /// Moves the values toward those of the round's winner.
    pub fn learn(&mut self, round: SpsaRound) {
        let (all, done) = (self.rounds as f64, round.number as f64 + 1.0);
        let gain = (all * (1.0 + HEAD_START) / (all * HEAD_START + done)).powf(GAIN_DECAY);
        let steps = self.steps(round.number);
        for (tunable, step) in self.tunables.iter_mut().zip(steps) {
            let change = gain * tunable.rate * tunable.step.powi(2) / step * f64::from(round.lead);
            tunable.value = (tunable.value + change).clamp(tunable.min, tunable.max);
        }
    }

    /// They depend on the round alone, so that a journal need not hold them.
    fn steps(&self, round: usize) -> Vec<f64> {
        let mut rng = Rng::with_seed(Key::nth(Key::nth(self.seed).0 ^ round as u64).0);
        let growth = (self.rounds as f64 / (round as f64 + 1.0)).powf(STEP_DECAY);
        self.tunables.iter().map(|tunable| tunable.step * if rng.bool() { growth } else { -growth }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::tune::values;

    #[test]
    fn it_finds_the_best_values_of_simulated_players() {
        let tunables = Tunable::read_all("a, int, 20, 0, 100, 10, 0.004\nb, int, 900, 0, 1000, 100, 0.004").unwrap();
        let (mut spsa, mut rng) = (Spsa { tunables, rounds: 20_000, seed: 1 }, Rng::with_seed(2));
        let elo =
            |values: &[i32]| -(f64::from(values[0] - 70) / 5.0).powi(2) - (f64::from(values[1] - 400) / 50.0).powi(2);
        for number in 0..spsa.rounds {
            let [one, other] = spsa.players(number).map(|values| elo(&values));
            let mut game = || if rng.f64() < 1.0 / (1.0 + 10_f64.powf((other - one) / 400.0)) { 1 } else { -1 };
            spsa.learn(SpsaRound { number, lead: game() + game() });
        }
        assert!(elo(&values(&spsa.tunables)) > -5.0, "from -200 to {:?}", spsa.tunables);
    }
}
