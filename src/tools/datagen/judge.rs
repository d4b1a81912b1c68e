//! A program that scores whole games at a time, which is far quicker than asking an engine move by move.

use anyhow::{Context, Result};

use crate::cluster::Process;
use crate::game::{Game, Notation, Score};
use crate::tools::corpus::ScoredGame;

/// A program that reads one position a line, and answers each with a line: the mover's score in centipawns.
#[derive(Debug)]
pub struct Judge(Process);

impl Judge {
    /// Starts the program.
    pub fn start(command: &str) -> Result<Self> {
        Process::start(command).map(Self).with_context(|| format!("cannot start {command}"))
    }

    /// Replaces each score of a game. A game's answers fit a pipe, so all the questions can go first.
    pub(super) fn rescore<G: Game>(&mut self, game: &mut ScoredGame<G>) -> Result<()> {
        let scored = game.replay().filter(|(.., score)| score.is_some());
        let positions: Vec<String> = scored.map(|(position, ..)| position.write(Notation::Native)).collect();
        self.0.send(&positions).context("the judge")?;
        for (score, position) in game.turns.iter_mut().filter_map(|turn| turn.score.as_mut()).zip(positions) {
            let answer = self.0.receive().context("the judge")?;
            let centipawns =
                answer.trim().parse().with_context(|| format!("the judge answered \"{answer}\" to \"{position}\""))?;
            *score = Score::estimate(centipawns);
        }
        Ok(())
    }
}
