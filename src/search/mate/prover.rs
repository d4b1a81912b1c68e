//! One thread's proof-number search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::finding::{Cost, ENDLESS, FOREVER, Finding, Identity, NO_LOOP};
use super::frontier::{Branch, Outlook, Verdict};
use super::path::Path;
use super::table::{Recalled, Table};
use super::{Hand, Mating};
use crate::game::{Key, Outcome};
use crate::search::Control;
use crate::search::state::Stopped;

/// The guess at a cost, where nothing better is known.
const FIRST_COST: Cost = 2;
/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 1024;

/// What all the threads that work on one question share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shared<'a> {
    pub table: &'a Table,
    pub control: &'a Control,
    /// The search stops when the control has counted so many nodes.
    pub last_node: u64,
    /// Set when another thread has the answer.
    pub is_answered: &'a AtomicBool,
}

/// The moves of a position on the path. The vectors serve one position after another.
#[derive(Debug)]
struct Frame<M> {
    moves: Vec<M>,
    /// The moves that are open, and not waiting for another.
    branches: Vec<Branch>,
}

#[derive(Debug)]
pub(super) struct Prover<'a, G: Mating> {
    pub shared: Shared<'a>,
    /// Helpers differ in their first guesses, and so go different ways.
    thread: usize,
    path: Path,
    spare_frames: Vec<Frame<G::Move>>,
    /// Every position that is looked at counts.
    nodes: u64,
    reported_nodes: u64,
}

impl<'a, G: Mating> Prover<'a, G> {
    pub fn new(shared: Shared<'a>, thread: usize) -> Self {
        Self { shared, thread, path: Path::new(), spare_frames: Vec::new(), nodes: 0, reported_nodes: 0 }
    }

    /// Searches until it is known whether there is a mate within `left` plies.
    pub fn settle(&mut self, position: &G, left: u16) -> Result<Finding, Stopped> {
        loop {
            let finding = self.explore(position, left, [ENDLESS; 2], false)?;
            if !finding.is_open() {
                return Ok(finding);
            }
        }
    }

    /// Searches until a position is settled or one of its costs, the mover's first, reaches its limit.
    fn explore(&mut self, position: &G, left: u16, limits: [Cost; 2], insists: bool) -> Result<Finding, Stopped> {
        self.poll()?;
        let (identity, ply, nodes_before) = (Identity::of(position), self.path.ply(), self.nodes);
        let mut frame = self.spare_frames.pop().unwrap_or(Frame { moves: Vec::new(), branches: Vec::new() });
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
            let open = Finding::open(table.attacker, [1; 2], identity.hands[table.attacker], ply);
            table.store(&identity, Finding { loop_ply: finding.loop_ply, ..open }, work);
        }
        Ok(finding)
    }

    #[inline]
    fn explore_moves(
        &mut self,
        position: &G,
        frame: &mut Frame<G::Move>,
        left: u16,
        mut limits: [Cost; 2],
        insists: bool,
    ) -> Result<Finding, Stopped> {
        let (mover, attacker, ply) = (position.mover(), self.shared.table.attacker, self.path.ply() - 1);
        let mut verdict = self.expand(position, frame, left);
        // A move back toward the root may close a cycle, round which costs would rise for ever with nothing new
        // being searched. From there on the limits give way until a new position is reached.
        let insists = insists || frame.branches.iter().any(|branch| branch.finding.plies <= ply);
        let mut is_first = true;
        while verdict.win.is_none() && !frame.branches.is_empty() {
            let outlook = Outlook::of(&frame.branches, mover);
            if std::mem::take(&mut is_first) && insists {
                limits = [0, 1].map(|side| limits[side].max(outlook.costs[side] + 1));
            }
            if outlook.costs[0] >= limits[0] || outlook.costs[1] >= limits[1] {
                return Ok(Finding::open(mover, outlook.costs, position.hand(attacker), ply));
            }
            let branch = &mut frame.branches[outlook.best];
            let (child, is_new) = (position.play(frame.moves[branch.number]), std::mem::take(&mut branch.is_new));
            branch.finding = self.explore(&child, left - 1, outlook.limits_for_best(limits), insists && !is_new)?;
            if !branch.finding.is_open() {
                let branch = frame.branches.remove(outlook.best);
                self.admit(position, frame, &mut verdict, branch, left);
            }
        }
        Ok(verdict.win.unwrap_or(verdict.loss))
    }

    /// Lists a position's moves, and looks at those that cannot wait.
    #[inline]
    fn expand(&mut self, position: &G, frame: &mut Frame<G::Move>, left: u16) -> Verdict {
        let mut verdict = Verdict::new(position, self.shared.table.attacker);
        frame.moves.clear();
        frame.branches.clear();
        if position.mover() == self.shared.table.attacker {
            position.attacks(|mv| frame.moves.push(mv));
        } else {
            position.defences(|mv| frame.moves.push(mv));
        }
        for number in 0..frame.moves.len() {
            if verdict.win.is_none() && !waits(position, &frame.moves, number) {
                let branch = self.branch(position, &frame.moves, number, left);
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
        frame: &mut Frame<G::Move>,
        verdict: &mut Verdict,
        mut branch: Branch,
        left: u16,
    ) {
        while !branch.finding.is_open() {
            verdict.add(&branch);
            if verdict.win.is_some() || !waits(position, &frame.moves, branch.number + 1) {
                return;
            }
            branch = self.branch(position, &frame.moves, branch.number + 1, left);
        }
        frame.branches.push(branch);
    }

    #[inline]
    fn branch(&mut self, parent: &G, moves: &[G::Move], number: usize, left: u16) -> Branch {
        self.nodes += 1;
        let child = parent.play(moves[number]);
        let mut branch = self.glance(&child, left - 1);
        if branch.is_new {
            let noise = if self.thread == 0 { 0 } else { Key::nth(child.key().0 ^ self.thread as u64).0 as Cost % 4 };
            branch.finding.costs[parent.mover()] += parent.reluctance(moves[number]) + noise;
        }
        Branch { number, ..branch }
    }

    /// What can be said of the next position on the path without a search.
    #[inline]
    pub fn glance(&self, child: &G, left: u16) -> Branch {
        let (position, table) = (Identity::of(child), self.shared.table);
        let known = |finding| Branch { number: 0, position, finding, is_new: false };
        if let Some(loop_ply) = self.path.repeated(&position, table.attacker) {
            return known(Finding {
                loop_ply,
                ..Finding::won(!table.attacker, position.hands[!table.attacker], FOREVER)
            });
        }
        match table.recall(&position, left) {
            // It was left open with more plies to go. With so few, there is nothing to search.
            Recalled::Found(finding) if finding.is_open() && left < 2 => known(self.first_sight(child, left)),
            Recalled::Found(finding) if finding.loop_ply == NO_LOOP => known(finding),
            Recalled::Found(finding) => match table.recall(&self.path.leading_to(&position), left) {
                Recalled::Found(on_this_path) => known(on_this_path),
                Recalled::AtLeast(_) => known(finding),
            },
            Recalled::AtLeast(least) => {
                let mut finding = self.first_sight(child, left);
                if finding.is_open() {
                    finding.costs = [0, 1].map(|side| finding.costs[side].max(least[side]));
                }
                Branch { is_new: finding.is_open(), ..known(finding) }
            }
        }
    }

    /// Settles a position that is mate, one move from it, or out of plies. Otherwise it guesses the costs.
    #[inline]
    fn first_sight(&self, position: &G, left: u16) -> Finding {
        let attacker = self.shared.table.attacker;
        let survives = |plies| Finding::won(!attacker, position.hand(!attacker), plies);
        let open = |cost| Finding::open(attacker, [cost, FIRST_COST], Hand::EMPTY, FOREVER);
        if position.mover() == attacker {
            let Some(mv) = position.mating_move().filter(|_| left > 0) else {
                return if left < 3 { survives(left) } else { open(FIRST_COST) };
            };
            let mated = position.play(mv);
            let hand =
                Verdict::new(&mated, attacker).loss.hand.before_move(position.hand(attacker), mated.hand(attacker));
            return Finding::won(attacker, hand, 1);
        }
        let (mut choices, mut last) = (0, None);
        position.defences(|mv| choices += Cost::from(last.replace(mv).is_none_or(|last| !position.can_wait(mv, last))));
        match choices {
            0 if position.ending_without_moves().outcome == Outcome::Loss => Verdict::new(position, attacker).loss,
            0 => survives(FOREVER),
            _ if left < 2 => survives(left),
            _ => open(choices),
        }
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

/// Whether there is such a move, and it waits for the one before it.
#[inline]
fn waits<G: Mating>(position: &G, moves: &[G::Move], number: usize) -> bool {
    number > 0 && moves.get(number).is_some_and(|&mv| position.can_wait(mv, moves[number - 1]))
}
