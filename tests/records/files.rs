//! Encodings, archives, limits and output files.

use std::fs;
use std::io::{Cursor, Write};

use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
use marid::internals::record::{MAX_LINE_BYTES, MAX_RECORD_BYTES};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::pgn::SAMPLE;
use super::shogi::{CSA, KIF};
use super::{assert_skipped, convert, moves, run_on};
use crate::common;

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).and_then(|()| encoder.finish()).expect("memory takes it")
}

fn zstd(text: &str) -> Vec<u8> {
    compress_to_vec(text.as_bytes(), CompressionLevel::Fastest)
}

fn zip(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in members {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).expect("memory takes it");
        archive.write_all(text.as_bytes()).expect("memory takes it");
    }
    archive.finish().expect("memory takes it").into_inner()
}

#[test]
fn every_way_of_saving_gives_the_same_games() {
    for (text, format, legacy) in [(SAMPLE, "pgn", WINDOWS_1252), (KIF, "kif", SHIFT_JIS), (CSA, "csa", SHIFT_JIS)] {
        let (twice, marked) = (text.repeat(2), format!("\u{feff}{text}").repeat(2));
        let wide = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let skippable_frame = b"\x50\x2a\x4d\x18\x01\0\0\0x".to_vec();
        let ways = [
            ("BOMs", marked.clone().into_bytes()),
            ("CRLF", twice.replace('\n', "\r\n").into_bytes()),
            ("CR", twice.replace('\n', "\r").into_bytes()),
            ("NULs", (twice.replace('\n', "\0\n") + "\0\0\x1a").into_bytes()),
            ("no last newline", twice.trim_end().into()),
            ("two encodings", [&legacy.encode(text).0, text.as_bytes()].concat()),
            ("UTF-16LE", wide(&marked, u16::to_le_bytes)),
            ("UTF-16BE", wide(&marked, u16::to_be_bytes)),
            ("UTF-16LE without BOM", wide(&twice, u16::to_le_bytes)),
            ("UTF-16BE without BOM", wide(&twice, u16::to_be_bytes)),
            ("gzip", gzip(text).repeat(2)),
            ("zstd", [skippable_frame, zstd(text)].concat().repeat(2)),
            ("zip", zip(&[("a", text), ("__MACOSX/._a", "\0\x05"), ("b", text)])),
        ];
        let expected = convert(&twice, format);
        assert_eq!(expected.matches(text).count(), 2);
        for (way, bytes) in ways {
            assert_eq!(convert(bytes, format), expected, "{format} with {way}");
        }
    }
}

#[test]
fn a_dash_is_standard_input() {
    for bytes in [gzip(CSA), zip(&[("game.csa", CSA)])] {
        let mut command = common::marid(&["convert", "-", "--to", "csa"]);
        let mut child =
            command.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(&bytes).unwrap();
        assert_eq!(child.wait_with_output().unwrap().stdout, CSA.as_bytes());
    }
}

#[test]
fn an_archive_may_mix_formats_and_other_files() {
    let finished =
        run_on("convert", "all.zip", zip(&[("README", "Hello"), ("a.csa", CSA), ("b.kif", KIF)]), &["--to", "moves"]);
    assert_eq!(moves(&finished.stdout).len(), 2);
    assert!(finished.stderr.contains("all.zip/README: it is not a known kind of shogi record"), "{}", finished.stderr);
}

#[test]
fn a_download_that_broke_off_is_never_taken_for_whole() {
    let game = |round| SAMPLE.replace("[Round \"?\"]", &format!("[Round \"{round}\"]"));
    let text: String = (0..2000).map(game).collect();
    for bytes in [gzip(&text), zstd(&text), zip(&[("games.pgn", &text)])] {
        let finished = run_on("convert", "games.pgn", &bytes[..bytes.len() / 2], &["--to", "pgn"]);
        // A zip has its index at the end.
        assert!(finished.stderr.contains("1 skipped") || finished.status == Some(1), "{}", finished.stderr);
        assert!(text.starts_with(&finished.stdout));
    }
}

#[test]
fn what_is_too_long_is_skipped() {
    let line = "x".repeat(MAX_LINE_BYTES + 1) + "\n";
    assert_skipped("startpos moves e2e4\n", &line, 1, "the line is longer than 8 MiB");
    assert_skipped(SAMPLE, &format!("[Event \"?\"]\n1. e4\n{line}e5 *\n"), 3, "the line is longer");
    let comment = ("x".repeat(1023) + "\n").repeat(MAX_RECORD_BYTES / 1024);
    assert_skipped(SAMPLE, &format!("[Event \"?\"]\n{{{comment}}} *\n"), 1, "the record is longer than 16 MiB");
}

#[test]
fn kif_is_written_in_the_encoding_of_its_extension() {
    let directory = tempfile::tempdir().unwrap();
    for (name, expected) in [("game.kif", SHIFT_JIS.encode(KIF).0), ("game.kifu", KIF.as_bytes().into())] {
        let out = directory.path().join(name);
        assert_eq!(run_on("convert", "mislabelled.kif", KIF, &["--out", out.to_str().unwrap()]).status, Some(0));
        assert_eq!(fs::read(out).unwrap(), &*expected);
    }
}

#[test]
fn a_failure_leaves_the_files_alone() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("games.pgn");
    let name = path.to_str().unwrap();
    fs::write(&path, SAMPLE).unwrap();
    assert_eq!(common::run(&["convert", name, "--to", "moves", "--out", name]).status, Some(2));
    assert_eq!(common::run(&["annotate", name, "--out", name]).status, Some(2));
    assert_eq!(common::run(&["convert", name, "--to", "kif"]).status, Some(2));
    assert_eq!(common::run(&["convert", name, "--to", "doc"]).status, Some(2));
    assert_eq!(common::run(&["convert", "no such file", "--out", name]).status, Some(1));
    let packed = directory.path().join("games.xz");
    for contents in [&b"\xfd7zXZ\0"[..], b"PK\x03\x04", b"Dear reader,"] {
        fs::write(&packed, contents).unwrap();
        for (command, other) in [("convert", packed.to_str().unwrap()), ("annotate", "no such file")] {
            assert_eq!(run_on(command, "sound.pgn", "1. d4 *", &[other, "--out", name]).status, Some(1));
        }
    }
    fs::remove_file(packed).unwrap();
    for contents in ["", "Dear reader,", "1. e5 *"] {
        assert_eq!(run_on("convert", "other.pgn", contents, &["--out", name]).status, Some(1));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), SAMPLE);
    assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
}
