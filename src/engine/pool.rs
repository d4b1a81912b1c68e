//! Threads that outlive their jobs, each keeping a state of its own between them.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::Sender;
use parking_lot::{Condvar, Mutex};

use crate::memory::Zeroed;
use crate::search::STACK_BYTES;

/// Beside its stack a thread needs its state, and a failure to allocate that would end the process.
const ROOM_FOR_A_THREAD: u64 = 3 * STACK_BYTES as u64;

type PoolJob<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Counts the threads that are at work, and lets others wait for them.
#[derive(Debug, Default)]
pub(super) struct Busy {
    count: Mutex<usize>,
    changed: Condvar,
}

impl Busy {
    /// Waits until no more than `count` threads are at work.
    pub fn wait_for(&self, count: usize) {
        self.changed.wait_while(&mut self.count.lock(), |busy| *busy > count);
    }
}

/// Marks a job as over when it is dropped, however the job ended.
struct BusyGuard(Arc<Busy>);

impl Drop for BusyGuard {
    fn drop(&mut self) {
        *self.0.count.lock() -= 1;
        self.0.changed.notify_all();
    }
}

#[derive(Debug)]
struct Worker<S> {
    jobs: Sender<(PoolJob<S>, BusyGuard)>,
    thread: JoinHandle<()>,
}

#[derive(Debug)]
pub(super) struct ThreadPool<S> {
    workers: Vec<Worker<S>>,
    pub busy: Arc<Busy>,
}

impl<S: Send + 'static> ThreadPool<S> {
    pub fn new() -> Self {
        Self { workers: Vec::new(), busy: Arc::default() }
    }

    pub fn len(&self) -> usize {
        self.workers.len()
    }

    /// Adds or retires threads. After an error there are as many as before.
    pub fn resize(&mut self, count: usize, state: impl Fn() -> S) -> io::Result<()> {
        let before = self.len();
        let grown = (before..count).try_for_each(|_| {
            Zeroed::<u8>::new(ROOM_FOR_A_THREAD).map_err(io::Error::other)?;
            self.spawn(state())
        });
        self.retire(if grown.is_ok() { count } else { before });
        grown
    }

    fn spawn(&mut self, mut state: S) -> io::Result<()> {
        let (jobs, queue) = crossbeam_channel::unbounded::<(PoolJob<S>, BusyGuard)>();
        let work = move || queue.into_iter().for_each(|(job, _busy)| job(&mut state));
        let thread =
            thread::Builder::new().name(format!("search {}", self.len())).stack_size(STACK_BYTES).spawn(work)?;
        self.workers.push(Worker { jobs, thread });
        Ok(())
    }

    /// Gives one thread a job, and returns at once.
    pub fn assign(&self, thread: usize, job: impl FnOnce(&mut S) + Send + 'static) {
        *self.busy.count.lock() += 1;
        // A thread takes jobs for as long as the pool holds its sender.
        let _ = self.workers[thread].jobs.send((Box::new(job), BusyGuard(Arc::clone(&self.busy))));
    }

    /// Has every thread do `job`, and waits for them.
    pub fn broadcast(&self, job: impl Fn(&mut S) + Clone + Send + 'static) {
        (0..self.len()).for_each(|thread| self.assign(thread, job.clone()));
        self.busy.wait_for(0);
    }
}

impl<S> ThreadPool<S> {
    fn retire(&mut self, keep: usize) {
        for Worker { jobs, thread } in self.workers.drain(keep..) {
            drop(jobs);
            // A thread that panicked has already said so.
            let _ = thread.join();
        }
    }
}

impl<S> Drop for ThreadPool<S> {
    fn drop(&mut self) {
        self.retire(0);
    }
}
