//! Endgame tables in the engine.

use std::fs;
use std::path::Path;

use marid::engine::{Notation, Reason};
use marid::internals::chess::{Chess, Rules};
use marid::internals::draughts::{self, Draughts};
use marid::internals::game::{Game, Line};

use crate::common::{Gui, marid, run, shared};

const ROOK_ENDING: &str = "8/8/8/8/8/2k5/1R6/K7 w - -";

fn generated(material: &str) -> tempfile::TempDir {
    let directory = tempfile::Builder::new().prefix("my tables").tempdir().unwrap();
    assert_eq!(run(&["tables", "generate", material, "--dir", directory.path().to_str().unwrap()]).status, Some(0));
    directory
}

fn engine(option: &str, directory: &Path) -> Gui {
    let mut gui = Gui::speaking("uci");
    gui.send(format!("setoption name {option} value {};", directory.display()));
    gui
}

fn think(gui: &mut Gui, position: &str) -> String {
    gui.ask(format!("position fen {position}\ngo depth 3"), "bestmove")
}

/// Lets the engine play both sides at the least depth.
fn play_out(gui: &mut Gui, fen: &str, opening: &str) -> Reason {
    let mut line = Line::new(Chess::read(fen, &Rules::default()).unwrap(), Rules::default());
    let mut moves = opening.to_owned();
    opening.split_whitespace().for_each(|mv| line.play_text(mv).unwrap());
    loop {
        if let Some(ending) = line.ending() {
            return ending.reason;
        }
        let mv = gui.best_move(&format!("fen {fen} moves {moves}"), "depth 1");
        line.play_text(&mv).unwrap();
        moves = format!("{moves} {mv}");
    }
}

#[test]
fn mate_is_announced_only_while_the_count_allows_it() {
    let directory = generated("KRvK");
    let mut gui = engine("TablebasePath", directory.path());
    assert!(think(&mut gui, &format!("{ROOK_ENDING} 69 1")).contains("score mate 16"));
    assert_eq!(play_out(&mut gui, &format!("{ROOK_ENDING} 69 1"), ""), Reason::Checkmate);
    let late = think(&mut gui, &format!("{ROOK_ENDING} 70 1"));
    assert!(late.contains("tbhits") && !late.contains("mate"), "{late}");
    assert!(think(&mut gui, &format!("{ROOK_ENDING} 97 1")).contains("score cp 0"));
}

#[test]
fn the_quickest_mate_gives_way_to_the_count_and_to_repetition() {
    let directory = generated("KPvK");
    let mut gui = engine("TablebasePath", directory.path());
    let pawn = "8/8/8/8/3K4/8/1P5k/8 w - -";
    assert!(gui.best_move(&format!("fen {pawn} 99 1"), "depth 1").starts_with("b2"));
    assert_eq!(play_out(&mut gui, &format!("{pawn} 99 1"), ""), Reason::Checkmate);

    // The best move is played and taken back twice, so that it would now draw.
    let fen = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
    let best = gui.best_move(&format!("fen {fen}"), "depth 1");
    let reply = gui.best_move(&format!("fen {fen} moves {best}"), "depth 1");
    let back = |mv: &str| format!("{}{}", &mv[2..], &mv[..2]);
    let round = format!("{best} {reply} {} {}", back(&best), back(&reply));
    assert_eq!(play_out(&mut gui, fen, &format!("{round} {best} {reply}")), Reason::Checkmate);
}

#[test]
fn the_search_sees_tables_beyond_a_capture_and_multipv_keeps_their_order() {
    let directory = generated("KRvK");
    let mut gui = engine("egtb-path", directory.path());
    let capture = think(&mut gui, "8/8/8/4k3/8/n7/8/R3K3 w - - 0 1");
    assert!(
        capture.contains("score mate") && capture.contains("tbhits") && capture.contains("bestmove a1a3"),
        "{capture}"
    );
    gui.send("setoption name MultiPV value 99");
    let output = think(&mut gui, &format!("{ROOK_ENDING} 0 1"));
    let moves_to_mate =
        |line: &str| line.split("score mate ").nth(1).map_or(99, |rest| rest[..2].trim().parse().unwrap());
    let lines: Vec<u32> = output.lines().filter(|line| line.starts_with("info depth 3")).map(moves_to_mate).collect();
    assert_eq!(lines.len(), Chess::read(ROOK_ENDING, &Rules::default()).unwrap().count_moves());
    assert!(lines.is_sorted() && lines[0] == 16 && lines.ends_with(&[99]), "{output}");
}

#[test]
fn a_swindle_keeps_the_pawn_and_leaves_one_saving_reply() {
    let directory = generated("KPvK");
    let mut gui = engine("TablebasePath", directory.path());
    gui.send("setoption name swindle value on");
    // Two of three replies then lose; after Kd6 or Kf6, one of two.
    let fen = "4k3/8/4P3/4K3/8/8/8/8 w - - 0 1";
    let mv = gui.best_move(&format!("fen {fen}"), "depth 3");
    assert!(["e5d5", "e5f5"].contains(&mv.as_str()), "{mv}");
}

#[test]
fn djinn_and_xboard_name_the_tables_their_own_way() {
    let directory = generated("KRvK");
    let path = directory.path().to_str().unwrap();
    let uses_tables = |command: &mut _| {
        let mut gui = Gui::start(command);
        gui.ask("uci", "uciok");
        think(&mut gui, ROOK_ENDING).contains("tbhits")
    };
    assert!(uses_tables(&mut marid(&["-egtb", path, "--set=egtb-cache=64kb"])));
    assert!(uses_tables(marid(&[]).env("DJINN_TB_PATH", path)));
    assert!(!uses_tables(&mut marid(&["-xegtb", "-egtb", path])));
    let commands = format!("egtpath marid {path}\negtpath syzygy .\nsetboard {ROOK_ENDING} 0 1\npost\nsd 1\ngo");
    let output = Gui::speaking("xboard").ask(commands, "move");
    assert!(output.contains(" 100016 "), "{output}");
}

#[test]
fn draughts_is_played_from_its_databases() {
    let directory = generated("MMvM");
    let mut gui = Gui::start(&mut marid(&[]));
    gui.ask(format!("hub\nset-param name=TablebasePath value=\"{}\"\ninit", directory.path().display()), "ready");
    let rules = draughts::Rules::default();
    let mut think = |position: &Draughts| {
        gui.ask(format!("pos pos={}\nlevel depth=2\ngo think", position.write(Notation::Hub)), "done")
    };
    // No table has this position, but after its only move White wins in 23 plies.
    let beyond = think(&Draughts::read("B:W9,40,44:B14", &rules).unwrap());
    assert!(beyond.contains("score=-99.76"), "{beyond}");
    let mut line = Line::new(Draughts::read("W:W21:B3,4", &rules).unwrap(), rules);
    while line.ending().is_none() {
        let output = think(line.position());
        line.play_text(output.split("done move=").nth(1).unwrap().split(' ').next().unwrap()).unwrap();
    }
    assert_eq!((line.past().len(), line.ending().unwrap().reason), (33, Reason::NoMove));
}

#[test]
fn nalimov_files_get_the_command_to_run_instead() {
    let directory = tempfile::tempdir().unwrap();
    fs::write(directory.path().join("KRK.NBW.EMD"), "").unwrap();
    let answer = engine("NalimovPath", directory.path()).ask("isready", "readyok");
    assert!(answer.contains("not free") && answer.contains("marid tables generate"), "{answer}");
}

fn assert_left_out_once(file: &Path, damaged: &[u8]) {
    fs::write(file, damaged).unwrap();
    let mut gui = engine("SyzygyPath", file.parent().unwrap());
    let output = think(&mut gui, ROOK_ENDING) + &think(&mut gui, ROOK_ENDING);
    assert_eq!(output.matches("left out").count(), 1, "{output}");
}

#[test]
fn a_damaged_table_gives_one_message() {
    let directory = generated("KRvK");
    let file = directory.path().join("KRvK.mtb");
    let mut bytes = fs::read(&file).unwrap();
    bytes[200..].fill(7);
    assert_left_out_once(&file, &bytes);
}

#[test]
#[ignore = "needs ../shared"]
fn a_damaged_syzygy_table_gives_one_message() {
    let directory = tempfile::tempdir().unwrap();
    let whole = |name| fs::read(shared("chess/syzygy").join(name)).unwrap();
    fs::write(directory.path().join("KRvK.rtbw"), whole("KRvK.rtbw")).unwrap();
    let whole = whole("KRvK.rtbz");
    for damaged in [&whole[..1000], &whole[..80], &[], &vec![0; whole.len()]] {
        assert_left_out_once(&directory.path().join("KRvK.rtbz"), damaged);
    }
}

/// A large file is tested by another thread, so the message comes with some later search.
#[test]
#[ignore = "needs ../shared"]
fn a_large_syzygy_table_is_tested_too() {
    let directory = tempfile::tempdir().unwrap();
    let padded = [fs::read(shared("chess/syzygy/KRvK.rtbw")).unwrap(), vec![0; 3 << 20]].concat();
    fs::write(directory.path().join("KRvK.rtbw"), padded).unwrap();
    let mut gui = engine("SyzygyPath", directory.path());
    let fen = "8/8/8/8/8/2k5/7R/K7 w - -";
    assert!((0..20_000).any(|_| think(&mut gui, fen).contains("checksum is wrong")));
    assert!(!think(&mut gui, fen).contains("tbhits"));
}

#[test]
#[ignore = "needs Debian's gaviotatb"]
fn gaviota_tables_are_played_from_under_each_name() {
    let directory = Path::new("/usr/share/gaviotatb/gtb4");
    assert!(think(&mut engine("TablebasePath", directory), ROOK_ENDING).contains("score mate 16"));
    assert_eq!(
        play_out(&mut engine("GaviotaTbPath", directory), "8/8/8/1k6/8/K7/6P1/8 w - - 0 1", ""),
        Reason::Checkmate
    );
    let commands =
        format!("egtpath gaviota {}\negtpath marid .\nsetboard {ROOK_ENDING} 0 1\npost\nsd 1\ngo", directory.display());
    assert!(Gui::speaking("xboard").ask(commands, "move").contains(" 100016 "));
}

#[test]
#[ignore = "needs ../shared"]
fn syzygy_wins_are_converted_with_no_ply_to_spare() {
    let mut gui = engine("SyzygyPath", &shared("chess/syzygy"));
    assert_ne!(gui.best_move("fen 8/8/8/8/8/1pQ1K3/k7/8 w - - 2 2", "depth 3"), "c3b3");
    assert_eq!(gui.best_move("fen 8/8/8/8/Pp6/8/8/4K1k1 b - a3 0 1", "depth 1"), "b4a3");
    assert_eq!(play_out(&mut gui, &format!("{ROOK_ENDING} 69 1"), ""), Reason::Checkmate);
    assert_eq!(play_out(&mut gui, "8/8/8/4k3/8/8/8/KBN5 w - - 30 1", ""), Reason::Checkmate);
    gui.send("setoption name SyzygyProbeLimit value 2");
    assert!(!think(&mut gui, ROOK_ENDING).contains("tbhits"));
}

#[test]
#[ignore = "needs ../shared"]
fn a_syzygy_win_is_not_given_up_to_the_defenders_repetition() {
    let mut gui = engine("SyzygyPath", &shared("chess/syzygy"));
    let (fen, moves) = ("8/8/8/6k1/6r1/5Q1K/8/8 b - - 1 1", "g5h6 h3h2 h6g5 h2h3 g5h6 h3h2 h6g5 f3d3 g5f6");
    // After the quickest move, `d3f3`, `f6g5` repeats for the third time.
    assert_ne!(gui.best_move(&format!("fen {fen} moves {moves}"), "depth 3"), "d3f3");
    assert_eq!(play_out(&mut gui, fen, moves), Reason::Checkmate);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs ../shared"]
fn more_syzygy_files_are_used_than_there_are_handles() {
    let mut gui = Gui::start(&mut crate::common::confined("ulimit -n 16", &[]));
    gui.ask(format!("uci\nsetoption name SyzygyPath value {}\nisready", shared("chess/syzygy").display()), "readyok");
    for (white, black) in "QRBNP".chars().flat_map(|white| "qrbnp".chars().map(move |black| (white, black))) {
        let output = think(&mut gui, &format!("7k/1{black}6/8/8/8/8/5{white}2/2K5 w - - 0 1"));
        assert!(output.contains("tbhits") && !output.contains("left out"), "{output}");
    }
}
