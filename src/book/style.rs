//! Choosing among a book's moves.

use fastrand::Rng;

use super::{Mark, Stats, percentages};
use crate::options::{Setting, choices};

choices! {
    /// A way of choosing.
    pub enum BookStyle {
        /// By score if the book has scores, and otherwise among the moves that were played a quarter of the time or more.
        Solid = "solid",
        /// Among all, as often as each was played.
        Frequent = "freq",
        /// Among all, alike.
        Random = "random",
        /// The first.
        First = "first",
        /// Among those played at least half as often as the favourite.
        Narrow = "narrow",
        /// Among those played at least a twentieth as often as the favourite.
        Wide = "wide",
    }
}

pub const BOOK_STYLE: Setting<BookStyle> = Setting::new(
    "BookStyle",
    BookStyle::KIND,
    "Which book moves are played: `solid` those within `BookEvalDiff`, or without scores those with 25% of the games; \
     `narrow` and `wide` those with a half and a twentieth of the favourite's; `freq` all, by frequency; `random` all, \
     alike; `first` the first.",
);
pub const BOOK_EVAL_DIFF: Setting<i32> = Setting::number(
    "BookEvalDiff",
    30,
    [0, 99_999],
    "In a book with scores, a move is played only if it is within so many centipawns of the best.",
);

/// Merit of this many centipawns doubles a move's chance.
const DOUBLING: f64 = 200.0;
const MOST_DOUBLINGS: f64 = 6.0;

/// A playable book move.
#[derive(Clone, Copy, Debug)]
pub struct BookCandidate {
    pub stats: Stats,
    /// The sum of what our own games with it have brought, in centipawns.
    pub experience: i32,
}

impl BookCandidate {
    /// What its chance is multiplied by.
    fn chance_factor(&self) -> f64 {
        let merit = f64::from(self.experience) + f64::from(self.stats.value.unwrap_or(0)) / 10.0;
        let doublings = merit / DOUBLING + f64::from(u8::from(self.stats.mark == Mark::Good));
        doublings.clamp(-MOST_DOUBLINGS, MOST_DOUBLINGS).exp2()
    }
}

/// The least score that a move must have, if a position's moves have scores. Books without any write zeros.
pub fn least_score(moves: impl Iterator<Item = Stats> + Clone, eval_diff: i32) -> Option<i32> {
    let scores = moves.filter(Stats::is_playable).filter_map(|stats| stats.score);
    let best = scores.clone().max().filter(|_| scores.into_iter().any(|score| score != 0))?;
    Some(best.saturating_sub(eval_diff))
}

impl BookStyle {
    /// The index of the chosen move, unless none is good enough. See [`least_score`].
    pub fn choose(self, candidates: &[BookCandidate], least_score: Option<i32>, rng: &mut Rng) -> Option<usize> {
        let chances = self.chances(candidates, least_score);
        let mut left = rng.f64() * chances.iter().sum::<f64>();
        let is_drawn = |chance: &f64| {
            left -= chance;
            left < 0.0
        };
        chances.iter().position(is_drawn).or_else(|| chances.iter().position(|&chance| chance > 0.0))
    }

    fn chances(self, candidates: &[BookCandidate], least_score: Option<i32>) -> Vec<f64> {
        let is_by_score = self == Self::Solid && least_score.is_some();
        let if_sound = |&BookCandidate { stats, .. }: &BookCandidate| Stats {
            mark: if stats.score < least_score { Mark::Off } else { stats.mark },
            weight: if is_by_score { 1 } else { stats.weight },
            ..stats
        };
        let shares = percentages(candidates.iter().map(if_sound));
        let favourite = shares.iter().copied().fold(0.0, f64::max);
        let least = match self {
            Self::First => return candidates.first().map(|_| 1.0).into_iter().collect(),
            Self::Random => return vec![1.0; candidates.len()],
            Self::Frequent => 0.0,
            Self::Solid => favourite.min(25.0),
            Self::Narrow => favourite / 2.0,
            Self::Wide => favourite / 20.0,
        };
        let chance = |(share, candidate): (f64, &BookCandidate)| {
            if share < least { 0.0 } else { share * candidate.chance_factor() }
        };
        shares.into_iter().zip(candidates).map(chance).collect()
    }
}
