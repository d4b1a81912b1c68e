//! Reading and converting records, through the real binary.

use crate::common::{self, Finished};

mod files;
mod losses;
mod oracles;
mod pgn;
mod round_trips;
pub mod shogi;

/// Runs a command on a file with this name and these contents.
fn run_on(command: &str, name: &str, contents: impl AsRef<[u8]>, arguments: &[&str]) -> Finished {
    let directory = tempfile::tempdir().expect("there is room");
    let path = directory.path().join(name);
    std::fs::write(&path, contents).expect("there is room");
    common::run(&[&[command, &path.display().to_string()], arguments].concat())
}

/// The conversion of a text in which nothing is at fault. Its file has no extension to go by.
#[track_caller]
fn convert(contents: impl AsRef<[u8]>, format: &str) -> String {
    let finished = run_on("convert", "games", contents, &["--to", format]);
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
    finished.stdout
}

/// The moves of each game.
fn moves(lines: &str) -> Vec<&str> {
    lines.lines().map(|line| line.split_once(" moves").expect("it is a line of moves").1.trim()).collect()
}

/// Asserts that `broken` is skipped with `message`, and that `sound` is read on either side of it. The line in
/// `message` counts from the start of `broken`.
#[track_caller]
fn assert_skipped(sound: &str, broken: &str, line: usize, message: &str) {
    let finished = run_on("convert", "games", [sound, broken, sound].concat(), &["--to", "moves"]);
    let message = format!("games:{}: {message}", sound.lines().count() + line);
    assert!(finished.stderr.contains(&message), "{message:?} is not in {:?}", finished.stderr);
    assert!(finished.stderr.contains("2 read, 1 skipped"), "{}", finished.stderr);
    assert_eq!((finished.status, finished.stdout), (Some(0), convert(sound, "moves").repeat(2)));
}
