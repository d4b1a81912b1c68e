//! Input beyond each limit of `docs/limits.md` is refused with a message, by a process that has little memory.

use std::fs::{self, File};
use std::path::Path;

use crate::common::{MARID, confined, feed};

/// 256 MiB of data, in KiB.
const CAP: &str = "ulimit -d 262144";
const MIB: usize = 1 << 20;

fn assert_refused(folder: &Path, call: &str, input: &str, cause: &str) {
    let arguments: Vec<_> = call.split_whitespace().map(|word| if word == "MARID" { MARID } else { word }).collect();
    let finished = feed(confined(CAP, &arguments).current_dir(folder).env("RAYON_NUM_THREADS", "2"), input);
    let told = format!("{}{}", finished.stdout, finished.stderr);
    assert!(told.contains(cause), "{call}: {}", &told[told.ceil_char_boundary(told.len().saturating_sub(500))..]);
    // An engine or a console goes on after a refusal, and a tool fails.
    assert!(finished.status.is_some_and(|status| status <= 2 && (status == 0) != input.is_empty()), "{call}: {told}");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("suite.epd"), "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#;").unwrap();
    for name in ["huge", "huge.dbk", "huge.db", "huge.bin"] {
        File::create(folder.path().join(name)).unwrap().set_len(4 << 30).unwrap();
    }
    let calls = [
        ("bench --set EvalFile=huge", "over 1024 MiB"),
        ("train huge --out net", "not a file of training games"),
        ("bench --set WeightFile=huge", "over 16 MiB"),
        ("bench --game draughts --set PatternFile=huge", "over 4 MiB"),
        ("run huge", "over 16 MiB"),
        ("tune --parameters huge", "over 16 MiB"),
        ("datagen --openings huge --out data", "over 1024 MiB"),
        ("test suite.epd --compare huge", "over 1024 MiB"),
        ("merge huge", "over 1024 MiB"),
        ("match MARID MARID --journal huge", "at most 1 GiB"),
        ("connect 127.0.0.1 --name one --password-file huge", "over 4 KiB"),
        ("book probe huge.dbk", "over 512 MiB"),
        ("book probe huge.db", "the line is too long"),
        ("book probe huge.bin", "its entries have no keys"),
        ("convert huge --to moves", "longer than 8 MiB"),
        ("test huge", "longer than 8 MiB"),
        ("book build huge --out book.bin", "longer than 8 MiB"),
    ];
    calls.into_iter().for_each(|(call, cause)| assert_refused(folder.path(), call, "", cause));
    let config = feed(crate::common::program().args(["--config", "huge", "options"]).current_dir(&folder), "");
    assert!(config.stderr.contains("over 1 MiB"), "{config:?}");
}

#[test]
fn a_stream_without_end_is_given_up() {
    let calls = [
        ("convert /dev/zero --to moves", "longer than 8 MiB"),
        ("perft --file /dev/zero", "longer than 8 MiB"),
        ("run /dev/zero", "over 16 MiB"),
        ("bench --set EvalFile=/dev/zero", "over 16 MiB"),
        ("book dump /dev/zero", "not a file"),
        ("merge /dev/zero", "over 16 MiB"),
        ("datagen --openings /dev/zero --out data", "over 16 MiB"),
    ];
    calls.into_iter().for_each(|(call, cause)| assert_refused(&std::env::temp_dir(), call, "", cause));
}

#[test]
fn too_long_a_record_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("long.pgn", format!("1. e4 {{{}}} *", "comment\n".repeat(3 * MIB)), "longer than 16 MiB"),
        ("wide.pgn", format!("1. e4 {}", ("(d4)".repeat(250) + "\n").repeat(12_000)), "over 1000000 moves"),
        ("tags.pgn", format!("[Event \"a\"]\n{}", "[a b]\n".repeat(2 * MIB)), "over 1000000 moves"),
        ("notes.kif", format!("1 ７六歩(77)\n{}", "*a\n".repeat(4 * MIB)), "over 1000000 moves"),
        ("deep.pgn", format!("1. e4 {}", "(1. d4 ".repeat(501)), "more than 500 deep"),
        ("plies.pgn", format!("1. {}", "Nf3 Nf6 Ng1 Ng8\n".repeat(MIB / 2)), "longer than 100000 plies"),
        ("plies.uci", format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(MIB / 4)), "longer than 100000 plies"),
        (
            "plies.csa",
            format!("PI\n+\n{}", "+2838HI\n-8272HI\n+3828HI\n-7282HI\n".repeat(MIB / 4)),
            "longer than 100000 plies",
        ),
    ];
    for (name, text, cause) in files {
        fs::write(folder.path().join(name), text).unwrap();
        assert_refused(folder.path(), &format!("convert {name} --to moves"), "", cause);
    }
    fs::write(folder.path().join("long.epd"), format!("7k/8/6K1/8/8/8/8/R7 w - - c0 {};", "x".repeat(MIB))).unwrap();
    assert_refused(folder.path(), "test long.epd", "", "longer than 64 KiB");
}

#[test]
fn a_long_suite_is_not_held_in_memory() {
    let folder = tempfile::tempdir().unwrap();
    let line = format!("7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; {}\n", "c1 a; ".repeat(100));
    fs::write(folder.path().join("long.epd"), line.repeat(20_000)).unwrap();
    let arguments = ["test", "long.epd", "--depth", "1", "--jobs", "1", "--shard", "1000/1000"];
    let finished = feed(confined(CAP, &arguments).current_dir(&folder), "");
    assert!(finished.stdout.contains("long.epd:20000 ") && finished.stdout.contains("solved 20 of 20"), "{finished:?}");
}

#[test]
fn too_much_is_not_asked_of_the_machine() {
    let folder = tempfile::tempdir().unwrap();
    let long_line = "x".repeat(2 * MIB);
    let calls = [
        ("perft --depth 65", "", "65"),
        ("perft --depth 1 --jobs 1025", "", "from 1 to 1024"),
        ("annotate game.pgn --depth 121", "", "121"),
        ("train data --out net --width 8256", "", "up to 8192"),
        ("tables generate --dir tables --men 8", "", "no tables of 8 men"),
        ("tables generate --dir tables KQRBvKQR", "", "cannot be had"),
        ("", "uci\nsetoption name Hash value 4096\nisready\n", "cannot be had"),
        ("", "uci\nsetoption name Threads value 1025\nisready\n", "from 1 to 1024"),
        ("", "uci\nsetoption name Threads value 1024\nisready\n", "Threads is unchanged"),
        ("", &format!("uci\n{long_line}\n"), "over 1048576 bytes"),
        ("", &format!("xboard\n{long_line}\n"), "over 1048576 bytes"),
        ("", &format!("hub\n{long_line}\n"), "over 1048576 bytes"),
    ];
    calls.into_iter().for_each(|(call, input, cause)| assert_refused(folder.path(), call, input, cause));
}
