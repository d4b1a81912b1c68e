//! `UCI_ShowWDL` and `fit-wdl`.

use super::{assert_has, output, run_on};
use crate::common::{Gui, shared};

fn wdl(options: &str, fen: &str) -> Vec<u32> {
    let mut gui = Gui::speaking("uci");
    let text =
        gui.ask(format!("{options}setoption name UCI_ShowWDL value true\nposition fen {fen}\ngo depth 6"), "bestmove");
    text.rsplit(" wdl ").next().unwrap().split(' ').take(3).map(|number| number.parse().unwrap()).collect()
}

#[test]
fn what_the_rules_prove_is_certain() {
    let (bare_kings, last_capture) = ("4k3/8/8/8/8/8/8/4K3 w - - 0 1", "4k3/8/8/8/8/8/4q3/4K3 w - - 0 1");
    for drawn in [bare_kings, last_capture, "4k3/8/8/8/8/8/8/R3K3 w - - 99 90"] {
        assert_eq!(wdl("", drawn), [0, 1000, 0], "{drawn}");
    }
    assert_eq!(wdl("", "8/8/8/4k3/8/8/4P3/4K3 w - - 0 1")[2], 0, "a bare king cannot win");
    assert!(wdl("", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1").iter().all(|&chance| chance > 50));
}

#[test]
#[ignore = "needs ../shared"]
fn what_the_tablebases_prove_is_certain() {
    let tables = format!("setoption name SyzygyPath value {}\n", shared("chess/syzygy").display());
    assert_eq!(wdl(&tables, "4k3/7r/8/8/8/8/R7/4K3 w - - 0 1"), [0, 1000, 0]);
    assert_eq!(wdl(&tables, "4k3/8/8/8/8/8/4P3/4K3 w - - 0 1"), [1000, 0, 0]);
}

#[test]
fn a_fit_replaces_only_the_models_of_the_games_that_it_is_given() {
    let shuffle = "Nf3 Nf6 Ng1 Ng8 ".repeat(5);
    let games =
        ["a", "b", "c", "d", "e", "h"].map(|file| format!("[Event \"?\"]\n\n{shuffle}{file}3 1/2-1/2\n\n")).concat();
    let directory = tempfile::tempdir().unwrap();
    let out = directory.path().join("wdl.json");
    let report = output("fit-wdl", "games.pgn", &games.repeat(2), &["--nodes=20", "--out", out.to_str().unwrap()]);
    assert_has(&report, &["chess: 6 games, 126 positions", "  0 100   0"]);
    let read = |path: &_| serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap();
    let (fitted, built_in) = (read(out.as_path()), read("networks/wdl.json".as_ref()));
    assert_ne!(fitted["games"]["chess"], built_in["games"]["chess"]);
    assert_eq!(fitted["games"]["shogi"], built_in["games"]["shogi"]);
    assert_has(&run_on("fit-wdl", "game.pgn", "1. e4 1-0", &[]).stderr, &["5 finished games of chess are needed"]);
}
