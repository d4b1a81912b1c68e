//! The Hub front end.

use std::time::Duration;

use super::command_queue::{CommandQueue, Schedule, SearchEffect};
use super::link::{Link, LinkInput};
use super::session::Session;
use super::{AUTHORS, NAME, Settings};
use crate::book::OWN_BOOK;
use crate::engine::{Answer, Choice, Clock, Event, GameKind, Limits, Mode, Request};
use crate::game::Setup;
use crate::options::{Kind, OptionError, Setting, Size, Spec};
use crate::protocol::Protocol;
use crate::protocol::hub::{Command, Go, Level, Parameter, Reply};
use crate::search::HASH;

/// Bots set this to choose among Scan's variants, and must hear if theirs is not played.
const VARIANT: Spec = Setting::<()>::new("Variant", Kind::Choice(&["normal"]), "The rules.").spec;
/// Scan's `tt-size` is the logarithm of a number of entries of this size.
const SCAN_ENTRY_BYTES: u64 = 16;
/// Parameters that mean nothing here, which set-ups made for Scan and lidraughts-bot send all the same.
const IGNORED: [&str; 4] = ["book-ply", "book-margin", "bb-size", "initial-time"];
/// What a move takes until a `level` says otherwise.
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

struct Hub<'a> {
    link: &'a mut Link,
    session: Session,
    /// What to say in the handshake.
    notices: Vec<String>,
    /// None after a bad `pos`, so that no older one is searched in its place.
    game: Option<Setup>,
    /// What the `level` lines since the last `go` add up to, if there were any.
    level: Option<Level>,
    /// Those of the last `go` that had a level.
    limits: Option<Limits>,
    queue: CommandQueue,
}

/// Serves until the GUI leaves, or greets in the protocol that is returned.
pub fn serve(link: &mut Link, settings: &Settings) -> Result<Option<Protocol>, OptionError> {
    let mut session = Session::open(GameKind::spoken_in(Protocol::Hub), &[VARIANT])?;
    let notices = [settings.notices.clone(), session.configure(settings)].concat();
    let game = Some(Setup::default());
    Ok(Hub { link, session, notices, game, level: None, limits: None, queue: CommandQueue::default() }.run())
}

impl Hub<'_> {
    fn run(mut self) -> Option<Protocol> {
        loop {
            match self.link.receive(self.session.events.as_ref()) {
                LinkInput::Event(event) => self.report(event),
                LinkInput::Lost(cause) => self.lose_position(cause),
                LinkInput::Closed => break,
                LinkInput::Line(line) => match (Protocol::detect(&line), Command::parse(&line)) {
                    (Some(other), _) if other != Protocol::Hub => {
                        self.link.put_back([line]);
                        return Some(other);
                    }
                    (_, Some(Command::Quit)) => break,
                    (_, Some(command)) => match self.queue.admit(&line, search_effect(&command)) {
                        Schedule::Now => self.obey(command),
                        Schedule::Later => {}
                        Schedule::AfterStop => self.stop(),
                    },
                    (_, None) => {}
                },
            }
        }
        self.stop();
        None
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Greeting => self.introduce(),
            Command::Set { name, value } => {
                if let Err(error) = self.set(&name, &value) {
                    self.send(&Reply::Error(error.to_string()));
                }
            }
            Command::Init => {
                self.session.engine.prepare();
                self.send(&Reply::Ready);
            }
            Command::NewGame => self.session.new_game(),
            Command::Position(setup) => match self.session.engine.arbiter(&setup) {
                Ok(_) => self.game = Some(setup),
                Err(error) => self.lose_position(error.to_string()),
            },
            Command::Level(level) => self.level = Some(level.or(self.level.unwrap_or_default())),
            Command::Go(go, only) => self.go(go, only),
            Command::PonderHit => self.queue.ponder_hit(&mut self.session, |limits| limits),
            Command::Stop => self.stop(),
            Command::Ping => self.send(&Reply::Pong),
            Command::Quit => {}
        }
    }

    fn send(&mut self, reply: &Reply) {
        self.link.send(&reply.to_string());
    }

    fn introduce(&mut self) {
        let (name, version) = NAME.split_once(' ').unwrap_or((NAME, ""));
        self.send(&Reply::Id { name: name.into(), version: Some(version.into()), author: Some(AUTHORS.into()) });
        for parameter in self.session.all_options().filter_map(|(spec, value)| Parameter::of(spec, value)) {
            self.link.send(&Reply::Parameter(parameter).to_string());
        }
        std::mem::take(&mut self.notices).into_iter().for_each(|notice| self.send(&Reply::Remark(notice)));
        self.send(&Reply::Wait);
    }

    /// Scan's names are understood too.
    fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        match (name, value.parse::<u8>()) {
            ("book", _) => self.session.set(OWN_BOOK.spec.name, value),
            ("tt-size", Ok(bits @ ..48)) => {
                self.session.set(HASH.spec.name, &Size(SCAN_ENTRY_BYTES << bits).to_string())
            }
            _ if IGNORED.contains(&name) => Ok(()),
            _ => self.session.set(name, value),
        }
    }

    fn lose_position(&mut self, cause: String) {
        self.game = None;
        self.send(&Reply::Error(cause));
    }

    fn go(&mut self, go: Go, only: Vec<String>) {
        self.limits = self.level.take().as_ref().map(limits).or(self.limits);
        let move_time = Some(DEFAULT_MOVE_TIME).filter(|_| go != Go::Analyse);
        let limits = self.limits.unwrap_or(Limits { move_time, ..Limits::default() });
        // An analysis with a limit ends by itself: the GUI waits for that, and sends no `stop`.
        let mode = match go {
            Go::Ponder => Mode::Ponder,
            Go::Analyse if limits == Limits::default() => Mode::Analyse,
            Go::Analyse | Go::Think => Mode::Play,
        };
        let request = |setup| Request { setup, limits, mode, only, is_game: go != Go::Analyse, ..Request::default() };
        if self.game.clone().is_some_and(|setup| self.session.search(request(setup)).is_ok()) {
            self.queue.running = Some((mode, limits));
        } else {
            self.send(&Reply::Error("there is no position to search".to_owned()));
            self.report(Event::Done(Answer::default()));
        }
    }

    fn stop(&mut self) {
        self.session.finish().into_iter().for_each(|event| self.report(event));
    }

    fn report(&mut self, event: Event) {
        match event {
            // Hub shows one line of thought, and has none for a game that is over.
            Event::Info(info) if info.rank == 1 && !info.moves.is_empty() => self.send(&Reply::Info(info)),
            Event::Message(message) | Event::Failed(message) => self.send(&Reply::Remark(message)),
            Event::Done(answer) => {
                let ponder = answer.expected_reply().cloned();
                let mv = if let Choice::Move(mv) = answer.choice { Some(mv) } else { None };
                self.send(&Reply::Done { mv, ponder });
                self.queue.conclude(&mut self.session, self.link);
            }
            _ => {}
        }
    }
}

fn limits(level: &Level) -> Limits {
    let increment = level.increment.unwrap_or_default();
    let clock = level.time.or(level.increment.map(|_| Duration::ZERO)).map(|time| Clock {
        remaining: time + increment,
        increment,
        moves_to_go: level.moves,
        ..Clock::default()
    });
    Limits { depth: level.depth, nodes: level.nodes, move_time: level.move_time, clock, ..Limits::default() }
}

fn search_effect(command: &Command) -> SearchEffect {
    match command {
        Command::Ping => SearchEffect::None,
        Command::Stop => SearchEffect::Stop,
        Command::PonderHit => SearchEffect::PonderHit,
        Command::Go(..) => SearchEffect::Go,
        Command::NewGame => SearchEffect::NewGame,
        _ => SearchEffect::Change,
    }
}
