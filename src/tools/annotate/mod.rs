//! Annotating games: searching each position, and judging each move by the winning chances that it loses.

mod review;
mod site;

use anyhow::{Result, ensure};
use parking_lot::Mutex;
use rayon::prelude::*;

pub use review::{Judgement, Review};
pub use site::Site;

use super::progress;
use crate::engine::{Choice, Engine, Limits, Request};
use crate::game::{Game, Line, Notation, Outcome, Score, Setup};
use crate::nnue::Nnue;
use crate::record::{Action, Record, Recorded};
use crate::tools::Interrupt;
use review::PositionAnalysis;

/// How many of the moves that led to a position its search is told of, so that it sees repetitions.
const HISTORY_PLIES: usize = 100;
/// How much of a better line is shown. Its far end is little better than a guess.
const LINE_PLIES: usize = 10;

/// An engine for each of rayon's threads.
pub struct EnginePool {
    engines: Vec<Mutex<Box<dyn Engine>>>,
    limits: Limits,
    /// Breaks off a review.
    pub interrupt: Interrupt,
}

/// A position to be valued.
struct ReviewPosition<G> {
    position: G,
    setup: Setup,
    /// The mover's result, if the game is over by the rules.
    outcome: Option<Outcome>,
}

impl EnginePool {
    /// Each position is searched within `limits`.
    pub fn new(engines: Vec<Box<dyn Engine>>, limits: Limits, interrupt: Interrupt) -> Self {
        Self { engines: engines.into_iter().map(Mutex::new).collect(), limits, interrupt }
    }

    /// Searches every position of the main line.
    pub fn review<G: Recorded + Nnue>(&self, record: &Record<G>) -> Result<Review<G>> {
        let questions = questions(record);
        let bar = progress::bar(questions.len() as u64, "positions");
        let findings = questions.par_iter().with_max_len(1).map(|question| self.answer(question, None));
        let findings: Vec<_> = findings.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
        let moves = findings.par_windows(2).zip(&questions).zip(&record.main.steps).with_max_len(1);
        let verdicts = moves.map(|((pair, question), step)| self.judge(question, step.action, &pair[0], &pair[1]));
        Ok(Review { verdicts: verdicts.collect::<Result<_>>()?, findings })
    }

    /// The next position's search looks a ply further, and its score may swing for that alone. So a move that seems
    /// bad is also searched from the same root as the best one, and gets the milder of the two verdicts.
    fn judge<G: Nnue>(
        &self,
        question: &ReviewPosition<G>,
        action: Action<G::Move>,
        before: &PositionAnalysis<G>,
        after: &PositionAnalysis<G>,
    ) -> Result<Option<Judgement>> {
        let played = action.into_move().filter(|mv| before.line.first().is_some_and(|best| best != mv));
        let Some((mv, verdict)) = played.zip(Judgement::of::<G>(before.score, -after.score)) else { return Ok(None) };
        Ok(Judgement::of::<G>(before.score, self.answer(question, Some(mv))?.score).min(Some(verdict)))
    }

    /// Values a position, or `only` one move in it.
    fn answer<G: Game>(
        &self,
        &ReviewPosition { position, ref setup, outcome }: &ReviewPosition<G>,
        only: Option<G::Move>,
    ) -> Result<PositionAnalysis<G>> {
        let settled = |score| Ok(PositionAnalysis { position, score, line: Vec::new() });
        match outcome {
            Some(Outcome::Win) => return settled(Score::win_in(0)),
            Some(Outcome::Draw) => return settled(Score::DRAW),
            Some(Outcome::Loss) if position.count_moves() == 0 => return settled(-Score::mate_in(0)),
            Some(Outcome::Loss) => return settled(-Score::win_in(0)),
            None => {}
        }
        ensure!(!self.interrupt.is_raised(), "interrupted");
        let mut engine = self.engines[rayon::current_thread_index().unwrap_or(0) % self.engines.len()].lock();
        // On a clean engine the answer does not depend on which thread gives it.
        engine.new_game();
        let only = only.map(|mv| position.write_move(mv, Notation::Native, &G::Rules::default())).into_iter().collect();
        let answer = engine.think(Request { setup: setup.clone(), only, limits: self.limits, ..Request::default() })?;
        if answer.choice == Choice::Declare {
            return settled(Score::win_in(0));
        }
        let info = answer.info.unwrap_or_default();
        let line = position.read_line(&info.moves).take(LINE_PLIES).map(|(_, mv)| mv).collect();
        Ok(PositionAnalysis { position, score: info.score, line })
    }
}

/// The position before each move or pass, and the last.
fn questions<G: Recorded>(record: &Record<G>) -> Vec<ReviewPosition<G>> {
    let ask = |line: &Line<G>, outcome| ReviewPosition {
        position: *line.position(),
        setup: line.tail(HISTORY_PLIES),
        outcome,
    };
    let (mut line, mut questions) = (Line::new(record.start, record.rules), Vec::new());
    for step in record.main.steps.iter().take_while(|step| !matches!(step.action, Action::End(_))) {
        // Play goes on, so a draw that could have been claimed was not.
        questions.push(ask(&line, None));
        match step.action {
            Action::Move(mv) => line.play(mv),
            action => line = Line::new(line.position().after(action), record.rules),
        }
    }
    questions.push(ask(&line, line.ending().map(|ending| ending.outcome)));
    questions
}
