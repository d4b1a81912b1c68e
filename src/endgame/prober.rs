//! The tables as one search sees them.

use std::cmp::Reverse;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::ranking::{RootRanker, TableValue, WinCertainty};
use super::{Distance, Tablebases, Tabled};
use crate::game::{Game, Line, Outcome, Ply, Score};
use crate::options::Setting;

/// Whether to play for mistakes in a drawn ending.
pub const SWINDLE: Setting<bool> = Setting::switch(
    "Swindle",
    false,
    "In an ending that the tables call drawn, keep the game going and leave the opponent the most ways to lose.",
);

/// Reading distances can be slow, so even a search without a clock waits no longer for doubtful moves.
const TIME_LIMIT: Duration = Duration::from_millis(500);

/// What the tables say of a move at the root.
#[derive(Clone, Debug)]
pub struct RankedMove<G: Game> {
    /// The move, and as much of the mate as is known and there was time to read.
    pub moves: Vec<G::Move>,
    value: TableValue,
    /// Greater is better. Between equals the search decides.
    rank: ((i32, Distance), (usize, usize)),
}

impl<G: Game> RankedMove<G> {
    /// Whether the tables gave the exact distance to mate.
    pub fn is_mate(&self) -> bool {
        self.value.certainty == WinCertainty::Mate && self.value.distance != Distance::Draw
    }

    /// The move's score, given the one that the search found. A search can only add the mate to a known result.
    pub fn score(&self, searched: Score) -> Score {
        let by_tables = self.value.score(0);
        let adds_mate = searched.mate_plies().is_some() && searched.0.signum() == by_tables.0.signum();
        if adds_mate && !self.is_mate() { searched } else { by_tables }
    }

    /// Sorts better moves first.
    pub fn order(&self) -> impl Ord + use<G> {
        Reverse(self.rank)
    }
}

/// Answers a search's questions, and counts the answers.
#[derive(Clone, Debug)]
pub struct TablebaseProber<G: Game> {
    tables: Arc<Tablebases<G>>,
    /// Positions with more men are not looked up in the search.
    men: usize,
    hits: Arc<AtomicU64>,
    ranked_moves: Vec<RankedMove<G>>,
}

impl<G: Game> Default for TablebaseProber<G> {
    fn default() -> Self {
        Self { tables: Arc::default(), men: 0, hits: Arc::default(), ranked_moves: Vec::new() }
    }
}

impl<G: Tabled> TablebaseProber<G> {
    /// A prober that has not looked at the root yet.
    pub fn new(tables: Arc<Tablebases<G>>) -> Self {
        Self { men: tables.men(), tables, ..Self::default() }
    }

    /// If the tables know all of `moves`, leaves only the best of them, but no fewer than `wanted`. Once it
    /// `is_out_of_time`, it reads no more than the value of each move.
    pub fn rank_root_moves(
        &mut self,
        line: &Line<G>,
        moves: &mut Vec<G::Move>,
        wanted: usize,
        swindles: bool,
        is_out_of_time: impl Fn() -> bool,
    ) {
        if line.position().men() > self.men {
            return;
        }
        let started = Instant::now();
        let is_out_of_time = || is_out_of_time() || started.elapsed() >= TIME_LIMIT;
        let mut ranker = RootRanker::new(&self.tables, line, &is_out_of_time);
        // The moves that look best are ranked first, in case time runs out.
        let mut candidates = moves.clone();
        if ranker.has_repeated() {
            candidates.sort_by_cached_key(|&mv| ranker.distance(&line.position().play(mv)));
        }
        let ranked_moves = candidates.iter().map(|&mv| ranked_move(&mut ranker, line.position(), mv, swindles));
        let Some(mut ranked_moves) = ranked_moves.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) else {
            return;
        };
        ranked_moves.sort_by_key(RankedMove::order);
        let best = ranked_moves[0].clone();
        ranked_moves.truncate(ranked_moves.partition_point(|ranked_move| ranked_move.rank == best.rank).max(wanted));
        for ranked_move in ranked_moves.iter_mut().filter(|ranked_move| ranked_move.is_mate()) {
            let rest = self.tables.mating_line(line.position().play(ranked_move.moves[0]));
            ranked_move.moves.extend(rest.take_while(|_| !is_out_of_time()));
        }
        *moves = ranked_moves.iter().map(|ranked_move| ranked_move.moves[0]).collect();
        self.hits.fetch_add(ranker.probes, Relaxed);
        self.ranked_moves = ranked_moves;
        // With the result safe, the search does better to look for the mate, or for chances in a draw.
        if best.value.certainty != WinCertainty::Likely {
            self.stop_probing();
        }
    }

    /// Leaves all positions below the root to the search.
    pub fn stop_probing(&mut self) {
        self.men = 0;
    }

    /// What the tables say of a move at the root.
    pub fn ranked_move(&self, mv: G::Move) -> Option<&RankedMove<G>> {
        self.ranked_moves.iter().find(|ranked_move| ranked_move.moves[0] == mv)
    }

    /// The score of a position `ply` from the root. Only those after a zeroing move are probed: the
    /// tables are entered by such a move, and nothing earlier in the game can then bear on the result.
    #[inline]
    pub fn probe(&self, position: &G, ply: Ply) -> Option<Score> {
        if self.men == 0 || position.rule50_plies() > 0 || position.men() > self.men {
            return None;
        }
        self.look_up(position, ply)
    }

    #[inline(never)]
    fn look_up(&self, position: &G, ply: Ply) -> Option<Score> {
        let value = TableValue::after_zeroing(&self.tables, position)?;
        self.hits.fetch_add(1, Relaxed);
        Some(value.score(ply))
    }

    /// How often the tables have answered.
    pub fn hits(&self) -> u64 {
        self.hits.load(Relaxed)
    }

    /// What the user has not been told yet about the tables.
    pub fn notices(&self) -> Vec<String> {
        self.tables.notices.take()
    }
}

fn ranked_move<G: Tabled>(
    ranker: &mut RootRanker<'_, G>,
    position: &G,
    mv: G::Move,
    swindles: bool,
) -> Option<RankedMove<G>> {
    let value = ranker.rank_move(mv)?;
    let (mut rank, outcome) = (value.rank(), value.distance.outcome());
    // The move with the least DTZ is often absurd, so the search chooses while half the fifty moves are to spare.
    let has_time = position.rule50_plies() + 2 * value.distance.plies() <= position.plies_left();
    if outcome == Outcome::Win && value.certainty == WinCertainty::Sure && has_time && !ranker.has_repeated() {
        rank.1 = Distance::Win(0);
    }
    let swindle_chances = if swindles && outcome == Outcome::Draw { ranker.swindle_chances(mv) } else { (0, 0) };
    Some(RankedMove { moves: vec![mv], value, rank: (rank, swindle_chances) })
}
