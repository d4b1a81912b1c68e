//! Where a search stops, and what it has to show there.

use marid::engine::{Bound, Choice, GameKind, Info, Limits, Request, Setup};

use crate::common::{GAMES, Gui};

fn think(game: GameKind, start: Option<&str>, options: &[(&str, &str)], limits: Limits) -> Info {
    let mut engine = game.engine().unwrap();
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    let setup = Setup { start: start.map(str::to_owned), moves: Vec::new() };
    let answer = engine.think(Request { setup, limits, ..Request::default() }).unwrap();
    let info = answer.info.expect("there is a line");
    assert_eq!(answer.choice, Choice::Move(info.moves[0].clone()));
    info
}

fn nodes(nodes: u64) -> Limits {
    Limits { nodes: Some(nodes), ..Limits::default() }
}

/// Some of these searches are stopped outside its aspiration window.
#[test]
fn the_last_line_is_exact_and_has_a_move_to_ponder_on() {
    for game in GAMES {
        for limit in (1..=30).map(|step| 1000 + 500 * step) {
            let info = think(game, None, &[("Hash", "1")], nodes(limit));
            assert!(info.bound == Bound::Exact && info.moves.len() > 1, "{game:?} at {limit} nodes: {info:?}");
        }
    }
}

#[test]
fn a_node_limit_ends_even_the_first_iteration() {
    let crowded = [
        (GameKind::Draughts, "W:WK31-50:BK1-20"),
        (GameKind::Chess, "rnbqkbnr/qqqqqqqq/8/8/8/8/QQQQQQQQ/RNBQKBNR w - - 0 1"),
    ];
    for (game, position) in crowded {
        for limit in [1, 1000, 3000] {
            assert!(think(game, Some(position), &[], nodes(limit)).nodes <= limit.max(1000), "{position}");
        }
    }
}

#[test]
fn options_limit_a_search_that_is_given_only_a_clock() {
    let hour = Limits { move_time: Some(std::time::Duration::from_hours(1)), ..Limits::default() };
    for game in GAMES {
        assert_eq!(think(game, None, &[("DepthLimit", "3")], hour).depth, 3);
        assert_eq!(think(game, None, &[("NodesLimit", "2500")], hour).nodes, 2500);
        assert_eq!(think(game, None, &[("NodesLimit", "2500")], nodes(1500)).nodes, 1500);
    }
}

#[test]
fn a_position_without_moves_has_a_score() {
    let cases = [
        ("uci", "startpos moves f2f3 e7e5 g2g4 d8h4", "score mate 0 "),
        ("uci", "fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "score cp 0 "),
        ("usi", "sfen 4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1", "score mate -0 "),
    ];
    for (protocol, position, score) in cases {
        let output = Gui::speaking(protocol).ask(format!("position {position}\ngo depth 5"), "bestmove");
        assert!(output.starts_with("info depth 0 ") && output.contains(score) && !output.contains(" pv"), "{output}");
    }
}

/// That is half a terabyte, which the machine is taken not to have free.
#[test]
fn the_evaluation_caches_count_toward_the_memory_of_threads() {
    let caches = [("Evaluation", "classic"), ("EvalHash", "256"), ("PawnHash", "256")];
    let mut engine = GameKind::Chess.engine().unwrap();
    caches.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    let error = engine.set_option("Threads", "1024").unwrap_err().to_string();
    let megabytes: u64 = error.split(' ').find_map(|word| word.parse().ok()).expect("the size is named");
    assert!(megabytes > 1023 * 512, "{error}");
}
