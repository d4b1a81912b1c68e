//! Making training data: games in which a teacher chooses and scores the moves.

mod judge;
mod play;
mod quick;
mod relabel;
mod teacher;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use parking_lot::Mutex;
use rayon::prelude::*;

pub use judge::{Judge, JudgeProgram, Labeller};
pub use play::{Players, Recipe};
pub use quick::QuickPlayer;
pub use relabel::relabel;
pub use teacher::{ExternalTeacher, SelfPlay, Teacher};

use super::corpus::CorpusWriter;
use super::progress;
use crate::game::{Game, Key, Line};
use crate::search::Searchable;

/// After so many games in a row without a score, the teacher gives none or the openings are all over.
const MOST_BARREN_GAMES: u32 = 1000;

/// A run of `datagen`.
#[derive(Debug)]
pub struct Datagen<G: Game> {
    /// Games start from one of these, picked at random. There is at least one.
    pub openings: Vec<G>,
    /// The rules they are played under.
    pub rules: G::Rules,
    /// How the games are played.
    pub recipe: Recipe,
    /// The run ends when the file holds this many scored positions.
    pub positions: u64,
    /// Seeds the random moves, together with the size of the file, so that a resumed run plays new games.
    pub seed: u64,
}

impl<G: Searchable> Datagen<G> {
    /// Adds games to the file at `path`, one of `workers` to a thread, and tells how many positions it then holds.
    pub fn run(&self, path: &Path, workers: Vec<(Players<G>, Labeller<G>)>) -> Result<u64> {
        let writer = CorpusWriter::open::<G>(path).with_context(|| path.display().to_string())?;
        let seed = Key::nth(self.seed) ^ Key::nth(!writer.positions);
        let bar = progress::bar(self.positions, "positions").with_position(writer.positions);
        let (writer, failed) = (Mutex::new(writer), AtomicBool::new(false));
        let work = |(mut players, mut labeller): (Players<G>, Labeller<G>), mut rng: Rng| -> Result<()> {
            let mut barren = 0;
            while writer.lock().positions < self.positions && !failed.load(Ordering::Relaxed) {
                let opening = Line::new(self.openings[rng.usize(..self.openings.len())], self.rules);
                let mut games = players.play(opening, &self.recipe, &mut rng)?;
                games.iter_mut().try_for_each(|game| labeller.label(game))?;
                games.retain(|game| game.scored_positions() > 0);
                barren = if games.is_empty() { barren + 1 } else { 0 };
                ensure!(barren < MOST_BARREN_GAMES, "{barren} games in a row had no scored move");
                for game in &games {
                    writer.lock().append(game).with_context(|| path.display().to_string())?;
                    bar.inc(game.scored_positions());
                }
            }
            Ok(())
        };
        workers.into_par_iter().enumerate().try_for_each(|(number, worker)| {
            let rng = Rng::with_seed((seed ^ Key::nth(1 << 48 | number as u64)).0);
            work(worker, rng).inspect_err(|_| failed.store(true, Ordering::Relaxed))
        })?;
        Ok(writer.into_inner().positions)
    }
}
