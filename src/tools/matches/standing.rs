//! How a match stands, as text and as JSON.

use std::fmt;

use serde::Serialize;

use super::game::Termination;
use super::statistics::{Elo, MatchScore, Sprt};
use super::{GamePair, MOVE_ORDERS};
use crate::game::Side;

/// The games that one engine lost by its own fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Faults {
    crashes: u64,
    time_losses: u64,
    illegal_moves: u64,
}

/// The results of the first engine against one opponent. Whatever comes in twos has the first engine's first.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Standing {
    engines: [String; 2],
    wins: u64,
    draws: u64,
    losses: u64,
    /// By their half points.
    pairs: [u64; 5],
    elo: Option<Elo>,
    sprt: Option<Test>,
    faults: [Faults; 2],
    #[serde(skip)]
    score: MatchScore,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct Test {
    llr: f64,
    passed: Option<bool>,
}

impl Standing {
    /// Before any game.
    pub fn new(engines: [String; 2]) -> Self {
        Self { engines, ..Self::default() }
    }

    /// Counts a pair. One that comes in after the sequential test has ended does not reopen it.
    pub fn add(&mut self, pair: &GamePair, sprt: Option<Sprt>) {
        self.score.add(pair.outcomes());
        ([self.losses, self.draws, self.wins], self.pairs) = (self.score.games, self.score.pairs);
        self.elo = self.score.elo();
        if self.verdict().is_none() {
            self.sprt = sprt.map(|test| Test { llr: test.ratio(&self.score), passed: test.verdict(&self.score) });
        }
        for (game, order) in pair.games.iter().zip(MOVE_ORDERS) {
            let faults = &mut self.faults[order[game.last_mover()]];
            faults.crashes += u64::from(game.finish == Termination::Crash);
            faults.time_losses += u64::from(game.finish == Termination::TimeLoss);
            faults.illegal_moves += u64::from(matches!(game.finish, Termination::IllegalMove(_)));
        }
    }

    /// Whether the sequential test was passed, once it has ended.
    pub fn verdict(&self) -> Option<bool> {
        self.sprt?.passed
    }

    /// The lead and the test, in few words.
    pub fn summary(&self) -> String {
        let parts = [self.elo.map(|elo| elo.to_string()), self.sprt.map(|test| format!("LLR {:.2}", test.llr))];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// The name of the first engine, or of its opponent.
    pub fn name(&self, engine: Side) -> &str {
        &self.engines[engine]
    }
}

impl fmt::Display for Standing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { engines: [first, second], wins, draws, losses, pairs, .. } = self;
        write!(f, "{first} - {second}: +{wins} ={draws} -{losses}")?;
        self.elo.iter().try_for_each(|elo| write!(f, ", {elo}, pairs {pairs:?}"))?;
        if let Some(Test { llr, passed }) = self.sprt {
            let verdict = passed.map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            write!(f, ", LLR {llr:.2} of ±{:.2}: {verdict}", Sprt::bound())?;
        }
        let mut faulty = self.engines.iter().zip(self.faults).filter(|(_, faults)| *faults != Faults::default());
        faulty.try_for_each(|(name, Faults { crashes, time_losses, illegal_moves })| {
            write!(f, "; {name}: crashes {crashes}, losses on time {time_losses}, illegal moves {illegal_moves}")
        })
    }
}
