//! Keeping the part of the tree that is worth having: after moves are played, and when it is full.

use super::tree::{Tree, TreeRoot, Vertex, VertexId, VertexState};
use crate::game::{Game, MAX_MOVES, MoveCode, Ply};
use crate::search::Task;

impl Tree {
    /// Makes the position of `task` the root. Every thread calls this, and the first does the work.
    pub(super) fn prepare<G: Game>(&mut self, task: &Task<G>) {
        let origin = TreeRoot {
            game: task.line.tail(Ply::MAX),
            moves: task.moves.iter().map(|&mv| G::encode(mv)).collect(),
            contempt: task.line.position().mover().pick(task.contempt, -task.contempt),
        };
        if self.origin.as_ref() == Some(&origin) {
            return;
        }
        match self.find(task, &origin) {
            Some(root) => self.compact(root, 0),
            None => {
                self.clear();
                self.vertices.push(Vertex::default());
            }
        }
        self.origin = Some(origin);
    }

    /// The vertex that the game has come to, if it has been expanded with the very moves that are now wanted.
    fn find<G: Game>(&self, task: &Task<G>, now: &TreeRoot) -> Option<VertexId> {
        let then = self.origin.as_ref().filter(|then| {
            then.contempt == now.contempt
                && then.game.start == now.game.start
                && now.game.moves.starts_with(&then.game.moves)
        })?;
        let child = |id: VertexId, code: MoveCode| self.children(id).find(|&child| self[child].mv == code);
        let mut played = task.line.past()[then.game.moves.len()..].iter();
        let id = played.try_fold(VertexId::ROOT, |id, &(_, mv)| child(id, G::encode(mv)))?;
        let has_all = now.moves.iter().all(|&code| child(id, code).is_some());
        (has_all && usize::from(self[id].children) == now.moves.len()).then_some(id)
    }

    /// Whether there is room for another expansion.
    pub(super) fn has_room(&self) -> bool {
        self.vertices.len() + MAX_MOVES <= self.capacity()
    }

    /// Frees at least half the tree. The least visited positions become leaves again, and keep their values.
    pub(super) fn prune(&mut self) {
        let mut by_magnitude = [0; u32::BITS as usize];
        for vertex in &self.vertices {
            by_magnitude[vertex.visits.max(1).ilog2() as usize] += usize::from(vertex.children);
        }
        let is_affordable = |least: &usize| by_magnitude[*least..].iter().sum::<usize>() <= self.capacity() / 2;
        let least = (0..by_magnitude.len()).find(is_affordable).unwrap_or(by_magnitude.len());
        self.compact(VertexId::ROOT, 1 << least);
    }

    /// Slides `root`, and below it the children of all that has `least_visits`, to the front. It needs no more memory.
    fn compact(&mut self, root: VertexId, least_visits: u64) {
        let mut new = VertexId::ROOT;
        self[root].is_kept = true;
        for old in (root.0..self.vertices.len() as u32).map(VertexId) {
            if !std::mem::take(&mut self[old].is_kept) {
                continue;
            }
            let parent = self[old].parent;
            if old != root && self[parent].first_child == old {
                self[parent].first_child = new;
            }
            if old != root && u64::from(self[old].visits) < least_visits {
                self[old].children = 0;
            }
            for child in self.children(old) {
                (self[child].is_kept, self[child].parent) = (true, new);
            }
            if self[old].state == VertexState::Busy {
                self[old].state = VertexState::Open;
            }
            self[new] = self[old];
            new.0 += 1;
        }
        self.vertices.truncate(new.0 as usize);
        (self.generation, self.plan) = (self.generation + 1, None);
    }
}
