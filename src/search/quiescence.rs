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
        self.static_eval(&mut node);
        let stand_pat = node.tt_adjusted_eval().unwrap_or(-Score::INFINITE);
        if stand_pat >= node.window.beta {
            if node.entry.is_none() {
                self.store_tt(&node, None, stand_pat, Bound::Lower);
            }
            return Ok(stand_pat);
        }
        node.window.alpha = node.window.alpha.max(stand_pat);
        let (best_move, best) = self.with_picker(&node, |this, picker| this.qsearch_moves(node, picker, stand_pat))?;
        if best == -Score::INFINITE {
            return Ok(self.score_without_moves(&node));
        }
        self.store_tt(&node, best_move, best, if best >= node.window.beta { Bound::Lower } else { Bound::Upper });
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
            if is_safe && (picker.is_past_good_tactics() || searched >= self.parameters().quiescence_moves) {
                break;
            }
            if is_safe && self.delta_pruning(&node, mv) {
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

    /// Delta pruning, by SEE: whether a capture cannot win enough to matter.
    #[inline]
    fn delta_pruning(&self, node: &Node<G>, mv: G::Move) -> bool {
        let shortfall =
            node.static_eval.map_or(0, |static_eval| node.window.alpha - static_eval - self.parameters().delta_margin);
        shortfall > 0 && !node.position.see_at_least(mv, 1)
    }
}
