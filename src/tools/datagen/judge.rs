//! Scoring the positions of a game after it has been played.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::Teacher;
use crate::cluster::Process;
use crate::endgame::{Distance, Tablebases, Tabled};
use crate::eval::{Handcrafted, NetworkEvaluator};
use crate::game::{Game, Line, Notation, Outcome, Score};
use crate::tools::corpus::ScoredGame;

/// Something that scores whole games.
pub trait Judge<G>: Send {
    /// Replaces each score of a game.
    fn rescore(&mut self, game: &mut ScoredGame<G>) -> Result<()>;
}

/// What gives a game its final scores.
pub struct Labeller<G> {
    /// Without one, the scores stay those of the players.
    pub judge: Option<Box<dyn Judge<G>>>,
    /// The draws that these prove are scored as such, whatever anyone else says.
    pub tables: Arc<Tablebases<G>>,
}

impl<G: Tabled> Labeller<G> {
    pub(super) fn label(&mut self, game: &mut ScoredGame<G>) -> Result<()> {
        self.judge.as_mut().map_or(Ok(()), |judge| judge.rescore(game))?;
        if self.tables.men() > 0 {
            let outcome =
                |position: &G| self.tables.wdl(position).or_else(|| self.tables.dtm(position).map(Distance::outcome));
            game.rescore(|position, score| if outcome(position) == Some(Outcome::Draw) { Score::DRAW } else { score });
        }
        Ok(())
    }
}

/// A network's static evaluation, which costs far less than the shallowest search.
impl<G: Handcrafted> Judge<G> for NetworkEvaluator<G> {
    fn rescore(&mut self, game: &mut ScoredGame<G>) -> Result<()> {
        game.rescore(|position, _| self.evaluate(position));
        Ok(())
    }
}

/// A search of each position.
impl<G: Game> Judge<G> for (Box<dyn Teacher<G>>, G::Rules) {
    fn rescore(&mut self, game: &mut ScoredGame<G>) -> Result<()> {
        let mut line = Line::new(game.start, self.1);
        for turn in &mut game.turns {
            let Some(mv) = line.position().decode(turn.code) else { break };
            if turn.score.is_some() {
                turn.score = self.0.choose(&line)?.and_then(|(_, score)| score);
            }
            line.play(mv);
        }
        Ok(())
    }
}

/// A program that reads one position a line, and answers each with a line: the mover's score in centipawns.
#[derive(Debug)]
pub struct JudgeProgram(Process);

impl JudgeProgram {
    /// Starts the program.
    pub fn start(command: &str) -> Result<Self> {
        Process::start(command).map(Self).with_context(|| format!("cannot start {command}"))
    }
}

impl<G: Game> Judge<G> for JudgeProgram {
    /// A game's answers fit a pipe, so all the questions can go first.
    fn rescore(&mut self, game: &mut ScoredGame<G>) -> Result<()> {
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
