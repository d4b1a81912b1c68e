//! Analysis for players: chances, verdicts, pages and weak levels, through the real binary.

use crate::common::{self, Finished};

mod annotate;
mod pages;
mod skill;
mod wdl;

/// Runs a command on a file with this name and these contents.
fn run_on(command: &str, name: &str, contents: &str, arguments: &[&str]) -> Finished {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name);
    std::fs::write(&path, contents).unwrap();
    common::run(&[&[command, &path.display().to_string()], arguments].concat())
}

#[track_caller]
fn output(command: &str, name: &str, contents: &str, arguments: &[&str]) -> String {
    let finished = run_on(command, name, contents, arguments);
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""));
    finished.stdout
}

#[track_caller]
fn annotate(name: &str, text: &str, arguments: &[&str]) -> String {
    output("annotate", name, text, &[&["--depth", "4"], arguments].concat())
}

#[track_caller]
fn convert(text: &str, format: &str) -> String {
    output("convert", "games", text, &["--to", format])
}

/// Lines may be wrapped anywhere.
#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part) || text.replace('\n', " ").contains(part), "{part} is not in {text}");
    }
}

const SCHOLARS_MATE: &str = r#"[Event "</title><script>alert(1)</script>"]
[White "A & B"]
[Black "Smith, John"]
[Result "1-0"]

1. e4 { Mine. </script><img src=x> } e5 ( 1... c5 ) 2. Qh5 $5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0
"#;

/// Sente lets the mate in one go, and is mated instead.
const MISSED_TSUME: &str = "4k4/9/4P4/9/9/9/4p4/9/4K4 b Gg 1 moves G*1e G*5h\n";
