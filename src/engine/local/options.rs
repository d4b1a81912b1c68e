//! The local engine's options, and putting them into effect.

use std::path::PathBuf;
use std::sync::Arc;

use super::{HashStatus, Local};
use crate::book::{BookPlayer, Bookable};
use crate::endgame::Tablebases;
use crate::engine::skill::Skill;
use crate::eval::{Evaluation, Evaluator};
use crate::memory;
use crate::options::{FromOptions, Kind, OptionError, Options, Setting, Size, Spec};
use crate::search::{
    HASH, MAX_DEPTH, MOVE_OVERHEAD, Method, Searchable, Searcher, SharedTables, TranspositionTable, mate,
};

/// The size of the thread pool.
pub const THREADS: Setting<i32> = Setting::number("Threads", 1, [1, 1024], "How many threads search.")
    .alias(&["cores", "cpus"])
    .formerly(&[("cpus", "0", "1")]);
pub const CLEAR_HASH: Setting<()> =
    Setting::new("Clear Hash", Kind::Button, "Forget what earlier searches have found.");
const HASH_FILE: Setting<Option<PathBuf>> = Setting::path("HashFile", "The file of `Save Hash` and `Load Hash`.");
const SAVE_HASH: Setting<()> = Setting::new("Save Hash", Kind::Button, "Write the transposition table to `HashFile`.");
const LOAD_HASH: Setting<()> =
    Setting::new("Load Hash", Kind::Button, "Read the table from `HashFile`. `Hash` becomes the size it was saved at.");
pub const MULTI_PV: Setting<i32> =
    Setting::number("MultiPV", 1, [1, 600], "How many of the best lines are searched and shown.")
        .alias(&["USI_MultiPV"]);
pub(super) const DEPTH_LIMIT: Setting<i32> = Setting::number(
    "DepthLimit",
    0,
    [0, MAX_DEPTH],
    "No search goes deeper than this, whatever the clock; 0 is no limit.",
);
pub(super) const NODES_LIMIT: Setting<i32> = Setting::number(
    "NodesLimit",
    0,
    [0, i32::MAX],
    "No search takes more nodes than this, whatever the clock; 0 is no limit.",
);
pub(super) const CONTEMPT: Setting<i32> = Setting::number(
    "Contempt",
    0,
    [-1000, 1000],
    "How many centipawns worse than an even game the engine thinks a draw.",
);
pub(super) const ANALYSE_MODE: Setting<bool> =
    Setting::switch("UCI_AnalyseMode", false, "Search for study rather than for play: without contempt.")
        .alias(&["USI_AnalyseMode"]);

/// More than a searching thread's histories and stack take in any game.
const THREAD_BYTES: u64 = 12 << 20;

fn refused(spec: Spec, cause: impl std::fmt::Display) -> OptionError {
    OptionError::Refused { name: spec.name, cause: cause.to_string() }
}

impl<G: Searchable + Bookable> Local<G> {
    /// The options it has.
    pub fn specs() -> Vec<Spec> {
        let own = [
            THREADS.spec,
            HASH.spec,
            CLEAR_HASH.spec,
            HASH_FILE.spec,
            SAVE_HASH.spec,
            LOAD_HASH.spec,
            MULTI_PV.spec,
            MOVE_OVERHEAD.spec,
            DEPTH_LIMIT.spec,
            NODES_LIMIT.spec,
            CONTEMPT.spec,
            ANALYSE_MODE.spec,
        ];
        let rules =
            G::Rules::OPTIONS.iter().copied().chain(BookPlayer::<G>::options()).chain(G::TABLE_OPTIONS.iter().copied());
        own.into_iter()
            .chain(Skill::options::<G>())
            .chain(Method::OPTIONS.iter().copied())
            .chain(G::IS_FOR_PLAY.then_some(mate::MATE_THREAD.spec))
            .chain(G::HAS_DROPS.then_some(mate::MATE_COMPOSER.spec))
            .chain(rules)
            .chain(Evaluation::<G>::options())
            .chain(G::PARAMETERS.options())
            .collect()
    }

    pub(super) fn new_tables(options: &Options) -> Result<Arc<SharedTables>, OptionError> {
        SharedTables::new(options.get(&HASH), Method::from_options(options))
            .map(Arc::new)
            .map_err(|error| refused(HASH.spec, error))
    }

    /// Makes room for the mate solver's table. A new table takes no memory until it is written to.
    pub(super) fn give_up_tables(&mut self) -> Result<(), OptionError> {
        let least = SharedTables::new(Size::LEAST, Method::from_options(&self.options));
        (self.tables, self.hash_status) =
            (Arc::new(least.map_err(|error| refused(HASH.spec, error))?), HashStatus::Untouched);
        Self::new_tables(&self.options).map(|tables| self.tables = tables)
    }

    pub(super) fn resize_pool(&mut self, threads: usize) -> Result<(), OptionError> {
        let more = threads.saturating_sub(self.pool.len()) as u64;
        let bytes = more * (THREAD_BYTES + self.evaluation.cache_bytes());
        memory::ensure_available(bytes).map_err(|error| refused(THREADS.spec, error))?;
        self.pool
            .resize(threads, || Searcher::new(self.evaluation.evaluator()))
            .map_err(|error| refused(THREADS.spec, error))
    }

    /// Puts the new value of one of `options` into effect. Most are simply read when a search starts.
    pub(super) fn apply(&mut self, changed: Spec, options: &mut Options) -> Result<(), OptionError> {
        if changed == THREADS.spec {
            self.resize_pool(options.get(&THREADS) as usize)?;
            if self.hash_status != HashStatus::Loaded {
                self.hash_status = HashStatus::Untouched;
            }
        } else if (changed == HASH.spec || Method::OPTIONS.contains(&changed))
            && !options.iter().eq(self.options.iter())
        {
            (self.tables, self.hash_status) = (Self::new_tables(options)?, HashStatus::Untouched);
        } else if Evaluation::<G>::options().any(|spec| spec == changed) {
            let evaluation = Evaluation::<G>::new(options)?;
            let growth = evaluation.cache_bytes().saturating_sub(self.evaluation.cache_bytes());
            memory::ensure_available(growth * self.pool.len() as u64).map_err(|error| refused(changed, error))?;
            self.evaluation = evaluation.clone();
            self.pool.broadcast(move |searcher| {
                // The old caches go first, so that there is never need of room for both.
                searcher.evaluator = Evaluator::Simple;
                searcher.evaluator = evaluation.evaluator();
            });
            self.clear_hash();
        } else if changed == CLEAR_HASH.spec {
            self.hash_status = HashStatus::Used;
            self.clear_hash();
        } else if G::Rules::OPTIONS.contains(&changed) {
            self.clear_hash();
        } else if changed == SAVE_HASH.spec || changed == LOAD_HASH.spec {
            self.move_table(changed, options)?;
        } else if BookPlayer::<G>::options().any(|spec| spec == changed) {
            self.book_player.lock().configure(changed, options);
        } else if G::TABLE_OPTIONS.contains(&changed) && !options.iter().eq(self.options.iter()) {
            self.endgames = Arc::new(Tablebases::open(options, changed)?);
            self.clear_hash();
        }
        Ok(())
    }

    fn move_table(&mut self, button: Spec, options: &mut Options) -> Result<(), OptionError> {
        let failed = |cause| OptionError::Failed { name: button.name, cause };
        let path = options.get(&HASH_FILE).ok_or_else(|| failed("HashFile is not set".to_owned()))?;
        let failed = |error| failed(format!("{}: {error}", path.display()));
        if button == SAVE_HASH.spec {
            return self.tables.tt.save::<G>(&path).map_err(failed);
        }
        let tt = TranspositionTable::load::<G>(&path).map_err(failed)?;
        let tables =
            SharedTables::with_tt(tt, Method::from_options(options)).map_err(|error| refused(button, error))?;
        options.set(HASH.spec.name, &tables.size().to_string())?;
        self.clear_hash();
        (self.tables, self.hash_status) = (Arc::new(tables), HashStatus::Loaded);
        Ok(())
    }
}
