//! Solving many problems at once, in an order that does not show.

use std::collections::BTreeMap;

use anyhow::Result;
use parking_lot::Mutex;

use super::{Attempt, Problem};
use crate::engine::GameKind;
use crate::tools::Interrupt;
use crate::tools::progress;

/// Something that tries the problems of one game, one at a time.
pub trait Solver {
    /// Tries a problem, unaffected by earlier ones. It should return soon after an interrupt; that attempt is dropped.
    fn solve(&mut self, problem: &Problem, interrupt: &Interrupt) -> Result<Attempt>;
}

/// Tries `count` problems on each of rayon's threads, which gets its own solver from `new_solver`.
///
/// `finish` is given each attempt, in the order of the problems. After an interrupt or an error some are missing.
pub fn solve_all(
    problems: impl Iterator<Item = Result<Problem>> + Send,
    count: usize,
    new_solver: &(dyn Fn(GameKind) -> Result<Box<dyn Solver>> + Sync),
    interrupt: &Interrupt,
    finish: impl FnMut(Problem, Attempt) -> Result<()> + Send,
) -> Result<()> {
    // The attempts that wait for an earlier one, and the number of that one.
    let (problems, results) = (Mutex::new(problems.enumerate()), Mutex::new((BTreeMap::new(), 0, finish)));
    let bar = progress::bar(count as u64, "positions");
    let work = || {
        let mut solver: Option<(GameKind, Box<dyn Solver>)> = None;
        for (index, problem) in std::iter::from_fn(|| problems.lock().next()) {
            let problem = problem?;
            let game = problem.entry.game;
            let mut own =
                solver.take().filter(|(own, _)| *own == game).map_or_else(|| new_solver(game), |own| Ok(own.1))?;
            let attempt = own.solve(&problem, interrupt)?;
            if interrupt.is_raised() {
                break;
            }
            solver = Some((game, own));
            let (waiting, next, finish) = &mut *results.lock();
            waiting.insert(index, (problem, attempt));
            while let Some((problem, attempt)) = waiting.remove(next) {
                *next += 1;
                bar.suspend(|| finish(problem, attempt))?;
            }
            bar.inc(1);
        }
        Ok(())
    };
    let outcomes = rayon::broadcast(|_| work().inspect_err(|_: &anyhow::Error| interrupt.raise()));
    bar.finish_and_clear();
    let (waiting, _, mut finish) = results.into_inner();
    let finished = waiting.into_values().try_for_each(|(problem, attempt)| finish(problem, attempt));
    outcomes.into_iter().chain([finished]).collect()
}
