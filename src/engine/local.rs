//! The engine that runs in this process: its options, its table and its threads.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::pool::Pool;
use super::run::Run;
use super::skill::Skill;
use super::{Engine, Event, Listener, Mode, Request, Solution, coaching};
use crate::book::{Bookable, Coach, Stats};
use crate::endgame::{Guide, SWINDLE, Tables};
use crate::eval::Evaluation;
use crate::game::{Arbiter, Line, Notation, Outcome, Setup, SetupError, Side};
use crate::memory;
use crate::options::{FromOptions, Kind, OptionError, Options, Setting, Size, Spec};
use crate::search::{Budget, Control, HASH, Limits, MOVE_OVERHEAD, Method, Searchable, Searcher, Table, Task, mate};

/// The size of the thread pool.
pub const THREADS: Setting<i32> = Setting::number("Threads", 1, [1, 1024], "How many threads search.")
    .alias(&["cores", "cpus"])
    .formerly(&[("cpus", "0", "1")]);
const CLEAR_HASH: Setting<()> = Setting::new("Clear Hash", Kind::Button, "Forget what earlier searches have found.");
const HASH_FILE: Setting<Option<PathBuf>> = Setting::path("HashFile", "The file of `Save Hash` and `Load Hash`.");
const SAVE_HASH: Setting<()> = Setting::new("Save Hash", Kind::Button, "Write the transposition table to `HashFile`.");
const LOAD_HASH: Setting<()> =
    Setting::new("Load Hash", Kind::Button, "Read the table from `HashFile`. `Hash` becomes the size it was saved at.");
const MULTI_PV: Setting<i32> =
    Setting::number("MultiPV", 1, [1, 600], "How many of the best lines are searched and shown.")
        .alias(&["USI_MultiPV"]);
const CONTEMPT: Setting<i32> = Setting::number(
    "Contempt",
    0,
    [-1000, 1000],
    "How many centipawns worse than an even game the engine thinks a draw.",
);
const ANALYSE_MODE: Setting<bool> =
    Setting::switch("UCI_AnalyseMode", false, "Search for study rather than for play: without contempt.")
        .alias(&["USI_AnalyseMode"]);

/// Shortening a long mate may never end, so without a time limit it gets only so many nodes.
const UNTIMED_SHORTENING_NODES: u64 = 50_000_000;
/// More than a searching thread's tables and stack take in any game.
const THREAD_BYTES: u64 = 12 << 20;

/// The state of the table and the threads' histories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Memory {
    /// Some is newly allocated, and will be slow the first time it is written.
    Untouched,
    Clear,
    Used,
    /// The table is from a file, and outlasts the new game with which GUIs begin an analysis.
    Loaded,
}

/// Marid's search for the game `G`, on a pool of threads that share one table (lazy SMP).
#[derive(Debug)]
pub struct Local<G: Searchable + Bookable> {
    options: Options,
    evaluation: Evaluation<G>,
    table: Arc<Table>,
    endgames: Arc<Tables<G>>,
    memory: Memory,
    coach: Arc<Mutex<Coach<G>>>,
    control: Arc<Control>,
    pool: Pool<Searcher<G>>,
}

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
            CONTEMPT.spec,
            ANALYSE_MODE.spec,
        ];
        let rules =
            G::Rules::OPTIONS.iter().copied().chain(Coach::<G>::OPTIONS).chain(G::TABLE_OPTIONS.iter().copied());
        own.into_iter()
            .chain(Skill::options::<G>())
            .chain(Method::OPTIONS.iter().copied())
            .chain(G::IS_FOR_PLAY.then_some(mate::MATE_THREAD.spec))
            .chain(rules)
            .chain(Evaluation::<G>::options())
            .chain(G::PARAMETERS.options())
            .collect()
    }

    /// An engine with every option at its default.
    pub fn new() -> Result<Self, OptionError> {
        let options = Options::new(Self::specs());
        let mut engine = Self {
            evaluation: Evaluation::<G>::new(&options)?,
            table: Self::new_table(&options)?,
            endgames: Arc::default(),
            memory: Memory::Untouched,
            coach: Arc::default(),
            control: Arc::new(Control::new(None)),
            pool: Pool::new(),
            options,
        };
        engine.resize_pool(1)?;
        Ok(engine)
    }

    fn new_table(options: &Options) -> Result<Arc<Table>, OptionError> {
        Table::for_method(options.get(&HASH), Method::from_options(options))
            .map(Arc::new)
            .map_err(|error| refused(HASH.spec, error))
    }

    /// Makes room for the mate solver's table. A new table takes no memory until it is written to.
    fn give_up_table(&mut self) -> Result<(), OptionError> {
        let least = Table::for_method(Size::LEAST, Method::from_options(&self.options));
        (self.table, self.memory) = (Arc::new(least.map_err(|error| refused(HASH.spec, error))?), Memory::Untouched);
        Self::new_table(&self.options).map(|table| self.table = table)
    }

    fn resize_pool(&mut self, threads: usize) -> Result<(), OptionError> {
        let more = threads.saturating_sub(self.pool.len()) as u64;
        memory::ensure_available(more * THREAD_BYTES).map_err(|error| refused(THREADS.spec, error))?;
        self.pool
            .resize(threads, || Searcher::new(self.evaluation.evaluator()))
            .map_err(|error| refused(THREADS.spec, error))
    }

    /// Puts the new value of one of `options` into effect. Most are simply read when a search starts.
    fn apply(&mut self, changed: Spec, options: &mut Options) -> Result<(), OptionError> {
        if changed == THREADS.spec {
            self.resize_pool(options.get(&THREADS) as usize)?;
            if self.memory != Memory::Loaded {
                self.memory = Memory::Untouched;
            }
        } else if (changed == HASH.spec || Method::OPTIONS.contains(&changed))
            && !options.iter().eq(self.options.iter())
        {
            (self.table, self.memory) = (Self::new_table(options)?, Memory::Untouched);
        } else if Evaluation::<G>::options().any(|spec| spec == changed) {
            self.evaluation = Evaluation::<G>::new(options)?;
            let evaluation = self.evaluation.clone();
            self.pool.broadcast(move |searcher| searcher.evaluator = evaluation.evaluator());
            self.forget();
        } else if changed == CLEAR_HASH.spec {
            self.memory = Memory::Used;
            self.forget();
        } else if G::Rules::OPTIONS.contains(&changed) {
            self.forget();
        } else if changed == SAVE_HASH.spec || changed == LOAD_HASH.spec {
            self.move_table(changed, options)?;
        } else if Coach::<G>::OPTIONS.contains(&changed) {
            self.coach.lock().configure(changed, options);
        } else if G::TABLE_OPTIONS.contains(&changed) && !options.iter().eq(self.options.iter()) {
            self.endgames = Arc::new(Tables::open(options, changed)?);
            self.forget();
        }
        Ok(())
    }

    fn forget(&mut self) {
        if matches!(self.memory, Memory::Untouched | Memory::Used) {
            self.memory = Memory::Clear;
            self.table.clear();
            self.pool.broadcast(Searcher::forget);
        }
    }

    fn move_table(&mut self, button: Spec, options: &mut Options) -> Result<(), OptionError> {
        let failed = |cause| OptionError::Failed { name: button.name, cause };
        let path = options.get(&HASH_FILE).ok_or_else(|| failed("HashFile is not set".to_owned()))?;
        let failed = |error| failed(format!("{}: {error}", path.display()));
        if button == SAVE_HASH.spec {
            return self.table.save::<G>(&path).map_err(failed);
        }
        let table = Table::load::<G>(&path).map_err(failed)?;
        let (table, size) =
            table.with_tree_for(Method::from_options(options)).map_err(|error| refused(button, error))?;
        options.set(HASH.spec.name, &size.to_string())?;
        self.forget();
        (self.table, self.memory) = (Arc::new(table), Memory::Loaded);
        Ok(())
    }

    fn is_study(&self, request: &Request) -> bool {
        request.mode == Mode::Analyse || self.options.get(&ANALYSE_MODE)
    }

    fn line(&self, setup: &Setup) -> Result<Line<G>, SetupError> {
        Line::from_setup(setup, G::Rules::from_options(&self.options))
    }

    fn budget(&self, limits: &Limits) -> Option<Budget> {
        let overhead = Duration::from_millis(self.options.get(&MOVE_OVERHEAD) as u64);
        Budget::new(limits, overhead, &G::PARAMETERS.tuned(&self.options))
    }

    fn task(&self, request: &Request, listener: &mut Listener) -> Result<Task<G>, SetupError> {
        let mut task = Task::new(self.line(&request.setup)?, request.limits);
        let mut read = |texts: &[String]| -> Vec<G::Move> {
            let (moves, illegal): (Vec<_>, Vec<_>) =
                texts.iter().map(|text| (text, task.line.position().read_move(text))).partition(|(_, mv)| mv.is_some());
            illegal
                .iter()
                .take(10)
                .for_each(|(text, _)| listener(Event::Message(format!("{text} is not a legal move here"))));
            moves.into_iter().filter_map(|(_, mv)| mv).collect()
        };
        let (only, excluded) = (read(&request.only), read(&request.excluded));
        task.moves.retain(|mv| (request.only.is_empty() || only.contains(mv)) && !excluded.contains(mv));
        task.contempt = if self.is_study(request) { 0 } else { self.options.get(&CONTEMPT) };
        task.method = Method::from_options(&self.options);
        let is_ordinary = request.limits.mate.is_none() && !task.method.is_best_first();
        task.lookout = (is_ordinary && self.options.get(&mate::MATE_THREAD)).then(Arc::default);
        task.variations = self.options.get(&MULTI_PV) as usize;
        task.parameters = task.parameters.tuned(&self.options);
        task.guide = Guide::new(Arc::clone(&self.endgames));
        Ok(task)
    }
}

impl<G: Searchable + Bookable> Engine for Local<G> {
    fn options(&self) -> &Options {
        &self.options
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let mut options = self.options.clone();
        let changed = options.set(name, value)?;
        self.stop();
        self.apply(changed, &mut options)?;
        self.options = options;
        Ok(())
    }

    fn prepare(&mut self) {
        if self.memory == Memory::Untouched {
            self.stop();
            self.forget();
        }
    }

    fn new_game(&mut self) {
        self.stop();
        self.coach.lock().end_game(None, None);
        self.forget();
    }

    fn game_over(&mut self, result: Outcome, side: Option<Side>) {
        self.stop();
        self.coach.lock().end_game(Some(result), side);
    }

    fn book_moves(&mut self, setup: &Setup) -> Option<Vec<(String, Stats)>> {
        let line = self.line(setup).ok()?;
        let moves = self.coach.lock().book_moves(line.position())?;
        Some(
            moves
                .iter()
                .map(|listed| (line.write_moves(&[listed.mv], Notation::Native).concat(), listed.stats))
                .collect(),
        )
    }

    fn arbiter(&self, setup: &Setup) -> Result<Box<dyn Arbiter>, SetupError> {
        Ok(Box::new(self.line(setup)?))
    }

    fn search(&mut self, request: Request, mut listener: Listener) -> Result<(), SetupError> {
        self.stop();
        self.control = Arc::new(if request.mode == Mode::Play {
            Control::new(self.budget(&request.limits))
        } else {
            Control::held()
        });
        let task = self.task(&request, &mut listener)?;
        self.memory = Memory::Used;
        self.table.grow_older();
        let is_coached = request.is_game && !self.is_study(&request) && request.limits.mate.is_none();
        let coach = is_coached.then(|| Arc::clone(&self.coach));
        let (swindles, budget) = (self.options.get(&SWINDLE), self.budget(&request.limits));
        let run = Run { task, table: Arc::clone(&self.table), control: Arc::clone(&self.control) };
        let skill = Skill::chosen::<G>(&self.options).filter(|_| is_coached);
        // Helpers would use up the few nodes of a limited search.
        run.start(&self.pool, if skill.is_some() { 1 } else { self.pool.len() }, move |run| {
            if skill.is_none() {
                run.consult_tables(swindles, budget.map(|budget| budget.target / 2));
            }
            if let Some(coach) = coach {
                listener = coaching::prepare(&coach, &mut run.task, &run.table, listener);
            }
            match skill {
                Some(skill) => skill.restrain(&mut run.task, listener),
                None => listener,
            }
        });
        Ok(())
    }

    fn solve(&mut self, setup: &Setup, time: Option<Duration>, mut listener: Listener) -> Result<(), SetupError> {
        self.stop();
        self.control = Arc::new(Control::new(self.budget(&Limits { move_time: time, ..Limits::default() })));
        let (line, control) = (self.line(setup)?, Arc::clone(&self.control));
        if let Err(error) = self.give_up_table() {
            listener(Event::Message(error.to_string()));
        }
        let effort = mate::Effort {
            threads: self.pool.len(),
            shortening_nodes: if time.is_some() { u64::MAX } else { UNTIMED_SHORTENING_NODES },
            ..mate::Effort::new(self.options.get(&HASH))
        };
        self.pool.assign(0, move |_| {
            listener(Event::Solved(match mate::prove(line.position(), &effort, &control) {
                Solution::Mate(moves) => Solution::Mate(line.write_moves(&moves, Notation::Native)),
                Solution::NoMate => Solution::NoMate,
                Solution::Unknown => Solution::Unknown,
            }));
        });
        Ok(())
    }

    fn ponder_hit(&mut self, limits: &Limits) {
        self.control.release(self.budget(limits));
    }

    fn stop(&mut self) {
        self.control.stop();
        self.pool.busy.wait_for(0);
    }
}

impl<G: Searchable + Bookable> Drop for Local<G> {
    fn drop(&mut self) {
        self.stop();
    }
}
