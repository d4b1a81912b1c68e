//! What OpenBench and Slurm ask for: `genfens`, SPSA's input, the Makefile, and shards that merge.

use std::collections::HashSet;
use std::fs;

use serde_json::Value;
use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, Position};
use tempfile::TempDir;

use crate::common::{Finished, marid, run};

fn within(folder: &TempDir, arguments: &str) -> Finished {
    let output = marid(&arguments.split(' ').collect::<Vec<_>>()).current_dir(folder).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Finished { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn succeed(folder: &TempDir, arguments: &str) -> String {
    let finished = within(folder, arguments);
    assert_eq!(finished.status, Some(0), "{arguments}: {finished:?}");
    finished.stdout
}

fn genfens(arguments: &[&str]) -> Vec<String> {
    let finished = run(&[arguments, &["quit"]].concat());
    assert_eq!(finished.status, Some(0), "{finished:?}");
    finished.stdout.lines().map(|line| line.strip_prefix("info string genfens ").unwrap().to_owned()).collect()
}

#[test]
fn genfens_gives_playable_openings_by_its_seed() {
    let first = genfens(&["genfens 6 seed 18446744073709551615 book None "]);
    assert_eq!(first, genfens(&["setoption name Hash value 16", "genfens 6 seed 18446744073709551615 book None"]));
    let all: HashSet<String> = [first, genfens(&["genfens 6 seed 0 book None"])].concat().into_iter().collect();
    assert_eq!(all.len(), 12);
    for fen in all {
        let position: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        assert!(!position.is_game_over() && position.fullmoves().get() == 5, "{fen}");
    }
    assert_eq!(genfens(&["--game=shogi", "genfens 1 seed 1 book None"])[0].matches('/').count(), 8);
}

#[test]
fn genfens_starts_from_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let (book, ending) = (folder.path().join("my book.epd"), "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -");
    fs::write(&book, format!("# endings\r\n{ending} id \"a\";\r\n\r\n7k/5Q2/6K1/8/8/8/8/8 b - -\r\n")).unwrap();
    let openings = genfens(&[&format!("genfens 3 seed 1 book {} plies 0", book.display())]);
    assert_eq!(openings, vec![format!("{ending} 0 1"); 3]);
    assert_eq!(run(&["genfens 3 seed 1 book absent.epd", "quit"]).status, Some(1));
    assert_eq!(run(&["genfens 3 seed 1 book None colour red", "quit"]).status, Some(2));
}

#[test]
fn genfens_reads_games_and_keeps_the_castling_of_chess960() {
    let folder = tempfile::tempdir().unwrap();
    let double = "rkrbbnnq/pppppppp/8/8/8/8/PPPPPPPP/QNNBBRKR w";
    for (name, text, expected) in [
        (
            "a.pgn",
            "[Event \"?\"]\n\n1. e4 e5 *\n".to_owned(),
            "rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2",
        ),
        ("a.epd", format!("{double} KQkq - 0 1\n"), &format!("{double} FHac - 0 1")),
    ] {
        let book = folder.path().join(name);
        fs::write(&book, text).unwrap();
        assert_eq!(genfens(&[&format!("genfens 2 seed 1 book {} plies 0", book.display())]), [expected; 2]);
    }
}

#[test]
fn spsa_lists_each_parameter_within_its_range() {
    let listed = run(&["spsa"]).stdout;
    assert!(listed.lines().count() > 40 && listed.contains("futility_margin, int, "), "{listed}");
    for line in listed.lines() {
        let numbers: Vec<f64> = line.split(", ").skip(2).map(|number| number.parse().unwrap()).collect();
        let [value, min, max, step, rate] = numbers[..] else { panic!("{line}") };
        assert!((min..=max).contains(&value) && (0.5..max - min).contains(&step) && rate > 0.0, "{line}");
    }
}

/// A real build takes minutes, so `cargo` is a script that makes a program of the chess network it is to embed.
#[cfg(unix)]
#[test]
#[ignore = "needs make"]
fn make_leaves_the_program_and_embeds_a_network() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let cargo = r#"source=.; for word; do case $word in */Cargo.toml) source=${word%/*};; esac; done
        mkdir -p "$CARGO_TARGET_DIR/release"; program=$CARGO_TARGET_DIR/release/marid
        echo "exit # $(wc -c < "$source/networks/chess.net")" > "$program"; chmod +x "$program""#;
    fs::write(path("cargo"), cargo).unwrap();
    fs::write(path("net"), &fs::read("networks/chess.net").unwrap()[..77]).unwrap();
    let make = |network: &str| {
        let variables =
            [("EXE", path("exe")), ("CARGO", format!("sh {}", path("cargo"))), ("CARGO_TARGET_DIR", path("t"))];
        let mut make = std::process::Command::new("make");
        make.args(["-sj", &format!("EVALFILE={network}")])
            .args(variables.map(|(name, value)| format!("{name}={value}")));
        make.output().unwrap().status.success().then(|| fs::read_to_string(path("exe")).unwrap())
    };
    assert!(make("").unwrap().trim().ends_with(&fs::metadata("networks/chess.net").unwrap().len().to_string()));
    assert!(make(&path("net")).unwrap().trim().ends_with(" 77"));
    assert_eq!(make(&path("cargo")), None);
}

#[test]
fn the_shards_of_a_suite_merge_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let suite: Vec<String> = fs::read_to_string("epd/tactics.epd").unwrap().lines().take(4).map(String::from).collect();
    fs::write(folder.path().join("s"), suite.join("\n") + "\n8/8/8/8/8/8/8/8 w - - bm a1;").unwrap();
    let timeless = |text: String| {
        let report: Value = serde_json::from_str(&text).unwrap();
        serde_json::to_string_pretty(&report)
            .unwrap()
            .lines()
            .filter(|line| !line.contains("seconds"))
            .collect::<String>()
    };
    // Some of the shards are empty.
    (1..=5).for_each(|index| {
        drop(succeed(&folder, &format!("test s --depth=3 --jobs=1 --shard={index}/5 --out={index}.json")));
    });
    assert!(within(&folder, "merge a.pgn b.pgn").stderr.contains("joined by `convert`"));
    let merged = succeed(&folder, "merge --json 5.json 3.json 1.json 2.json 4.json");
    assert_eq!(timeless(merged), timeless(succeed(&folder, "test s --depth=3 --jobs=1 --json")));

    succeed(&folder, "test s --depth=2 --jobs=1 --shard=3/5 --out=other.json");
    fs::copy(folder.path().join("1.json"), folder.path().join("copy.json")).unwrap();
    for (files, cause) in
        [("1.json 2.json", "3/5 is missing"), ("1.json copy.json", "twice"), ("1.json other.json", "one run")]
    {
        let refused = within(&folder, &format!("merge {files}"));
        assert!(refused.status == Some(1) && refused.stderr.contains(cause), "{refused:?}");
    }
    assert!(
        ["0/2", "3/2", "1", "1/0"]
            .iter()
            .all(|shard| within(&folder, &format!("test s --shard={shard}")).status == Some(2))
    );
}

#[test]
fn the_shards_of_games_join_into_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.pgn"), "[Round \"1\"]\n\n1. f3 e5 2. g4 *\n\n[Round \"2\"]\n\n1. d4 *\n").unwrap();
    fs::write(folder.path().join("b.pgn"), "[Round \"3\"]\n\n1. c4 *\n").unwrap();
    let annotate = |more: &str| succeed(&folder, &format!("annotate a.pgn b.pgn --depth=2 --jobs=1{more}"));
    (1..=4).for_each(|index| drop(annotate(&format!(" --shard={index}/4 --out={index}.pgn"))));
    assert_eq!(succeed(&folder, "convert 1.pgn 2.pgn 3.pgn 4.pgn --to=pgn"), annotate(""));
}

#[test]
fn the_shards_of_datagen_play_other_games_and_merge() {
    let folder = tempfile::tempdir().unwrap();
    let count = |arguments: &str| -> u64 {
        let said = succeed(&folder, &format!("datagen --depth=1 --jobs=1 --seed=1 {arguments}"));
        said.split(' ').next().unwrap().parse().unwrap()
    };
    let counts = [1, 2].map(|index| count(&format!("--positions=1000 --shard={index}/2 --out={index}")));
    assert!(counts.iter().all(|count| (500..1000).contains(count)), "{counts:?}");
    assert_ne!(fs::read(folder.path().join("1")).unwrap()[..100], fs::read(folder.path().join("2")).unwrap()[..100]);
    succeed(&folder, "merge 1 2 --out=all");
    assert_eq!(count("--positions=1 --out=all"), counts[0] + counts[1]);
    assert_eq!(within(&folder, "merge 1 2 --out=1").status, Some(2));
}
