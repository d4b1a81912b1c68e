//! Winning won games: bare kings, entered kings and walls.

use std::fs;

use crate::common::{Gui, MARID, last_cp, run};

/// The records of a pair of games from each position, played to the end.
fn games(game: &str, opponent: &str, positions: &[&str], nodes: u32) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let (openings, out) = (path("openings"), path(if game == "chess" { "games.pgn" } else { "games.csa" }));
    fs::write(&openings, positions.join("\n")).unwrap();
    let (limit, count) = (format!("nodes={nodes}"), (2 * positions.len()).to_string());
    let flags = ["--game", game, "--limit", &limit, "--games", &count, "--openings", &openings, "--out", &out];
    let finished = run(&[&["match", MARID, opponent, "--adjudicate", "30000"], &flags[..]].concat());
    assert_eq!(finished.status, Some(0), "{finished:?}");
    fs::read_to_string(out).unwrap()
}

#[test]
fn a_bare_king_is_mated() {
    let endings = ["8/8/8/4k3/8/8/8/KQ6 w - - 0 1", "8/8/8/4k3/8/8/8/KR6 w - - 0 1", "8/8/8/4k3/8/8/8/KBN5 w - - 0 1"];
    let records = games("chess", MARID, &endings, 30_000);
    assert_eq!(records.matches("[Result \"1-0\"]").count(), 6, "{records}");
}

/// Both look drawn while the side with a lone piece may pass.
#[test]
fn a_win_by_zugzwang_is_found() {
    let problems = [("8/6B1/p5p1/Pp4kp/1P5r/5P1Q/4q1PK/8 w", "h3h4"), ("7k/5K2/5P1p/3p4/6P1/3p4/8/8 w", "g4g5")];
    for (fen, key) in problems {
        let mut gui = Gui::speaking("uci");
        gui.send(format!("position fen {fen}\ngo nodes 10000000"));
        let is_win = |line: &str| line.contains(&format!(" pv {key}")) && last_cp(line).is_none_or(|lead| lead > 100);
        let lines = gui.until_one(|line| is_win(line) || line.starts_with("bestmove"));
        assert!(lines.last().is_some_and(|line| is_win(line)), "{lines:#?}");
    }
}

fn centipawns(fen: &str, limit: &str) -> i32 {
    let mut gui = Gui::speaking("uci");
    gui.send(format!("position fen {fen}\ngo {limit}"));
    last_cp(&gui.until("bestmove").join("\n")).unwrap()
}

#[test]
fn a_stalemate_at_the_horizon_is_a_draw() {
    assert_eq!(centipawns("7k/8/5K2/8/8/8/8/6Q1 w", "depth 1 searchmoves g1g6"), 0);
    assert_eq!(centipawns("7k/p7/P5KP/3B4/8/8/8/8 w", "depth 1 searchmoves d5c4"), 0);
}

#[test]
fn an_entered_king_is_brought_to_a_declaration() {
    let entered = "+R7l/2K+P+P4/3+B5/1P7/2S1P4/2G3g2/5+p+p1p/6k2/L7+r b BG2S2N5Pgs2n2l6p 1";
    let records = games("shogi", MARID, &[entered], 10_000);
    assert_eq!(records.matches("%KACHI").count(), 2, "{records}");
}

#[test]
#[ignore = "needs cshogi"]
fn the_inaniwa_wall_is_broken() {
    let python = crate::common::python();
    let wall = format!("'{python}' tests/search/inaniwa.py {MARID}");
    let records = games("shogi", &wall, &["lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1"], 10_000);
    let plies = |game: &str| game.lines().filter(|line| line.starts_with(['+', '-']) && line.len() > 1).count();
    for game in records.split("\n/\n") {
        let is_sente = game.contains("N+Marid");
        assert!(game.contains("%TSUMI") && plies(game) % 2 == usize::from(is_sente), "{game}");
    }
}
