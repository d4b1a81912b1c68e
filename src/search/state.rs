//! One thread's state during one search, and the steps that every kind of node shares.

use super::correction::CorrectionHistory;
use super::history::{Context, History, QuietSlots};
use super::mate::MateKey;
use super::node::{Candidate, Node, NodeType};
use super::picker::{MoveBuffers, MovePicker};
use super::{Control, Depth, MAX_PLY, Parameters, Searchable, Searcher, SharedTables, Task};
use crate::eval::Evaluator;
use crate::game::{Bound, Ending, KeyHistory, MoveCode, Outcome, Ply, Score};

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 512;
/// Whatever the limits, the first iteration may take this many nodes for each line. That nearly always completes it.
const FIRST_ITERATION_NODES: u64 = 1000;

/// The search must end now. It unwinds without storing anything.
#[derive(Debug)]
pub(super) struct Stopped;

pub(super) type Scored = Result<Score, Stopped>;

/// How the move that led to a node is being searched. Only PVS tells.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LastMove {
    /// Its histories, if it is quiet.
    pub quiet: Option<QuietSlots>,
    /// Its place in its node's order.
    pub number: usize,
    pub reduction: Depth,
}

/// What is kept for each ply of the line being searched.
#[derive(Clone, Debug)]
pub(super) struct StackEntry<G: Searchable> {
    pub context: Context<G>,
    pub last_move: LastMove,
    /// The board and the hands, in a game with drops.
    pub holdings: Option<MateKey>,
    pub static_eval: Option<Score>,
    pub killer: MoveCode,
    pub double_extensions: i32,
    /// How many nodes at this ply have cut off since the search of their grandparent began.
    pub cutoffs: i32,
    /// The best line from here, last move first.
    pub pv: Vec<G::Move>,
}

pub(super) struct Search<'a, G: Searchable> {
    pub task: &'a Task<G>,
    pub tables: &'a SharedTables,
    pub control: &'a Control,
    pub history: &'a mut History<G>,
    pub corrections: &'a mut CorrectionHistory,
    pub evaluator: &'a mut Evaluator<G>,
    key_history: KeyHistory,
    pub stack: Vec<StackEntry<G>>,
    buffers: MoveBuffers<G>,
    pub iteration: Depth,
    /// What is added to the static evaluation of the root's mover, and taken from the other side's.
    pub optimism: i32,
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
        let mut played = task.line.past().iter().rev().map(|(position, mv)| position.piece_to(*mv) as u16);
        let previous_moves = std::array::from_fn(|_| played.next().unwrap_or(Context::<G>::NO_MOVE));
        let here = StackEntry {
            context: Context { previous_moves, attacks: G::Attacks::default() },
            last_move: LastMove::default(),
            holdings: None,
            static_eval: None,
            killer: MoveCode::NONE,
            double_extensions: 0,
            cutoffs: 0,
            pv: Vec::new(),
        };
        Self {
            task,
            tables,
            control,
            history: &mut searcher.history,
            corrections: &mut searcher.corrections,
            evaluator: &mut searcher.evaluator,
            key_history: task.line.key_history().clone(),
            stack: vec![here; MAX_PLY + 3],
            buffers: MoveBuffers::new(),
            iteration: 0,
            optimism: 0,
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
        if let [here, next, ..] = &mut self.stack[node.ply..] {
            (next.context, next.last_move) = (here.context.after(node.position, mv), LastMove::default());
            if G::HAS_DROPS {
                next.holdings = Some(child.mate_key());
            }
        }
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
            None if node.ply >= MAX_PLY => Some(self.evaluator.evaluate(node.position)),
            None => self.hand_superiority(node),
        }
    }

    /// The board of a few plies ago with other hands: whoever has lost pieces on the way had better not have gone it.
    /// PV nodes are searched all the same, so that no score is made up.
    #[inline]
    fn hand_superiority(&self, node: &Node<G>) -> Option<Score> {
        let now = self.stack[node.ply]
            .holdings
            .filter(|_| G::HAS_DROPS && !node.is_pv() && !node.window.beta.is_decisive())?;
        let reach = node.position.reversible_plies().min(node.ply).min(self.parameters().superiority_plies as Ply);
        let mut earlier = (2..=reach / 2).filter_map(|moves| self.stack[node.ply - 2 * moves].holdings.as_ref());
        let before = *earlier.find(|before| before.board == now.board)?;
        let [now, before] = [now, before].map(|key| key.hands[node.position.mover()]);
        if now.covers(before) { Some(node.window.beta) } else { before.covers(now).then_some(node.window.alpha) }
    }

    /// Looks for a mate in one until a position's moves have been searched, in a game where that is cheap and common.
    #[inline]
    pub fn mate_in_one(&mut self, node: &Node<G>) -> Option<Score> {
        let is_searched = node.entry.is_some_and(|entry| entry.bound == Bound::Upper || entry.best != MoveCode::NONE);
        let is_tested = self.parameters().mate_in_one > 0 && (node.is_pv() || !is_searched);
        let mv = (is_tested && !node.position.is_forced()).then(|| node.position.mating_move())??;
        let score = Score::mate_in(node.ply + 1);
        if node.is_pv() {
            self.stack[node.ply].pv.push(mv);
        }
        self.store_tt(node, Some(mv), score, Bound::Exact);
        Some(score)
    }

    /// A fail high is an optimistic bound, so a part of its lead over `beta` is given up.
    #[inline]
    pub fn soften(&self, score: Score, beta: Score, divisor: i32) -> Score {
        if score.is_decisive() || beta.is_decisive() || self.parameters().soften == 0 {
            score
        } else {
            score - (score - beta) / divisor
        }
    }

    /// The score of a checkmate or a stalemate.
    pub fn score_without_moves(&self, node: &Node<G>) -> Score {
        debug_assert_eq!(node.position.count_moves(), 0, "every move was pruned");
        self.score_of(node.position.ending_without_moves(), node.ply)
    }

    fn score_of(&self, ending: Ending, ply: Ply) -> Score {
        match ending.outcome {
            Outcome::Draw => Score::DRAW - seen_at(ply, self.task.contempt),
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
        let is_expected = (entry.score >= node.window.beta) == (node.kind == NodeType::Cut);
        let is_believed = is_expected || !(1..=self.parameters().tt_doubt_depth).contains(&node.depth);
        if is_enough && is_believed && !node.is_pv() && !node.position.is_near_forced_draw() {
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
            // First, so that its tables are fetched while the network works.
            let correction = self.corrections.get(node.position, &self.stack[node.ply].context);
            node.raw_eval = node.entry.map_or_else(|| self.evaluator.evaluate(node.position), |entry| entry.raw_eval);
            debug_assert!(!node.raw_eval.is_decisive(), "{:?}", node.raw_eval);
            if node.entry.is_none() && node.depth > 0 && node.ply > 0 {
                // A node that is pruned stores nothing else, and may be met again.
                self.store_tt(&Node { depth: 0, ..*node }, None, Score::DRAW, Bound::None);
            }
            let correction = correction * self.parameters().correction_weight / 1024;
            node.complexity = correction.abs();
            let eval = node.raw_eval + seen_at(node.ply, self.optimism);
            node.static_eval = Some(Score::estimate(node.position.scale_by_rule50(eval).0 + correction));
        }
        self.stack[node.ply].static_eval = node.static_eval;
        let earlier = [2, 4].into_iter().find_map(|back| self.stack[node.ply.checked_sub(back)?].static_eval);
        node.improving = node.static_eval > earlier;
        node.improvement = node.static_eval.zip(earlier).map_or(0, |(now, earlier)| now - earlier);
    }

    /// How much the last move has raised the static evaluation for the side that did not make it.
    #[inline]
    pub fn eval_change(&self, node: &Node<G>) -> Option<i32> {
        Some(node.static_eval?.0 + self.stack[node.ply - 1].static_eval?.0)
    }

    /// Readies the node's context for the histories of its quiet moves.
    #[inline]
    pub fn find_attacks(&mut self, node: &Node<G>) {
        self.stack[node.ply].context.attacks = node.position.enemy_attacks();
    }

    /// Runs `search` with a picker of the node's moves.
    #[inline(always)]
    pub fn with_picker<T>(&mut self, node: &Node<G>, search: impl FnOnce(&mut Self, &mut MovePicker<G>) -> T) -> T {
        let StackEntry { killer, context, .. } = self.stack[node.ply];
        let mut picker = MovePicker::new(node.position, node.tt_move, killer, context, &mut self.buffers);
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
            self.history.quiet_history(node.position, &self.stack[node.ply].context)(mv)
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

/// A gain for the root's mover, as the mover at `ply` sees it.
#[inline]
fn seen_at(ply: Ply, gain: i32) -> i32 {
    if ply.is_multiple_of(2) { gain } else { -gain }
}
