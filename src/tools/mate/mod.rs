//! Solving the problems of a suite with the mate solver.

use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam_channel::RecvTimeoutError;

use super::suite::{Attempt, Problem, Solver};
use crate::engine::{Info, Limits, with_game};
use crate::game::{Bound, Line, Notation, Outcome, Ply, Score};
use crate::search::mate::{self, Effort, Mating, Solution};
use crate::search::{Control, Parameters, STACK_BYTES, TimeBudget};
use crate::tools::Interrupt;

/// The mate solver, and what it may spend on each problem.
#[derive(Clone, Copy, Debug)]
pub struct Proving {
    /// All but the time.
    pub effort: Effort,
    /// The time.
    pub time: Option<Duration>,
}

impl Solver for Proving {
    fn solve(&mut self, problem: &Problem, interrupt: &Interrupt) -> Result<Attempt> {
        let limits = Limits { move_time: self.time, ..Limits::default() };
        let control = &Control::new(TimeBudget::new(&limits, Duration::ZERO, &Parameters::DEFAULT));
        let (alive, ended) = crossbeam_channel::bounded::<()>(0);
        thread::scope(|scope| {
            let work = move || {
                let _alive = alive;
                with_game!(problem.entry.game, G => attempt::<G>(problem, self.effort, control))
            };
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            while ended.recv_timeout(Interrupt::GLANCE) == Err(RecvTimeoutError::Timeout) {
                if interrupt.is_raised() {
                    control.stop();
                }
            }
            worker.join().map_err(|_| anyhow!("the solver failed on {}", problem.entry.id))
        })
    }
}

/// A length that the problem states is the longest mate looked for. A negative one says that the mover is mated.
fn attempt<G: Mating>(problem: &Problem, mut effort: Effort, control: &Control) -> Attempt {
    let (position, length) = (problem.entry.board::<G>(), problem.goal.mate);
    if let Some(length) = length.map(|length| length.unsigned_abs() as Ply) {
        effort.plies = problem.entry.game.dialect().pick(2 * length - 1, length);
    }
    let is_mated = length.is_some_and(i32::is_negative);
    let solution =
        if is_mated { longest_defence(&position, &effort, control) } else { mate::prove(&position, &effort, control) };
    let mut info = Info { nodes: control.nodes(), time: control.elapsed(), rank: 1, ..Info::default() };
    let Solution::Mate(moves) = solution else {
        let note = if solution == Solution::NoMate { "there is no mate" } else { "no mate was found" };
        return Attempt { solved: Some(false), last: Some(info), note: Some(note.to_owned()), ..Attempt::default() };
    };
    let score = Score::mate_in(moves.len());
    (info.score, info.bound, info.depth) = (if is_mated { -score } else { score }, Bound::Exact, moves.len() as i32);
    info.moves = Line::new(position, G::Rules::default()).write_moves(&moves, Notation::Native);
    let choice = info.moves.first().cloned();
    let is_right = choice.as_ref().is_some_and(|mv| problem.goal.is_met(mv, problem.mate_length(info.score)));
    Attempt { solved: Some(is_right), choice, solution: is_right.then(|| info.clone()), last: Some(info), note: None }
}

/// The mate that the mover cannot escape.
fn longest_defence<G: Mating>(position: &G, effort: &Effort, control: &Control) -> Solution<G::Move> {
    if position.count_moves() == 0 && position.ending_without_moves().outcome != Outcome::Loss {
        return Solution::NoMate;
    }
    let mut longest = Vec::new();
    for mv in position.legal_moves() {
        match mate::prove(&position.play(mv), effort, control) {
            Solution::Mate(rest) if rest.len() >= longest.len() => longest = [vec![mv], rest].concat(),
            Solution::Mate(_) => {}
            escape => return escape,
        }
    }
    Solution::Mate(longest)
}
