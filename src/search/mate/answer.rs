//! From proofs to an answer: finding a mate, shortening it, and reading out its line.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::proof::{FOREVER, Proof};
use super::prover::{Prover, Shared};
use super::table::MateTable;
use super::{Effort, MAX_PLIES, Mating, Solution};
use crate::search::state::Stopped;
use crate::search::{Control, STACK_BYTES};

pub(super) fn find<G: Mating>(position: &G, effort: &Effort, control: &Control) -> Solution<G::Move> {
    let (table, never) = (MateTable::new(effort.memory, effort.threads, position.mover()), AtomicBool::new(false));
    let mut shared = Shared { table: &table, control, last_node: effort.nodes, is_answered: &never };
    let plies = match settle_together(position, effort.plies.clamp(1, MAX_PLIES) as u16, shared, effort.threads) {
        Ok(finding) if finding.is_won_by(table.attacker) => finding.plies,
        Ok(finding) if finding.plies == FOREVER => return Solution::NoMate,
        _ => return Solution::Unknown,
    };
    let Ok(mut line) = Prover::new(shared, 0).line(position, plies, false) else { return Solution::Unknown };
    shared.last_node = effort.nodes.min(control.nodes().saturating_add(effort.shortening_nodes));
    if effort.shortening_nodes > 0 {
        // Being stopped leaves the best line so far.
        let _ = shorten(position, plies, shared, effort.threads, &mut line);
    }
    Solution::Mate(line)
}

/// Asks for a shorter mate until there is none.
fn shorten<G: Mating>(
    position: &G,
    mut plies: u16,
    shared: Shared<'_>,
    threads: usize,
    line: &mut Vec<G::Move>,
) -> Result<(), Stopped> {
    while plies > 1 {
        let finding = settle_together(position, plies - 2, shared, threads)?;
        if !finding.is_won_by(position.mover()) {
            break;
        }
        plies = finding.plies;
        *line = Prover::new(shared, 0).line(position, plies, false)?;
    }
    *line = Prover::new(shared, 0).line(position, plies, true)?;
    Ok(())
}

/// Sets all threads on one question, and takes the first answer.
fn settle_together<G: Mating>(position: &G, left: u16, shared: Shared<'_>, threads: usize) -> Result<Proof, Stopped> {
    let is_answered = AtomicBool::new(false);
    let work = |thread| {
        let finding = Prover::new(Shared { is_answered: &is_answered, ..shared }, thread).settle(position, left);
        is_answered.store(true, Relaxed);
        finding
    };
    thread::scope(|scope| {
        // A helper that cannot be started is done without.
        let spawn =
            |thread| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || work(thread)).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        work(0).or_else(|stopped| helpers.into_iter().find_map(|helper| helper.join().ok()?.ok()).ok_or(stopped))
    })
}

impl<G: Mating> Prover<'_, G> {
    /// The line of a mate that has been proved within `plies`. If that `is_shortest`, so is the line, and no defence
    /// lasts longer. Otherwise each side goes by the lengths of the proofs.
    fn line(&mut self, position: &G, mut plies: u16, is_shortest: bool) -> Result<Vec<G::Move>, Stopped> {
        let (mut position, mut line) = (*position, Vec::new());
        while plies > 0 {
            let attacks = position.mover() == self.shared.table.attacker;
            let step = if attacks {
                Some(self.attack(&position, plies)?)
            } else {
                self.defence(&position, plies, is_shortest)?
            };
            let Some((mv, rest)) = step else { break };
            line.push(mv);
            (position, plies) = (position.play(mv), rest);
        }
        Ok(line)
    }

    /// The plies of a mate within `left`, if there is one. What garbage collection has dropped is proved again.
    fn mate_within(&mut self, position: &G, left: u16) -> Result<Option<u16>, Stopped> {
        let finding = self.settle(position, left)?;
        Ok(finding.is_won_by(self.shared.table.attacker).then_some(finding.plies))
    }

    /// The move with the shortest proof, and the plies after it.
    fn attack(&mut self, position: &G, plies: u16) -> Result<(G::Move, u16), Stopped> {
        let mut moves = Vec::new();
        position.attacks(|choice| moves.push(choice.mv));
        loop {
            let findings = moves.iter().filter_map(|&mv| Some((mv, self.probe_leaf(&position.play(mv), plies - 1)?)));
            let proved = findings.filter(|(_, finding)| finding.is_won_by(position.mover()));
            if let Some((mv, finding)) = proved.min_by_key(|(_, finding)| finding.plies) {
                return Ok((mv, finding.plies));
            }
            self.search(position, plies)?;
        }
    }

    /// The move that lasts longest, if there is a move, and the plies after it.
    fn defence(&mut self, position: &G, plies: u16, is_shortest: bool) -> Result<Option<(G::Move, u16)>, Stopped> {
        let mut defences = Vec::new();
        for mv in position.legal_moves() {
            // Only a clash of keys could leave a move without a mate.
            defences.push((mv, self.mate_within(&position.play(mv), plies - 1)?.ok_or(Stopped)?));
        }
        defences.sort_by_key(|&(_, rest)| Reverse(rest));
        for &(mv, rest) in &defences {
            if !is_shortest || rest == 1 || self.mate_within(&position.play(mv), plies - 3)?.is_none() {
                return Ok(Some((mv, rest)));
            }
        }
        Ok(defences.first().copied())
    }
}
