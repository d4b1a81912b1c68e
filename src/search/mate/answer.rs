//! The stages of answering a problem: proving a mate, shortening it, and for a composer, examining it.

use std::time::Duration;

use super::composer::ComposerReport;
use super::intended::IntendedResult;
use super::node::MateNode;
use super::path::Path;
use super::proof::FOREVER;
use super::prover::Deadline;
use super::pv::MateLine;
use super::solver::{Solver, with_solver};
use super::{Effort, MAX_PLIES, MateAnswer, MateTask, Mating, Solution, cooks, positions};
use crate::search::Control;

pub(super) fn find<G: Mating>(
    task: &MateTask<G>,
    effort: &Effort,
    control: &Control,
    report: &mut dyn FnMut(&[G::Move]),
) -> MateAnswer<G> {
    let time = control.budget().map_or(Duration::MAX, |budget| budget.limit);
    let mut deadline = Deadline { nodes: effort.nodes, time };
    let mut answer = with_solver(task.attacker, (effort, control, deadline), Path::new(), |solver| {
        let mut line = first_mate(solver, task, effort);
        line.iter().for_each(|line| report(&line.moves));
        deadline = deadline.within(control, effort.shortening_nodes);
        solver.prover.shared.deadline = deadline;
        if task.is_for_composer {
            return examine(solver, task, effort, line, report);
        }
        if let Ok(line) = &mut line
            && effort.shortening_nodes > 0
        {
            solver.shorten(&MateNode::new(task.position), line, report);
        }
        MateAnswer { solution: line.map_or_else(|failure| failure, |line| Solution::Mate(line.moves)), composer: None }
    });
    if let MateAnswer { solution: Solution::Mate(line), composer: Some(composer) } = &mut answer {
        composer.left_in_hand = positions(&task.position, line)[line.len()].write_hand(task.attacker);
        (composer.cooks, composer.unsettled_moves) =
            cooks::find((&task.position, line), task.attacker, (effort, control, deadline));
    }
    answer
}

/// Without a limit on the length, how it is counted makes no difference, and counting every move is quicker.
fn first_mate<G: Mating>(
    solver: &mut Solver<'_, G>,
    task: &MateTask<G>,
    effort: &Effort,
) -> Result<MateLine<G::Move>, Solution<G::Move>> {
    if task.is_for_composer && effort.plies < MAX_PLIES {
        solver.count_as_composers_do();
    }
    let (root, most) = (MateNode::new(task.position), effort.plies.clamp(1, MAX_PLIES) as u16);
    let left = if task.position.mover() == task.attacker { (most - 1) | 1 } else { most & !1 };
    match solver.solve(&root, left) {
        Ok(proof) if proof.is_won_by(task.attacker) => solver.first_line(&root, proof.plies).or(Err(Solution::Unknown)),
        Ok(proof) if proof.plies == FOREVER => Err(Solution::NoMate),
        _ => Err(Solution::Unknown),
    }
}

/// Shortens the mate as composers count, and judges the author's solution, which is the answer if it is correct. Each
/// stage leaves a third of the effort to those after it.
fn examine<G: Mating>(
    solver: &mut Solver<'_, G>,
    task: &MateTask<G>,
    effort: &Effort,
    mut line: Result<MateLine<G::Move>, Solution<G::Move>>,
    report: &mut dyn FnMut(&[G::Move]),
) -> MateAnswer<G> {
    let judge = |solver: &mut Solver<'_, G>, found: &[G::Move]| {
        let stipulated = if effort.plies < MAX_PLIES { effort.plies } else { found.len() };
        let horizon = if G::HAS_DROPS { MAX_PLIES } else { stipulated.max(task.intended.len()) };
        let result = solver.for_two_thirds(|solver| solver.judge((&task.position, &task.intended), horizon, found));
        result.unwrap_or(IntendedResult::Unsettled)
    };
    solver.count_as_composers_do();
    if let Ok(line) = &mut line {
        // A proof of the author's length is the best start for shortening.
        if !task.intended.is_empty() {
            judge(solver, &task.intended);
        }
        solver.for_two_thirds(|solver| solver.shorten(&MateNode::new(task.position), line, report));
    }
    let intended = (!task.intended.is_empty()).then(|| judge(solver, line.as_ref().map_or(&[], |line| &line.moves)));
    let is_shortest = line.as_ref().is_ok_and(MateLine::is_shortest);
    let solution = match line {
        _ if intended == Some(IntendedResult::Correct) => Solution::Mate(task.intended.clone()),
        Ok(line) => Solution::Mate(line.moves),
        Err(failure) => failure,
    };
    let composer =
        ComposerReport { is_shortest, left_in_hand: String::new(), cooks: Vec::new(), unsettled_moves: 0, intended };
    MateAnswer { solution, composer: Some(composer) }
}
