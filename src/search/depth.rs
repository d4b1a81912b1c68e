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
    /// Hindsight: a much reduced move that has raised its maker's evaluation gets a ply back, and a reduced one that
    /// has clearly lowered it loses another.
    #[inline]
    pub fn hindsight_depth(&self, node: &mut Node<G>) {
        let (reduction, p) = (self.stack[node.ply].last_move.reduction, self.parameters());
        match self.eval_change(node) {
            Some(loss) if reduction >= p.hindsight_reduction && loss <= 0 => node.depth += 1,
            Some(loss) if reduction >= 1 && node.depth >= 2 && loss > p.hindsight_margin => node.depth -= 1,
            _ => {}
        }
    }

    /// The only move of a forced position costs no depth, so that an attack or a combination is followed to its end.
    #[inline]
    pub fn extend_single_reply(&self, node: &mut Node<G>) {
        let is_tested = node.depth >= self.parameters().single_reply_depth && (node.ply as Depth) < self.iteration;
        node.depth += Depth::from(is_tested && node.position.is_forced() && node.position.count_moves() == 1);
    }

    /// A node without a TT move is badly ordered. A deep PV node finds one by a shallower search (internal
    /// iterative deepening, IID); any other but an all-node is searched a ply less (internal iterative reduction, IIR).
    #[inline]
    pub fn iid_or_iir(&mut self, node: &mut Node<G>) -> Result<(), Stopped> {
        if node.tt_move.is_some() {
            return Ok(());
        }
        if node.is_pv() && node.depth >= self.parameters().iid_depth {
            self.search(Node { depth: node.depth / 2, ..*node })?;
            self.stack[node.ply].pv.clear();
            self.probe_tt(node);
        } else if node.depth >= self.parameters().iir_depth && node.kind != NodeType::All {
            node.depth -= 1;
        }
        Ok(())
    }

    /// Singular extension: extends the TT move if all the others fall well short of it, by up to three plies. If
    /// instead another move beats beta too, the move loop breaks with that score (multi-cut). Otherwise the TT move may
    /// be reduced (a negative extension).
    #[inline]
    pub fn singular_extension(&mut self, node: &Node<G>, mv: G::Move) -> Result<ControlFlow<Score, Depth>, Stopped> {
        let (beta, p) = (node.window.beta, self.parameters());
        let is_tested = Some(mv) == node.tt_move && (node.ply as Depth) < 2 * self.iteration;
        let Some(entry) = node.entry.filter(|entry| {
            is_tested
                && matches!(entry.bound, Bound::Lower | Bound::Exact)
                && entry.depth + SINGULAR_SLACK >= node.depth
                && !entry.score.is_decisive()
        }) else {
            return Ok(Continue(0));
        };
        if node.depth < p.singular_depth {
            // Low-depth singular extension: a move that holds beta from well below it is probably the only one.
            let is_behind = node.static_eval.is_some_and(|eval| eval < beta - p.low_depth_singular_margin);
            return Ok(Continue(Depth::from(is_behind && node.kind == NodeType::Cut)));
        }
        let was_pv = node.tt_pv() && !node.is_pv();
        let singular_beta = entry.score - ((p.singular_margin * node.depth / 16) << i32::from(was_pv));
        let (depth, window, kind) = ((node.depth - 1) / 2, Window::null(singular_beta), node.kind.in_null_window());
        let rest = self.search_moves(Node { depth, window, kind, excluded: Some(mv), ..*node })?;
        Ok(if rest < singular_beta {
            Continue(self.singular_plies(node, mv, singular_beta - rest))
        } else if rest >= beta && !node.is_pv() && !rest.is_decisive() {
            Break(rest)
        } else {
            Continue(-p.negative_extension * Depth::from(entry.score >= beta || node.kind == NodeType::Cut))
        })
    }

    /// The extension of a singular move: the further the others fall short, the more plies.
    #[inline]
    fn singular_plies(&self, node: &Node<G>, mv: G::Move, shortfall: i32) -> Depth {
        let p = self.parameters();
        if self.stack[node.ply].double_extensions >= p.double_extensions {
            1
        } else if node.is_pv() {
            1 + Depth::from(p.pv_double_extension_margin > 0 && shortfall > p.pv_double_extension_margin)
        } else if shortfall > p.double_extension_margin {
            2 + Depth::from(shortfall > p.triple_extension_margin && !node.position.is_tactical(mv))
        } else {
            1
        }
    }

    /// The part of LMR that is known before it is played, in 1024ths of a ply.
    #[inline]
    pub fn lmr_base_reduction(&self, node: &Node<G>, candidate: &Candidate<G>) -> i32 {
        debug_assert!(node.depth > 0 && candidate.number > 0);
        let (p, logarithms) = (self.parameters(), &*LOGARITHMS);
        let log_product = logarithms[(node.depth as usize).min(63)] * logarithms[candidate.number.min(63)];
        p.lmr_base + p.lmr_growth * log_product / 1024 + i32::from(!node.improving) * p.lmr_not_improving
            - candidate.history * 1024 / p.lmr_history_divisor
    }

    /// Late move reduction (LMR): the depth at which a later move is tried before it may have its full `depth`.
    #[inline]
    pub fn lmr_depth(&self, node: &Node<G>, candidate: &Candidate<G>, child: &G, depth: Depth) -> Depth {
        if depth < 1 || (node.ply == 0 && candidate.number == 2) {
            return depth;
        }
        let (p, is_cut) = (self.parameters(), node.kind == NodeType::Cut);
        let pv_entry = node.entry.filter(|entry| node.tt_pv() && entry.bound != Bound::None);
        let adjustments = [
            (candidate.is_tactical, -p.lmr_tactical),
            (child.is_forced(), -p.lmr_check),
            (G::encode(candidate.mv) == self.stack[node.ply].killer, -p.lmr_killer),
            (node.ply == 0, -p.lmr_root),
            (node.tt_pv(), -p.lmr_tt_pv),
            (node.is_pv(), -p.lmr_pv_node),
            (pv_entry.is_some_and(|entry| entry.score > node.window.alpha), -p.lmr_tt_pv_score),
            (pv_entry.is_some_and(|entry| entry.depth >= node.depth), -p.lmr_tt_pv_depth),
            (is_cut, p.lmr_cut_node),
            (is_cut && node.tt_move.is_none(), p.lmr_no_tt_move),
            (self.stack[node.ply + 1].cutoffs > 2, p.lmr_cutoffs),
            (node.has_tactical_tt_move(), p.lmr_tactical_tt_move),
        ];
        let adjustment: i32 = adjustments.into_iter().map(|(applies, amount)| i32::from(applies) * amount).sum();
        let reduction = self.lmr_base_reduction(node, candidate) + adjustment - node.complexity * p.lmr_complexity;
        let may_extend = node.kind != NodeType::All && (node.ply as Depth) < self.iteration;
        (depth - reduction / 1024).clamp(1, depth + p.lmr_extension * Depth::from(may_extend))
    }

    /// A reduced move that beats alpha by much is searched again a ply deeper, and one that barely does a ply less.
    #[inline]
    pub fn re_search_adjustment(&self, node: &Node<G>, score: Score) -> Depth {
        let (lead, p) = (score - node.window.alpha, self.parameters());
        if node.ply == 0 {
            0
        } else {
            Depth::from(lead > p.lmr_deeper_margin) - Depth::from(lead < p.lmr_shallower_margin)
        }
    }

    /// Once a move has raised alpha, the others are unlikely to raise it again.
    #[inline]
    pub fn reduce_after_alpha_rise(&self, node: &mut Node<G>) {
        let Window { alpha, beta } = node.window;
        let is_reduced = (3..=self.parameters().alpha_rise_depth).contains(&node.depth);
        node.depth -= Depth::from(is_reduced && alpha < beta && !alpha.is_decisive());
    }
}
