//! The conversation with one child process. No wait for it is endless, except for a search that nobody stops.

use std::io::{self, ErrorKind};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, TryRecvError, bounded, select};

use crate::cluster::process::Child;
use crate::engine::{Answer, Choice, Event, Info, Listener, Solution};
use crate::protocol::uci::{Dialect, Reply};

/// How long an engine may take to greet or to get ready, which may mean loading a large network.
const READY_PATIENCE: Duration = Duration::from_mins(1);
/// How long it may go on after `stop`.
const STOP_PATIENCE: Duration = Duration::from_secs(5);
/// An engine that writes more than this while nobody listens has to wait.
const BUFFERED_LINES: usize = 1024;

/// What a search is to answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    /// With [`Event::Done`].
    Move,
    /// With [`Event::Solved`].
    Mate,
}

#[derive(Debug)]
pub struct Connection {
    /// What the engine calls itself.
    pub name: Option<String>,
    /// The names of its options.
    pub declared: Vec<String>,
    dialect: Dialect,
    /// None once it has failed.
    child: Option<Child>,
    lines: Receiver<String>,
    search: Option<Search>,
}

/// A thread that turns the engine's lines into events.
#[derive(Debug)]
struct Search {
    /// Tells whether the engine answered.
    thread: JoinHandle<bool>,
    /// Closes when the engine has answered or failed.
    ended: Receiver<()>,
    /// Closing this makes the thread give up.
    hope: Sender<()>,
}

impl Connection {
    pub fn open(command: &str, dialect: Dialect) -> io::Result<Self> {
        let (child, output) = Child::start(command)?;
        let (sender, lines) = bounded(BUFFERED_LINES);
        let kept = output.filter(|line| !line.as_ref().is_err_and(|error| error.kind() == ErrorKind::InvalidData));
        thread::Builder::new().spawn(move || kept.map_while(Result::ok).try_for_each(|line| sender.send(line)))?;

        let mut connection =
            Self { name: None, declared: Vec::new(), dialect, child: Some(child), lines, search: None };
        let (greeting, deadline) = (dialect.greeting(), Instant::now() + READY_PATIENCE);
        connection.send(&[greeting]);
        loop {
            let line =
                connection.receive(deadline).map_err(|cause| io::Error::other(format!("{cause} `{greeting}`")))?;
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(name) = line.strip_prefix("id name ") {
                connection.name = Some(name.to_owned());
            } else if let Some((name, _)) = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type "))
            {
                connection.declared.push(name.to_owned());
            } else if line.strip_suffix("ok") == Some(greeting) {
                return Ok(connection);
            }
        }
    }

    fn receive(&self, deadline: Instant) -> Result<String, &'static str> {
        match self.lines.recv_deadline(deadline) {
            Ok(line) if Instant::now() < deadline => Ok(line),
            Err(RecvTimeoutError::Disconnected) => Err("it exited without answering"),
            _ => Err("it does not answer"),
        }
    }

    pub fn has_failed(&self) -> bool {
        self.child.is_none()
    }

    pub fn send(&mut self, lines: &[&str]) {
        self.child.take_if(|child| child.send(lines).is_err());
    }

    /// Leaves the engine ready, so that clearing its tables is not charged to the next search.
    pub fn new_game(&mut self) {
        // USI wants the engine ready before a game starts, and many USI engines clear their tables only then.
        self.synchronise();
        self.send(&[&format!("{}newgame", self.dialect.greeting())]);
        if self.dialect == Dialect::Uci {
            self.synchronise();
        }
    }

    fn synchronise(&mut self) {
        self.send(&["isready"]);
        let deadline = Instant::now() + READY_PATIENCE;
        if self.has_failed() || !std::iter::from_fn(|| self.receive(deadline).ok()).any(|line| line == "readyok") {
            self.child = None;
        }
    }

    /// Sends the lines that start a search, and relays what comes of it.
    pub fn ask(&mut self, commands: &[&str], question: Question, mut listener: Listener) {
        self.send(commands);
        let (lines, dialect) = (if self.has_failed() { bounded(0).1 } else { self.lines.clone() }, self.dialect);
        let ((hope, hoped), (running, ended)) = (bounded(0), bounded::<()>(0));
        let thread = thread::spawn(move || {
            let outcome = relay(&lines, &hoped, dialect, question, &mut listener);
            let has_answered = outcome.is_ok();
            drop(running);
            let last = outcome.unwrap_or_else(|cause| {
                listener(Event::Message(cause.to_owned()));
                conclusion(question, Answer::default())
            });
            listener(last);
            has_answered
        });
        self.search = Some(Search { thread, ended, hope });
    }

    /// Ends the running search, if there is one, and returns after its last event.
    pub fn stop(&mut self) {
        let Some(Search { thread, ended, hope }) = self.search.take() else { return };
        if ended.try_recv() == Err(TryRecvError::Empty) {
            self.send(&["stop"]);
            let _ = ended.recv_timeout(STOP_PATIENCE);
        }
        drop(hope);
        if !thread.join().unwrap_or(false) {
            self.child = None;
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        // Killing the child would miss an engine that a script has started.
        self.stop();
        self.send(&["quit"]);
    }
}

/// Passes on the engine's thoughts, and returns its last event or why there is none.
fn relay(
    lines: &Receiver<String>,
    hoped: &Receiver<()>,
    dialect: Dialect,
    question: Question,
    listener: &mut Listener,
) -> Result<Event, &'static str> {
    let mut best: Option<Info> = None;
    loop {
        let line = select! {
            recv(lines) -> line => line.map_err(|_| "the engine has exited")?,
            recv(hoped) -> _ => return Err("the engine did not stop when told to"),
        };
        match Reply::parse(&line, dialect) {
            Reply::Info(info) => {
                if info.rank <= 1 && (best.is_none() || !info.moves.is_empty()) {
                    best = Some(info.clone());
                }
                listener(Event::Info(info));
            }
            Reply::BestMove(text) => return Ok(conclusion(question, Answer { choice: choice(text), info: best })),
            Reply::Other => match line.strip_prefix("checkmate ") {
                Some(verdict) if question == Question::Mate => return Ok(Event::Solved(solution(verdict))),
                _ => {}
            },
        }
    }
}

fn choice(best_move: String) -> Choice {
    match best_move.as_str() {
        "win" => Choice::Declare,
        "" | "resign" | "0000" | "(none)" | "none" => Choice::Nothing,
        _ => Choice::Move(best_move),
    }
}

fn solution(verdict: &str) -> Solution<String> {
    match verdict.trim() {
        "nomate" => Solution::NoMate,
        "timeout" | "notimplemented" => Solution::Unknown,
        moves => Solution::Mate(moves.split_whitespace().map(str::to_owned).collect()),
    }
}

fn conclusion(question: Question, answer: Answer) -> Event {
    let mates = |info: &Info| info.score.mate_plies() == Some(info.moves.len() as i32) && !info.moves.is_empty();
    match question {
        Question::Move => Event::Done(answer),
        Question::Mate => {
            Event::Solved(answer.info.filter(mates).map_or(Solution::Unknown, |info| Solution::Mate(info.moves)))
        }
    }
}
