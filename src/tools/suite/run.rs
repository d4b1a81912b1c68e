//! Solving many problems at once, in an order that does not show.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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

/// The attempts so far, and how many of the first have been shown.
#[derive(Default)]
struct Finished {
    attempts: BTreeMap<usize, Attempt>,
    shown: usize,
}

/// Tries the problems on each of rayon's threads, which gets its own solver from `new_solver`.
///
/// Each finished attempt is shown and returned in the order of the problems. After an interrupt some are missing.
/// So they are after an error, which comes with them.
pub fn solve_all<'a>(
    problems: &'a [Problem],
    new_solver: &(dyn Fn(GameKind) -> Result<Box<dyn Solver>> + Sync),
    interrupt: &Interrupt,
    show: &(dyn Fn(&Problem, &Attempt) + Sync),
) -> (Vec<(&'a Problem, Attempt)>, Result<()>) {
    let (next, finished) = (AtomicUsize::new(0), Mutex::new(Finished::default()));
    let bar = progress::bar(problems.len() as u64, "positions");
    let work = || {
        let mut solver: Option<(GameKind, Box<dyn Solver>)> = None;
        for index in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&index| index < problems.len()) {
            let (problem, game) = (&problems[index], problems[index].entry.game);
            let mut own =
                solver.take().filter(|(own, _)| *own == game).map_or_else(|| new_solver(game), |own| Ok(own.1))?;
            let attempt = own.solve(problem, interrupt)?;
            if interrupt.is_raised() {
                break;
            }
            solver = Some((game, own));
            let Finished { attempts, shown } = &mut *finished.lock();
            attempts.insert(index, attempt);
            while let Some(attempt) = attempts.get(shown) {
                bar.suspend(|| show(&problems[*shown], attempt));
                *shown += 1;
            }
            bar.inc(1);
        }
        Ok(())
    };
    let outcome = rayon::broadcast(|_| work().inspect_err(|_: &anyhow::Error| interrupt.raise())).into_iter().collect();
    bar.finish_and_clear();
    let Finished { attempts, shown } = finished.into_inner();
    attempts.range(shown..).for_each(|(&index, attempt)| show(&problems[index], attempt));
    (attempts.into_iter().map(|(index, attempt)| (&problems[index], attempt)).collect(), outcome)
}
