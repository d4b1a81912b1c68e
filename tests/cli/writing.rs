//! A command that is killed as it writes, or finds the disk full, leaves the earlier file whole; and none replaces its
//! own input.
//!
//! A limit on the size of files does both at the very write: it kills with a signal, or if that is ignored, fails as a
//! full disk does.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::common::{Finished, MARID, confined, feed};

const KILLED: &str = ":";
const DISK_FULL: &str = "trap '' XFSZ";
/// The unit of `ulimit -f`.
const BLOCK: usize = 512;

const GAME: &str = "[White \"One\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 1-0\n\n";
const PROBLEM: &str = "7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; dm 1;\n";
const DATAGEN: &str = "datagen --game draughts --depth 1 --jobs 1 --seed 1 --out data --positions";

fn workplace() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("games.pgn", GAME.repeat(20)),
        ("game.pgn", GAME.to_owned()),
        ("suite.epd", PROBLEM.repeat(4)),
        ("parameters", "Contempt, int, 0, -50, 50, 5, 0.002\n".to_owned()),
    ];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// `call` is the arguments, and then perhaps `<` and the lines of input, parted by semicolons.
fn run_in(folder: &Path, limits: &str, call: &str) -> Finished {
    let (arguments, input) = call.split_once('<').unwrap_or((call, ""));
    let arguments: Vec<_> =
        arguments.split_whitespace().map(|word| if word == "MARID" { MARID } else { word }).collect();
    feed(confined(limits, &arguments).current_dir(folder), &(input.replace(';', "\n") + "\n"))
}

fn succeed(folder: &Path, call: &str) {
    let finished = run_in(folder, ":", call);
    assert_eq!(finished.status, Some(0), "{call}: {finished:?}");
}

/// Runs `call` to be cut off within `blocks`, and returns what it leaves of `file`.
fn cut_off(folder: &Path, fate: &str, blocks: usize, call: &str, file: &str) -> Vec<u8> {
    let Finished { status, stdout, stderr } = run_in(folder, &format!("{fate}; ulimit -f {blocks}"), call);
    if fate == KILLED {
        assert_eq!(status, None, "{call} was not killed: {stderr}");
    } else {
        assert!(format!("{stdout}{stderr}").contains("File too large"), "{call}: {stdout}{stderr}");
        assert!(status == Some(1) || call.contains('<'), "{call}: {status:?}");
    }
    fs::read(folder.join(file)).unwrap()
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let folder = workplace();
    let folder = folder.path();
    succeed(folder, &format!("{DATAGEN} 30000"));
    succeed(folder, "test suite.epd --depth 1 --shard 1/1 --out shard.json");
    let writers = [
        ("out.pgn", "convert games.pgn --out out.pgn"),
        ("notes.pgn", "annotate game.pgn --depth 1 --out notes.pgn"),
        ("pages/game-1.html", "annotate game.pgn --depth 1 --html pages"),
        ("out.epd", "test suite.epd --depth 1 --out out.epd"),
        ("report/0001.html", "test suite.epd --depth 1 --html report"),
        ("mates.json", "mate suite.epd --out mates.json"),
        ("all.json", "merge shard.json --out all.json"),
        ("all.data", "merge data --out all.data"),
        ("book.bin", "book build games.pgn --out book.bin"),
        ("out.net", "train data --width 64 --epochs 1 --out out.net"),
        ("weights.json", "learn games.pgn --epochs 1 --out weights.json"),
        ("match.pgn", "match MARID MARID --limit depth=1 --games 2 --jobs 1 --out match.pgn"),
        ("marid.1", "man ."),
        ("played.pgn", "play played.pgn --batch --depth 1"),
        ("saved.pgn", "< 1 e4 e5;save saved.pgn"),
        ("board.html", "< write-html board"),
        ("hash", "< uci;setoption name Hash value 1;setoption name HashFile value hash;setoption name Save Hash"),
    ];
    for (file, call) in writers {
        succeed(folder, call);
        let earlier = fs::read(folder.join(file)).unwrap();
        for fate in [DISK_FULL, KILLED] {
            let blocks = usize::from(earlier.len() > 2 * BLOCK);
            assert!(cut_off(folder, fate, blocks, call, file) == earlier, "{call}");
        }
    }
}

#[test]
fn a_full_disk_leaves_no_draft_and_a_kill_no_half_made_table() {
    let folder = workplace();
    let (folder, call) = (folder.path(), "tables generate --dir tables --jobs 1 KQvK KRvK");
    succeed(folder, "tables generate --dir tables KQvK");
    let earlier = fs::read(folder.join("tables/KQvK.mtb")).unwrap();
    assert!(cut_off(folder, DISK_FULL, 1, call, "tables/KQvK.mtb") == earlier);
    assert_eq!(fs::read_dir(folder.join("tables")).unwrap().count(), 1);
    assert!(cut_off(folder, KILLED, 1, call, "tables/KQvK.mtb") == earlier);
    assert!(!folder.join("tables/KRvK.mtb").exists());
    succeed(folder, call);
    succeed(folder, "tables verify --dir tables");
}

#[test]
fn a_file_that_is_added_to_keeps_what_it_had_and_can_be_added_to_again() {
    let contest = "match MARID MARID --limit depth=1 --jobs 1 --journal match --games";
    let trials = "try suite.epd --parameters parameters --limit depth=1 --jobs 1 --journal trials --propose";
    for fate in [DISK_FULL, KILLED] {
        let folder = workplace();
        for (file, call, [less, more]) in
            [("data", DATAGEN, [200, 2000]), ("match", contest, [2, 4]), ("trials", trials, [1, 30])]
        {
            let (folder, call) = (folder.path(), |amount| format!("{call} {amount}"));
            succeed(folder, &call(less));
            let earlier = fs::read(folder.join(file)).unwrap();
            let torn = cut_off(folder, fate, earlier.len() / BLOCK + 1, &call(more), file);
            succeed(folder, &call(more));
            let later = fs::read(folder.join(file)).unwrap();
            assert!(torn.starts_with(&earlier) && later.starts_with(&earlier) && later.len() > torn.len(), "{file}");
        }
    }
}

#[test]
fn no_command_replaces_its_own_input() {
    let folder = workplace();
    let folder = folder.path();
    succeed(folder, &format!("{DATAGEN} 200"));
    succeed(folder, "book build games.pgn --out book.bin");
    succeed(folder, "test suite.epd --depth 1 --shard 1/1 --out shard.json");
    std::os::unix::fs::symlink("game.pgn", folder.join("link.pgn")).unwrap();
    fs::write(folder.join("engine"), "#!/bin/sh\n").unwrap();
    let calls = [
        ("game.pgn", "convert game.pgn --out ./game.pgn"),
        ("game.pgn", "convert game.pgn --out link.pgn"),
        ("game.pgn", "annotate game.pgn --out game.pgn"),
        ("game.pgn", "annotate game.pgn --shard 1/2 --out game.pgn"),
        ("game.pgn", "learn game.pgn --out game.pgn"),
        ("game.pgn", "match MARID MARID --openings game.pgn --out game.pgn"),
        ("game.pgn", "match MARID MARID --openings game.pgn --journal game.pgn"),
        ("game.pgn", "datagen --out game.pgn"),
        ("games.pgn", "play games.pgn --batch"),
        ("games.pgn", "< read games.pgn;save games.pgn"),
        ("book.bin", "book build games.pgn book.bin --out book.bin"),
        ("book.bin", "< set BookFile book.bin;write-book book.bin"),
        ("suite.epd", "test suite.epd --out suite.epd"),
        ("suite.epd", "mate suite.epd --out suite.epd"),
        ("suite.epd", "< eval-test suite.epd suite.epd"),
        ("shard.json", "test suite.epd --compare shard.json --out shard.json"),
        ("shard.json", "merge shard.json --out shard.json"),
        ("data", "train data --out data"),
        ("engine", "match MARID ./engine --out engine"),
        ("engine", "match MARID MARID --journal engine --out engine"),
        ("engine", "match MARID MARID --option 2:EvalFile=engine --out engine"),
        ("engine", "test suite.epd --engine ./engine --out engine"),
        ("engine", "test suite.epd --member ./engine --out engine"),
        ("engine", "datagen --teacher ./engine --out engine"),
        ("engine", "merge shard.json --set EvalFile=engine --out engine"),
        ("engine", "book build games.pgn --set EvalFile=engine --out engine"),
        ("book.bin", "test suite.epd --set BookFile=book.bin --out book.bin"),
        ("book.bin", "annotate game.pgn --set BookFile=book.bin --out book.bin"),
    ];
    for (file, call) in calls {
        let earlier = fs::read(folder.join(file)).unwrap();
        let finished = run_in(folder, ":", call);
        assert!(
            (finished.stderr.contains(file) && (file != "engine" || finished.status == Some(2)))
                || finished.stderr.contains("link.pgn"),
            "{call}: {finished:?}"
        );
        assert!(fs::read(folder.join(file)).unwrap() == earlier, "{call}");
    }
    let finished = run_in(folder, "exec < game.pgn", "convert - --to moves --out game.pgn");
    assert_eq!((finished.status, fs::read_to_string(folder.join("game.pgn")).unwrap().as_str()), (Some(2), GAME));
}
