//! Seeded storms of commands that race with the searches they start. Each search is answered once, and nothing hangs.

use std::thread::sleep;
use std::time::Duration;

use fastrand::Rng;

use crate::common::{Gui, marid};

const STORMS: u64 = 4;
const COMMANDS_A_STORM: usize = 120;

/// What a GUI may say in a protocol that answers each `go`.
struct Vocabulary {
    greeting: &'static str,
    searches: &'static [&'static str],
    others: &'static [&'static str],
    answers: &'static [&'static str],
}

const UCI: Vocabulary = Vocabulary {
    greeting: "uci",
    searches: &["go infinite", "go depth 3", "go nodes 1", "go movetime 2", "go ponder wtime 50 btime 50", "go"],
    others: &[
        "stop",
        "ponderhit",
        "ucinewgame",
        "isready",
        "position startpos moves e2e4",
        "position fen 7k/5Q2/6K1/8/8/8/8/8 b - - 0 1",
        "setoption name Threads value 1",
        "setoption name Threads value 4",
        "setoption name Hash value 1",
        "setoption name Hash value 3",
        "setoption name Search value mcts",
        "setoption name Search value pvs",
    ],
    answers: &["bestmove"],
};

const USI: Vocabulary = Vocabulary {
    greeting: "usi",
    searches: &["go infinite", "go depth 3", "go byoyomi 2", "go ponder btime 50 wtime 50", "go mate infinite"],
    others: &[
        "stop",
        "ponderhit",
        "usinewgame",
        "gameover draw",
        "isready",
        "position startpos moves 7g7f",
        "setoption name Threads value 1",
        "setoption name Threads value 4",
        "setoption name USI_Hash value 1",
        "setoption name USI_Hash value 3",
        "setoption name MateThread value true",
        "setoption name MateThread value false",
    ],
    answers: &["bestmove", "checkmate"],
};

const HUB: Vocabulary = Vocabulary {
    greeting: "hub",
    searches: &["go think", "go ponder", "go analyze"],
    others: &[
        "stop",
        "ponder-hit",
        "new-game",
        "init",
        "ping",
        "level infinite",
        "level depth=3",
        "level move-time=0.002",
        "pos pos=Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww moves=\"32-28 19-23\"",
        "set-param name=threads value=1",
        "set-param name=threads value=4",
        "set-param name=hash value=1",
        "set-param name=hash value=3",
    ],
    answers: &["done"],
};

fn engine() -> Gui {
    Gui::start(&mut marid(&["--set", "OwnBook=false", "--set", "Hash=2"]))
}

/// Sends one of `commands`, at once or after just long enough for a search to get going.
fn throw(gui: &mut Gui, commands: &[&str], rng: &mut Rng) {
    if rng.bool() {
        sleep(Duration::from_micros(rng.u64(..3000)));
    }
    gui.send(commands[rng.usize(..commands.len())]);
}

/// Returns how many searches were asked for.
fn storm(gui: &mut Gui, vocabulary: &Vocabulary, rng: &mut Rng) -> usize {
    let mut is_search = || {
        let searches = rng.u8(..3) == 0;
        throw(gui, if searches { vocabulary.searches } else { vocabulary.others }, rng);
        searches
    };
    (0..COMMANDS_A_STORM).filter(|_| is_search()).count()
}

fn each_search_is_answered_once(vocabulary: &Vocabulary) {
    let is_answer = |line: &str| vocabulary.answers.iter().any(|answer| line.starts_with(answer));
    for seed in 0..STORMS {
        let (mut gui, mut rng) = (engine(), Rng::with_seed(seed));
        gui.send(vocabulary.greeting);
        let searches = storm(&mut gui, vocabulary, &mut rng);
        gui.send("stop");
        (0..searches).for_each(|_| drop(gui.until_one(is_answer)));
        // Searches that are still waiting at `quit` need no answer.
        let late = if seed % 2 == 0 { 0 } else { storm(&mut gui, vocabulary, &mut rng) };
        gui.send("quit");
        let answers = gui.close().iter().filter(|line| is_answer(line)).count();
        assert!(answers <= late, "seed {seed}: {answers} more answers to {late} more searches");
    }
}

#[test]
fn uci_answers_each_search_once() {
    each_search_is_answered_once(&UCI);
}

#[test]
fn usi_answers_each_search_once() {
    each_search_is_answered_once(&USI);
}

#[test]
fn hub_answers_each_search_once() {
    each_search_is_answered_once(&HUB);
}

/// In XBoard most commands call a search off, so one is counted only amid those that do not.
#[test]
fn xboard_moves_once_for_each_go_after_any_storm() {
    const HARMLESS: &[&str] = &["?", "cores 1", "cores 4", "memory 1", "memory 3", "hard", "easy", "post", "hint", "."];
    const UPSETTING: &[&str] = &["go", "force", "new", "analyze", "exit", "undo", "e2e4", "playother", "result * {}"];
    let moves = |lines: &[String]| lines.iter().filter(|line| line.starts_with("move ")).count();
    for seed in 0..STORMS {
        let (mut gui, mut rng) = (engine(), Rng::with_seed(seed));
        gui.ask("xboard\nprotover 2\nping 0", "pong 0");
        for _ in 0..COMMANDS_A_STORM / 20 {
            (0..16).for_each(|_| throw(&mut gui, if rng.bool() { HARMLESS } else { UPSETTING }, &mut rng));
            gui.ask("force\nnew\nforce\nst 1000\nping 1", "pong 1");
            gui.send("go");
            (0..4).for_each(|_| throw(&mut gui, HARMLESS, &mut rng));
            gui.send("?\nping 2");
            assert_eq!(moves(&gui.until("pong 2")), 1, "seed {seed}");
        }
        gui.send("quit");
        assert_eq!(moves(&gui.close()), 0, "seed {seed}");
    }
}
