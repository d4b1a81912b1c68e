//! `tune`, `try` and `learn`.

use std::fs;

use tempfile::TempDir;

use crate::common::{Finished, MARID, run};

fn file(folder: &TempDir, name: &str, text: &str) -> String {
    let path = folder.path().join(name);
    fs::write(&path, text).unwrap();
    path.display().to_string()
}

fn succeed(arguments: &[&str]) -> Finished {
    let finished = run(arguments);
    assert_eq!(finished.status, Some(0), "{finished:?}");
    finished
}

#[test]
fn games_tune_noise_down_and_a_killed_run_ends_as_a_whole_one() {
    let folder = tempfile::tempdir().unwrap();
    let parameters = file(&folder, "spsa", "\u{feff}# noise only harms\r\nEvalNoise, int, 300, 0, 600, 200, 0.02\r\n");
    let journal = file(&folder, "journal", "");
    let tune =
        ["tune", "--parameters", &parameters, "--limit=depth=1", "--games=30", "--jobs=1", "--journal", &journal];
    let whole = succeed(&tune).stdout;
    let value: i32 = whole.split(", ").nth(2).unwrap().parse().unwrap();
    assert!(value < 270 && whole == format!("EvalNoise, int, {value}, 0, 600, 200, 0.02\n"), "{whole}");
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, &text[..text.len() - 100]).unwrap();
    assert_eq!(succeed(&tune).stdout, whole);
}

#[test]
fn a_faulty_parameter_is_named() {
    let folder = tempfile::tempdir().unwrap();
    for (text, cause) in [
        ("\nContempt, int, 0, 0, 10", "line 2: it must be"),
        ("Contempt, int, 50, 0, 10, 1, 1", "between the minimum"),
        ("Nonsense, int, 0, 0, 10, 1, 1", "no option"),
        ("# nothing", "no parameter"),
    ] {
        let finished = run(&["tune", "--parameters", &file(&folder, "spsa", text)]);
        assert!(finished.status == Some(1) && finished.stderr.contains(cause), "{finished:?}");
    }
}

#[test]
fn sets_are_scored_once_and_more_are_proposed() {
    let folder = tempfile::tempdir().unwrap();
    // Taking the pawn draws, which is right unless a draw is despised.
    let suite = file(&folder, "suite.epd", "7k/8/8/8/8/8/1p6/K6n w - - bm Kxb2;\n");
    let parameters = file(&folder, "spsa", "Contempt, int, 0, -1000, 1000, 1, 1");
    let (sets, journal) = (file(&folder, "sets", "-1.0 0\n0.5 7\n-1 1000\n"), file(&folder, "journal", ""));
    let call =
        ["try", &suite, "--parameters", &parameters, "--sets", &sets, "--limit=depth=1", "--set=Evaluation=simple"];
    let call = [&call[..], &["--propose", "2", "--journal", &journal]].concat();
    let first = succeed(&call).stdout;
    assert!(first.starts_with("1.0000 0\n0.5000 7\n0.0000 1000\n") && first.lines().count() == 5, "{first}");
    assert_eq!((succeed(&call).stdout, fs::read_to_string(&journal).unwrap().lines().count()), (first, 5));
}

/// The number after `name` in each epoch's line.
fn figures(finished: &Finished, name: &str) -> Vec<f64> {
    let figure = |line: &str| line.split(name).nth(1)?.split('%').next()?.trim().parse().ok();
    finished.stdout.lines().map(|line| figure(line).unwrap()).collect()
}

#[test]
fn learning_comes_to_agree_with_games_it_has_not_seen_and_the_engine_takes_the_result() {
    let folder = tempfile::tempdir().unwrap();
    let (games, weights) = (file(&folder, "games.pgn", ""), file(&folder, "weights.json", ""));
    let teacher = ["--limit=depth=1", "--option=OwnBook=false", "--option=Evaluation=classic", "--adjudicate=300"];
    succeed(&[&["match", MARID, MARID, "--games=40", "--limit=2:depth=2", "--out", &games], &teacher[..]].concat());
    let learnt = succeed(&["learn", &games, "--zero", "--epochs=2", "--out", &weights]);
    let agreement = figures(&learnt, "agreement");
    assert!(agreement[2] > agreement[0] + 5.0, "{agreement:?}");

    let loaded = format!("--set=WeightFile={weights}");
    let again = succeed(&["learn", &games, &loaded, "--epochs=1", "--out", &file(&folder, "next.json", "")]);
    assert_eq!(figures(&again, "loss")[0].to_bits(), figures(&learnt, "loss")[2].to_bits());
    let bench = |more: &[&str]| {
        let output = succeed(&[&["bench", "--depth=1", "--set=Evaluation=classic"], more].concat()).stdout;
        output.lines().last().unwrap().split(' ').next().unwrap().to_owned()
    };
    assert_ne!(bench(&[&loaded]), bench(&[]));
    assert!(run(&["bench", "--game=shogi", &loaded]).stderr.contains("the weights are for chess"));
    assert_eq!(run(&["learn", &games, "--out", &games]).status, Some(2));
}

#[cfg(not(feature = "tune"))]
#[test]
fn search_constants_ask_for_the_feature() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("search.spsa").display().to_string();
    std::fs::write(&path, run(&["spsa"]).stdout).unwrap();
    for call in [&["tune"][..], &["tune", "--parameters", &path]] {
        let finished = run(call);
        assert!(finished.status == Some(2) && finished.stderr.contains("--features tune"), "{finished:?}");
    }
}
