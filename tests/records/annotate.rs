use std::fs;
use std::process::Command;

use super::shogi::{CSA, KIF};
use super::{convert, run_on};

const SCHOLARS_MATE: &str = r#"[Event "</title><script>alert(1)</script>"]
[White "A & B"]
[Result "1-0"]

1. e4 { Mine. <img src=x> } e5 ( 1... c5 ) 2. Qh5 $5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0
"#;

fn annotate(name: &str, text: &str, arguments: &[&str]) -> String {
    let finished = run_on("annotate", name, text, &[&["--depth", "4"], arguments].concat());
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
    finished.stdout
}

#[test]
fn a_blunder_is_marked_and_the_rest_is_kept() {
    let annotated = annotate("game.pgn", SCHOLARS_MATE, &[]);
    let text = annotated.replace('\n', " ");
    let parts =
        ["[White \"A & B\"]", "{ Mine. <img src=x> }", "( 1... c5 )", "Qh5 $5", "Nf6 $4 { [%eval #1] } { Blunder."];
    for part in parts.into_iter().chain(["was best. } ( 3... ", "Qxf7# 1-0"]) {
        assert!(text.contains(part), "{part} is not in {text}");
    }
    assert_eq!(convert(&annotated, "moves"), convert(SCHOLARS_MATE, "moves"));
    assert_eq!(annotate("game.pgn", &annotated, &[]), annotated, "a second run adds nothing");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    assert_eq!(annotate("game.kif", KIF, &["--jobs", "1"]), annotate("game.kif", KIF, &["--jobs", "3"]));
}

#[test]
fn shogi_is_written_back_in_its_own_format() {
    // Sente lets the mate in one go, and is mated instead.
    let missed = "4k4/9/4P4/9/9/9/4p4/9/4K4 b Gg 1 moves G*1e G*5h\n";
    for (format, better) in
        [("kif", "変化：1手\n   1 ５二金打"), ("ki2", "変化：1手\n▲５二金"), ("csa", "'*(1: +0052KI)")]
    {
        let annotated = annotate("game", &convert(missed, format), &[]);
        assert!(annotated.contains("*Blunder. ５二金 was best.\n") && annotated.contains(better), "{annotated}");
        assert_eq!(convert(annotated, "moves"), missed);
    }
    for sample in [KIF, CSA] {
        let annotated = annotate("game", sample, &[]);
        let is_kept = |line: &&str| annotated.contains(line.trim_end_matches('+')) || line.starts_with('V');
        assert_eq!(sample.lines().find(|line| !is_kept(line)), None);
    }
}

#[test]
fn games_without_moves_and_games_with_passes_are_annotated() {
    let annotated = annotate("games.pgn", "[Event \"?\"]\n*\n1. e4 -- 2. d4 *", &[]);
    assert_eq!(annotated.matches("[%eval").count(), 3);
}

#[test]
fn pages_keep_text_as_text() {
    let directory = tempfile::tempdir().unwrap();
    annotate("games.pgn", &SCHOLARS_MATE.repeat(2), &["--html", directory.path().to_str().unwrap()]);
    let page = |name| fs::read_to_string(directory.path().join(name)).unwrap();
    assert!(page("index.html").contains("href=\"game-2.html\""));
    assert_eq!(page("game-2.html").matches("<svg class=\"board\"").count(), 8);
    for html in [page("index.html"), page("game-1.html")] {
        assert!(html.contains("A &amp; B") && html.contains("&lt;script&gt;"));
        assert!(!html.contains("<script>alert") && !html.contains("<img") && !html.contains("://"));
    }
}

#[test]
#[ignore = "needs chromium"]
fn the_keyboard_steps_through_a_game() {
    const PROBE: &str =
        "<script>document.title = ['ArrowRight', 'ArrowRight', 'ArrowLeft', 'End', 'ArrowRight', 'ArrowUp', 'Home']
        .map(key => (dispatchEvent(new KeyboardEvent('keydown', { key })),
            [...document.querySelectorAll('section')].findIndex(frame => frame.checkVisibility())))
        .join()</script>";
    let directory = tempfile::tempdir().unwrap();
    annotate("game.pgn", SCHOLARS_MATE, &["--html", directory.path().to_str().unwrap()]);
    let path = directory.path().join("game-1.html");
    fs::write(&path, fs::read_to_string(&path).unwrap() + PROBE).unwrap();
    let mut browser = Command::new("chromium");
    browser.args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]);
    let output =
        browser.arg(format!("--user-data-dir={}", directory.path().join("profile").display())).arg(path).output();
    let page = String::from_utf8(output.unwrap().stdout).unwrap();
    assert!(page.contains("<title>1,2,1,7,7,5,0</title>"), "{:?}", page.lines().find(|line| line.contains("<title>")));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_games_that_were_finished() {
    use std::io::{BufRead, BufReader};

    let folder = tempfile::tempdir().unwrap();
    let [games, out] = ["games.txt", "out.pgn"].map(|name| folder.path().join(name).display().to_string());
    // The first game is over and needs no search, the second gives a warning to wait for, and the third is endless.
    let shuffle = " g1f3 g8f6 f3g1 f6g8".repeat(2000);
    fs::write(&games, format!("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1\nstartpos moves e2e5\nstartpos moves{shuffle}"))
        .unwrap();
    let mut command = crate::common::marid(&["annotate", &games, "--time=0.1", "--jobs=1", "--out", &out]);
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut warnings = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(warnings.next().unwrap().contains("e2e5"));
    assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    assert!(warnings.last().unwrap().contains("finished are kept"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(convert(fs::read(&out).unwrap(), "moves"), "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1 moves\n");
}
