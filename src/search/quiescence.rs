//! Quiescence search (qsearch): playing out captures and checks until the evaluation can be trusted.

use super::Searchable;
use super::node::Node;
use super::picker::MovePicker;
use super::state::{Scored, Search, Stopped};
use crate::game::{Bound, Score};

impl<G: Searchable> Search<'_, G> {
    /// The score of a node whose mover may stand pat, unless the position is forced.
    pub fn qsearch(&mut self, node: Node<G>) -> Scored {
        node.assert_valid();
        let mut node = Node { depth: 0, ..node };
        if let Some(score) = self.terminal_score(&node).or_else(|| self.probe_tt(&mut node)) {
            return Ok(score);
        }
        // No training game has a score for a stalemate, so a long search would steer for one at its horizon.
        if node.position.has_only_pawns() && node.position.count_moves() == 0 {
            return Ok(self.score_without_moves(&node));
        }
        self.static_eval(&mut node);
        let stand_pat = node.tt_adjusted_eval().unwrap_or(-Score::INFINITE);
        if stand_pat >= node.window.beta {
            let stand_pat = self.soften(stand_pat, node.window.beta, 2);
            if node.entry.is_none() {
                self.store_tt(&node, None, stand_pat, Bound::Lower);
            }
            return Ok(stand_pat);
        }
        if let Some(score) = self.mate_in_one(&node) {
            return Ok(score);
        }
        node.window.alpha = node.window.alpha.max(stand_pat);
        let (best_move, best) = self.with_picker(&node, |this, picker| this.qsearch_moves(node, picker, stand_pat))?;
        if best == -Score::INFINITE {
            return Ok(self.score_without_moves(&node));
        }
        let beta = node.window.beta;
        let (best, bound) =
            if best >= beta { (self.soften(best, beta, 2), Bound::Lower) } else { (best, Bound::Upper) };
        self.store_tt(&node, best_move, best, bound);
        Ok(best)
    }

    #[inline]
    fn qsearch_moves(
        &mut self,
        mut node: Node<G>,
        picker: &mut MovePicker<G>,
        mut best: Score,
    ) -> Result<(Option<G::Move>, Score), Stopped> {
        let position = node.position;
        let (mut best_move, mut searched) = (None, 0);
        loop {
            // Once a move is known not to lose, only promising captures remain of interest.
            let is_safe = !best.is_loss();
            if is_safe {
                picker.skip_quiets();
            }
            let Some(mv) = picker.next(self.history, self.parameters()) else { break };
            if is_safe && picker.is_past_good_tactics() {
                break;
            }
            if is_safe && self.prune_capture(&node, mv, searched) {
                continue;
            }
            self.tables.tt.prefetch(position.key_after(mv));
            let child = position.play(mv);
            let reply = Node::new(&child, node.ply + 1, 0, node.window.flipped(), node.kind.of_child());
            let score = -self.descend(&node, Some(mv), &child, |this| this.qsearch(reply))?;
            (best, searched) = (best.max(score), searched + 1);
            if score > node.window.alpha {
                (best_move, node.window.alpha) = (Some(mv), score);
                if node.is_pv() {
                    self.extend_pv(node.ply, mv);
                }
            }
            if score >= node.window.beta {
                break;
            }
        }
        Ok((best_move, best))
    }

    /// Whether a capture comes too late, or cannot win enough to matter (delta pruning). Recaptures and checks are exempt.
    #[inline]
    fn prune_capture(&self, node: &Node<G>, mv: G::Move, searched: i32) -> bool {
        let (position, p) = (node.position, self.parameters());
        let shortfall = node.static_eval.map_or(0, |static_eval| node.window.alpha - static_eval - p.delta_margin);
        let is_poor = searched >= p.quiescence_moves
            || (shortfall > 0 && !position.see_at_least(mv, (shortfall * p.delta_share / 1024).max(1)));
        let last = self.stack[node.ply].context.previous_moves[0];
        is_poor && !position.is_recapture(mv, last.into()) && !position.check_test()(mv)
    }
}
