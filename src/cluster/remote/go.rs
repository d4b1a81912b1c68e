//! Writing `go`.

use std::time::Duration;

use crate::engine::{Clock, Limits, Mode, Request};
use crate::game::{Arbiter, Notation};
use crate::protocol::uci::Dialect;

/// The command for a search of the position that `arbiter` has.
pub fn search(request: &Request, arbiter: &dyn Arbiter, dialect: Dialect) -> String {
    let Limits { depth, nodes, mate, move_time, clock } = request.limits;
    // USI has no `movetime`; byoyomi alone means the same.
    let byoyomi = move_time.filter(|_| dialect == Dialect::Usi).map(|byoyomi| Clock { byoyomi, ..Clock::default() });
    let words = [
        Some("go".to_owned()),
        (request.mode == Mode::Ponder).then(|| "ponder".to_owned()),
        (request.mode == Mode::Analyse || request.limits == Limits::default()).then(|| "infinite".to_owned()),
        depth.map(|depth| format!("depth {depth}")),
        nodes.map(|nodes| format!("nodes {nodes}")),
        mate.filter(|_| dialect == Dialect::Uci).map(|moves| format!("mate {moves}")),
        move_time.filter(|_| dialect == Dialect::Uci).map(|time| format!("movetime {}", time.as_millis().max(1))),
        clock.or(byoyomi).map(|clock| clocks(&clock, dialect)),
        search_moves(request, arbiter),
    ];
    words.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// The command for a mate problem. UCI has none, so there an ordinary search stands in.
pub fn solve(time: Option<Duration>, dialect: Dialect) -> String {
    match time.map(|time| time.as_millis().max(1)) {
        Some(time) => format!("go {} {time}", dialect.pick("movetime", "mate")),
        None => format!("go {}", dialect.pick("infinite", "mate infinite")),
    }
}

/// Only the mover's clock is known, so both sides are given it.
fn clocks(clock: &Clock, dialect: Dialect) -> String {
    let [time, increment, byoyomi] = [clock.remaining, clock.increment, clock.byoyomi].map(|time| time.as_millis());
    let extra = match dialect {
        Dialect::Usi if increment == 0 => format!("byoyomi {byoyomi}"),
        _ => format!("binc {increment} winc {increment}"),
    };
    let moves = clock.moves_to_go.map(|moves| format!(" movestogo {moves}")).unwrap_or_default();
    format!("btime {time} wtime {time} {extra}{moves}")
}

fn search_moves(request: &Request, arbiter: &dyn Arbiter) -> Option<String> {
    if request.only.is_empty() && request.excluded.is_empty() {
        return None;
    }
    let spell = |moves: &[String]| -> Vec<String> {
        moves.chunks(1).flat_map(|mv| arbiter.translate(mv, Notation::Native)).collect()
    };
    let mut moves = if request.only.is_empty() { arbiter.legal_moves() } else { spell(&request.only) };
    let excluded = spell(&request.excluded);
    moves.retain(|mv| !excluded.contains(mv));
    Some(format!("searchmoves {}", moves.join(" ")))
}
