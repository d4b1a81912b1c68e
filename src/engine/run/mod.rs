//! One search, as the pool's threads share it.

mod reporter;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use parking_lot::Mutex;

use super::pool::{Busy, ThreadPool};
use super::{Answer, Choice, Listener};
use crate::game::Reason;
use crate::search::{Control, Progress, PvLine, Searchable, Searcher, SharedTables, Task, mate, vote};
use reporter::Reporter;

/// The best line of each helper that has finished.
type HelperLines<G> = Mutex<Vec<PvLine<G>>>;

#[derive(Debug)]
pub(super) struct SharedSearch<G: Searchable> {
    pub task: Task<G>,
    pub tables: Arc<SharedTables>,
    pub control: Arc<Control>,
}

impl<G: Searchable> SharedSearch<G> {
    /// Sets the first of `threads` to lead and the others to help. They wait while the leader does `prepare`, which may
    /// read files, so that the caller stays free to stop it.
    pub fn start(
        mut self,
        pool: &ThreadPool<Searcher<G>>,
        threads: usize,
        prepare: impl FnOnce(&mut Self) -> Listener + Send + 'static,
    ) {
        let (prepared, busy) = (Arc::new(OnceLock::<Self>::new()), Arc::clone(&pool.busy));
        let helper_lines = Arc::new(HelperLines::default());
        for helper in 1..threads {
            let (prepared, helper_lines) = (Arc::clone(&prepared), Arc::clone(&helper_lines));
            pool.assign(helper, move |searcher| {
                let run = prepared.wait();
                let lines = searcher.search(&run.task, &run.tables, &run.control, None);
                helper_lines.lock().extend(lines.into_iter().take(1).filter(|line| line.depth > 0));
            });
        }
        pool.assign(0, move |searcher| {
            let listener = prepare(&mut self);
            prepared.get_or_init(|| self).lead(searcher, &busy, &helper_lines, listener);
        });
    }

    /// Lets the endgame tables narrow the moves, in little more time than `time_limit`.
    pub fn consult_tables(&mut self, swindles: bool, time_limit: Option<Duration>) {
        let Self { task, control, .. } = self;
        let is_out_of_time =
            || control.must_stop() || time_limit.is_some_and(|time_limit| control.elapsed() >= time_limit);
        task.prober.rank_root_moves(&task.line, &mut task.moves, task.variations, swindles, is_out_of_time);
        if task.limits.mate.is_some() {
            // A win that the tables give no distance for would hide the mate.
            task.prober.stop_probing();
        }
    }

    fn lead(&self, searcher: &mut Searcher<G>, busy: &Busy, helper_lines: &HelperLines<G>, listener: Listener) {
        let mut reporter = Reporter::new(self, listener);
        let may_declare = self.task.line.ending().is_some_and(|ending| ending.reason == Reason::Declaration);
        reporter.terminal_score();
        let mut variations = Vec::from_iter(mate::assist(&self.task, &self.control));
        if !may_declare && variations.is_empty() {
            let mut report = |news: Progress<'_, G>| reporter.progress(news);
            let mut search = || searcher.search(&self.task, &self.tables, &self.control, Some(&mut report));
            variations = match &self.task.mate_thread {
                Some(mate_thread) => mate_thread.beside(&self.task.line, search),
                None => search(),
            };
        }
        self.control.wait_for_release();
        self.control.stop();
        busy.wait_for(1);
        if let Some(line) = self.outvoting_line(&variations, &helper_lines.lock()) {
            variations = vec![line];
            reporter.forget_shown();
        }
        let info = reporter.variations(&variations);
        let choice = match variations.first().and_then(|best| reporter.write(&best.moves).into_iter().next()) {
            Some(mv) => Choice::Move(mv),
            None if may_declare => Choice::Declare,
            None => Choice::Nothing,
        };
        reporter.finish(Answer { choice, info });
    }

    /// A helper's line, if the threads prefer it. There is no vote on several lines, nor on a given depth or mate.
    fn outvoting_line(&self, leaders: &[PvLine<G>], helpers: &[PvLine<G>]) -> Option<PvLine<G>> {
        let Task { limits, method, .. } = &self.task;
        let is_voted = leaders.len() == 1 && !method.is_best_first() && limits.depth.is_none() && limits.mate.is_none();
        let place = is_voted.then(|| vote(&[leaders, helpers].concat()))?;
        helpers.get(place.checked_sub(1)?).cloned()
    }
}
