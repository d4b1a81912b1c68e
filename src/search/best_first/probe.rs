//! Doing a job: scoring a position's moves by small searches.

use std::cmp::Reverse;

use super::job::ProbeJob;
use super::tree::{Vertex, VertexState};
use crate::game::{MoveClass, Score};
use crate::search::node::{Node, NodeType, Window};
use crate::search::state::{Scored, Search, Stopped};
use crate::search::{Algorithm, Depth, Searchable, Tactics};

/// The search after a null move, which finds a move's threat, is this much shallower than the move's own probe.
const THREAT_REDUCTION: Depth = 3;

impl<G: Searchable> Search<'_, G> {
    /// Fills in the children of `job`.
    pub(super) fn work(&mut self, job: &mut ProbeJob) -> Result<(), Stopped> {
        self.iteration = job.path.len() as Depth + job.depth;
        self.walk(self.task.line.position(), 0, job).map(drop)
    }

    /// Plays out the path, so that the probes see repetitions and the moves that came before.
    fn walk(&mut self, position: &G, ply: usize, job: &mut ProbeJob) -> Scored {
        let mut node = Node::new(position, ply, job.depth, Window::OPEN, NodeType::Pv);
        if ply + 2 >= job.path.len() {
            self.probe_tt(&mut node);
            self.static_eval(&mut node);
        }
        self.stack[ply].double_extensions = 0;
        let Some(mv) = job.path.get(ply).and_then(|&code| position.decode(code)) else {
            return self.probe_children(node, job).map(|()| Score::DRAW);
        };
        let child = position.play(mv);
        self.descend(&node, Some(mv), &child, |this| this.walk(&child, ply + 1, job))
    }

    fn probe_children(&mut self, node: Node<G>, job: &mut ProbeJob) -> Result<(), Stopped> {
        if job.is_expansion {
            let moves = if node.ply == 0 { self.task.moves.clone() } else { node.position.legal_moves().to_vec() };
            job.children = moves.into_iter().map(|mv| self.new_leaf(&node, mv)).collect::<Result<_, _>>()?;
            job.children.sort_by_key(|child| (Some(child.mv) != node.tt_move.map(G::encode), Reverse(child.real)));
            let ending = || self.score_without_moves(&node).to_tt(node.ply);
            job.ending = job.children.is_empty().then(ending);
        }
        if job.depth > 1 {
            self.deepen_children(node, job)?;
        }
        if self.task.method.algorithm == Algorithm::Bstar {
            for child in job.children.iter_mut().filter(|child| child.state == VertexState::Open && child.optimism == 0)
            {
                child.optimism = self.optimism(&node, child)? as u16;
            }
        }
        Ok(())
    }

    /// A new leaf, with its value as far as the rules, the tables or the pending captures give it.
    fn new_leaf(&mut self, node: &Node<G>, mv: G::Move) -> Result<Vertex, Stopped> {
        let (child, mut state) = (node.position.play(mv), VertexState::Closed);
        let reply = Node::new(&child, node.ply + 1, 0, Window::OPEN, NodeType::Pv);
        let score = -self.descend(node, Some(mv), &child, |this| {
            this.terminal_score(&reply).or_else(|| this.task.prober.probe(&child, reply.ply)).map(Ok).unwrap_or_else(
                || {
                    state = VertexState::Open;
                    this.probe(reply)
                },
            )
        })?;
        Ok(Vertex { mv: G::encode(mv), real: score.to_tt(node.ply), state, ..Vertex::default() })
    }

    /// A forced position has no static value, so it gets quiescence even where that is switched off.
    fn probe(&mut self, mut node: Node<G>) -> Scored {
        if self.task.method.probe_depth >= 0 {
            return self.search(node);
        }
        self.static_eval(&mut node);
        node.static_eval
            .map_or_else(|| self.qsearch(node), |eval| Ok(Score::estimate(eval.0 + best_exchange(node.position))))
    }

    /// Brings the moves up to the job's depth. One that is far behind the best needs no exact value, which saves most
    /// of the work.
    fn deepen_children(&mut self, mut node: Node<G>, job: &mut ProbeJob) -> Result<(), Stopped> {
        let lines = if node.ply == 0 { self.task.variations.max(1) } else { 1 };
        self.find_attacks(&node);
        let (checks, mut values) = (node.position.check_test(), Vec::new());
        for child in job.children.iter_mut().filter(|child| child.state != VertexState::Closed) {
            let floor = values.get(lines - 1).and_then(|&standard| self.floor(standard));
            if let Some(mv) = node.position.decode(child.mv).filter(|_| needs_probe(child, node.depth - 1, floor)) {
                node.window.alpha = floor.unwrap_or(Window::OPEN.alpha);
                let score = self.search_move(&node, &self.candidate(&node, mv, values.len() + 1, checks(mv)), 0)?;
                let state = if score > node.window.alpha { VertexState::Open } else { VertexState::Dormant };
                let (real, depth) = (score.to_tt(node.ply), node.depth as u8 - 1);
                *child = Vertex { real, depth, state, optimism: 0, children: 0, ..*child };
            }
            values.insert(values.partition_point(|&value| value >= child.real), child.real);
        }
        Ok(())
    }

    /// What a move must beat to stay awake beside one of this value. Among losses, each one's length matters.
    fn floor(&self, standard: Score) -> Option<Score> {
        Some(standard.min(Score::MAX_ESTIMATE) - self.parameters().probe_margin).filter(|floor| !floor.is_loss())
    }

    /// How much more a move would bring if its maker could move again. Where a null move tells nothing, a usual amount.
    fn optimism(&mut self, node: &Node<G>, leaf: &Vertex) -> Result<i32, Stopped> {
        let (p, real) = (self.parameters(), leaf.real);
        let Some(mv) = node.position.decode(leaf.mv).filter(|_| !real.is_decisive()) else { return Ok(0) };
        let child = node.position.play(mv);
        let Some(again) = child.null_move().filter(|_| !child.is_forced()) else { return Ok(p.optimism_default) };
        let window = Window { alpha: real + p.optimism_min, beta: real + p.optimism_max.max(p.optimism_min + 1) };
        let passing = Node::new(&child, node.ply + 1, 0, window.flipped(), NodeType::Pv);
        let threat = Node::new(&again, node.ply + 2, leaf.depth() - THREAT_REDUCTION, window, NodeType::Pv);
        let score = self
            .descend(node, Some(mv), &child, |this| this.descend(&passing, None, &again, |this| this.probe(threat)))?;
        Ok(score.clamp(window.alpha, window.beta) - real)
    }
}

/// A good move with a tree below it is deepened by the growth of that tree; one that has fallen behind is not.
fn needs_probe(child: &Vertex, depth: Depth, floor: Option<Score>) -> bool {
    let (is_shallow, is_behind) = (child.depth() < depth, Some(child.real) <= floor);
    match child.state {
        VertexState::Open => is_shallow && (child.is_leaf() || is_behind),
        VertexState::Dormant => is_shallow || !is_behind,
        VertexState::Busy | VertexState::Closed => false,
    }
}

/// The most that the mover wins by one exchange, found by bisection.
fn best_exchange<G: Tactics>(position: &G) -> i32 {
    let mut best = 0;
    position.generate(MoveClass::Tactical, |mv| {
        let mut most = position.gain(mv);
        while best < most && position.see_at_least(mv, best + 1) {
            let guess = (best + 1).midpoint(most);
            if position.see_at_least(mv, guess) { best = guess } else { most = guess - 1 }
        }
    });
    best
}
