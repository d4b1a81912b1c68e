//! Sets of values with their scores, and a model of those that proposes the next set to try.

use std::fmt;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Tunable, content, finite};

/// How many sets the model is asked about.
const CANDIDATES: usize = 1000;
/// How far a trial's word carries, as a share of each range.
const REACH: f64 = 0.12;
/// The weight of the mean of all trials in every prediction.
const PRIOR: f64 = 0.02;
/// What being unsure of a set is worth, in standard deviations of the scores.
const CURIOSITY: f64 = 0.1;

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
    content(text).map(|(line, number)| read_set(line, tunables).with_context(|| format!("line {number}"))).collect()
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

/// The untried set that looks best, if one is found. The model is a kernel regression: a set is thought to score as its
/// neighbours did, and gets a bonus for having few.
pub fn propose(tunables: &[Tunable], trials: &[Trial], seed: u64) -> Option<Vec<i32>> {
    let mut rng = Rng::with_seed(seed.wrapping_add(trials.len() as u64));
    let known: Vec<(&[i32], f64)> = trials.iter().filter_map(|trial| Some((&trial.values[..], trial.score?))).collect();
    let &(best, _) = known.iter().max_by(|one, other| one.1.total_cmp(&other.1))?;
    let mean = known.iter().map(|(_, score)| score).sum::<f64>() / known.len() as f64;
    let spread = (known.iter().map(|(_, score)| (score - mean).powi(2)).sum::<f64>() / known.len() as f64).sqrt();
    let promise = |values: &[i32]| {
        let weighted = known.iter().map(|&(other, score)| (likeness(tunables, values, other), score));
        let (weight, sum) =
            weighted.fold((PRIOR, PRIOR * mean), |(all, sum), (own, score)| (all + own, sum + own * score));
        sum / weight + CURIOSITY * spread.max(1e-6) / weight.sqrt()
    };
    let candidates = (0..CANDIDATES).map(|_| near(tunables, best, &mut rng));
    let untried = candidates.filter(|values| trials.iter().all(|trial| trial.values != *values));
    untried.map(|values| (promise(&values), values)).max_by(|one, other| one.0.total_cmp(&other.0)).map(|best| best.1)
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
