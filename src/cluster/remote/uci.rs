//! Driving a UCI or USI engine.

use super::driver::{Driver, EngineIdentity, RemoteRequest, RoundTrip, SearchReply, before_increment};
use crate::engine::{Choice, Clock, Limits, Mode, Solution};
use crate::protocol::uci::{Dialect, Reply};

impl Driver for Dialect {
    fn greeting(&self) -> Vec<String> {
        vec![Dialect::greeting(*self).to_owned()]
    }

    fn read_handshake(&mut self, line: &str, identity: &mut EngineIdentity, _: &mut Vec<String>) -> bool {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(name) = line.strip_prefix("id name ") {
            identity.name = Some(name.to_owned());
        } else if let Some((name, _)) = line.strip_prefix("option name ").and_then(|rest| rest.split_once(" type ")) {
            identity.options.push(name.to_owned());
        }
        let is_last = line == self.pick("uciok", "usiok");
        // Every USI engine takes this option, whether or not it declares it.
        if is_last
            && *self == Self::Usi
            && !identity.options.iter().any(|name| name.trim_start_matches("USI_") == "Hash")
        {
            identity.options.push("USI_Hash".to_owned());
        }
        is_last
    }

    fn set_option(&mut self, name: &str, value: &str) -> Vec<String> {
        vec![format!("setoption name {name}{}{value}", if value.is_empty() { "" } else { " value " })]
    }

    fn new_game(&mut self) -> Vec<RoundTrip> {
        // USI wants the engine ready before a game starts, and many USI engines clear their tables only then.
        let mut trips = self.get_ready();
        trips.push(RoundTrip::new(self.pick("ucinewgame", "usinewgame"), None));
        if *self == Self::Uci {
            trips.extend(self.get_ready());
        }
        trips
    }

    fn get_ready(&mut self) -> Vec<RoundTrip> {
        vec![RoundTrip::new("isready", Some("readyok"))]
    }

    fn start_search(&mut self, request: &mut RemoteRequest) -> Vec<String> {
        let go = match request.limits.move_time {
            // UCI has no command for a mate problem, so there an ordinary search stands in.
            _ if !request.is_problem || *self == Self::Uci => go(request, *self),
            Some(time) => format!("go mate {}", time.as_millis().max(1)),
            None => "go mate infinite".to_owned(),
        };
        vec![self.position(&request.game.setup), go]
    }

    fn read_reply(&mut self, line: &str, request: &RemoteRequest) -> Option<SearchReply> {
        match Reply::parse(line, *self) {
            Reply::Info(info) => Some(SearchReply::Info(info)),
            Reply::BestMove(text) => Some(SearchReply::Choice(choice(text))),
            Reply::Other => line.strip_prefix("checkmate ").filter(|_| request.is_problem).map(solution),
        }
    }

    fn stop(&self) -> &'static str {
        "stop"
    }

    /// An engine that does not declare the option may abort on `go ponder`, as GPS Shogi does.
    fn ponder_hit(&self, identity: &EngineIdentity) -> Option<&'static str> {
        identity.options.iter().any(|name| name.trim_start_matches("USI_") == "Ponder").then_some("ponderhit")
    }
}

fn go(request: &RemoteRequest, dialect: Dialect) -> String {
    let Limits { depth, nodes, mate, move_time, clock } = request.limits;
    // USI has no `movetime`; byoyomi alone means the same.
    let byoyomi = move_time.filter(|_| dialect == Dialect::Usi).map(|byoyomi| Clock { byoyomi, ..Clock::default() });
    let words = [
        Some("go".to_owned()),
        (request.mode == Mode::Ponder).then(|| "ponder".to_owned()),
        request.is_endless().then(|| "infinite".to_owned()),
        depth.map(|depth| format!("depth {depth}")),
        nodes.map(|nodes| format!("nodes {nodes}")),
        mate.filter(|_| dialect == Dialect::Uci).map(|moves| format!("mate {moves}")),
        move_time.filter(|_| dialect == Dialect::Uci).map(|time| format!("movetime {}", time.as_millis().max(1))),
        clock.or(byoyomi).map(|clock| clocks(&clock, dialect)),
        request.moves.as_ref().map(|moves| format!("searchmoves {}", moves.join(" "))),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// Only the mover's clock is known, so both sides are given it.
fn clocks(clock: &Clock, dialect: Dialect) -> String {
    let times = dialect.pick([clock.remaining, clock.increment], before_increment(clock));
    let [time, increment] = times.map(|time| time.as_millis());
    let extra = match dialect {
        Dialect::Usi if increment == 0 => format!("byoyomi {}", clock.byoyomi.as_millis()),
        _ => format!("binc {increment} winc {increment}"),
    };
    let moves = clock.moves_to_go.map(|moves| format!(" movestogo {moves}")).unwrap_or_default();
    format!("btime {time} wtime {time} {extra}{moves}")
}

fn choice(best_move: String) -> Choice {
    match best_move.as_str() {
        "win" => Choice::Declare,
        "resign" => Choice::Resign,
        "" | "0000" | "(none)" | "none" => Choice::Nothing,
        _ => Choice::Move(best_move),
    }
}

fn solution(verdict: &str) -> SearchReply {
    SearchReply::Solution(match verdict.trim() {
        "nomate" => Solution::NoMate,
        "timeout" | "notimplemented" => Solution::Unknown,
        moves => Solution::Mate(moves.split_whitespace().map(str::to_owned).collect()),
    })
}
