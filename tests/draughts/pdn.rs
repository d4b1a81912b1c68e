//! Reading and writing PDN, through the real program.

use marid::engine::Arbiter;
use marid::internals::draughts::Rules;

use super::{clean, random_games, run_on};

const START: &str = "W:W31,32,33,34,35,36,37,38,39,40,41,42,43,44,45,46,47,48,49,50:B1,2,3,4,5,6,7,8,9,10,11,12,13,14,\
    15,16,17,18,19,20";

/// The file has no extension to go by.
#[track_caller]
fn convert(contents: impl AsRef<[u8]>, format: &str) -> String {
    clean(run_on("games", contents, &["convert", "FILE", "--to", format]))
}

#[test]
fn untidy_games_read_as_the_clean_one() {
    let expected = format!("{START} moves 32-28 19-23 28x19x23 14x23x19 37-32 10-14 41-37 5-10\n");
    for text in [
        "1. 32-28 19-23 2. 28x19 14x23 3. 37-32 10-14 4. 41-37 5-10 *",
        "[White \"A\"]\r\n1.32-28 19-23 2.28x19* 14x23 3.37-32 10-14 4.41-37 05-10 1-1\r\n",
        "\u{feff}% by hand\n[Event \"\"]\n 1. 32 - 28 19 -23  2. 28x 19 14 x 23  3. 37-32 10-14  4. 41-37  5-10\n2-0",
        "[Event \"x\"] 32-28!? 19-23(?) (18-23 38-32 {so}) 28-19 $1 14:23 37–32 10-14 41-37 5-10 0-0",
        "32-28 19-23 (18-23 38-32) 28x19 14x23\n37-32 10-14 41-37 5-10",
        "Round one\n\n1. 32-28 1... 19-23 2 28×19 14X23 ; forced\n3 37-32 - 10-14 4 41-37 5-10 1/2-1/2",
        "[GameType \"20,W,10,10,N2,0\"]\n/FEN \"W:W31-50:B1-20\"/ 1. 32-28 19-23 28x19x23 14x23 37-32 10-14 41-37 5-10",
    ] {
        assert_eq!(convert(text, "moves"), expected, "{text}");
    }
}

#[test]
fn pdn_is_written_to_the_standard() {
    let text = "[White \"Ба \\\"B\\\"\"] [Result \"1-0\"] [FEN \"W:WK4:B13,20,32,37.\"]\n1. 4x42x15! {the\nend}";
    let expected = "[Event \"?\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"?\"]\n[White \"Ба \\\"B\\\"\"]\n\
        [Black \"?\"]\n[Result \"2-0\"]\n[GameType \"20\"]\n[FEN \"W:WK4:B13,20,32,37\"]\n\n\
        1. 4x31x42x15 $1 { the end } *\n\n";
    assert_eq!(convert(text, "pdn"), expected);
    assert_eq!(convert(expected, "pdn"), expected);
}

#[test]
fn a_result_is_not_taken_for_a_move_nor_a_move_for_a_result() {
    let result = |end: &str| {
        let pdn = convert(format!("[FEN \"B:WK12,K30:B36\"]\n1. 36-41 {end}"), "pdn");
        pdn.split_once("[Result \"").unwrap().1.split('"').next().unwrap().to_owned()
    };
    let ends = ["12-1", "12-1 1-1", "12- 1 2-0", "30-2 0-2", "30-02 0-1", "12-1 41-47 3. 1-12", "1/2-1/2"];
    assert_eq!(ends.map(result), ["*", "1-1", "2-0", "0-2", "0-2", "*", "1-1"]);
}

#[test]
fn a_flawed_game_is_named_and_the_others_are_read() {
    let sound = "[Event \"a\"]\n1. 32-28 19-23 *\n";
    for (flawed, message) in [
        ("[Event \"b\"]\n1. 32-28 19-23\n2. 37-32 *\n", "games:5: illegal move `37-32` at move 2"),
        ("[FEN \"W:WK4:B13,20,32,37\"]\n1. 4x15 *\n", "games:4: ambiguous move `4x15` at move 1"),
        ("[FEN \"W:W4:B13\"]\n*\n", "games:3: impossible position: the man on 4 would be a king"),
        ("[GameType \"21\"]\n1. 11-15 *\n", "GameType `21` is not international draughts"),
        ("[Event \"b\"]\n1. 32-28 /W:W31:B1/ 31-26 *\n", "games:4: `[FEN` stands among the moves"),
        ("[Event \"b\"]\n1. 32-58 *\n", "games:4: unreadable move `32-58`"),
    ] {
        let finished = run_on("games", [sound, flawed, sound].concat(), &["convert", "FILE", "--to", "moves"]);
        assert!(finished.stderr.contains(message), "{message:?} is not in {:?}", finished.stderr);
        assert_eq!(finished.stdout, convert(sound, "moves").repeat(2));
    }
}

#[test]
fn the_contents_tell_pdn_from_pgn_and_failing_that_the_name() {
    let moves = |name, text: &str| run_on(name, text, &["convert", "FILE", "--to", "moves"]).stdout;
    assert!(moves("a.pgn", "[Event \"a\"]\n1. 32-28 *").ends_with("moves 32-28\n"));
    assert!(moves("a.pdn", "32-28 19-23\n28x19").ends_with("moves 32-28 19-23 28x19x23\n"));
    assert!(moves("a.pdn", "[Event \"a\"]\n1. e4 *").ends_with("moves e2e4\n"));
    assert!(moves("a.pdn", "[Event \"a\"]\n1. 32-21 *\n[Event \"b\"]\n1. 32-28 *").ends_with("moves 32-28\n"));
}

#[test]
fn random_games_survive_the_round_trip() {
    let line = |game: &dyn Arbiter| format!("{} moves {}\n", game.setup().start.unwrap(), game.setup().moves.join(" "));
    let lines: String = random_games(60, Rules::default()).iter().map(|game| line(game)).collect();
    assert_eq!(convert(convert(&lines, "pdn"), "moves"), lines);
}
