//! One thread's df-pn.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::children::{ChildSummary, PartialProof, ProofChild};
use super::node::{Counting, Edge, EdgeKind, MateNode};
use super::path::Path;
use super::proof::{FOREVER, INFINITE, NO_LOOP, Proof};
use super::table::MateTable;
use super::winner_history::WinnerHistory;
use super::{Mating, ProofNumber, REPLY};
use crate::game::Key;
use crate::search::Control;
use crate::search::state::Stopped;

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 1024;

/// When a search stops, by what its [`Control`] has counted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deadline {
    pub nodes: u64,
    pub time: Duration,
}

impl Deadline {
    pub fn has_passed(self, control: &Control) -> bool {
        control.nodes() >= self.nodes || control.must_stop() || control.elapsed() >= self.time
    }

    /// The same, but no later than after so many more nodes.
    pub fn within(self, control: &Control, nodes: u64) -> Self {
        Self { nodes: self.nodes.min(control.nodes().saturating_add(nodes)), ..self }
    }

    /// The deadline after two thirds of what is left.
    pub fn two_thirds(self, control: &Control) -> Self {
        Self {
            nodes: self.nodes - self.nodes.saturating_sub(control.nodes()) / 3,
            time: self.time.saturating_sub(self.time.saturating_sub(control.elapsed()) / 3),
        }
    }
}

/// What all the threads that work on one question share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shared<'a> {
    pub table: &'a MateTable,
    pub control: &'a Control,
    pub counting: Counting,
    pub deadline: Deadline,
    /// Set when another thread has the answer.
    pub is_answered: &'a AtomicBool,
}

/// The edges of a node on the path. The vectors serve one node after another.
#[derive(Debug)]
struct ProverFrame<M> {
    edges: Vec<Edge<M>>,
    /// The children that are open, and not waiting for another.
    children: Vec<ProofChild>,
    /// See [`Mating::pattern_key`].
    pattern: Key,
}

impl<M> ProverFrame<M> {
    fn new() -> Self {
        Self { edges: Vec::new(), children: Vec::new(), pattern: Key::default() }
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
    /// Returning to a position of `path` is a defence.
    pub fn new(shared: Shared<'a>, thread: usize, path: Path) -> Self {
        let winner_history = WinnerHistory::new();
        Self { shared, thread, path, winner_history, spare_frames: Vec::new(), nodes: 0, reported_nodes: 0 }
    }

    /// Proves or disproves a mate within `left` plies by way of the node's children, whatever is known of the node.
    pub fn search(&mut self, node: &MateNode<G>, left: u16) -> Result<Proof, Stopped> {
        loop {
            let proof = self.search_node(node, left, [INFINITE; 2], false)?;
            if !proof.is_open() {
                return Ok(proof);
            }
        }
    }

    /// Searches until a node is solved or one of its numbers, the mover's first, reaches its threshold.
    fn search_node(
        &mut self,
        node: &MateNode<G>,
        left: u16,
        thresholds: [ProofNumber; 2],
        raises_thresholds: bool,
    ) -> Result<Proof, Stopped> {
        self.poll()?;
        let (key, ply, nodes_before) = (node.key(), self.path.ply(), self.nodes);
        let mut frame = self.spare_frames.pop().unwrap_or_else(ProverFrame::new);
        self.nodes += 1;
        self.path.push(key);
        let proof = self.search_children(node, &mut frame, left, thresholds, raises_thresholds);
        self.path.pop();
        self.spare_frames.push(frame);

        let (mut proof, table, work) = (proof?, self.shared.table, self.nodes - nodes_before);
        if proof.loop_ply >= ply {
            proof.loop_ply = NO_LOOP;
            table.store(&key, proof, work);
        } else {
            table.store(&self.path.leading_to(&key), proof, work);
            let open = Proof::open(table.attacker, [REPLY; 2], key.hands[table.attacker], ply);
            table.store(&key, Proof { loop_ply: proof.loop_ply, ..open }, work);
        }
        Ok(proof)
    }

    #[inline]
    fn search_children(
        &mut self,
        node: &MateNode<G>,
        frame: &mut ProverFrame<G::Move>,
        left: u16,
        mut thresholds: [ProofNumber; 2],
        raises_thresholds: bool,
    ) -> Result<Proof, Stopped> {
        let (mover, attacker, ply) = (node.position.mover(), self.shared.table.attacker, self.path.ply() - 1);
        let mut partial = self.expand(node, frame, left);
        // A move back toward the root may close a cycle, round which the numbers would rise for ever with nothing new
        // being searched. From there on the thresholds give way until a new node is reached (TCA).
        let raises_thresholds = raises_thresholds || frame.children.iter().any(|child| child.proof.plies <= ply);
        let mut is_first = true;
        while partial.win.is_none() && !frame.children.is_empty() {
            let summary = ChildSummary::of(&frame.children, mover);
            if std::mem::take(&mut is_first) && raises_thresholds {
                thresholds = [0, 1].map(|side| thresholds[side].max(summary.numbers[side] + 1));
            }
            if summary.numbers[0] >= thresholds[0] || summary.numbers[1] >= thresholds[1] {
                return Ok(Proof::open(mover, summary.numbers, node.position.mate_key().hands[attacker], ply));
            }
            let child = &mut frame.children[summary.best];
            let (edge, raises) = (&frame.edges[child.edge], raises_thresholds && child.proof.plies != FOREVER);
            let thresholds = summary.thresholds_for_best(thresholds);
            child.proof = self.search_node(&node.child(edge), left - edge.plies, thresholds, raises)?;
            if let Some(winner) = child.proof.winner() {
                if child.proof.loop_ply == NO_LOOP && edge.kind != EdgeKind::HandBack {
                    self.winner_history.note::<G>(frame.pattern, edge.choice.mv, winner);
                }
                let child = frame.children.remove(summary.best);
                self.add_child(node, frame, &mut partial, child, left);
            }
        }
        Ok(partial.win.unwrap_or(partial.loss))
    }

    /// Lists a node's edges, and evaluates the children that cannot wait.
    #[inline]
    fn expand(&mut self, node: &MateNode<G>, frame: &mut ProverFrame<G::Move>, left: u16) -> PartialProof {
        let (table, position) = (self.shared.table, &node.position);
        let mut partial = PartialProof::new(position, table.attacker);
        frame.pattern = position.pattern_key(table.attacker);
        self.winner_history.prefetch(frame.pattern);
        frame.edges.clear();
        frame.children.clear();
        node.edges(table.attacker, self.shared.counting, left, |edge| {
            if !edge.choice.can_wait {
                table.prefetch(edge.child.board);
            }
            frame.edges.push(edge);
        });
        if position.mover() != table.attacker && frame.edges.is_empty() {
            partial.loss = Self::without_moves(position);
        } else if position.mover() == table.attacker && left < node.plies_of_a_move() {
            // With more plies there would be more edges.
            partial.loss.plies = left;
        }
        for edge in 0..frame.edges.len() {
            if partial.win.is_none() && !frame.edges[edge].choice.can_wait {
                let child = self.new_child(node, frame, edge, left);
                self.add_child(node, frame, &mut partial, child, left);
            }
        }
        partial
    }

    /// Adds a child to the open ones, or to the partial proof. One that has failed makes way for the move that waited.
    #[inline]
    fn add_child(
        &mut self,
        node: &MateNode<G>,
        frame: &mut ProverFrame<G::Move>,
        partial: &mut PartialProof,
        mut child: ProofChild,
        left: u16,
    ) {
        while !child.proof.is_open() {
            let (edge, next) = (&frame.edges[child.edge], frame.edges.get(child.edge + 1));
            partial.add(child.proof, edge.plies, &edge.child);
            if partial.win.is_some() || !next.is_some_and(|next| next.choice.can_wait) {
                return;
            }
            child = self.new_child(node, frame, child.edge + 1, left);
        }
        frame.children.push(child);
    }

    #[inline]
    fn new_child(&mut self, parent: &MateNode<G>, frame: &ProverFrame<G::Move>, index: usize, left: u16) -> ProofChild {
        self.nodes += 1;
        let edge = &frame.edges[index];
        ProofChild { edge: index, proof: self.evaluate_child(parent, frame.pattern, edge, left - edge.plies) }
    }

    /// Adds this thread's new nodes to the shared count.
    pub fn report_nodes(&mut self) {
        self.shared.control.add_nodes(self.nodes - std::mem::replace(&mut self.reported_nodes, self.nodes));
    }

    /// Counts a node that is looked at outside the search, which must heed the deadline too.
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        self.poll()
    }

    #[inline]
    fn poll(&mut self) -> Result<(), Stopped> {
        if self.nodes < self.reported_nodes + POLL_NODES {
            return Ok(());
        }
        self.report_nodes();
        let Shared { control, deadline, is_answered, .. } = self.shared;
        if deadline.has_passed(control) || is_answered.load(Relaxed) { Err(Stopped) } else { Ok(()) }
    }
}

impl<G: Mating> Drop for Prover<'_, G> {
    fn drop(&mut self) {
        self.report_nodes();
    }
}
