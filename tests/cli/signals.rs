//! SIGTERM does as Ctrl-C does: what was finished is kept, and no draft is left behind.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::common::{MARID, marid};

/// Starts a command, signals it as often as `signals` says once `is_ready` holds, and returns its status.
fn signalled(folder: &Path, call: &str, signals: &str, is_ready: impl Fn(&mut Child) -> bool) -> Option<i32> {
    let arguments: Vec<_> = call.split(' ').map(|word| if word == "MARID" { MARID } else { word }).collect();
    let printed = fs::File::create(folder.join("printed")).unwrap();
    let mut child = marid(&arguments).current_dir(folder).stdin(Stdio::piped()).stdout(printed).spawn().unwrap();
    while !is_ready(&mut child) {
        assert_eq!(child.try_wait().unwrap(), None, "{call}");
        sleep(Duration::from_millis(10));
    }
    let (_input, id) = (child.stdin.take(), child.id());
    let kills: Vec<_> = signals.split(' ').map(|signal| format!("kill -s {signal} {id}")).collect();
    Command::new("sh").args(["-c", &kills.join(";")]).status().unwrap();
    let status = child.wait().unwrap();
    assert!(drafts(folder).is_empty(), "{call}");
    status.code()
}

/// The length of each draft.
fn drafts(folder: &Path) -> Vec<u64> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    let drafts = entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(".marid-"));
    drafts.flat_map(|draft| draft.metadata()).map(|metadata| metadata.len()).collect()
}

#[test]
fn what_was_finished_is_kept() {
    // `timeout` sends its signal twice.
    for signals in ["INT", "TERM TERM"] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let text = |name| fs::read_to_string(folder.join(name)).unwrap_or_default();
        fs::write(folder.join("games.pgn"), "1. e4 e5 *\n".repeat(100_000)).unwrap();
        fs::write(folder.join("suite.epd"), "startpos\n".repeat(10_000)).unwrap();

        let call = "annotate games.pgn --depth 5 --jobs 1 --out notes.pgn";
        assert_eq!(signalled(folder, call, signals, |_| drafts(folder).iter().any(|&bytes| bytes > 0)), Some(1));
        assert!(text("notes.pgn").contains("[%eval"));
        let call = "test suite.epd --time 0.05 --jobs 1 --out report.json";
        assert_eq!(signalled(folder, call, signals, |_| text("printed").lines().count() > 1), Some(1));
        assert!(text("report.json").contains("\"id\": \"suite.epd:1\""));
        let call = "match MARID MARID --limit depth=1 --games 99999 --jobs 1 --journal journal --out match.pgn";
        assert_eq!(signalled(folder, call, signals, |_| text("journal").lines().count() > 1), Some(1));
        assert!(text("match.pgn").matches("[Result").count() >= 2);
    }
}

#[test]
fn other_work_leaves_the_earlier_file_and_no_draft() {
    for signal in ["INT", "TERM"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("all.pgn"), "earlier").unwrap();
        let is_writing = |child: &mut Child| {
            child.stdin.as_mut().unwrap().write_all(b"1. e4 *\n").unwrap();
            !drafts(folder.path()).is_empty()
        };
        assert_eq!(signalled(folder.path(), "convert - --out all.pgn", signal, is_writing), None);
        assert_eq!(fs::read_to_string(folder.path().join("all.pgn")).unwrap(), "earlier");
    }
}
