//! Principal variation search.

use std::ops::ControlFlow;

use arrayvec::ArrayVec;

use super::node::{Candidate, Node, NodeType, Window};
use super::picker::MovePicker;
use super::state::{Scored, Search};
use super::{Depth, Searchable};
use crate::game::{Bound, Game, MoveCode, Score};

/// The best of a node's moves so far.
struct Best<G: Game> {
    score: Score,
    /// Set only if it raised alpha.
    mv: Option<G::Move>,
    /// The first of the moves that were searched in vain.
    others: ArrayVec<G::Move, 32>,
}

impl<G: Searchable> Search<'_, G> {
    /// The score of a node below the root. It is exact within the window, and a bound outside it.
    pub fn search(&mut self, mut node: Node<G>) -> Scored {
        if let Some(score) = self.sighted_mate(&node) {
            return Ok(score);
        }
        if node.depth <= 0 {
            return self.quiesce(node);
        }
        if let Some(score) =
            self.terminal_score(&node).or_else(|| mate_distance(&mut node)).or_else(|| self.probe_tt(&mut node))
        {
            return Ok(score);
        }
        if let Some(score) = self.task.prober.probe(node.position, node.ply) {
            return Ok(score);
        }
        self.static_eval(&mut node);
        self.frames[node.ply + 1].killer = MoveCode::NONE;
        if let Some(score) = self.prune_node(&node)? {
            return Ok(score);
        }
        self.extend_single_reply(&mut node);
        self.make_up_for_missing_hash_move(&mut node)?;
        self.search_moves(node)
    }

    /// Searches the node's moves, learns from the result, and stores it.
    pub fn search_moves(&mut self, node: Node<G>) -> Scored {
        self.with_picker(&node, |this, picker| this.search_picked_moves(node, picker))
    }

    #[inline]
    fn search_picked_moves(&mut self, mut node: Node<G>, picker: &mut MovePicker<G>) -> Scored {
        let (position, first_alpha) = (node.position, node.window.alpha);
        let mut best = Best::<G> { score: -Score::INFINITE, mv: None, others: ArrayVec::new() };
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
            self.table.prefetch(position.key_after(mv));
            let extension = match self.extension(&node, mv)? {
                ControlFlow::Continue(plies) => plies,
                ControlFlow::Break(cutoff) => return Ok(cutoff),
            };
            let score = self.search_move(&node, &candidate, extension)?;
            self.note(&mut node, &mut best, mv, score);
            if score >= node.window.beta {
                self.learn_from_cutoff(&node, mv, &best.others);
                break;
            }
        }
        Ok(match (number, node.excluded) {
            (0, None) => self.score_of(position.ending_without_moves(), node.ply),
            (0, Some(_)) => first_alpha,
            (_, Some(_)) => best.score,
            (_, None) => self.conclude(&node, &best, Bound::of(best.score, first_alpha, node.window.beta)),
        })
    }

    /// The first move gets the whole window. Later ones must first show, in a cheaper search, that they beat alpha.
    #[inline]
    pub fn search_move(&mut self, node: &Node<G>, candidate: &Candidate<G>, extension: Depth) -> Scored {
        let child = node.position.play(candidate.mv);
        let (alpha, mut depth) = (node.window.alpha, node.depth - 1 + extension);
        self.frames[node.ply + 1].double_extensions =
            self.frames[node.ply].double_extensions + i32::from(extension > 1);
        self.descend(node, Some(candidate.mv), &child, |this| {
            let reply = |this: &mut Self, depth, window: Window, kind| {
                this.search(Node::new(&child, node.ply + 1, depth, window.flipped(), kind)).map(|score| -score)
            };
            if candidate.number == 1 {
                return reply(this, depth, node.window, node.kind.of_child());
            }
            let (scout, reduced) = (Window::reaching(alpha + 1), this.reduced_depth(node, candidate, &child, depth));
            let kind = node.kind.scouting().of_child();
            let mut score = reply(this, reduced, scout, if reduced < depth { NodeType::Cut } else { kind })?;
            if score > alpha && reduced < depth {
                depth += Depth::from(score > alpha + this.parameters().deeper_margin && node.ply > 0);
                score = reply(this, depth, scout, kind)?;
            }
            if score > alpha && node.is_pv() { reply(this, depth, node.window, NodeType::Pv) } else { Ok(score) }
        })
    }

    #[inline]
    fn note(&mut self, node: &mut Node<G>, best: &mut Best<G>, mv: G::Move, score: Score) {
        best.score = best.score.max(score);
        let mut loser = Some(mv);
        if score > node.window.alpha {
            node.window.alpha = score;
            loser = best.mv.replace(mv);
            if node.is_pv() {
                self.extend_pv(node.ply, mv);
            }
        }
        best.others.extend(loser.filter(|_| !best.others.is_full()));
    }

    /// A quiet move that cuts off marks down all tried before it; a tactical one only the tactical ones.
    fn learn_from_cutoff(&mut self, node: &Node<G>, mv: G::Move, others: &[G::Move]) {
        let (position, is_quiet) = (node.position, !node.position.is_tactical(mv));
        let bonus =
            (self.parameters().history_bonus * (2 * node.depth - 1) / 2).min(self.parameters().history_bonus_limit);
        let frame = &mut self.frames[node.ply];
        if is_quiet {
            frame.killer = G::encode(mv);
        }
        self.history.reward(position, mv, frame.preceding, bonus);
        for &other in others.iter().filter(|&&other| is_quiet || position.is_tactical(other)) {
            self.history.reward(position, other, frame.preceding, -bonus);
        }
    }

    /// Stores the result, and where it shows the evaluation to be off by no tactical cause, learns by how much.
    fn conclude(&mut self, node: &Node<G>, best: &Best<G>, bound: Bound) -> Score {
        self.store_tt(node, best.mv, best.score, bound);
        if let Some(estimate) = node.estimate
            && bound.settles(best.score, estimate)
            && !best.mv.is_some_and(|mv| node.position.is_tactical(mv))
        {
            self.history.correct(node.position, (best.score - estimate) * node.depth / 8);
        }
        best.score
    }
}

/// Narrows the window to the scores still possible this far from the root, and answers if none is left.
#[inline]
fn mate_distance<G: Game>(node: &mut Node<G>) -> Option<Score> {
    let window = &mut node.window;
    window.alpha = window.alpha.max(-Score::mate_in(node.ply));
    window.beta = window.beta.min(Score::mate_in(node.ply + 1));
    (window.alpha >= window.beta).then_some(window.alpha)
}
