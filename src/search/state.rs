//! One thread's state during one search, and the steps that every kind of node shares.

use super::history::{History, PreviousMoves};
use super::node::{Candidate, Node};
use super::picker::{MoveBuffers, MovePicker};
use super::{Control, Depth, MAX_PLY, Parameters, Searchable, Searcher, SharedTables, Task};
use crate::eval::Evaluator;
use crate::game::{Bound, Ending, Game, KeyHistory, MoveCode, Outcome, Ply, Score};

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 512;
/// Whatever the limits, the first iteration may take this many nodes for each line. That nearly always completes it.
const FIRST_ITERATION_NODES: u64 = 1000;

/// The search must end now. It unwinds without storing anything.
#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type Scored = Result<Score, Stopped>;

/// What is kept for each ply of the line being searched.
#[derive(Clone, Debug)]
pub(super) struct StackEntry<G: Game> {
    /// The two moves that led here.
    pub previous_moves: PreviousMoves,
    pub static_eval: Option<Score>,
    pub killer: MoveCode,
    pub double_extensions: i32,
    /// The best line from here, last move first.
    pub pv: Vec<G::Move>,
}

pub(super) struct Search<'a, G: Searchable> {
    pub task: &'a Task<G>,
    pub tables: &'a SharedTables,
    pub control: &'a Control,
    pub history: &'a mut History<G>,
    pub evaluator: &'a mut Evaluator<G>,
    key_history: KeyHistory,
    pub stack: Vec<StackEntry<G>>,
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
        tables: &'a SharedTables,
        control: &'a Control,
    ) -> Self {
        let mut played = task.line.past().iter().rev().map(|(position, mv)| position.piece_to(*mv));
        let previous_moves = std::array::from_fn(|_| played.next().unwrap_or(G::PIECE_TO_COUNT));
        let here = StackEntry {
            previous_moves,
            static_eval: None,
            killer: MoveCode::NONE,
            double_extensions: 0,
            pv: Vec::new(),
        };
        Self {
            task,
            tables,
            control,
            history: &mut searcher.history,
            evaluator: &mut searcher.evaluator,
            key_history: task.line.key_history().clone(),
            stack: vec![here; MAX_PLY + 2],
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

    /// Steps from `node` to `child` by `mv` (none for a null move), runs `search` there, and steps back.
    #[inline(always)]
    pub fn descend(
        &mut self,
        node: &Node<G>,
        mv: Option<G::Move>,
        child: &G,
        search: impl FnOnce(&mut Self) -> Scored,
    ) -> Scored {
        debug_assert!(child.mover() != node.position.mover());
        debug_assert!(mv.is_some() || !node.position.is_forced(), "a null move in a forced position");
        let piece_to = mv.map_or(G::PIECE_TO_COUNT, |mv| node.position.piece_to(mv));
        self.stack[node.ply + 1].previous_moves = [piece_to, self.stack[node.ply].previous_moves[0]];
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        self.key_history.push(child);
        let score = search(self);
        self.key_history.pop();
        debug_assert!(score.as_ref().map_or(true, |score| score.is_valid()), "{score:?}");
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
        let may_stop = self.iteration > 1 || self.nodes >= FIRST_ITERATION_NODES * self.task.variations as u64;
        if may_stop && (left == 0 || self.control.must_stop()) { Err(Stopped) } else { Ok(()) }
    }

    /// The score of a node that needs no search: the game is over, or the line can go no further.
    #[inline(always)]
    pub fn terminal_score(&mut self, node: &Node<G>) -> Option<Score> {
        if node.is_pv() {
            self.stack[node.ply].pv.clear();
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

    /// The score of a checkmate or a stalemate.
    pub fn score_without_moves(&self, node: &Node<G>) -> Score {
        debug_assert_eq!(node.position.count_moves(), 0, "every move was pruned");
        self.score_of(node.position.ending_without_moves(), node.ply)
    }

    fn score_of(&self, ending: Ending, ply: Ply) -> Score {
        match ending.outcome {
            Outcome::Draw if ply.is_multiple_of(2) => Score::DRAW - self.task.contempt,
            Outcome::Draw => Score::DRAW + self.task.contempt,
            Outcome::Win | Outcome::Loss => ending.score(ply),
        }
    }

    /// The score of a child of the root from which the mate thread has proved a mate.
    #[inline]
    pub fn probe_mate_thread(&mut self, node: &Node<G>) -> Option<Score> {
        let mate_thread = self.task.mate_thread.as_ref().filter(|_| G::IS_FOR_PLAY && node.ply == 1)?;
        let line = mate_thread.probe(node.position, node.is_pv())?;
        let (mate, mover_mates) = (Score::mate_in(node.ply + line.len()), line.len() % 2 == 1);
        let score = if mover_mates { mate } else { -mate };
        // The search, which may play quiet moves too, can know of a quicker mate.
        let known =
            self.tables.tt.probe(node.position.key(), node.ply).filter(|entry| entry.bound.settles(entry.score, score));
        if known.is_some_and(|entry| if mover_mates { entry.score > score } else { entry.score < score }) {
            return None;
        }
        self.stack[node.ply].pv = line.into_iter().rev().collect();
        Some(score)
    }

    /// Probes the TT. It gives a score for a TT cutoff, and otherwise leaves the entry and the TT move in the node.
    #[inline(always)]
    pub fn probe_tt(&self, node: &mut Node<G>) -> Option<Score> {
        if !node.uses_tt() {
            return None;
        }
        node.entry = self.tables.tt.probe(node.position.key(), node.ply);
        let entry = node.entry?;
        let is_enough = entry.depth >= node.depth && entry.bound.settles(entry.score, node.window.beta);
        if is_enough && !node.is_pv() && !node.position.is_near_forced_draw() {
            return Some(entry.score);
        }
        node.tt_move = node.position.decode(entry.best);
        None
    }

    /// Stores the result of the node in the TT.
    #[inline]
    pub fn store_tt(&self, node: &Node<G>, best: Option<G::Move>, score: Score, bound: Bound) {
        if node.uses_tt() {
            self.tables.tt.store(node.position.key(), node.ply, node.tt_entry(best, score, bound));
        }
    }

    /// Gives the node its static evaluation, unless the position is forced, and tells whether that is improving.
    #[inline(always)]
    pub fn static_eval(&mut self, node: &mut Node<G>) {
        if !node.position.is_forced() {
            node.raw_eval = node.entry.map_or_else(|| self.evaluator.evaluate(node.position), |entry| entry.raw_eval);
            debug_assert!(!node.raw_eval.is_decisive(), "{:?}", node.raw_eval);
            let correction = self.history.correction(node.position) * self.parameters().correction_weight / 1024;
            node.static_eval = Some(Score::estimate(node.position.scale_by_rule50(node.raw_eval).0 + correction));
        }
        self.stack[node.ply].static_eval = node.static_eval;
        let earlier = |back| self.stack[node.ply.checked_sub(back)?].static_eval;
        node.improving = node.static_eval.is_some() && node.static_eval > earlier(2).or_else(|| earlier(4));
    }

    /// Runs `search` with a picker of the node's moves.
    #[inline(always)]
    pub fn with_picker<T>(&mut self, node: &Node<G>, search: impl FnOnce(&mut Self, &mut MovePicker<G>) -> T) -> T {
        let StackEntry { killer, previous_moves, .. } = self.stack[node.ply];
        let mut picker = MovePicker::new(node.position, node.tt_move, killer, previous_moves, &mut self.buffers);
        let result = search(self, &mut picker);
        picker.finish(&mut self.buffers);
        result
    }

    #[inline(always)]
    pub fn candidate(&self, node: &Node<G>, mv: G::Move, number: usize, is_check: bool) -> Candidate<G> {
        debug_assert!(node.position.decode(G::encode(mv)) == Some(mv), "an illegal move was picked");
        let is_tactical = node.position.is_tactical(mv);
        let history = if is_tactical {
            self.history.capture_history(node.position, mv)
        } else {
            self.history.quiet_history(node.position, self.stack[node.ply].previous_moves)(mv)
        };
        Candidate { mv, number, is_tactical, is_check, history }
    }

    /// Makes `mv`, followed by its child's best line, the best line at `ply`.
    #[inline]
    pub fn extend_pv(&mut self, ply: Ply, mv: G::Move) {
        if let [here, child, ..] = &mut self.stack[ply..] {
            here.pv.clone_from(&child.pv);
            here.pv.push(mv);
        }
    }
}
