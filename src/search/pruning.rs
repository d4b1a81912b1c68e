//! What the search leaves out: whole nodes whose result seems plain, and moves that seem hopeless.

use super::node::{Candidate, Node, NodeType, Window};
use super::picker::MovePicker;
use super::state::{Search, Stopped};
use super::{Depth, Searchable};
use crate::game::{Bound, Score};

/// A score for the node, if the technique has found one.
type Pruned = Result<Option<Score>, Stopped>;

impl<G: Searchable> Search<'_, G> {
    /// Tries the ways of settling a node without searching its moves in full, cheapest first.
    #[inline]
    pub fn prune_node(&mut self, node: &Node<G>) -> Pruned {
        let Some(guess) = node.best_guess().filter(|_| !node.is_pv() && !node.window.beta.is_decisive()) else {
            return Ok(None);
        };
        if guess >= node.window.beta && self.faces_mate(node) {
            return Ok(None);
        }
        if let Some(score) = self.reverse_futility(node, guess) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move(node, guess)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// Whether the other side threatens to mate at once, which makes a lead in the evaluation mean little.
    #[inline]
    fn faces_mate(&self, node: &Node<G>) -> bool {
        node.depth >= self.parameters().mate_threat_depth
            && node.position.null_move().is_some_and(|passed| passed.mating_move().is_some())
    }

    /// So far ahead that a few plies will not bring the score down to beta.
    #[inline]
    fn reverse_futility(&self, node: &Node<G>, guess: Score) -> Option<Score> {
        let (lead, p) = (guess - node.window.beta, self.parameters());
        let margin = p.reverse_futility_margin * (node.depth - i32::from(node.improving))
            + p.reverse_futility_growth * node.depth * node.depth;
        (node.depth <= p.reverse_futility_depth && lead >= margin).then(|| node.window.beta + lead / 2)
    }

    /// So far ahead that even passing holds beta.
    #[inline]
    fn null_move(&mut self, node: &Node<G>, guess: Score) -> Pruned {
        let (beta, p) = (node.window.beta, self.parameters());
        let after_null_move = self.frames[node.ply].preceding[0] == G::PIECE_TO_COUNT;
        if node.depth < p.null_move_depth || guess < beta || after_null_move {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        self.table.prefetch(child.key());
        let reduction =
            p.null_move_reduction + node.depth / p.null_move_plies + ((guess - beta) / p.null_move_lead).min(3);
        let depth = (node.depth - reduction).max(Depth::from(node.depth >= p.null_move_floor_depth));
        let reply = Node::new(&child, node.ply + 1, depth, node.window.flipped(), node.kind.of_child());
        let score = -self.descend(node, None, &child, |this| this.search(reply))?;
        // A mate found after a pass is no mate.
        Ok((score >= beta).then(|| if score.is_win() { beta } else { score }))
    }

    /// A capture that beats beta by a margin in a shallow search would very likely beat it in a deep one.
    #[inline]
    fn probcut(&mut self, node: &Node<G>) -> Pruned {
        let p = self.parameters();
        let (target, depth) = (node.window.beta + p.probcut_margin, node.depth - p.probcut_reduction);
        if node.depth < p.probcut_depth || node.entry.is_some_and(|entry| entry.depth > depth && entry.score < target) {
            return Ok(None);
        }
        let shallow = Node { depth: depth + 1, window: Window::reaching(target), ..*node };
        self.with_picker(node, |this, picker| this.find_capture_that_cuts_off(&shallow, picker))
    }

    fn find_capture_that_cuts_off(&mut self, node: &Node<G>, picker: &mut MovePicker<G>) -> Pruned {
        let target = node.window.beta;
        picker.skip_quiets();
        while let Some(mv) = picker.next(self.history, self.parameters()) {
            if node.estimate.is_none_or(|estimate| !node.position.see_at_least(mv, target - estimate)) {
                continue;
            }
            let child = node.position.play(mv);
            let reply = Node::new(&child, node.ply + 1, node.depth - 1, node.window.flipped(), NodeType::All);
            let score = -self.descend(node, Some(mv), &child, |this| {
                this.quiesce(reply).and_then(|score| if -score >= target { this.search(reply) } else { Ok(score) })
            })?;
            if score >= target {
                self.store_tt(node, Some(mv), score, Bound::Lower);
                return Ok(Some(score));
            }
        }
        Ok(None)
    }

    /// Whether to skip a move. It may also tell `picker` that no later quiet move is worth having.
    #[inline]
    pub fn prune_move(&self, node: &Node<G>, candidate: &Candidate<G>, picker: &mut MovePicker<G>) -> bool {
        let (depth, p) = (node.depth, self.parameters());
        if candidate.number as i32 >= (p.late_move_count + depth * depth) >> i32::from(!node.improving) {
            picker.skip_quiets();
        }
        let may_lose = |margin: i32| node.position.see_at_least(candidate.mv, -margin);
        if candidate.is_check {
            return !may_lose(p.check_exchange_margin * depth);
        }
        if candidate.is_tactical {
            return picker.is_past_good_tactics() && !may_lose(p.capture_exchange_margin * depth);
        }
        let reduced = (depth - 1 - self.base_reduction(node, candidate) / 1024).max(0);
        let hope = node.estimate.map(|estimate| estimate + p.futility_margin + p.futility_per_depth * reduced);
        if reduced < p.futility_depth && hope.is_some_and(|hope| hope <= node.window.alpha) {
            picker.skip_quiets();
            return true;
        }
        (depth <= p.history_pruning_depth && candidate.history < -p.history_pruning_margin * depth)
            || !may_lose(p.quiet_exchange_margin * reduced * reduced)
    }
}
