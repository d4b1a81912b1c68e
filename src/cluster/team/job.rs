//! One piece of work for one member, and checking what it makes of it.

use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, at, never, select, unbounded};
use parking_lot::Mutex;

use crate::engine::{Answer, Choice, Engine, Event, Info, Request, Solution};
use crate::game::{Arbiter, Notation, Setup};
use crate::record::quote;

/// A search is halted after a silence this long, and [`SILENCE_GROWTH`] times as long as it had run when it last spoke.
const SILENCE: Duration = Duration::from_secs(5);
const SILENCE_GROWTH: u32 = 10;
/// With this many thoughts unread, more are dropped.
const MOST_UNREAD: usize = 1024;

#[derive(Clone, Debug)]
pub enum JobKind {
    Search(Request),
    Solve(Setup, Option<Duration>),
}

/// What a member has to say of a job. Every line is legal, and has a move.
#[derive(Debug)]
pub enum JobReport {
    /// Its best line so far.
    Line(Info),
    /// Its last word on a search.
    Answer(Info),
    Solved(Solution<String>),
    /// It will say no more.
    Failed,
}

#[derive(Debug)]
pub struct MemberJob {
    pub work: JobKind,
    pub job_number: usize,
    pub reports: Sender<(usize, JobReport)>,
    /// Closes when the answer is wanted.
    pub halt: Receiver<()>,
}

impl MemberJob {
    pub fn report(&self, report: JobReport) {
        // Sending fails only when the search has gone on without this member.
        let _ = self.reports.send((self.job_number, report));
    }

    /// Does the work, and returns the last report or what was wrong with it. `engine` is not held meanwhile.
    pub fn run<E: Engine + ?Sized>(&self, engine: &Mutex<Box<E>>) -> Result<JobReport, String> {
        let (game, events) = self.start(engine.lock().as_mut()).map_err(|error| error.to_string())?;
        let (started, mut halt) = (Instant::now(), self.halt.clone());
        let mut stall = match self.work {
            JobKind::Search(_) => at(started + SILENCE),
            JobKind::Solve(_, time) => time.map_or_else(never, |time| at(started + time + SILENCE)),
        };
        loop {
            let event = select! {
                recv(events) -> event => Some(event.map_err(|_| "the engine gave no answer")?),
                recv(halt) -> _ => None,
                recv(stall) -> _ => None,
            };
            match (event, &self.work) {
                (None, _) => {
                    (halt, stall) = (never(), never());
                    engine.lock().stop();
                }
                (Some(Event::Done(answer)), _) => {
                    return checked_answer(answer, game.as_ref()).map(JobReport::Answer);
                }
                (Some(Event::Solved(solution)), _) => return checked_solution(solution, game.as_ref()),
                (Some(event), JobKind::Search(_)) => {
                    stall = at(Instant::now() + SILENCE + started.elapsed() * SILENCE_GROWTH);
                    if let Event::Info(info) = event
                        && let Some(info) = legal_line(info, game.as_ref())
                        && self.reports.len() < MOST_UNREAD
                    {
                        self.report(JobReport::Line(info));
                    }
                }
                (Some(_), JobKind::Solve(..)) => {}
            }
        }
    }

    fn start<E: Engine + ?Sized>(&self, engine: &mut E) -> anyhow::Result<(Box<dyn Arbiter>, Receiver<Event>)> {
        let (sender, events) = unbounded();
        let listener = Box::new(move |event| {
            if sender.len() < MOST_UNREAD || matches!(event, Event::Done(_) | Event::Solved(_)) {
                drop(sender.send(event));
            }
        });
        let setup = match &self.work {
            JobKind::Search(request) => engine.search(request.clone(), listener).map(|()| &request.setup),
            JobKind::Solve(setup, time) => engine.solve(setup, *time, listener).map(|()| setup),
        };
        Ok((engine.arbiter(setup?)?, events))
    }
}

/// A best line as far as it is legal, unless nothing is left of it.
fn legal_line(mut info: Info, game: &dyn Arbiter) -> Option<Info> {
    info.moves = game.translate(&info.moves, Notation::Native);
    (info.rank <= 1 && !info.moves.is_empty()).then_some(info)
}

/// The line of the chosen move. One member cannot resign or declare for all, so then its last line is its choice.
fn checked_answer(Answer { choice, info }: Answer, game: &dyn Arbiter) -> Result<Info, String> {
    let line = info.and_then(|info| legal_line(info, game));
    let Choice::Move(text) = choice else { return line.ok_or_else(|| "the engine gave no move".to_owned()) };
    let moves = game.translate(std::slice::from_ref(&text), Notation::Native);
    match line {
        _ if moves.is_empty() => Err(format!("the engine chose the illegal move {}", quote(&text))),
        Some(line) if line.moves.starts_with(&moves) => Ok(line),
        other => Ok(Info { moves, ..other.unwrap_or_default() }),
    }
}

fn checked_solution(solution: Solution<String>, game: &dyn Arbiter) -> Result<JobReport, String> {
    let Solution::Mate(moves) = solution else { return Ok(JobReport::Solved(solution)) };
    let legal = game.translate(&moves, Notation::Native);
    if legal.len() == moves.len() && !legal.is_empty() {
        Ok(JobReport::Solved(Solution::Mate(legal)))
    } else {
        Err(format!("the engine gave the false mate {}", quote(&moves.join(" "))))
    }
}
