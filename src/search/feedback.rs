//! What a node teaches the history tables.

use super::node::Node;
use super::state::Search;
use super::{Depth, Searchable};
use crate::game::Score;

/// A move this late in its node's order was not expected to be good.
const LATE_MOVE: usize = 8;

/// A bonus or a malus, which grows with the depth.
#[inline]
fn by_depth(depth: Depth, per_ply: i32, limit: i32) -> i32 {
    (per_ply * (2 * depth - 1) / 2).min(limit)
}

impl<G: Searchable> Search<'_, G> {
    #[inline]
    fn bonus(&self, depth: Depth) -> i32 {
        by_depth(depth, self.parameters().history_bonus, self.parameters().history_bonus_limit)
    }

    /// The best move gets a bonus, and if quiet becomes the killer. Those `searched` beside it get a malus that fades
    /// from each to the next: after a tactical move, only the tactical ones.
    pub fn reward_best_move(&mut self, node: &Node<G>, mv: G::Move, searched: &[G::Move]) {
        let (position, is_quiet, p) = (node.position, !node.position.is_tactical(mv), self.parameters());
        let is_surprise = node.static_eval.is_some_and(|eval| eval < node.window.beta);
        let bonus = self.bonus(node.depth + p.history_surprise * Depth::from(is_surprise));
        self.punish_refuted_move(node, 1, bonus);
        let here = &mut self.stack[node.ply];
        if is_quiet {
            here.killer = G::encode(mv);
        }
        self.history.update(position, &here.context, mv, bonus);
        let mut malus = by_depth(node.depth, p.history_malus, p.history_malus_limit);
        for &other in searched.iter().filter(|&&other| is_quiet || position.is_tactical(other)) {
            self.history.update(position, &here.context, other, -malus);
            malus -= malus * p.history_malus_fading / 1024;
        }
    }

    /// A fail high from the TT teaches the continuation histories alone: the others need the node's attacks.
    #[inline]
    pub fn reward_tt_cutoff(&mut self, node: &Node<G>, score: Score) {
        let (position, share) = (node.position, self.parameters().tt_cutoff_bonus);
        if share == 0 || score < node.window.beta {
            return;
        }
        let bonus = self.bonus(node.depth);
        self.punish_refuted_move(node, 2, bonus);
        let tt_move = node.entry.and_then(|entry| position.decode(entry.best));
        if let Some(mv) = tt_move.filter(|&mv| !position.is_tactical(mv)) {
            self.history.update_continuations(self.stack[node.ply].context.slots(position, mv), bonus * share / 1024);
        }
    }

    /// The quiet move that led here gets a malus if it was among the `first` of its node, and so expected to be good.
    #[inline]
    fn punish_refuted_move(&mut self, node: &Node<G>, first: usize, bonus: i32) {
        let (last, share) = (self.stack[node.ply].last_move, self.parameters().refutation_malus);
        if let Some(slots) = last.quiet.filter(|_| share > 0 && last.number <= first) {
            self.history.update_continuations(slots, -bonus * share / 1024);
        }
    }

    /// No move has raised alpha, so the quiet move that led here was good: the more so, the less that was foreseen.
    #[inline]
    pub fn reward_last_move(&mut self, node: &Node<G>, score: Score) {
        let (last, p) = (self.stack[node.ply].last_move, self.parameters());
        let Some(slots) = last.quiet else { return };
        let is_well_below = |eval: Option<Score>| eval.is_some_and(|eval| score < eval - p.surprise_margin);
        let surprises = [
            node.depth > 5,
            last.number > LATE_MOVE,
            is_well_below(node.static_eval),
            is_well_below(self.stack[node.ply - 1].static_eval.map(|eval| -eval)),
        ];
        let weight = p.fail_low_bonus * surprises.into_iter().map(i32::from).sum::<i32>();
        self.history.update_quiet(slots, self.bonus(node.depth) * weight / 1024);
    }

    /// Ordering by evaluation change: the quiet move that led here earns history by what it did for its maker.
    #[inline]
    pub fn reward_eval_change(&mut self, node: &Node<G>) {
        let p = self.parameters();
        if let Some((slots, loss)) = self.stack[node.ply].last_move.quiet.zip(self.eval_change(node)) {
            let bonus = (p.tempo - loss) * p.eval_change_bonus / 16;
            self.history.update_butterfly(slots, bonus.clamp(-p.history_bonus_limit, p.history_bonus_limit));
        }
    }
}
