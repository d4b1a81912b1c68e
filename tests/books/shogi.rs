//! Shogi books as they are made today: for one side, with scores, and in several formats.

use std::collections::BTreeSet;
use std::process::Command;

use super::{Folder, bytes, moves, probe};
use crate::common::{Gui, python, run, shared};

const START: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
/// What `7g7f` leads to, with the colours reversed.
const FLIPPED: &str = "lnsgkgsnl/1r5b1/pppppp1pp/6p2/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
/// Two games of two plies, as `shogi_books.py` writes them.
const SAMPLE: &str = "tests/parsers/seeds/book/random";

fn engine(book: &str) -> Gui {
    let mut gui = Gui::speaking("usi");
    gui.send(format!("setoption name Hash value 1\nsetoption name BookFile value {book}"));
    gui.send("setoption name USI_OwnBook value true\nsetoption name BookSeed value 1");
    gui
}

#[test]
fn a_position_is_found_with_the_board_turned_round() {
    let folder = Folder::new();
    let book = folder.file("a.db", format!("sfen {FLIPPED}\n2g2f 4c4d 10 20 5\n"));
    let mut gui = engine(&book);
    assert!(gui.ask("position startpos moves 7g7f\ngo depth 1", "bestmove").ends_with("bestmove 8c8d ponder 6g6f"));
    gui.send("setoption name FlippedBook value false");
    assert!(!gui.ask("go depth 1", "bestmove").contains("book move"));
    assert_eq!(moves(&book, "7g7f"), ["8c8d"]);
    assert_eq!(run(&["book", "probe", &book, "7g7f", "--set", "FlippedBook=off"]).stdout, "");
}

#[test]
fn moves_with_scores_are_chosen_by_score_and_others_by_count() {
    let folder = Folder::new();
    let played = |entries: &str, option: &str, go: &str| {
        let mut gui = engine(&folder.file("a.db", format!("sfen {START}\n{entries}")));
        gui.send(format!("setoption name {option}"));
        Vec::from_iter((0..40).map(|_| gui.best_move("startpos", go)).collect::<BTreeSet<_>>()).join(" ")
    };
    let scored = "1g1f none 19 20 900\n9g9f none 50 20 1\n4g4f none 20 20 0\n";
    assert_eq!(played(scored, "BookDepth value 9", "depth 1"), "4g4f 9g9f");
    assert_eq!(played(scored, "BookEvalDiff value 0", "depth 1"), "9g9f");
    assert_eq!(played(scored, "BookEvalDiff value 31", "depth 1"), "1g1f 4g4f 9g9f");
    assert_eq!(played(scored, "BookStyle value freq", "depth 1"), "9g9f");
    assert_eq!(played("1g1f none 0 32 900\n9g9f none 0 32 1\n", "BookDepth value 9", "depth 1"), "1g1f");

    // Where the good move may not be played, the bad one is no book move.
    let mut gui = engine(&folder.file("a.db", format!("sfen {START}\n{scored}")));
    assert!(!gui.ask("position startpos\ngo depth 1 searchmoves 1g1f 7g7f", "bestmove").contains("book move"));
}

#[test]
fn a_book_move_reports_the_books_score_depth_and_line() {
    let folder = Folder::new();
    let said = |entries: &str, go: &str| {
        let book = folder.file("a.db", format!("sfen {FLIPPED}\n2g2f 4c4d -60 20 5\nsfen {START}\n{entries}"));
        let said = engine(&book).ask(format!("position startpos\ngo {go}"), "bestmove");
        said.lines().filter(|line| line.contains(" score ")).map(str::to_owned).collect::<Vec<_>>()
    };
    let [line] = &said("7g7f 3c3d 63 27 9\n", "byoyomi 60000")[..] else { panic!("there is not one line") };
    assert!(line.starts_with("info depth 27 ") && line.contains(" score cp 63 "), "{line}");
    assert!(line.ends_with(" pv 7g7f 8c8d 6g6f"), "{line}");
    assert!(said("2g2f none 31995 9 1\n", "depth 2")[0].contains(" score mate 5 "));
    assert!(said("2g2f none -99999 9 1\n", "depth 2")[0].contains(" score cp -25000 "));
    // A book without scores leaves them to a search, which a clock does not cut short as it does for an only move.
    let searched = said("2g2f none 0 0 1\n", "btime 600000 wtime 600000");
    assert!(searched.iter().any(|line| line.starts_with("info depth 9 ")), "{searched:?}");
    assert!(searched.iter().all(|line| line.rsplit(" pv ").next().unwrap().split(' ').count() <= 2), "{searched:?}");
}

#[test]
fn each_format_is_probed_played_and_merged() {
    let folder = Folder::new();
    for (extension, stats) in
        [("ybb", "weight=0 score=287 depth=9"), ("bin", "weight=3 score=287"), ("sbk", "weight=3")]
    {
        let book = format!("{SAMPLE}.{extension}");
        assert_eq!(probe(&book, "5g5f"), [format!("8b6b {stats}")]);
        assert_eq!(probe(&folder.build("a.db", &[&book]), "5g5f"), [format!("8b6b {stats}")]);
        assert_eq!(engine(&book).best_move("startpos moves 5i4h", "depth 1"), "6a6b");
    }
}

#[test]
fn a_damaged_book_is_named_by_its_format_and_none_is_written_in_another() {
    let folder = Folder::new();
    for (extension, name) in [("ybb", "YaneuraOu binary book"), ("bin", "Apery book"), ("sbk", "ShogiGUI book")] {
        let whole = bytes(format!("{SAMPLE}.{extension}"));
        let cut = run(&["book", "probe", &folder.file(&format!("cut.{extension}"), &whole[..whole.len() - 3])]);
        assert!(cut.status == Some(1) && cut.stderr.contains(name), "{cut:?}");
        let written = folder.try_build(&format!("a.{extension}"), &[&format!("{SAMPLE}.ybb")]);
        assert!(written.status == Some(2) && written.stderr.contains(".db file"), "{written:?}");
    }
}

#[test]
#[ignore = "needs Python"]
fn books_of_random_games_read_the_same_in_every_format() {
    let handicap = "1n1gk1sn1/9/pppppppp1/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    for (start, extensions) in [(START, &["ybb", "bin", "sbk"][..]), (handicap, &["ybb", "sbk"])] {
        let folder = Folder::new();
        let script = ["tests/books/shogi_books.py", &folder.path(""), "8", "200", start];
        assert!(Command::new(python()).args(script).status().unwrap().success());
        // Positions and moves, without the move numbers and statistics that only some formats hold.
        let merged = |extension: &str| -> BTreeSet<(String, String)> {
            let book = folder.build("merged.db", &[&folder.path(&format!("random.{extension}"))]);
            let text = String::from_utf8(bytes(book)).unwrap();
            let entries = text.split("sfen ").flat_map(|listed| {
                let (sfen, moves) = listed.split_once('\n').unwrap();
                let sfen = sfen.trim_end_matches(char::is_numeric);
                moves.lines().map(move |line| (sfen.to_owned(), line.split(' ').next().unwrap().to_owned()))
            });
            entries.collect()
        };
        let wanted = merged("db");
        assert!(wanted.len() > 1000);
        for extension in extensions {
            assert!(merged(extension) == wanted, "{extension}");
            for (sfen, mv) in wanted.iter().step_by(40) {
                assert!(moves(&folder.path(&format!("random.{extension}")), sfen).contains(mv), "{extension} {sfen}");
            }
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn other_programs_shogi_books_are_read() {
    let path = |name: &str| shared(&format!("shogi/book/{name}")).display().to_string();
    assert_eq!(probe(&path("yaneuraou.ybb"), "startpos")[0], "2g2f weight=0 score=63 depth=27");
    let sparse = "lnsgkgsnl/1r7/p1ppp1bpp/1p3pp2/7P1/2P6/PP1PPPP1P/1B3S1R1/LNSGKG1NL b - 11";
    assert_eq!(moves(&path("yaneuraou.ybb"), sparse), moves(&path("yaneuraou.db"), sparse));
    assert_eq!(probe(&path("apery.bin"), "startpos"), ["2g2f weight=100 score=30"]);
    assert_eq!(moves(&path("shogigui01.sbk"), "startpos"), ["2g2f", "7g7f"]);
    assert_eq!(moves(&path("shogigui01.sbk"), "2g2f"), ["3c3d"]);
    Folder::new().build("a.db", &[&path("shogigui01.sbk"), &path("yaneuraou.ybb")]);
}
