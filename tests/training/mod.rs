//! `datagen`, `relabel`, `train`, `export` and `bench`, through the real program.

mod export;
mod networks;
mod public_data;

use std::fs;

use marid::engine::{Options, Score};
use marid::internals::chess::Chess;
use marid::internals::eval::LoadedNetwork;
use marid::internals::game::Game;
use marid::internals::nnue::{Nnue, file};
use marid::internals::tools::{ScoredGame, corpus};

use crate::common::{self, Gui, run};

fn games_of(path: &str) -> Vec<ScoredGame<Chess>> {
    corpus::bodies(&fs::read(path).unwrap()[28..]).map(|body| ScoredGame::from_body(body).unwrap()).collect()
}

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
    // The judge likes White, so a score that lands on the wrong ply shows.
    let (directory, out) = scratch("games");
    let script = directory.path().join("judge");
    fs::write(&script, "while read -r _ mover _; do [ $mover = w ] && echo 7 || echo -7; done").unwrap();
    assert_eq!(datagen(&out, "500", &["--judge", &format!("sh \"{}\"", script.display())]).status, Some(0));
    let scored = games_of(&out)
        .into_iter()
        .flat_map(|game| (0..).zip(game.turns))
        .filter_map(|(ply, turn)| Some((ply, turn.score?)));
    let scores: Vec<_> = scored.collect();
    assert!(scores.len() >= 500 && scores.iter().all(|&(ply, score)| score == Score([7, -7][ply % 2])));
    assert!(datagen(&out, "9999", &["--judge", "cat"]).stderr.contains("the judge answered"));
}

#[test]
fn a_network_judges_quick_games_and_others_relabel_them() {
    let ((directory, games), (_other, again)) = (scratch("games"), scratch("again"));
    let network = directory.path().join("net").display().to_string();
    fs::write(&network, Chess::NETWORK).unwrap();
    assert_eq!(datagen(&games, "10", &["--quick-moves", "1"]).status, Some(2), "quick moves need a judge");
    datagen(&games, "3000", &["--quick-moves", "0.9", "--endings", "0.5", "--judge-network", &network]);
    let played = games_of(&games);
    let mut judge = LoadedNetwork::from_bytes(Chess::NETWORK, &Options::default()).unwrap().evaluator();
    for game in &played {
        assert_eq!(game.replay().count(), game.turns.len());
        assert!(game.replay().all(|(position, _, score)| score.is_none_or(|score| score == judge.evaluate(&position))));
    }
    let endings = played.iter().filter(|game| game.start.occupied().count() <= 14).count();
    assert!(endings > 3 && played.len() - endings > 3, "{endings} of {}", played.len());

    assert_eq!(run(&["relabel", &games, "--out", &again, "--depth", "1"]).status, Some(0));
    let moves = |games: &[ScoredGame<Chess>]| {
        games.iter().flat_map(|game| &game.turns).map(|turn| turn.code).collect::<Vec<_>>()
    };
    assert!(moves(&games_of(&again)) == moves(&played) && fs::read(&again).unwrap() != fs::read(&games).unwrap());
    assert_eq!(run(&["relabel", &games, "--out", &again, "--judge-network", &network]).status, Some(0));
    assert!(fs::read(&again).unwrap() == fs::read(&games).unwrap());
    assert_eq!(run(&["relabel", &games, "--out", &network, "--judge-network", &network]).status, Some(2));
}

#[test]
fn variations_start_from_a_games_positions_and_have_no_result() {
    let (directory, out) = scratch("games");
    let network = directory.path().join("net").display().to_string();
    fs::write(&network, Chess::NETWORK).unwrap();
    assert_eq!(datagen(&out, "1", &["--variations", "1"]).status, Some(2), "variations need a judge");
    datagen(&out, "1", &["--variations", "1", "--variation-plies", "5", "--judge-network", &network]);
    let games = games_of(&out);
    let (mut positions, variations) = (games[0].replay().map(|(position, ..)| position.key()), &games[1..]);
    assert!(variations.len() > 10 && variations.iter().any(|variation| variation.scored_positions() == 5));
    for variation in variations {
        assert!(positions.any(|key| key == variation.start.key()));
        assert!(variation.turns.len() <= 6 && variation.turns.last().unwrap().score.is_none());
    }
}

#[test]
fn a_network_learns_resumes_and_plays() {
    let ((_one, games), (_other, network)) = (scratch("games"), scratch("net"));
    datagen(&games, "100000", &["--set", "Evaluation=simple"]);
    let held_out_losses = |arguments: &[&str]| -> Vec<f64> {
        let rate: &[&str] = if arguments.contains(&"--rate") { &[] } else { &["--rate", "0.01"] };
        let finished = run(&[&["train", &games, "--out", &network], rate, arguments].concat());
        finished.stdout.lines().map(|line| line.rsplit(' ').next().unwrap().parse().unwrap()).collect()
    };
    let fresh = held_out_losses(&["--width", "64", "--epochs", "10"]);
    assert!(fresh[9] < fresh[0] / 2.0, "{fresh:?}");
    let (checkpoint, stand_still) =
        (format!("{network}.checkpoint"), ["--resume", &network, "--epochs", "1", "--rate", "0"]);
    let weights = || fs::read(&checkpoint).unwrap()[24..100_000].to_vec();
    let exact = weights();
    assert_eq!(held_out_losses(&stand_still), [fresh[9]]);
    assert!(weights() == exact, "the checkpoint keeps what quantising loses");
    fs::remove_file(&checkpoint).unwrap();
    assert!((held_out_losses(&stand_still)[0] / fresh[9] - 1.0).abs() < 0.01);
    assert!(weights() != exact);
    let without_relations = held_out_losses(&stand_still);
    assert_eq!(held_out_losses(&[&stand_still[..], &["--relations", "64"]].concat()), without_relations);
    assert!(file::read::<Chess>(&fs::read(&network).unwrap()).unwrap().0.relations.is_some());

    for buckets in [4, 8] {
        let count = buckets.to_string();
        let split = held_out_losses(&[&stand_still[..], &["--king-buckets", &count]].concat());
        assert!((split[0] / without_relations[0] - 1.0).abs() < 0.01, "{split:?}");
        assert_eq!(file::read::<Chess>(&fs::read(&network).unwrap()).unwrap().0.king_bucket_count(), buckets);
    }
    let joined = run(&["train", &games, "--out", &network, "--resume", &network, "--king-buckets", "4"]);
    assert!(joined.stderr.contains("not joined"), "{joined:?}");

    let mut gui = Gui::speaking("uci");
    assert_eq!(gui.ask(format!("setoption name EvalFile value {network}\nisready"), "readyok"), "readyok");
    assert_eq!(gui.best_move("startpos moves e2e4 d7d5 d1g4", "depth 3"), "c8g4");
    assert_eq!(run(&["train", &games, "--out", &games]).status, Some(2));

    assert_eq!(
        held_out_losses(&["--width", "64", "--epochs", "1", "--king-buckets", "4", "--head", "3,8", "--scale", "99"])
            .len(),
        1
    );
    let (shape, _) = file::read::<Chess>(&fs::read(&network).unwrap()).unwrap();
    assert_eq!((shape.king_bucket_count(), shape.head), (4, vec![3, 8]));
    assert!(run(&["train", &games, "--out", &network, "--king-buckets", "3"]).stderr.contains("1 or 4 or 8"));
}

#[test]
fn the_bench_counts_the_same_nodes_whatever_is_configured() {
    let nodes = |hash| {
        let output = common::marid(&["bench", "--depth", "4"]).env("MARID_HASH", hash).output().unwrap().stdout;
        String::from_utf8(output).unwrap().split_once(" nodes ").unwrap().0.parse::<u64>().unwrap()
    };
    assert_eq!(nodes("64kb"), nodes("8"));
}
