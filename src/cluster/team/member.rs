//! A member of a cluster: an engine with a thread that does all the waiting for it, and starts it again if it fails.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};
use parking_lot::Mutex;

use super::job::{Job, Report, Work};
use super::roster::Post;
use crate::cluster::remote::{Launch, Remote};
use crate::engine::Engine;

/// The wait before a failed member is started again. It doubles with each failure in a row.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);

/// Options by name, of which a later one beats an earlier.
pub type Brief = Vec<(String, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// For the first time.
    Starting,
    Free,
    /// With a job, or out of order.
    Engaged,
}

enum Order {
    Configure(Brief),
    NewGame,
    Work(Box<Job>),
}

#[derive(Debug)]
pub struct Member {
    pub weight: f64,
    state: Arc<Mutex<State>>,
    /// None only while it is dropped.
    staff: Option<(Sender<Order>, JoinHandle<()>)>,
}

impl Member {
    /// The engine in this process, which stands in when no other can answer.
    pub fn home(engine: Arc<Mutex<Box<dyn Engine>>>) -> io::Result<Self> {
        Self::spawn(1.0, State::Free, move |orders, state| {
            for order in orders {
                if let Order::Work(job) = order {
                    let last = job.run(&engine).unwrap_or(Report::Failed);
                    *state.lock() = State::Free;
                    job.report(last);
                }
            }
        })
    }

    /// An engine in another process. What befalls it is told to `notices`.
    pub fn away(name: String, post: Post, launch: Launch, notices: Sender<String>) -> io::Result<Self> {
        Self::spawn(post.weight, State::Starting, move |orders, state| {
            Keeper { name, post, launch, notices, orders, state, brief: Brief::new(), pause: FIRST_PAUSE }.run();
        })
    }

    fn spawn(
        weight: f64,
        state: State,
        serve: impl FnOnce(Receiver<Order>, Arc<Mutex<State>>) + Send + 'static,
    ) -> io::Result<Self> {
        let ((sender, orders), state) = (unbounded(), Arc::new(Mutex::new(state)));
        let shared = Arc::clone(&state);
        let thread = thread::Builder::new().name("member".to_owned()).spawn(move || serve(orders, shared))?;
        Ok(Self { weight, state, staff: Some((sender, thread)) })
    }

    pub fn is(&self, state: State) -> bool {
        *self.state.lock() == state
    }

    pub fn configure(&self, brief: Brief) {
        self.order(Order::Configure(brief));
    }

    pub fn new_game(&self) {
        self.order(Order::NewGame);
    }

    /// Gives a free member work, on which it reports under `ticket`. Dropping what is returned halts it.
    pub fn engage(&self, work: Work, ticket: usize, reports: &Sender<(usize, Report)>) -> Sender<()> {
        let (leash, halt) = bounded(0);
        *self.state.lock() = State::Engaged;
        self.order(Order::Work(Box::new(Job { work, ticket, reports: reports.clone(), halt })));
        leash
    }

    fn order(&self, order: Order) {
        self.staff.iter().zip([order]).for_each(|((orders, _), order)| drop(orders.send(order)));
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.staff.take() {
            drop(orders);
            // A thread that panicked has already said so.
            let _ = thread.join();
        }
    }
}

/// The thread's side of a member in another process.
struct Keeper {
    name: String,
    post: Post,
    launch: Launch,
    notices: Sender<String>,
    orders: Receiver<Order>,
    state: Arc<Mutex<State>>,
    brief: Brief,
    pause: Duration,
}

impl Keeper {
    fn run(mut self) {
        // The first order is the brief, which the engine must have before it gets ready.
        let Ok(Order::Configure(brief)) = self.orders.recv() else { return };
        self.brief = brief;
        while let Err(cause) = self.serve() {
            *self.state.lock() = State::Engaged;
            self.tell(&format!("is dropped for {} s: {cause}", self.pause.as_secs()));
            if !self.wait(Instant::now() + self.pause) {
                break;
            }
            self.pause = LONGEST_PAUSE.min(self.pause * 2);
        }
    }

    /// Starts the engine, and has it obey until it fails or the cluster ends.
    fn serve(&mut self) -> Result<(), String> {
        let mut remote = Remote::launch(self.launch.clone()).map_err(|error| error.to_string())?;
        self.instruct(&mut remote, &Brief::new());
        remote.new_game();
        remote.check()?;
        if self.pause > FIRST_PAUSE {
            self.tell("is back");
        }
        *self.state.lock() = State::Free;
        let remote = Mutex::new(Box::new(remote));
        while let Ok(order) = self.orders.recv() {
            match order {
                Order::Configure(brief) => {
                    let known = std::mem::replace(&mut self.brief, brief);
                    self.instruct(&mut remote.lock(), &known);
                    remote.lock().prepare();
                }
                Order::NewGame => remote.lock().new_game(),
                Order::Work(job) => {
                    let outcome = job.run(&remote);
                    let outcome = remote.lock().check().and(outcome);
                    let last = outcome.inspect_err(|_| job.report(Report::Failed))?;
                    (self.pause, *self.state.lock()) = (FIRST_PAUSE, State::Free);
                    job.report(last);
                }
            }
            remote.lock().check()?;
        }
        Ok(())
    }

    /// Sets the options that are not `known` to it, and then the member's own.
    fn instruct(&self, remote: &mut Remote, known: &Brief) {
        // Another engine need not have all of Marid's options.
        let news = self.brief.iter().filter(|option| !known.contains(option));
        news.for_each(|(name, value)| drop(remote.set_option(name, value)));
        for (name, value) in &self.post.options {
            if let (Err(error), true) = (remote.set_option(name, value), known.is_empty()) {
                self.tell(&format!("says: {error}"));
            }
        }
    }

    /// Stays out until `deadline`, and tells whether the cluster is still there.
    fn wait(&mut self, deadline: Instant) -> bool {
        loop {
            match self.orders.recv_deadline(deadline) {
                Ok(Order::Configure(brief)) => self.brief = brief,
                Ok(Order::Work(job)) => job.report(Report::Failed),
                Ok(Order::NewGame) => {}
                Err(error) => return error == RecvTimeoutError::Timeout,
            }
        }
    }

    fn tell(&self, news: &str) {
        // When many are waiting, nobody is reading them.
        let _ = self.notices.try_send(format!("{} ({}) {news}", self.name, self.post.command.join(" ")));
    }
}
