//! Suites as people write them give the result of the clean ones, and what is broken is named.

use std::io::Write;

use marid::engine::{GameKind, Options};
use marid::internals::tools::{Attempt, Goal, Problem, SuiteReader};

use crate::common;

/// White can castle, take on d5 in passing, and move a knight to d2 from two squares.
const BOARD: &str = "r3k2r/ppp2ppp/8/3pP3/2P5/5N2/PP3PPP/RN2K2R";
const SFEN: &str = "4k4/9/4P4/9/9/9/9/9/4K4 b 2G 1";

fn read_bytes(bytes: &[u8]) -> Vec<Result<Problem, String>> {
    let mut file = tempfile::NamedTempFile::new().expect("a file can be made");
    file.write_all(bytes).expect("it can be written");
    let reader = SuiteReader {
        games: crate::common::GAMES.map(|game| (game, Options::new(game.options()))).to_vec(),
        ..SuiteReader::default()
    };
    let problems = reader.open(file.path()).expect("it opens").map(|entry| Problem::new(entry?));
    problems.map(|problem| problem.map_err(|fault| format!("{}: {}", fault.place.line, fault.cause))).collect()
}

/// Reads a text in which `@` stands for the board and `&` for the rest of the position.
fn read(text: &str) -> Vec<Result<Problem, String>> {
    read_bytes(text.replace('@', BOARD).replace('&', "w KQkq d6").as_bytes())
}

fn only(text: &str) -> Problem {
    match &read(text)[..] {
        [Ok(problem)] => problem.clone(),
        other => panic!("{text} gave {other:#?}"),
    }
}

#[test]
fn untidy_lines_give_the_clean_result() {
    let lines = [
        r#"@ & bm Nbd2 O-O; id "A 1";"#,
        r#"@ & 0 1 bm Nbd2 O-O; id "A 1";"#,
        r#"@ & bm Nbd2 O-O id "A 1""#,
        "@ & bm Nbd2 O-O id A 1",
        "@ &  ; bm Nbd2 + O-O ; id A 1\0",
        r#"@ & - bm Nbd2, 0-0; - id "A 1";;"#,
        r#"@ & - - 0 1 id "A 1"; bm b1d2,e1g1"#,
        r#"@ & id "A 1; bm Nb1-d2 or O-O;"#,
        r#"@ & id "A 1; c0 "one; two"; bm Nbd2!! O-O++;"#,
        r#"@ & c0 "the "best" move; bm h3;"; bm Nbd2/O-O; id "A 1";"#,
        r#"@ & c0 "a \" mark"; c1 "from @ or W:W31,32:B1"; bm Nbd2 O-O; id "A 1";"#,
        r#"@ & c0 "C:\dir\"; bm Nbd2 O-O; id "A 1";"#,
        r#"@ & White to play, I am told; bm 1. Nbd2 (1.O-O) holds the pawn; id "A 1"; see Smith, 1950"#,
        r#"@ & id "A 1" a fine game; BM: Nbd2; O-O;"#,
        r#"@ & bm=Nbd2 O-O.; id "A 1";"#,
        r#"@ & bm "Nbd2 O-O"; id "A 1";"#,
        "@\tw\tKQkq\td6\tbm\tNbd2 O-O;\tid\t\"A 1\";",
        "@\u{a0}W KQkq d6 bm Nbd2 O\u{2013}O; id \u{201c}A 1\u{201d};",
        r#""@ & bm Nbd2 O-O; id ""A 1"";""#,
        r#""@ &" bm Nbd2 O-O; c0 "from @"; id "A 1";"#,
        r#"@ & bm Nbd2 O-O; id "A 1"; 00:00 at C3/R0/K2/P2/X2;"#,
        r#"17. @ & bm Nbd2 O-O; id "A 1";"#,
        "A 1\t@ & bm Nbd2 O-O;",
        "My suite, 1/2/2020\n\nfen;bm;id\n# @ & bm h3;\n\n@ & bm Nbd2 O-O; id \"A 1\";\n\n\u{1a}",
        "@ &\nbm Nbd2\nO-O; id\n\"A 1\";",
    ];
    for line in lines {
        let Problem { entry, goal } = only(line);
        assert_eq!(entry.position, format!("{BOARD} w KQkq d6 0 1"), "{line}");
        assert_eq!(entry.id, "A 1", "{line}");
        assert_eq!(goal, Goal { best: vec!["b1d2".into(), "e1g1".into()], ..Goal::default() }, "{line}");
    }
}

#[test]
fn any_encoding_and_line_ending_is_read() {
    let text = format!("{BOARD} w - - bm c5; id \"R\u{e9}ti\";\r\n").repeat(2);
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), text.replace('\n', "").into_bytes(), utf16, latin1] {
        let ids: Vec<_> = read_bytes(&bytes).into_iter().map(|problem| problem.unwrap().entry.id).collect();
        assert_eq!(ids, ["R\u{e9}ti"; 2]);
    }
}

#[test]
fn moves_that_are_spelled_like_opcodes_are_moves() {
    let goal = only(r#"@ & bm h3 c5 c0 "c5=10, exd6=3" am exd6 e.p."#).goal;
    assert_eq!((goal.best, goal.avoid), (vec!["h2h3".into(), "c4c5".into()], vec!["e5d6".into()]));
    assert_eq!(goal.points, [("c4c5".into(), 10), ("e5d6".into(), 3)]);
}

#[test]
fn mates_points_and_counters_are_read() {
    for (operations, length) in
        [("dm 3;", 3), ("bm #3;", 3), ("bm #-3;", -3), ("dm -3", -3), ("bm#3", 3), ("bm h3 dm 2", 2)]
    {
        assert_eq!(only(&format!("@ & {operations}")).goal.mate, Some(length), "{operations}");
    }
    let goal = only(r#"@ & c7 "h3 c5"; c8 "4 10";"#).goal;
    assert_eq!((goal.points_of("h2h3"), goal.points_of("a2a3"), &goal.best[..]), (4, 0, &["c4c5".to_owned()][..]));
    assert!(only(r#"@ & c0 "elo=2400";"#).goal.is_empty());
    assert!(only("@ w - - hmvc 42; fmvn 60;").entry.position.ends_with("w - - 42 60"));
    assert!(only("@ b bm h6").entry.position.ends_with("b - - 0 1"));
}

#[test]
fn a_mate_may_be_shorter_than_asked_but_not_longer_or_for_the_other_side() {
    let met = |text, mate| only(text).goal.is_met("h2h3", mate);
    assert_eq!(
        [Some(2), Some(3), Some(4), Some(-2), None].map(|mate| met("@ & dm 3", mate)),
        [true, true, false, false, false]
    );
    assert_eq!([Some(-3), Some(-4), Some(2)].map(|mate| met("@ & bm #-3", mate)), [true, false, false]);
    assert!(met("@ & bm h3; dm 90", None) && !met("@ & am h3; dm 3", Some(3)));
}

#[test]
fn shogi_problems_are_read_in_each_notation() {
    let csa = "$ANSWER:+0052KI\nP-51OU\nP+53FU59OU00KI00KI\n+\n";
    let lines = ["bm G*5b;", "bm \u{ff15}\u{4e8c}\u{91d1}", "bm +0052KI"].map(|answer| format!("sfen {SFEN} {answer}"));
    for text in lines.iter().map(String::as_str).chain([csa, &csa.replace('\n', "\u{a0}\r\n")]) {
        let Problem { entry, goal } = only(text);
        assert_eq!(
            (entry.game, entry.position, goal.best),
            (GameKind::Shogi, SFEN.into(), vec!["G*5b".into()]),
            "{text}"
        );
    }
    let problems =
        read(&format!("{csa}/\n{}/\n{}", csa.replace("0052KI", "0052HI"), csa.replace("KI\nP-", "KI:+0042KI\nP-")));
    assert_eq!(problems[1].as_ref().unwrap_err(), "5: bm: illegal move `+0052HI`", "a record begins at its `/`");
    assert_eq!(problems[2].as_ref().unwrap().goal.best, ["G*5b", "G*4b"]);
    assert_eq!(only("position startpos moves 7g7f").entry.game, GameKind::Shogi);
}

#[test]
fn a_broken_record_is_named_and_the_others_are_read() {
    let long = format!("@ & c0 \"{}\"", "x".repeat(70_000));
    let cases = [
        ("@ & bm Nd2;", "ambiguous move `Nd2`"),
        ("@ & bm h3 Qh5;", "illegal move `Qh5`"),
        ("@ & bm h3 but not h4;", "unclear whether `h4`"),
        ("@ & bm; id \"x\";", "bm has no move"),
        ("@ & bm h3; bm h4;", "given twice"),
        ("@ & bm h3; am h3;", "both the best move and one to avoid"),
        ("@ & dm soon;", "not the length of a mate"),
        ("@ & bm #2; dm 3;", "two lengths"),
        ("@ & c0 \"h3=10, Qh5=2\";", "points: illegal move `Qh5`"),
        ("@ w KQxq - bm h3;", "unreadable position"),
        ("@ bm h3;", "unreadable position"),
        ("@ & bm h3; @ & bm h3;", "two positions"),
        (r#"@ & bm h3; c0 "a \" mark"; @ & bm h4;"#, "two positions"),
        (r#"@ & bm h3; c0 "from @"; @ & bm h4;"#, "two positions"),
        ("@ & bm h3; W:W31,32:B1", "two positions"),
        (r#""@ &","@ &""#, "two positions"),
        (r#"[FEN "@ & 0 1"] [FEN "@ & 0 1"]"#, "two positions"),
        ("8/8/8/8/8/8/8/K7 w - - bm Ka2;", "a king is missing"),
        ("k7/8/8/8/8/8/K7 w - - bm Ka2;", "number of ranks"),
        ("k7/8/8/8/8/8/8/K6? w - -", "no readable board"),
        ("r3k2r/ppp2ppp/8", "no readable board"),
        (&long, "longer than 64 KiB"),
    ];
    for (line, cause) in cases {
        let problems = read(&format!("@ & bm h3\n{line}\n@ & bm h4;"));
        let [Ok(_), Err(fault), Ok(_)] = &problems[..] else { panic!("{line} gave {problems:#?}") };
        assert!(fault.starts_with("2: ") && fault.contains(cause), "{fault}");
    }
}

#[test]
fn what_is_written_reads_back() {
    let first = only(r#"@ w KQkq - 7 30 bm Nbd2, 0-0 am h3 id "say \"hi\"; \\ bm h4;"; c0 one two; 1950!"#);
    let line = first.analysed(&Attempt::default());
    let expected = r#"w KQkq - bm Nbd2 O-O; am h3; id "say \"hi\"; \\ bm h4;"; c0 "one two"; hmvc 7; fmvn 30;"#;
    assert_eq!(line, format!("{BOARD} {expected}"));
    let second = only(&line);
    assert_eq!(
        (first.entry.position, first.entry.id, first.goal),
        (second.entry.position, second.entry.id, second.goal)
    );
}

#[test]
fn no_damage_makes_it_panic() {
    let line =
        format!("{BOARD} w KQkq d6 0 1 bm Nbd2 O-O #3; c0 \"h3=1, \u{e9}\"; c8 \"1\"; c9 \"h2h3\"; id \"A\"; D1 30\n");
    let (mut random, pieces) = (fastrand::Rng::with_seed(1), line.chars().collect::<Vec<_>>());
    let mut text = String::new();
    for _ in 0..3000 {
        let mut damaged = pieces.clone();
        (0..3).for_each(|_| damaged[random.usize(..pieces.len() - 1)] = pieces[random.usize(..pieces.len())]);
        text.extend(damaged);
    }
    let (read, lost): (Vec<_>, Vec<_>) = read_bytes(text.as_bytes()).into_iter().partition(Result::is_ok);
    assert!(read.len() > 100 && lost.len() > 100);
    for problem in read.into_iter().flatten() {
        let again = read_bytes(problem.analysed(&Attempt::default()).as_bytes()).remove(0);
        assert_eq!(again.map(|again| again.goal.best), Ok(problem.goal.best), "{:?}", problem.entry);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_public_suites_are_read_whole() {
    let suites = [
        ("chess/epd/wac.epd", 300, 300),
        ("chess/epd/wac-analysed.epd", 299, 299),
        ("chess/epd/STS1-STS15_LAN_v3.epd", 1500, 1500),
        ("chess/epd/bratko-kopec.epd", 24, 24),
        ("chess/epd/ecmgcp.epd", 183, 183),
        ("chess/epd/eet.epd", 100, 100),
        ("chess/epd/lct2.epd", 35, 35),
        ("chess/epd/mates2000.epd", 2000, 2000),
        ("chess/epd/tb-endgame.epd", 200, 0),
        ("shogi/mate/mate7.sfen", 1000, 0),
        ("shogi/mate/classics.tsv", 208, 0),
    ];
    for (path, positions, goals) in suites {
        let problems = read_bytes(&std::fs::read(common::shared(path)).unwrap());
        let problems: Vec<_> = problems.into_iter().map(Result::unwrap).collect();
        assert_eq!(
            (problems.len(), problems.iter().filter(|problem| !problem.goal.is_empty()).count()),
            (positions, goals)
        );
        assert!(!path.contains("STS") || problems.iter().all(|problem| problem.goal.most_points() == Some(10)));
    }
}
