//! Books, learning and saved tables in play.

use std::collections::BTreeSet;

use tempfile::TempDir;

use crate::common::{Gui, marid, program, run};

/// No search would choose these first moves.
const ODD_LINES: &str =
    "a4\n#: 1 a4 weight=62\nh4\n#: 1 h4 weight=26\nNa3\n#: 1 Na3 weight=10\nNh3\n#: 1 Nh3 weight=2\ng4?\n";

fn path(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).display().to_string()
}

fn book(folder: &TempDir, name: &str, lines: &str) -> String {
    std::fs::write(path(folder, "lines.txt"), lines).expect("the file is written");
    assert_eq!(run(&["book", "build", &path(folder, "lines.txt"), "--out", &path(folder, name)]).status, Some(0));
    path(folder, name)
}

fn engine(protocol: &str, options: &[(&str, &str)]) -> Gui {
    let mut gui = Gui::speaking(protocol);
    gui.send("setoption name Hash value 1");
    options.iter().for_each(|(name, value)| gui.send(format!("setoption name {name} value {value}")));
    gui
}

fn is_in_book(gui: &mut Gui, position: &str) -> bool {
    gui.ask(format!("position {position}\ngo depth 1"), "bestmove").contains("book move")
}

#[test]
fn each_style_plays_its_moves_and_a_seed_repeats_them() {
    let folder = TempDir::new().unwrap();
    let file = book(&folder, "a.bin", ODD_LINES);
    let play = |style| {
        let mut gui =
            engine("uci", &[("OwnBook", "true"), ("BookFile", &file), ("BookStyle", style), ("BookSeed", "7")]);
        (0..300).map(|_| gui.best_move("startpos", "depth 1")).collect::<Vec<_>>()
    };
    let ranked = ["a2a4", "h2h4", "b1a3", "g1h3"];
    for (style, count) in [("first", 1), ("narrow", 1), ("solid", 2), ("wide", 3), ("freq", 4), ("random", 4)] {
        assert_eq!(
            play(style).iter().map(String::as_str).collect::<BTreeSet<_>>(),
            ranked[..count].iter().copied().collect()
        );
    }
    let rare = |style| play(style).iter().filter(|mv| *mv == "g1h3").count();
    assert!(rare("freq") < 20 && rare("random") > 50);
    assert_eq!(play("random"), play("random"));
}

#[test]
fn the_built_in_books_wait_for_own_book_except_in_xboard() {
    for protocol in ["uci", "usi"] {
        let mut gui = engine(protocol, &[]);
        assert!(!is_in_book(&mut gui, "startpos"));
        gui.send("setoption name OwnBook value true");
        assert!(is_in_book(&mut gui, "startpos"));
        gui.send("setoption name BookDepth value 0");
        assert!(!is_in_book(&mut gui, "startpos"));
    }
    assert!(Gui::speaking("xboard").ask("go", "move ").contains("book move"));
}

#[test]
fn naming_a_book_turns_it_on_and_xbook_beats_that() {
    let folder = TempDir::new().unwrap();
    let (file, config) = (book(&folder, "a.bin", "a4\n"), path(&folder, "djinn.rc"));
    let plays = |text: &str, variable: Option<&str>, flags: &[&str]| {
        std::fs::write(&config, text).unwrap();
        let variables = variable.map(|value| ("DJINN_OPENING_BOOK", value));
        let mut gui = Gui::start(program().args(["--config", &config]).args(flags).envs(variables));
        gui.ask("uci", "uciok");
        gui.best_move("startpos", "depth 2") == "a2a4"
    };
    assert!(!plays("", None, &[]));
    assert!(plays("opening-book = a.bin\nbook-style = first", None, &[]));
    assert!(!plays("book = off\nopening-book = a.bin", None, &[]));
    assert!(plays("book = off", Some(&file), &[]));
    assert!(plays("book = off", None, &["-book", &file]));
    assert!(!plays("book = on\nopening-book = a.bin", Some(&file), &["-xbook", "-book", &file, "--set", "OwnBook=on"]));
}

#[test]
fn a_book_move_has_a_score_waits_when_pondering_and_never_repeats() {
    let folder = TempDir::new().unwrap();
    let mut gui = engine("uci", &[("OwnBook", "true"), ("BookFile", &book(&folder, "a.bin", "Na3 Na6 Nb1 Nb8\n"))]);
    let thinking = gui.ask("position startpos\ngo ponder wtime 100 btime 100", "info depth 5");
    assert!(thinking.contains("score cp") && thinking.contains("pv b1a3"));
    assert!(!gui.ask("isready", "readyok").contains("bestmove"));
    assert!(gui.ask("stop", "bestmove").contains("bestmove b1a3"));
    assert!(is_in_book(&mut gui, "startpos moves b1a3 b8a6"));
    assert!(!is_in_book(&mut gui, "startpos moves b1a3 b8a6 a3b1"));
    assert_eq!(gui.best_move("startpos", "depth 1 searchmoves h2h3"), "h2h3");
    assert!(!gui.ask("go infinite\nstop", "bestmove").contains("book move"));
}

#[test]
fn the_search_too_shuns_a_move_that_is_never_to_be_played() {
    let folder = TempDir::new().unwrap();
    let mut gui = engine("uci", &[("OwnBook", "true"), ("BookFile", &book(&folder, "a.bin", "f3 e5 g4 Qh4?\n"))]);
    assert_ne!(gui.best_move("startpos moves f2f3 e7e5 g2g4", "depth 3"), "d8h4");
}

#[test]
fn a_missing_or_damaged_book_gets_one_message() {
    let folder = TempDir::new().unwrap();
    for name in ["damaged.bin", "damaged.db", "closed.abk"] {
        std::fs::write(path(&folder, name), "This is no book.").unwrap();
    }
    for (protocol, name) in
        [("uci", "missing.bin"), ("uci", "damaged.bin"), ("usi", "damaged.db"), ("uci", "closed.abk")]
    {
        let mut gui = engine(protocol, &[("OwnBook", "true"), ("BookFile", &path(&folder, name))]);
        let said = [0; 2].map(|_| gui.ask("position startpos\ngo depth 2", "bestmove")).concat();
        assert!(said.matches("info string").count() == 1 && said.contains(name) && said.contains("depth 2"), "{said}");
    }
}

#[test]
fn xboard_shows_the_book() {
    let folder = TempDir::new().unwrap();
    let mut gui = Gui::start(&mut marid(&["-book", &book(&folder, "a.bin", ODD_LINES)]));
    assert!(gui.ask("xboard\nnew\nforce\nbk\nping 1", "pong").contains("a.bin:\n a2a4 62%\n h2h4 26%\n b1a3 10%\n"));
    assert!(gui.ask("analyze", "2 ").contains("0 0 0 0 (a2a4 62%, h2h4 26%, b1a3 10%, g1h3 2%, g2g4? 0%)"));
    assert!(gui.ask("exit\noption OwnBook=0\nbk\nping 2", "pong").contains(" No book is in use."));
}

#[test]
fn a_lost_opening_is_given_up_by_every_engine_that_shares_the_file() {
    let folder = TempDir::new().unwrap();
    let (file, learned) = (book(&folder, "a.db", "7g7f\n7g7f\n2g2f\n"), path(&folder, "learned"));
    let options = [("OwnBook", "true"), ("BookFile", &*file), ("BookStyle", "first"), ("LearningFile", &*learned)];
    let learner = || engine("usi", &[&options[..], &[("BookLearning", "true")]].concat());
    let (mut one, mut other) = (learner(), learner());
    assert_eq!(other.best_move("startpos", "depth 1"), "7g7f");
    other.ask("gameover win\nisready", "readyok");
    // Half a lesson, as a kill would leave it.
    std::fs::write(&learned, [&std::fs::read(&learned).unwrap()[..], b"torn"].concat()).unwrap();
    assert_eq!(one.best_move("startpos", "depth 1"), "7g7f");
    one.ask("gameover lose\nisready", "readyok");
    assert_eq!(other.best_move("startpos", "depth 1"), "2g2f");
    assert_eq!(learner().best_move("startpos", "depth 1"), "2g2f");
    assert_eq!(engine("usi", &options).best_move("startpos", "depth 1"), "7g7f");
}

#[test]
fn xboards_result_is_whites() {
    let folder = TempDir::new().unwrap();
    let (file, learned) = (book(&folder, "a.bin", "e4 e5\ne4 e5\ne4 c5\n"), path(&folder, "learned"));
    let mut gui = Gui::start(&mut marid(&["-book", &file, "--set", &format!("LearningFile={learned}")]));
    gui.send("xboard\noption BookLearning=1\noption BookStyle=first");
    for (reply, result) in [("e7e5", "0-1"), ("e7e5", "1/2-1/2"), ("e7e5", "1-0"), ("c7c5", "*")] {
        assert!(gui.ask("new\nusermove e2e4", "move ").ends_with(reply));
        gui.send(format!("result {result} {{so it ended}}"));
    }
}

#[test]
fn learning_writes_into_no_other_file() {
    let folder = TempDir::new().unwrap();
    std::fs::write(path(&folder, "letter"), "Dear reader").unwrap();
    let mut gui = engine("uci", &[("LearningFile", &path(&folder, "letter")), ("PositionLearning", "true")]);
    assert!(gui.ask("position startpos\ngo depth 1", "bestmove").contains("not a learning file"));
    assert_eq!(std::fs::read(path(&folder, "letter")).unwrap(), b"Dear reader");
}

/// A shallow search against a deeper one, each in a new process. Returns the moves, if the shallow one lost.
fn lost_game(protocol: &str, options: &[(&str, &str)]) -> Option<String> {
    let (mut players, mut moves) = ([engine(protocol, options), engine(protocol, &[])], String::new());
    for ply in 0..300 {
        match players[ply % 2].best_move(&format!("startpos moves{moves}"), ["depth 1", "depth 8"][ply % 2]).as_str() {
            "0000" | "resign" => {
                players.into_iter().for_each(|player| drop(player.close()));
                return Some(moves).filter(|_| ply % 2 == 0);
            }
            mv => moves = format!("{moves} {mv}"),
        }
    }
    None
}

#[test]
fn the_same_game_is_not_lost_twice() {
    for protocol in ["uci", "usi"] {
        let folder = TempDir::new().unwrap();
        let learned = path(&folder, "learned");
        let mut lost = vec![lost_game(protocol, &[]).expect("the deeper search wins")];
        assert_eq!(
            lost_game(protocol, &[("LearningFile", &learned), ("PositionLearning", "on")]).as_ref(),
            lost.first()
        );
        for _ in 0..3 {
            let game = lost_game(protocol, &[("LearningFile", &learned), ("PositionLearning", "on")]);
            assert!(game.as_ref().is_none_or(|game| !lost.contains(game)), "{game:?}");
            lost.extend(game);
        }
    }
}

#[test]
fn a_saved_table_shortens_an_analysis_and_a_damaged_one_is_refused() {
    let folder = TempDir::new().unwrap();
    let file = path(&folder, "table");
    let nodes = |gui: &mut Gui| -> u64 {
        let said = gui.ask("ucinewgame\nposition startpos\ngo depth 8", "bestmove");
        said.rsplit(" nodes ").next().and_then(|rest| rest.split(' ').next()?.parse().ok()).unwrap()
    };
    let mut first = engine("uci", &[("HashFile", &file), ("Hash", "2")]);
    let fresh = nodes(&mut first);
    first.ask("go depth 12", "bestmove");
    assert_eq!(first.ask("setoption name Save Hash\nisready", "readyok"), "readyok");

    let mut second = engine("uci", &[("HashFile", &file)]);
    assert_eq!(second.ask("setoption name Load Hash\nisready", "readyok"), "readyok");
    assert!(nodes(&mut second) < fresh);
    second.send("setoption name Load Hash\nsetoption name Clear Hash");
    assert_eq!(nodes(&mut second), fresh);
    assert!(
        engine("usi", &[("HashFile", &file)])
            .ask("setoption name LoadHash\nisready", "readyok")
            .contains("another game")
    );

    let mut bytes = std::fs::read(&file).unwrap();
    bytes[1000] ^= 1;
    for (bytes, cause) in [(&bytes[..], "it is damaged"), (&bytes[..5000], "cut short"), (b"a letter", "not a saved")] {
        std::fs::write(&file, bytes).unwrap();
        assert!(second.ask("setoption name Load Hash\nisready", "readyok").contains(cause));
    }
    assert!(second.ask("setoption name Save Hash\nisready", "readyok").contains("not a saved"));
}
