//! What the results of paired games say of two players' strength.
//!
//! The two games of a pair share an opening and are not independent, so the pair is the unit: it scores 0, ½, 1, 1½
//! or 2 (the pentanomial model).

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::game::Outcome;

/// How many standard errors hold 95% of a normal distribution.
const INTERVAL: f64 = 1.96;
/// The chance of each kind of wrong verdict that a sequential test allows.
const ERROR_RATE: f64 = 0.05;
/// What a kind of pair that has not come up counts as in that test, so that none is impossible.
const UNSEEN_PAIRS: f64 = 0.001;
const BISECTIONS: usize = 40;

/// One player's results against another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MatchScore {
    /// The games lost, drawn and won.
    pub games: [u64; 3],
    /// The pairs by their half points.
    pub pairs: [u64; 5],
}

/// A lead in Elo, with its 95% interval. A clean sweep gives infinities.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Elo {
    /// The likeliest value.
    pub lead: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Elo {:+.0} [{:+.0}, {:+.0}]", self.lead, self.low, self.high)
    }
}

impl MatchScore {
    /// Counts a pair.
    pub fn add(&mut self, pair: [Outcome; 2]) {
        pair.into_iter().for_each(|outcome| self.games[outcome as usize] += 1);
        self.pairs[pair[0] as usize + pair[1] as usize] += 1;
    }

    /// The lead, once there is a pair.
    pub fn elo(&self) -> Option<Elo> {
        let (mean, variance) = self.mean_and_its_variance()?;
        let reach = INTERVAL * variance.sqrt();
        Some(Elo { lead: lead_of(mean), low: lead_of(mean - reach), high: lead_of(mean + reach) })
    }

    /// The log-likelihood of the likeliest distribution of pairs that has this `mean`, less that of the one observed.
    ///
    /// It divides each observed share by `1 + λ(score - mean)`, where λ is the multiplier that gives it the mean.
    fn log_likelihood(&self, mean: f64) -> f64 {
        let gaps = (0..).map(|halves| f64::from(halves) / 4.0 - mean);
        let terms: Vec<(f64, f64)> = gaps.zip(self.pairs.map(|pairs| (pairs as f64).max(UNSEEN_PAIRS))).collect();
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..BISECTIONS {
            let multiplier = low.midpoint(high);
            let excess: f64 = terms.iter().map(|(gap, pairs)| pairs * gap / (1.0 + multiplier * gap)).sum();
            *(if excess > 0.0 { &mut low } else { &mut high }) = multiplier;
        }
        -terms.iter().map(|(gap, pairs)| pairs * (low.midpoint(high) * gap).ln_1p()).sum::<f64>()
    }

    /// The spread counts a lost and a won pair more, as a few pairs, or identical ones, would understate it.
    fn mean_and_its_variance(&self) -> Option<(f64, f64)> {
        let count = Some(self.pairs.iter().sum::<u64>() as f64).filter(|&count| count > 0.0)?;
        let scores = || (0..).map(|halves| f64::from(halves) / 4.0).zip(self.pairs.map(|pairs| pairs as f64));
        let mean = scores().map(|(score, pairs)| score * pairs).sum::<f64>() / count;
        let squares = scores().chain([(0.0, 1.0), (1.0, 1.0)]).map(|(score, pairs)| (score - mean).powi(2) * pairs);
        Some((mean, squares.sum::<f64>() / (count + 1.0) / count))
    }
}

fn lead_of(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

fn score_of(lead: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-lead / 400.0))
}

/// A sequential probability ratio test between two leads in Elo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    low: f64,
    high: f64,
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let lead = |text: &str| text.trim().parse().ok().filter(|lead: &f64| lead.abs() <= 1000.0);
        let test = text.split_once(',').and_then(|(low, high)| Some(Self { low: lead(low)?, high: lead(high)? }));
        test.filter(|test| test.low < test.high).ok_or("it must be two leads in Elo, the lower first, such as 0,5")
    }
}

impl Sprt {
    /// The log-likelihood ratio at which the test ends, to either side.
    pub fn bound() -> f64 {
        ((1.0 - ERROR_RATE) / ERROR_RATE).ln()
    }

    /// The logarithm of how much likelier the results are under the higher lead: the generalised SPRT of Fishtest.
    pub fn ratio(&self, score: &MatchScore) -> f64 {
        score.log_likelihood(score_of(self.high)) - score.log_likelihood(score_of(self.low))
    }

    /// Whether the higher lead is accepted, once one of them is.
    pub fn verdict(&self, score: &MatchScore) -> Option<bool> {
        Some(self.ratio(score)).filter(|ratio| ratio.abs() >= Self::bound()).map(|ratio| ratio > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    /// Four games in ten are drawn, and the opening favours one side, so that a pair's games are not independent.
    fn pair(lead: f64, rng: &mut Rng) -> [Outcome; 2] {
        let bias = 0.4 * (rng.f64() - 0.5);
        [bias, -bias].map(|bias| match rng.f64() - (score_of(lead) + bias) {
            ..-0.2 => Outcome::Win,
            0.2.. => Outcome::Loss,
            _ => Outcome::Draw,
        })
    }

    #[test]
    fn the_interval_holds_the_true_lead_95_times_in_100() {
        let mut rng = Rng::with_seed(1);
        for lead in [0.0, 25.0, -60.0] {
            let holds = (0..2000).filter(|_| {
                let mut score = MatchScore::default();
                (0..500).for_each(|_| score.add(pair(lead, &mut rng)));
                score.elo().is_some_and(|elo| (elo.low..elo.high).contains(&lead))
            });
            let count = holds.count();
            assert!((1870..1940).contains(&count), "{count} of 2000 at {lead}");
        }
    }

    #[test]
    fn the_ratio_is_that_of_fastchess_with_logistic_elo() {
        for (pairs, bounds, expected) in [
            ([0, 0, 1, 2, 17], "0,5", 0.286),
            ([0, 0, 3, 20, 77], "0,10", 2.837),
            ([40, 9, 1, 0, 0], "0,20", -2.961),
            ([120, 1100, 2500, 1250, 150], "0,5", 5.862),
            ([0, 0, 50, 0, 0], "-5,5", 0.000),
            ([0, 0, 0, 0, 6], "-100,100", 3.455),
        ] {
            let ratio = bounds.parse::<Sprt>().unwrap().ratio(&MatchScore { pairs, ..MatchScore::default() });
            assert!((ratio - expected).abs() < 0.005, "{ratio} for {pairs:?}");
        }
    }

    #[test]
    fn the_sequential_test_errs_5_times_in_100_at_its_bounds() {
        let (test, mut rng) = ("0,20".parse::<Sprt>().unwrap(), Rng::with_seed(2));
        for (lead, truth) in [(0.0, false), (20.0, true)] {
            let wrong = (0..1000).filter(|_| {
                let mut score = MatchScore::default();
                while test.verdict(&score).is_none() {
                    score.add(pair(lead, &mut rng));
                }
                test.verdict(&score) != Some(truth)
            });
            let count = wrong.count();
            assert!((25..70).contains(&count), "{count} of 1000 at {lead}");
        }
    }
}
