use marid::internals::game::Game;
use marid::internals::record::{MoveError, Recorded};
use marid::internals::shogi::Shogi;

use super::{assert_skipped, convert, moves};

pub const KIF: &str = "棋戦：練習
先手：森
後手：林
手合割：平手
手数----指手---------消費時間--
*始め
   1 ７六歩(77)   ( 0:05/00:00:05)
   2 ３四歩(33)   ( 1:01/00:01:01)+
*角道
   3 ２二角成(88) ( 0:02/00:00:07)
   4 同　銀(31)   ( 0:01/00:01:02)+
   5 ４五角打     ( 0:03/00:00:10)
   6 投了         ( 0:00/00:01:02)
まで5手で先手の勝ち

変化：4手
   4 同　飛(82)

変化：2手
   2 ８四歩(83)
   3 ６八銀(79)+

変化：3手
   3 ２六歩(27)
";

pub const CSA: &str = "V2.2
N+one
N-other
$EVENT:practice, rapid
$ANSWER:+7776FU
PI
+
+7776FU
T5
'*a comment
-3334FU
T61
'a remark
+8822UM
-3122GI
+0045KA
%TORYO
";

const MOVES: &str = "7g7f 3c3d 8h2b+ 3a2b B*4e";

#[test]
fn clean_games_are_written_as_they_were() {
    assert_eq!(convert(KIF, "kif"), KIF);
    assert_eq!(convert(CSA, "csa"), CSA);
    assert_eq!(convert(convert(CSA, "kif"), "csa"), CSA);
    assert_eq!(moves(&convert(KIF, "moves")), [MOVES]);
}

#[test]
fn ki2_keeps_all_but_the_times() {
    let ki2 = convert(KIF, "ki2");
    assert!(ki2.contains("▲２二角成  △同　銀  ▲４五角\nまで5手で先手の勝ち\n\n変化：4手\n△同　飛\n"), "{ki2}");
    assert_eq!(convert(convert(&ki2, "kif"), "ki2"), ki2);
}

#[test]
fn untidy_games_give_the_clean_one() {
    let kif_changes = [
        ("棋戦", "My games\n\n#KIF version=2.0\n棋戦"),
        ("\n", "\n\n"),
        ("   ", "\t"),
        ("：", ":"),
        ("同　", "同"),
        ("角打", "角打(00)"),
        ("７六歩", "▲76歩"),
        ("手合割：平手\n手数----指手---------消費時間--\n", ""),
        ("   6 投了         ( 0:00/00:01:02)", "6 投了 (00:00 / 00:01:02)"),
    ];
    let csa_changes =
        [("V2.2", "My games\nV3.0"), ("\n", " \n\n"), ("\nT", ",T"), ("PI\n+\n", "PI\n"), ("%TORYO", "%TORYO\n/")];
    for (sample, format, changes) in [(KIF, "kif", &kif_changes[..]), (CSA, "csa", &csa_changes[..])] {
        let twice = convert(sample.repeat(2), format);
        assert_eq!(moves(&convert(&twice, "moves")), [MOVES; 2]);
        for (clean, untidy) in changes {
            assert!(sample.contains(clean));
            assert_eq!(convert(sample.replace(clean, untidy).repeat(2), format), twice, "with {untidy:?}");
        }
    }
}

#[test]
fn handicaps_and_problems_start_where_they_say() {
    let two_pieces = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1 moves 7a6b\n";
    assert_eq!(convert("PI82HI22KA\n-\n-7162GI", "moves"), two_pieces);
    assert_eq!(convert("手合割：二枚落ち\n△６二銀", "moves"), two_pieces);
    assert!(convert(two_pieces, "kif").starts_with("手合割：二枚落ち\n"));
    let problem = "4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 1 moves G*5b\n";
    assert_eq!(convert("P-51OU\nP+53FU00KI\nP-00AL\n+\n+0052KI", "moves"), problem);
    assert_eq!(convert(convert(problem, "kif"), "moves"), problem);
}

#[test]
fn games_without_moves_stay_apart() {
    for format in ["csa", "kif", "ki2"] {
        assert_eq!(
            moves(&convert(convert("$NOTE:a\nPI\n+\n/\n".repeat(3) + CSA, format), "moves")),
            ["", "", "", MOVES]
        );
    }
}

#[test]
fn protocol_lines_are_records() {
    let lines = "position startpos moves 7g7f\n\n# a remark\nsfen 4k4/9/9/9/9/9/9/9/4K4 w P 9 moves 5a5b\nstartpos\n";
    assert_eq!(moves(&convert(lines, "moves")), ["7g7f", "5a5b", ""]);
}

#[test]
fn fractions_of_a_second_need_version_3() {
    assert_eq!(convert("V3.0\nPI\n+\n+7776FU,T1.25", "csa"), "'CSA encoding=UTF-8\nV3.0\nPI\n+\n+7776FU\nT1.25\n");
}

#[test]
fn an_illegal_move_that_lost_the_game_is_kept_as_a_comment() {
    let kif = convert("PI\n+\n+7776FU\n-0055FU\n%ILLEGAL_MOVE", "kif");
    assert!(kif.ends_with("*反則手：-0055FU\n   2 反則負け\nまで1手で後手の反則負け\n"), "{kif}");
}

#[test]
fn a_broken_game_is_named_and_the_rest_go_on() {
    assert_skipped(CSA, "PI\n+\n+7775FU\n-3334FU\n", 3, "illegal move `+7775FU` at move 1");
    assert_skipped(CSA, "PI\n+\n-7776FU\n", 3, "illegal move");
    assert_skipped(CSA, "PI\n+\n+7776F\n", 3, "unreadable move");
    assert_skipped(CSA, "PI\n+\n%TORYO\n+7776FU\n", 4, "`+7776FU` follows the end");
    assert_skipped(CSA, "PI82KA\n+\n", 1, "unreadable position");
    assert_skipped(CSA, "P1 *  *  *  * -OU *  *  *  * \n+\n", 2, "the board has no line P2");
    assert_skipped(KIF, "先手：森\n▲５八金\n", 2, "ambiguous move `▲５八金`");
    assert_skipped(KIF, "先手：森\n1 ７六歩(77)\n4 ３四歩(33)\n", 3, "move 2 is missing");
    assert_skipped(KIF, "先手：森\n▲７六歩\nまで9手で先手の勝ち\n", 3, "move 2 is missing");
    assert_skipped(KIF, "先手：森\n▲７六歩\n何か\n△３四歩\n", 3, "unreadable line `何か`");
    assert_skipped(KIF, "手合割：その他\n1 ７六歩(77)\n", 1, "the handicap `その他` is unknown");
    assert_skipped("startpos moves 7g7f\n", "startpos moves 7g7f 7g7f\n", 1, "illegal move `7g7f` at ply 2");
}

#[test]
fn pieces_of_a_kind_are_told_apart() {
    let position = Shogi::read("1k7/9/9/+R7+R/9/9/2S1S4/9/2S1GGG1K b G 1", &<_>::default()).unwrap();
    let cases = [
        ("４八金左", "5i4h"),
        ("４八金直", "4i4h"),
        ("４八金右", "3i4h"),
        ("４八金打", "G*4h"),
        ("５五金", "G*5e"),
        ("６八銀上", "7i6h"),
        ("６八銀左引", "7g6h"),
        ("６八銀右", "5g6h"),
        ("５四龍左", "9d5d"),
    ];
    for (text, mv) in cases {
        let mv = position.read_move(mv).unwrap();
        assert_eq!((position.read_human(text), position.write_human(mv).as_str()), (Ok(mv), text));
    }
    assert_eq!(position.read_human("６八銀左"), Err(MoveError::Ambiguous));
    assert_eq!(position.read_human("△５五金"), Err(MoveError::Illegal));
}
