//! Quiescence search: playing out captures and checks until the evaluation can be trusted.

use super::Searchable;
use super::node::Node;
use super::picker::MovePicker;
use super::state::{Scored, Search, Stopped};
use crate::game::{Bound, Score};

impl<G: Searchable> Search<'_, G> {
    /// The score of a node whose mover may stand pat, unless the position is forced.
    pub fn quiesce(&mut self, node: Node<G>) -> Scored {
        let mut node = Node { depth: 0, ..node };
        if let Some(score) = self.terminal_score(&node).or_else(|| self.probe_tt(&mut node)) {
            return Ok(score);
        }
        self.static_eval(&mut node);
        let standing = node.best_guess().unwrap_or(-Score::INFINITE);
        if standing >= node.window.beta {
            if node.entry.is_none() {
                self.store_tt(&node, None, standing, Bound::Lower);
            }
            return Ok(standing);
        }
        node.window.alpha = node.window.alpha.max(standing);
        let (best_move, best) = self.with_picker(&node, |this, picker| this.quiesce_moves(node, picker, standing))?;
        if best == -Score::INFINITE {
            return Ok(self.score_of(node.position.ending_without_moves(), node.ply));
        }
        self.store_tt(&node, best_move, best, if best >= node.window.beta { Bound::Lower } else { Bound::Upper });
        Ok(best)
    }

    #[inline]
    fn quiesce_moves(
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
            if is_safe && self.is_futile(&node, mv) {
                continue;
            }
            self.table.prefetch(position.key_after(mv));
            let child = position.play(mv);
            let reply = Node::new(&child, node.ply + 1, 0, node.window.flipped(), node.kind.of_child());
            let score = -self.descend(&node, Some(mv), &child, |this| this.quiesce(reply))?;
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

    /// Whether a capture cannot win enough to matter.
    #[inline]
    fn is_futile(&self, node: &Node<G>, mv: G::Move) -> bool {
        let shortfall =
            node.estimate.map_or(0, |estimate| node.window.alpha - estimate - self.parameters().quiescence_margin);
        shortfall > 0 && !node.position.see_at_least(mv, 1)
    }
}
