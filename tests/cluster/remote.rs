//! One engine driven through each protocol.

use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use marid::engine::{Choice, Clock, Engine, Event, GameKind, Limits, Listener, Mode, Request, Setup, Solution};
use marid::internals::cluster::Remote;
use marid::internals::protocol::Protocol;

use super::real;

const SHOGI_MATE: &str = "4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b3g4s4n4l17p 1";

fn listen() -> (Listener, Receiver<Event>) {
    let (sender, events) = mpsc::channel();
    (Box::new(move |event| drop(sender.send(event))), events)
}

/// The last event, if it comes within `seconds`.
fn end(events: &Receiver<Event>, seconds: f64) -> Option<Event> {
    let mut events = std::iter::from_fn(|| events.recv_timeout(Duration::from_secs_f64(seconds)).ok());
    events.find(|event| matches!(event, Event::Done(_) | Event::Solved(_) | Event::Failed(_)))
}

fn from(start: &str) -> Setup {
    Setup { start: Some(start.to_owned()), moves: Vec::new() }
}

/// Has an engine play some legal moves under each kind of limit, take one back, and ponder.
fn plays(engine: &mut Remote, mut setup: Setup) {
    let (none, time) = (Limits::default(), Duration::from_millis(100));
    // GPS Shogi aborts on an increment or a depth.
    let is_picky = engine.name().to_lowercase().contains("gps");
    let [increment, byoyomi] = if is_picky { [Duration::ZERO, time * 10] } else { [time, Duration::ZERO] };
    let clock = Limits { clock: Some(Clock { remaining: time * 10, increment, byoyomi, moves_to_go: None }), ..none };
    let timed = Limits { move_time: Some(time), ..none };
    for (ply, limits) in
        [clock, clock, timed, Limits { depth: (!is_picky).then_some(3), ..timed }, clock].into_iter().enumerate()
    {
        let answer = engine.think(Request { setup: setup.clone(), limits, ..Request::default() }).unwrap();
        let (Choice::Move(mv), Some(info)) = (answer.choice.clone(), &answer.info) else { panic!("{answer:?}") };
        assert!(!info.moves.is_empty(), "{}: {answer:?}", engine.name());
        setup.moves.push(mv);
        let reply = engine.arbiter(&setup).unwrap().legal_moves().pop();
        setup.moves.extend(reply);
        setup.moves.truncate(if ply == 3 { 3 } else { usize::MAX });
    }
    for is_hit in [true, false] {
        let (listener, events) = listen();
        let request = Request { setup: setup.clone(), limits: clock, mode: Mode::Ponder, ..Request::default() };
        engine.search(request, listener).unwrap();
        std::thread::sleep(time * 2);
        assert_eq!(end(&events, 0.0), None, "{}", engine.name());
        if is_hit {
            engine.ponder_hit(&clock);
        } else {
            engine.stop();
        }
        let Some(Event::Done(answer)) = end(&events, 60.0) else { panic!("{} does not answer", engine.name()) };
        let legal = engine.arbiter(&setup).unwrap().legal_moves();
        assert!(!is_hit || legal.into_iter().any(|mv| answer.choice == Choice::Move(mv)), "{answer:?}");
    }
}

fn solves(engine: &mut Remote) {
    for (position, solution) in [
        (SHOGI_MATE, Solution::Mate(vec!["G*5b".to_owned()])),
        ("4k4/9/9/9/9/9/9/9/4K4 b P2r2b4g4s4n4l17p 1", Solution::NoMate),
    ] {
        let (listener, events) = listen();
        engine.solve(&from(position), Some(Duration::from_secs(30)), listener).unwrap();
        assert_eq!(end(&events, 60.0), Some(Event::Solved(solution)));
    }
}

#[test]
fn marid_is_driven_in_every_protocol() {
    for game in crate::common::GAMES {
        plays(&mut Remote::start(&real(), game).unwrap(), Setup::default());
    }
    solves(&mut Remote::start(&real(), GameKind::Shogi).unwrap());
    for game in [GameKind::Chess, GameKind::Shogi] {
        let mut engine = Remote::speaking(&real(), game, Protocol::Xboard).unwrap();
        [("Hash", "2M"), ("OwnBook", "off")].iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
        plays(&mut engine, Setup::default());
    }
}

#[test]
fn xboard_gives_mates_castling_and_node_limits_as_uci_does() {
    let mut engine = Remote::speaking(&real(), GameKind::Chess, Protocol::Xboard).unwrap();
    engine.set_option("UCI_Chess960", "true").unwrap();
    let limits = Limits { nodes: Some(500), ..Limits::default() };
    // Only castling takes the rook past its king to the open file.
    let setup = Setup { moves: vec!["h2h3".to_owned()], ..from("rk6/8/8/8/8/8/2P1P2P/2RKR3 w a - 0 1") };
    let answer = engine.think(Request { setup, limits, ..Request::default() }).unwrap();
    assert_eq!((answer.choice, answer.info.unwrap().score.mate_moves()), (Choice::Move("b8a8".to_owned()), Some(1)));
}

#[test]
fn hub_keeps_to_the_moves_given() {
    let (limits, only) = (Limits { depth: Some(3), ..Limits::default() }, vec!["35-30".to_owned()]);
    let answer =
        Remote::start(&real(), GameKind::Draughts).unwrap().think(Request { limits, only, ..Request::default() });
    assert_eq!(answer.unwrap().choice, Choice::Move("35-30".to_owned()));
}

#[test]
#[ignore = "needs Debian's gpsshogi and fairymax"]
fn other_peoples_engines_are_driven() {
    let mut gps = Remote::start("/usr/games/gpsusi -N 1", GameKind::Shogi).unwrap();
    plays(&mut gps, from("lnsgkgsnl/1r5b1/1pppppppp/p8/9/8P/PPPPPPPP1/LB5R1/1NSGKGSNL b - 1"));
    solves(&mut gps);
    // It has no `setboard`.
    let mut fairy = Remote::speaking("/usr/games/fairymax", GameKind::Chess, Protocol::Xboard).unwrap();
    plays(&mut fairy, Setup::default());
    plays(&mut fairy, from("r1bqkbnr/pppp1ppp/2n5/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq - 0 3"));
}
