//! Running Marid in a folder that someone else made writes nothing outside it, and does not hang.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{Gui, feed, program};

/// A folder with a pipe and two links in it. Beside it are a file that must not change, and an empty home.
struct Download(TempDir);

impl Download {
    fn new(name: &str, text: &str) -> Self {
        let download = Self(tempfile::tempdir().unwrap());
        ["in", "home"].iter().for_each(|name| fs::create_dir(download.path(name)).unwrap());
        fs::write(download.path("kept"), "kept").unwrap();
        fs::write(download.path("in").join(name), text).unwrap();
        symlink("..", download.path("in/up")).unwrap();
        symlink("../new", download.path("in/dangling")).unwrap();
        Command::new("mkfifo").arg(download.path("in/pipe")).status().unwrap();
        download
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn marid(&self) -> Command {
        let mut command = program();
        command.current_dir(self.path("in")).env("HOME", self.path("home"));
        command
    }

    #[track_caller]
    fn assert_contained(&self) {
        let count = |name| fs::read_dir(self.path(name)).unwrap().count();
        assert_eq!((count(""), count("home"), fs::read(self.path("kept")).unwrap()), (3, 0, b"kept".into()));
    }
}

const SESSION: &str = "uci\nsetoption name Save Hash\nposition startpos\ngo depth 1";

#[test]
fn its_config_file_writes_only_there_and_waits_for_nothing() {
    let configs = [
        "hash-file = ../kept\nsave-hash = 1",
        "hash-file = up/kept",
        "hash-file = ~/hash",
        "log = on\nlog-dir = absent/../../logs",
        "book-learning = on\nlearning-file = dangling",
        "hash-learn = on\n[shogi]\nlearning-file = learnt",
        "eval-file = /dev/stdin",
        "weight-file = pipe",
    ];
    for config in configs {
        let download = Download::new(".maridrc", &format!("hash = 1\n{config}"));
        let said = Gui::start(&mut download.marid()).ask(SESSION, "bestmove");
        assert!(said.contains("is not taken from a file found in the working directory"), "{config}: {said}");
        download.assert_contained();
    }
    let download = Download::new(".maridrc", "log = on\nlog-dir = logs\nhash-learn = on\nlearning-file = learnt");
    assert!(!Gui::start(&mut download.marid()).ask(SESSION, "bestmove").contains("not taken"));
    assert!(download.path("in/logs/maridlog.000").exists() && download.path("in/learnt").exists());
}

#[test]
fn a_config_file_that_is_named_or_at_home_keeps_its_powers() {
    let ways: [fn(&mut Command) -> &mut Command; 3] =
        [|it| it.args(["--config", ".maridrc"]), |it| it.env("MARID_RC_PATH", "."), |it| it.env("HOME", ".")];
    for way in ways {
        let download = Download::new(".maridrc", "hash = 1\nhash-file = ../hash");
        Gui::start(way(&mut download.marid())).ask(SESSION, "bestmove");
        assert!(download.path("hash").exists());
    }
}

#[test]
fn its_start_up_script_is_held_to_the_same() {
    let script = "set LearningFile ../learnt\nhash learn on\nset HashFile ../kept\nsource pipe\nread /dev/stdin\n\
        set EvalFile pipe\nset echo 1\nperft 40\nst 9999\n";
    let download = Download::new("marid.startup", script);
    symlink("../kept", download.path("in/zzlog")).unwrap();
    let finished = feed(&mut download.marid(), "set Save Hash\nset echo 1\nsd 1\ngo\n");
    (1..=8).for_each(|line| assert!(finished.stderr.contains(&format!("marid.startup:{line}: ")), "{finished:?}"));
    download.assert_contained();
}

#[test]
fn links_with_the_names_of_logs_and_pages_are_not_followed() {
    let download = Download::new("suite.epd", "startpos");
    let names =
        (0..1000).map(|number| format!("maridlog.{number:03}")).chain(["index.html".into(), "0001.html".into()]);
    names.for_each(|name| symlink("../kept", download.path("in").join(name)).unwrap());
    let finished = feed(download.marid().args(["-log", "test", "suite.epd", "--depth", "1", "--html", "."]), "");
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
    download.assert_contained();
}

#[test]
fn its_control_characters_do_not_reach_the_terminal() {
    let download = Download::new(".maridrc", "\x1b[2Ja\x1b]0;b\x07c\nha\x1bsh = 1\nthreads = \u{9b}2J1\n[\x1bc]");
    let finished = feed(download.marid().args(["perft", "--depth", "1"]), "");
    assert_eq!(finished.stderr.matches(", line ").count(), 4, "{finished:?}");
    assert!(!finished.stderr.contains(|c: char| c.is_control() && c != '\n'), "{finished:?}");
}
