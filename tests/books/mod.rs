//! `marid book`, through the real binary.

mod play;
mod repertoires;
mod shogi;

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;
use std::process::Command;

use marid::engine::Notation;
use marid::internals::game::Game;
use marid::internals::shogi::Shogi;
use tempfile::TempDir;

use crate::common::{Finished, run, shared};

const GAMES: &str = r#"[White "Alpha, A"]
[Black "Beta, B"]
[WhiteElo "2600"]
[BlackElo "2100"]
[Result "1-0"]

1. e4 e5 2. Nf3 Nc6 3. Bb5 1-0

[White "Beta, B"]
[Black "Alpha, A"]
[Result "1/2-1/2"]

1. Nf3 Nc6 2. e4 e5 3. Bb5 1/2-1/2

[White "Gamma"]
[Black "Beta, B"]
[Result "0-1"]

1. e4 c5 0-1
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().expect("there is a place for files"))
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn file(&self, name: &str, bytes: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), bytes).expect("the file is written");
        self.path(name)
    }

    fn try_build(&self, out: &str, arguments: &[&str]) -> Finished {
        run(&[&["book", "build", "--out", &self.path(out)], arguments].concat())
    }

    /// Builds without a warning, and returns the book's path.
    fn build(&self, out: &str, arguments: &[&str]) -> String {
        let finished = self.try_build(out, arguments);
        assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
        self.path(out)
    }
}

fn bytes(path: impl AsRef<Path>) -> Vec<u8> {
    std::fs::read(path).expect("the file is there")
}

/// Each move with its statistics.
fn probe(book: &str, position: &str) -> Vec<String> {
    let finished = run(&["book", "probe", book, "--position", position]);
    assert_eq!(finished.status, Some(0), "{finished:?}");
    let brief = |line: &str| Some(format!("{}{}", line.split(' ').next()?, line.split_once('%')?.1));
    finished.stdout.lines().filter_map(brief).collect()
}

fn moves(book: &str, position: &str) -> Vec<String> {
    probe(book, position).iter().filter_map(|line| Some(line.split(' ').next()?.to_owned())).collect()
}

fn row(key: u64, code: u16, weight: u16) -> Vec<u8> {
    [&key.to_be_bytes()[..], &code.to_be_bytes(), &weight.to_be_bytes(), &[0; 4]].concat()
}

#[test]
fn games_are_counted_with_their_results_and_transpositions_merge() {
    let folder = Folder::new();
    let book = folder.build("a.bin", &[&folder.file("a.pgn", GAMES)]);
    assert_eq!(probe(&book, "startpos"), ["e2e4 weight=2 results=1/0/1", "g1f3 weight=1 results=0/1/0"]);
    assert_eq!(probe(&book, "e4 e5 Nf3 Nc6"), ["f1b5 weight=2 results=1/1/0"]);
    assert_eq!(probe(&book, "e4"), ["c7c5 weight=1 results=1/0/0", "e7e5 weight=1 results=0/0/1"]);
}

#[test]
fn each_filter_keeps_what_it_says() {
    let folder = Folder::new();
    let games = folder.file("a.txt", GAMES);
    for (flags, at_start, after_e4) in [
        (["--depth", "1"], &["e2e4", "g1f3"][..], &[][..]),
        (["--min-games", "2"], &["e2e4"], &[]),
        (["--min-rating", "2500"], &["e2e4"], &[]),
        (["--result", "won"], &["e2e4"], &["c7c5"]),
        (["--colour", "black"], &[], &["c7c5", "e7e5"]),
        (["--player", "beta"], &["g1f3"], &["c7c5", "e7e5"]),
    ] {
        let book = folder.build("a.bin", &[&games, flags[0], flags[1]]);
        assert_eq!(moves(&book, "startpos"), at_start, "{flags:?}");
        assert_eq!(moves(&book, "e4"), after_e4, "{flags:?}");
    }
}

#[test]
fn floodgates_ratings_are_read() {
    let folder = Folder::new();
    let game = "N+a\nN-b\nPI\n+\n'black_rate:a+01:2900.5\n'white_rate:b+02:1500.0\n+7776FU\n-3334FU\n%TORYO\n";
    let book = folder.build("a.db", &[&folder.file("a.csa", game), "--min-rating", "2900"]);
    assert_eq!([moves(&book, "startpos").len(), moves(&book, "7g7f").len()], [1, 0]);
}

#[test]
fn djinns_lines_keep_their_marks_and_values_however_they_are_saved() {
    let folder = Folder::new();
    let lines = "# Müller's\n  1. Nf3 Nf6 2.c4 c5 3 d4 cd 4. Nd4! # loose\n{e4,6000} {e5, -1201} Qh5 ?\nf3? e5 *\n";
    let book = folder.build("a.bin", &[&folder.file("a.txt", lines)]);
    assert_eq!(probe(&book, "startpos"), ["g1f3 weight=1", "e2e4 weight=1 value=6000", "f2f3 weight=1 mark=never"]);
    assert_eq!(probe(&book, "e4"), ["e7e5 weight=1 value=1201"]);
    assert_eq!(probe(&book, "e4 e5"), ["d1h5 weight=1 mark=never"]);
    assert_eq!(probe(&book, "Nf3 Nf6 c4 c5 d4 cxd4"), ["f3d4 weight=1 mark=good"]);

    let utf16: Vec<u8> = format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = lines.chars().map(|c| c as u8).collect();
    let others =
        [format!("\u{feff}{}", lines.replace('\n', "\r\n")), lines.replace('\n', "\r"), lines.replace(' ', "\t")];
    for saved in others.map(String::into_bytes).into_iter().chain([utf16, latin1]) {
        assert_eq!(bytes(folder.build("b.bin", &[&folder.file("b.txt", saved)])), bytes(&book));
    }
}

#[test]
fn gnu_lines_wrap_and_gambits_can_be_rejected() {
    let folder = Folder::new();
    let lines = "g1f3 g8f6 g2g3 d7d5\nf1g2 c7c6 o-o\n! the King's Gambit\ne2e4 e7e5 f2f4 e5f4 g1f3\n!\nd2d4 c7c5 g1f3 c5d4\n!\n";
    let lines = folder.file("zzbook.txt", lines);
    let book = folder.build("a.bin", &[&lines]);
    assert_eq!(moves(&book, "Nf3 Nf6 g3 d5 Bg2 c6"), ["e1g1"]);
    assert_eq!(moves(&book, "startpos"), ["g1f3", "e2e4", "d2d4"]);
    assert!(
        folder.try_build("a.bin", &[&lines, "--no-gambits"]).stderr.contains("zzbook.txt:4: the line loses material")
    );
    assert_eq!(moves(&book, "startpos"), ["g1f3", "d2d4"]);
}

#[test]
fn an_anti_book_forbids_last_moves_and_hides_them_from_other_programs() {
    let folder = Folder::new();
    let games = folder.file("book.csa", "PI\n+\n+7776FU\n-4132KI\n%TORYO\n/\nPI\n+\n+7776FU\n-3334FU\n%TORYO\n");
    let anti = folder.file("book_anti.csa", "PI, +, +6978KI, %TORYO\n/\nPI, +, +7776FU, -4132KI, %TORYO\n");
    let book = folder.build("a.db", &[&games, "--anti", &anti]);
    assert_eq!(probe(&book, "startpos"), ["7g7f weight=2 results=0/0/2", "6i7h weight=0 mark=never"]);
    assert_eq!(probe(&book, "7g7f"), ["3c3d weight=1 results=1/0/0", "4a3b weight=1 results=1/0/0 mark=never"]);
    let text = String::from_utf8(bytes(&book)).unwrap();
    assert_eq!(
        text.lines().filter(|line| !line.starts_with('#')).collect::<Vec<_>>(),
        [
            "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2",
            "3c3d none none none 1",
            "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1",
            "7g7f none none none 2"
        ]
    );
}

#[test]
fn an_illegal_move_is_named_with_its_board_and_the_build_goes_on() {
    let folder = Folder::new();
    let (lines, games) =
        (folder.file("a.txt", "d4\n\ne4 e5 Ke3\nc4 {e5,7000}\n"), "[Event \"?\"]\n\n1. e4 e5\n2. Ke3 *\n");
    let finished = folder.try_build("a.bin", &[&lines, &folder.file("a.pgn", games)]);
    let board = "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2";
    for parts in [["a.txt:3", "Ke3", board], ["a.txt:4", "7000", "value"], ["a.pgn:4", "Ke3", board]] {
        assert!(finished.stderr.lines().any(|line| parts.iter().all(|part| line.contains(part))), "{finished:?}");
    }
    assert_eq!(moves(&folder.path("a.bin"), "startpos"), ["d2d4"]);
}

#[test]
fn a_failed_build_leaves_the_old_book() {
    let folder = Folder::new();
    let games = folder.file("a.pgn", GAMES);
    let book = folder.build("a.bin", &[&games]);
    let before = bytes(&book);
    for (input, status, cause) in [
        (folder.path("missing.pgn"), 1, "missing.pgn"),
        (folder.file("prose.txt", "Dear reader,\n"), 1, "no games"),
        (folder.file("short.bin", &before[..before.len() - 3]), 1, "multiple of 16"),
        (folder.file("text.bin", "sixteen letters\n".repeat(4)), 1, "not a Polyglot book"),
        (folder.file("empty.bin", ""), 1, "is empty"),
        (folder.file("a.ABK", ""), 1, "Arena's book format is closed"),
        (folder.file("a.ctg", ""), 1, "closed"),
        (book.clone(), 2, "one of the inputs"),
    ] {
        let finished = folder.try_build("a.bin", &[&games, &input]);
        assert!(finished.status == Some(status) && finished.stderr.contains(cause), "{finished:?}");
        assert_eq!(bytes(&book), before);
    }
    assert_eq!(folder.try_build("a.bin", &[&games, "--min-games", "9"]).status, Some(1));
    assert_eq!(bytes(&book), before);
    assert_eq!(folder.try_build("a.db", &[&games]).status, Some(2));
}

#[test]
fn a_dump_and_a_merge_build_the_same_bytes_again() {
    let folder = Folder::new();
    let (games, lines) =
        (folder.file("a.pgn", GAMES), folder.file("a.txt", "d4! {d5,-30} c4\ng4? d5\nNf3 Nf6 Ng1 Ng8 e4\n"));
    let shogi = folder.file("s.txt", "7g7f! {3c3d,25} 8h2b+ 3a2b B*4e?\n2g2f 8c8d\n");
    for (name, inputs) in
        [("a.bin", &[&*games, &lines][..]), ("a.bin", &[&games, "--colour", "black"]), ("a.db", &[&shogi])]
    {
        let (book, again) = (folder.build(name, inputs), format!("again-{name}"));
        let dump = run(&["book", "dump", "--verbose", &book]).stdout;
        assert!(dump.is_ascii() && dump.contains(" 0 unreachable"), "{dump}");
        assert_eq!(bytes(folder.build(&again, &[&folder.file("dump.txt", dump)])), bytes(&book));
        assert_eq!(bytes(folder.build(&again, &[&book])), bytes(&book));
    }
}

#[test]
fn merging_adds_counts_and_keeps_what_a_dump_cannot_reach() {
    let folder = Folder::new();
    let pinned = "8/8/8/8/k2Pp2R/8/8/4K3 b - d3";
    // Polyglot's key counts the file of a pawn that cannot be taken. The second move is illegal.
    let foreign =
        folder.file("f.bin", [row(0xc90c_f3fb_73c1_07b2, 0o3424, 7), row(0xc90c_f3fb_73c1_07b2, 0o3423, 1)].concat());
    let game = folder.file("p.pgn", "[FEN \"8/8/8/8/k3p2R/8/3P4/4K3 w - - 0 1\"]\n\n1. d4 Kb4 *\n");
    let ours = folder.build("a.bin", &[&game]);
    assert!(bytes(&ours).chunks(16).any(|entry| entry == row(0xc90c_f3fb_73c1_07b2, 0o3031, 1)));
    assert_eq!(probe(&foreign, pinned), ["e4e3 weight=7"]);
    let merged = folder.build("b.bin", &[&foreign, &ours, &ours]);
    assert_eq!(probe(&merged, pinned), ["e4e3 weight=7", "a4b4 weight=2"]);
    assert!(run(&["book", "dump", &merged]).stdout.contains("0 moves written, 4 unreachable"));
}

#[test]
fn weights_past_sixteen_bits_are_scaled_and_survive() {
    let folder = Folder::new();
    let book =
        folder.build("a.bin", &[&folder.file("a.txt", "e4\n#: 1 e4 weight=200000\nd4\n#: 1 d4 weight=100000\na3\n")]);
    assert_eq!(probe(&book, "startpos"), ["e2e4 weight=200000", "d2d4 weight=100000", "a2a3 weight=1"]);
    let weights = bytes(&book).chunks(16).map(|entry| u16::from_be_bytes([entry[10], entry[11]])).collect::<Vec<_>>();
    assert!(weights.ends_with(&[0, 65535, 32767, 1]), "{weights:?}");
}

#[test]
fn a_large_db_is_probed_on_disk_whether_or_not_it_is_sorted() {
    let (folder, mut rng, mut pages) = (Folder::new(), fastrand::Rng::with_seed(1), std::collections::BTreeMap::new());
    while pages.len() < 5000 {
        let mut position = Shogi::start();
        for _ in 0..20 {
            let Some(mv) = rng.choice(position.legal_moves()) else { break };
            let sfen = position.write(Notation::Native).rsplit_once(' ').unwrap().0.to_owned();
            pages.insert(sfen, position.write_move(mv, Notation::Native, &marid::internals::shogi::Rules::default()));
            position = position.play(mv);
        }
    }
    let mut pages: Vec<(String, String)> = pages.into_iter().collect();
    let asked = [0, 1, 1234, 2500, pages.len() - 1].map(|index| pages[index].clone());
    for _ in 0..2 {
        let mut text = "\u{feff}".to_owned();
        pages
            .iter()
            .for_each(|(sfen, mv)| write!(text, "sfen {sfen} 0\r\n{mv} none 0 1 2\r\n#{:900}\r\n", "").unwrap());
        let book = folder.file("large.db", text);
        asked.iter().for_each(|(sfen, mv)| assert_eq!(moves(&book, sfen), std::slice::from_ref(mv)));
        assert_eq!(moves(&book, "4k4/9/9/9/9/9/9/9/4K4 b - 1"), [""; 0]);
        rng.shuffle(&mut pages);
    }
}

#[test]
fn widening_adds_the_searchs_move_and_switches_off_a_blunder() {
    let folder = Folder::new();
    let lines = folder.file("a.txt", "e4 e5 Nf3 Qh4 a3\n");
    let narrow = folder.build("a.bin", &[&lines]);
    for search in ["--set=Search=pvs", "--set=Search=mcts", "--set=Search=bstar"] {
        let wider = run(&["book", "widen", &narrow, "--nodes", "3000", "--margin", "300", search]).stdout;
        let book = folder.build("b.bin", &[&lines, &folder.file("wider.txt", wider)]);
        assert_eq!(probe(&book, "e4 e5 Nf3 Qh4"), ["f3h4 weight=0", "a2a3 weight=1 mark=off"], "{search}");
    }
}

#[test]
fn the_built_in_books_are_made_of_their_sources() {
    let (folder, path) = (Folder::new(), |name: &str| format!("{}/book/{name}", env!("CARGO_MANIFEST_DIR")));
    for (game, name) in [("chess", "chess.bin"), ("shogi", "shogi.db")] {
        let built = folder.build(name, &[&path(&format!("{game}.txt")), &path(&format!("{game}-widened.txt"))]);
        assert!(bytes(built) == bytes(path(name)), "book/{name} must be built again: see docs/books.md");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn other_programs_books_are_read() {
    let path = |name: &str| shared(name).display().to_string();
    assert!(
        moves(&path("chess/polyglot/performance.bin"), "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6").contains(&"e1g1".to_owned())
    );
    for name in ["yaneuraou", "yaneuraou-bom-crlf", "yaneuraou-no-header"] {
        let book = path(&format!("shogi/book/{name}.db"));
        assert_eq!(
            probe(&book, "startpos")[..2],
            ["2g2f weight=935 score=63 depth=27", "7g7f weight=6 score=20 depth=25"]
        );
        let sparse = "lnsgkgsnl/1r7/p1ppp1bpp/1p3pp2/7P1/2P6/PP1PPPP1P/1B3S1R1/LNSGKG1NL b - 11";
        assert_eq!(probe(&book, sparse), ["7i6h weight=8", "3g3f weight=1", "6i7h weight=1"]);
    }
    assert!(run(&["book", "probe", &path("shogi/book/yaneuraou-invalid-header.db")]).stderr.contains("version"));
}

/// Prints each position and move that python-chess finds in a book, following the book's own moves from the start.
const WALK: &str = "
import sys, chess, chess.polyglot
book, seen, boards = chess.polyglot.open_reader(sys.argv[1]), set(), [chess.Board()]
for board in boards:
    for entry in book.find_all(board):
        print(entry.key, entry.move)
        after = board.copy(stack=False)
        after.push(entry.move)
        if (key := chess.polyglot.zobrist_hash(after)) not in seen:
            seen.add(key)
            boards.append(after)
";

#[test]
#[ignore = "needs ../shared, Python and polyglot"]
fn python_chess_and_polyglot_agree_with_us() {
    let (folder, games) = (Folder::new(), shared("chess/pgn/Carlsen.pgn").display().to_string());
    let output = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).output().expect("the program is installed");
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let polyglot = |arguments: &[&str]| output("/usr/games/polyglot", arguments);
    let walk = |book: &str| -> BTreeSet<String> {
        let python = crate::common::python();
        output(&python, &["-c", WALK, book]).lines().map(str::to_owned).collect()
    };
    // Polyglot drops a move that never scored, so every game is made a draw.
    let drawn = String::from_utf8_lossy(&bytes(games)).replace("1-0", "1/2-1/2").replace("0-1", "1/2-1/2");
    let (games, theirs) = (folder.file("drawn.pgn", drawn), folder.path("theirs.bin"));
    polyglot(&["make-book", "-pgn", &games, "-bin", &theirs, "-max-ply", "30", "-min-game", "2"]);
    let ours = folder.build("ours.bin", &[&games, "--depth", "30", "--min-games", "2", "--jobs", "1"]);
    assert_eq!(
        bytes(folder.build("b.bin", &[&games, "--depth", "30", "--min-games", "2", "--jobs", "3"])),
        bytes(&ours)
    );

    let entries = |book: &str| -> BTreeSet<Vec<u8>> {
        bytes(book).chunks(16).filter(|entry| entry[..8] != [0; 8]).map(|entry| entry[..12].to_vec()).collect()
    };
    assert!(entries(&ours).len() > 4000 && entries(&ours) == entries(&theirs));
    assert!(walk(&ours).len() > 4000 && walk(&ours) == walk(&theirs));
    assert_eq!(polyglot(&["info-book", "-bin", &ours]), polyglot(&["info-book", "-bin", &theirs]));
    let dump = folder.file("dump.txt", run(&["book", "dump", &theirs]).stdout);
    assert_eq!(walk(&folder.build("again.bin", &[&dump])), walk(&theirs));
}
