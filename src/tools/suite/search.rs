//! Solving a problem by an engine's ordinary search.

use std::time::{Duration, Instant};

use anyhow::Result;
use crossbeam_channel::RecvTimeoutError;

use super::{Attempt, Problem, Solver};
use crate::engine::{Answer, Choice, Engine, Event, Info, Limits, Request};
use crate::game::{Bound, Setup};
use crate::record::quote;
use crate::tools::Interrupt;

/// An engine that overstays its time by this much is told to stop.
const GRACE: Duration = Duration::from_secs(1);

/// An engine, and how far it may search each position.
pub struct Searching {
    /// Marid or another.
    pub engine: Box<dyn Engine>,
    /// When each search ends.
    pub limits: Limits,
}

impl Solver for Searching {
    fn solve(&mut self, problem: &Problem, interrupt: &Interrupt) -> Result<Attempt> {
        let setup = Setup { start: Some(problem.entry.position.clone()), moves: Vec::new() };
        if self.engine.arbiter(&setup)?.legal_moves().is_empty() {
            let note = Some("there is no legal move".to_owned());
            return Ok(Attempt { solved: (!problem.goal.is_empty()).then_some(false), note, ..Attempt::default() });
        }
        self.engine.new_game();
        let (sender, events) = crossbeam_channel::unbounded();
        let request = Request { setup, limits: self.limits, ..Request::default() };
        self.engine.search(request, Box::new(move |event| drop(sender.send(event))))?;

        let (start, mut attempt) = (Instant::now(), Attempt::default());
        let answer = loop {
            match events.recv_timeout(Interrupt::POLL_INTERVAL) {
                Ok(Event::Info(info)) => attempt.follow(problem, info, start.elapsed()),
                Ok(Event::Message(message) | Event::Failed(message)) => attempt.note = Some(message),
                Ok(Event::Done(answer)) => break answer,
                Err(RecvTimeoutError::Disconnected) => break Answer::default(),
                _ => {}
            }
            if interrupt.is_raised() || self.limits.move_time.is_some_and(|time| start.elapsed() > time + GRACE) {
                self.engine.stop();
            }
        };
        if let Some(info) = answer.info {
            attempt.follow(problem, info, start.elapsed());
        }
        attempt.conclude(problem, answer.choice, start.elapsed());
        Ok(attempt)
    }
}

impl Attempt {
    /// Takes note of a line of thought.
    fn follow(&mut self, problem: &Problem, mut info: Info, elapsed: Duration) {
        info.moves = problem.legal(&info.moves);
        let Some(first) = info.moves.first().filter(|_| info.rank <= 1) else { return };
        // A score that is falling says nothing of a mate to give, nor one that is rising of a mate to suffer.
        let is_sure = info.bound != if info.score.is_win() { Bound::Upper } else { Bound::Lower };
        let is_right = problem.goal.is_met(first, problem.mate_length(info.score).filter(|_| is_sure));
        // Not every engine tells the time.
        info.time = if info.time.is_zero() { elapsed } else { info.time };
        self.solution = is_right.then(|| self.solution.take().unwrap_or_else(|| info.clone()));
        self.last = Some(info);
    }

    /// Judges the engine's choice, which need not be the move of its last line.
    fn conclude(&mut self, problem: &Problem, choice: Choice, elapsed: Duration) {
        match choice {
            Choice::Move(text) => {
                self.choice = problem.legal(std::slice::from_ref(&text)).pop();
                self.note =
                    self.choice.is_none().then(|| format!("the engine chose the illegal move {}", quote(&text)));
            }
            Choice::Declare => self.note = Some("the engine declared a win".to_owned()),
            Choice::Resign | Choice::Nothing => {
                _ = self.note.get_or_insert_with(|| "the engine gave no move".to_owned());
            }
        }
        let is_thought_out = self.last.as_ref().is_some_and(|last| last.moves.first() == self.choice.as_ref());
        let is_right = if is_thought_out {
            self.solution.is_some()
        } else {
            self.solution = Some(Info { time: elapsed, ..self.last.clone().unwrap_or_default() });
            self.choice.as_ref().is_some_and(|mv| problem.goal.is_met(mv, None))
        };
        self.solved = (!problem.goal.is_empty()).then_some(is_right);
        self.solution.take_if(|_| self.solved != Some(true));
    }
}
