//! What each move is worth by the tables, given the fifty-move rule (or its like) and the positions that the game has already seen.

use std::collections::HashMap;

use super::{Distance, Tablebases, Tabled};
use crate::game::{Key, Line, Outcome, Ply, Score};

/// The most positions that are read to settle whether one move's result comes in time.
const MOST_PROBES: u64 = 20_000;
/// The score of a win that the counting rule may yet spoil.
const LIKELY_WIN: Score = Score(1000);

/// How far a win can be trusted, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WinCertainty {
    /// The counting rule or a repetition draws it, against the best defence.
    Cursed,
    /// They may.
    Likely,
    /// They cannot.
    Sure,
    /// Nor can they delay the mate, to which the distance counts.
    Mate,
}

/// The worth of a position to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TableValue {
    pub distance: Distance,
    pub certainty: WinCertainty,
}

impl TableValue {
    const DRAW: Self = Self { distance: Distance::Draw, certainty: WinCertainty::Sure };

    /// After a zeroing move, the quickest tables to read tell enough.
    pub fn after_zeroing<G: Tabled>(tables: &Tablebases<G>, position: &G) -> Option<Self> {
        let dtm = tables.dtm(position);
        if let Some(distance) = dtm.filter(|distance| distance.plies() <= position.plies_left()) {
            return Some(Self { distance, certainty: WinCertainty::Mate });
        }
        let sure = tables
            .wdl(position)
            .map(|outcome| Self { distance: Distance::new(outcome, 0), certainty: WinCertainty::Sure });
        sure.or(dtm.map(|distance| Self { distance, certainty: WinCertainty::Likely }))
    }

    /// Its score, `ply` from the root.
    pub fn score(self, ply: Ply) -> Score {
        let win = match self.certainty {
            WinCertainty::Cursed => Score::DRAW,
            WinCertainty::Likely => LIKELY_WIN,
            WinCertainty::Sure => Score::win_in(ply + self.distance.plies()),
            WinCertainty::Mate => Score::mate_in(ply + self.distance.plies()),
        };
        match self.distance.outcome() {
            Outcome::Win => win,
            Outcome::Draw => Score::DRAW,
            Outcome::Loss => -win,
        }
    }

    /// Greater is better.
    pub fn rank(self) -> (i32, Distance) {
        ((self.distance.outcome() as i32 - 1) * (self.certainty as i32 + 1), self.distance)
    }
}

/// Reads the tables along a game.
pub(super) struct RootRanker<'a, G: Tabled> {
    tables: &'a Tablebases<G>,
    line: Line<G>,
    /// The positions that draw if they stand once more.
    repeated: Vec<G>,
    /// Whether a position's result comes in time, by its key and counts.
    settled: HashMap<(Key, Ply, Ply), bool>,
    is_out_of_time: &'a dyn Fn() -> bool,
    /// The best distance of the moves so far whose result may stand.
    best: Option<Distance>,
    probe_limit: u64,
    pub probes: u64,
}

/// One of the two distances that tables give.
type Metric<G> = fn(&Tablebases<G>, &G) -> Option<Distance>;

impl<'a, G: Tabled> RootRanker<'a, G> {
    pub fn new(tables: &'a Tablebases<G>, line: &Line<G>, is_out_of_time: &'a dyn Fn() -> bool) -> Self {
        let mut seen = HashMap::new();
        let earlier = line.past().iter().rev().take(line.position().reversible_plies()).map(|(position, _)| position);
        let is_repeated = |position: &&G| {
            *seen.entry(position.key()).and_modify(|times| *times += 1).or_insert(1) + 1 == G::REPETITION.occurrences
        };
        let repeated = earlier.chain([line.position()]).filter(is_repeated).copied().collect();
        Self {
            tables,
            line: line.clone(),
            repeated,
            settled: HashMap::new(),
            is_out_of_time,
            best: None,
            probe_limit: 0,
            probes: 0,
        }
    }

    pub fn has_repeated(&self) -> bool {
        !self.repeated.is_empty()
    }

    /// DTZ, or failing that DTM.
    pub fn distance(&self, position: &G) -> Option<Distance> {
        self.tables.dtz(position).or_else(|| self.tables.dtm(position))
    }

    /// Runs `look` with `mv` played.
    fn after<T>(&mut self, mv: G::Move, look: impl FnOnce(&mut Self) -> T) -> T {
        self.line.play(mv);
        let seen = look(self);
        self.line.undo();
        seen
    }

    /// The worth of a move to the side that makes it.
    pub fn rank_move(&mut self, mv: G::Move) -> Option<TableValue> {
        self.probe_limit = self.probes + MOST_PROBES;
        let value = self.after(mv, Self::value)?;
        let distance = value.distance.before();
        self.best = self.best.max((value.certainty != WinCertainty::Cursed).then_some(distance));
        Some(TableValue { distance, ..value })
    }

    fn value(&mut self) -> Option<TableValue> {
        if let Some(ending) = self.line.ending() {
            return Some(TableValue { distance: Distance::new(ending.outcome, 0), certainty: WinCertainty::Mate });
        }
        let position = *self.line.position();
        self.probes += 1;
        let dtm = self.tables.dtm(&position);
        if let Some(distance) = dtm.filter(|&distance| self.is_clear(distance, Tablebases::dtm)) {
            return Some(TableValue { distance, certainty: WinCertainty::Mate });
        }
        let restarted = self.tables.wdl(&position);
        if let Some(outcome) = restarted.filter(|&outcome| position.rule50_plies() == 0 && outcome != Outcome::Draw) {
            return Some(TableValue { distance: Distance::new(outcome, 0), certainty: WinCertainty::Sure });
        }
        let Some(distance) = self.tables.dtz(&position).or(dtm) else {
            return restarted
                .map(|outcome| TableValue { distance: Distance::new(outcome, 0), certainty: WinCertainty::Likely });
        };
        if distance == Distance::Draw {
            return Some(TableValue::DRAW);
        }
        let holds = if self.is_repetition_near(distance) { Some(false) } else { self.holds(distance.outcome()) };
        let certainty = match holds {
            Some(true) => WinCertainty::Sure,
            Some(false) => WinCertainty::Cursed,
            None => WinCertainty::Likely,
        };
        Some(TableValue { distance, certainty })
    }

    /// Whether the winner, getting nearer with each move, arrives in time and passes no repeated position on the way.
    fn is_clear(&self, distance: Distance, metric: Metric<G>) -> bool {
        let position = self.line.position();
        let lies_ahead = |seen_twice: &G| {
            let outcome = if seen_twice.mover() == position.mover() { distance.outcome() } else { !distance.outcome() };
            seen_twice.men() == position.men()
                && metric(self.tables, seen_twice)
                    .is_none_or(|at| at.outcome() == outcome && at.plies() < distance.plies())
        };
        distance.plies() <= position.plies_left()
            && (position.rule50_plies() == 0 || !self.repeated.iter().any(lies_ahead))
    }

    /// Whether the loser can force a repetition within a few plies. [`Self::holds`] goes deep, and may run out of probes
    /// before it comes to the defence that draws at once.
    fn is_repetition_near(&mut self, distance: Distance) -> bool {
        let is_brief = self.probes >= self.probe_limit || (self.is_out_of_time)();
        let plies = match (is_brief, self.best.is_some_and(|best| best > distance.before())) {
            (false, _) => 5,
            (true, false) => 3,
            (true, true) => 1,
        };
        self.has_repeated() && self.is_drawn_within(distance.outcome(), plies)
    }

    /// Whether the winner cannot keep `outcome`, which is the mover's, for `plies` more.
    fn is_drawn_within(&mut self, outcome: Outcome, plies: Ply) -> bool {
        if let Some(ending) = self.line.ending() {
            return ending.outcome != outcome;
        }
        let position = *self.line.position();
        if outcome == Outcome::Win {
            let is_futile = |mv| self.after(mv, |ranker| ranker.is_drawn_within(Outcome::Loss, plies - 1));
            return plies > 0 && position.legal_moves().into_iter().all(is_futile);
        }
        self.probes += 1;
        let known = self.tables.wdl(&position).or_else(|| self.tables.dtm(&position).map(Distance::outcome));
        let saves = |mv| self.after(mv, |ranker| ranker.is_drawn_within(Outcome::Win, plies - 1));
        known.is_some_and(|known| known != outcome)
            || (plies > 0 && position.rule50_plies() > 0 && position.legal_moves().into_iter().any(saves))
    }

    /// Whether the present position is won or lost in spite of the fifty-move rule and of repetitions, if that can be found out.
    fn holds(&mut self, outcome: Outcome) -> Option<bool> {
        if let Some(ending) = self.line.ending() {
            return Some(ending.outcome == outcome);
        }
        let position = *self.line.position();
        let state = (position.key(), position.rule50_plies(), position.plies_left());
        if let Some(&holds) = self.settled.get(&state) {
            return Some(holds);
        }
        self.probes += 1;
        let (dtm, dtz) = (self.tables.dtm(&position), self.tables.dtz(&position));
        if dtz.or(dtm)?.outcome() != outcome {
            return Some(false);
        }
        if dtm.is_some_and(|distance| self.is_clear(distance, Tablebases::dtm))
            || dtz.is_some_and(|distance| self.is_clear(distance, Tablebases::dtz))
        {
            return Some(true);
        }
        if dtz.is_some_and(|distance| distance.plies() - 1 > position.plies_left()) {
            return Some(false);
        }
        let holds = self.holds_by_moves(outcome)?;
        self.settled.insert(state, holds);
        Some(holds)
    }

    /// One move that holds is enough for the winner, and one that does not for the loser.
    fn holds_by_moves(&mut self, outcome: Outcome) -> Option<bool> {
        if self.probes >= self.probe_limit || (self.is_out_of_time)() {
            return None;
        }
        let (position, enough) = (*self.line.position(), outcome == Outcome::Win);
        let mut moves = position.legal_moves().to_vec();
        self.probes += moves.len() as u64;
        moves.sort_by_cached_key(|&mv| {
            let child = position.play(mv);
            (child.rule50_plies() > 0, self.distance(&child))
        });
        let mut result = Some(!enough);
        for mv in moves {
            match self.after(mv, |ranker| ranker.holds(!outcome)) {
                Some(holds) if holds == enough => return Some(enough),
                Some(_) => {}
                None => result = None,
            }
        }
        result
    }

    /// How hard a drawing move makes the opponent's life: the fewest men he can leave on the board without losing
    /// (none if he can end the game), and how many of his replies in a thousand lose.
    pub fn swindle_chances(&mut self, mv: G::Move) -> (usize, usize) {
        self.after(mv, |ranker| {
            if ranker.line.ending().is_some() || (ranker.is_out_of_time)() {
                return (0, 0);
            }
            let (replies, mut men, mut blunders) = (ranker.line.position().legal_moves(), usize::MAX, 0);
            for &reply in &replies {
                // The tables' word is enough here, so no result is searched for.
                ranker.probe_limit = 0;
                ranker.after(reply, |ranker| match ranker.value() {
                    Some(value) if value.score(0) > Score::DRAW => blunders += 1,
                    _ if ranker.line.ending().is_some() => men = 0,
                    _ => men = men.min(ranker.line.position().men()),
                });
            }
            (men, 1000 * blunders / replies.len())
        })
    }
}
