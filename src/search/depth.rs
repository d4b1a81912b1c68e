//! How deep each move is searched: singular and single-reply extensions, IID and IIR, and late move reductions (LMR).

use std::ops::ControlFlow::{self, Break, Continue};

use once_cell::sync::Lazy;

use super::node::{Candidate, Node, NodeType, Window};
use super::state::{Search, Stopped};
use super::{Depth, Searchable};
use crate::game::{Bound, Score};

/// The TT entry may be this much shallower than a node whose move is tested for singularity.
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

    /// A node without a TT move is badly ordered. A deep PV node finds one by a shallower search (internal
    /// iterative deepening, IID); any other is searched a ply less (internal iterative reduction, IIR).
    #[inline]
    pub fn iid_or_iir(&mut self, node: &mut Node<G>) -> Result<(), Stopped> {
        if node.tt_move.is_some() {
            return Ok(());
        }
        if node.is_pv() && node.depth >= self.parameters().iid_depth {
            self.search(Node { depth: node.depth / 2, ..*node })?;
            self.stack[node.ply].pv.clear();
            self.probe_tt(node);
        } else if node.depth >= self.parameters().iir_depth {
            node.depth -= 1;
        }
        Ok(())
    }

    /// Singular extension: extends the TT move if all the others fall well short of it, and doubly if far short. If
    /// instead another move beats beta too, the move loop breaks with that score (multi-cut). Otherwise the TT move may
    /// be reduced (a negative extension).
    #[inline]
    pub fn singular_extension(&mut self, node: &Node<G>, mv: G::Move) -> Result<ControlFlow<Score, Depth>, Stopped> {
        let (beta, p) = (node.window.beta, self.parameters());
        let is_tested =
            node.depth >= p.singular_depth && Some(mv) == node.tt_move && (node.ply as Depth) < 2 * self.iteration;
        let Some(entry) = node.entry.filter(|entry| {
            is_tested
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth + SINGULAR_SLACK >= node.depth
                && !entry.score.is_decisive()
        }) else {
            return Ok(Continue(0));
        };
        let singular_beta = entry.score - p.singular_margin * node.depth / 16;
        let double_beta = singular_beta - p.double_extension_margin;
        let may_double = !node.is_pv() && self.stack[node.ply].double_extensions < p.double_extensions;
        let (depth, window, kind) = ((node.depth - 1) / 2, Window::null(singular_beta), node.kind.in_null_window());
        let rest = self.search_moves(Node { depth, window, kind, excluded: Some(mv), ..*node })?;
        Ok(if rest < singular_beta {
            Continue(1 + Depth::from(may_double && rest < double_beta))
        } else if singular_beta >= beta && !node.is_pv() {
            Break(singular_beta)
        } else {
            Continue(-Depth::from(entry.score >= beta || node.kind == NodeType::Cut))
        })
    }

    /// The part of LMR that is known before it is played, in 1024ths of a ply.
    #[inline]
    pub fn lmr_base_reduction(&self, node: &Node<G>, candidate: &Candidate<G>) -> i32 {
        debug_assert!(node.depth > 0 && candidate.number > 0);
        let (p, logarithms) = (self.parameters(), &*LOGARITHMS);
        let log_product = logarithms[(node.depth as usize).min(63)] * logarithms[candidate.number.min(63)];
        p.lmr_base + p.lmr_growth * log_product / 1024 - candidate.history * 1024 / p.lmr_history_divisor
    }

    /// Late move reduction (LMR): the depth at which a later move is tried before it may have its full `depth`.
    #[inline]
    pub fn lmr_depth(&self, node: &Node<G>, candidate: &Candidate<G>, child: &G, depth: Depth) -> Depth {
        if depth < 2 || (node.ply == 0 && candidate.number == 2) {
            return depth;
        }
        let p = self.parameters();
        let adjustments = [
            (candidate.is_tactical, -p.lmr_tactical),
            (child.is_forced(), -p.lmr_check),
            (node.ply == 0, -p.lmr_root),
            (node.tt_pv(), -p.lmr_tt_pv),
            (node.kind == NodeType::Cut, p.lmr_cut_node),
            (!node.improving, p.lmr_not_improving),
            (node.tt_move.is_some_and(|mv| node.position.is_tactical(mv)), p.lmr_tactical_tt_move),
        ];
        let adjustment: i32 = adjustments.into_iter().map(|(applies, amount)| i32::from(applies) * amount).sum();
        (depth - (self.lmr_base_reduction(node, candidate) + adjustment) / 1024).clamp(1, depth)
    }
}
