//! Best-first search: a tree grows where it looks most useful, and small alpha-beta searches score its leaves.
//!
//! Each thread in turn locks the [`Tree`], picks a leaf (`mcts`, `bstar`) and takes a `job`. It does that unlocked
//! (`probe`), and brings back the result. The two searches differ only in how they pick.

mod bstar;
mod chance;
mod job;
mod mcts;
mod probe;
mod reuse;
mod tree;

pub use tree::Tree;

use super::state::{Search, Stopped};
use super::{Algorithm, Depth, Progress, PvLine, Report, Searchable};
use crate::game::{Bound, Ply};
use job::ProbeJob;
use tree::{VertexId, VertexState};

/// On a clock, an only move gets just enough expansions to have a score and a move to ponder on.
const ONLY_MOVE_EXPANSIONS: u64 = 6;
/// A mate that does not show within the expansions of this depth is given up.
const MATE_DEPTH: Depth = 7;

struct BestFirstSearch<'a, 'r, G: Searchable> {
    search: Search<'a, G>,
    report: Option<Report<'r, G>>,
    jobs: usize,
    /// The best move, and the number of jobs, when lines were last reported.
    reported: (Option<G::Move>, usize),
    deepest: Ply,
}

pub(super) fn run<G: Searchable>(search: Search<'_, G>, report: Option<Report<'_, G>>) -> Vec<PvLine<G>> {
    if search.task.moves.is_empty() {
        return Vec::new();
    }
    search.tables.tree().prepare(search.task);
    let mut best_first = BestFirstSearch { search, report, jobs: 0, reported: (None, 0), deepest: 0 };
    // Being stopped is one of the ways a search ends: the tree stands.
    let _ = best_first.grow();
    // An analysis that has proved its result shows that while it waits to be stopped.
    best_first.report_lines()
}

impl<G: Searchable> BestFirstSearch<'_, '_, G> {
    fn grow(&mut self) -> Result<(), Stopped> {
        while !self.is_done() {
            match self.take_job() {
                Some(job) => self.do_job(job)?,
                // Whatever is left is in other threads' hands.
                None => std::thread::yield_now(),
            }
            if self.report.is_some() && self.lead() {
                break;
            }
        }
        Ok(())
    }

    /// Whether a limit is reached, or all that is asked for is proved. There is always one expansion, to have a move.
    fn is_done(&self) -> bool {
        let (tree, Search { task, control, .. }) = (self.search.tables.tree(), &self.search);
        let depth = task.limits.depth.or(task.limits.mate.map(|moves| moves.saturating_mul(2).min(MATE_DEPTH)));
        let most = depth.map_or(u64::MAX, |depth| 3_u64.saturating_pow(depth.max(1) as u32).saturating_mul(6));
        let is_closed = |id: VertexId| tree[id].state == VertexState::Closed;
        let is_proved = is_closed(VertexId::ROOT)
            && tree.ranked_children(VertexId::ROOT).into_iter().take(task.variations).all(is_closed);
        !tree[VertexId::ROOT].is_leaf() && (is_proved || control.expansions() >= most || control.must_stop())
    }

    /// With several variations wanted, jobs go to each of them in turn.
    fn take_job(&mut self) -> Option<ProbeJob> {
        let (mut tree, task) = (self.search.tables.tree(), self.search.task);
        self.jobs += 1;
        let rank = Some(self.jobs % task.variations.max(1)).filter(|&rank| rank > 0);
        let top = rank.and_then(|rank| tree.ranked_children(VertexId::ROOT).get(rank).copied());
        let leaf = match (task.method.algorithm, top.filter(|&top| tree[top].is_available())) {
            (Algorithm::Bstar, None) => bstar::select(&mut tree),
            (Algorithm::Bstar, Some(top)) => bstar::follow_best(&tree, top),
            (_, top) => mcts::select(&tree, top.unwrap_or(VertexId::ROOT), self.search.parameters()),
        };
        leaf.map(|leaf| tree.take_job(leaf, task.method, self.search.parameters()))
    }

    fn do_job(&mut self, mut job: ProbeJob) -> Result<(), Stopped> {
        self.search.work(&mut job).inspect_err(|_| self.search.tables.tree().abandon(&job))?;
        self.search.control.add_expansions(job.is_expansion.into());
        self.deepest = self.deepest.max(job.path.len() + 1);
        let mut tree = self.search.tables.tree();
        if let Some(id) = tree.complete(&job) {
            bstar::update_chances(&mut tree, id);
        }
        Ok(())
    }

    /// Reports when the work has grown by half, or sooner if the move has changed. Tells whether it is time to move.
    fn lead(&mut self) -> bool {
        let Some((mv, share)) = self.best_and_share() else { return false };
        let (last_move, last_jobs) = self.reported;
        if self.jobs > last_jobs + last_jobs / if Some(mv) == last_move { 2 } else { 16 } {
            self.reported = (Some(mv), self.jobs);
            self.report_lines();
        }
        self.is_time_to_move(mv, share)
    }

    fn report_lines(&mut self) -> Vec<PvLine<G>> {
        self.search.report_nodes();
        let variations = self.variations();
        self.report.iter_mut().for_each(|report| report(Progress::Iteration(&variations)));
        variations
    }

    /// The best move, and the share of the work that it has had. One that has just sunk is as doubtful as a new one.
    fn best_and_share(&self) -> Option<(G::Move, f32)> {
        let tree = self.search.tables.tree();
        let best = tree[tree.best_child(VertexId::ROOT)?];
        let share =
            if tree.is_stale(VertexId::ROOT) { 0.0 } else { best.visits as f32 / tree[VertexId::ROOT].visits as f32 };
        Some((self.search.task.line.position().decode(best.mv)?, share))
    }

    /// A best move that has had little of the work is doubtful, and gets more time.
    fn is_time_to_move(&self, mv: G::Move, share: f32) -> bool {
        let Search { task, control, .. } = self.search;
        let Some(budget) = control.budget().filter(|budget| budget.on_clock) else { return false };
        let is_plain = task.moves.len() == 1 || task.is_tablebase_mate(mv);
        (is_plain && control.expansions() >= ONLY_MOVE_EXPANSIONS)
            || control.elapsed().saturating_sub(budget.free) > budget.target.mul_f32(2.6 - 1.9 * share.min(1.0))
    }

    fn variations(&self) -> Vec<PvLine<G>> {
        let (tree, task) = (self.search.tables.tree(), self.search.task);
        let variation = |id: VertexId| {
            let step = |position: &mut G, id| position.decode(tree[id].mv).inspect(|&mv| *position = position.play(mv));
            let moves: Vec<_> = tree.best_line(id).scan(*task.line.position(), step).collect();
            let (depth, selective_depth) = (moves.len() as Depth, self.deepest.max(moves.len()));
            PvLine { moves, score: tree[id].real, bound: Bound::Exact, depth, selective_depth }
        };
        let lines: Vec<_> =
            tree.ranked_children(VertexId::ROOT).into_iter().take(task.variations.max(1)).map(variation).collect();
        task.with_tablebase_scores(if lines.is_empty() { vec![PvLine::unsearched(task.moves[0])] } else { lines })
    }
}
