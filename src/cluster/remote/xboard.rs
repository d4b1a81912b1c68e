//! Driving an engine by version 2 of the XBoard protocol.
//!
//! Such an engine keeps the game. It is held in force mode, and told only the moves that it lacks. It ponders only by
//! its own choice, which is turned off, and it cannot be held to some of the moves.

use std::collections::HashMap;
use std::time::Duration;

use super::driver::{Driver, EngineIdentity, RemoteRequest, RoundTrip, SearchReply};
use super::game::RemoteGame;
use crate::chess::CHESS960;
use crate::cluster::arbiter;
use crate::engine::{Choice, Clock, GameKind, Limits, THREADS};
use crate::game::{Arbiter, Notation, Outcome, Setup, Side};
use crate::options::Options;
use crate::protocol::xboard::{self, Reply};
use crate::search::HASH;

/// The time for a search that has no limit of time. More would overflow the milliseconds of some engines.
const ENDLESS: Duration = Duration::from_hours(24);
/// The features that are understood. The engine is told that any other is rejected.
const ACCEPTED: [&str; 17] = [
    "done", "myname", "variants", "option", "ping", "setboard", "usermove", "time", "memory", "smp", "egt", "sigint",
    "sigterm", "colors", "debug", "draw", "analyze",
];

#[derive(Debug)]
pub struct XboardDriver {
    game: GameKind,
    features: HashMap<String, String>,
    /// The options that take 0 and 1.
    switches: Vec<String>,
    is_chess960: bool,
    /// The game on the engine's board. None stands for the usual start, just after `new`.
    board: Option<Setup>,
    /// The commands that last set the depth and the time control.
    control: Vec<String>,
    pings: u64,
}

impl XboardDriver {
    pub fn new(game: GameKind) -> Self {
        let (features, switches, control) = Default::default();
        Self { game, features, switches, is_chess960: false, board: None, control, pings: 0 }
    }

    fn has(&self, feature: &str) -> bool {
        self.features.get(feature).is_some_and(|value| value == "1")
    }

    /// The option that a feature declares, or stands for.
    fn option_of(&mut self, feature: &str, value: &str) -> Option<String> {
        let option = match (feature, value) {
            ("memory", "1") => HASH.spec.name,
            ("smp", "1") => THREADS.spec.name,
            ("variants", _) if value.contains("fischerandom") => CHESS960.spec.name,
            ("egt", _) if value.contains("syzygy") => "SyzygyPath",
            ("option", _) => {
                let (name, control) = value.split_once(" -")?;
                self.switches.extend(control.starts_with("check").then(|| name.to_owned()));
                name
            }
            _ => return None,
        };
        Some(option.to_owned())
    }

    fn reset(&mut self) -> Vec<String> {
        (self.board, self.control) = (None, Vec::new());
        let other_game = (self.game != GameKind::Chess).then(|| self.game.name());
        let variant = other_game.or(self.is_chess960.then_some("fischerandom"));
        let commands = ["force", "easy", "post"].map(str::to_owned);
        ["new".to_owned()].into_iter().chain(variant.map(|name| format!("variant {name}"))).chain(commands).collect()
    }

    /// Brings the engine's board to the end of `game`.
    fn catch_up(&mut self, RemoteGame { arbiter: game, setup, .. }: &mut RemoteGame) -> Vec<String> {
        let leads_here = |board: &Setup| board.start == setup.start && setup.moves.starts_with(&board.moves);
        let mut lines = match &self.board {
            Some(board) if !leads_here(board) => self.reset(),
            _ => vec!["force".to_owned()],
        };
        let known = self.board.as_ref().map_or(0, |board| board.moves.len());
        let missing = &setup.moves[known..];
        missing.iter().for_each(|_| _ = game.undo());
        let usual = arbiter(self.game, &Options::default(), &Setup::default()).ok().and_then(|game| game.setup().start);
        if self.board.is_none() && (setup.start != usual || self.is_chess960) {
            lines.extend(self.set_board(game.as_ref()));
        }
        lines.extend(game.translate(missing, Notation::Xboard).iter().map(|mv| self.user_move(mv)));
        missing.iter().for_each(|mv| _ = game.play(mv));
        self.board = Some(setup.clone());
        lines
    }

    fn user_move(&self, mv: &str) -> String {
        format!("{}{mv}", if self.has("usermove") { "usermove " } else { "" })
    }

    fn set_board(&self, game: &dyn Arbiter) -> Vec<String> {
        let fen = game.write_position(Notation::Xboard);
        if self.has("setboard") {
            return vec![format!("setboard {fen}")];
        }
        // `edit` leaves the turn alone, so White first makes a move if Black is to have it.
        let turn = (game.mover() == Side::Second).then(|| self.user_move("a2a3"));
        turn.into_iter().chain(xboard::edit(&fen)).collect()
    }

    /// The limits of a search. A time control is sent once, as an engine counts its moves from there.
    fn limit(&mut self, limits: &Limits) -> Vec<String> {
        let per_move = |time: Duration| (format!("st {}", time.as_secs_f64().ceil().max(1.0)), time);
        let (control, time) = match limits.clock {
            Some(Clock { remaining: Duration::ZERO, byoyomi, .. }) if !byoyomi.is_zero() => per_move(byoyomi),
            Some(clock) => {
                let (moves, seconds) = (clock.moves_to_go.unwrap_or(0), clock.remaining.as_secs().max(1));
                let increment = clock.increment.as_secs_f64();
                let level = format!("level {moves} {}:{:02} {increment}", seconds / 60, seconds % 60);
                let sent = self.control.first().filter(|sent| sent.starts_with("level"));
                (sent.cloned().unwrap_or(level), clock.remaining + clock.byoyomi)
            }
            None => per_move(limits.move_time.unwrap_or(ENDLESS)),
        };
        // Only `new` takes a limit of depth away, so a large one stands in.
        let depth = limits.depth.or((self.control.len() > 1).then_some(crate::search::MAX_DEPTH));
        let control: Vec<_> = [control].into_iter().chain(depth.map(|depth| format!("sd {depth}"))).collect();
        let mut lines = if control == self.control { Vec::new() } else { control.clone() };
        self.control = control;
        if self.features.get("time").is_none_or(|value| value != "0") {
            lines.extend(["time", "otim"].map(|command| format!("{command} {}", time.as_millis() / 10)));
        }
        lines
    }
}

impl Driver for XboardDriver {
    fn greeting(&self) -> Vec<String> {
        ["xboard", "protover 2"].map(str::to_owned).to_vec()
    }

    fn read_handshake(&mut self, line: &str, identity: &mut EngineIdentity, replies: &mut Vec<String>) -> bool {
        let Reply::Features(features) = Reply::parse(line) else { return false };
        for (feature, value) in features {
            replies.push(format!("{} {feature}", if ACCEPTED.contains(&feature) { "accepted" } else { "rejected" }));
            identity.options.extend(self.option_of(feature, value));
            self.features.insert(feature.to_owned(), value.to_owned());
        }
        identity.name = self.features.get("myname").cloned();
        self.has("done")
    }

    fn set_option(&mut self, name: &str, value: &str) -> Vec<String> {
        if name == CHESS960.spec.name {
            self.is_chess960 = value == "true";
            return self.reset();
        }
        vec![match value {
            _ if name == HASH.spec.name && self.has("memory") => format!("memory {value}"),
            _ if name == THREADS.spec.name && self.has("smp") => format!("cores {value}"),
            _ if name == "SyzygyPath" && self.features.contains_key("egt") => format!("egtpath syzygy {value}"),
            "" => format!("option {name}"),
            "true" | "false" if self.switches.iter().any(|switch| switch == name) => {
                format!("option {name}={}", u8::from(value == "true"))
            }
            _ => format!("option {name}={value}"),
        }]
    }

    fn new_game(&mut self) -> Vec<RoundTrip> {
        [RoundTrip { lines: self.reset(), answer: None }].into_iter().chain(self.get_ready()).collect()
    }

    fn get_ready(&mut self) -> Vec<RoundTrip> {
        self.pings += 1;
        let (ping, pong) = (format!("ping {}", self.pings), format!("pong {}", self.pings));
        self.has("ping").then(|| RoundTrip::new(&ping, Some(&pong))).into_iter().collect()
    }

    fn start_search(&mut self, request: &mut RemoteRequest) -> Vec<String> {
        [self.catch_up(&mut request.game), self.limit(&request.limits), vec!["go".to_owned()]].concat()
    }

    fn read_reply(&mut self, line: &str, request: &RemoteRequest) -> Option<SearchReply> {
        let game = &request.game.arbiter;
        Some(match Reply::parse(line) {
            Reply::Thinking(mut info) => {
                info.moves = game.translate(&info.moves, Notation::Native);
                SearchReply::Info(info)
            }
            Reply::Move(text) => {
                let mv = game.translate(&[text.to_owned()], Notation::Native).pop().unwrap_or(text.to_owned());
                self.board.iter_mut().for_each(|board| board.moves.push(mv.clone()));
                SearchReply::Choice(Choice::Move(mv))
            }
            Reply::Result(result) => SearchReply::Choice(match result.relative_to(game.mover()) {
                Outcome::Win => Choice::Declare,
                Outcome::Draw => Choice::Nothing,
                Outcome::Loss => Choice::Resign,
            }),
            Reply::Resign => SearchReply::Choice(Choice::Resign),
            Reply::Illegal => SearchReply::Refusal(format!("the engine says: {line}")),
            Reply::Features(_) | Reply::Other => return None,
        })
    }

    fn stop(&self) -> &'static str {
        "?"
    }

    fn ponder_hit(&self, _: &EngineIdentity) -> Option<&'static str> {
        None
    }

    fn counts_nodes(&self) -> bool {
        false
    }
}
