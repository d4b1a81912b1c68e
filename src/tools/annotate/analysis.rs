//! The searches behind a review.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::Reviewable;
use super::judgement::Judgement;
use super::review::{Attempt, MoveReview, Review};
use crate::engine::{Answer, Choice, Limits, Request};
use crate::eval::Wdl;
use crate::game::{Game, Line, Notation, Outcome, Score, Setup};
use crate::record::{Action, Record, Recorded};
use crate::study::PositionAnalysis;
use crate::tools::{EnginePool, Interrupt, progress};

/// How many of the moves that led to a position its search is told of, so that it sees repetitions.
const HISTORY_PLIES: usize = 100;
/// How much of a line is shown, unless it mates. Its far end is little better than a guess.
const LINE_PLIES: usize = 10;
/// A search that ends in a fail high or a TT hit may give a shorter line, which is then searched on.
const FEWEST_LINE_PLIES: usize = 3;
/// The alternatives to an error first get this part of the time or nodes, or about as much less depth.
const QUICK_DIVISOR: u32 = 16;
const QUICK_DEPTH_CUT: i32 = 4;
/// How many of the alternatives that then look good are searched in full.
const MOST_CONFIRMED: usize = 6;

/// Reviews games.
pub struct Analyser {
    /// The engines that search.
    pub engines: EnginePool,
    /// What they are called.
    pub name: String,
    /// The limits for each position.
    pub limits: Limits,
    /// Whether every alternative to an error is scored, so that a page can grade a second try.
    pub scores_alternatives: bool,
    /// Breaks off a review.
    pub interrupt: Interrupt,
}

/// A position to be searched.
struct Subject<G: Game> {
    position: G,
    last: Option<G::Move>,
    setup: Setup,
    rules: G::Rules,
    /// The mover's result, if the game is over by the rules.
    outcome: Option<Outcome>,
}

impl<G: Game> Subject<G> {
    fn new(line: &Line<G>) -> Self {
        let (last, outcome) = (line.past().last().map(|&(_, mv)| mv), line.ending().map(|ending| ending.outcome));
        Self { position: *line.position(), last, setup: line.tail(HISTORY_PLIES), rules: *line.rules(), outcome }
    }

    fn after(&self, moves: &[G::Move]) -> Result<Self> {
        let mut line = Line::from_setup(&self.setup, self.rules)?;
        moves.iter().for_each(|&mv| line.play(mv));
        Ok(Self::new(&line))
    }
}

impl Analyser {
    /// Searches every position of the main line.
    pub fn review<G: Reviewable>(&self, record: &Record<G>) -> Result<Review<G>> {
        let subjects = subjects(record);
        let bar = progress::bar(2 * subjects.len() as u64, "steps");
        let positions = subjects.par_iter().with_max_len(1).map(|subject| self.analyse(subject));
        let positions: Vec<_> = positions.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
        let moves = positions.par_windows(2).zip(&subjects).zip(&record.main.steps).with_max_len(1);
        let moves = moves.map(|((pair, subject), step)| self.judge(subject, step.action, &pair[0], &pair[1]));
        let moves = moves.inspect(|_| bar.inc(1)).collect::<Result<_>>()?;
        Ok(Review { positions, moves, annotator: self.name.clone() })
    }

    /// The next position's search looks a ply further, and its score may swing for that alone. So a move that seems
    /// bad is also searched from the same root as the best one, and gets the better of the two scores.
    fn judge<G: Reviewable>(
        &self,
        subject: &Subject<G>,
        action: Action<G::Move>,
        before: &PositionAnalysis<G>,
        after: &PositionAnalysis<G>,
    ) -> Result<MoveReview<G>> {
        let mut review = MoveReview { score: before.score, judgement: None, attempts: Vec::new() };
        let Some(mv) = action.into_move().filter(|mv| before.line.first().is_some_and(|best| best != mv)) else {
            return Ok(review);
        };
        let judge = |played| Judgement::of(&subject.position, before.score, played);
        review.score = move_score(after);
        if judge(review.score).is_some() && !after.line.is_empty() {
            // Not every engine obeys `searchmoves`.
            let alone =
                self.search(subject, Some(mv), self.limits).ok().filter(|alone| alone.line.first() == Some(&mv));
            review.score = alone.map_or(review.score, |alone| alone.score.max(review.score));
        }
        ensure!(!self.interrupt.is_raised(), "interrupted");
        review.judgement = judge(review.score);
        if review.judgement.is_some() && self.scores_alternatives {
            let best = Attempt { mv: before.line[0], score: before.score, reply: before.line.get(1).copied() };
            let played = Attempt { mv, score: review.score, reply: after.line.first().copied() };
            review.attempts = self.attempts(subject, best, played)?;
        }
        Ok(review)
    }

    /// Every legal move, beginning with the best and the played one.
    fn attempts<G: Reviewable>(
        &self,
        subject: &Subject<G>,
        best: Attempt<G>,
        played: Attempt<G>,
    ) -> Result<Vec<Attempt<G>>> {
        let attempt = |mv, limits| -> Result<_> {
            let after = self.search(&subject.after(&[mv])?, None, limits)?;
            Ok(Attempt { mv, score: move_score(&after), reply: after.line.first().copied() })
        };
        let others = subject.position.legal_moves().into_iter().filter(|&mv| mv != best.mv && mv != played.mv);
        let mut others: Vec<_> = others.map(|mv| attempt(mv, self.quick_limits())).collect::<Result<_>>()?;
        others.sort_by_key(|other| Reverse(other.score));
        // A quick search may miss a mate that the full one found, so the best-looking few always get a full one.
        for (place, other) in others.iter_mut().enumerate().take(MOST_CONFIRMED) {
            if place < 2 || Judgement::of(&subject.position, best.score, other.score).is_none() {
                *other = attempt(other.mv, self.limits)?;
            }
        }
        Ok([best, played].into_iter().chain(others).collect())
    }

    fn quick_limits(&self) -> Limits {
        let Limits { depth, nodes, move_time, .. } = self.limits;
        Limits {
            depth: depth.map(|depth| (depth - QUICK_DEPTH_CUT).max(depth.min(2))),
            nodes: nodes.map(|nodes| nodes.div_ceil(QUICK_DIVISOR.into())),
            move_time: move_time.map(|time| (time / QUICK_DIVISOR).max(Duration::from_millis(1))),
            ..self.limits
        }
    }

    /// Searches a position for its score and a line that is worth showing.
    fn analyse<G: Game>(&self, subject: &Subject<G>) -> Result<PositionAnalysis<G>> {
        let mut analysis = self.search(subject, None, self.limits)?;
        while (1..FEWEST_LINE_PLIES).contains(&analysis.line.len()) {
            let rest = self.search(&subject.after(&analysis.line)?, None, self.limits)?.line;
            if rest.is_empty() {
                break;
            }
            analysis.line.extend(rest);
        }
        analysis.line.truncate(LINE_PLIES.max(analysis.score.mate_plies().unwrap_or(0).unsigned_abs() as usize));
        Ok(analysis)
    }

    /// Searches a position, or `only` one move in it.
    fn search<G: Game>(
        &self,
        subject: &Subject<G>,
        only: Option<G::Move>,
        limits: Limits,
    ) -> Result<PositionAnalysis<G>> {
        let Subject { position, last, outcome, .. } = *subject;
        let is_drawn = outcome == Some(Outcome::Draw);
        let ended = |score| PositionAnalysis { position, last, score, is_drawn, line: Vec::new(), depth: 0, nodes: 0 };
        match outcome {
            Some(Outcome::Win) => return Ok(ended(Score::win_in(0))),
            Some(Outcome::Draw) => return Ok(ended(Score::DRAW)),
            Some(Outcome::Loss) if position.count_moves() == 0 => return Ok(ended(-Score::mate_in(0))),
            Some(Outcome::Loss) => return Ok(ended(-Score::win_in(0))),
            None => ensure!(!self.interrupt.is_raised(), "interrupted"),
        }
        let only = Vec::from_iter(only.map(|mv| position.write_move(mv, Notation::Native, &subject.rules)));
        let request = Request { setup: subject.setup.clone(), only, limits, ..Request::default() };
        let Answer { choice, info, .. } = self.engines.fresh().think(request)?;
        if choice == Choice::Declare {
            return Ok(ended(Score::win_in(0)));
        }
        let unanswered = || format!("{} gave no score and line for {}", self.name, position.write(Notation::Native));
        let info = info.with_context(unanswered)?;
        let line: Vec<_> = position.read_line(&info.moves).map(|(_, mv)| mv).collect();
        ensure!(!line.is_empty(), unanswered());
        let is_drawn = info.chances == Some(Wdl::certain(Outcome::Draw).per_mille());
        Ok(PositionAnalysis { is_drawn, line, depth: info.depth, nodes: info.nodes, ..ended(info.score) })
    }
}

/// The worth of a move to its mover, given the analysis of the position that it leads to.
fn move_score<G: Game>(after: &PositionAnalysis<G>) -> Score {
    let score = -after.score;
    // A mate is one ply further off.
    if score.is_decisive() { score - score.0.signum() } else { score }
}

/// The position before each move or pass, and the last.
fn subjects<G: Recorded>(record: &Record<G>) -> Vec<Subject<G>> {
    let (mut line, mut subjects) = (Line::new(record.start, record.rules), Vec::new());
    for step in record.main.steps.iter().take_while(|step| !matches!(step.action, Action::End(_))) {
        // Play goes on, so a draw that could have been claimed was not.
        subjects.push(Subject { outcome: None, ..Subject::new(&line) });
        match step.action {
            Action::Move(mv) => line.play(mv),
            action => line = Line::new(line.position().after(action), record.rules),
        }
    }
    subjects.push(Subject::new(&line));
    subjects
}
