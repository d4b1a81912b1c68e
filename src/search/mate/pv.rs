//! From a proof to its principal variation: the shortest mate against the longest defence.
//!
//! df-pn's first proof is seldom the shortest, and showing that there is no shorter one can take far longer than
//! finding it. So the line is improved in rounds. Each walks it by minimax, and asks at every OR node for a shorter
//! mate, with twice the nodes of the last round. The end of the line is exact long before its start is.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::node::{Counting, Edge, EdgeKind, MateNode};
use super::solver::Solver;
use super::{Hand, MateKey, Mating};
use crate::search::state::Stopped;

/// The nodes for each question of the first round.
const FIRST_NODES: u64 = 2048;

/// A line to mate.
#[derive(Clone, Debug)]
pub(super) struct MateLine<M> {
    pub moves: Vec<M>,
    /// The mate has been proved within so many plies. The line is longer if only a futile interposition lasts so long.
    pub plies: u16,
    /// Whether it has been proved that there is no mate in fewer.
    is_minimal: bool,
    leaves_pieces: bool,
    /// Whether its first move only shows that an interposition was futile.
    hands_back: bool,
}

impl<M: Copy> MateLine<M> {
    pub fn is_shortest(&self) -> bool {
        self.is_minimal && self.moves.len() == usize::from(self.plies)
    }

    fn after(mut self, edge: &Edge<M>) -> Self {
        self.moves.insert(0, edge.choice.mv);
        Self { plies: self.plies + edge.plies, hands_back: edge.kind == EdgeKind::HandBack, ..self }
    }

    fn is_too_long(&self) -> bool {
        self.moves.len() > usize::from(self.plies)
    }

    /// Among defences that last equally long, composers take one that makes the attacker use every piece.
    fn merit_as_defence(&self) -> (u16, bool, bool) {
        (self.plies, !self.is_too_long(), !self.leaves_pieces)
    }
}

impl<G: Mating> Solver<'_, G> {
    /// The line of a mate that has been proved within `plies`, with each side going by the lengths of the proofs.
    pub fn first_line(&mut self, root: &MateNode<G>, plies: u16) -> Result<MateLine<G::Move>, Stopped> {
        Round::new(self, 0).line(root, plies)
    }

    /// Improves `best` until it is exact or the deadline passes, and reports each new length.
    pub fn shorten(&mut self, root: &MateNode<G>, best: &mut MateLine<G::Move>, report: &mut dyn FnMut(&[G::Move])) {
        for nodes in std::iter::successors(Some(FIRST_NODES), |nodes| nodes.checked_mul(2)) {
            let mut round = Round::new(self, nodes);
            let (line, is_exact) = (round.line(root, best.plies), round.is_exact);
            let is_last = is_exact || line.is_err();
            if let Some(line) = line.ok().or_else(|| self.line_shorter_than(root, best.plies)) {
                if line.moves.len() != best.moves.len() {
                    report(&line.moves);
                }
                *best = line;
            }
            if is_last {
                return;
            }
        }
    }

    /// What a round that was cut short has gained.
    fn line_shorter_than(&mut self, root: &MateNode<G>, plies: u16) -> Option<MateLine<G::Move>> {
        let proof = self.prover.known_result(root, plies.checked_sub(2)?)?;
        proof.is_won_by(self.attacker()).then(|| self.first_line(root, proof.plies).ok())?
    }
}

/// One walk along the line.
struct Round<'s, 'a, G: Mating> {
    solver: &'s mut Solver<'a, G>,
    /// For each question. With none, nothing is asked, and only the defence with the longest proof is followed.
    nodes: u64,
    /// Whether every question has been answered.
    is_exact: bool,
    lines: HashMap<MateKey, MateLine<G::Move>>,
}

impl<'s, 'a, G: Mating> Round<'s, 'a, G> {
    fn new(solver: &'s mut Solver<'a, G>, nodes: u64) -> Self {
        Self { solver, nodes, is_exact: true, lines: HashMap::new() }
    }

    /// The line from a node that has been proved within `plies`.
    fn line(&mut self, node: &MateNode<G>, plies: u16) -> Result<MateLine<G::Move>, Stopped> {
        if let Some(line) = self.lines.get(&node.key()).filter(|line| line.plies <= plies) {
            return Ok(line.clone());
        }
        let is_or_node = node.position.mover() == self.solver.attacker();
        let line = if is_or_node { self.attack(node, plies)? } else { self.defence(node, plies)? };
        if self.nodes > 0 {
            self.solver.prover.count_node()?;
            // Puts the new length into the table.
            self.proved(node, line.plies)?;
        }
        self.lines.insert(node.key(), line.clone());
        Ok(line)
    }

    /// The plies of a mate that has been proved within `left`. What garbage collection has dropped is proved again.
    fn proved(&mut self, node: &MateNode<G>, left: u16) -> Result<u16, Stopped> {
        // Only a clash of keys could leave it without a mate.
        self.solver.mate_within(node, left)?.ok_or(Stopped)
    }

    /// The plies of a mate within `left`, if the round's nodes find one, and whether they sufficed to tell.
    fn ask(&mut self, node: &MateNode<G>, left: Option<u16>) -> Result<(Option<u16>, bool), Stopped> {
        let Some(left) = left.filter(|_| self.nodes > 0) else { return Ok((None, left.is_none())) };
        let answer = self.solver.within(self.nodes, |solver| solver.mate_within(node, left))?;
        self.is_exact &= answer.is_some();
        Ok((answer.flatten(), answer.is_some()))
    }

    fn attack(&mut self, node: &MateNode<G>, mut plies: u16) -> Result<MateLine<G::Move>, Stopped> {
        loop {
            let (shorter, is_minimal) = self.ask(node, plies.checked_sub(2))?;
            if let Some(shorter) = shorter {
                plies = shorter;
                continue;
            }
            let (edge, rest) = self.quickest_edge(node, plies)?;
            let line = self.line(&node.child(&edge), rest)?.after(&edge);
            if line.plies == plies || self.nodes == 0 {
                return Ok(MateLine { is_minimal, ..self.without_needless_interpositions(node, line)? });
            }
            plies = line.plies;
        }
    }

    /// The edge with the shortest proof, and the plies after it. A real move is as good as handing a piece back.
    fn quickest_edge(&mut self, node: &MateNode<G>, plies: u16) -> Result<(Edge<G::Move>, u16), Stopped> {
        let (edges, attacker) = (self.solver.edges(node, plies), self.solver.attacker());
        loop {
            let proved = edges.iter().filter_map(|edge| {
                let proof = self.solver.prover.known_result(&node.child(edge), plies - edge.plies)?;
                proof.is_won_by(attacker).then_some((*edge, proof.plies))
            });
            if let Some(best) = proved.min_by_key(|(edge, rest)| (edge.plies + rest, edge.kind == EdgeKind::HandBack)) {
                return Ok(best);
            }
            if !self.solver.prover.search(node, plies)?.is_won_by(attacker) {
                return Err(Stopped);
            }
        }
    }

    /// Where `line` has to show a futile interposition, another move may mate as quickly with none.
    fn without_needless_interpositions(
        &mut self,
        node: &MateNode<G>,
        mut line: MateLine<G::Move>,
    ) -> Result<MateLine<G::Move>, Stopped> {
        let plies = line.plies;
        if node.interposition.is_none() && line.is_too_long() {
            for edge in self.solver.edges(node, plies) {
                if line.is_too_long()
                    && let (Some(rest), _) = self.ask(&node.child(&edge), Some(plies - edge.plies))?
                {
                    let other = self.line(&node.child(&edge), rest)?.after(&edge);
                    line = if other.moves.len() < line.moves.len() { other } else { line };
                }
            }
        }
        Ok(line)
    }

    fn defence(&mut self, node: &MateNode<G>, plies: u16) -> Result<MateLine<G::Move>, Stopped> {
        let mut defences = Vec::new();
        for edge in self.solver.edges(node, plies) {
            defences.push((edge, self.proved(&node.child(&edge), plies.checked_sub(edge.plies).ok_or(Stopped)?)?));
        }
        defences.sort_by_key(|(edge, rest)| (Reverse(edge.plies + rest), edge.kind == EdgeKind::Interposition));
        let leaves_pieces = self.solver.prover.shared.counting != Counting::EveryMove
            && node.position.mate_key().hands[self.solver.attacker()] != Hand::EMPTY;
        let mut best = MateLine { moves: Vec::new(), plies: 0, is_minimal: true, leaves_pieces, hands_back: false };
        // The futile interposition that lasts longest.
        let mut futile = None::<(Edge<G::Move>, MateLine<G::Move>)>;
        for (edge, rest) in defences {
            let is_ideal = best.plies == 0 || best.merit_as_defence() == (best.plies, true, true);
            let (child, beaten) = (node.child(&edge), if is_ideal { best.plies } else { best.plies - 2 });
            if edge.plies + rest <= beaten || self.ask(&child, beaten.checked_sub(edge.plies))?.0.is_some() {
                continue;
            }
            if self.nodes == 0 && best.plies > 0 {
                return Ok(MateLine { plies, is_minimal: false, ..best });
            }
            let line = self.line(&child, rest)?;
            if line.hands_back {
                futile = futile.filter(|(_, known)| known.plies >= line.plies).or(Some((edge, line)));
            } else {
                best = std::cmp::max_by_key(line.after(&edge), best, MateLine::merit_as_defence);
            }
        }
        let Some((edge, MateLine { plies, is_minimal, .. })) = futile.filter(|(_, line)| line.plies > best.plies)
        else {
            return Ok(best);
        };
        let line = self.line(&MateNode::new(node.position.play(edge.choice.mv)), plies + 1)?.after(&edge);
        Ok(MateLine { plies, is_minimal, ..line })
    }
}
