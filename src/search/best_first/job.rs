//! The work that a thread takes from the tree, and brings back to it.

use super::tree::{Tree, Vertex, VertexId, VertexState};
use crate::game::{MoveCode, Score};
use crate::search::{Depth, MAX_DEPTH, Method, Parameters};

/// A position whose moves are to be probed: all of them in an expansion, and in a review those neglected.
#[derive(Debug)]
pub(super) struct ProbeJob {
    id: VertexId,
    generation: u64,
    /// The moves from the root.
    pub path: Vec<MoveCode>,
    /// One more than that of the probes.
    pub depth: Depth,
    pub is_expansion: bool,
    /// The moves, best first. An expansion finds them itself. One that is probed comes back as a leaf.
    pub children: Vec<Vertex>,
    /// The position's worth to its mover, if it turns out to have no moves.
    pub ending: Option<Score>,
}

impl Tree {
    /// The job of expanding or reviewing `target`, unless a position on the way to it is due for review.
    pub(super) fn take_job(&mut self, target: VertexId, method: Method, parameters: &Parameters) -> ProbeJob {
        let mut lineage: Vec<VertexId> = self.lineage(target).collect();
        lineage.reverse();
        let wanted = |ply: usize| wanted_depth(self[lineage[ply]].visits, ply, method, parameters);
        let is_due = |&ply: &usize| self[lineage[ply]].is_idle() && self[lineage[ply]].depth() < wanted(ply);
        let ply = (0..lineage.len()).find(is_due).unwrap_or(lineage.len() - 1);
        let (id, so_far) = (lineage[ply], self[lineage[ply]].depth());
        // The root deepens ply by ply, so that there is a sensible move at any moment.
        let depth = if id == VertexId::ROOT { wanted(ply).min(so_far + 1) } else { wanted(ply) }.max(so_far);
        let is_expansion = self[id].is_leaf();
        if is_expansion {
            lineage.iter().for_each(|&id| self[id].visits = self[id].visits.saturating_add(1));
        }
        self[id].state = VertexState::Busy;
        let path = lineage[1..=ply].iter().map(|&id| self[id].mv).collect();
        let children = self.ranked_children(id).into_iter().map(|child| self[child]).collect();
        ProbeJob { id, generation: self.generation, path, depth, is_expansion, children, ending: None }
    }

    /// Takes back a job that was broken off.
    pub(super) fn abandon(&mut self, job: &ProbeJob) {
        if job.generation == self.generation && self[job.id].state == VertexState::Busy {
            self[job.id].state = VertexState::Open;
        }
    }

    /// Enters what a job found, and tells where, unless the tree has been compacted since or must be now.
    pub(super) fn complete(&mut self, job: &ProbeJob) -> Option<VertexId> {
        if job.generation == self.generation && job.is_expansion && !self.has_room() {
            self.prune();
        }
        let id = Some(job.id).filter(|_| job.generation == self.generation)?;
        self.abandon(job);
        self[id].depth = job.depth as u8;
        if let Some(ending) = job.ending {
            self[id].answer_with(ending);
            self[id].state = VertexState::Closed;
        } else if job.is_expansion {
            self.attach(id, &job.children);
        } else {
            self.revise(id, &job.children);
        }
        self.back_up(id);
        Some(id)
    }

    /// A child that another thread has worked on meanwhile knows better.
    fn revise(&mut self, id: VertexId, reviewed: &[Vertex]) {
        for new in reviewed.iter().filter(|new| new.is_leaf() && new.is_idle()) {
            let is_untouched = |old: &Vertex| old.mv == new.mv && old.visits == new.visits && old.is_idle();
            if let Some(child) = self.children(id).find(|&child| is_untouched(&self[child])) {
                self[child] = *new;
            }
        }
    }
}

/// A move that its first probe misjudged would never be chosen again. So as a position's visits double, its neglected
/// moves are probed more deeply; less so far from the root, where they matter less.
fn wanted_depth(visits: u32, ply: usize, method: Method, parameters: &Parameters) -> Depth {
    if method.probe_depth <= 0 {
        return 1;
    }
    // In quarters, so that the depth grows a ply at a time.
    let doublings = u128::from(visits.max(1)).pow(4).ilog2() as Depth;
    let deeper = (doublings * parameters.review_growth / 4 - ply as Depth * parameters.review_fading) / 1024;
    (method.probe_depth + 1 + deeper.max(0)).min(MAX_DEPTH)
}
