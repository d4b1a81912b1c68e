//! The XBoard protocol, through the real program.

use crate::common::{self, Gui};

const BACK_RANK: &str = "setboard 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
const QUEEN_DOWN: &str = "setboard rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR b KQkq - 0 1";

/// All that the engine says in answer to `commands`.
fn answer(gui: &mut Gui, commands: &str) -> String {
    let said = gui.ask(format!("{commands}\nping 7"), "pong 7");
    said.lines().filter(|&line| line != "pong 7" && line != "# book move").collect::<Vec<_>>().join("\n")
}

fn fresh(commands: &str) -> String {
    answer(&mut Gui::speaking("xboard"), commands)
}

#[test]
fn it_declares_its_variants_and_options() {
    let features = fresh("protover 2");
    for wanted in [
        "variants=\"normal,fischerandom,shogi\"",
        "Evaluation -combo *network /// classic",
        "ClearHash -button",
        "MaxMovesToDraw -spin",
    ] {
        assert!(features.contains(wanted), "{wanted} in {features}");
    }
    assert_eq!(fresh("option Evaluation=classic\noption ClearHash\noption MaxMovesToDraw=9\nmemory 8\ncores 2"), "");
    assert!(fresh("egtpath syzygy /EGT/Syzygy").starts_with("# "), "XBoard's default path deserves no pop-up");
    assert!(fresh("memory lots").starts_with("tellusererror Hash"));
}

#[test]
fn it_answers_moves_with_or_without_usermove() {
    let mut gui = Gui::speaking("xboard");
    assert!(answer(&mut gui, "new\nsd 2\ne2e4").starts_with("move "));
    assert!(answer(&mut gui, "usermove Nf3").starts_with("move "));
    assert_eq!(answer(&mut gui, "e2e4"), "Illegal move: e2e4");
    assert_eq!(answer(&mut gui, "remove\nremove\nundo"), "Error (no move to take back): undo");
    assert!(answer(&mut gui, "force\nd2d4\nd7d5\nplayother\nc2c4").starts_with("move "));
}

#[test]
fn it_claims_results() {
    assert_eq!(fresh(&format!("{BACK_RANK}\nsd 3\ngo")), "move a1a8\n1-0 {checkmate}");
    assert_eq!(fresh("setboard 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1\ngo"), "1/2-1/2 {stalemate}");
}

#[test]
fn it_claims_a_draw_before_its_move_and_plays_on() {
    let mut gui = Gui::speaking("xboard");
    let repeated = answer(&mut gui, &format!("sd 2\n{}go", "g1f3\ng8f6\nf3g1\nf6g8\n".repeat(2)));
    assert!(repeated.starts_with("offer draw\nmove ") && repeated.lines().count() == 2, "{repeated}");
    assert!(answer(&mut gui, "a7a6").starts_with("move "));
    // The only move is the hundredth ply.
    assert_eq!(fresh("setboard 7k/8/6K1/8/8/8/8/4R3 b - - 99 80\nsd 2\ngo"), "offer draw\nmove h8g8");
}

#[test]
fn a_dummy_move_gives_gote_the_first_move() {
    let handicap = "setboard lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL[-] b - 1";
    let mut gui = Gui::speaking("xboard");
    assert_eq!(answer(&mut gui, &format!("new\nvariant shogi\nforce\nb2b3\n{handicap}\nusermove g7g6")), "");
    assert_eq!(answer(&mut gui, "b2b3"), "Illegal move: b2b3");
    assert_eq!(answer(&mut gui, "new\nvariant shogi\nforce\nusermove b2b3"), "Illegal move: b2b3");
    assert_eq!(answer(&mut gui, "a2a3\nedit\n#\nKa1\nc\nKe9\n.\ne9e8"), "");
}

#[test]
fn time_tells_what_st_has_rounded_away() {
    let mut gui = Gui::speaking("xboard");
    // With no time it would move after the first iteration.
    let said = answer(&mut gui, &format!("{QUEEN_DOWN}\npost\nsd 4\nst 0\ntime 9000\ngo"));
    assert!(said.contains("\n4 -"), "{said}");
}

#[test]
fn a_button_is_not_pressed_again_in_another_variant() {
    let folder = tempfile::tempdir().unwrap();
    let (file, mut gui) = (folder.path().join("saved"), Gui::speaking("xboard"));
    answer(&mut gui, &format!("memory 1\noption HashFile={}\n{QUEEN_DOWN}\nsd 4\ngo\noption SaveHash", file.display()));
    let saved = std::fs::read(&file).unwrap();
    assert_eq!(answer(&mut gui, "new\nvariant shogi\nnew"), "");
    assert!(std::fs::read(&file).unwrap() == saved);
}

#[test]
fn positions_can_be_edited() {
    let edit = "edit\n#\nKe1\nRh1\nPa2\nxa2\nc\nKg8\nPf7\nPg7\nPh7\nRa8\n.";
    assert_eq!(fresh(&format!("{edit}\ne1g1")), "", "castling is allowed from the home squares");
    assert_eq!(fresh(&format!("{edit}\na2a3")), "Illegal move: a2a3");
    assert_eq!(fresh(&format!("{edit}\nblack\na8a1")), "");
    assert_eq!(fresh("variant shogi\nedit\n#\nKa1\n+Pe7\nG@1\nc\nKe9\n.\nsd 2\ngo"), "move G@e8\n1-0 {checkmate}");
}

#[test]
fn nothing_is_played_after_an_impossible_position() {
    let mut gui = Gui::speaking("xboard");
    assert!(answer(&mut gui, "setboard 8/8/8/8/8/8/8/8 w - - 0 1").starts_with("tellusererror Illegal position"));
    assert_eq!(answer(&mut gui, "e2e4\ngo"), "Illegal move: e2e4\nError (no legal position): go");
    assert!(answer(&mut gui, "new\nsd 1\ne2e4").starts_with("move "));
}

#[test]
fn it_plays_each_variant_and_returns_to_chess() {
    let mut gui = Gui::speaking("xboard");
    let castling_mates = "variant fischerandom\nforce\nsetboard 2rkr3/2p1p3/8/8/8/8/8/RK6 w A - 0 1\nsd 3\ngo";
    assert_eq!(answer(&mut gui, castling_mates).lines().last(), Some("1-0 {checkmate}"));
    assert_eq!(answer(&mut gui, "new\nvariant fischerandom\nforce\nsetboard 4k3/8/8/8/8/8/8/RK6 w A - 0 1\nO-O-O"), "");
    assert!(
        ["move g9h8", "move b8h8"]
            .contains(&answer(&mut gui, "new\nvariant shogi\nforce\nc3c4\ng7g6\nb2h8+\nsd 4\ngo").as_str())
    );
    assert_eq!(answer(&mut gui, "new\nforce\ne2e4"), "");
    assert!(answer(&mut gui, "variant atomic").starts_with("Error (unsupported variant)"));
}

#[test]
fn analysis_follows_moves_exclusions_and_takebacks() {
    let mut gui = Gui::speaking("xboard");
    let mut first_line = |commands: &str| {
        // The analysis before is already past depth 2, so the next such line is the new one's.
        gui.send(commands);
        gui.until("2 ").pop().unwrap()
    };
    assert!(first_line(&format!("{BACK_RANK}\nanalyze")).starts_with("2 100001 "));
    assert!(first_line("exclude all\ninclude e1e2").contains(" e1e2"));
    assert!(first_line("usermove a1a7").starts_with("2 -"));
    assert!(first_line("undo").ends_with(" a1a8"));
    assert!(gui.ask(".", "stat01").contains("stat01: "));
    gui.ask("exit\nping 2", "pong 2");
    assert_eq!(gui.close(), [""; 0]);
}

#[test]
fn it_ponders_and_plays_on_after_a_hit_or_a_miss() {
    let mut gui = Gui::speaking("xboard");
    answer(
        &mut gui,
        "new\noption Evaluation=simple\nhard\nsd 5\nforce\nsetboard 4k3/pp6/8/8/8/8/PP6/4K3 w - - 0 1\ngo",
    );
    let hint = answer(&mut gui, "hint").strip_prefix("Hint: ").unwrap().to_owned();
    assert!(answer(&mut gui, &format!("time 1000\nusermove {hint}")).starts_with("move "));
    let hint = answer(&mut gui, "hint");
    let other = ["a7a6", "b7b6", "a7a5", "b7b5"].into_iter().filter(|mv| !hint.ends_with(mv));
    assert!(other.into_iter().any(|mv| answer(&mut gui, mv).starts_with("move ")));
}

#[test]
fn it_resigns_and_takes_draws_only_when_worse() {
    let mut gui = Gui::speaking("xboard");
    assert!(
        answer(&mut gui, &format!("option Resign=3\noption ResignMoves=2\nsd 3\n{QUEEN_DOWN}\ngo"))
            .starts_with("move ")
    );
    assert_eq!(answer(&mut gui, "draw"), "offer draw");
    assert_eq!(answer(&mut gui, "a2a3"), "resign");
    assert!(answer(&mut gui, &format!("new\nsd 3\nforce\n{QUEEN_DOWN}\na7a6\ngo")).starts_with("move "));
    assert_eq!(answer(&mut gui, "draw"), "");
}

#[test]
fn scores_can_be_shown_from_whites_side() {
    let score = |view| {
        let thinking = fresh(&format!("option ScoreView={view}\npost\nsd 1\n{QUEEN_DOWN}\ngo"));
        thinking.split(' ').nth(1).unwrap().parse::<i32>().unwrap()
    };
    assert!(score("mover") < -300);
    assert_eq!(score("white"), -score("mover"));
}

#[test]
fn a_waiting_ping_is_answered_when_the_search_is_dropped() {
    assert_eq!(fresh(&format!("{QUEEN_DOWN}\nst 9999\ngo\nping 1\nforce")), "pong 1");
}

#[test]
fn on_a_server_it_tells_its_thoughts_to_those_who_may_hear() {
    let game = format!("new\nname Zed\nrating 2400 2100\ncomputer\n{BACK_RANK}\nsd 3\ngo");
    let told = |flags: &[&str], server: &str| {
        let said = answer(&mut Gui::start(&mut common::marid(flags)), &format!("xboard\nics {server}\n{game}"));
        said.lines().filter(|line| line.starts_with("tell")).map(str::to_owned).collect::<Vec<_>>()
    };
    let kibitzed = told(&["-ics", "kibitz"], "chess.example");
    assert!(
        kibitzed[0].starts_with("tellall Marid") && kibitzed[0].ends_with("(2400) against the computer Zed (2100)")
    );
    assert!(kibitzed[1].starts_with("tellall depth 3, score mate 1, ") && kibitzed[1].ends_with(": a1a8"));
    assert!(told(&["-ics", "-xbook"], "chess.example")[1].starts_with("tellothers depth 3"));
    assert!(told(&["-ics", "quiet"], "chess.example").is_empty() && told(&["-ics", "kibitz"], "-").is_empty());
    assert_eq!(fresh("option SeekMinutes=3\nics-seek"), "tellics seek 3 2");
    assert!(fresh("ics chess.example\nprotover 2").contains("MoveOverhead -spin 200 "));
    assert!(fresh("option MoveOverhead=7\nics chess.example\nprotover 2").contains("MoveOverhead -spin 7 "));
}

#[test]
fn it_takes_no_level_draw_from_a_weaker_player() {
    // The kings cannot get past the pawns, and the game is long enough for a level draw to be taken.
    let shuffle = "a1b1\na8b8\nb1a1\nb8a8\n".repeat(20);
    let game = format!("setboard k7/8/8/p1p1p1p1/P1P1P1P1/8/8/K7 w - - 0 1\n{shuffle}a1a2\na8a7\nsd 1\ngo");
    let accepts = |ratings: &str| {
        let mut gui = Gui::speaking("xboard");
        answer(&mut gui, &format!("option Evaluation=simple\nrating {ratings}\n{game}"));
        answer(&mut gui, "draw") == "offer draw"
    };
    assert!(accepts("2000 2600") && !accepts("2600 2000"));
}
