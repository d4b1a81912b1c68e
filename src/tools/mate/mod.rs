//! Solving the problems of a suite with the mate solver.

use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow};
use crossbeam_channel::RecvTimeoutError;

use super::suite::{Attempt, Composition, OtherSolution, Problem, Solver};
use crate::engine::{Info, Limits, with_game};
use crate::game::{Bound, Line, Notation, Ply, Score};
use crate::record::Recorded;
use crate::search::mate::{self, ComposerReport, Cook, Effort, IntendedResult, MateAnswer, MateTask, Mating, Solution};
use crate::search::{Control, Parameters, STACK_BYTES, TimeBudget};
use crate::tools::Interrupt;

/// The mate solver, and what it may spend on each problem.
#[derive(Clone, Copy, Debug)]
pub struct Proving {
    /// All but the time.
    pub effort: Effort,
    /// The time.
    pub time: Option<Duration>,
    /// Whether problems are examined as composers want.
    pub is_for_composer: bool,
}

impl Solver for Proving {
    fn solve(&mut self, problem: &Problem, interrupt: &Interrupt) -> Result<Attempt> {
        let limits = Limits { move_time: self.time, ..Limits::default() };
        let control = &Control::new(TimeBudget::new(&limits, Duration::ZERO, &Parameters::DEFAULT));
        let (alive, ended) = crossbeam_channel::bounded::<()>(0);
        thread::scope(|scope| {
            let work = move || {
                let _alive = alive;
                with_game!(problem.entry.game, G => self.attempt::<G>(problem, control))
            };
            let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
            while ended.recv_timeout(Interrupt::POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                if interrupt.is_raised() {
                    control.stop();
                }
            }
            worker.join().map_err(|_| anyhow!("the solver failed on {}", problem.entry.id))
        })
    }
}

impl Proving {
    /// A length that the problem states is the longest mate looked for. A negative one says that the mover is mated.
    fn attempt<G: Mating + Recorded>(&self, problem: &Problem, control: &Control) -> Attempt {
        let (position, length) = (problem.entry.board::<G>(), problem.goal.mate);
        let attacker = if length.is_some_and(i32::is_negative) { !position.mover() } else { position.attacker() };
        let is_mated = attacker != position.mover();
        let plies = length.map(|length| length.unsigned_abs() as Ply).map_or(self.effort.plies, |length| {
            problem.entry.game.dialect().pick(2 * length - Ply::from(!is_mated), length)
        });
        let task = MateTask {
            position,
            attacker,
            is_for_composer: self.is_for_composer,
            intended: intended(problem, position),
        };
        let MateAnswer { solution, composer } =
            mate::solve(&task, &Effort { plies, ..self.effort }, control, &mut |_| {});

        let line = if let Solution::Mate(moves) = &solution { Some(&moves[..]) } else { None };
        let is_sound =
            composer.as_ref().and_then(|report| report.intended).is_none_or(|result| result == IntendedResult::Correct);
        let composer = composer.map(|report| composition(&report, &task, line));
        let mut info = Info { nodes: control.nodes(), time: control.elapsed(), rank: 1, ..Info::default() };
        let Some(moves) = line else {
            let note = if solution == Solution::NoMate { "there is no mate" } else { "no mate was found" };
            return Attempt {
                solved: Some(false),
                last: Some(info),
                note: Some(note.to_owned()),
                composer,
                ..Attempt::default()
            };
        };
        let score = Score::mate_in(moves.len());
        (info.score, info.bound, info.depth) =
            (if is_mated { -score } else { score }, Bound::Exact, moves.len() as i32);
        info.moves = write_moves(position, moves);
        let choice = info.moves.first().cloned();
        let is_right =
            is_sound && choice.as_ref().is_some_and(|mv| problem.goal.is_met(mv, problem.mate_length(info.score)));
        let solution = is_right.then(|| info.clone());
        Attempt { solved: Some(is_right), choice, solution, last: Some(info), note: None, composer }
    }
}

/// The author's solution: a record's main line, or an EPD's `pv`.
fn intended<G: Recorded>(problem: &Problem, start: G) -> Vec<G::Move> {
    let texts = problem.entry.all("pv").take(1).flat_map(|line| &line.operands).flat_map(|text| text.split(' '));
    let read = |position: &mut G, text| position.read_human(text).ok().inspect(|&mv| *position = position.play(mv));
    texts.scan(start, read).collect()
}

fn write_moves<G: Mating>(start: G, moves: &[G::Move]) -> Vec<String> {
    Line::new(start, G::Rules::default()).write_moves(moves, Notation::Native)
}

fn composition<G: Mating + Recorded>(
    report: &ComposerReport<G>,
    task: &MateTask<G>,
    line: Option<&[G::Move]>,
) -> Composition {
    let other = |Cook { ply, kind, moves }: &Cook<G::Move>| {
        let start = line.into_iter().flatten().take(*ply).fold(task.position, |position, &mv| position.play(mv));
        OtherSolution { ply: ply + 1, kind: kind.name().to_owned(), pv: write_moves(start, moves) }
    };
    let verdict = |result| match result {
        IntendedResult::Correct => "correct",
        IntendedResult::Unsettled => "unsettled",
        _ => "wrong",
    };
    Composition {
        shortest: report.is_shortest,
        left_in_hand: report.left_in_hand.clone(),
        other_solutions: report.cooks.iter().map(other).collect(),
        unsettled_moves: report.unsettled_moves,
        given_solution: report.intended.map(|result| verdict(result).to_owned()),
        remarks: report.remarks(&task.position, line, &task.intended, G::write_human),
    }
}
