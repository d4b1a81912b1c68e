//! The WDL model: the chances of a win, a draw and a loss, by score and material.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};

use super::{Handcrafted, Tapered};
use crate::game::{Outcome, Score};

static BUILT_IN: Lazy<WdlFile> =
    Lazy::new(|| serde_json::from_str(include_str!("../../networks/wdl.json")).unwrap_or_default());

/// The chances of a win, a draw and a loss for one side. They add up to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Wdl(pub [f64; 3]);

impl Wdl {
    /// The chances in a position whose result is proven.
    pub fn certain(outcome: Outcome) -> Self {
        Self([Outcome::Win, Outcome::Draw, Outcome::Loss].map(|each| f64::from(each == outcome)))
    }

    /// The mover's chances by the built-in model.
    pub fn of<G: Handcrafted>(position: &G, score: Score) -> Self {
        BUILT_IN.games.get(G::NAME).copied().unwrap_or_default().predict(WdlInput::new(position, score))
    }

    /// The share of a point that the side can expect.
    pub fn expected_score(self) -> f64 {
        self.0[0] + self.0[1] / 2.0
    }

    /// The other side's chances.
    pub fn flipped(self) -> Self {
        Self([self.0[2], self.0[1], self.0[0]])
    }

    /// In thousandths that add up to 1000.
    pub fn per_mille(self) -> [u32; 3] {
        let [win, _, loss] = self.0.map(|chance| (chance * 1000.0).round() as u32);
        let loss = loss.min(1000 - win);
        [win, 1000 - win - loss, loss]
    }
}

/// All that the model looks at.
#[derive(Clone, Copy, Debug)]
pub struct WdlInput {
    score: Score,
    /// From 0 to 1, by how much material has left the board or, in shogi, gone into the hands.
    phase: f64,
    /// Whether the mover has the material to win, and whether the opponent has.
    can_win: [bool; 2],
}

impl WdlInput {
    /// A position, and its score for the mover.
    pub fn new<G: Handcrafted>(position: &G, score: Score) -> Self {
        let can_win = [position.mover(), !position.mover()].map(|side| position.winning_chances(side) > 0);
        Self { score, phase: f64::from(Tapered(0, 64).at(position.phase())) / 64.0, can_win }
    }
}

/// A side wins with the chance `logistic(score / spread - drawishness)`. Each number is given for the opening and for
/// the endgame, and interpolated by the phase.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WdlModel {
    /// The logarithm of the odds against winning an even position.
    pub drawishness: [f64; 2],
    /// The centipawns that multiply the odds of winning by e.
    pub spread: [f64; 2],
}

impl Default for WdlModel {
    fn default() -> Self {
        Self { drawishness: [1.0; 2], spread: [200.0; 2] }
    }
}

impl WdlModel {
    /// The mover's chances.
    pub fn predict(&self, WdlInput { score, phase, can_win }: WdlInput) -> Wdl {
        if score.is_decisive() {
            return Wdl::certain(if score.is_win() { Outcome::Win } else { Outcome::Loss });
        }
        let taper = |[opening, end]: [f64; 2]| opening + (end - opening) * phase;
        let (drawishness, spread) = (taper(self.drawishness), taper(self.spread));
        let wins = |lead: Score, can_win| f64::from(can_win) / (1.0 + (drawishness - f64::from(lead.0) / spread).exp());
        let (win, loss) = (wins(score, can_win[0]), wins(-score, can_win[1]));
        Wdl([win, (1.0 - win - loss).max(0.0), loss])
    }
}

/// The file that `fit-wdl` writes, and that the program embeds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WdlFile {
    /// The version of this format.
    pub version: u32,
    /// The model of each game, by its name.
    pub games: BTreeMap<String, WdlModel>,
}

impl Default for WdlFile {
    fn default() -> Self {
        Self { version: 1, games: BTreeMap::new() }
    }
}

impl WdlFile {
    /// The models that the program has.
    pub fn built_in() -> Self {
        BUILT_IN.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_file_has_three_games() {
        assert_eq!(WdlFile::built_in().games.len(), 3);
    }

    #[test]
    fn chances_add_up_and_grow_with_the_score() {
        for (model, done) in
            WdlFile::built_in().games.values().flat_map(|model| [0.0, 0.5, 1.0].map(|done| (model, done)))
        {
            let predict = |lead| model.predict(WdlInput { score: Score(lead), phase: done, can_win: [true; 2] });
            for lead in (-25_000..25_000).step_by(37) {
                assert_eq!(predict(lead).per_mille().iter().sum::<u32>(), 1000);
                assert!(predict(lead).0[0] <= predict(lead + 1).0[0]);
                assert!((predict(lead).expected_score() + predict(-lead).expected_score() - 1.0).abs() < 1e-9);
            }
        }
    }
}
