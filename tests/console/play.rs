//! `marid play`, and the console as a player sees it in a real terminal.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::{TempDir, tempdir};

use crate::common::{Finished, Gui, feed, marid};

fn run_in(directory: &Path, arguments: &str, input: &str) -> Finished {
    feed(marid(&arguments.split(' ').collect::<Vec<_>>()).current_dir(directory), input)
}

fn succeed(directory: &Path, arguments: &str, input: &str) -> String {
    let finished = run_in(directory, arguments, input);
    assert!(finished.status == Some(0) && finished.stderr.is_empty(), "{finished:?}");
    finished.stdout
}

/// The moves in a file, as `convert` reads them.
fn moves(directory: &Path, file: &str) -> Vec<String> {
    let line = succeed(directory, &format!("convert {file} --to moves"), "");
    line.split_whitespace().skip_while(|&word| word != "moves").skip(1).map(str::to_owned).collect()
}

/// The whole seconds on each clock, as `clock` shows them.
fn clocks(text: &str) -> Vec<u64> {
    let seconds = |time: &str| time.split(':').fold(0.0, |sum, part| sum * 60.0 + part.parse::<f64>().unwrap()) as u64;
    text.lines()
        .filter(|line| line.contains(" left"))
        .map(|it| seconds(it.split_whitespace().nth(1).unwrap()))
        .collect()
}

#[test]
fn a_batch_adds_one_move_in_every_game_and_format() {
    let directory = tempdir().unwrap();
    let here = directory.path();
    for file in ["g.pgn", "g.csa", "g.kif", "g.ki2", "g.pdn", "g.sfen"] {
        for plies in 1..=3 {
            let before = if plies > 1 { moves(here, file) } else { Vec::new() };
            assert!(succeed(here, &format!("play {file} --batch --depth 2"), "").contains("Marid plays"));
            assert_eq!(moves(here, file).split_last().unwrap().1, before, "{file}");
        }
        let bytes = fs::read(here.join(file)).unwrap();
        assert!(succeed(here, &format!("play {file} --batch --depth 2 --no-append"), "").contains("Marid plays"));
        assert_eq!(fs::read(here.join(file)).unwrap(), bytes);
    }
}

#[test]
fn a_killed_game_resumes_with_its_sides_and_its_clocks() {
    let directory = tempdir().unwrap();
    let here = directory.path();
    for (file, mv) in [("k.pgn", "e4"), ("k.csa", "7776FU"), ("k.kif", "7g7f"), ("k.pdn", "32-28")] {
        let mut gui = Gui::start(marid(&["play", file, "--clock", "1/90m:40/1h", "--depth", "2"]).current_dir(here));
        gui.ask("time remain 2000 3000\nping", "pong");
        let before = clocks(&gui.ask(format!("{mv}\nclock\nping"), "pong"));
        drop(gui);
        assert_eq!(moves(here, file).len(), 2);
        // The second period has been added to each clock.
        assert!((5500..5601).contains(&before[0]) && (6500..6601).contains(&before[1]), "{before:?}");

        let text = succeed(here, &format!("play {file}"), "clock\nlimit");
        let after = clocks(&text);
        assert!(after[0] <= before[0] + 5 && after[0] + 60 > before[0] && after[1] == before[1], "{before:?} {text}");
        assert!(text.contains("1 moves in 1:30:00, then 40 moves in 1:00:00") && !text.contains("plays"), "{text}");
        assert_eq!(clocks(&succeed(here, &format!("play {file} --time-used 100"), "clock"))[1], 50 * 60);

        assert!(succeed(here, &format!("play {file}"), "undo").is_empty());
        assert_eq!(moves(here, file).len(), 1);
        assert!(succeed(here, &format!("play {file} --depth 1"), "").contains("Marid plays"));
    }
}

#[test]
fn a_record_keeps_what_it_had_and_gets_its_result() {
    let directory = tempdir().unwrap();
    let (here, file) = (directory.path(), directory.path().join("mine.txt"));
    fs::write(&file, "[Event \"Club\"]\r\n\r\n1. f3 {weak} (1. e4) e5 2. g4?? *\r\n").unwrap();
    assert!(succeed(here, "play mine.txt --batch --depth 3", "").contains("Black wins by checkmate"));
    let text = fs::read_to_string(&file).unwrap();
    for part in ["[Event \"Club\"]", "[Result \"0-1\"]", "[Black \"Marid", "{ weak } ( 1. e4 )", "$4", "Qh4#", "[%emt"]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
    let finished = run_in(here, "play mine.txt --batch", "");
    assert!(finished.status == Some(1) && finished.stderr.contains("The game is over"), "{finished:?}");
    assert_eq!(fs::read_to_string(&file).unwrap(), text);

    let finished = run_in(here, "play h.csa --position PI82HI22KA --side gote --depth 1", "new\nflip\nresign");
    assert_eq!(finished.stderr.matches("cannot be replaced").count(), 2);
    let text = fs::read_to_string(here.join("h.csa")).unwrap();
    assert!(text.contains("N-Marid") && text.ends_with("%TORYO\n") && moves(here, "h.csa").len() == 1, "{text}");
}

#[test]
fn the_prose_round_a_game_stays() {
    let directory = tempdir().unwrap();
    let here = directory.path();
    for (file, text) in [
        ("a.pgn", "Note one.\n\n[Event \"x\"]\n\n% Note two.\n1. e4 e5 *\n\nNote three.\n"),
        ("a.pdn", "Note one.\nNote two.\n\n[Event \"x\"]\n1. 32-28 18-23 *\nNote three.\n"),
        ("a.kif", "# Note one. é\n先手：私\n手数----指手--\n1 ７六歩(77)\n# Note two.\n2 ３四歩(33)\n\nNote three.\n"),
        ("a.csa", "'Note one.\nV2.2\nPI\n+\n+7776FU\n'Note two.\n-3334FU\n'Note three.\n"),
        ("a.sfen", "# Note one.\n# Note two.\nstartpos moves 7g7f 3c3d\n# Note three.\n"),
    ] {
        fs::write(here.join(file), text).unwrap();
        run_in(here, &format!("play {file}"), "quit");
        assert_eq!(fs::read_to_string(here.join(file)).unwrap(), text);
        (0..2).for_each(|_| _ = run_in(here, &format!("play {file} --batch --depth 1"), ""));
        assert!(
            run_in(here, "--game chess", &format!("read {file}\nsave {file}")).stdout.contains("4 plies"),
            "{file}"
        );
        let saved = fs::read_to_string(here.join(file)).unwrap();
        for note in ["Note one.", "Note two.", "Note three."] {
            assert_eq!(saved.matches(note).count(), 1, "{note} in {saved}");
        }
    }
}

#[test]
fn a_file_that_changes_during_the_game_is_left_so() {
    let directory = tempdir().unwrap();
    let (here, file) = (directory.path(), directory.path().join("g.pgn"));
    let mut gui = Gui::start(marid(&["play", "g.pgn", "--depth=1"]).current_dir(here));
    gui.ask("e4\nsave g.pgn\nping", "pong");
    let more = fs::read_to_string(&file).unwrap() + "[Event \"2\"]\n\n1. d4 *\n";
    fs::write(&file, &more).unwrap();
    gui.ask("Ke2\nping", "pong");
    assert_eq!(fs::read_to_string(&file).unwrap(), more);
    assert_eq!(moves(here, "g.2.pgn").len(), 4);
}

#[test]
fn a_file_that_cannot_be_played_on_is_left_alone() {
    let directory = tempdir().unwrap();
    let here = directory.path();
    for (text, flags, status, cause) in [
        ("1. e4 e5 2. Ke3 *\n", "", 1, "illegal move `Ke3`"),
        ("1. e4 *\n\n[Event \"2\"]\n\n1. d4 *\n", "", 1, "several games"),
        ("Milk, eggs and flour\n", "", 1, "something other than a game"),
        ("1. e4 *\n", " --side white", 1, "Black's turn"),
        ("1. e4 *\n", " --side green", 2, "no side"),
        ("1. e4 *\n", " --position PI", 2, "another position"),
        ("1. e4 *\n", " --time-used 5", 2, "needs a time control"),
        ("1. e4 *\n", " --clock 5:00", 2, "a time control is like"),
        ("", " --game shogi", 2, "try .csa"),
    ] {
        fs::write(here.join("g.pgn"), text).unwrap();
        let finished = run_in(here, &format!("play g.pgn --batch{flags}"), "");
        assert!(finished.status == Some(status) && finished.stderr.contains(cause), "{finished:?}");
        assert_eq!(fs::read_to_string(here.join("g.pgn")).unwrap(), text);
    }
}

#[test]
fn gwds_own_words_work() {
    let directory = tempdir().unwrap();
    let here = directory.path();
    fs::write(here.join("game.txt"), "").unwrap();
    succeed(here, "-DepthMax 2 -NoPos -NoEndgame black game.txt", "?\n35\nquit");
    succeed(here, "-TimeLimit 0.05 batch game.txt", "");
    succeed(here, "-NoAppend -DepthMax 1 batch game.txt", "");
    let moves = moves(here, "game.txt");
    assert!(moves.len() == 3 && moves[0] == "35-30", "{moves:?}");
    assert!(succeed(here, "-DepthMax 1 anal game.txt", "").contains("[%eval"));
    assert_eq!(clocks(&succeed(here, "-GameTimeUsed 25 black new.txt", "clock"))[1], 65 * 60);
}

/// A tmux server of our own, with the program in its one window.
struct Tmux(TempDir);

impl Tmux {
    fn start(variables: &str) -> Self {
        let tmux = Self(tempdir().unwrap());
        let program = format!("env HOME=. {variables} '{}'; echo status $?; read x", env!("CARGO_BIN_EXE_marid"));
        // The shell must outlast Ctrl-C.
        tmux.run(&["new-session", "-d", "-x", "80", "-y", "50", "sh", "-c", &format!("trap : INT; {program}")]);
        tmux.wait_for("White 1>");
        tmux
    }

    fn run(&self, arguments: &[&str]) -> String {
        let mut command = Command::new("tmux");
        command.args(["-u", "-f", "/dev/null", "-S", "socket"]).args(arguments).current_dir(self.0.path());
        let output = command.env("LC_ALL", "C.UTF-8").env_remove("NO_COLOR").output().expect("tmux is installed");
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    fn wait_until(&self, what: &str, is_shown: impl Fn(&str) -> bool) -> String {
        let deadline = Instant::now() + Duration::from_mins(1);
        loop {
            let screen = self.run(&["capture-pane", "-p"]).trim_end().to_owned();
            if is_shown(&screen) {
                return screen;
            }
            assert!(Instant::now() < deadline, "no {what:?} on:\n{screen}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    /// The screen, once it ends with `last`.
    fn wait_for(&self, last: &str) -> String {
        self.wait_until(last, |screen| screen.ends_with(last))
    }

    fn press(&self, keys: &[&str]) {
        self.run(&[&["send-keys"], keys].concat());
    }

    /// Clears the screen and types a line.
    fn enter(&self, line: &str) {
        self.press(&["C-l", line, "Enter"]);
        self.wait_until(line, |screen| {
            screen.lines().next().is_some_and(|first| first.ends_with(line)) && screen.contains('\n')
        });
    }

    fn answer(&self, line: &str, prompt: &str) -> String {
        self.enter(line);
        self.wait_for(prompt)
    }

    fn coloured_row(&self, label: &str) -> String {
        let screen = self.run(&["capture-pane", "-p", "-e"]);
        screen.lines().rfind(|line| line.contains(&format!("m {label}\x1b"))).expect("the row is shown").to_owned()
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_player_sees_the_board_and_hurries_the_engine() {
    let tmux = Tmux::start("");
    let screen = tmux.wait_for("White 1>");
    assert!(screen.contains("8  ♜  ♞  ♝  ♛  ♚  ♝  ♞  ♜") && screen.contains("1  ♖  ♘  ♗  ♕  ♔  ♗  ♘  ♖"), "{screen}");
    tmux.answer("book off", "White 1>");
    tmux.answer("clock 1000h", "White 1>");
    tmux.enter("e4");
    tmux.wait_until("the table", |screen| screen.contains("score for Black") && screen.contains("1... "));
    tmux.press(&["C-c"]);
    let screen = tmux.wait_for("White 2>");
    assert!(screen.contains("Marid plays 1... ") && screen.matches(" left").count() == 2, "{screen}");
    assert!(screen.lines().all(|line| line.chars().count() < 80), "{screen}");

    tmux.answer("undo", "Black 1>");
    let is_marked = |label| ["48;5;193", "48;5;149"].iter().any(|mark| tmux.coloured_row(label).contains(mark));
    assert_eq!(["2", "3", "4"].map(is_marked), [true, false, true]);
    assert!(tmux.answer("turn", "Black 1>").contains("h  g  f  e  d  c  b  a"));

    let screen = tmux.answer("new PI82HI22KA", "Gote 1>");
    assert!(screen.contains("a 一 v香v桂v銀v金v玉v金v銀v桂v香") && screen.matches("hand: -").count() == 2, "{screen}");
    assert!(tmux.answer("new draughts", "White 1>").contains("26    27    28    29    30"));
    tmux.press(&["C-c"]);
    tmux.wait_for("Type quit to leave.\nWhite 1>");
    tmux.press(&["C-d"]);
    tmux.wait_for("status 0");
}

#[test]
#[ignore = "needs tmux"]
fn an_analysis_runs_above_a_prompt_that_edits_and_completes() {
    let tmux = Tmux::start("");
    tmux.press(&["analyz", "Tab"]);
    tmux.wait_for("White 1> analyze");
    tmux.press(&["Enter", "Nf", "Tab"]);
    tmux.wait_until("the analysis", |screen| screen.contains("score for White") && screen.ends_with("(analyze)> Nf3"));
    tmux.press(&["Enter"]);
    tmux.wait_until("Black's lines", |screen| {
        screen.contains("score for Black") && screen.ends_with("Black 1 (analyze)>")
    });
    tmux.press(&["C-c"]);
    tmux.wait_for("Black 1 (force)>");
    tmux.press(&["Up", "Up"]);
    tmux.wait_for("(force)> analyze");
    tmux.press(&["C-u", "et Eval", "Home", "s", "End", "u", "Tab", "cl", "Tab", "Enter"]);
    tmux.wait_for("Evaluation is classic.\nBlack 1 (force)>");
    // Lines typed ahead are not lost, and Ctrl-C ends a long command but not the console.
    tmux.press(&["d5", "Enter", "ping 5", "Enter", "perft 20", "Enter"]);
    tmux.wait_for("pong 5\nWhite 2 (force)> perft 20");
    tmux.press(&["C-c"]);
    tmux.wait_for("Interrupted.\nWhite 2 (force)>");
    assert!(fs::read_to_string(tmux.0.path().join(".marid-history")).unwrap().contains("perft 20"));
}

#[test]
#[ignore = "needs tmux"]
fn no_color_gives_plain_text_and_a_greeting_turns_to_its_protocol() {
    let tmux = Tmux::start("NO_COLOR=1");
    assert!(tmux.answer("move e4", "Black 1>").contains("4 . . . .[P]. . ."));
    let screen = tmux.run(&["capture-pane", "-p", "-e"]);
    assert!(screen.is_ascii() && !screen.contains('\x1b'), "{screen}");
    tmux.press(&["uci", "Enter"]);
    tmux.wait_for("uciok");
    tmux.press(&["isready", "Enter"]);
    tmux.wait_for("uciok\nisready\nreadyok");
    tmux.press(&["C-c"]);
    tmux.wait_for("status 130");
}
