//! A member of a cluster: an engine with a thread that does all the waiting for it, and starts it again if it fails.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, bounded, unbounded};
use parking_lot::Mutex;

use super::job::{JobKind, JobReport, MemberJob};
use super::options::MemberSpec;
use crate::cluster::remote::{Launch, Remote};
use crate::engine::Engine;

/// The wait before a failed member is started again. It doubles with each failure in a row.
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_mins(1);

/// Options by name, of which a later one beats an earlier.
pub type MemberOptions = Vec<(String, String)>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MemberState {
    /// For the first time.
    Starting,
    Free,
    /// With a job, or failed.
    Busy,
}

enum MemberCommand {
    Configure(MemberOptions),
    NewGame,
    Work(Box<MemberJob>),
}

#[derive(Debug)]
pub struct Member {
    pub weight: f64,
    state: Arc<Mutex<MemberState>>,
    /// None only while it is dropped.
    thread: Option<(Sender<MemberCommand>, JoinHandle<()>)>,
}

impl Member {
    /// The engine in this process, which stands in when no other can answer.
    pub fn home(engine: Arc<Mutex<Box<dyn Engine>>>) -> io::Result<Self> {
        Self::spawn(1.0, MemberState::Free, move |commands, state| {
            for command in commands {
                if let MemberCommand::Work(job) = command {
                    let last = job.run(&engine).unwrap_or(JobReport::Failed);
                    *state.lock() = MemberState::Free;
                    job.report(last);
                }
            }
        })
    }

    /// An engine in another process. Its failures are told to `notices`.
    pub fn remote(name: String, spec: MemberSpec, launch: Launch, notices: Sender<String>) -> io::Result<Self> {
        Self::spawn(spec.weight, MemberState::Starting, move |commands, state| {
            Supervisor {
                name,
                spec,
                launch,
                notices,
                commands,
                state,
                member_options: MemberOptions::new(),
                pause: FIRST_PAUSE,
            }
            .run();
        })
    }

    fn spawn(
        weight: f64,
        state: MemberState,
        serve: impl FnOnce(Receiver<MemberCommand>, Arc<Mutex<MemberState>>) + Send + 'static,
    ) -> io::Result<Self> {
        let ((sender, commands), state) = (unbounded(), Arc::new(Mutex::new(state)));
        let shared = Arc::clone(&state);
        let thread = thread::Builder::new().name("member".to_owned()).spawn(move || serve(commands, shared))?;
        Ok(Self { weight, state, thread: Some((sender, thread)) })
    }

    pub fn is(&self, state: MemberState) -> bool {
        *self.state.lock() == state
    }

    pub fn configure(&self, member_options: MemberOptions) {
        self.command(MemberCommand::Configure(member_options));
    }

    pub fn new_game(&self) {
        self.command(MemberCommand::NewGame);
    }

    /// Gives a free member work, on which it reports under `job_number`. Dropping what is returned halts it.
    pub fn assign(&self, work: JobKind, job_number: usize, reports: &Sender<(usize, JobReport)>) -> Sender<()> {
        let (halt_sender, halt) = bounded(0);
        *self.state.lock() = MemberState::Busy;
        self.command(MemberCommand::Work(Box::new(MemberJob { work, job_number, reports: reports.clone(), halt })));
        halt_sender
    }

    fn command(&self, command: MemberCommand) {
        self.thread.iter().zip([command]).for_each(|((commands, _), command)| drop(commands.send(command)));
    }
}

impl Drop for Member {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.thread.take() {
            drop(commands);
            // A thread that panicked has already said so.
            let _ = thread.join();
        }
    }
}

/// The thread's side of a member in another process.
struct Supervisor {
    name: String,
    spec: MemberSpec,
    launch: Launch,
    notices: Sender<String>,
    commands: Receiver<MemberCommand>,
    state: Arc<Mutex<MemberState>>,
    member_options: MemberOptions,
    pause: Duration,
}

impl Supervisor {
    fn run(mut self) {
        // The first command brings the options, which the engine must have before it gets ready.
        let Ok(MemberCommand::Configure(member_options)) = self.commands.recv() else { return };
        self.member_options = member_options;
        while let Err(cause) = self.serve() {
            *self.state.lock() = MemberState::Busy;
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
        self.send_options(&mut remote, &MemberOptions::new());
        remote.new_game();
        remote.check()?;
        if self.pause > FIRST_PAUSE {
            self.tell("is back");
        }
        *self.state.lock() = MemberState::Free;
        let remote = Mutex::new(Box::new(remote));
        while let Ok(command) = self.commands.recv() {
            match command {
                MemberCommand::Configure(member_options) => {
                    let known = std::mem::replace(&mut self.member_options, member_options);
                    self.send_options(&mut remote.lock(), &known);
                    remote.lock().prepare();
                }
                MemberCommand::NewGame => remote.lock().new_game(),
                MemberCommand::Work(job) => {
                    let outcome = job.run(&remote);
                    let outcome = remote.lock().check().and(outcome);
                    let last = outcome.inspect_err(|_| job.report(JobReport::Failed))?;
                    (self.pause, *self.state.lock()) = (FIRST_PAUSE, MemberState::Free);
                    job.report(last);
                }
            }
            remote.lock().check()?;
        }
        Ok(())
    }

    /// Sets the options that are not `known` to it, and then the member's own.
    fn send_options(&self, remote: &mut Remote, known: &MemberOptions) {
        // Another engine need not have all of Marid's options.
        let news = self.member_options.iter().filter(|option| !known.contains(option));
        news.for_each(|(name, value)| drop(remote.set_option(name, value)));
        for (name, value) in &self.spec.options {
            if let (Err(error), true) = (remote.set_option(name, value), known.is_empty()) {
                self.tell(&format!("says: {error}"));
            }
        }
    }

    /// Stays out until `deadline`, and tells whether the cluster is still there.
    fn wait(&mut self, deadline: Instant) -> bool {
        loop {
            match self.commands.recv_deadline(deadline) {
                Ok(MemberCommand::Configure(member_options)) => self.member_options = member_options,
                Ok(MemberCommand::Work(job)) => job.report(JobReport::Failed),
                Ok(MemberCommand::NewGame) => {}
                Err(error) => return error == RecvTimeoutError::Timeout,
            }
        }
    }

    fn tell(&self, news: &str) {
        // When many are waiting, nobody is reading them.
        let _ = self.notices.try_send(format!("{} ({}) {news}", self.name, self.spec.command.join(" ")));
    }
}
