//! What a weak level does not get wrong.

use std::collections::HashSet;

use marid::engine::{Choice, Engine, GameKind, Reason, Request, Setup};

fn level(game: GameKind, level: u32) -> Box<dyn Engine> {
    let mut engine = game.engine().unwrap();
    engine.set_option("Hash", "1").unwrap();
    engine.set_option("Skill Level", &level.to_string()).unwrap();
    engine
}

fn choose(engine: &mut dyn Engine, setup: &Setup) -> String {
    match engine.think(Request { setup: setup.clone(), is_game: true, ..Request::default() }).unwrap().choice {
        Choice::Move(mv) => mv,
        other => panic!("{other:?}"),
    }
}

fn after(moves: &str) -> Setup {
    Setup { start: None, moves: moves.split_whitespace().map(String::from).collect() }
}

#[test]
fn a_free_queen_is_taken() {
    for skill in [3, 5, 7, 9, 12] {
        let mut engine = level(GameKind::Chess, skill);
        let mut is_taken = || {
            engine.new_game();
            choose(engine.as_mut(), &after("e2e4 e7e5 g1f3 d8h4")) == "f3h4"
        };
        assert!((0..20).filter(|_| is_taken()).count() >= 19, "level {skill}");
    }
}

#[test]
fn a_beginner_opens_with_a_main_move_and_not_always_the_same() {
    for game in crate::common::GAMES {
        let mut engine = level(game, 0);
        let chosen: HashSet<_> = (0..40).map(|_| choose(engine.as_mut(), &Setup::default())).collect();
        engine.set_option("OwnBook", "true").unwrap();
        let book = engine.book_moves(&Setup::default()).unwrap();
        assert!(chosen.len() > 1 && chosen.iter().all(|mv| book.iter().any(|listed| listed.0 == *mv)), "{chosen:?}");
    }
}

#[test]
fn a_beginner_mates_a_bare_king_with_a_queen_or_a_rook() {
    for start in ["8/8/8/4k3/8/8/8/3QK3 w - - 0 1", "8/8/8/4k3/8/8/8/R3K3 w - - 0 1"] {
        let mut engines = [level(GameKind::Chess, 0), level(GameKind::Chess, 10)];
        let mut game = engines[0].arbiter(&Setup { start: Some(start.to_owned()), moves: Vec::new() }).unwrap();
        while game.ending().is_none() {
            game.play(&choose(engines[game.mover()].as_mut(), &game.setup())).unwrap();
        }
        assert_eq!(game.ending().unwrap().reason, Reason::Checkmate, "{:?}", game.setup());
    }
}

#[test]
#[ignore = "needs ../shared, python-chess and stockfish"]
fn undefended_queens_from_real_games_are_taken() {
    let mut script = std::process::Command::new(crate::common::python());
    script.args(["tests/review/free_queens.py", env!("CARGO_BIN_EXE_marid")]);
    script.arg(crate::common::shared("chess/pgn/Carlsen.pgn")).args(["200", "1200", "1650"]);
    assert!(script.status().unwrap().success());
}
