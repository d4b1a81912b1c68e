//! Turning a search's progress into events, few enough for a GUI to keep up with.

use std::time::Duration;

use super::SharedSearch;
use crate::engine::{Answer, Event, Info, Listener};
use crate::eval::Wdl;
use crate::game::{Bound, Notation, Outcome, Score};
use crate::search::{Progress, PvLine, Searchable};

/// Bounds and current moves are not shown before this, when nobody could read them.
const DETAILS_FROM: Duration = Duration::from_secs(1);
/// Nor closer together than this.
const DETAILS_APART: Duration = Duration::from_millis(50);

pub(super) struct Reporter<'a, G: Searchable> {
    run: &'a SharedSearch<G>,
    listener: Listener,
    next_bound: Duration,
    next_move: Duration,
    /// The node count when lines were last shown.
    shown_at: Option<u64>,
}

impl<'a, G: Searchable> Reporter<'a, G> {
    pub fn new(run: &'a SharedSearch<G>, listener: Listener) -> Self {
        Self { run, listener, next_bound: DETAILS_FROM, next_move: DETAILS_FROM, shown_at: None }
    }

    pub fn progress(&mut self, progress: Progress<'_, G>) {
        let now = self.run.control.elapsed();
        match progress {
            Progress::Iteration(variations) => drop(self.variations(variations)),
            Progress::OutsideWindow(variations) if now >= self.next_bound => {
                self.next_bound = now + DETAILS_APART;
                self.variations(variations);
            }
            Progress::Move { depth, mv, number } if now >= self.next_move => {
                self.next_move = now + DETAILS_APART;
                let mv = self.write(&[mv]).concat();
                (self.listener)(Event::CurrentMove { depth, mv, number });
            }
            _ => {}
        }
    }

    /// Shows the lines unless nothing has been searched since they last were, and returns the first.
    pub fn variations(&mut self, variations: &[PvLine<G>]) -> Option<Info> {
        let (nodes, time, hashfull) =
            (self.run.control.nodes(), self.run.control.elapsed(), self.run.tables.hashfull());
        let info = |(rank, variation): (usize, &PvLine<G>)| Info {
            depth: variation.depth,
            selective_depth: variation.selective_depth,
            rank,
            score: variation.score,
            bound: variation.bound,
            chances: Some(self.wdl(variation).per_mille()),
            nodes,
            expansions: self.run.control.expansions(),
            time,
            fullness: hashfull,
            table_hits: self.run.task.prober.hits(),
            moves: self.write(&variation.moves),
        };
        let infos: Vec<Info> =
            (1..).zip(variations).filter(|(_, variation)| variation.bound != Bound::None).map(info).collect();
        self.run.task.prober.notices().into_iter().for_each(|notice| (self.listener)(Event::Message(notice)));
        if self.shown_at.replace(nodes) != Some(nodes) {
            infos.iter().for_each(|info| (self.listener)(Event::Info(info.clone())));
        }
        infos.into_iter().next()
    }

    /// Has the next lines shown, whether or not anything has been searched.
    pub fn forget_shown(&mut self) {
        self.shown_at = None;
    }

    /// Shows the score of a root that is checkmate or stalemate, which has no line.
    pub fn terminal_score(&mut self) {
        let position = self.run.task.line.position();
        if position.count_moves() == 0 {
            let score = position.ending_without_moves().score(0);
            (self.listener)(Event::Info(Info { rank: 1, score, bound: Bound::Exact, ..Info::default() }));
        }
    }

    /// The model's chances, unless the rules or the tablebases prove that the line's first move draws.
    fn wdl(&self, variation: &PvLine<G>) -> Wdl {
        let (task, mv) = (&self.run.task, variation.moves[0]);
        let mut after = task.line.clone();
        after.play(mv);
        let is_drawn = after.ending().is_some_and(|ending| ending.outcome == Outcome::Draw)
            || task.prober.ranked_move(mv).is_some_and(|ranked| ranked.score(variation.score) == Score::DRAW);
        if is_drawn { Wdl::certain(Outcome::Draw) } else { Wdl::of(task.line.position(), variation.score) }
    }

    pub fn write(&self, moves: &[G::Move]) -> Vec<String> {
        self.run.task.line.write_moves(moves, Notation::Native)
    }

    pub fn finish(mut self, answer: Answer) {
        (self.listener)(Event::Done(answer));
    }
}
