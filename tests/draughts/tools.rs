//! The generic tools, with draughts.

use super::{clean, name_of, run_on};
use crate::common::{Gui, marid, run};

const GAME: &str =
    "[White \"<b>A\"]\n[Result \"0-2\"]\n1. 32-28 18-23 2. 37-32 23-29 3. 34x23 17-22 4. 28x17 19x26 *\n";

#[test]
fn perft_takes_a_position_in_any_form() {
    for position in ["W:W31-50:B1-20", "fen W:W31-49, 50:B1-20.", "W:W31-50:B1-20 moves"] {
        assert!(clean(run(&["perft", "--depth", "4", "--position", position])).ends_with("Nodes searched: 4265\n"));
    }
    let capture = clean(run(&["perft", "--depth", "1", "--position", "startpos moves 32-28 19-23"]));
    assert_eq!(capture, "28x19x23: 1\n\nNodes searched: 1\n");
    assert!(clean(run(&["perft", "--depth", "2", "--game", "draughts"])).ends_with("Nodes searched: 81\n"));
}

#[test]
fn suites_are_lines_or_pdn_and_may_mix_games() {
    let shot = "W:W33,38,42:B22,24";
    let lines = format!(
        "{shot} bm 33-28; id \"a\";\nb: {shot}. am 33-29 38-32\n{shot}; dm 2\n{shot} bm 33-29\n{shot} bm 33-27;\n\
         6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8;\n"
    );
    let problems = format!("[FEN \"{shot}\"]\n1. 33-28 22x33 *\n\n[FEN \"{shot}\"]\n1. 33-29 *\n");
    for (name, text, expected) in [("a.epd", lines, [5, 4, 1]), ("a.pdn", problems, [2, 1, 0])] {
        let finished = run_on(name, text, &["test", "FILE", "--depth", "9", "--json"]);
        let report: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
        assert_eq!(["positions", "solved", "skipped"].map(|key| report[key].clone()), expected, "{finished:?}");
    }
}

#[test]
fn the_projects_suite_is_solved_and_can_be_tested_again() {
    let directory = tempfile::tempdir().unwrap();
    let [analysed, pages] = ["analysed.epd", "pages"].map(|name| name_of(&directory.path().join(name)));
    for arguments in [&["epd/draughts.epd", "--out", &analysed, "--html", &pages][..], &[&analysed]] {
        let finished = run(&[&["test", "--nodes", "60000", "--json"], arguments].concat());
        let report: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
        assert_eq!(["positions", "solved"].map(|key| report[key].clone()), [12, 12]);
    }
    let index = std::fs::read_to_string(directory.path().join("pages/index.html")).unwrap();
    assert!(index.contains("id=\"draughts-man\""));
    assert!(clean(run(&["eval-test", "epd/draughts.epd"])).starts_with("0 of 12 positions"));
}

#[test]
fn the_mate_solver_finds_a_shot() {
    let finished = run_on("a.epd", "W:W33,38,42:B22,24 dm 2;", &["mate", "FILE", "--json"]);
    let report: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
    assert_eq!(report["solved"], 1, "{finished:?}");
}

#[test]
fn annotation_finds_the_blunder() {
    let pages = tempfile::tempdir().unwrap();
    let pdn = run_on("a.pdn", GAME, &["annotate", "FILE", "--depth", "8", "--html", &name_of(pages.path())]).stdout;
    assert!(pdn.replace('\n', " ").contains("2. 37-32 $4 { [%eval -"), "{pdn}");
    let page = std::fs::read_to_string(pages.path().join("game-1.html")).unwrap();
    assert!(page.contains("#draughts-man") && page.contains("19x26") && !page.contains("<b>A"));
}

#[test]
fn a_book_is_built_probed_dumped_and_played_from() {
    let directory = tempfile::tempdir().unwrap();
    let [lines, book, again] = ["a.txt", "a.dbk", "b.dbk"].map(|name| name_of(&directory.path().join(name)));
    std::fs::write(&lines, "1. 32-28 18-23 2. 37-32? 2-0\n35-30 20-25\n").unwrap();
    clean(run_on("games", GAME, &["book", "build", "FILE", &lines, "--out", &book]));
    let probe = clean(run(&["book", "probe", &book, "--position", "startpos moves 32-28"]));
    assert!(probe.starts_with("18-23") && probe.contains("results=1/0/0"), "{probe}");
    let dump = run(&["book", "dump", &book, "--verbose"]).stdout;
    clean(run_on("dump", dump, &["book", "build", "FILE", "--out", &again]));
    assert_eq!(std::fs::read_to_string(&again).unwrap(), std::fs::read_to_string(&book).unwrap());

    let mut gui = Gui::start(&mut marid(&["--set", &format!("BookFile={book}")]));
    assert!(gui.ask("hub\npos moves=35-30\nlevel depth=1\ngo think", "done").contains("done move=20-25"));

    let damaged = run_on("a.dbk", "marid-draughts-book 1\nposition W:W31:B1\n32-28", &["book", "probe", "FILE"]);
    assert!(damaged.stderr.contains("line 3: illegal move `32-28`"), "{damaged:?}");
}

#[test]
fn the_built_in_book_is_what_its_sources_build() {
    let directory = tempfile::tempdir().unwrap();
    let book = name_of(&directory.path().join("a.dbk"));
    clean(run(&["book", "build", "book/draughts.txt", "book/draughts-widened.txt", "--out", &book]));
    assert_eq!(std::fs::read(book).unwrap(), std::fs::read("book/draughts.dbk").unwrap());
}

#[test]
fn each_search_finds_a_shot() {
    for search in ["Search=pvs", "Search=mcts", "Search=bstar"] {
        let arguments = ["test", "FILE", "--nodes", "20000", "--json", "--set", search];
        let finished = run_on("a.epd", "W:W33,38,42:B22,24 bm 33-28;", &arguments);
        let report: serde_json::Value = serde_json::from_str(&finished.stdout).unwrap();
        assert_eq!(report["solved"], 1, "{search}");
    }
}

#[test]
fn a_hub_engine_plays_matches_and_teaches() {
    let directory = tempfile::tempdir().unwrap();
    let [pdn, games] = ["a.pdn", "a.games"].map(|name| name_of(&directory.path().join(name)));
    let engine = format!("\"{}\" --no-config", env!("CARGO_BIN_EXE_marid"));
    let sizes = ["--games", "2", "--limit", "depth=2", "--out", &pdn];
    assert_eq!(run(&[&["match", "--game", "draughts", &engine, &engine], &sizes[..]].concat()).status, Some(0));
    let lines = clean(run(&["convert", &pdn, "--to", "moves"]));
    assert_eq!(lines.lines().filter(|line| line.split(' ').count() > 30).count(), 2, "{lines}");

    let sizes = ["--depth", "1", "--positions", "50", "--jobs", "1"];
    clean(run(&[&["datagen", "--game", "draughts", "--teacher", &engine, "--out", &games], &sizes[..]].concat()));
}

#[test]
fn play_answers_the_last_move_of_a_file() {
    let directory = tempfile::tempdir().unwrap();
    let path = name_of(&directory.path().join("a.pdn"));
    std::fs::write(&path, "1. 32-28 19-23 *").unwrap();
    assert_eq!(run(&["play", &path, "--batch", "--depth", "2"]).status, Some(0));
    assert!(std::fs::read_to_string(path).unwrap().contains("2. 28x19"));
}

#[test]
fn self_play_trains_a_network_that_loads() {
    let directory = tempfile::tempdir().unwrap();
    let [games, network] = ["a.games", "a.net"].map(|name| name_of(&directory.path().join(name)));
    let sizes = ["--depth", "1", "--positions", "25000", "--seed", "1", "--jobs", "1"];
    clean(run(&[&["datagen", "--game", "draughts", "--out", &games], &sizes[..]].concat()));
    clean(run(&["train", &games, "--out", &network, "--width", "64", "--epochs", "1"]));
    let bench = |set: &str| clean(run(&["bench", "--game", "draughts", "--depth", "3", "--set", set]));
    assert_ne!(bench(&format!("EvalFile={network}")).split(' ').next(), bench("Hash=16").split(' ').next());
}
