//! The tree that both best-first searches grow. It holds moves as codes, and so serves every game.

use std::ops::{Index, IndexMut};

use super::chance::Chance;
use crate::game::{MAX_MOVES, MoveCode, Score, Setup};
use crate::memory::{self, OutOfMemory};
use crate::options::Size;
use crate::search::Depth;

/// However small the hash, half the tree holds the children of a few positions.
const LEAST_VERTICES: usize = 8 * MAX_MOVES;

/// A place in the tree. Children stand side by side, and after their parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct VertexId(pub u32);

impl VertexId {
    pub const ROOT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum VertexState {
    #[default]
    Open,
    /// A thread is probing its children.
    Busy,
    /// A probe has shown it to be well behind the best move, so its value is only an upper bound.
    Dormant,
    /// Its value is proved.
    Closed,
}

/// A move, and the position it leads to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vertex {
    pub mv: MoveCode,
    /// The move's worth to the side that makes it: a probe's result, or the minimax of the children.
    pub real: Score,
    /// How much more that side might get, in centipawns.
    pub optimism: u16,
    pub chance: Chance,
    /// The expansions here and below.
    pub visits: u32,
    /// How deeply a leaf has been probed; otherwise one more than its children have been.
    pub depth: u8,
    pub state: VertexState,
    pub parent: VertexId,
    pub first_child: VertexId,
    pub children: u16,
    /// Used only while the tree is compacted.
    pub is_kept: bool,
}

impl Vertex {
    pub fn is_leaf(&self) -> bool {
        self.children == 0
    }

    /// Whether a thread could find work at it or below it.
    pub fn is_available(&self) -> bool {
        self.state == VertexState::Open || (self.state == VertexState::Busy && !self.is_leaf())
    }

    pub fn is_awake(&self) -> bool {
        self.state != VertexState::Dormant
    }

    /// Whether it is neither proved nor in a thread's hands.
    pub fn is_idle(&self) -> bool {
        matches!(self.state, VertexState::Open | VertexState::Dormant)
    }

    pub fn depth(&self) -> Depth {
        self.depth.into()
    }

    /// Takes its value from the best that the other side can then do.
    pub fn answer_with(&mut self, reply: Score) {
        self.real = (-reply).from_tt(1);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum BStarPhase {
    Select,
    Verify,
}

/// The phase that B* is in. Every vertex's chance is that of the forcer reaching its target.
#[derive(Clone, Copy, Debug)]
pub(super) struct BStarPlan {
    pub phase: BStarPhase,
    /// For the forcer.
    pub target: Score,
    /// The best root move, and the root's visits, when it began.
    pub best: VertexId,
    pub began: u32,
}

/// All that the values in a tree depend on.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct TreeRoot {
    pub game: Setup,
    pub moves: Vec<MoveCode>,
    /// The first player's.
    pub contempt: i32,
}

/// The positions that a best-first search has expanded, with all their moves.
#[derive(Debug, Default)]
pub struct Tree {
    pub(super) vertices: Vec<Vertex>,
    /// Changes whenever vertices move, which voids the work in hand.
    pub(super) generation: u64,
    pub(super) origin: Option<TreeRoot>,
    pub(super) plan: Option<BStarPlan>,
}

impl Index<VertexId> for Tree {
    type Output = Vertex;

    fn index(&self, id: VertexId) -> &Vertex {
        &self.vertices[id.0 as usize]
    }
}

impl IndexMut<VertexId> for Tree {
    fn index_mut(&mut self, id: VertexId) -> &mut Vertex {
        &mut self.vertices[id.0 as usize]
    }
}

impl Tree {
    /// An empty tree that will never take more than `size`.
    pub fn new(size: Size) -> Result<Self, OutOfMemory> {
        memory::ensure_available(size.0)?;
        let (mut tree, count) = (Self::default(), (size.0 / size_of::<Vertex>() as u64).min(u32::MAX.into()));
        tree.vertices.try_reserve_exact(count as usize).map_err(|_| OutOfMemory(size.0))?;
        Ok(tree)
    }

    /// Forgets everything.
    pub fn clear(&mut self) {
        self.vertices.clear();
        (self.origin, self.plan) = (None, None);
        self.generation += 1;
    }

    /// How many vertices in a thousand are in use, if any are.
    pub fn hashfull(&self) -> Option<usize> {
        (!self.vertices.is_empty()).then(|| self.vertices.len() * 1000 / self.capacity())
    }

    pub(super) fn capacity(&self) -> usize {
        self.vertices.capacity().max(LEAST_VERTICES)
    }

    pub(super) fn children(&self, id: VertexId) -> impl Iterator<Item = VertexId> + use<> {
        let Vertex { first_child, children, .. } = self[id];
        (first_child.0..first_child.0 + u32::from(children)).map(VertexId)
    }

    /// Best first.
    pub(super) fn ranked_children(&self, id: VertexId) -> Vec<VertexId> {
        let mut children: Vec<VertexId> = self.children(id).collect();
        children.sort_by_key(|&child| std::cmp::Reverse(self.merit(child)));
        children
    }

    pub(super) fn best_child(&self, id: VertexId) -> Option<VertexId> {
        self.children(id).min_by_key(|&child| std::cmp::Reverse(self.merit(child)))
    }

    /// A bound is no promise. Of two equal moves, one that is proved or better explored is the safer.
    pub(super) fn merit(&self, id: VertexId) -> (bool, Score, bool, u32) {
        (self[id].is_awake(), self[id].real, self[id].state == VertexState::Closed, self[id].visits)
    }

    /// Whether the moves still in question have all sunk below the bound of a dormant one, which may now be the best.
    pub(super) fn is_stale(&self, id: VertexId) -> bool {
        let unproved = self.children(id).map(|child| &self[child]).filter(|child| child.state != VertexState::Closed);
        unproved.max_by_key(|child| (child.real, child.is_awake())).is_some_and(|best| !best.is_awake())
    }

    /// `id` and the best play after it.
    pub(super) fn best_line(&self, id: VertexId) -> impl Iterator<Item = VertexId> {
        std::iter::successors(Some(id), |&id| self.best_child(id))
    }

    /// `id` and its ancestors, the root last.
    pub(super) fn lineage(&self, id: VertexId) -> impl Iterator<Item = VertexId> {
        std::iter::successors(Some(id), |&id| (id != VertexId::ROOT).then(|| self[id].parent))
    }

    /// Follows `choose`, which is given the available children, from `id` to a leaf that is free to be expanded or a
    /// stale position. A thread that finds other threads on all the good moves takes a dormant one.
    pub(super) fn descend(
        &self,
        mut id: VertexId,
        mut choose: impl FnMut(VertexId, &mut dyn Iterator<Item = VertexId>) -> Option<VertexId>,
    ) -> Option<VertexId> {
        while !(self[id].is_leaf() || (self[id].is_idle() && self.is_stale(id))) {
            let dormant = self.children(id).filter(|&child| !self[child].is_awake());
            id = choose(id, &mut self.children(id).filter(|&child| self[child].is_available()))
                .or_else(|| dormant.max_by_key(|&child| self[child].real))?;
        }
        self[id].is_idle().then_some(id)
    }

    pub(super) fn attach(&mut self, parent: VertexId, children: &[Vertex]) {
        (self[parent].first_child, self[parent].children) =
            (VertexId(self.vertices.len() as u32), children.len() as u16);
        self.vertices.extend(children.iter().map(|child| Vertex { parent, ..*child }));
    }

    /// Carries the values of the children of `id` up to the root. One proved win proves a position, or else all moves.
    /// A stale position keeps its old value until it is reviewed.
    pub(super) fn back_up(&mut self, mut id: VertexId) {
        loop {
            if let Some(best) = self.best_child(id).map(|best| self[best]) {
                let is_won = best.state == VertexState::Closed && best.real.is_win();
                if !is_won && self.is_stale(id) {
                    return;
                }
                self[id].answer_with(best.real);
                if is_won || self.children(id).all(|child| self[child].state == VertexState::Closed) {
                    self[id].state = VertexState::Closed;
                } else if self[id].state == VertexState::Closed {
                    self[id].state = VertexState::Open;
                }
            }
            if id == VertexId::ROOT {
                return;
            }
            id = self[id].parent;
        }
    }
}
