//! How deep each move is searched: extensions and reductions.

use std::ops::ControlFlow::{self, Break, Continue};

use once_cell::sync::Lazy;

use super::node::{Candidate, Node, NodeType, Window};
use super::state::{Search, Stopped};
use super::{Depth, Searchable};
use crate::game::{Bound, Score};

/// The hash entry may be this much shallower than a node whose move is tested for singularity.
const SINGULAR_SLACK: Depth = 3;

/// 32 ln n, in integers so that every machine searches the same tree: the sum of 32/(k − ½) from 2 to n.
static LOGARITHMS: Lazy<[i32; 64]> =
    Lazy::new(|| std::array::from_fn(|n| (2..=n as i32).map(|k| (64 << 10) / (2 * k - 1)).sum::<i32>() >> 10));

impl<G: Searchable> Search<'_, G> {
    /// The only move of a forced position costs no depth, so that an attack or a combination is followed to its end.
    #[inline]
    pub fn extend_single_reply(&self, node: &mut Node<G>) {
        let is_tested = node.depth >= self.parameters().single_reply_depth && (node.ply as Depth) < self.iteration;
        node.depth += Depth::from(is_tested && node.position.is_forced() && node.position.count_moves() == 1);
    }

    /// A node without a hash move is badly ordered. A deep PV node finds one by a shallower search (internal
    /// iterative deepening); any other is searched a ply less, and will have one next time.
    #[inline]
    pub fn make_up_for_missing_hash_move(&mut self, node: &mut Node<G>) -> Result<(), Stopped> {
        if node.hash_move.is_some() {
            return Ok(());
        }
        if node.is_pv() && node.depth >= self.parameters().internal_deepening_depth {
            self.search(Node { depth: node.depth / 2, ..*node })?;
            self.frames[node.ply].pv.clear();
            self.probe_tt(node);
        } else if node.depth >= self.parameters().internal_reduction_depth {
            node.depth -= 1;
        }
        Ok(())
    }

    /// Extends the hash move if all the others fall well short of it (a singular extension). If instead another move
    /// beats beta too, the node is sure to cut off, and the loop over its moves breaks with that score.
    #[inline]
    pub fn extension(&mut self, node: &Node<G>, mv: G::Move) -> Result<ControlFlow<Score, Depth>, Stopped> {
        let (beta, p) = (node.window.beta, self.parameters());
        let is_tested =
            node.depth >= p.singular_depth && Some(mv) == node.hash_move && (node.ply as Depth) < 2 * self.iteration;
        let Some(entry) = node.entry.filter(|entry| {
            is_tested
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth + SINGULAR_SLACK >= node.depth
                && !entry.score.is_decisive()
        }) else {
            return Ok(Continue(0));
        };
        let target = entry.score - p.singular_margin * node.depth / 16;
        let far_short = target - p.double_extension_margin;
        let may_double = !node.is_pv() && self.frames[node.ply].double_extensions < p.double_extensions;
        let (depth, window, kind) = ((node.depth - 1) / 2, Window::reaching(target), node.kind.scouting());
        let rest = self.search_moves(Node { depth, window, kind, excluded: Some(mv), ..*node })?;
        Ok(if rest < target {
            Continue(1 + Depth::from(may_double && rest < far_short))
        } else if target >= beta && !node.is_pv() {
            Break(target)
        } else {
            Continue(-Depth::from(entry.score >= beta || node.kind == NodeType::Cut))
        })
    }

    /// The part of a late move's reduction that is known before it is played, in 1024ths of a ply.
    #[inline]
    pub fn base_reduction(&self, node: &Node<G>, candidate: &Candidate<G>) -> i32 {
        let (p, logarithms) = (self.parameters(), &*LOGARITHMS);
        let lateness = logarithms[(node.depth as usize).min(63)] * logarithms[candidate.number.min(63)];
        p.reduction_base + p.reduction_growth * lateness / 1024 - candidate.history * 1024 / p.reduction_history
    }

    /// The depth at which a move that is not the first is tried before it may have its full `depth`.
    #[inline]
    pub fn reduced_depth(&self, node: &Node<G>, candidate: &Candidate<G>, child: &G, depth: Depth) -> Depth {
        if depth < 2 || (node.ply == 0 && candidate.number == 2) {
            return depth;
        }
        let p = self.parameters();
        let adjustments = [
            (candidate.is_tactical, -p.reduction_tactical),
            (child.is_forced(), -p.reduction_check),
            (node.ply == 0, -p.reduction_root),
            (node.was_pv(), -p.reduction_pv),
            (node.kind == NodeType::Cut, p.reduction_cut),
            (!node.improving, p.reduction_worsening),
            (node.hash_move.is_some_and(|mv| node.position.is_tactical(mv)), p.reduction_tactical_hash),
        ];
        let adjustment: i32 = adjustments.into_iter().map(|(applies, amount)| i32::from(applies) * amount).sum();
        (depth - (self.base_reduction(node, candidate) + adjustment) / 1024).clamp(1, depth)
    }
}
