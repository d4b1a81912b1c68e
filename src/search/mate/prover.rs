//! One thread's proof-number search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::frontier::{ChildSummary, PartialProof, ProofChild};
use super::path::Path;
use super::proof::{ENDLESS, FOREVER, NO_LOOP, Proof};
use super::table::MateTable;
use super::winner_history::WinnerHistory;
use super::{MateKey, MateMove, Mating, ProofNumber, REPLY};
use crate::game::Key;
use crate::search::Control;
use crate::search::state::Stopped;

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 1024;

/// What all the threads that work on one question share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shared<'a> {
    pub table: &'a MateTable,
    pub control: &'a Control,
    /// The search stops when the control has counted so many nodes.
    pub last_node: u64,
    /// Set when another thread has the answer.
    pub is_answered: &'a AtomicBool,
}

/// The moves of a position on the path. The vectors serve one position after another.
#[derive(Debug)]
struct ProverFrame<M> {
    /// Each with the position that it leads to.
    choices: Vec<(MateMove<M>, MateKey)>,
    /// The moves that are open, and not waiting for another.
    branches: Vec<ProofChild>,
    likeness: Key,
}

impl<M> ProverFrame<M> {
    fn new() -> Self {
        Self { choices: Vec::new(), branches: Vec::new(), likeness: Key::default() }
    }
}

#[derive(Debug)]
pub(super) struct Prover<'a, G: Mating> {
    pub shared: Shared<'a>,
    /// Zero, unless it helps another.
    pub thread: usize,
    pub path: Path,
    pub winner_history: WinnerHistory,
    spare_frames: Vec<ProverFrame<G::Move>>,
    /// Every position that is looked at counts.
    nodes: u64,
    reported_nodes: u64,
}

impl<'a, G: Mating> Prover<'a, G> {
    pub fn new(shared: Shared<'a>, thread: usize) -> Self {
        Self {
            shared,
            thread,
            path: Path::new(),
            winner_history: WinnerHistory::new(),
            spare_frames: Vec::new(),
            nodes: 0,
            reported_nodes: 0,
        }
    }

    /// Finds out whether there is a mate within `left` plies.
    pub fn settle(&mut self, position: &G, left: u16) -> Result<Proof, Stopped> {
        self.probe_leaf(position, left).map_or_else(|| self.search(position, left), Ok)
    }

    /// The same, by way of the position's moves, whatever is known of the position itself.
    pub fn search(&mut self, position: &G, left: u16) -> Result<Proof, Stopped> {
        loop {
            let finding = self.explore(position, left, [ENDLESS; 2], false)?;
            if !finding.is_open() {
                return Ok(finding);
            }
        }
    }

    /// Searches until a position is settled or one of its costs, the mover's first, reaches its limit.
    fn explore(&mut self, position: &G, left: u16, limits: [ProofNumber; 2], insists: bool) -> Result<Proof, Stopped> {
        self.poll()?;
        let (identity, ply, nodes_before) = (position.identity(), self.path.ply(), self.nodes);
        let mut frame = self.spare_frames.pop().unwrap_or_else(ProverFrame::new);
        self.nodes += 1;
        self.path.push(identity);
        let finding = self.explore_moves(position, &mut frame, left, limits, insists);
        self.path.pop();
        self.spare_frames.push(frame);

        let (mut finding, table, work) = (finding?, self.shared.table, self.nodes - nodes_before);
        if finding.loop_ply >= ply {
            finding.loop_ply = NO_LOOP;
            table.store(&identity, finding, work);
        } else {
            table.store(&self.path.leading_to(&identity), finding, work);
            let open = Proof::open(table.attacker, [REPLY; 2], identity.hands[table.attacker], ply);
            table.store(&identity, Proof { loop_ply: finding.loop_ply, ..open }, work);
        }
        Ok(finding)
    }

    #[inline]
    fn explore_moves(
        &mut self,
        position: &G,
        frame: &mut ProverFrame<G::Move>,
        left: u16,
        mut limits: [ProofNumber; 2],
        insists: bool,
    ) -> Result<Proof, Stopped> {
        let (mover, attacker, ply) = (position.mover(), self.shared.table.attacker, self.path.ply() - 1);
        let mut verdict = self.expand(position, frame, left);
        // A move back toward the root may close a cycle, round which costs would rise for ever with nothing new
        // being searched. From there on the limits give way until a new position is reached.
        let insists = insists || frame.branches.iter().any(|branch| branch.finding.plies <= ply);
        let mut is_first = true;
        while verdict.win.is_none() && !frame.branches.is_empty() {
            let outlook = ChildSummary::of(&frame.branches, mover);
            if std::mem::take(&mut is_first) && insists {
                limits = [0, 1].map(|side| limits[side].max(outlook.costs[side] + 1));
            }
            if outlook.costs[0] >= limits[0] || outlook.costs[1] >= limits[1] {
                return Ok(Proof::open(mover, outlook.costs, position.identity().hands[attacker], ply));
            }
            let branch = &mut frame.branches[outlook.best];
            let (child, is_new) = (position.play(frame.choices[branch.number].0.mv), branch.finding.plies == FOREVER);
            branch.finding = self.explore(&child, left - 1, outlook.limits_for_best(limits), insists && !is_new)?;
            if let Some(winner) = branch.finding.winner() {
                if branch.finding.loop_ply == NO_LOOP {
                    self.winner_history.note::<G>(frame.likeness, frame.choices[branch.number].0.mv, winner);
                }
                let branch = frame.branches.remove(outlook.best);
                self.admit(position, frame, &mut verdict, branch, left);
            }
        }
        Ok(verdict.win.unwrap_or(verdict.loss))
    }

    /// Lists a position's moves, and looks at those that cannot wait.
    #[inline]
    fn expand(&mut self, position: &G, frame: &mut ProverFrame<G::Move>, left: u16) -> PartialProof {
        let (table, mut verdict) = (self.shared.table, PartialProof::new(position, self.shared.table.attacker));
        frame.likeness = position.likeness(table.attacker);
        self.winner_history.prefetch(frame.likeness);
        frame.choices.clear();
        frame.branches.clear();
        let list = |choice: MateMove<G::Move>| {
            let identity = position.identity_after(choice.mv);
            if !choice.can_wait {
                table.prefetch(identity.board);
            }
            frame.choices.push((choice, identity));
        };
        if position.mover() == table.attacker {
            position.attacks(list);
        } else {
            position.defences(list);
            if frame.choices.is_empty() {
                verdict.loss = Self::without_moves(position);
            }
        }
        for number in 0..frame.choices.len() {
            if verdict.win.is_none() && !frame.choices[number].0.can_wait {
                let branch = self.branch(position, frame, number, left);
                self.admit(position, frame, &mut verdict, branch, left);
            }
        }
        verdict
    }

    /// Adds a branch to the open ones, or to the verdict. One that has failed makes way for the move that waited.
    #[inline]
    fn admit(
        &mut self,
        position: &G,
        frame: &mut ProverFrame<G::Move>,
        verdict: &mut PartialProof,
        mut branch: ProofChild,
        left: u16,
    ) {
        while !branch.finding.is_open() {
            verdict.add(branch.finding, &frame.choices[branch.number].1);
            if verdict.win.is_some() || !frame.choices.get(branch.number + 1).is_some_and(|(next, _)| next.can_wait) {
                return;
            }
            branch = self.branch(position, frame, branch.number + 1, left);
        }
        frame.branches.push(branch);
    }

    #[inline]
    fn branch(&mut self, parent: &G, frame: &ProverFrame<G::Move>, number: usize, left: u16) -> ProofChild {
        self.nodes += 1;
        ProofChild { number, finding: self.appraise(parent, frame.likeness, &frame.choices[number], left - 1) }
    }

    /// Adds this thread's new nodes to the shared count, and returns that.
    fn report_nodes(&mut self) -> u64 {
        self.shared.control.add_nodes(self.nodes - std::mem::replace(&mut self.reported_nodes, self.nodes))
    }

    #[inline]
    fn poll(&mut self) -> Result<(), Stopped> {
        let Shared { control, last_node, is_answered, .. } = self.shared;
        let must_stop = self.nodes >= self.reported_nodes + POLL_NODES
            && (self.report_nodes() >= last_node || control.must_stop() || is_answered.load(Relaxed));
        if must_stop { Err(Stopped) } else { Ok(()) }
    }
}

impl<G: Mating> Drop for Prover<'_, G> {
    fn drop(&mut self) {
        self.report_nodes();
    }
}
