//! Choosing among a book's moves.

use fastrand::Rng;

use super::{Mark, Stats, percentages};
use crate::options::{Setting, choices};

choices! {
    /// A way of choosing.
    pub enum BookStyle {
        /// Among the moves that were played a quarter of the time or more.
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
    "Which book moves are played: `solid` those with 25% of the games; `narrow` and `wide` those with a half and a \
     twentieth of the favourite's; `freq` all, by frequency; `random` all, alike; `first` the first.",
);

/// Books with scores list bad moves too. One that is this many centipawns below the best is not chosen by weight.
const SCORE_MARGIN: i64 = 50;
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
    fn favour(&self) -> f64 {
        let merit = f64::from(self.experience) + f64::from(self.stats.value.unwrap_or(0)) / 10.0;
        let doublings = merit / DOUBLING + f64::from(u8::from(self.stats.mark == Mark::Good));
        doublings.clamp(-MOST_DOUBLINGS, MOST_DOUBLINGS).exp2()
    }
}

impl BookStyle {
    /// The index of the chosen move, unless there are none.
    pub fn choose(self, candidates: &[BookCandidate], rng: &mut Rng) -> Option<usize> {
        let chances = self.chances(candidates);
        let mut left = rng.f64() * chances.iter().sum::<f64>();
        let is_drawn = |chance: &f64| {
            left -= chance;
            left < 0.0
        };
        chances.iter().position(is_drawn).or_else(|| chances.iter().position(|&chance| chance > 0.0))
    }

    fn chances(self, candidates: &[BookCandidate]) -> Vec<f64> {
        let best = candidates.iter().filter_map(|candidate| candidate.stats.score).max().map_or(0, i64::from);
        let if_sound = |&BookCandidate { stats, .. }: &BookCandidate| match stats.score {
            Some(score) if best - i64::from(score) > SCORE_MARGIN => Stats { mark: Mark::Off, ..stats },
            _ => stats,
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
        let chance =
            |(share, candidate): (f64, &BookCandidate)| if share < least { 0.0 } else { share * candidate.favour() };
        shares.into_iter().zip(candidates).map(chance).collect()
    }
}
