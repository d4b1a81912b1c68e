//! The config file, the environment, flags and logs.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::common::{self, Gui, program, run};

/// The program in a directory of its own, which is its home too, with these files in it.
fn among(files: &[(&str, &[u8])]) -> (TempDir, Command) {
    let directory = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = directory.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    let (mut command, home) = (program(), directory.path().join("home"));
    command.current_dir(&directory).env("HOME", &home).env("USERPROFILE", &home);
    (directory, command)
}

fn handshake(command: &mut Command, protocol: &str) -> String {
    Gui::start(command).ask(protocol, &format!("{protocol}ok"))
}

fn default_of<'a>(handshake: &'a str, option: &str) -> &'a str {
    let line = handshake.lines().find(|line| line.starts_with(&format!("option name {option} type"))).unwrap();
    line.split_once(" default ").unwrap().1.split(' ').next().unwrap()
}

#[test]
fn flags_beat_the_environment_which_beats_the_file() {
    let (_directory, mut command) = among(&[("marid.rc", b"hash = 2\nthreads = 2\ncontempt = 2")]);
    command.env("MARID_THREADS", "3").env("MARID_CONTEMPT", "3").args(["--set", "Contempt=4"]);
    let text = handshake(&mut command, "uci");
    assert_eq!(["Hash", "Threads", "Contempt"].map(|option| default_of(&text, option)), ["2", "3", "4"]);
    assert!(text.contains("info string read the config file ") && text.contains("marid.rc"));
}

#[test]
fn the_file_is_looked_for_in_order() {
    let files: [(&str, &[u8]); 4] =
        [(".djinnrc", b"hash=1"), ("set/djinn.rc", b"hash=2"), ("home/.maridrc", b"hash=3"), ("x", b"hash=4")];
    let hash = |skipped: usize, arguments: &[&str]| {
        let (_directory, mut command) = among(&files[skipped..]);
        default_of(&handshake(command.env("DJINN_RC_PATH", "set").args(arguments), "uci"), "Hash").to_owned()
    };
    assert_eq!([hash(0, &[]), hash(1, &[]), hash(2, &[]), hash(3, &[])], ["1", "2", "3", "16"]);
    assert_eq!([hash(0, &["--config", "x"]), hash(0, &["--no-config"])], ["4", "16"]);
    assert_eq!(among(&[]).1.args(["--config", "absent"]).output().unwrap().status.code(), Some(2));
}

#[test]
fn files_are_read_as_people_save_and_type_them() {
    let clean = "hash = 8\nmove overhead = 50\nponder = true\n";
    let utf16: Vec<u8> = "\u{feff}".encode_utf16().chain(clean.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 6] = [
        clean.as_bytes(),
        &utf16,
        b"\xef\xbb\xbfHash=8M\r\n\r\nMove_Overhead\t=\t50\r\nPONDER=On",
        b"# caf\xe9\rhash = 8192kb # big\rmove-overhead = \"50\" ; slow\rponder = yes\r",
        b"hash = 8388608\nMoveOverhead = +50\nponder = 1\n\0",
        b"[chess]\nhash = 8 MB\n[shogi]\nponder = off\n[all]\nhash = 1\nponder = on\nmoveoverhead = 50",
    ];
    for bytes in variants {
        let text = handshake(&mut among(&[("marid.rc", bytes)]).1, "uci");
        assert_eq!(["Hash", "Move Overhead", "Ponder"].map(|option| default_of(&text, option)), ["8", "50", "true"]);
        assert_eq!(text.matches("info string").count(), 1, "{text}");
    }
}

#[test]
fn a_bad_line_is_named_and_the_rest_goes_on() {
    let (_directory, mut command) =
        among(&[("marid.rc", b"hash 8\nfrob = 1\nthreads = many\ncontempt = 9\n[go]\ncontempt = 1")]);
    let text = handshake(&mut command, "uci");
    for wanted in [
        "line 1: expected `key = value`",
        "line 2: there is no option \"frob\"",
        "line 3: Threads cannot",
        "line 5: [go]",
    ] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
    assert_eq!(default_of(&text, "Contempt"), "9");
    assert_eq!(run(&["bench", "--set", "threads=many"]).status, Some(2));
}

#[test]
fn paths_are_relative_to_the_file_and_survive_a_usi_handshake() {
    let network = fs::read("networks/shogi.net").unwrap();
    let (_directory, mut command) = among(&[("my set/rc", b"[shogi]\nEvalFile = a.net"), ("my set/a.net", &network)]);
    let mut gui = Gui::start(command.args(["--config", "my set/rc"]));
    let before = gui.ask("usi", "usiok");
    let sent = default_of(&before, "EvalFile");
    assert_eq!(gui.ask(format!("setoption name EvalFile value {sent}\nisready"), "readyok"), "readyok");
    assert_ne!(sent, "<empty>");
    assert_eq!(default_of(&gui.ask("usi", "usiok"), "EvalFile"), sent);
}

#[test]
fn each_path_of_a_list_is_relative_to_the_file() {
    let (_directory, mut command) = among(&[("set/rc", b"egtb-path = a; b;"), ("set/a/x", b""), ("set/b/x", b"")]);
    let text = handshake(command.args(["--config", "set/rc"]), "uci").replace('\\', "/");
    let line = text.lines().find(|line| line.starts_with("option name TablebasePath")).unwrap();
    assert!(line.contains("/set/a;") && line.ends_with("/set/b"), "{line}");
}

#[test]
fn the_example_file_is_understood_line_by_line() {
    let example = fs::read_to_string("config/maridrc").unwrap();
    let is_setting = |line: &&str| line.contains(" = ") || line.starts_with('[');
    let lines: Vec<&str> = example.lines().map(|line| line.trim_start_matches("# ")).filter(is_setting).collect();
    assert!(lines.len() > 10);
    let text = handshake(&mut among(&[("marid.rc", lines.join("\n").as_bytes())]).1, "usi");
    assert!(!["expected `key", "no option", "cannot be"].iter().any(|fault| text.contains(fault)), "{text}");
}

#[test]
fn logs_are_numbered_and_hold_all_traffic() {
    let (directory, mut command) = among(&[("marid.rc", b"log-dir = logs")]);
    command.arg("-log");
    for protocol in ["uci", "usi"] {
        handshake(&mut command, protocol);
    }
    let log = fs::read_to_string(directory.path().join("logs/maridlog.001")).unwrap();
    assert!(log.contains("< usi\n") && log.contains("> usiok\n"), "{log}");
    handshake(command.arg("off"), "uci");
    assert_eq!(fs::read_dir(directory.path().join("logs")).unwrap().count(), 2);
}

#[test]
fn djinns_flags_work() {
    assert!(run(&["-help"]).stdout.contains("Usage: marid"));
    assert_eq!(Gui::start(&mut common::marid(&["-xboard"])).ask("ping 1", "pong"), "pong 1");
}

#[test]
#[cfg(not(feature = "tune"))]
fn the_options_page_is_up_to_date() {
    let page = fs::read_to_string("docs/options.md").unwrap().replace("\r\n", "\n");
    assert!(
        page.ends_with(&run(&["options"]).stdout),
        "replace the table in docs/options.md with that of `marid options`"
    );
}
