//! The pattern file of the classic evaluation, and the simple evaluation.

use marid::engine::{OptionError, Options, Side};
use marid::internals::draughts::{Draughts, Rules};
use marid::internals::eval::{Evaluation, Evaluator};
use marid::internals::game::Line;
use marid::internals::study::asymmetries;

use super::{name_of, random_games, read};

fn evaluator(kind: &str, patterns: Option<&[u8]>) -> Result<Evaluator<Draughts>, OptionError> {
    let (file, mut options) =
        (tempfile::NamedTempFile::new().unwrap(), Options::new(Evaluation::<Draughts>::options()));
    options.set("Evaluation", kind)?;
    if let Some(patterns) = patterns {
        std::fs::write(file.path(), patterns).unwrap();
        options.set("PatternFile", &name_of(file.path()))?;
    }
    Ok(Evaluation::new(&options)?.evaluator())
}

/// In how many places a pattern stands for White, and for Black.
#[track_caller]
fn places(pattern: &str, fen: &str) -> [i32; 2] {
    let file = format!("marid-patterns 1\npattern tested\nvalue 1\n{pattern}");
    let Ok(Evaluator::Classic(classic)) = evaluator("classic", Some(file.as_bytes())) else { panic!("{pattern}") };
    Side::BOTH.map(|side| classic.terms(&read(fen), side).iter().find(|term| term.0 == "patterns").unwrap().1.0)
}

#[test]
fn a_pattern_is_written_for_white_and_turned_for_black() {
    assert_eq!(places("at 46\nwm", "W:W46:B5"), [1, 1]);
    assert_eq!(places("at 46\nwm", "W:W46:B1"), [1, 0]);
    assert_eq!(places(".. bm\nwm ..", "W:W28,35:B23,26"), [1, 1]);
    assert_eq!(places("wm ..\n.. wm", "W:W31-50:B1-20"), [13, 13]);
    assert_eq!(places("wm .. wm", "W:W35,36,37,40,41:B1"), [1, 0], "a row does not run on into the next");
}

#[test]
fn cells_may_be_empty_anything_or_a_choice() {
    let fen = "W:W28,K33,36:B23,K12";
    assert_eq!(places("xx\n.. ww", fen), [1, 2]);
    assert_eq!(places("?? ..\n.. wm", fen), [1, 1], "a cell that may hold anything must still be on the board");
    assert_eq!(places("wk|bk", fen), [2, 2]);
    assert_eq!(places("at 21-30\n!xx", fen), [2, 2]);
}

#[test]
fn conditions_count_pieces() {
    let fen = "W:W28,K33,36:B23,K12";
    assert_eq!(places("if ww > bb", fen), [1, 0]);
    assert_eq!(places("if wm + bm = 3\nif kk != 2\nwm", fen), [0, 0]);
    assert_eq!(places("if wm+1 >= bm + 2\nwm", fen), [2, 0]);
}

#[test]
fn a_file_reads_however_an_editor_saved_it() {
    let built_in = include_str!("../../config/draughts.patterns");
    let utf16: Vec<u8> = format!("\u{feff}{built_in}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let position = read("W:W25,27,28,30,32,33,34,35,37:B12,13,14,16,18,19,21,23,24,26");
    let expected = evaluator("classic", None).unwrap().evaluate(&position);
    let texts = ["\r\n", "\r"].map(|end| built_in.replace('\n', end).replace(' ', "\t").to_uppercase());
    for bytes in [&utf16, texts[0].as_bytes(), texts[1].as_bytes()] {
        assert_eq!(evaluator("classic", Some(bytes)).unwrap().evaluate(&position), expected);
    }
    assert_ne!(evaluator("classic", Some(b"marid-patterns 1")).unwrap().evaluate(&position), expected);
}

#[test]
fn an_error_names_its_line() {
    for (text, message) in [
        ("wm", "line 3: expected `pattern NAME`"),
        ("pattern a\nvalue 1\nwm wx", "line 5: `wx` is not"),
        ("pattern a\nvalue 1\nwm\nwm", "line 6: `wm` is on a light square"),
        ("pattern a\nvalue 0.5\nwm", "line 4: `value` takes"),
        ("pattern a\nvalue 1\nvalue 2\nwm", "line 5: the pattern has a value already"),
        ("pattern a\nwm\npattern b", "line 3: the pattern has no `value`"),
        ("pattern a\nvalue 1", "line 3: the pattern has no square"),
        ("pattern a\nvalue 1\nat 51\nwm", "line 5: `51` is no square"),
        ("pattern a\nvalue 1\nat 46\nwm\n.. wm", "line 3: the pattern runs off the board"),
        ("pattern a\nvalue 1\nif wm 3", "line 5: `if` takes a comparison"),
        ("pattern a\nvalue 1\nif men < 3", "line 5: `men` is neither"),
    ] {
        let error = evaluator("classic", Some(format!("marid-patterns 1\r\n# mine\r\n{text}").as_bytes())).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
    assert!(evaluator("classic", Some(b"marid-patterns 2")).unwrap_err().to_string().contains("unknown version `2`"));
}

#[test]
fn the_simple_evaluation_is_material_alone() {
    let mut simple = evaluator("simple", None).unwrap();
    let scores = ["W:W6,28:B1", "W:W46,50:B45", "B:WK46:B1"].map(|fen| simple.evaluate(&read(fen)).0);
    assert_eq!(scores, [100, 100, -200]);
}

#[test]
fn every_evaluation_treats_both_sides_alike() {
    for kind in ["network", "classic", "simple"] {
        let mut evaluator = evaluator(kind, None).unwrap();
        for (position, _) in random_games(12, Rules::default()).iter().flat_map(Line::past) {
            assert_eq!(asymmetries(position, &mut evaluator), []);
        }
    }
}
