//! Forward pruning: of whole nodes (razoring, RFP, null move, ProbCut), and of moves (LMP, futility, history and
//! SEE pruning).

use super::history::{self, Context};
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
        if node.is_pv() || node.window.beta.is_decisive() {
            return Ok(None);
        }
        let Some(eval) = node.tt_adjusted_eval() else { return Ok(self.tt_probcut(node)) };
        if self.is_razored(node, eval) {
            return self.qsearch(*node).map(Some);
        }
        if eval >= node.window.beta && self.has_mate_threat(node) {
            return Ok(None);
        }
        if let Some(score) = self.reverse_futility_pruning(node, eval) {
            return Ok(Some(score));
        }
        if let Some(score) = self.null_move_pruning(node, eval)? {
            return Ok(Some(score));
        }
        if let Some(score) = self.tt_probcut(node) {
            return Ok(Some(score));
        }
        self.probcut(node)
    }

    /// Razoring: so far behind that only a capture could help.
    #[inline]
    fn is_razored(&self, node: &Node<G>, eval: Score) -> bool {
        let p = self.parameters();
        eval < node.window.alpha - p.razoring_margin - p.razoring_growth * node.depth * node.depth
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
        let has_quiet_tt_move = node.tt_move.is_some_and(|mv| !node.position.is_tactical(mv));
        let is_opponent_worsening = self.eval_change(node).is_some_and(|loss| loss > p.tempo);
        let margin = p.rfp_margin * (node.depth - i32::from(node.improving))
            + p.rfp_growth * node.depth * node.depth
            + p.rfp_complexity * node.complexity / 1024
            + p.rfp_quiet_tt_move * i32::from(has_quiet_tt_move)
            - p.rfp_worsening * i32::from(is_opponent_worsening);
        (node.depth <= p.rfp_depth && !node.tt_pv() && lead >= margin).then(|| node.window.beta + lead / 3)
    }

    /// Null move pruning (NMP): so far ahead that even passing holds beta.
    #[inline]
    fn null_move_pruning(&mut self, node: &Node<G>, eval: Score) -> Pruned {
        let (beta, p) = (node.window.beta, self.parameters());
        let after_null_move = self.stack[node.ply].context.previous_moves[0] == Context::<G>::NO_MOVE;
        let is_ahead =
            eval >= beta && node.static_eval >= Some(beta + p.null_move_margin - p.null_move_easing * node.depth);
        let is_tried = node.kind == NodeType::Cut && node.depth >= p.null_move_depth;
        if !is_tried || !is_ahead || after_null_move || self.must_see_zugzwang(node) {
            return Ok(None);
        }
        let Some(child) = node.position.null_move() else { return Ok(None) };
        self.tables.tt.prefetch(child.key());
        let reduction = p.null_move_reduction
            + node.depth / p.null_move_plies
            + ((eval - beta) / p.null_move_lead).min(5)
            + p.null_move_tactical * Depth::from(node.has_tactical_tt_move());
        let depth = (node.depth - reduction).max(Depth::from(node.depth >= p.null_move_floor_depth));
        let reply = Node::new(&child, node.ply + 1, depth, node.window.flipped(), node.kind.of_child());
        let score = -self.descend(node, None, &child, |this| this.search(reply))?;
        // A mate found after a null move is no mate.
        Ok((score >= beta).then(|| if score.is_win() { beta } else { score }))
    }

    /// A null move hides a zugzwang however deep the search, so a long search does without it where one is likely.
    /// Verifying the cutoff is no cure: that search is as shallow as the null move's own.
    #[inline]
    fn must_see_zugzwang(&self, node: &Node<G>) -> bool {
        let p = self.parameters();
        node.depth >= p.zugzwang_depth && self.iteration >= p.zugzwang_iteration && node.position.risks_zugzwang()
    }

    /// ProbCut by the TT: a search not much shallower has come out far above beta.
    #[inline]
    fn tt_probcut(&self, node: &Node<G>) -> Option<Score> {
        let (entry, p) = (node.entry?, self.parameters());
        let target = node.window.beta + p.tt_probcut_margin;
        let is_deep = entry.depth >= node.depth - p.probcut_reduction && !entry.score.is_decisive();
        (is_deep && entry.score >= target && entry.bound.settles(entry.score, target)).then_some(target)
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search would very likely beat it in a deep one.
    #[inline]
    fn probcut(&mut self, node: &Node<G>) -> Pruned {
        let p = self.parameters();
        let (target, depth) =
            (Score::estimate(node.window.beta.0 + p.probcut_margin), node.depth - p.probcut_reduction);
        if node.depth < p.probcut_depth
            || target - node.window.beta < p.probcut_margin
            || node.entry.is_some_and(|entry| entry.depth > depth && entry.score < target)
        {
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
                return Ok(Some(if score.is_win() { score } else { score - self.parameters().probcut_margin }));
            }
        }
        Ok(None)
    }

    /// Late move pruning (LMP): after this many moves, no quiet one is tried.
    #[inline]
    fn lmp_count(&self, node: &Node<G>) -> i32 {
        let p = self.parameters();
        let share = match p.lmp_grading {
            0 => 512 << i32::from(node.improving),
            grading => (704 + grading * node.improvement).clamp(448, 1152),
        };
        (p.lmp_base + node.depth * node.depth) * share / 1024
    }

    /// Whether to skip a move. It may also tell `picker` that no later quiet move is worth having.
    #[inline]
    pub fn prune_move(&self, node: &Node<G>, candidate: &Candidate<G>, picker: &mut MovePicker<G>) -> bool {
        if node.position.has_only_pawns() {
            return false;
        }
        let (depth, p) = (node.depth, self.parameters());
        if candidate.number as i32 >= self.lmp_count(node) {
            picker.skip_quiets();
        }
        let reduced = depth - 1 - self.lmr_base_reduction(node, candidate) / 1024;
        let is_futile = |gain: i32| node.static_eval.is_some_and(|eval| eval + gain <= node.window.alpha);
        let loses_at_most = |margin: i32| node.position.see_at_least(candidate.mv, -margin);
        // SEE pruning of checks and captures, and futility pruning of captures.
        if candidate.is_check {
            return !loses_at_most(p.see_check_margin * depth);
        }
        if candidate.is_tactical {
            let by_history = p.capture_history_margin * candidate.history / history::LIMIT;
            let gain = node.position.gain(candidate.mv) + p.capture_futility_margin * (1 + reduced.max(0)) + by_history;
            let loss = (p.see_capture_margin * depth + by_history).max(0);
            return is_futile(gain) || (picker.is_past_good_tactics() && !loses_at_most(loss));
        }
        // Futility pruning.
        let reduced = (reduced + candidate.history / p.futility_history_divisor).max(0);
        if reduced < p.futility_depth && is_futile(p.futility_margin + p.futility_per_depth * reduced) {
            picker.skip_quiets();
            return true;
        }
        // History pruning, and SEE pruning of quiet moves. Most touch no attacked square, and can lose nothing.
        let is_exposed =
            || node.position.is_attacked(&self.stack[node.ply].context.attacks, candidate.mv) != [false; 2];
        (depth <= p.history_pruning_depth && candidate.history < -p.history_pruning_margin * depth)
            || (is_exposed() && !loses_at_most(p.see_quiet_margin * reduced * reduced))
    }
}
