use marid::engine::{Notation, Outcome};
use marid::internals::chess::Chess;
use marid::internals::game::Game;
use marid::internals::record::{Input, MAX_NESTING, MoveError, Recorded};

use super::{assert_skipped, convert, moves};

pub const SAMPLE: &str = r#"[Event "Café \"Open\""]
[Site "?"]
[Date "????.??.??"]
[Round "?"]
[White "Müller"]
[Black "O’Neill"]
[Result "1-0"]
[ECO "C50"]

{ Before. } 1. e4 $1 e5 { A reply. } ( 1... c5 2. Nf3 ( 2. c3 ) 2... d6 $14 )
2. Nf3 Nc6 3. Bc4 Bc5 4. O-O Nf6 5. d4 exd4 1-0

"#;

#[test]
fn a_clean_game_is_written_as_it_was() {
    assert_eq!(convert(SAMPLE, "pgn"), SAMPLE);
}

#[test]
fn quotes_and_brackets_in_a_standard_tag_are_text() {
    for event in ["Open [“A”] 2020", "“]", r#"[\"A\"] ”]"#] {
        let game = SAMPLE.replace(r#"Café \"Open\""#, event);
        assert_eq!(convert(&game, "pgn"), game);
    }
}

#[test]
fn untidy_games_give_the_clean_one() {
    let changes = [
        ("[Event", "My games, 2020\n==========\n\n[Event"),
        ("[Event", "[draft]\n% an escape\n[Event"),
        ("]\n[", "]\n\n["),
        ("]\n[", "] ["),
        ("\n\n", "\n"),
        ("\n", " "),
        ("[ECO \"C50\"]", "[ECO C50]"),
        ("[ECO \"C50\"]", "[ECO \"C50]"),
        ("[ECO \"C50\"]", "  [ ECO  “C50” ]"),
        ("\\\"", "\""),
        ("[Result \"1-0\"]\n", ""),
        (" 1-0\n", "\n"),
        (" 1-0\n", " 1–0\n\nThe end\n"),
        (". e4 $1", ".e4!"),
        ("$14", "+="),
        ("d6 $14", "d6⩲"),
        ("1... c5", "1. … c5"),
        ("{ A reply. }", "; A reply.\n"),
        ("{ A reply. }", "(A reply.)"),
        ("A reply.", "A\n\nreply."),
        ("O-O", "0-0"),
        ("O-O", "e1g1"),
        ("exd4", "ed"),
        ("exd4", "e5:d4++"),
        ("Nc6 3. Bc4", "♞b8-c6, 3 bc4 -"),
        (" Nf6", "\u{a0}Nf6}"),
    ];
    for (clean, untidy) in changes {
        assert!(SAMPLE.contains(clean));
        let file = SAMPLE.replace(clean, untidy).repeat(2);
        assert_eq!(convert(file, "pgn"), SAMPLE.repeat(2), "with {untidy:?}");
    }
}

#[test]
fn games_need_no_tags_and_may_pass() {
    let lines = convert("Three games\n1. e4 -- 2. d4 Z0 *\n1. d4 d5 1/2-1/2 1. c4 0-1\n", "moves");
    assert_eq!(moves(&lines), ["e2e4 0000 d2d4 0000", "d2d4 d7d5", "c2c4"]);
}

#[test]
fn two_results_are_both_kept() {
    let text = convert("[Result \"0-1\"]\n1. e4 1-0", "pgn");
    assert!(text.contains("1. e4 { The moves end with 1-0, unlike the Result tag. } 0-1"), "{text}");
}

#[test]
fn a_broken_game_is_named_and_the_rest_go_on() {
    let deep = format!("1. e4 {}", "(1. d4 ".repeat(MAX_NESTING + 1));
    let cases = [
        ("1. e4 e5\n2. Ke3 *", 3, "illegal move `Ke3` at move 2"),
        ("1. d4 d5 2. Nf3 Nf6 3. Nd2 *", 2, "ambiguous move `Nd2` at move 3"),
        ("1. e4 what e5 *", 2, "unreadable move `what`"),
        ("1. e4 { open\n e5 *", 2, "a comment is not closed"),
        ("1. e4 e5 2. Nf3 3. d5 *", 2, "Black's move is missing"),
        ("1. e4 e5 1-0 Nf3", 2, "moves follow the result"),
        ("[FEN \"8/8/8/8/8/8/8/8 w - - 0 1\"]\n*", 2, "impossible position"),
        ("[Variant \"Atomic\"]\n*", 1, "the variant `Atomic` is not chess"),
        (&deep, 2, "variations lie more than 500 deep"),
    ];
    for (game, line, message) in cases {
        assert_skipped(SAMPLE, &format!("[Event \"?\"]\n{game}\n"), line, message);
    }
    assert_skipped(SAMPLE, "12. Nf3 Nf6\n", 1, "these moves belong to no game");
}

#[test]
fn variations_may_nest_as_far_as_the_limit() {
    let game = format!("1. e4 {}{} *", "(1. d4 ".repeat(MAX_NESTING), ")".repeat(MAX_NESTING));
    assert_eq!(convert(game, "pgn").matches('(').count(), MAX_NESTING);
}

#[test]
fn chess960_castles_with_its_own_rooks() {
    let game = "[Variant \"Fischerandom\"]\n[FEN \"r3k1r1/8/8/8/8/8/8/RK5R w KQkq - 0 1\"]\n1. O-O-O Ra7 *";
    assert_eq!(moves(&convert(convert(game, "pgn"), "moves")), ["b1a1 a8a7"]);
}

#[test]
fn loose_moves_are_read_unless_they_leave_a_choice() {
    let position = Chess::read("4k3/P7/8/3pP3/2p5/1P3N2/8/RN2KB1R w KQ d6 0 1", &<_>::default()).unwrap();
    let cases = [
        ("ed", Ok("e5d6")),
        ("exd6e.p.", Ok("e5d6")),
        ("bxc4", Ok("b3c4")),
        ("Bc4", Ok("f1c4")),
        ("Nf3-d2", Ok("f3d2")),
        ("N1d2", Ok("b1d2")),
        ("nh4!?", Ok("f3h4")),
        ("a8(N)", Ok("a7a8n")),
        ("a8=Q +", Ok("a7a8q")),
        ("A7A8B", Ok("a7a8b")),
        ("a8+", Err(MoveError::Ambiguous)),
        ("Nd2", Err(MoveError::Ambiguous)),
        ("c4", Err(MoveError::Illegal)),
        ("Bb4", Err(MoveError::Illegal)),
        ("O-O", Err(MoveError::Illegal)),
        ("Nz9", Err(MoveError::Unreadable)),
        ("", Err(MoveError::Unreadable)),
    ];
    for (text, expected) in cases {
        let mv = position.read_human(text).map(|mv| position.write_move(mv, Notation::Native, &<_>::default()));
        assert_eq!(mv, expected.map(String::from), "{text}");
    }
}

#[test]
fn an_opening_is_read_without_the_rest() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "1. e4 e5 2. Nf3 nonsense 0-1").unwrap();
    let raw = Input::open(file.path(), <_>::default()).unwrap().raws::<Chess>().next().unwrap().unwrap();
    let opening = raw.read_opening(3).unwrap().unwrap();
    assert_eq!((opening.moves().count(), opening.result), (3, Some(Outcome::Loss)));
    assert!(raw.read().is_err());
}
