//! `datagen`, `train` and `bench`, through the real program.

use std::fs;

use marid::internals::chess::Chess;
use marid::internals::network::{Features, Network, NetworkError};

use crate::common::{self, Gui, run};

fn datagen(out: &str, positions: &str, more: &[&str]) -> common::Finished {
    run(&[&["datagen", "--out", out, "--positions", positions, "--depth", "1", "--jobs", "1", "--seed", "1"], more]
        .concat())
}

fn scratch(name: &str) -> (tempfile::TempDir, String) {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join(name).display().to_string();
    (directory, path)
}

#[test]
fn datagen_resumes_after_a_cut_and_keeps_clear_of_other_files() {
    let (_directory, out) = scratch("games");
    assert_eq!(datagen(&out, "500", &[]).status, Some(0));
    let first = fs::read(&out).unwrap();
    fs::write(&out, [&first[..], &first[28..60]].concat()).unwrap();
    assert_eq!(datagen(&out, "1000", &[]).status, Some(0));
    let mut resumed = fs::read(&out).unwrap();
    assert!(resumed.starts_with(&first) && resumed[first.len()..][..32] != first[28..60]);
    assert!(datagen(&out, "9999", &["--game", "shogi"]).stderr.contains("holds games of chess"));

    resumed[100] ^= 1;
    for (bytes, message) in [(&resumed[..], "is damaged"), (b"my notes", "not a file of training games")] {
        fs::write(&out, bytes).unwrap();
        assert!(datagen(&out, "9999", &[]).stderr.contains(message));
        assert_eq!(fs::read(&out).unwrap(), bytes);
    }
}

#[test]
fn any_engine_can_teach() {
    let teacher = format!("\"{}\" --no-config", env!("CARGO_BIN_EXE_marid"));
    for game in ["chess", "shogi"] {
        let (_directory, out) = scratch("games");
        let finished =
            datagen(&out, "200", &["--game", game, "--teacher", &teacher, "--teacher-option", "Evaluation=simple"]);
        assert!(finished.stdout.split(' ').next().unwrap().parse::<u32>().unwrap() >= 200, "{finished:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_teacher_that_does_not_play_ends_the_run() {
    let cases = [
        ("chess", "0000", "the teacher gave no move"),
        ("shogi", "win", "the teacher declared a win"),
        ("shogi", "resign", "1000 games in a row had no scored move"),
    ];
    for (game, answer, cause) in cases {
        let (directory, out) = scratch("games");
        let script = directory.path().join("teacher");
        let replies = format!("uci|usi) echo ${{word}}ok;; isready) echo readyok;; go) echo bestmove {answer};;");
        fs::write(&script, format!("while read -r word _; do case $word in {replies} quit) exit;; esac; done"))
            .unwrap();
        let teacher = format!("sh \"{}\"", script.display());
        let undeclared: &[&str] = if game == "shogi" { &["--teacher-option", "USI_Hash=16"] } else { &[] };
        let finished = datagen(&out, "10", &[&["--game", game, "--teacher", &teacher], undeclared].concat());
        assert!(finished.status == Some(1) && finished.stderr.contains(cause), "{finished:?}");
        assert_eq!(fs::read(&out).unwrap().len(), 28, "only the header is written");
    }
}

#[cfg(unix)]
#[test]
fn a_judges_scores_replace_the_teachers() {
    use marid::engine::Score;
    use marid::internals::tools::{Corpus, ScoredGame};

    // The judge likes White, so a score that lands on the wrong ply shows.
    let (directory, out) = scratch("games");
    let script = directory.path().join("judge");
    fs::write(&script, "while read -r _ mover _; do [ $mover = w ] && echo 7 || echo -7; done").unwrap();
    assert_eq!(datagen(&out, "500", &["--judge", &format!("sh \"{}\"", script.display())]).status, Some(0));
    let corpus = Corpus::read(out.as_ref()).unwrap();
    let games = corpus.games().map(|body| ScoredGame::<Chess>::from_body(body).unwrap());
    let scored = games.flat_map(|game| (0..).zip(game.turns)).filter_map(|(ply, turn)| Some((ply, turn.score?)));
    let scores: Vec<_> = scored.collect();
    assert!(scores.len() >= 500 && scores.iter().all(|&(ply, score)| score == Score([7, -7][ply % 2])));
    assert!(datagen(&out, "9999", &["--judge", "cat"]).stderr.contains("the judge answered"));
}

#[test]
fn a_network_learns_resumes_and_plays() {
    let ((_one, games), (_other, network)) = (scratch("games"), scratch("net"));
    datagen(&games, "40000", &["--set", "Evaluation=simple"]);
    let held_out_losses = |arguments: &[&str]| -> Vec<f64> {
        let finished = run(&[&["train", &games, "--out", &network, "--rate", "0.01"], arguments].concat());
        finished.stdout.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
    };
    let fresh = held_out_losses(&["--width", "64", "--epochs", "10"]);
    assert!(fresh[9] < fresh[0] / 2.0, "{fresh:?}");
    assert_eq!(held_out_losses(&["--resume", &network, "--epochs", "1", "--rate", "0"]), [fresh[9]]);

    let mut gui = Gui::speaking("uci");
    assert_eq!(gui.ask(format!("setoption name EvalFile value {network}\nisready"), "readyok"), "readyok");
    assert_eq!(gui.best_move("startpos moves e2e4 d7d5 d1g4", "depth 3"), "c8g4");
    assert_eq!(run(&["train", &games, "--out", &games]).status, Some(2));
}

#[test]
fn a_changed_network_file_is_refused() {
    let read = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = Chess::NETWORK.to_vec();
        change(&mut bytes);
        Network::from_bytes::<Chess>(&bytes)
    };
    assert_eq!(read(&|_| {}).unwrap().to_bytes::<Chess>(), Chess::NETWORK);
    assert!(matches!(read(&|bytes| bytes[5000] ^= 1), Err(NetworkError::Checksum)));
    assert!(matches!(read(&|bytes| bytes.truncate(5000)), Err(NetworkError::Checksum)));
    assert!(matches!(read(&|bytes| bytes[8] = 2), Err(NetworkError::Version(2))));
    assert!(matches!(read(&Vec::clear), Err(NetworkError::Foreign)));
}

#[test]
fn the_bench_counts_the_same_nodes_whatever_is_configured() {
    let nodes = |hash| {
        let output = common::marid(&["bench", "--depth", "4"]).env("MARID_HASH", hash).output().unwrap().stdout;
        String::from_utf8(output).unwrap().split_once(" nodes ").unwrap().0.parse::<u64>().unwrap()
    };
    assert_eq!(nodes("64kb"), nodes("8"));
}
