//! Forward pruning: of whole nodes (RFP, null move, ProbCut), and of moves (LMP, futility, history and SEE pruning).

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
        let Some(eval) = node.tt_adjusted_eval().filter(|_| !node.is_pv() && !node.window.beta.is_decisive()) else {
            return Ok(None);
        };
        if eval >= node.window.beta && self.has_mate_threat(node) {
            return Ok(None);
        }
        if let Some(score) = self.reverse_futility_pruning(node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move_pruning(node, eval)? {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// Whether the other side threatens to mate at once, which makes a lead in the evaluation mean little.
    #[inline]
    fn has_mate_threat(&self, node: &Node<G>) -> bool {
        node.depth >= self.parameters().mate_threat_depth
            && node.position.null_move().is_some_and(|passed| passed.mating_move().is_some())
    }

    /// Reverse futility pruning (RFP): so far ahead that a few plies will not bring the score down to beta.
    #[inline]
    fn reverse_futility_pruning(&self, node: &Node<G>, eval: Score) -> Option<Score> {
        let (lead, p) = (eval - node.window.beta, self.parameters());
        let margin = p.rfp_margin * (node.depth - i32::from(node.improving)) + p.rfp_growth * node.depth * node.depth;
        (node.depth <= p.rfp_depth && lead >= margin).then(|| node.window.beta + lead / 2)
    }

    /// Null move pruning (NMP): so far ahead that even passing holds beta.
    #[inline]
    fn null_move_pruning(&mut self, node: &Node<G>, eval: Score) -> Pruned {
        let (beta, p) = (node.window.beta, self.parameters());
        let after_null_move = self.stack[node.ply].previous_moves[0] == G::PIECE_TO_COUNT;
        if node.depth < p.null_move_depth || eval < beta || after_null_move || self.must_see_zugzwang(node) {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        self.tables.tt.prefetch(child.key());
        let reduction =
            p.null_move_reduction + node.depth / p.null_move_plies + ((eval - beta) / p.null_move_lead).min(3);
        let depth = (node.depth - reduction).max(Depth::from(node.depth >= p.null_move_floor_depth));
        let reply = Node::new(&child, node.ply + 1, depth, node.window.flipped(), node.kind.of_child());
        let score = -self.descend(node, None, &child, |this| this.search(reply))?;
        // A mate found after a null move is no mate.
        Ok((score >= beta).then(|| if score.is_win() { beta } else { score }))
    }

    /// A null move hides a zugzwang however deep the search, so a long search does without it where one is likely. Verifying the
    /// cutoff is no cure: that search is as shallow as the null move's own.
    #[inline]
    fn must_see_zugzwang(&self, node: &Node<G>) -> bool {
        let p = self.parameters();
        node.depth >= p.zugzwang_depth && self.iteration >= p.zugzwang_iteration && node.position.risks_zugzwang()
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would very likely beat it in a deep one.
    #[inline]
    fn probcut(&mut self, node: &Node<G>) -> Pruned {
        let p = self.parameters();
        let (target, depth) = (node.window.beta + p.probcut_margin, node.depth - p.probcut_reduction);
        if node.depth < p.probcut_depth || node.entry.is_some_and(|entry| entry.depth > depth && entry.score < target) {
            return Ok(None);
        }
        let shallow = Node { depth: depth + 1, window: Window::null(target), ..*node };
        self.with_picker(node, |this, picker| this.probcut_moves(&shallow, picker))
    }

    fn probcut_moves(&mut self, node: &Node<G>, picker: &mut MovePicker<G>) -> Pruned {
        let target = node.window.beta;
        picker.skip_quiets();
        while let Some(mv) = picker.next(self.history, self.parameters()) {
            if node.static_eval.is_none_or(|static_eval| !node.position.see_at_least(mv, target - static_eval)) {
                continue;
            }
            let child = node.position.play(mv);
            let reply = Node::new(&child, node.ply + 1, node.depth - 1, node.window.flipped(), NodeType::All);
            let score = -self.descend(node, Some(mv), &child, |this| {
                this.qsearch(reply).and_then(|score| if -score >= target { this.search(reply) } else { Ok(score) })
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
        // Late move pruning (LMP).
        if candidate.number as i32 >= (p.lmp_base + depth * depth) >> i32::from(!node.improving) {
            picker.skip_quiets();
        }
        // SEE pruning.
        let loses_at_most = |margin: i32| node.position.see_at_least(candidate.mv, -margin);
        if candidate.is_check {
            return !loses_at_most(p.see_check_margin * depth);
        }
        if candidate.is_tactical {
            return picker.is_past_good_tactics() && !loses_at_most(p.see_capture_margin * depth);
        }
        let reduced = (depth - 1 - self.lmr_base_reduction(node, candidate) / 1024).max(0);
        // Futility pruning.
        let futility_value =
            node.static_eval.map(|static_eval| static_eval + p.futility_margin + p.futility_per_depth * reduced);
        if reduced < p.futility_depth
            && futility_value.is_some_and(|futility_value| futility_value <= node.window.alpha)
        {
            picker.skip_quiets();
            return true;
        }
        // History pruning, and SEE pruning of quiet moves.
        (depth <= p.history_pruning_depth && candidate.history < -p.history_pruning_margin * depth)
            || !loses_at_most(p.see_quiet_margin * reduced * reduced)
    }
}
