//! What each move is worth by the tables, given the count and the positions that the game has already seen.

use std::collections::HashMap;

use super::{Distance, Tablebases, Tabled};
use crate::game::{Key, Line, Outcome, Ply, Score};

/// The most positions that are read to settle whether one move's result comes in time.
const MOST_READINGS: u64 = 20_000;
/// The score of a win that the counting rule may yet spoil.
const LIKELY_WIN: Score = Score(1000);

/// How far a win can be trusted, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum WinCertainty {
    /// The counting rule or a repetition draws it, against the best defence.
    Spoilt,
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
    pub trust: WinCertainty,
}

impl TableValue {
    const DRAW: Self = Self { distance: Distance::Draw, trust: WinCertainty::Sure };

    /// Where the count has just restarted, the quickest tables to read tell enough.
    pub fn after_restart<G: Tabled>(tables: &Tablebases<G>, position: &G) -> Option<Self> {
        let to_mate = tables.to_mate(position);
        if let Some(distance) = to_mate.filter(|distance| distance.plies() <= position.plies_left()) {
            return Some(Self { distance, trust: WinCertainty::Mate });
        }
        let sure = tables
            .outcome(position)
            .map(|outcome| Self { distance: Distance::new(outcome, 0), trust: WinCertainty::Sure });
        sure.or(to_mate.map(|distance| Self { distance, trust: WinCertainty::Likely }))
    }

    /// Its score, `ply` from the root.
    pub fn score(self, ply: Ply) -> Score {
        let win = match self.trust {
            WinCertainty::Spoilt => Score::DRAW,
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
        ((self.distance.outcome() as i32 - 1) * (self.trust as i32 + 1), self.distance)
    }
}

/// Reads the tables along a game.
pub(super) struct RootRanker<'a, G: Tabled> {
    tables: &'a Tablebases<G>,
    line: Line<G>,
    /// The positions that draw if they stand once more.
    traps: Vec<G>,
    /// Whether a position's result comes in time, by its key and counts.
    settled: HashMap<(Key, Ply, Ply), bool>,
    is_hurried: &'a dyn Fn() -> bool,
    allowance: u64,
    pub readings: u64,
}

/// One of the two distances that tables give.
type Metric<G> = fn(&Tablebases<G>, &G) -> Option<Distance>;

impl<'a, G: Tabled> RootRanker<'a, G> {
    pub fn new(tables: &'a Tablebases<G>, line: &Line<G>, is_hurried: &'a dyn Fn() -> bool) -> Self {
        let mut seen = HashMap::new();
        let earlier = line.past().iter().rev().take(line.position().reversible_plies()).map(|(position, _)| position);
        let is_trap = |position: &&G| {
            *seen.entry(position.key()).and_modify(|times| *times += 1).or_insert(1) + 1 == G::REPETITION.occurrences
        };
        let traps = earlier.chain([line.position()]).filter(is_trap).copied().collect();
        Self { tables, line: line.clone(), traps, settled: HashMap::new(), is_hurried, allowance: 0, readings: 0 }
    }

    pub fn has_repeated(&self) -> bool {
        !self.traps.is_empty()
    }

    /// Runs `look` with `mv` played.
    fn after<T>(&mut self, mv: G::Move, look: impl FnOnce(&mut Self) -> T) -> T {
        self.line.play(mv);
        let seen = look(self);
        self.line.undo();
        seen
    }

    /// The worth of a move to the side that makes it.
    pub fn weigh(&mut self, mv: G::Move) -> Option<TableValue> {
        self.allowance = self.readings + MOST_READINGS;
        let standing = self.after(mv, Self::standing)?;
        Some(TableValue { distance: standing.distance.before(), ..standing })
    }

    fn standing(&mut self) -> Option<TableValue> {
        if let Some(ending) = self.line.ending() {
            return Some(TableValue { distance: Distance::new(ending.outcome, 0), trust: WinCertainty::Mate });
        }
        let position = *self.line.position();
        self.readings += 1;
        let to_mate = self.tables.to_mate(&position);
        if let Some(distance) = to_mate.filter(|&distance| self.is_clear(distance, Tablebases::to_mate)) {
            return Some(TableValue { distance, trust: WinCertainty::Mate });
        }
        let restarted = self.tables.outcome(&position);
        if let Some(outcome) = restarted.filter(|&outcome| position.count() == 0 && outcome != Outcome::Draw) {
            return Some(TableValue { distance: Distance::new(outcome, 0), trust: WinCertainty::Sure });
        }
        let Some(distance) = self.tables.to_restart(&position).or(to_mate) else {
            return restarted
                .map(|outcome| TableValue { distance: Distance::new(outcome, 0), trust: WinCertainty::Likely });
        };
        if distance == Distance::Draw {
            return Some(TableValue::DRAW);
        }
        let trust = match self.holds(distance.outcome()) {
            Some(true) => WinCertainty::Sure,
            Some(false) => WinCertainty::Spoilt,
            None => WinCertainty::Likely,
        };
        Some(TableValue { distance, trust })
    }

    /// Whether the winner, getting nearer with each move, arrives in time and passes no trap on the way.
    fn is_clear(&self, distance: Distance, measure: Metric<G>) -> bool {
        let position = self.line.position();
        let lies_ahead = |trap: &G| {
            let outcome = if trap.mover() == position.mover() { distance.outcome() } else { !distance.outcome() };
            trap.men() == position.men()
                && measure(self.tables, trap).is_none_or(|at| at.outcome() == outcome && at.plies() < distance.plies())
        };
        distance.plies() <= position.plies_left() && (position.count() == 0 || !self.traps.iter().any(lies_ahead))
    }

    /// Whether the present position is won or lost in spite of the count and the traps, if that can be found out.
    fn holds(&mut self, outcome: Outcome) -> Option<bool> {
        if let Some(ending) = self.line.ending() {
            return Some(ending.outcome == outcome);
        }
        let position = *self.line.position();
        let state = (position.key(), position.count(), position.plies_left());
        if let Some(&holds) = self.settled.get(&state) {
            return Some(holds);
        }
        self.readings += 1;
        let (to_mate, to_restart) = (self.tables.to_mate(&position), self.tables.to_restart(&position));
        if to_restart.or(to_mate)?.outcome() != outcome {
            return Some(false);
        }
        if to_mate.is_some_and(|distance| self.is_clear(distance, Tablebases::to_mate))
            || to_restart.is_some_and(|distance| self.is_clear(distance, Tablebases::to_restart))
        {
            return Some(true);
        }
        if to_restart.is_some_and(|distance| distance.plies() - 1 > position.plies_left()) {
            return Some(false);
        }
        let holds = self.holds_by_moves(outcome)?;
        self.settled.insert(state, holds);
        Some(holds)
    }

    /// One move that holds is enough for the winner, and one that does not for the loser.
    fn holds_by_moves(&mut self, outcome: Outcome) -> Option<bool> {
        if self.readings >= self.allowance || (self.is_hurried)() {
            return None;
        }
        let (position, enough) = (*self.line.position(), outcome == Outcome::Win);
        let mut moves = position.legal_moves().to_vec();
        self.readings += moves.len() as u64;
        moves.sort_by_cached_key(|&mv| {
            let child = position.play(mv);
            (child.count() > 0, self.tables.to_restart(&child).or_else(|| self.tables.to_mate(&child)))
        });
        let mut verdict = Some(!enough);
        for mv in moves {
            match self.after(mv, |ranker| ranker.holds(!outcome)) {
                Some(holds) if holds == enough => return Some(enough),
                Some(_) => {}
                None => verdict = None,
            }
        }
        verdict
    }

    /// How hard a drawing move makes the opponent's life: the fewest men he can leave on the board without losing
    /// (none if he can end the game), and how many of his replies in a thousand lose.
    pub fn trickiness(&mut self, mv: G::Move) -> (usize, usize) {
        self.after(mv, |ranker| {
            if ranker.line.ending().is_some() || (ranker.is_hurried)() {
                return (0, 0);
            }
            let (replies, mut men, mut blunders) = (ranker.line.position().legal_moves(), usize::MAX, 0);
            for &reply in &replies {
                // A glance is enough here, so no result is searched for.
                ranker.allowance = 0;
                ranker.after(reply, |ranker| match ranker.standing() {
                    Some(standing) if standing.score(0) > Score::DRAW => blunders += 1,
                    _ if ranker.line.ending().is_some() => men = 0,
                    _ => men = men.min(ranker.line.position().men()),
                });
            }
            (men, 1000 * blunders / replies.len())
        })
    }
}
