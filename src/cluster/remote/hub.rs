//! Driving a Hub engine.

use super::driver::{Driver, EngineIdentity, RemoteRequest, RoundTrip, SearchReply, before_increment};
use super::game::RemoteGame;
use crate::engine::{Choice, Limits, Mode};
use crate::game::{Notation, Setup};
use crate::protocol::hub::{Command, Go, Level, Reply};

#[derive(Debug, Default)]
pub struct HubDriver {
    /// Whether `init` has come since the last option. It may reload large files, so it is not sent without need.
    is_initialised: bool,
}

fn round_trip(command: &Command, answer: Option<&Reply>) -> RoundTrip {
    RoundTrip { lines: vec![command.to_string()], answer: answer.map(Reply::to_string) }
}

impl Driver for HubDriver {
    fn greeting(&self) -> Vec<String> {
        vec![Command::Greeting.to_string()]
    }

    fn read_handshake(&mut self, line: &str, identity: &mut EngineIdentity, _: &mut Vec<String>) -> bool {
        match Reply::parse(line) {
            Some(Reply::Id { name, version, .. }) => {
                identity.name = Some(version.map_or(name.clone(), |version| format!("{name} {version}")));
            }
            Some(Reply::Parameter(parameter)) => identity.options.push(parameter.name),
            reply => return reply == Some(Reply::Wait),
        }
        false
    }

    fn set_option(&mut self, name: &str, value: &str) -> Vec<String> {
        self.is_initialised = false;
        vec![Command::Set { name: name.to_owned(), value: value.to_owned() }.to_string()]
    }

    fn new_game(&mut self) -> Vec<RoundTrip> {
        let start = [round_trip(&Command::NewGame, None), round_trip(&Command::Ping, Some(&Reply::Pong))];
        self.get_ready().into_iter().chain(start).collect()
    }

    fn get_ready(&mut self) -> Vec<RoundTrip> {
        let is_needed = !std::mem::replace(&mut self.is_initialised, true);
        is_needed.then(|| round_trip(&Command::Init, Some(&Reply::Ready))).into_iter().collect()
    }

    fn start_search(&mut self, request: &mut RemoteRequest) -> Vec<String> {
        let go = match request.mode {
            Mode::Play => Go::Think,
            Mode::Ponder => Go::Ponder,
            Mode::Analyse => Go::Analyse,
        };
        let level = level(&request.limits);
        let RemoteGame { hub_start, setup, .. } = &request.game;
        let position = Setup { start: Some(hub_start.clone()), moves: setup.moves.clone() };
        let only = request.moves.clone().unwrap_or_default();
        [Command::Position(position), Command::Level(level), Command::Go(go, only)].map(|line| line.to_string()).into()
    }

    /// Engines list the men that a move takes in any order, so moves are rewritten.
    fn read_reply(&mut self, line: &str, RemoteRequest { game, .. }: &RemoteRequest) -> Option<SearchReply> {
        match Reply::parse(line)? {
            Reply::Info(mut info) => {
                info.moves = game.arbiter.translate(&info.moves, Notation::Native);
                Some(SearchReply::Info(info))
            }
            Reply::Done { mv, .. } => {
                let own = game.arbiter.translate(mv.as_slice(), Notation::Native).pop();
                Some(SearchReply::Choice(own.or(mv).map_or(Choice::Nothing, Choice::Move)))
            }
            _ => None,
        }
    }

    fn stop(&self) -> &'static str {
        "stop"
    }

    fn ponder_hit(&self, _: &EngineIdentity) -> Option<&'static str> {
        Some("ponder-hit")
    }
}

/// Hub has no byoyomi, so that is given as the time for the move.
fn level(&Limits { depth, nodes, move_time, clock, .. }: &Limits) -> Level {
    let level = Level { depth, nodes, move_time, ..Level::default() };
    match clock {
        Some(clock) if clock.byoyomi.is_zero() => {
            let [time, increment] = before_increment(&clock).map(Some);
            Level { time, increment, moves: clock.moves_to_go, ..level }
        }
        Some(clock) => Level { move_time: Some(clock.byoyomi), ..level },
        None => level,
    }
}
