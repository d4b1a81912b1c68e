//! The solver as a search's first try, when that is asked for a mate in so many moves.

use std::time::Duration;

use super::{Effort, Mating, Solution, prove};
use crate::endgame::Tabled;
use crate::game::{Bound, Ply, Score};
use crate::options::Size;
use crate::search::{Control, PvLine, Task};

/// What the solver does not find quickly, the ordinary search is better at.
const MOST_NODES: u64 = 300_000;
const MEMORY: Size = Size::megabytes(8);
/// With less time than this, it all goes to the ordinary search.
const LEAST_TIME: Duration = Duration::from_secs(1);

/// A mate that answers the task, if it asks for one and the solver finds it with a part of the task's nodes.
pub fn assist<G: Mating + Tabled>(task: &Task<G>, control: &Control) -> Option<PvLine<G>> {
    let (position, asked) = (task.line.position(), Ply::try_from(task.limits.mate?).ok()?);
    // The solver knows nothing of the game's past, of counting rules, or of a choice among the moves.
    let is_plain =
        position.reversible_plies() == 0 && task.moves.len() == position.count_moves() && task.variations == 1;
    let plies = asked.saturating_mul(2).saturating_sub(1).min(position.plies_left());
    if !is_plain || plies == 0 || control.budget().is_some_and(|budget| budget.limit < LEAST_TIME) {
        return None;
    }
    let nodes = task.limits.nodes.map_or(MOST_NODES, |nodes| MOST_NODES.min(nodes / 4));
    let effort = Effort { plies, nodes, ..Effort::new(MEMORY) };
    let Solution::Mate(moves) = prove(position, &effort, control) else { return None };
    let (score, plies) = (Score::mate_in(moves.len()), moves.len());
    Some(PvLine { moves, score, bound: Bound::Exact, depth: plies as i32, selective_depth: plies })
}
