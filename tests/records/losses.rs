//! Every piece of a record is either understood or named.

use encoding_rs::{WINDOWS_1250, WINDOWS_1251};

use super::shogi::{CSA, KIF};
use super::{assert_skipped, convert, moves, run_on};

/// The moves of a game in PGN or PDN, on one line.
fn movetext(record: &str) -> String {
    record.lines().filter(|line| !line.starts_with('[')).collect::<Vec<_>>().join(" ").trim().to_owned()
}

/// The conversion of a text that is read with one warning.
#[track_caller]
pub fn convert_warned(contents: impl AsRef<[u8]>, format: &str, warning: &str) -> String {
    let finished = run_on("convert", "games", contents, &["--to", format]);
    assert!(finished.stderr.contains(warning) && finished.stderr.lines().count() == 1, "{finished:?}");
    assert_eq!(finished.status, Some(0));
    finished.stdout
}

#[test]
fn bare_moves_over_several_lines_are_one_game() {
    let cases: [(&str, &[&str]); 8] = [
        ("32-28\n19-23\n28x19\n14x23\n", &["32-28 19-23 28x19x23 14x23x19"]),
        ("e2e4\ne7e5\ng1f3\nb8c6", &["e2e4 e7e5 g1f3 b8c6"]),
        ("e2e4\n\ne7e5\n\ng1f3\n\nb8c6", &["e2e4 e7e5 g1f3 b8c6"]),
        ("e2e4 e7e5\ng1f3 b8c6\nf1b5\n\nd2d4\nd7d5", &["e2e4 e7e5 g1f3 b8c6 f1b5", "d2d4 d7d5"]),
        ("A title\n7g7f\n3c3d\n2g2f", &["7g7f 3c3d 2g2f"]),
        ("position startpos moves e2e4 e7e5\n  g1f3 b8c6\nstartpos moves d2d4", &["e2e4 e7e5 g1f3 b8c6", "d2d4"]),
        ("e2e4 e7e5\nd2d4 d7d5", &["e2e4 e7e5", "d2d4 d7d5"]),
        ("e2e4\nd2d4", &["e2e4", "d2d4"]),
    ];
    for (text, games) in cases {
        assert_eq!(moves(&convert(text, "moves")), games, "{text}");
    }
    assert_skipped("e2e4\ne7e5\n\n", "d2d4\nd7d5\nd4d5\n\n", 3, "illegal move `d4d5` at ply 3");
    assert_skipped("e2e4 e7e5\n", "e7e6 d2d4\n", 1, "illegal move `e7e6` at ply 1");
    assert_skipped("e2e4 e7e5\n", "French: e2e4 e7e6\n", 1, "the moves of `French: e2e4 e7e6` belong to no game");
}

#[test]
fn a_move_1_begins_another_game() {
    for gap in ["\n\n", "\n", " "] {
        let games = |one, other, format| convert([one, gap, other].concat(), format);
        assert_eq!(moves(&games("1. e4 e5", "1. Nf3 Nf6", "moves")), ["e2e4 e7e5", "g1f3 g8f6"]);
        assert_eq!(moves(&games("[Event \"a\"]\n1.e4 e5", "1.Nf3", "moves")), ["e2e4 e7e5", "g1f3"]);
        assert_eq!(moves(&games("1. 32-28 19-23", "1.31-27", "moves")), ["32-28 19-23", "31-27"]);
    }
    assert_eq!(moves(&convert("1. e4 (\n1. d4)\n1... e5", "moves")), ["e2e4 e7e5"]);
    assert_eq!(moves(&convert("[FEN \"B:W6:B24,35\"] 1... 35-40 2. 6- 1 24-29", "moves")), ["35-40 6-1 24-29"]);
    let kif = "1 ７六歩(77)\n2 ３四歩(33)\n\n1 ２六歩(27)\n2 ８四歩(83)\n";
    assert_eq!(moves(&convert(kif, "moves")), ["7g7f 3c3d", "2g2f 8c8d"]);
}

#[test]
fn a_jump_in_the_numbers_is_a_gap_unless_they_go_on_as_before() {
    for (sound, game, message) in [
        ("1. d4 *\n", "1. e4 e5 2. Nf3 Nc6 4. Bc4 *\n", "move 3 is missing before move 4"),
        ("1. d4 *\n", "1. e4 e5 3. Bc4 Bc5 4. Ng5 *\n", "move 2 is missing before move 3"),
        ("1. d4 *\n", "[Event \"a\"] 2. Nf3 Nc6 *\n", "move 1 is missing before move 2"),
        ("1. d4 *\n", "1. Sf3 Sf6 *\n", "unreadable move `Sf3`"),
        ("1. 32-28 *\n", "1. 32-28 17-21 3. 37-32 *\n", "move 2 is missing before move 3"),
    ] {
        assert_skipped(sound, game, 1, message);
    }
    let misprints = [("8", "games:1: a move number is too high"), ("1.", "games:1: move 2 is numbered 1")];
    for (number, warning) in misprints {
        let game = format!("1. e4 e5 2. Nf3 {number}... Nc6 3. Bc4 *");
        assert_eq!(moves(&convert_warned(game, "moves", warning)), ["e2e4 e7e5 g1f3 b8c6 f1c4"]);
    }
    let problem = "[FEN \"7k/8/8/8/8/8/8/KR6 b - - 0 40\"]\n1... Kg7 2. Rb6 Kf7 *";
    assert_eq!(moves(&convert(problem, "moves")), ["h8g7 b1b6 g7f7"]);
}

#[test]
fn a_kif_move_is_read_however_it_is_numbered() {
    let opening = "手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n";
    for number in ["３ ", "３　", "", "3. ", "3手目 ", "   "] {
        for time in ["", " ( 0:02/00:00:07)"] {
            let game = format!("{opening}{number}２二角成(88){time}\n");
            assert_eq!(moves(&convert(game, "moves")), ["7g7f 3c3d 8h2b+"], "{number:?}");
        }
    }
    assert!(convert(format!("{opening}２二角成(88)\n同　銀(31)\n投了\n"), "csa").ends_with("-3122GI\n%TORYO\n"));
    for garbled in ["３ ２二各成(88)", "３２二角成(88)", "次 ２二角成", "同　各(88)"] {
        assert_skipped(KIF, &format!("{opening}{garbled}\n"), 4, "unreadable line");
    }
}

#[test]
fn a_file_that_stays_within_32_squares_may_be_checkers() {
    let problem = "[FEN \"W:W21,22:B9,10\"]\n*\n";
    let warning = "games: nothing in it reaches past square 32";
    convert_warned(problem.repeat(3), "pdn", warning);
    convert_warned("W:W21,22:B9,10\n", "pdn", warning);
    convert(format!("{problem}[FEN \"W:W21,33:B9,10\"]\n*\n"), "pdn");
    convert(format!("[GameType \"20\"]\n{problem}"), "pdn");
    for suite in [problem, "W:W21,22:B9,10 bm 21-17;\n"] {
        assert!(run_on("test", "games", suite, &["--depth", "1"]).stderr.contains(warning));
    }
}

#[test]
fn comments_stay_where_and_what_they_were() {
    let game = "1. e4 { a } ( 1. d4 ) { b } ( 1. c4 { c } ) { d } 1... e5 *";
    assert_eq!(movetext(&convert(game, "pgn")), game);
    assert_eq!(movetext(&convert("1. e4 1-0 on time", "pgn")), "1. e4 { on time } 1-0");
    for comment in ["'CSA encoding=UTF-8", "'CSA encodings", "'*a", "V2.2", "N+x", "PI", "/"] {
        let csa = CSA.replace("a comment", comment);
        let kif = convert(&csa, "kif");
        assert!(kif.contains(&format!("\n*{comment}\n")), "{kif}");
        assert_eq!(convert(convert(&csa, "csa"), "kif"), kif);
    }
}

#[test]
fn stray_punctuation_and_other_scores_lose_no_game() {
    let mate = "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7#";
    let cases = [
        ("1. e4 e5 2. Nf3. *", "1. e4 e5 2. Nf3 *"),
        ("1.e4.e5...2.Nf3…Nc6 1/2-1/2.", "1. e4 e5 2. Nf3 Nc6 1/2-1/2"),
        (&format!("{mate}1-0"), &format!("{mate} 1-0")),
        ("1. e4 e50-1", "1. e4 e5 0-1"),
        ("1. e4 $902 e5 $ *", "1. e4 $902 e5 { $ } *"),
    ];
    for (untidy, clean) in cases {
        assert_eq!(movetext(&convert(untidy, "pgn")), clean);
    }
    assert_eq!(movetext(&convert("1. 32-28 $902 19-23 4-6", "pdn")), "1. 32-28 $902 19-23 { 4-6 } *");
    for score in ["4-6", "10-0", "3-7", "1+ - 1-"] {
        let pdn = convert(format!("[Result \"{score}\"]\n1. 32-28 {score}\n").repeat(2), "pdn");
        assert_eq!(pdn.matches(&format!("[Result \"{score}\"]\n[GameType \"20\"]\n\n1. 32-28 *")).count(), 2, "{pdn}");
    }
}

#[test]
fn a_bad_variation_is_named_and_kept_as_a_comment() {
    let cases = [
        ("1. e4 e5 (1... Ke7) 2. Nf3 *", "1. e4 e5 { (1... Ke7) } 2. Nf3 *", "illegal move `Ke7`"),
        ("1. e4 (1. d4 (1. e5 {?}) d5) *", "1. e4 ( 1. d4 { (1. e5 (?)) } 1... d5 ) *", "illegal move `e5`"),
        ("(1. d4) 1. e4 *", "{ (1. d4) } 1. e4 *", "it follows no move"),
        ("1. e4 (1. d4 d5", "1. e4 { (1. d4 d5 } *", "it is not closed"),
    ];
    for (game, kept, cause) in cases {
        let warning = format!("games:2: a variation is kept as a comment: {cause}");
        let pgn = convert_warned(format!("[Event \"a\"]\n{game}"), "pgn", &warning);
        assert_eq!((movetext(&pgn).as_str(), convert(&pgn, "pgn")), (kept, pgn));
    }
    let surplus = convert_warned("1. e4 (1. d4)) e5 *", "pgn", "games:1: a `)` closes no variation");
    assert_eq!(movetext(&surplus), "1. e4 ( 1. d4 ) 1... e5 *");

    let kif =
        convert_warned(KIF.replace("８四歩(83)", "８五歩(83)"), "kif", "games:20: a variation is kept as a comment");
    assert!(
        kif.contains("*変化：2手\n*2 ８五歩(83)\n*3 ６八銀(79)+\n*変化：3手\n") && kif.contains("\n変化：4手"),
        "{kif}"
    );
    assert_eq!(convert(&kif, "moves"), convert(KIF, "moves"));
    convert_warned("1 ７六歩(77)\n変化：5手\n5 ２六歩(27)\n", "kif", "no line has a move `5手` to vary");
}

#[test]
fn an_encoding_is_detected_or_named() {
    let game = |name: &[u8]| [b"[White \"", name, b"\"]\n1. e4 *\n"].concat();
    for (name, encoding) in [("Иванов", WINDOWS_1251), ("Dvořák", WINDOWS_1250)] {
        let warning = format!("games: its text is taken to be {}", encoding.name());
        assert!(convert_warned(game(&encoding.encode(name).0), "pgn", &warning).contains(name));
    }
    convert_warned(game(b"M\x81ller"), "pgn", "give --encoding");
    for (bytes, encoding, name) in [(&b"M\x81ller"[..], "cp437", "Müller"), (b"\xc8\xe2", "latin1", "Èâ")] {
        let finished = run_on("convert", "games", game(bytes), &["--to", "pgn", "--encoding", encoding]);
        assert!(finished.stdout.contains(name) && finished.stderr.is_empty(), "{finished:?}");
    }
    assert_eq!(run_on("convert", "games", "", &["--to", "pgn", "--encoding", "morse"]).status, Some(2));
}

#[test]
fn an_input_that_breaks_off_replaces_no_collection() {
    use std::io::Write;

    let folder = tempfile::tempdir().unwrap();
    let [input, out] = ["cut.pgn.gz", "all.pgn"].map(|name| folder.path().join(name).display().to_string());
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    packer.write_all("[Event \"?\"]\n\n1. e4 e5 *\n\n".repeat(400).as_bytes()).unwrap();
    std::fs::write(&input, &packer.finish().unwrap()[..5000]).unwrap();
    let convert = || crate::common::run(&["convert", &input, "--out", &out]);
    assert!(convert().status == Some(0) && std::fs::read_to_string(&out).unwrap().matches("e4").count() > 100);
    std::fs::write(&out, "1. d4 *").unwrap();
    let refused = convert();
    assert!(refused.status == Some(1) && refused.stderr.contains("breaks off"), "{refused:?}");
    assert_eq!(std::fs::read_to_string(&out).unwrap(), "1. d4 *");
}
