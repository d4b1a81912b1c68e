//! The UCI and USI front end.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use super::command_queue::{CommandQueue, Schedule, SearchEffect};
use super::link::{Link, LinkInput};
use super::options::SHOW_WDL;
use super::session::Session;
use super::{AUTHORS, NAME, Settings};
use crate::engine::{Answer, Choice, Clock, Event, GameKind, Info, Limits, Mode, Request, Solution};
use crate::game::{Arbiter, MAX_PERFT_DEPTH, Ply, Setup};
use crate::options::{OptionError, Spec};
use crate::protocol::Protocol;
use crate::protocol::uci::{self, Command, Dialect, Go, GoMate};
use crate::search::{BYOYOMI_MARGIN, usable_byoyomi};

pub const OPTIONS: &[Spec] = &[SHOW_WDL.spec, BYOYOMI_MARGIN.spec];

/// A script that pipes in `go perft` and then quits still gets its count, if that takes no longer than this.
const PERFT_GRACE: Duration = Duration::from_secs(2);

struct Uci<'a> {
    link: &'a mut Link,
    dialect: Dialect,
    session: Session,
    /// What to say after the handshake.
    notices: Vec<String>,
    /// None after a bad `position`, so that no older one is searched in its place.
    game: Option<Box<dyn Arbiter>>,
    queue: CommandQueue,
}

/// Serves until the GUI leaves, or greets in the protocol that is returned.
pub fn serve(link: &mut Link, settings: &Settings, dialect: Dialect) -> Result<Option<Protocol>, OptionError> {
    let game = GameKind::spoken_in(Protocol::Uci(dialect));
    let mut session = Session::open(game, dialect.pick(&[SHOW_WDL.spec], &[BYOYOMI_MARGIN.spec]))?;
    let notices = [settings.notices.clone(), session.configure(settings)].concat();
    let game = session.engine.arbiter(&Setup::default()).ok();
    Ok(Uci { link, dialect, session, notices, game, queue: CommandQueue::default() }.run())
}

impl Uci<'_> {
    fn run(mut self) -> Option<Protocol> {
        loop {
            match self.link.receive(self.session.events.as_ref()) {
                LinkInput::Event(event) => self.report(event),
                LinkInput::Lost(cause) => self.lose_position(&cause),
                LinkInput::Closed => break,
                LinkInput::Line(line) => match (Protocol::detect(&line), Command::parse(&line, self.dialect)) {
                    (Some(other), _) if other != Protocol::Uci(self.dialect) => {
                        self.link.put_back([line]);
                        return Some(other);
                    }
                    (_, Some(Command::Quit)) => break,
                    (_, Some(command)) => match self.queue.admit(&line, search_effect(&command)) {
                        Schedule::Now => self.obey(command),
                        Schedule::Later => {}
                        Schedule::AfterStop => self.stop(),
                    },
                    (_, None) if line.is_empty() => {}
                    (_, None) => self.say(&format!("unknown command: {line}")),
                },
            }
        }
        self.stop();
        None
    }

    fn obey(&mut self, command: Command) {
        match command {
            Command::Greeting => self.introduce(),
            Command::IsReady => self.get_ready(),
            Command::SetOption { name, value } => {
                if let Err(error) = self.session.set(&name, &value) {
                    self.say(&error.to_string());
                }
            }
            Command::NewGame => self.session.new_game(),
            Command::Position(setup) => {
                match setup.and_then(|setup| self.session.engine.arbiter(&setup).map_err(|error| error.to_string())) {
                    Ok(game) => self.game = Some(game),
                    Err(cause) => self.lose_position(&cause),
                }
            }
            Command::Go(go) => self.go(go),
            Command::PonderHit(go) => self.ponder_hit(&go),
            Command::Stop => self.stop(),
            Command::GameOver(result) => {
                self.stop();
                self.session.engine.game_over(result, None);
            }
            Command::Ignored | Command::Quit => {}
        }
    }

    fn introduce(&mut self) {
        self.link.send(&format!("id name {NAME}"));
        self.link.send(&format!("id author {AUTHORS}"));
        for (spec, value) in self.session.all_options() {
            self.link.send(&uci::declare(spec, value, self.dialect));
        }
        std::mem::take(&mut self.notices).iter().for_each(|notice| self.say(notice));
        self.link.send(&format!("{}ok", self.dialect.greeting()));
    }

    fn get_ready(&mut self) {
        if self.queue.running.is_none() {
            self.session.engine.prepare();
        }
        self.link.send("readyok");
    }

    fn say(&mut self, message: &str) {
        self.link.send(&uci::message(message, self.dialect));
    }

    fn lose_position(&mut self, cause: &str) {
        self.game = None;
        self.say(cause);
    }

    fn go(&mut self, go: Go) {
        if !go.ignored.is_empty() {
            self.say(&format!("go ignores: {}", go.ignored.join(" ")));
        }
        if let Some(depth) = go.perft {
            return self.perft(depth);
        }
        let limits = self.limits(&go);
        let mode = if go.ponder {
            Mode::Ponder
        } else if go.infinite {
            Mode::Analyse
        } else {
            Mode::Play
        };
        let started = match (self.game.as_ref().map(|game| game.setup()), go.mate) {
            (Some(setup), Some(GoMate::Problem(time))) => self.session.solve(&setup, time).is_ok(),
            (Some(setup), _) => self
                .session
                .search(Request {
                    setup,
                    limits,
                    mode,
                    only: go.search_moves,
                    excluded: go.exclude_moves,
                    is_game: true,
                })
                .is_ok(),
            (None, _) => false,
        };
        if started {
            self.queue.running = Some((mode, limits));
        } else {
            self.say("there is no position to search");
            let is_problem = matches!(go.mate, Some(GoMate::Problem(_)));
            self.report(if is_problem { Event::Solved(Solution::Unknown) } else { Event::Done(Answer::default()) });
        }
    }

    fn limits(&self, go: &Go) -> Limits {
        let (mate, problem_time) = match go.mate {
            Some(GoMate::Moves(moves)) => (Some(moves), None),
            Some(GoMate::Problem(time)) => (None, time),
            None => (None, None),
        };
        Limits {
            depth: go.depth,
            nodes: go.nodes,
            mate,
            move_time: go.move_time.or(problem_time),
            clock: self.clock(go),
        }
    }

    fn clock(&self, go: &Go) -> Option<Clock> {
        let mover = self.game.as_ref()?.mover();
        let (increment, byoyomi) = (go.increments[mover], go.byoyomi);
        // A GUI that sends only the opponent's clock still expects an answer.
        let time = go.times[mover].or(go.times[!mover]).or(increment.or(byoyomi).map(|_| Duration::ZERO))?;
        let increment = increment.unwrap_or_default();
        // In USI the increment is added before the move. ShogiHome takes it off the clock, even to below zero.
        let remaining = self.dialect.pick(time, (time + increment).saturating_sub(go.overdrafts[mover]));
        let byoyomi = byoyomi.unwrap_or_default();
        let byoyomi = self.dialect.pick(byoyomi, usable_byoyomi(byoyomi, &self.session.options));
        Some(Clock { remaining, increment, byoyomi, moves_to_go: go.moves_to_go })
    }

    fn ponder_hit(&mut self, go: &Go) {
        let clock = self.clock(go);
        self.queue.ponder_hit(&mut self.session, |limits| Limits { clock: clock.or(limits.clock), ..limits });
    }

    fn stop(&mut self) {
        // The GUI throws away the answer to a ponder search that it stops.
        let is_discarded = self.queue.is_running(Mode::Ponder);
        for event in self.session.finish() {
            match event {
                Event::Done(answer) if is_discarded => self.answer(&answer, false),
                _ => self.report(event),
            }
        }
    }

    fn perft(&mut self, depth: Ply) {
        let Some(game) = self.game.as_ref().filter(|_| (1..=MAX_PERFT_DEPTH).contains(&depth)) else {
            return self.say(&format!("perft needs a position, and a depth from 1 to {MAX_PERFT_DEPTH}"));
        };
        let (link, started) = (RefCell::new(&mut *self.link), Instant::now());
        let is_coming = |line| link.borrow_mut().has_coming(line);
        let Some(counts) =
            game.divide(depth, &|| is_coming("stop") || (is_coming("quit") && started.elapsed() > PERFT_GRACE))
        else {
            return self.say("perft was stopped");
        };
        counts.iter().for_each(|(mv, count)| self.link.send(&format!("{mv}: {count}")));
        self.link.send("");
        self.link.send(&format!("Nodes searched: {}", counts.iter().map(|(_, count)| count).sum::<u64>()));
    }

    fn report(&mut self, event: Event) {
        match event {
            Event::Info(info) => {
                // Neither protocol has a word for them.
                if info.expansions > 0 && info.rank == 1 {
                    self.link.send(&format!("info string expansions {}", info.expansions));
                }
                let chances = info.chances.filter(|_| self.session.options.get(&SHOW_WDL));
                self.link.send(&Info { chances, ..info }.write(self.dialect));
            }
            Event::CurrentMove { depth, mv, number } => {
                let number = self.dialect.pick(format!(" currmovenumber {number}"), String::new());
                self.link.send(&format!("info depth {depth} currmove {mv}{number}"));
            }
            Event::Progress { nodes, time } => {
                let speed = Info { nodes, time, ..Info::default() }.speed();
                self.link.send(&format!("info nodes {nodes} nps {speed} time {}", time.as_millis()));
            }
            Event::Message(message) | Event::Failed(message) => self.say(&message),
            Event::Done(answer) => {
                let resigns = self.queue.is_running(Mode::Play) && self.session.should_resign(&answer);
                self.answer(&answer, resigns);
            }
            Event::Solved(solution) => self.conclude(&match solution {
                Solution::Mate(moves) => format!("checkmate {}", moves.join(" ")),
                Solution::NoMate => "checkmate nomate".to_owned(),
                Solution::Unknown => "checkmate timeout".to_owned(),
            }),
        }
    }

    fn answer(&mut self, answer: &Answer, resigns: bool) {
        if resigns && self.dialect == Dialect::Uci {
            self.say("resign");
        }
        let choice = match (&answer.choice, answer.expected_reply()) {
            (Choice::Declare, _) => "win".to_owned(),
            (Choice::Nothing | Choice::Resign, _) => self.dialect.pick("0000", "resign").to_owned(),
            _ if resigns && self.dialect == Dialect::Usi => "resign".to_owned(),
            (Choice::Move(mv), Some(reply)) => format!("{mv} ponder {reply}"),
            (Choice::Move(mv), None) => mv.clone(),
        };
        self.conclude(&format!("bestmove {choice}"));
    }

    /// Sends a search's last line.
    fn conclude(&mut self, line: &str) {
        self.link.send(line);
        self.queue.conclude(&mut self.session, self.link);
    }
}

fn search_effect(command: &Command) -> SearchEffect {
    match command {
        Command::IsReady | Command::Ignored => SearchEffect::None,
        Command::Stop | Command::GameOver(_) => SearchEffect::Stop,
        Command::PonderHit(_) => SearchEffect::PonderHit,
        Command::Go(_) => SearchEffect::Go,
        Command::NewGame => SearchEffect::NewGame,
        _ => SearchEffect::Change,
    }
}
