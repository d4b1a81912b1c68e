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
const MOST_PATIENCE: Duration = Duration::from_millis(500);

/// What the tables say of a move at the root.
#[derive(Clone, Debug)]
pub struct RankedMove<G: Game> {
    /// The move, and as much of the mate as is known and there was time to read.
    pub moves: Vec<G::Move>,
    standing: TableValue,
    /// Greater is better. Between equals the search decides.
    rank: ((i32, Distance), (usize, usize)),
}

impl<G: Game> RankedMove<G> {
    /// Whether the tables gave the exact distance to mate.
    pub fn is_mate(&self) -> bool {
        self.standing.trust == WinCertainty::Mate && self.standing.distance != Distance::Draw
    }

    /// The move's score, given the one that the search found. A search can only add the mate to a known result.
    pub fn score(&self, searched: Score) -> Score {
        let ruled = self.standing.score(0);
        let adds_mate = searched.mate_plies().is_some() && searched.0.signum() == ruled.0.signum();
        if adds_mate && !self.is_mate() { searched } else { ruled }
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
    /// A guide that has not looked at the root yet.
    pub fn new(tables: Arc<Tablebases<G>>) -> Self {
        Self { men: tables.men(), tables, ..Self::default() }
    }

    /// If the tables know all of `moves`, leaves only the best of them, but no fewer than `wanted`. Once it
    /// `is_hurried`, it reads no more than the value of each move.
    pub fn rule(
        &mut self,
        line: &Line<G>,
        moves: &mut Vec<G::Move>,
        wanted: usize,
        swindles: bool,
        is_hurried: impl Fn() -> bool,
    ) {
        if line.position().men() > self.men {
            return;
        }
        let started = Instant::now();
        let is_hurried = || is_hurried() || started.elapsed() >= MOST_PATIENCE;
        let mut ranker = RootRanker::new(&self.tables, line, &is_hurried);
        let ranked_moves = moves.iter().map(|&mv| ranked_move(&mut ranker, line.position(), mv, swindles));
        let Some(mut ranked_moves) = ranked_moves.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty()) else {
            return;
        };
        ranked_moves.sort_by_key(RankedMove::order);
        let best = ranked_moves[0].clone();
        ranked_moves.truncate(ranked_moves.partition_point(|ranked_move| ranked_move.rank == best.rank).max(wanted));
        for ranked_move in ranked_moves.iter_mut().filter(|ranked_move| ranked_move.is_mate()) {
            let rest = self.tables.mating_line(line.position().play(ranked_move.moves[0]));
            ranked_move.moves.extend(rest.take_while(|_| !is_hurried()));
        }
        *moves = ranked_moves.iter().map(|ranked_move| ranked_move.moves[0]).collect();
        self.hits.fetch_add(ranker.readings, Relaxed);
        self.ranked_moves = ranked_moves;
        // With the result safe, the search does better to look for the mate, or for chances in a draw.
        if best.standing.trust != WinCertainty::Likely {
            self.stop_probing();
        }
    }

    /// Leaves all positions below the root to the search.
    pub fn stop_probing(&mut self) {
        self.men = 0;
    }

    /// The ruling on a move at the root.
    pub fn ranked_move(&self, mv: G::Move) -> Option<&RankedMove<G>> {
        self.ranked_moves.iter().find(|ranked_move| ranked_move.moves[0] == mv)
    }

    /// The score of a position `ply` from the root. Only those whose count has just restarted are looked up: the
    /// tables are entered by such a move, and nothing earlier in the game can then bear on the result.
    #[inline]
    pub fn probe(&self, position: &G, ply: Ply) -> Option<Score> {
        if self.men == 0 || position.count() > 0 || position.men() > self.men {
            return None;
        }
        self.look_up(position, ply)
    }

    #[inline(never)]
    fn look_up(&self, position: &G, ply: Ply) -> Option<Score> {
        let standing = TableValue::after_restart(&self.tables, position)?;
        self.hits.fetch_add(1, Relaxed);
        Some(standing.score(ply))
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
    let standing = ranker.weigh(mv)?;
    let (mut rank, outcome) = (standing.rank(), standing.distance.outcome());
    // The shortest way to restart the count is often absurd, so the search chooses while half the count is to spare.
    let has_time = position.count() + 2 * standing.distance.plies() <= position.plies_left();
    if outcome == Outcome::Win && standing.trust == WinCertainty::Sure && has_time && !ranker.has_repeated() {
        rank.1 = Distance::Win(0);
    }
    let trickiness = if swindles && outcome == Outcome::Draw { ranker.trickiness(mv) } else { (0, 0) };
    Some(RankedMove { moves: vec![mv], standing, rank: (rank, trickiness) })
}
