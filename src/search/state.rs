//! One thread's state during one search, and the steps that every kind of node shares.

use super::history::{History, Preceding};
use super::node::{Candidate, Node};
use super::picker::{MoveBuffers, MovePicker};
use super::{Control, Depth, MAX_PLY, Parameters, Searchable, Searcher, Task, TranspositionTable};
use crate::eval::Evaluator;
use crate::game::{Bound, Ending, Game, KeyHistory, MoveCode, Outcome, Ply, Reason, Score};

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 512;

/// The search must end now. It unwinds without storing anything.
#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type Scored = Result<Score, Stopped>;

/// What is kept for each ply of the line being searched.
#[derive(Clone, Debug)]
pub(super) struct StackEntry<G: Game> {
    /// The two moves that led here.
    pub preceding: Preceding,
    pub estimate: Option<Score>,
    pub killer: MoveCode,
    pub double_extensions: i32,
    /// The best line from here, last move first.
    pub pv: Vec<G::Move>,
}

pub(super) struct Search<'a, G: Searchable> {
    pub task: &'a Task<G>,
    pub table: &'a TranspositionTable,
    pub control: &'a Control,
    pub history: &'a mut History<G>,
    evaluator: &'a mut Evaluator<G>,
    key_history: KeyHistory,
    pub frames: Vec<StackEntry<G>>,
    buffers: MoveBuffers<G>,
    pub iteration: Depth,
    pub selective_depth: Ply,
    pub nodes: u64,
    reported_nodes: u64,
    next_poll: u64,
}

impl<'a, G: Searchable> Search<'a, G> {
    pub fn new(
        searcher: &'a mut Searcher<G>,
        task: &'a Task<G>,
        table: &'a TranspositionTable,
        control: &'a Control,
    ) -> Self {
        let mut played = task.line.past().iter().rev().map(|(position, mv)| position.piece_to(*mv));
        let preceding = std::array::from_fn(|_| played.next().unwrap_or(G::PIECE_TO_COUNT));
        let frame =
            StackEntry { preceding, estimate: None, killer: MoveCode::NONE, double_extensions: 0, pv: Vec::new() };
        Self {
            task,
            table,
            control,
            history: &mut searcher.history,
            evaluator: &mut searcher.evaluator,
            key_history: task.line.key_history().clone(),
            frames: vec![frame; MAX_PLY + 2],
            buffers: MoveBuffers::new(),
            iteration: 0,
            selective_depth: 0,
            nodes: 0,
            reported_nodes: 0,
            next_poll: 1,
        }
    }

    /// Unless they are being tuned these are constants, which the compiler folds into the code.
    #[inline]
    pub fn parameters(&self) -> &'a Parameters {
        if cfg!(feature = "tune") { &self.task.parameters } else { const { &G::PARAMETERS } }
    }

    /// Steps from `node` to `child` by `mv` (none for a pass), runs `search` there, and steps back.
    #[inline(always)]
    pub fn descend(
        &mut self,
        node: &Node<G>,
        mv: Option<G::Move>,
        child: &G,
        search: impl FnOnce(&mut Self) -> Scored,
    ) -> Scored {
        let piece_to = mv.map_or(G::PIECE_TO_COUNT, |mv| node.position.piece_to(mv));
        self.frames[node.ply + 1].preceding = [piece_to, self.frames[node.ply].preceding[0]];
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.key_history.push(child);
        let score = search(self);
        self.key_history.pop();
        score
    }

    /// Adds this thread's new nodes to the shared count, and returns that.
    pub fn report_nodes(&mut self) -> u64 {
        self.control.add_nodes(self.nodes - std::mem::replace(&mut self.reported_nodes, self.nodes))
    }

    /// Ends the search if a limit has been reached.
    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        let total = self.report_nodes();
        let left = self.task.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(total));
        self.next_poll = self.nodes + left.clamp(1, POLL_NODES);
        // The first iteration finds a sensible move, and is over in a moment.
        let has_move = self.iteration > 1 || self.nodes > 4 * POLL_NODES;
        if has_move && (self.control.must_stop() || (left == 0 && self.iteration > 1)) { Err(Stopped) } else { Ok(()) }
    }

    /// The score of a node that needs no search: the game is over, or the line can go no further.
    #[inline(always)]
    pub fn terminal_score(&mut self, node: &Node<G>) -> Option<Score> {
        if node.is_pv() {
            self.frames[node.ply].pv.clear();
            self.selective_depth = self.selective_depth.max(node.ply);
        }
        let ending = self
            .key_history
            .repetition(node.position, node.ply)
            .or_else(|| node.position.ending(self.task.line.rules()));
        match ending {
            Some(ending) => Some(self.score_of(ending, node.ply)),
            None => (node.ply >= MAX_PLY).then(|| self.evaluator.evaluate(node.position)),
        }
    }

    pub fn score_of(&self, ending: Ending, ply: Ply) -> Score {
        let win = match ending.reason {
            Reason::Checkmate | Reason::Stalemate | Reason::NoMove => Score::mate_in(ply),
            _ => Score::win_in(ply),
        };
        match ending.outcome {
            Outcome::Win => win,
            Outcome::Loss => -win,
            Outcome::Draw if ply.is_multiple_of(2) => Score::DRAW - self.task.contempt,
            Outcome::Draw => Score::DRAW + self.task.contempt,
        }
    }

    /// Looks the node up in the table, and returns its score if that settles it.
    #[inline(always)]
    pub fn probe_tt(&self, node: &mut Node<G>) -> Option<Score> {
        if !node.is_worth_remembering() {
            return None;
        }
        node.entry = self.table.probe(node.position.key(), node.ply);
        let entry = node.entry?;
        let is_enough = entry.depth >= node.depth && entry.bound.settles(entry.score, node.window.beta);
        if is_enough && !node.is_pv() && !node.position.is_near_forced_draw() {
            return Some(entry.score);
        }
        node.hash_move = node.position.decode(entry.best);
        None
    }

    /// Stores what was found of the node.
    #[inline]
    pub fn store_tt(&self, node: &Node<G>, best: Option<G::Move>, score: Score, bound: Bound) {
        if node.is_worth_remembering() {
            self.table.store(node.position.key(), node.ply, node.result(best, score, bound));
        }
    }

    /// Gives the node its evaluation, unless the position is forced.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &mut Node<G>) {
        if !node.position.is_forced() {
            node.raw_eval = node.entry.map_or_else(|| self.evaluator.evaluate(node.position), |entry| entry.estimate);
            let correction = self.history.correction(node.position) * self.parameters().correction_weight / 1024;
            node.estimate = Some(Score::estimate(node.position.scale_by_rule50(node.raw_eval).0 + correction));
        }
        self.frames[node.ply].estimate = node.estimate;
        let earlier = |back| self.frames[node.ply.checked_sub(back)?].estimate;
        node.improving = node.estimate.is_some() && node.estimate > earlier(2).or_else(|| earlier(4));
    }

    /// Runs `search` with a picker of the node's moves.
    #[inline(always)]
    pub fn with_picker<T>(&mut self, node: &Node<G>, search: impl FnOnce(&mut Self, &mut MovePicker<G>) -> T) -> T {
        let StackEntry { killer, preceding, .. } = self.frames[node.ply];
        let mut picker = MovePicker::new(node.position, node.hash_move, killer, preceding, &mut self.buffers);
        let result = search(self, &mut picker);
        picker.finish(&mut self.buffers);
        result
    }

    #[inline(always)]
    pub fn candidate(&self, node: &Node<G>, mv: G::Move, number: usize, is_check: bool) -> Candidate<G> {
        let is_tactical = node.position.is_tactical(mv);
        let history = if is_tactical {
            self.history.of_tactical(node.position, mv)
        } else {
            self.history.of_quiets(node.position, self.frames[node.ply].preceding)(mv)
        };
        Candidate { mv, number, is_tactical, is_check, history }
    }

    /// Makes `mv`, followed by its child's best line, the best line at `ply`.
    #[inline]
    pub fn extend_pv(&mut self, ply: Ply, mv: G::Move) {
        if let [here, child, ..] = &mut self.frames[ply..] {
            here.pv.clone_from(&child.pv);
            here.pv.push(mv);
        }
    }
}
