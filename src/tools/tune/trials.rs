//! Sets of values with their scores, and a model of those that proposes the next set to try.

use std::fmt;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Tunable, finite};
use crate::text::statements;

/// How many sets the model is asked about.
const CANDIDATES: usize = 1000;
/// The model is fitted to at most this many of the best trials.
const MOST_FITTED: usize = 200;
/// How often the fit goes through them.
const SWEEPS: usize = 200;
/// How far a trial's word carries, as a share of each range.
const REACH: f64 = 0.35;
/// The share of the scores' variance that is put down to chance.
const NOISE: f64 = 0.05;

/// A value for each parameter. It is written as in GWD: the score, or -1 if there is none yet, then the values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trial {
    /// The share of the problems that were solved.
    pub score: Option<f64>,
    /// The values.
    pub values: Vec<i32>,
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.4}", self.score.unwrap_or(-1.0))?;
        self.values.iter().try_for_each(|value| write!(f, " {value}"))
    }
}

/// Reads a trial a line.
pub fn read_sets(text: &str, tunables: &[Tunable]) -> Result<Vec<Trial>> {
    statements(text).map(|(number, line)| read_set(line, tunables).with_context(|| format!("line {number}"))).collect()
}

fn read_set(line: &str, tunables: &[Tunable]) -> Result<Trial> {
    let numbers = line.split_whitespace().map(|text| finite(text).with_context(|| format!("{text} is not a number")));
    let numbers = numbers.collect::<Result<Vec<f64>>>()?;
    ensure!(numbers.len() == tunables.len() + 1, "it must have a score and {} values", tunables.len());
    ensure!(numbers[0] <= 1.0, "a score is from 0 to 1, or negative for a set to be tried");
    for (Tunable { name, min, max, .. }, value) in tunables.iter().zip(&numbers[1..]) {
        ensure!((min..=max).contains(&value) && value.fract() == 0.0, "{name} is a whole number from {min} to {max}");
    }
    let score = Some(numbers[0]).filter(|&score| score >= 0.0);
    Ok(Trial { score, values: numbers[1..].iter().map(|&value| value as i32).collect() })
}

/// The untried set that looks best, if one is found. The model is a kernel ridge regression, and a set unlike all that
/// were tried gets a bonus of one standard deviation.
pub fn propose(tunables: &[Tunable], trials: &[Trial], seed: u64) -> Option<Vec<i32>> {
    let mut rng = Rng::with_seed(seed.wrapping_add(trials.len() as u64));
    let mut known: Vec<_> = trials.iter().filter_map(|trial| Some((&trial.values[..], trial.score?))).collect();
    known.sort_by(|one, other| other.1.total_cmp(&one.1));
    let (sets, scores): (Vec<&[i32]>, Vec<f64>) = known.into_iter().take(MOST_FITTED).unzip();
    let (&best, mean) = (sets.first()?, scores.iter().sum::<f64>() / scores.len() as f64);
    let leads: Vec<f64> = scores.iter().map(|score| score - mean).collect();
    let spread = (dot(&leads, &leads) / leads.len() as f64).sqrt().max(1e-6);
    let likenesses = |values: &[i32]| sets.iter().map(|set| likeness(tunables, values, set)).collect::<Vec<f64>>();
    let weights = fit(&sets.iter().map(|set| likenesses(set)).collect::<Vec<_>>(), &leads);
    let promise = |values: &[i32]| {
        let row = likenesses(values);
        dot(&row, &weights) + spread * (1.0 - row.iter().copied().fold(0.0, f64::max)).sqrt()
    };
    let candidates = (0..CANDIDATES).map(|_| near(tunables, best, &mut rng));
    let untried = candidates.filter(|values| trials.iter().all(|trial| trial.values != *values));
    untried.map(|values| (promise(&values), values)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1)
}

/// The weights with which each row comes near its target, by the method of Gauss and Seidel.
fn fit(rows: &[Vec<f64>], targets: &[f64]) -> Vec<f64> {
    let mut weights = vec![0.0; rows.len()];
    for index in (0..SWEEPS).flat_map(|_| 0..rows.len()) {
        weights[index] += (targets[index] - dot(&rows[index], &weights) - NOISE * weights[index]) / (1.0 + NOISE);
    }
    weights
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

/// A random set, at any distance from `centre`.
fn near(tunables: &[Tunable], centre: &[i32], rng: &mut Rng) -> Vec<i32> {
    let reach = rng.f64().powi(2);
    let moved = |(tunable, &value): (&Tunable, &i32)| {
        tunable.whole(f64::from(value) + reach * (2.0 * rng.f64() - 1.0) * (tunable.max - tunable.min))
    };
    tunables.iter().zip(centre).map(moved).collect()
}

fn likeness(tunables: &[Tunable], one: &[i32], other: &[i32]) -> f64 {
    let apart = |(tunable, (&one, &other)): (&Tunable, (&i32, &i32))| {
        ((f64::from(one) - f64::from(other)) / (tunable.max - tunable.min) / REACH).powi(2)
    };
    (-tunables.iter().zip(one.iter().zip(other)).map(apart).sum::<f64>() / tunables.len() as f64).exp()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn proposals_come_nearer_the_peak_than_random_sets_do() {
        let tunables =
            Tunable::read_all("a,int,0,0,99,1,1\nb,int,0,0,99,1,1\nc,int,0,0,99,1,1\nd,int,0,0,99,1,1").unwrap();
        let miss =
            |values: &[i32]| values.iter().zip([70, 20, 45, 85]).map(|(own, peak)| (own - peak).pow(2)).sum::<i32>();
        let trial = |values: Vec<i32>| Trial { score: Some(1.0 - f64::from(miss(&values)) / 40_000.0), values };
        let (mut guided, mut random) = (0, 0);
        for seed in 0..8 {
            let (mut trials, mut rng) = (vec![trial(vec![0; 4])], Rng::with_seed(seed));
            (0..40).for_each(|_| trials.push(trial(propose(&tunables, &trials, seed).unwrap())));
            guided += trials.iter().map(|trial| miss(&trial.values)).min().unwrap();
            random += (0..40).map(|_| miss(&[(); 4].map(|()| rng.i32(0..100)))).min().unwrap();
        }
        assert!(3 * guided < random, "{guided} against {random}");
    }
}
