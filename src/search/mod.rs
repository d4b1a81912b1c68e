//! The search, generic over the game.
//!
//! [`Searcher::search`] runs iterative deepening (`deepening`) over a principal variation search (`pvs`) that ends in
//! `quiescence`. Forward pruning is in `pruning`, LMR and extensions in `depth`, move ordering in `picker`,
//! `history` and `feedback`, and time management in `time`. Threads share only the [`SharedTables`] and a [`Control`]
//! (lazy SMP). `docs/search.md` lists each technique.
//!
//! The searches in `best_first` use that one to score the leaves of a tree.

mod best_first;
mod control;
mod correction;
mod deepening;
mod depth;
mod feedback;
mod history;
mod limits;
pub mod mate;
mod method;
mod node;
mod parameters;
mod picker;
mod pruning;
mod pvs;
mod quiescence;
mod scored_moves;
pub mod see;
mod shared;
mod state;
mod tactics;
mod task;
mod time;
mod tt;
mod vote;

pub use control::Control;
pub use limits::{Clock, Limits};
pub use method::{Algorithm, Method};
pub use parameters::Parameters;
pub use shared::SharedTables;
pub use tactics::Tactics;
pub use task::{Progress, PvLine, Report, Task};
pub use time::{BYOYOMI_MARGIN, MOVE_OVERHEAD, TimeBudget, usable_byoyomi};
pub use tt::{HASH, TranspositionTable};
pub use vote::vote;

use crate::endgame::Tabled;
use crate::eval::{Evaluate, Evaluator};
use crate::game::Ply;
use correction::CorrectionHistory;
use history::History;
use mate::Mating;
use state::Search;

/// The plies that remain to be searched in full width.
pub type Depth = i32;

/// The last iteration.
pub const MAX_DEPTH: Depth = 120;
/// No line is followed further than this.
pub const MAX_PLY: Ply = 128;
/// The stack that a searching thread needs, with room to spare.
pub const STACK_BYTES: usize = 16 << 20;

/// A game that can be searched.
pub trait Searchable: Tactics + Evaluate + Tabled + Mating {}

impl<G: Tactics + Evaluate + Tabled + Mating> Searchable for G {}

/// What one thread keeps from search to search.
#[derive(Debug)]
pub struct Searcher<G: Searchable> {
    /// Scores the leaves.
    pub evaluator: Evaluator<G>,
    history: History<G>,
    corrections: CorrectionHistory,
}

impl<G: Searchable> Searcher<G> {
    /// A searcher that has seen nothing yet.
    pub fn new(evaluator: Evaluator<G>) -> Self {
        Self { evaluator, history: History::new(), corrections: CorrectionHistory::new() }
    }

    /// Clears its history tables.
    pub fn clear(&mut self) {
        self.history.clear();
        self.corrections.clear();
    }

    /// Searches until a limit is reached or `control` says stop, and returns the best lines, best first.
    ///
    /// One thread leads: it has a `report` to call, and decides when the search has gone on long enough. The others
    /// help by filling the TT, and [`vote`] on the move.
    pub fn search(
        &mut self,
        task: &Task<G>,
        tables: &SharedTables,
        control: &Control,
        report: Option<Report<'_, G>>,
    ) -> Vec<PvLine<G>> {
        let search = Search::new(self, task, tables, control);
        if task.method.is_best_first() { best_first::run(search, report) } else { deepening::run(search, report) }
    }
}
