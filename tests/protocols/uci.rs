//! UCI and USI, through the real program.

use vampirc_uci::{UciInfoAttribute, UciMessage};

use crate::common::{Gui, marid};

const KIWIPETE: &str = "fen r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";
const BACK_RANK: &str = "fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
const MATE_IN_THREE_PLIES: &str = "sfen ln1gkg1nl/6+P2/2sppps1p/2p3p2/p8/P1P1P3P/2NP1PP2/3s1KSR1/L1+b2G1NL w R2Pbgp 1";

/// The word after the last `name`.
fn field<'a>(text: &'a str, name: &str) -> &'a str {
    text.rsplit_once(&format!(" {name} "))
        .unwrap_or_else(|| panic!("no {name} in {text}"))
        .1
        .split_whitespace()
        .next()
        .unwrap()
}

fn without_times(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').collect();
    words.windows(2).filter(|pair| !["nps", "time"].contains(&pair[0])).map(|pair| pair[1]).collect()
}

#[test]
fn an_independent_reader_understands_all_that_is_printed() {
    let mut gui = Gui::start(&mut marid(&[]));
    let text = gui.ask(format!("uci\nsetoption name MultiPV value 2\nposition {KIWIPETE}\ngo depth 6"), "bestmove");
    let messages = vampirc_uci::parse_strict(&format!("{text}\n")).unwrap();
    assert_eq!(messages.len(), text.lines().count());
    assert!(messages.contains(&UciMessage::UciOk));
    let has_line = |message: &&UciMessage| matches!(message, UciMessage::Info(parts) if parts.iter().any(|part| matches!(part, UciInfoAttribute::Pv(_))));
    assert_eq!(messages.iter().filter(has_line).count(), 2 * 6);
}

#[test]
fn nothing_is_printed_before_a_greeting_and_the_last_greeting_wins() {
    let mut gui = Gui::start(&mut marid(&[]));
    assert!(gui.ask("\u{feff}\r\nnew\nrandom\nxboard\r\nuci\r", "uciok").starts_with("id name Marid"));
    let handshake = gui.ask("usi", "usiok");
    assert!(
        handshake.contains("USI_Hash") && handshake.contains("EnteringKingRule") && !handshake.contains("UCI_Chess960")
    );
    assert!(!gui.ask("uci", "uciok").contains("EnteringKingRule"));
}

#[test]
fn one_thread_searches_the_same_tree_after_a_new_game() {
    for (protocol, go) in [("uci", "depth 9"), ("uci", "nodes 30000"), ("usi", "nodes 30000")] {
        let mut gui = Gui::speaking(protocol);
        let mut search =
            || without_times(&gui.ask(format!("{protocol}newgame\nposition startpos\ngo {go}"), "bestmove"));
        assert_eq!(search(), search());
    }
}

#[test]
fn the_first_limit_to_be_reached_counts() {
    let mut gui = Gui::speaking("uci");
    assert_eq!(field(&gui.ask("go depth 100 nodes 5000 movetime 1000000", "bestmove"), "nodes"), "5000");
    assert_eq!(field(&gui.ask("go depth 3 nodes 99999999 wtime 99999999 btime 1", "bestmove"), "depth"), "3");
    let mate = gui.ask("position fen 7k/8/8/8/8/8/R7/1R5K w - -\ngo mate 2", "bestmove");
    assert_eq!(field(&mate, "mate"), "2");
}

#[test]
fn root_moves_can_be_chosen_and_excluded() {
    let mut gui = Gui::speaking("uci");
    assert_eq!(gui.best_move(BACK_RANK, "searchmoves e1e2 depth 3"), "e1e2");
    assert_eq!(gui.best_move(BACK_RANK, "depth 3 searchmoves a1a8 a1a7 excludemoves a1a8"), "a1a7");
    assert_ne!(gui.best_move(BACK_RANK, "depth 3 excludemoves a1a8"), "a1a8");
    assert!(gui.ask("go depth 3 searchmoves e2e4", "bestmove").contains("e2e4 is not a legal move"));
}

#[test]
fn every_evaluation_plays_on_several_threads() {
    for (protocol, position, best) in [
        ("uci", "fen 4k3/8/8/3q4/4P3/8/3P4/4K3 w - -", "e4d5"),
        ("usi", "sfen 4k4/9/9/9/4r4/4P4/9/9/4K4 b - 1", "5f5e"),
    ] {
        let mut gui = Gui::speaking(protocol);
        for (evaluation, threads) in [("simple", 3), ("classic", 1), ("network", 2)] {
            gui.send(format!("setoption name Evaluation value {evaluation}\nsetoption name threads value {threads}"));
            assert_eq!(gui.best_move(position, "depth 6"), best, "{evaluation}");
        }
    }
}

#[test]
fn contempt_shifts_draws_except_in_analysis() {
    let mut gui = Gui::speaking("uci");
    let dead = "position fen 4k3/8/8/8/8/8/8/4KB2 w - -\ngo depth 3";
    assert_eq!(field(&gui.ask(format!("setoption name Contempt value 30\n{dead}"), "bestmove"), "cp"), "-30");
    assert_eq!(field(&gui.ask(format!("setoption name UCI_AnalyseMode value true\n{dead}"), "bestmove"), "cp"), "0");
}

#[test]
fn chances_are_shown_on_request() {
    let mut gui = Gui::speaking("uci");
    let search = format!("position {BACK_RANK}\ngo depth 3");
    assert!(!gui.ask(&search, "bestmove").contains("wdl"));
    assert!(
        gui.ask(format!("setoption name UCI_ShowWDL value true\n{search}"), "bestmove").contains("mate 1 wdl 1000 0 0")
    );
}

#[test]
fn a_bad_position_is_never_replaced_by_an_older_one() {
    let overlong = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000));
    for (protocol, null) in [("uci", "0000"), ("usi", "resign")] {
        let mut gui = Gui::speaking(protocol);
        for bad in ["startpos moves a1a1", "fen", "sfen 9/9 b", "", "startpos e2e4", &overlong] {
            assert_ne!(gui.best_move("startpos", "depth 1"), null);
            assert!(gui.ask(format!("position {bad}\nisready"), "readyok").starts_with("info string "));
            assert!(gui.ask("go depth 1", "bestmove").ends_with(null));
        }
    }
}

#[test]
fn a_bad_option_is_named_and_changes_nothing() {
    let mut gui = Gui::speaking("uci");
    let handshake = gui.ask("uci", "uciok");
    for (name, value) in [
        ("Hash", "1000000"),
        ("Hash", "-1"),
        ("Threads", "0"),
        ("Evaluation", "x"),
        ("EvalFile", "Cargo.toml"),
        ("Frob", "1"),
    ] {
        let answer = gui.ask(format!("setoption name {name} value {value}\nisready"), "readyok");
        assert!(answer.starts_with("info string ") && answer.contains(name), "{answer}");
    }
    assert_eq!(gui.ask("uci", "uciok"), handshake);
    assert_eq!(gui.best_move(BACK_RANK, "depth 3"), "a1a8");
}

#[test]
fn commands_wait_for_the_search_and_each_go_is_answered() {
    let mut gui = Gui::speaking("uci");
    gui.send("go infinite\nsetoption name MultiPV value 2");
    assert!(!gui.ask("isready", "readyok").contains("bestmove"));
    gui.send(format!("position {BACK_RANK}\ngo depth 3\nposition startpos\ngo depth 4"));
    gui.until("bestmove");
    assert!(gui.until("bestmove").join("\n").ends_with("bestmove a1a8"));
    assert!(gui.until("bestmove").join("\n").contains("depth 4 seldepth"));
    assert_eq!(gui.close(), [""; 0]);
}

#[test]
fn an_endless_perft_can_be_stopped() {
    let mut gui = Gui::speaking("uci");
    assert!(gui.ask("go perft 3", "Nodes").ends_with("Nodes searched: 8902"));
    assert!(gui.ask("go perft 40\nstop\nisready", "readyok").contains("stopped"));
}

#[test]
fn random_lines_neither_crash_nor_hang_it() {
    let words = "go position setoption name value startpos fen sfen moves e2e4 7g7f P*5e depth nodes movetime wtime btime \
        winc byoyomi movestogo mate ponder infinite searchmoves ponderhit stop isready ucinewgame gameover MultiPV Contempt \
        0 1 -1 3 99999999999999999999 1e308 NaN é 8/8/8/8/8/8/8/K6k w b - new force usermove level st sd time undo remove \
        analyze exit . ? edit # c Ka1 setboard variant shogi white black playother hard hint exclude all ping option draw";
    let (words, mut rng): (Vec<&str>, _) = (words.split_whitespace().collect(), fastrand::Rng::with_seed(5));
    for protocol in ["uci", "usi", "xboard"] {
        let mut gui = Gui::speaking(protocol);
        for _ in 0..3000 {
            gui.send((0..rng.usize(1..6)).map(|_| words[rng.usize(..words.len())]).collect::<Vec<_>>().join(" "));
        }
        gui.ask("stop\n.\nforce\nusi", "usiok");
        gui.close();
    }
}

#[test]
fn a_closed_output_ends_it_cleanly() {
    use std::io::Write;
    let mut child =
        marid(&[]).stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"uci\ngo infinite\n").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn usi_resigns_after_enough_hopeless_moves() {
    let mut gui = Gui::speaking("usi");
    gui.send("setoption name Resign value 5\nsetoption name ResignMoves value 2");
    let bare_king = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/9/9/4K4 b rb2g2s2n2l9p 1";
    assert_ne!(gui.best_move(bare_king, "depth 2"), "resign");
    assert_eq!(gui.best_move(bare_king, "depth 2"), "resign");
    gui.send("usinewgame");
    assert_ne!(gui.best_move(bare_king, "depth 2"), "resign");
}

#[test]
fn usi_solves_mate_problems() {
    let mut gui = Gui::speaking("usi");
    let answer = gui.ask(format!("position {MATE_IN_THREE_PLIES}\ngo mate infinite"), "checkmate");
    let mate = answer.rsplit_once("checkmate ").unwrap().1;
    assert_eq!(mate.split(' ').count(), 3);
    assert!(
        gui.ask(format!("position {MATE_IN_THREE_PLIES} moves {mate}\ngo perft 1"), "Nodes").ends_with("searched: 0")
    );
}

#[test]
fn usi_takes_clocks_on_ponderhit_and_the_declaration_rule_as_an_option() {
    let mut gui = Gui::speaking("usi");
    gui.ask("position startpos\ngo ponder\nponderhit btime 0 wtime 0 byoyomi 50", "bestmove");
    let entered = "sfen K+R+B6/+P+P+P+P+P+P+P+P1/9/9/9/9/9/9/8k b RB 1";
    assert_eq!(gui.best_move(entered, "depth 2"), "win");
    gui.send("setoption name EnteringKingRule value 24-point");
    assert_ne!(gui.best_move(entered, "depth 2"), "win");
}

#[test]
fn usi_reads_a_path_in_shift_jis() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("評価 表.net");
    std::fs::copy("networks/shogi.net", &path).unwrap();
    let command = format!("setoption name EvalFile value {}\nisready", path.display());
    assert_eq!(Gui::speaking("usi").ask(encoding_rs::SHIFT_JIS.encode(&command).0, "readyok"), "readyok");
    assert!(Gui::speaking("uci").ask(&command, "readyok").contains("the network is for shogi"));
}

#[test]
fn a_negative_time_is_taken_off_the_increment() {
    // A tenth of a second is left. The increment alone would outlast the test.
    let clocks = "btime -99999900 wtime -99999900 binc 100000000 winc 100000000";
    assert_eq!(Gui::speaking("usi").best_move("startpos", clocks).len(), 4);
}
