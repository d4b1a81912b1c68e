//! Principal variation search (PVS): fail-soft alpha-beta, with null windows for all moves but the first.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::node::{Candidate, Node, NodeType, Window};
use super::picker::MovePicker;
use super::state::{LastMove, Scored, Search};
use super::{Depth, Searchable};
use crate::game::{Bound, Game, MoveCode, Score};

/// The best of a node's moves so far.
struct Best<G: Game> {
    score: Score,
    /// Set only if it raised alpha.
    mv: Option<G::Move>,
    /// The first of the other moves searched, which get a history malus.
    searched: ArrayVec<G::Move, 32>,
}

impl<G: Searchable> Search<'_, G> {
    /// The score of a node below the root. It is exact within the window, and a bound outside it.
    pub fn search(&mut self, mut node: Node<G>) -> Scored {
        node.assert_valid();
        if let Some(score) = self.probe_mate_thread(&node) {
            return Ok(score);
        }
        if node.depth <= 0 {
            return self.qsearch(node);
        }
        if let Some(score) = self.terminal_score(&node).or_else(|| mate_distance_pruning(&mut node)) {
            return Ok(score);
        }
        if let Some(score) = self.probe_tt(&mut node) {
            self.reward_tt_cutoff(&node, score);
            return Ok(score);
        }
        if let Some(score) = self.task.prober.probe(node.position, node.ply) {
            return Ok(score);
        }
        self.static_eval(&mut node);
        self.reward_eval_change(&node);
        self.hindsight_depth(&mut node);
        (self.stack[node.ply + 1].killer, self.stack[node.ply + 2].cutoffs) = (MoveCode::NONE, 0);
        if let Some(score) = self.prune_node(&node)?.or_else(|| self.mate_in_one(&node)) {
            return Ok(score);
        }
        node.improving |= self.parameters().improving_at_beta > 0 && node.static_eval >= Some(node.window.beta);
        self.extend_single_reply(&mut node);
        self.iid_or_iir(&mut node)?;
        self.search_moves(node)
    }

    /// Searches the node's moves, updates the histories, and stores the result.
    pub fn search_moves(&mut self, node: Node<G>) -> Scored {
        self.find_attacks(&node);
        self.with_picker(&node, |this, picker| this.search_picked_moves(node, picker))
    }

    #[inline]
    fn search_picked_moves(&mut self, mut node: Node<G>, picker: &mut MovePicker<G>) -> Scored {
        let (position, first_alpha) = (node.position, node.window.alpha);
        let mut best = Best::<G> { score: -Score::INFINITE, mv: None, searched: ArrayVec::new() };
        let (checks, mut number) = (position.check_test(), 0);
        while let Some(mv) = picker.next(self.history, self.parameters()) {
            if Some(mv) == node.excluded {
                continue;
            }
            number += 1;
            let candidate = self.candidate(&node, mv, number, checks(mv));
            if !best.score.is_loss() && self.prune_move(&node, &candidate, picker) {
                continue;
            }
            self.tables.tt.prefetch(position.key_after(mv));
            let extension = match self.singular_extension(&node, mv)? {
                ControlFlow::Continue(plies) => plies,
                ControlFlow::Break(cutoff) => return Ok(cutoff),
            };
            let score = self.search_move(&node, &candidate, extension)?;
            self.update_best(&mut node, &mut best, mv, score);
            if score >= node.window.beta {
                self.stack[node.ply].cutoffs += 1;
                best.score = self.soften(score, node.window.beta, node.depth + 1);
                break;
            }
        }
        Ok(match (number, node.excluded) {
            (0, None) => self.score_without_moves(&node),
            (0, Some(_)) => first_alpha,
            _ => self.conclude(&node, &best, Bound::of(best.score, first_alpha, node.window.beta)),
        })
    }

    /// The first move gets the whole window. A later one is searched with a null window and LMR, and searched again
    /// at full depth, and then with the whole window, while it beats alpha.
    #[inline]
    pub fn search_move(&mut self, node: &Node<G>, candidate: &Candidate<G>, extension: Depth) -> Scored {
        debug_assert!((-2..=3).contains(&extension) && candidate.number > 0);
        let (child, here) = (node.position.play(candidate.mv), &self.stack[node.ply]);
        let (alpha, mut depth) = (node.window.alpha, node.depth - 1 + extension);
        let quiet = (!candidate.is_tactical).then(|| here.context.slots(node.position, candidate.mv));
        self.stack[node.ply + 1].double_extensions = here.double_extensions + i32::from(extension > 1);
        self.descend(node, Some(candidate.mv), &child, |this| {
            let reply = |this: &mut Self, depth, reduction, window: Window, kind| {
                this.stack[node.ply + 1].last_move = LastMove { quiet, number: candidate.number, reduction };
                this.search(Node::new(&child, node.ply + 1, depth, window.flipped(), kind)).map(|score| -score)
            };
            if candidate.number == 1 {
                return reply(this, depth, 0, node.window, node.kind.of_child());
            }
            let (null_window, reduced) = (Window::null(alpha + 1), this.lmr_depth(node, candidate, &child, depth));
            let kind = node.kind.in_null_window().of_child();
            let first_kind = if node.depth > 1 { NodeType::Cut } else { kind };
            let mut score = reply(this, reduced, depth - reduced, null_window, first_kind)?;
            if score > alpha && reduced < depth {
                depth += this.re_search_adjustment(node, score);
                if reduced < depth {
                    score = reply(this, depth, 0, null_window, kind)?;
                }
                if let Some(slots) = quiet {
                    this.history.update_continuations(slots, this.parameters().re_search_bonus);
                }
            }
            if score > alpha && node.is_pv() { reply(this, depth, 0, node.window, NodeType::Pv) } else { Ok(score) }
        })
    }

    #[inline]
    fn update_best(&mut self, node: &mut Node<G>, best: &mut Best<G>, mv: G::Move, score: Score) {
        // Even a node that fails low has a line, so that the line of a fail high at the root is whole.
        if node.is_pv() && (score > node.window.alpha || best.score == -Score::INFINITE) {
            self.extend_pv(node.ply, mv);
        }
        best.score = best.score.max(score);
        let mut loser = Some(mv);
        if score > node.window.alpha {
            node.window.alpha = score;
            loser = best.mv.replace(mv);
            self.reduce_after_alpha_rise(node);
        }
        best.searched.extend(loser.filter(|_| !best.searched.is_full()));
    }

    /// Teaches the histories, and stores the result in the TT. Where that shows the static evaluation to be off by no
    /// tactical cause, it goes into the correction history too.
    fn conclude(&mut self, node: &Node<G>, best: &Best<G>, bound: Bound) -> Score {
        debug_assert!(best.mv.is_none() == (bound == Bound::Upper), "only a move that raises alpha is the best");
        match best.mv {
            Some(_) if bound == Bound::Exact && self.parameters().pv_history == 0 => {}
            Some(mv) => self.reward_best_move(node, mv, &best.searched),
            None => self.reward_last_move(node, best.score),
        }
        if node.excluded.is_some() {
            return best.score;
        }
        self.store_tt(node, best.mv, best.score, bound);
        if let Some(static_eval) = node.static_eval
            && bound.settles(best.score, static_eval)
            && !best.mv.is_some_and(|mv| node.position.is_tactical(mv))
        {
            let bonus = (best.score - static_eval) * node.depth * self.parameters().correction_rate / 1024;
            self.corrections.update(node.position, &self.stack[node.ply].context, bonus);
        }
        best.score
    }
}

/// Mate distance pruning: narrows the window to the scores still possible this far from the root, and answers if none is left.
#[inline]
fn mate_distance_pruning<G: Game>(node: &mut Node<G>) -> Option<Score> {
    let window = &mut node.window;
    window.alpha = window.alpha.max(-Score::mate_in(node.ply));
    window.beta = window.beta.min(Score::mate_in(node.ply + 1));
    (window.alpha >= window.beta).then_some(window.alpha)
}
