//! One search, as the pool's threads share it.

use std::sync::Arc;

use super::pool::{Busy, Pool};
use super::reporter::Reporter;
use super::{Answer, Choice, Listener};
use crate::game::Reason;
use crate::search::{Control, Searchable, Searcher, Table, Task, mate};

#[derive(Debug)]
pub(super) struct Run<G: Searchable> {
    pub task: Task<G>,
    pub table: Arc<Table>,
    pub control: Arc<Control>,
}

impl<G: Searchable> Run<G> {
    /// Sets the first thread to lead and the others to help.
    pub fn start(self, pool: &Pool<Searcher<G>>, listener: Listener) {
        let (run, busy) = (Arc::new(self), Arc::clone(&pool.busy));
        for helper in 1..pool.len() {
            let run = Arc::clone(&run);
            pool.assign(helper, move |searcher| drop(searcher.search(&run.task, &run.table, &run.control, None)));
        }
        pool.assign(0, move |searcher| run.lead(searcher, &busy, listener));
    }

    fn lead(&self, searcher: &mut Searcher<G>, busy: &Busy, listener: Listener) {
        let mut reporter = Reporter::new(self, listener);
        let may_declare = self.task.line.ending().is_some_and(|ending| ending.reason == Reason::Declaration);
        let mut variations = Vec::from_iter(mate::assist(&self.task, &self.control));
        if !may_declare && variations.is_empty() {
            variations =
                searcher.search(&self.task, &self.table, &self.control, Some(&mut |news| reporter.progress(news)));
        }
        self.control.wait_for_release();
        self.control.stop();
        busy.wait_for(1);
        let info = reporter.variations(&variations);
        let choice = match variations.first().and_then(|best| reporter.write(&best.moves).into_iter().next()) {
            Some(mv) => Choice::Move(mv),
            None if may_declare => Choice::Declare,
            None => Choice::Nothing,
        };
        reporter.finish(Answer { choice, info });
    }
}
