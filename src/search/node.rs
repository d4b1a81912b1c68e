//! One position in the tree, and what is known of it while it is searched.

use super::tt::TtEntry;
use super::{Depth, Tactics};
use crate::game::{Bound, Game, Ply, Score};

/// The scores that matter: anything at or below `alpha` is too low, and at or above `beta` high enough.
#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    pub const OPEN: Self = Self { alpha: Score(-Score::INFINITE.0), beta: Score::INFINITE };

    /// Asks only whether the score reaches `beta`.
    #[inline]
    pub fn reaching(beta: Score) -> Self {
        Self { alpha: beta - 1, beta }
    }

    /// The same window from the other side.
    #[inline]
    pub fn flipped(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// What is expected of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NodeType {
    /// An exact score: it lies on the principal variation.
    Pv,
    /// A cut-off.
    Cut,
    /// That no move reaches beta.
    All,
}

impl NodeType {
    /// What that implies for the first child.
    #[inline]
    pub fn of_child(self) -> Self {
        match self {
            Self::Pv => Self::Pv,
            Self::Cut => Self::All,
            Self::All => Self::Cut,
        }
    }

    /// What is expected of the same node when it is searched with a null window.
    #[inline]
    pub fn scouting(self) -> Self {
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
    pub hash_move: Option<G::Move>,
    /// The move left out, while the others are tested for being as good.
    pub excluded: Option<G::Move>,
    /// The evaluation as the table keeps it.
    pub raw_eval: Score,
    /// The corrected evaluation; none where the position is forced.
    pub estimate: Option<Score>,
    /// Whether that has risen since the mover's last turn.
    pub improving: bool,
}

impl<'a, G: Game> Node<'a, G> {
    #[inline]
    pub fn new(position: &'a G, ply: Ply, depth: Depth, window: Window, kind: NodeType) -> Self {
        let (entry, hash_move, excluded, estimate) = (None, None, None, None);
        Self {
            position,
            ply,
            depth,
            window,
            kind,
            entry,
            hash_move,
            excluded,
            raw_eval: Score::DRAW,
            estimate,
            improving: false,
        }
    }

    #[inline]
    pub fn is_pv(&self) -> bool {
        self.kind == NodeType::Pv
    }

    #[inline]
    pub fn was_pv(&self) -> bool {
        self.is_pv() || self.entry.is_some_and(|entry| entry.was_pv)
    }

    /// The evaluation, or the table's score where that is known to be nearer the truth.
    #[inline]
    pub fn best_guess(&self) -> Option<Score> {
        let estimate = self.estimate?;
        let better =
            self.entry.filter(|entry| entry.bound.settles(entry.score, estimate) && !entry.score.is_decisive());
        Some(better.map_or(estimate, |entry| entry.score))
    }

    /// What the table should remember of this node.
    #[inline]
    pub fn result(&self, best: Option<G::Move>, score: Score, bound: Bound) -> TtEntry {
        let best = best.map(G::encode).unwrap_or_default();
        TtEntry { best, score, estimate: self.raw_eval, depth: self.depth, bound, was_pv: self.was_pv() }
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
    /// Quiescence is through some positions sooner than the table would answer.
    #[inline]
    pub fn is_worth_remembering(&self) -> bool {
        self.depth > 0 || !self.position.is_quick_to_resolve()
    }
}
