//! The work that a thread takes from the tree, and brings back to it.

use super::tree::{Id, State, Tree, Vertex};
use crate::game::{MoveCode, Score};
use crate::search::{Depth, MAX_DEPTH, Method, Parameters};

/// A position whose moves are to be probed: all of them in an expansion, and in a review those still unexplored.
#[derive(Debug)]
pub(super) struct Job {
    id: Id,
    generation: u64,
    /// The moves from the root.
    pub path: Vec<MoveCode>,
    /// One more than that of the probes.
    pub depth: Depth,
    pub is_expansion: bool,
    /// The moves to probe, best first. An expansion finds them itself.
    pub children: Vec<Vertex>,
    /// The values of the other moves, best first.
    pub settled: Vec<Score>,
    /// The position's worth to its mover, if it turns out to have no moves.
    pub ending: Option<Score>,
}

impl Tree {
    /// The job of expanding `leaf`, unless a position on the way to it is due for review.
    pub(super) fn take_job(&mut self, leaf: Id, method: Method, parameters: &Parameters) -> Job {
        let lineage: Vec<Id> = self.lineage(leaf).collect();
        let wanted = |id: Id| wanted_depth(&self[id], method, parameters);
        let is_due = |&id: &Id| self[id].state == State::Open && self[id].depth() < wanted(id);
        let id = lineage.iter().rev().copied().find(is_due).unwrap_or(leaf);
        // The root deepens ply by ply, so that there is a sensible move at any moment.
        let depth = if id == Id::ROOT { self[id].depth() + 1 } else { wanted(id).max(self[id].depth()) };
        if id == leaf {
            lineage.iter().for_each(|&id| self[id].visits = self[id].visits.saturating_add(1));
        }
        self[id].state = State::Busy;
        let (children, others): (Vec<_>, Vec<_>) =
            self.ranked_children(id).into_iter().map(|child| self[child]).partition(Vertex::is_unexplored);
        let mut path: Vec<MoveCode> = self.lineage(id).filter(|&id| id != Id::ROOT).map(|id| self[id].mv).collect();
        path.reverse();
        Job {
            id,
            generation: self.generation,
            path,
            depth,
            is_expansion: id == leaf,
            children,
            settled: others.iter().map(|other| other.real).collect(),
            ending: None,
        }
    }

    /// Takes back a job that was broken off.
    pub(super) fn abandon(&mut self, job: &Job) {
        if job.generation == self.generation && self[job.id].state == State::Busy {
            self[job.id].state = State::Open;
        }
    }

    /// Enters what a job found, and tells where, unless the tree has been compacted since or must be now.
    pub(super) fn complete(&mut self, job: &Job) -> Option<Id> {
        if job.generation == self.generation && job.is_expansion && !self.has_room() {
            self.prune();
        }
        let id = Some(job.id).filter(|_| job.generation == self.generation)?;
        self.abandon(job);
        self[id].depth = job.depth as u8;
        if let Some(ending) = job.ending {
            self[id].answer_with(ending);
            self[id].state = State::Closed;
        } else if job.is_expansion {
            self.attach(id, &job.children);
        } else {
            self.revise(id, &job.children);
        }
        self.back_up(id);
        Some(id)
    }

    /// A child that another thread has expanded meanwhile knows better.
    fn revise(&mut self, id: Id, probed: &[Vertex]) {
        for child in self.children(id) {
            if let Some(new) = probed.iter().find(|new| new.mv == self[child].mv && self[child].is_unexplored()) {
                (self[child].real, self[child].depth) = (new.real, new.depth);
            }
        }
    }
}

/// A move that its first probe misjudged would never be chosen again. So each time a position's visits have doubled,
/// its unexplored moves are probed more deeply.
fn wanted_depth(vertex: &Vertex, method: Method, parameters: &Parameters) -> Depth {
    let doublings = if method.probe_depth > 0 { vertex.visits.max(1).ilog2() as Depth } else { 0 };
    (method.probe_depth.max(0) + 1 + doublings * parameters.review_growth / 1024).min(MAX_DEPTH)
}
