//! Putting questions to the provers, one after another, over one table.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread;

use super::node::{Counting, Edge, MateNode};
use super::path::Path;
use super::proof::Proof;
use super::prover::{Deadline, Prover, Shared};
use super::table::MateTable;
use super::{Effort, Mating};
use crate::game::Side;
use crate::search::state::Stopped;
use crate::search::{Control, STACK_BYTES};

/// Most questions are answered within so many nodes, for which no helper is worth starting.
const SOLO_NODES: u64 = 8192;

/// The first thread's prover, which starts helpers as it needs them. Its deadline is that of the whole task.
#[derive(Debug)]
pub(super) struct Solver<'a, G: Mating> {
    pub prover: Prover<'a, G>,
    threads: usize,
}

/// Does `work` with a solver that has an empty table, counts every move, and takes a return to `path` for a defence.
pub(super) fn with_solver<G: Mating, T>(
    attacker: Side,
    (effort, control, deadline): (&Effort, &Control, Deadline),
    path: Path,
    work: impl FnOnce(&mut Solver<'_, G>) -> T,
) -> T {
    let (table, is_answered) = (&MateTable::new(effort.memory, effort.threads, attacker), &AtomicBool::new(false));
    let shared = Shared { table, control, counting: Counting::EveryMove, deadline, is_answered };
    work(&mut Solver { prover: Prover::new(shared, 0, path), threads: effort.threads })
}

impl<G: Mating> Solver<'_, G> {
    pub fn attacker(&self) -> Side {
        self.prover.shared.table.attacker
    }

    /// Mates and final disproofs that the table already has stay true.
    pub fn count_as_composers_do(&mut self) {
        if G::HAS_DROPS {
            self.prover.shared.counting = Counting::WithoutFutileInterpositions;
        }
    }

    pub fn edges(&self, node: &MateNode<G>, left: u16) -> Vec<Edge<G::Move>> {
        let mut edges = Vec::new();
        node.edges(self.attacker(), self.prover.shared.counting, left, |edge| edges.push(edge));
        edges
    }

    /// Does `work` under an earlier deadline.
    pub fn until<T>(&mut self, deadline: Deadline, work: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.prover.shared.deadline, deadline);
        let result = work(self);
        self.prover.shared.deadline = usual;
        result
    }

    /// Does `work` with two thirds of what is left.
    pub fn for_two_thirds<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.until(self.prover.shared.deadline.two_thirds(self.prover.shared.control), work)
    }

    /// Does `work` for about so many nodes. It has no result if they run out, and fails only if the deadline passes.
    pub fn within<T>(
        &mut self,
        nodes: u64,
        work: impl FnOnce(&mut Self) -> Result<T, Stopped>,
    ) -> Result<Option<T>, Stopped> {
        let Shared { control, deadline, .. } = self.prover.shared;
        self.prover.report_nodes();
        if deadline.has_passed(control) {
            return Err(Stopped);
        }
        match self.until(deadline.within(control, nodes), work) {
            Err(Stopped) if !deadline.has_passed(control) => Ok(None),
            result => result.map(Some),
        }
    }

    /// The plies of a mate within `left`, if there is one.
    pub fn mate_within(&mut self, node: &MateNode<G>, left: u16) -> Result<Option<u16>, Stopped> {
        let proof = self.solve(node, left)?;
        Ok(proof.is_won_by(self.attacker()).then_some(proof.plies))
    }

    /// Proves or disproves a mate within `left` plies, of which an odd number must be left for the attacker.
    pub fn solve(&mut self, node: &MateNode<G>, left: u16) -> Result<Proof, Stopped> {
        if let Some(proof) = self.prover.known_result(node, left) {
            return Ok(proof);
        }
        let Shared { control, deadline, .. } = self.prover.shared;
        let solo = if self.threads > 1 { deadline.within(control, SOLO_NODES) } else { deadline };
        match self.until(solo, |solver| solver.prover.search(node, left)) {
            Err(Stopped) if !deadline.has_passed(control) => self.solve_together(node, left),
            result => result,
        }
    }

    /// Sets all threads on one question, and takes the first answer.
    fn solve_together(&mut self, node: &MateNode<G>, left: u16) -> Result<Proof, Stopped> {
        let (shared, path) = (self.prover.shared, &self.prover.path.clone());
        let work = |prover: &mut Prover<'_, G>| {
            let proof = prover.search(node, left);
            shared.is_answered.store(true, Relaxed);
            proof
        };
        let proof = thread::scope(|scope| {
            // A helper that cannot be started is done without.
            let spawn = |thread| {
                let help = move || work(&mut Prover::new(shared, thread, path.clone()));
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, help).ok()
            };
            let helpers: Vec<_> = (1..self.threads).filter_map(spawn).collect();
            work(&mut self.prover)
                .or_else(|stopped| helpers.into_iter().find_map(|helper| helper.join().ok()?.ok()).ok_or(stopped))
        });
        shared.is_answered.store(false, Relaxed);
        proof
    }
}
