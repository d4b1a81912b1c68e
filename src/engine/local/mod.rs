//! The engine that runs in this process, with its transposition table and its threads.

mod options;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::pool::ThreadPool;
use super::run::SharedSearch;
use super::skill::Skill;
use super::{Engine, Event, Listener, Mode, Request, book};
use crate::book::{BookPlayer, Bookable, Stats};
use crate::endgame::{SWINDLE, TablebaseProber, Tablebases};
use crate::eval::Evaluation;
use crate::game::{Arbiter, Line, Notation, Outcome, Setup, SetupError, Side};
use crate::options::{FromOptions, OptionError, Options};
use crate::search::{
    Control, HASH, Limits, MOVE_OVERHEAD, Method, Searchable, Searcher, SharedTables, Task, TimeBudget, mate,
};
use options::{ANALYSE_MODE, CONTEMPT, DEPTH_LIMIT, NODES_LIMIT};
pub use options::{CLEAR_HASH, MULTI_PV, THREADS};

/// Shortening a long mate may never end, so without a time limit it gets only so many nodes.
const UNTIMED_SHORTENING_NODES: u64 = 50_000_000;

/// The state of the table and the threads' histories.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum HashStatus {
    /// Some is newly allocated, and will be slow the first time it is written.
    Untouched,
    Clear,
    Used,
    /// The table is from a file, and outlasts the new game with which GUIs begin an analysis.
    Loaded,
}

/// Marid's search for the game `G`, on a pool of threads that share one TT (lazy SMP).
#[derive(Debug)]
pub struct Local<G: Searchable + Bookable> {
    options: Options,
    evaluation: Evaluation<G>,
    /// What has been said of the options that it ignores.
    warnings: Vec<String>,
    tables: Arc<SharedTables>,
    endgames: Arc<Tablebases<G>>,
    hash_status: HashStatus,
    book_player: Arc<Mutex<BookPlayer<G>>>,
    control: Arc<Control>,
    pool: ThreadPool<Searcher<G>>,
}

impl<G: Searchable + Bookable> Local<G> {
    /// An engine with every option at its default.
    pub fn new() -> Result<Self, OptionError> {
        let options = Options::new(Self::specs());
        let mut engine = Self {
            evaluation: Evaluation::<G>::new(&options)?,
            warnings: Vec::new(),
            tables: Self::new_tables(&options)?,
            endgames: Arc::default(),
            hash_status: HashStatus::Untouched,
            book_player: Arc::default(),
            control: Arc::new(Control::new(None)),
            pool: ThreadPool::new(),
            options,
        };
        engine.resize_pool(1)?;
        Ok(engine)
    }

    fn clear_hash(&mut self) {
        if matches!(self.hash_status, HashStatus::Untouched | HashStatus::Used) {
            self.hash_status = HashStatus::Clear;
            self.tables.clear();
            self.pool.broadcast(Searcher::clear);
        }
    }

    fn is_study(&self, request: &Request) -> bool {
        request.mode == Mode::Analyse || self.options.get(&ANALYSE_MODE)
    }

    fn line(&self, setup: &Setup) -> Result<Line<G>, SetupError> {
        Line::from_setup(setup, G::Rules::from_options(&self.options))
    }

    fn budget(&self, limits: &Limits) -> Option<TimeBudget> {
        let overhead = Duration::from_millis(self.options.get(&MOVE_OVERHEAD) as u64);
        TimeBudget::new(limits, overhead, &G::PARAMETERS.tuned(&self.options))
    }

    /// Options come in any order, so this waits for a search.
    fn warn_of_ignored_options(&mut self, listener: &mut Listener) {
        let said = std::mem::replace(&mut self.warnings, self.evaluation.ignored(&self.options));
        self.warnings.iter().filter(|new| !said.contains(new)).for_each(|new| listener(Event::Message(new.clone())));
    }

    fn capped(&self, limits: Limits) -> Limits {
        let cap = |setting| Some(self.options.get(setting)).filter(|&cap: &i32| cap > 0);
        let depth = limits.depth.into_iter().chain(cap(&DEPTH_LIMIT)).min();
        let nodes = limits.nodes.into_iter().chain(cap(&NODES_LIMIT).map(|cap| cap as u64)).min();
        Limits { depth, nodes, ..limits }
    }

    fn task(&self, request: &Request, listener: &mut Listener) -> Result<Task<G>, SetupError> {
        let mut task = Task::new(self.line(&request.setup)?, self.capped(request.limits));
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
        task.mate_thread = (is_ordinary && self.options.get(&mate::MATE_THREAD)).then(Arc::default);
        task.variations = self.options.get(&MULTI_PV) as usize;
        task.parameters = task.parameters.tuned(&self.options);
        task.prober = TablebaseProber::new(Arc::clone(&self.endgames));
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
        if self.hash_status == HashStatus::Untouched {
            self.stop();
            self.clear_hash();
        }
    }

    fn new_game(&mut self) {
        self.stop();
        self.book_player.lock().end_game(None, None);
        self.clear_hash();
    }

    fn game_over(&mut self, result: Outcome, side: Option<Side>) {
        self.stop();
        self.book_player.lock().end_game(Some(result), side);
    }

    fn book_moves(&mut self, setup: &Setup) -> Option<Vec<(String, Stats)>> {
        let line = self.line(setup).ok()?;
        let moves = self.book_player.lock().book_moves(line.position())?;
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
        self.warn_of_ignored_options(&mut listener);
        self.hash_status = HashStatus::Used;
        self.tables.new_search();
        let is_real_move = request.is_game && !self.is_study(&request) && request.limits.mate.is_none();
        let book_player = is_real_move.then(|| Arc::clone(&self.book_player));
        let (swindles, budget) = (self.options.get(&SWINDLE), self.budget(&request.limits));
        let run = SharedSearch { task, tables: Arc::clone(&self.tables), control: Arc::clone(&self.control) };
        let skill = Skill::chosen::<G>(&self.options).filter(|_| is_real_move);
        // Helpers would use up the few nodes of a limited search.
        run.start(&self.pool, if skill.is_some() { 1 } else { self.pool.len() }, move |run| {
            if skill.is_none() {
                run.consult_tables(swindles, budget.map(|budget| budget.target / 2));
            }
            if let Some(book_player) = book_player {
                listener = book::prepare(&book_player, &mut run.task, &run.tables.tt, listener);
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
        if let Err(error) = self.give_up_tables() {
            listener(Event::Message(error.to_string()));
        }
        let effort = mate::Effort {
            threads: self.pool.len(),
            shortening_nodes: if time.is_some() { u64::MAX } else { UNTIMED_SHORTENING_NODES },
            ..mate::Effort::new(self.options.get(&HASH))
        };
        let is_for_composer = self.options.get(&mate::MATE_COMPOSER);
        self.pool.assign(0, move |_| super::mate::solve(&line, is_for_composer, &effort, &control, listener));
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
