//! Hub, through the real program, and its messages in both directions.

use std::time::Duration;

use marid::engine::{Notation, Score, Setup};
use marid::internals::game::Game;
use marid::internals::protocol::hub::{Command, Go, Level, Reply};

use super::read;
use crate::common::{Gui, marid};

/// White wins in five plies, by giving up all but one piece.
const SHOT: &str = "W:W33,38,42:B22,24";

fn engine() -> Gui {
    let mut gui = Gui::start(&mut marid(&[]));
    gui.ask("hub\ninit", "ready");
    gui
}

fn pos(fen: &str) -> String {
    format!("pos pos={}", read(fen).write(Notation::Hub))
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

#[test]
fn the_handshake_declares_what_set_param_takes() {
    let mut gui = Gui::start(&mut marid(&[]));
    let handshake = gui.ask("hub", "wait");
    assert!(handshake.starts_with("id name=Marid version="), "{handshake}");
    assert!(handshake.contains("param name=move-overhead value=20 type=int min=0 max=10000"), "{handshake}");
    assert!(handshake.contains("param name=evaluation value=network type=enum values=\"network classic simple\""));
    for line in handshake.lines() {
        let reply = Reply::parse(line).unwrap();
        assert_eq!(reply.to_string(), line);
        if let Reply::Parameter(parameter) = reply {
            gui.send(Command::Set { name: parameter.name, value: parameter.value }.to_string());
        }
    }
    assert_eq!(gui.ask("init", "ready"), "ready");
    assert!(gui.ask("uci", "uciok").contains("UCI_Chess960"));
}

#[test]
fn a_set_up_made_for_scan_works() {
    let mut gui = engine();
    let scans = [("variant", "normal"), ("book", "true"), ("book-ply", "4"), ("tt-size", "18"), ("bb-size", "0")];
    scans.iter().for_each(|(name, value)| gui.send(format!("set-param name={name} value={value}")));
    let handshake = gui.ask("hub", "wait");
    assert!(handshake.starts_with("id ") && handshake.contains("name=hash value=4 "), "{handshake}");
    assert!(handshake.contains("name=own-book value=true"), "{handshake}");
    assert!(gui.ask("set-param name=variant value=frisian", "error").contains("one of normal"));
    assert!(gui.ask("set-param name=thread value=2", "error").contains("no option 'thread'"));
    assert_eq!(gui.ask("frobnicate now\n\n=\nping loudly=\"yes", "pong"), "pong");
}

#[test]
fn it_starts_and_is_set_up_as_lidraughts_bot_does_it() {
    let mut gui = Gui::start(&mut marid(&["hub"]));
    assert!(gui.ask("hub", "wait").starts_with("id name=Marid"));
    assert_eq!(gui.ask("set-param name=initial-time value=300000\ninit", "ready"), "ready");
}

#[test]
fn the_levels_before_one_search_add_up() {
    let mut gui = engine();
    // Depth 100 alone would never end.
    gui.ask("level move-time=0.05\nlevel depth=100\ngo think", "done");
    let text = gui.ask("level depth=2\nlevel move-time=9999\ngo think", "done");
    assert!(text.contains("depth=2 ") && !text.contains("depth=3 "), "{text}");
    assert!(gui.ask("level nodes=20000\ngo think", "done").contains("depth=3 "), "a search ends its levels");
    let overdrawn = Level { time: Some(Duration::ZERO), increment: Some(Duration::from_secs(1)), ..Level::default() };
    assert_eq!(Command::parse("level time=-4 inc=5"), Some(Command::Level(overdrawn)));
}

#[test]
fn a_win_is_found_and_scored_in_men() {
    let text = engine().ask(format!("{}\nlevel depth=9\ngo think", pos(SHOT)), "done");
    assert_eq!(last_line(&text), "done move=33-28 ponder=22x33x28");
    assert!(text.contains("score=99.97 ") && text.contains("pv=\"33-28 22x33x28 38x20x24x33"), "{text}");
}

#[test]
fn the_moves_of_a_position_are_played_and_remembered() {
    let mut gui = engine();
    for moves in ["\"32-28 19-23\"", "32-28 19-23"] {
        let text = gui.ask(format!("{} moves={moves}\nlevel nodes=100\ngo think", pos("W:W31-50:B1-20")), "done");
        assert!(last_line(&text).starts_with("done move=28x19x23"), "{text}");
    }
    let round = "47-42 3-8 42-47 8-3 47-42 3-8 42-47";
    let text = gui.ask(format!("{} moves=\"{round}\"\nlevel depth=4\ngo think", pos("W:WK47-50,K45,K46:BK3")), "done");
    assert!(last_line(&text).starts_with("done move=8-3") && text.contains("score=0.00"), "{text}");
}

#[test]
fn a_bad_position_is_refused_and_no_older_one_searched() {
    let mut gui = engine();
    for bad in ["pos pos=Wbbb".to_owned(), format!("{} moves=\"33-27\"", pos(SHOT))] {
        let text = gui.ask(format!("{}\n{bad}\nlevel depth=1\ngo think", pos(SHOT)), "done");
        assert!(text.starts_with("error message=") && last_line(&text) == "done", "{text}");
    }
    assert_eq!(gui.ask(format!("{}\ngo think", pos("W:W:B1")), "done"), "done");
}

#[test]
fn every_search_gets_one_answer() {
    let mut gui = engine();
    let answers = |text: &str| text.lines().filter(|line| line.starts_with("done move=")).count();
    for level in ["move-time=0.05", "move-time=0,05", "time=0 inc=0.1", "moves=10 time=0.5", "time=-3", "depth=0"] {
        assert_eq!(answers(&gui.ask(format!("level {level}\ngo think"), "done")), 1);
    }
    assert_eq!(answers(&gui.ask("level depth=3\ngo analyze", "done")), 1);
    gui.ask("go ponder", "info depth=3");
    assert_eq!(answers(&gui.ask("ping", "pong")), 0);
    assert_eq!(answers(&gui.ask("ponder-hit", "done")), 1);
    assert_eq!(answers(&gui.ask("level infinite\ngo think\nping", "pong")), 0);
    assert_eq!(answers(&gui.ask("stop\nstop\nponder-hit\nping", "pong")), 1);
    assert_eq!(answers(&gui.ask("go analyze\nnew-game\ngo ponder\nstop\ninit", "ready")), 2);
    gui.send("go analyze");
    assert_eq!(answers(&gui.close().join("\n")), 1);
}

#[test]
fn messages_read_back_as_they_were_written() {
    let second = Some(Duration::from_millis(1250));
    for command in [
        Command::Set { name: "book-file".into(), value: "C:\\my books\\a=b.dbk".into() },
        Command::Set { name: "book-file".into(), value: String::new() },
        Command::Position(Setup { start: Some("Wee".into()), moves: vec!["32-28".into(), "19-23".into()] }),
        Command::Level(Level { time: second, increment: second, moves: Some(75), ..Level::default() }),
        Command::Level(Level { depth: Some(3), nodes: Some(1 << 40), move_time: second, ..Level::default() }),
        Command::Level(Level::default()),
        Command::Go(Go::Analyse, vec!["32-28".into(), "33-28".into()]),
        Command::PonderHit,
    ] {
        assert_eq!(Command::parse(&command.to_string()), Some(command));
    }
    let score = |text: &str| match Reply::parse(&format!("info depth=2 mean-depth=2.5 score={text} pv=32-28")) {
        Some(Reply::Info(info)) => info.score,
        other => panic!("{other:?}"),
    };
    assert_eq!(["+0.07", "-1.5", "-99.96"].map(score), [Score(7), Score(-150), -Score::mate_in(4)]);
    assert_eq!(Reply::Error("a \"b\"\ndone".into()).to_string(), "error message=\"a 'b' done\"");
}
