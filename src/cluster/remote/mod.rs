//! Any other engine behind the [`Engine`] trait.
//!
//! A `connection` carries the lines, and a `driver` for each protocol makes and reads them.

mod connection;
mod driver;
mod game;
mod hub;
mod uci;
mod xboard;

use std::io;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, never, unbounded};

use super::{arbiter, candidates};
use crate::engine::{Answer, Engine, Event, GameKind, Limits, Listener, Mode, Request, Solution};
use crate::game::{Arbiter, Setup, SetupError};
use crate::options::{Kind, OptionError, Options, same_name};
use crate::protocol::Protocol;
use crate::text;
use connection::Connection;
use driver::{Driver, EngineIdentity, RemoteRequest, RoundTrip};
use game::RemoteGame;

/// Another engine, in a child process.
///
/// If it exits, or does not stop when told to, its search ends with [`Event::Failed`] and no move. It is then
/// started anew, with its options, for the next.
#[derive(Debug)]
pub struct Remote {
    launch: Launch,
    name: String,
    /// The names of its options.
    declared: Vec<String>,
    /// Those of Marid's options that it declares too.
    options: Options,
    /// Each option that has been set, by the engine's name for it.
    assignments: Vec<(String, String)>,
    readiness: Readiness,
    /// There is none while a search has it, or after the engine has failed.
    connection: ConnectionState,
    /// The game of the last search.
    game: Option<RemoteGame>,
    /// The way to the running search, and its thread.
    search: Option<(Sender<Limits>, SearchThread)>,
}

/// A connection, or why there is none.
type ConnectionState = Result<Connection, String>;

/// It hands back what the search has borrowed.
type SearchThread = JoinHandle<(ConnectionState, RemoteGame)>;

/// How to start an engine.
#[derive(Clone, Debug)]
pub(super) struct Launch {
    pub command: Vec<String>,
    pub game: GameKind,
    pub protocol: Protocol,
    /// Closing this ends every wait for the engine.
    pub shutdown: Receiver<()>,
}

/// What the engine needs before it can search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Readiness {
    NeedsGame,
    HasNewOptions,
    Ready,
}

impl Launch {
    fn connect(&self) -> io::Result<(Connection, EngineIdentity)> {
        let driver: Box<dyn Driver> = match self.protocol {
            Protocol::Uci(dialect) => Box::new(dialect),
            Protocol::Hub => Box::<hub::HubDriver>::default(),
            Protocol::Xboard => Box::new(xboard::XboardDriver::new(self.game)),
        };
        Connection::open(&self.command, driver, self.shutdown.clone())
    }
}

impl Remote {
    /// Starts an engine that speaks the usual protocol of `game`.
    pub fn start(command: &str, game: GameKind) -> io::Result<Self> {
        Self::speaking(command, game, game.protocol())
    }

    /// Starts an engine, and waits for its handshake. See [`Process::start`](super::Process::start).
    pub fn speaking(command: &str, game: GameKind, protocol: Protocol) -> io::Result<Self> {
        Self::launch(Launch { command: text::split_command(command), game, protocol, shutdown: never() })
    }

    pub(super) fn launch(launch: Launch) -> io::Result<Self> {
        let (connection, EngineIdentity { name, options: declared }) = launch.connect()?;
        let shared = launch.game.options().into_iter().filter(|spec| declared.iter().any(|name| spec.answers_to(name)));
        Ok(Self {
            name: text::single_line(&name.unwrap_or_else(|| launch.command.join(" "))),
            options: Options::new(shared),
            launch,
            declared,
            assignments: Vec::new(),
            readiness: Readiness::NeedsGame,
            connection: Ok(connection),
            game: None,
            search: None,
        })
    }

    /// The name that it gave itself, or else its command.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Ends any search, and tells why the engine has failed, if it has.
    pub fn check(&mut self) -> Result<(), String> {
        self.stop();
        self.connection.as_ref().map(drop).map_err(String::clone)
    }

    /// Ends any search, and replaces an engine that has failed.
    fn restart_if_failed(&mut self) {
        if self.check().is_err() {
            self.connection =
                self.launch.connect().map(|(connection, _)| connection).map_err(|error| error.to_string());
            self.readiness = Readiness::NeedsGame;
            self.assignments.clone().iter().for_each(|(name, value)| self.send_option(name, value));
        }
    }

    fn send_option(&mut self, name: &str, value: &str) {
        if let Ok(connection) = &mut self.connection {
            let lines = connection.driver.set_option(name, value);
            connection.send(&lines);
        }
        self.readiness = self.readiness.min(Readiness::HasNewOptions);
    }

    fn round_trips(&mut self, make: fn(&mut (dyn Driver + 'static)) -> Vec<RoundTrip>) {
        if let Ok(connection) = &mut self.connection {
            let trips = make(connection.driver.as_mut());
            if let Err(cause) = connection.round_trips(&trips) {
                self.connection = Err(cause.to_owned());
            }
        }
        self.readiness = Readiness::Ready;
    }

    /// Ends any search, and brings the last game up to `setup` if that is where it leads.
    fn game(&mut self, setup: &Setup) -> Result<RemoteGame, SetupError> {
        self.stop();
        let start = Setup { start: setup.start.clone(), moves: Vec::new() };
        let mut game = match self.game.take().filter(|game| game.leads_to(setup)) {
            Some(game) => game,
            None => RemoteGame::new(self.arbiter(&start)?, start),
        };
        game.advance(setup).map(|()| game)
    }

    fn start_search(&mut self, mut request: RemoteRequest, mut listener: Listener) {
        self.prepare();
        let connection = std::mem::replace(&mut self.connection, Err("the search has failed".to_owned()));
        let (sender, hits) = unbounded();
        let thread = thread::spawn(move || {
            let nothing =
                if request.is_problem { Event::Solved(Solution::Unknown) } else { Event::Done(Answer::default()) };
            let mut connection = connection;
            let outcome = connection.as_mut().map_err(|cause| cause.clone());
            match outcome.and_then(|connection| connection.search(&mut request, &hits, &mut listener)) {
                Ok(last) => listener(last),
                Err(cause) => {
                    [Event::Failed(cause.clone()), nothing].into_iter().for_each(listener);
                    connection = Err(cause);
                }
            }
            (connection, request.game)
        });
        self.search = Some((sender, thread));
    }
}

impl Engine for Remote {
    fn options(&self) -> &Options {
        &self.options
    }

    /// Sets any option that the engine declares, whether or not Marid has it.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = self.options.find(name);
        let exact = self.declared.iter().find(|declared| same_name(declared, name));
        let declared =
            exact.or_else(|| self.declared.iter().find(|declared| spec.is_some_and(|spec| spec.answers_to(declared))));
        let declared = declared.ok_or_else(|| OptionError::Unknown(name.to_owned()))?.clone();
        // Other engines know neither our units nor our words for true and false. Any other value is theirs to judge.
        let known = spec.and_then(|spec| Some((spec.kind, spec.kind.parse(value)?)));
        let _ = self.options.set(name, value);
        let value = match known {
            Some((kind @ Kind::Size { .. }, size)) => {
                size.as_spin(kind).map_or(value.to_owned(), |[n, ..]| n.to_string())
            }
            Some((Kind::Switch { .. }, switch)) => switch.to_string(),
            _ => value.to_owned(),
        };
        self.stop();
        // The rules may have changed.
        self.game = None;
        self.send_option(&declared, &value);
        self.assignments.retain(|(name, _)| *name != declared);
        self.assignments.push((declared, value));
        Ok(())
    }

    fn prepare(&mut self) {
        self.restart_if_failed();
        match self.readiness {
            Readiness::NeedsGame => self.round_trips(Driver::new_game),
            Readiness::HasNewOptions => self.round_trips(Driver::get_ready),
            Readiness::Ready => {}
        }
    }

    fn new_game(&mut self) {
        self.readiness = Readiness::NeedsGame;
        self.prepare();
    }

    fn arbiter(&self, setup: &Setup) -> Result<Box<dyn Arbiter>, SetupError> {
        arbiter(self.launch.game, &self.options, setup)
    }

    fn search(&mut self, request: Request, mut listener: Listener) -> Result<(), SetupError> {
        let game = self.game(&request.setup)?;
        let is_restricted = !request.only.is_empty() || !request.excluded.is_empty();
        let moves = is_restricted.then(|| candidates(&request, game.arbiter.as_ref()));
        if moves.as_ref().is_some_and(Vec::is_empty) {
            // An empty list would be taken for all moves.
            listener(Event::Done(Answer::default()));
        } else {
            self.start_search(
                RemoteRequest { game, limits: request.limits, mode: request.mode, moves, is_problem: false },
                listener,
            );
        }
        Ok(())
    }

    fn solve(&mut self, setup: &Setup, time: Option<Duration>, listener: Listener) -> Result<(), SetupError> {
        let (game, limits) = (self.game(setup)?, Limits { move_time: time, ..Limits::default() });
        self.start_search(RemoteRequest { game, limits, mode: Mode::Play, moves: None, is_problem: true }, listener);
        Ok(())
    }

    /// An engine that can ponder keeps the limits that it was given then, as the protocols have it.
    fn ponder_hit(&mut self, limits: &Limits) {
        self.search.iter().for_each(|(hits, _)| _ = hits.send(*limits));
    }

    fn stop(&mut self) {
        if let Some((hits, thread)) = self.search.take() {
            drop(hits);
            // After a panic the connection stays as failed.
            if let Ok((connection, game)) = thread.join() {
                (self.connection, self.game) = (connection, Some(game));
            }
        }
    }
}

impl Drop for Remote {
    fn drop(&mut self) {
        self.stop();
    }
}
