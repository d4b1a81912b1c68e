//! The signals that the threads of one search share with each other and with whoever started it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::TimeBudget;

#[derive(Debug)]
struct TimeState {
    budget: Option<TimeBudget>,
    /// Whether the answer must wait, as it does in pondering and analysis.
    held: bool,
}

/// Stops a search, counts its nodes and watches its time.
#[derive(Debug)]
pub struct Control {
    started: Instant,
    stopped: AtomicBool,
    nodes: AtomicU64,
    expansions: AtomicU64,
    /// The budget's limit in microseconds, where every thread can read it without a lock.
    deadline: AtomicU64,
    timing: Mutex<TimeState>,
    released: Condvar,
}

impl Control {
    /// Starts the clock on a search.
    pub fn new(budget: Option<TimeBudget>) -> Self {
        Self::with(TimeState { budget, held: false })
    }

    /// Starts a search that has no time limit and gives no answer until it is released or stopped.
    pub fn held() -> Self {
        Self::with(TimeState { budget: None, held: true })
    }

    fn with(timing: TimeState) -> Self {
        Self {
            started: Instant::now(),
            stopped: AtomicBool::new(false),
            nodes: AtomicU64::new(0),
            expansions: AtomicU64::new(0),
            deadline: AtomicU64::new(deadline(timing.budget)),
            timing: Mutex::new(timing),
            released: Condvar::new(),
        }
    }

    /// Ends the search as soon as can be.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
        self.release(None);
    }

    /// Puts a held search on the clock.
    pub fn release(&self, budget: Option<TimeBudget>) {
        let mut timing = self.timing.lock();
        if timing.held {
            *timing = TimeState { budget: budget.map(|budget| budget.after_pondering(self.elapsed())), held: false };
            self.deadline.store(deadline(timing.budget), Relaxed);
            self.released.notify_all();
        }
    }

    /// Waits until the answer may be given.
    pub fn wait_for_release(&self) {
        self.released.wait_while(&mut self.timing.lock(), |timing| timing.held);
    }

    /// Whether the search has been told to stop.
    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Whether the search has been told to stop, or its time is up.
    pub fn must_stop(&self) -> bool {
        self.is_stopped() || self.elapsed().as_micros() >= self.deadline.load(Relaxed).into()
    }

    /// The time since the search began.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The nodes that all threads have reported.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// Reports more nodes, and returns the total.
    pub fn add_nodes(&self, nodes: u64) -> u64 {
        self.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// The positions that a best-first search has expanded.
    pub fn expansions(&self) -> u64 {
        self.expansions.load(Relaxed)
    }

    pub(super) fn add_expansions(&self, count: u64) {
        self.expansions.fetch_add(count, Relaxed);
    }

    pub(super) fn budget(&self) -> Option<TimeBudget> {
        self.timing.lock().budget
    }
}

fn deadline(budget: Option<TimeBudget>) -> u64 {
    budget.and_then(|budget| budget.limit.as_micros().try_into().ok()).unwrap_or(u64::MAX)
}
