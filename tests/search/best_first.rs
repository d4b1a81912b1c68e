//! `mcts` and `bstar`, through the protocols.

use crate::common::{self, Gui};

const SEARCHES: [&str; 2] = ["mcts", "bstar"];

fn engine(protocol: &str, search: &str, options: &[(&str, &str)]) -> Gui {
    let mut gui = Gui::speaking(protocol);
    for (name, value) in [("Search", search), ("OwnBook", "false")].iter().chain(options) {
        gui.send(format!("setoption name {name} value {value}"));
    }
    gui
}

/// The last line of thinking.
fn think(gui: &mut Gui, position: &str, go: &str) -> String {
    let output = gui.ask(format!("position {position}\ngo {go}"), "bestmove");
    output.lines().rfind(|line| line.contains(" pv ")).unwrap_or_else(|| panic!("{output}")).to_owned()
}

fn number(line: &str, name: &str) -> i64 {
    line.split(' ').skip_while(|&word| word != name).nth(1).unwrap_or_else(|| panic!("{line}")).parse().unwrap()
}

#[test]
fn a_mate_is_proved_at_every_kind_of_probe() {
    for search in SEARCHES {
        for depth in ["-1", "0", "1", "6"] {
            let mut chess = engine("uci", search, &[("ProbeDepth", depth)]);
            // With no limit that it could reach, only a proof ends the search.
            let line = think(&mut chess, "fen 7k/8/5K2/8/8/8/8/R7 w - - 0 1", "depth 30");
            assert!(number(&line, "mate") >= 2, "{search} {depth}: {line}");
            let line = think(&mut chess, "fen 7k/8/6K1/8/8/8/8/R7 b - - 0 1", "depth 30");
            assert!(line.contains("mate -1 ") && line.ends_with("pv h8g8 a1a8"), "{search} {depth}: {line}");
        }
        let line = think(&mut engine("usi", search, &[]), "sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1", "depth 30");
        assert!(line.ends_with("pv G*5b"), "{line}");
    }
}

#[test]
fn a_draw_is_proved() {
    for search in SEARCHES {
        let line = think(&mut engine("uci", search, &[]), "fen 7k/8/8/8/8/8/8/K1R5 w - - 98 90", "depth 30");
        assert_eq!(number(&line, "cp"), 0, "{line}");
    }
}

#[test]
fn static_exchange_sees_a_guarded_pawn_and_a_loose_one() {
    for search in SEARCHES {
        let mut gui = engine("uci", search, &[("ProbeDepth", "-1"), ("Evaluation", "simple")]);
        let first_glance = think(&mut gui, "fen 4k3/2p5/3p4/8/7p/8/8/3QK3 w - - 0 1", "nodes 1 searchmoves d1d6 d1d2");
        assert!(first_glance.contains("pv d1d2"), "{first_glance}");
    }
}

#[test]
fn several_lines_come_best_first_from_the_moves_allowed() {
    let (hanging, allowed) = ("g1f3 e7e5 b1c3 f8a3", "a1b1 b2a3 g2g4 h1g1");
    for search in SEARCHES {
        let mut gui = engine("uci", search, &[("MultiPV", "3"), ("ProbeDepth", "1")]);
        let output =
            gui.ask(format!("position startpos moves {hanging}\ngo depth 2 searchmoves {allowed}"), "bestmove");
        let lines: Vec<_> = output.lines().rev().filter(|line| line.contains(" pv ")).take(3).collect();
        assert!(lines[2].contains("pv b2a3") && lines.is_sorted_by_key(|line| number(line, "cp")), "{output}");
        for line in lines {
            assert!(allowed.split(' ').any(|mv| line.contains(&format!(" pv {mv}"))), "{line}");
            assert_eq!(number(line, "depth"), line.split(" pv ").nth(1).unwrap().split(' ').count() as i64);
        }
    }
}

#[test]
fn the_tree_is_kept_from_move_to_move_and_not_from_game_to_game() {
    for search in SEARCHES {
        let mut gui = engine("uci", search, &[("ProbeDepth", "0")]);
        let line = think(&mut gui, "startpos", "depth 5");
        let moves: Vec<_> = line.split(" pv ").nth(1).unwrap().split(' ').collect();
        let position = format!("startpos moves {}", moves[..2].join(" "));
        assert!(think(&mut gui, &position, "nodes 1").ends_with(&moves[2..].join(" ")) && moves.len() > 4, "{line}");
        gui.send("ucinewgame");
        assert_eq!(number(&think(&mut gui, &position, "nodes 1"), "depth"), 1);
    }
}

#[test]
fn a_full_tree_does_not_end_the_search_on_any_number_of_threads() {
    for (search, threads) in [("mcts", "1"), ("mcts", "3"), ("bstar", "1"), ("bstar", "3")] {
        let mut gui = engine("uci", search, &[("Hash", "64kb"), ("ProbeDepth", "-1"), ("Threads", threads)]);
        let line = think(&mut gui, "startpos moves e2e4 d7d5 d1g4", "nodes 150000");
        assert!(number(&line, "nodes") >= 150_000 && number(&line, "hashfull") <= 1000, "{line}");
        assert!(line.contains("pv c8g4"), "{line}");
    }
}

#[test]
fn pondering_and_analysis_wait_to_be_told() {
    for search in SEARCHES {
        let mut gui = engine("uci", search, &[("Threads", "2")]);
        for (go, word) in [("ponder wtime 100 btime 100", "ponderhit"), ("infinite", "stop")] {
            gui.ask(format!("ucinewgame\nposition fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1\ngo {go}"), "info depth");
            assert!(!gui.ask("isready", "readyok").contains("bestmove"));
            assert!(gui.ask(word, "bestmove").contains("bestmove a1a8"));
        }
    }
}

#[test]
fn a_depth_is_so_many_expansions_and_rocinantes_names_choose_the_search() {
    let search = |options: &[&str]| {
        let mut gui =
            Gui::start(&mut common::marid(&[&["--set=OwnBook=false", "--set=probedepth=0"], options].concat()));
        let output = gui.ask("uci\nposition startpos\ngo depth 2", "bestmove");
        let lines: Vec<_> = output.lines().rev().skip(1).take(2).collect();
        assert_eq!(lines[1], "info string expansions 54");
        number(lines[0], "nodes")
    };
    let mcts = search(&["--set=mcts_ab=true", "--set=klevel=0", "--set=cpus=0"]);
    let bstar = search(&["--set=mcts_ab=off", "--set=klevel=0"]);
    assert_eq!(mcts, search(&["--set=Search=mcts", "--set=Evaluation=simple"]));
    assert_eq!(bstar, search(&["--set=Search=bstar", "--set=Evaluation=simple"]));
    assert_ne!(mcts, bstar);
}
