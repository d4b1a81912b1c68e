//! Probability-based B*. In turn, the player tries to raise a move to a target that would set it apart from the rest
//! (select), and the opponent to bring the best move down to the second best (verify). Whoever tries is the forcer.

use super::chance::Chance;
use super::tree::{BStarPhase, BStarPlan, Tree, VertexId, VertexState};
use crate::game::Score;

/// The usual lengths of the phases, in expansions.
const SELECT_EXPANSIONS: u32 = 72;
const VERIFY_EXPANSIONS: u32 = 40;
/// A new phase weighs the whole tree. To keep that cheap, a phase lasts at least this fraction of the work so far.
const LEAST_SHARE: u32 = 64;

/// The leaf to expand next. A hope is followed only as far as the best line has been, which has to hold up too.
pub(super) fn select(tree: &mut Tree) -> Option<VertexId> {
    let Some(plan) = revise_plan(tree) else { return follow_best(tree, VertexId::ROOT) };
    let lengths = |leaf: Option<VertexId>| leaf.map_or(usize::MAX, |leaf| tree.lineage(leaf).count());
    let (hoped, expected) = (plan.follow_optimism(tree), follow_best(tree, VertexId::ROOT));
    if lengths(hoped) <= lengths(expected) { hoped } else { expected }
}

/// The end of the best line from `top` that is free to be expanded.
pub(super) fn follow_best(tree: &Tree, top: VertexId) -> Option<VertexId> {
    tree.descend(top, |_, children| children.max_by_key(|&child| tree.merit(child)))
}

/// Brings the chances up to date when the children of `id` have been probed.
pub(super) fn update_chances(tree: &mut Tree, id: VertexId) {
    let Some(plan) = tree.plan else { return };
    let lineage: Vec<VertexId> = tree.lineage(id).collect();
    let mut is_forcers_turn = plan.is_forcers_turn(lineage.len() - 1);
    tree.children(id).for_each(|child| plan.weigh(tree, child, !is_forcers_turn));
    for id in lineage {
        plan.weigh(tree, id, is_forcers_turn);
        is_forcers_turn = !is_forcers_turn;
    }
}

/// There is no plan without two moves to choose between.
fn revise_plan(tree: &mut Tree) -> Option<BStarPlan> {
    let best = tree.best_child(VertexId::ROOT)?;
    let phase = match tree.plan {
        Some(plan) if !plan.is_spent(tree, best) => return Some(plan),
        Some(BStarPlan { phase: BStarPhase::Select, best: old, .. }) if old == best => BStarPhase::Verify,
        _ => BStarPhase::Select,
    };
    let rivals = tree.children(VertexId::ROOT).filter(|&rival| rival != best);
    let target = match phase {
        BStarPhase::Select => Score(tree[best].real.0.midpoint(rivals.map(|rival| optimism(tree, rival)).max()?.0)),
        BStarPhase::Verify => -rivals.map(|rival| tree[rival].real).max()?,
    };
    let plan = BStarPlan { phase, target, best, began: tree[VertexId::ROOT].visits };
    plan.weigh_all(tree, VertexId::ROOT, plan.is_forcers_turn(0));
    tree.plan = Some(plan);
    tree.plan
}

/// What a move might bring: its value, and the hope of its maker's last move in its best line.
fn optimism(tree: &Tree, id: VertexId) -> Score {
    let last = tree.best_line(id).step_by(2).last().filter(|_| tree[id].state != VertexState::Closed);
    tree[id].real + last.map_or(0, |last| tree[last].optimism.into())
}

impl BStarPlan {
    fn is_forcers_turn(self, ply: usize) -> bool {
        ply.is_multiple_of(2) == (self.phase == BStarPhase::Select)
    }

    fn is_spent(self, tree: &Tree, best: VertexId) -> bool {
        let rivals = tree.children(VertexId::ROOT).filter(|&rival| rival != best);
        let (length, chance) = match self.phase {
            BStarPhase::Select if self.target <= tree[best].real => (0, None),
            BStarPhase::Select => (SELECT_EXPANSIONS, rivals.map(|rival| tree[rival].chance).max()),
            BStarPhase::Verify => (VERIFY_EXPANSIONS, Some(tree[best].chance)),
        };
        let age = tree[VertexId::ROOT].visits - self.began;
        age > self.began / LEAST_SHARE && (age >= length || best != self.best || chance < Some(Chance::WORTH_TRYING))
    }

    /// The forcer takes its best chance, and the other side its best move.
    fn follow_optimism(self, tree: &Tree) -> Option<VertexId> {
        let top = if self.phase == BStarPhase::Select { VertexId::ROOT } else { self.best };
        let mut is_forcers_turn = false;
        tree.descend(Some(top).filter(|&top| tree[top].is_available())?, |_, children| {
            is_forcers_turn = !is_forcers_turn;
            children.max_by_key(|&child| (is_forcers_turn.then_some(tree[child].chance), tree.merit(child)))
        })
    }

    fn weigh_all(self, tree: &mut Tree, id: VertexId, is_forcers_turn: bool) {
        tree.children(id).for_each(|child| self.weigh_all(tree, child, !is_forcers_turn));
        self.weigh(tree, id, is_forcers_turn);
    }

    /// The forcer needs one move that works, against every reply.
    fn weigh(self, tree: &mut Tree, id: VertexId, is_forcers_turn: bool) {
        let (vertex, children) = (tree[id], tree.children(id).map(|child| &tree[child]));
        let chances = children.filter(|child| child.is_awake()).map(|child| child.chance);
        let from_children = if is_forcers_turn { chances.max() } else { chances.reduce(Chance::and) };
        tree[id].chance = from_children.unwrap_or_else(|| {
            let (real, optimism) = if is_forcers_turn {
                (-vertex.real, tree[vertex.parent].optimism)
            } else {
                (vertex.real, vertex.optimism)
            };
            Chance::of_reaching(self.target, real, if vertex.state == VertexState::Closed { 0 } else { optimism })
        });
    }
}
