//! The conversation with one child process. No wait for it is endless, except for a search that nobody stops.

use std::io::{self, ErrorKind, Write};
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, at, bounded, never, select, select_biased, unbounded};

use super::driver::{Driver, EngineIdentity, RemoteRequest, RoundTrip, SearchReply};
use crate::cluster::process::{self, Child};
use crate::engine::{Answer, Event, Info, Limits, Listener, Mode, Solution};

/// How long an engine may take to greet or to get ready, which may mean loading a large network.
const READY_PATIENCE: Duration = Duration::from_mins(1);
/// How long it may go on after it is told to stop.
const STOP_PATIENCE: Duration = Duration::from_secs(5);
/// How long it has to quit by itself.
const QUIT_PATIENCE: Duration = Duration::from_millis(200);
/// An engine that writes more than this while nobody listens has to wait.
const BUFFERED_LINES: usize = 1024;
/// A handshake is not read beyond this.
const MOST_GREETING_BYTES: usize = 4 << 20;

const EXITED: &str = "the engine has exited";

/// A thread reads the child's lines and another writes to it, so that a frozen child holds up neither caller.
#[derive(Debug)]
pub struct Connection {
    pub driver: Box<dyn Driver>,
    /// The command for a ponder hit. An engine without one starts its search only at the hit.
    ponder_hit: Option<&'static str>,
    input: Sender<String>,
    lines: Receiver<String>,
    /// Closing this ends every wait.
    shutdown: Receiver<()>,
    _child: Child,
}

impl Connection {
    pub fn open(
        command: &[String],
        driver: Box<dyn Driver>,
        shutdown: Receiver<()>,
    ) -> io::Result<(Self, EngineIdentity)> {
        let (child, mut pipe, output) = Child::start(command)?;
        let ((input, texts), (sender, lines)) = (unbounded::<String>(), bounded(BUFFERED_LINES));
        let kept = output.filter(|line| !line.as_ref().is_err_and(|error| error.kind() == ErrorKind::InvalidData));
        // Names, moves and errors end up on a terminal. XBoard's thinking output needs its tabs.
        let mut lines_read =
            kept.map_while(Result::ok).map(|line| line.replace(|c: char| c.is_control() && c != '\t', " "));
        thread::Builder::new().spawn(move || lines_read.try_for_each(|line| sender.send(line)))?;
        thread::Builder::new().spawn(move || texts.iter().try_for_each(|text| pipe.write_all(text.as_bytes())))?;
        let mut connection = Self { driver, ponder_hit: None, input, lines, shutdown, _child: child };
        let identity = connection.handshake().map_err(io::Error::other)?;
        connection.ponder_hit = connection.driver.ponder_hit(&identity);
        Ok((connection, identity))
    }

    fn handshake(&mut self) -> Result<EngineIdentity, String> {
        let (greeting, deadline) = (self.driver.greeting(), at(Instant::now() + READY_PATIENCE));
        self.send(&greeting);
        let (mut identity, mut bytes) = (EngineIdentity::default(), 0);
        while bytes < MOST_GREETING_BYTES {
            let line = self.receive(&deadline).map_err(|cause| format!("{cause} after `{}`", greeting.join(", ")))?;
            let mut replies = Vec::new();
            let is_over = self.driver.read_handshake(&line, &mut identity, &mut replies);
            self.send(&replies);
            if is_over {
                return Ok(identity);
            }
            bytes += line.len() + 1;
        }
        Err(format!("the engine's answer to `{}` has no end", greeting.join(", ")))
    }

    fn receive(&self, deadline: &Receiver<Instant>) -> Result<String, &'static str> {
        select_biased! {
            recv(deadline) -> _ => Err("the engine is silent"),
            recv(self.shutdown) -> _ => Err("the engine is no longer wanted"),
            recv(self.lines) -> line => line.map_err(|_| EXITED),
        }
    }

    /// A child that no longer reads is found out by its missing answer.
    pub fn send(&self, lines: &[impl AsRef<str>]) {
        if !lines.is_empty() {
            let _ = self.input.send(process::joined(lines));
        }
    }

    pub fn round_trips(&self, trips: &[RoundTrip]) -> Result<(), &'static str> {
        let deadline = at(Instant::now() + READY_PATIENCE);
        for RoundTrip { lines, answer } in trips {
            self.send(lines);
            while answer.is_some() && Some(&self.receive(&deadline)?) != answer.as_ref() {}
        }
        Ok(())
    }

    /// Runs a search, and returns its last event or why there is none. `hits` brings a ponder hit; closing it stops.
    pub fn search(
        &mut self,
        request: &mut RemoteRequest,
        hits: &Receiver<Limits>,
        listener: &mut Listener,
    ) -> Result<Event, String> {
        if request.mode == Mode::Ponder && self.ponder_hit.is_none() {
            let Ok(limits) = hits.recv() else { return Ok(conclusion(request, Answer::default())) };
            (request.limits, request.mode) = (limits, Mode::Play);
        }
        // What was said after the last answer is no answer to this request.
        self.lines.try_iter().take(BUFFERED_LINES).for_each(drop);
        let commands = self.driver.start_search(request);
        self.send(&commands);
        let last = self.relay(request, hits.clone(), listener)?;
        // Some protocols let an engine answer before it is wanted.
        while request.mode != Mode::Play && hits.recv().is_ok() && request.mode == Mode::Analyse {}
        Ok(last)
    }

    fn relay(
        &mut self,
        request: &mut RemoteRequest,
        mut hits: Receiver<Limits>,
        listener: &mut Listener,
    ) -> Result<Event, String> {
        let (mut best, mut patience, mut is_stopped) = (None::<Info>, never(), false);
        let most_nodes = request.limits.nodes.filter(|_| !self.driver.counts_nodes());
        loop {
            let mut must_stop = false;
            select! {
                recv(self.lines) -> line => match self.driver.read_reply(&line.map_err(|_| EXITED)?, request) {
                    Some(SearchReply::Info(info)) => {
                        must_stop = most_nodes.is_some_and(|most| info.nodes >= most);
                        if info.rank <= 1 && (best.is_none() || !info.moves.is_empty()) {
                            best = Some(info.clone());
                        }
                        listener(Event::Info(info));
                    }
                    Some(SearchReply::Choice(choice)) => return Ok(conclusion(request, Answer { choice, info: best })),
                    Some(SearchReply::Solution(solution)) => return Ok(Event::Solved(solution)),
                    Some(SearchReply::Refusal(cause)) => return Err(cause),
                    None => {}
                },
                recv(hits) -> hit => match hit {
                    Ok(_) if request.mode == Mode::Ponder => {
                        request.mode = Mode::Play;
                        self.send(self.ponder_hit.as_slice());
                    }
                    Ok(_) => {}
                    Err(_) => (must_stop, hits) = (true, never()),
                },
                recv(patience) -> _ => return Err("the engine did not stop when told to".to_owned()),
                recv(self.shutdown) -> _ => return Err("the engine is no longer wanted".to_owned()),
            }
            if must_stop && !is_stopped {
                self.send(&[self.driver.stop()]);
                (is_stopped, patience) = (true, at(Instant::now() + STOP_PATIENCE));
            }
        }
    }
}

impl Drop for Connection {
    /// Killing `ssh` or `srun` at once would leave the engine behind it to find out by itself.
    fn drop(&mut self) {
        self.send(&["quit"]);
        let deadline = Instant::now() + QUIT_PATIENCE;
        while self.lines.recv_deadline(deadline).is_ok() && Instant::now() < deadline {}
    }
}

/// The last event of a search that ends with `answer`.
pub fn conclusion(request: &RemoteRequest, answer: Answer) -> Event {
    if !request.is_problem {
        return Event::Done(answer);
    }
    let mates = |info: &Info| info.score.mate_plies() == Some(info.moves.len() as i32) && !info.moves.is_empty();
    Event::Solved(answer.info.filter(mates).map_or(Solution::Unknown, |info| Solution::Mate(info.moves)))
}
