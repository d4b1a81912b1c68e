//! Thinking, pondering and analysing, for the front ends that keep the game: XBoard, the console and CSA.

use std::time::{Duration, Instant};

use super::session::{PONDER, Session};
use crate::engine::{Answer, Choice, Info, Limits, Mode, Request};
use crate::game::{Arbiter, Notation, Ply, Score, SetupError, Side};

/// A draw is accepted when the engine stands this badly, or no better than level late in the game.
const WORSE: Score = Score(-50);
const LATE: Ply = 80;

/// What the engine is to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineRole {
    /// Force mode: it only checks the moves.
    Referee,
    Player(Side),
    Analyst,
}

/// What its search is doing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Activity {
    Idle,
    /// For its own move, on the clock since then.
    Thinking(Instant),
    /// As if the opponent had played this.
    Pondering(String),
    /// The opponent has, and the search is yet to be put on the clock.
    PonderHit,
    Analysing,
}

/// The engine's part in a game. A front end tells it of each change, and then lets it [`carry_on`](Self::carry_on).
#[derive(Debug)]
pub struct Player {
    pub role: EngineRole,
    pub activity: Activity,
    /// The moves that are left out in the present position.
    pub excluded: Vec<String>,
    /// The best line of the latest search.
    pub latest: Option<Info>,
    /// How the engine expects the game to go on from the present position.
    expected: Vec<String>,
}

impl Player {
    pub fn new(side: Side) -> Self {
        let (excluded, latest, expected) = Default::default();
        Self { role: EngineRole::Player(side), activity: Activity::Idle, excluded, latest, expected }
    }

    pub fn plays(&self, side: Side) -> bool {
        self.role == EngineRole::Player(side)
    }

    /// The side that it plays, if any.
    pub fn side(&self) -> Option<Side> {
        if let EngineRole::Player(side) = self.role { Some(side) } else { None }
    }

    pub fn is_thinking(&self) -> bool {
        matches!(self.activity, Activity::Thinking(_))
    }

    pub fn expected_move(&self) -> Option<&String> {
        self.expected.first()
    }

    /// A search of the present position that is no move in the game.
    pub fn request(&self, game: &dyn Arbiter, limits: Limits) -> Request {
        Request { setup: game.setup(), limits, excluded: self.excluded.clone(), ..Request::default() }
    }

    /// Starts the search that its role calls for, unless that is running. `limits` gives those of its move at a ply.
    pub fn carry_on(
        &mut self,
        session: &mut Session,
        game: &dyn Arbiter,
        limits: impl Fn(Ply) -> Limits,
    ) -> Result<(), SetupError> {
        let (is_to_move, ply, started) = (self.plays(game.mover()), game.plies(), Instant::now());
        let is_legal = |mv: &&String| !game.translate(std::slice::from_ref(mv), Notation::Native).is_empty();
        let ponder_move = self.expected_move().filter(|_| session.options.get(&PONDER)).filter(is_legal);
        self.activity = match (&self.activity, self.role, ponder_move) {
            (Activity::PonderHit, ..) if is_to_move => {
                session.engine.ponder_hit(&limits(ply));
                Activity::Thinking(started)
            }
            (Activity::Idle, ..) if is_to_move => {
                session.search(Request { is_game: true, ..self.request(game, limits(ply)) })?;
                Activity::Thinking(started)
            }
            (Activity::Idle, EngineRole::Player(_), Some(mv)) => {
                let (mut setup, limits) = (game.setup(), limits(ply + 1));
                setup.moves.push(mv.clone());
                session.search(Request { setup, limits, mode: Mode::Ponder, is_game: true, ..Request::default() })?;
                Activity::Pondering(mv.clone())
            }
            (Activity::Idle, EngineRole::Analyst, _) => {
                self.latest = None;
                session.search(Request { mode: Mode::Analyse, ..self.request(game, Limits::default()) })?;
                Activity::Analysing
            }
            _ => return Ok(()),
        };
        Ok(())
    }

    /// Takes in a search's answer. On its own turn that gives what the engine does, and how long it has taken.
    pub fn conclude(&mut self, session: &mut Session, answer: &Answer) -> Option<(Choice, Duration)> {
        let spent = if let Activity::Thinking(since) = self.activity { Some(since.elapsed()) } else { None };
        self.stop(session);
        let spent = spent?;
        self.expected = answer.info.as_ref().map(|info| info.moves.clone()).unwrap_or_default();
        let choice = match &answer.choice {
            Choice::Move(_) if session.should_resign(answer) => Choice::Resign,
            choice => choice.clone(),
        };
        Some((choice, spent))
    }

    /// Drops the running search.
    pub fn stop(&mut self, session: &mut Session) {
        if std::mem::replace(&mut self.activity, Activity::Idle) != Activity::Idle {
            session.abandon();
        }
    }

    /// Follows a move of either side. A search that has pondered on it goes on.
    pub fn follow(&mut self, session: &mut Session, mv: &str) {
        match &self.activity {
            Activity::Pondering(expected) if expected == mv => self.activity = Activity::PonderHit,
            _ => self.stop(session),
        }
        let is_expected = self.expected_move().is_some_and(|expected| expected == mv);
        self.expected = if is_expected { self.expected.split_off(1) } else { Vec::new() };
        self.excluded.clear();
    }

    /// Follows any other change of the position.
    pub fn reset(&mut self, session: &mut Session) {
        self.stop(session);
        (self.expected, self.excluded) = Default::default();
    }
}

/// Whether an engine with `score` takes a draw after so many plies, if one is worth `contempt` less to it than usual.
pub fn accepts_draw(score: Score, plies: Ply, contempt: i32) -> bool {
    score <= if plies >= LATE { Score::DRAW } else { WORSE } - contempt
}
