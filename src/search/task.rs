//! What a search is asked, and what it answers.

use std::sync::Arc;

use super::mate::MateThread;
use super::{Depth, Limits, Method, Parameters, Searchable, Tactics};
use crate::endgame::{RankedMove, TablebaseProber};
use crate::game::{Bound, Game, Line, Ply, Score};

/// A position to search, and how.
#[derive(Clone, Debug)]
pub struct Task<G: Game> {
    /// The game so far.
    pub line: Line<G>,
    /// The legal moves to choose from.
    pub moves: Vec<G::Move>,
    /// When to end. Its times reach the search as the [`TimeBudget`](super::TimeBudget) of its [`Control`](super::Control).
    pub limits: Limits,
    /// Which search is used.
    pub method: Method,
    /// How many of the best lines are wanted.
    pub variations: usize,
    /// How much worse than even the side to move thinks a draw, in centipawns.
    pub contempt: i32,
    /// The search's constants. Only with the `tune` feature may they differ from the game's own.
    pub parameters: Parameters,
    /// The endgame tables.
    pub prober: TablebaseProber<G>,
    /// The mate solver, if it works beside the search.
    pub mate_thread: Option<Arc<MateThread<G>>>,
}

impl<G: Tactics> Task<G> {
    /// A search for the best of all moves.
    pub fn new(line: Line<G>, limits: Limits) -> Self {
        let moves = line.position().legal_moves().to_vec();
        let (method, parameters) = (Method::default(), G::PARAMETERS);
        Self {
            line,
            moves,
            limits,
            method,
            variations: 1,
            contempt: 0,
            parameters,
            prober: TablebaseProber::default(),
            mate_thread: None,
        }
    }
}

impl<G: Searchable> Task<G> {
    /// The lines that a search found, with what the endgame tables know better.
    pub(super) fn with_tablebase_scores(&self, mut lines: Vec<PvLine<G>>) -> Vec<PvLine<G>> {
        for line in &mut lines {
            if let Some(ranked_move) = self.prober.ranked_move(line.moves[0]) {
                (line.score, line.bound) = (ranked_move.score(line.score), Bound::Exact);
                if ranked_move.is_mate() {
                    line.moves.clone_from(&ranked_move.moves);
                }
            }
        }
        lines.sort_by_key(|line| self.prober.ranked_move(line.moves[0]).map(RankedMove::order));
        lines
    }

    /// Whether the tables have the line from a root move to mate.
    pub(super) fn is_tablebase_mate(&self, mv: G::Move) -> bool {
        self.prober.ranked_move(mv).is_some_and(RankedMove::is_mate)
    }
}

/// A line of play, and what the search thinks of it.
#[derive(Clone, Debug)]
pub struct PvLine<G: Game> {
    /// The moves: at least one.
    pub moves: Vec<G::Move>,
    /// Its worth to the side to move.
    pub score: Score,
    /// How exact that is.
    pub bound: Bound,
    /// The iteration that found it; 0 if the search was stopped before it had a score.
    pub depth: Depth,
    /// The furthest ply that iteration reached.
    pub selective_depth: Ply,
}

impl<G: Game> PvLine<G> {
    pub(super) fn unsearched(mv: G::Move) -> Self {
        Self { moves: vec![mv], score: Score::DRAW, bound: Bound::None, depth: 0, selective_depth: 0 }
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
pub enum Progress<'a, G: Game> {
    /// An iteration is complete, with these best lines.
    Iteration(&'a [PvLine<G>]),
    /// The score has left the aspiration window, and these are the lines for now.
    OutsideWindow(&'a [PvLine<G>]),
    /// The search turns to another root move.
    Move {
        /// The iteration.
        depth: Depth,
        /// The move.
        mv: G::Move,
        /// Its place in the order, from 1.
        number: usize,
    },
}

/// Where the leading thread sends its news.
pub type Report<'a, G> = &'a mut dyn FnMut(Progress<'_, G>);
