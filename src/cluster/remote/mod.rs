//! Any UCI or USI engine behind the [`Engine`] trait.

mod connection;
mod go;

use std::io;
use std::time::Duration;

use crate::engine::{Engine, GameKind, Limits, Listener, Request, with_game};
use crate::game::{Arbiter, Game, Line, Setup, SetupError};
use crate::options::{FromOptions, Kind, OptionError, Options, same_name};
use connection::{Connection, Question};

/// Another engine, in a child process.
///
/// If it exits, or does not stop when told to, its search ends with a message and no move. It is then started anew,
/// with its options, for the next.
#[derive(Debug)]
pub struct Remote {
    command: String,
    game: GameKind,
    /// Those of Marid's options that it declares too.
    options: Options,
    /// Each option that has been set, by the engine's name for it, with its `setoption` line.
    assignments: Vec<(String, String)>,
    connection: Connection,
}

impl Remote {
    /// Starts an engine for `game`, and waits for its handshake. See [`Process::start`](super::Process::start).
    pub fn start(command: &str, game: GameKind) -> io::Result<Self> {
        let connection = Connection::open(command, game.dialect())?;
        let shared =
            game.options().into_iter().filter(|spec| connection.declared.iter().any(|name| spec.answers_to(name)));
        let options = Options::new(shared);
        Ok(Self { command: command.to_owned(), game, options, assignments: Vec::new(), connection })
    }

    /// The name that it gave itself, or else its command.
    pub fn name(&self) -> &str {
        self.connection.name.as_ref().unwrap_or(&self.command)
    }

    /// Ends any search, and replaces an engine that has failed.
    fn settle(&mut self) {
        self.connection.stop();
        if self.connection.has_failed()
            && let Ok(connection) = Connection::open(&self.command, self.game.dialect())
        {
            self.connection = connection;
            self.assignments.iter().for_each(|(_, line)| self.connection.send(&[line]));
            self.connection.new_game();
        }
    }

    fn ask(&mut self, setup: &Setup, go: &str, question: Question, listener: Listener) {
        self.settle();
        self.connection.ask(&[&self.game.dialect().position(setup), go], question, listener);
    }
}

impl Engine for Remote {
    fn options(&self) -> &Options {
        &self.options
    }

    /// Sets any option that the engine declares, whether or not Marid has it.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        let spec = self.options.find(name);
        let declared = self.connection.declared.iter();
        let exact = declared.clone().find(|declared| same_name(declared, name));
        let declared =
            exact.or_else(|| declared.clone().find(|declared| spec.is_some_and(|spec| spec.answers_to(declared))));
        let declared = declared.ok_or_else(|| OptionError::Unknown(name.to_owned()))?.clone();
        // Other engines know neither our units nor our words for true and false. Any other value is theirs to judge.
        let known = spec.and_then(|spec| Some((spec.kind, spec.kind.parse(value)?)));
        let value = match known {
            Some((kind @ Kind::Size { .. }, size)) => {
                size.as_spin(kind).map_or(value.to_owned(), |[n, ..]| n.to_string())
            }
            Some((Kind::Switch { .. }, switch)) => switch.to_string(),
            _ => value.to_owned(),
        };
        let _ = self.options.set(name, &value);
        let line = format!("setoption name {declared}{}{value}", if value.is_empty() { "" } else { " value " });
        self.settle();
        self.connection.send(&[&line]);
        self.assignments.retain(|(name, _)| *name != declared);
        self.assignments.push((declared, line));
        Ok(())
    }

    fn new_game(&mut self) {
        self.settle();
        self.connection.new_game();
    }

    fn arbiter(&self, setup: &Setup) -> Result<Box<dyn Arbiter>, SetupError> {
        with_game!(self.game, G => {
            Ok(Box::new(Line::<G>::from_setup(setup, <G as Game>::Rules::from_options(&self.options))?))
        })
    }

    fn search(&mut self, request: Request, listener: Listener) -> Result<(), SetupError> {
        let arbiter = self.arbiter(&request.setup)?;
        let go = go::search(&request, arbiter.as_ref(), self.game.dialect());
        self.ask(&arbiter.setup(), &go, Question::Move, listener);
        Ok(())
    }

    fn solve(&mut self, setup: &Setup, time: Option<Duration>, listener: Listener) -> Result<(), SetupError> {
        let setup = self.arbiter(setup)?.setup();
        self.ask(&setup, &go::solve(time, self.game.dialect()), Question::Mate, listener);
        Ok(())
    }

    /// The protocols have the engine keep the limits that it was given when it started to ponder.
    fn ponder_hit(&mut self, _: &Limits) {
        self.connection.send(&["ponderhit"]);
    }

    fn stop(&mut self) {
        self.connection.stop();
    }
}
