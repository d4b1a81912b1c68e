//! One position in the tree, and what is known of it while it is searched.

use super::tt::TtEntry;
use super::{Depth, MAX_PLY, Tactics};
use crate::game::{Bound, Game, Ply, Score};

/// The scores that matter: anything at or below `alpha` is too low, and at or above `beta` high enough.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const OPEN: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// The null window that asks only whether the score reaches `beta`.
    #[inline]
    pub fn null(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same window from the other side.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }

    fn is_valid(self) -> bool {
        Self::OPEN.alpha <= self.alpha && self.alpha < self.beta && self.beta <= Self::OPEN.beta
    }
}

/// Knuth's node types, as the search expects them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeType {
    /// An exact score: it lies on the principal variation.
    Pv,
    /// A cutoff.
    Cut,
    /// That no move reaches beta.
    All,
}

impl NodeType {
    /// What the first child is expected to be.
    #[inline]
    pub fn of_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }

    /// The type of the same node when it is searched with a null window.
    #[inline]
    pub fn in_null_window(self) -> Self {
        if self == Self::Cut { Self::Cut } else { Self::All }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<'a, G: Game> {
    pub position: &'a G,
    pub ply: Ply,
    pub depth: Depth,
    pub window: Window,
    pub kind: NodeType,
    pub entry: Option<TtEntry>,
    pub tt_move: Option<G::Move>,
    /// The move left out, while it is tested for a singular extension.
    pub excluded: Option<G::Move>,
    /// The static evaluation as the TT keeps it.
    pub raw_eval: Score,
    /// The static evaluation with its correction history; none where the position is forced.
    pub static_eval: Option<Score>,
    /// The size of that correction, which is large where the position is hard to judge.
    pub complexity: i32,
    /// Whether the evaluation has risen since the mover's last turn.
    pub improving: bool,
    /// And by how much, where both are known.
    pub improvement: i32,
}

impl<'a, G: Game> Node<'a, G> {
    #[inline]
    pub fn new(position: &'a G, ply: Ply, depth: Depth, window: Window, kind: NodeType) -> Self {
        let (entry, tt_move, excluded, static_eval) = (None, None, None, None);
        Self {
            position,
            ply,
            depth,
            window,
            kind,
            entry,
            tt_move,
            excluded,
            raw_eval: Score::DRAW,
            static_eval,
            complexity: 0,
            improving: false,
            improvement: 0,
        }
    }

    /// What holds of every node as its search begins.
    #[inline]
    pub fn assert_valid(&self) {
        debug_assert!(self.window.is_valid(), "{:?}", self.window);
        debug_assert!(self.is_pv() || self.window.alpha + 1 == self.window.beta, "only a PV node has a wide window");
        debug_assert!((1..MAX_PLY + 2).contains(&self.ply), "ply {}", self.ply);
        debug_assert!(self.excluded.is_none(), "a singular search starts at the move loop");
    }

    #[inline]
    pub fn is_pv(&self) -> bool {
        self.kind == NodeType::Pv
    }

    #[inline]
    pub fn tt_pv(&self) -> bool {
        self.is_pv() || self.entry.is_some_and(|entry| entry.tt_pv)
    }

    /// The static evaluation, or the TT score where that is known to be nearer the truth.
    #[inline]
    pub fn tt_adjusted_eval(&self) -> Option<Score> {
        let static_eval = self.static_eval?;
        let better =
            self.entry.filter(|entry| entry.bound.settles(entry.score, static_eval) && !entry.score.is_decisive());
        Some(better.map_or(static_eval, |entry| entry.score))
    }

    /// The TT entry for this node.
    #[inline]
    pub fn tt_entry(&self, best: Option<G::Move>, score: Score, bound: Bound) -> TtEntry {
        let best = best.map(G::encode).unwrap_or_default();
        TtEntry { best, score, raw_eval: self.raw_eval, depth: self.depth, bound, tt_pv: self.tt_pv() }
    }
}

/// A move about to be searched.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate<G: Game> {
    pub mv: G::Move,
    /// Its place in the node's order, from 1.
    pub number: usize,
    pub is_tactical: bool,
    pub is_check: bool,
    pub history: i32,
}

impl<G: Tactics> Node<'_, G> {
    #[inline]
    pub fn has_tactical_tt_move(&self) -> bool {
        self.tt_move.is_some_and(|mv| self.position.is_tactical(mv))
    }

    /// Quiescence is through some positions sooner than the TT would answer.
    #[inline]
    pub fn uses_tt(&self) -> bool {
        self.depth > 0 || !self.position.is_quick_to_resolve()
    }
}
