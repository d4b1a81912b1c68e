//! `marid match`, with Marid and with engines that misbehave.

mod openbench;
mod tuning;

use std::fs;

use serde_json::{Value, json};

use crate::common::{self, Finished, MARID, run};

fn run_match(opponent: &str, arguments: &[&str]) -> Finished {
    run(&[&["match", MARID, opponent, "--json"], arguments].concat())
}

fn results(finished: &Finished) -> Value {
    serde_json::from_str::<Value>(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"))["results"].take()
}

#[test]
fn an_engine_is_level_with_itself_and_its_games_read_back() {
    let folder = tempfile::tempdir().unwrap();
    for (game, file) in [("chess", "games.pgn"), ("shogi", "games.csa")] {
        let out = folder.path().join(file).display().to_string();
        let finished = run_match(MARID, &["--game", game, "--limit", "depth=1", "--games", "3", "--out", &out]);
        assert_eq!(results(&finished)[0]["pairs"], json!([0, 0, 2, 0, 0]));
        let games = run(&["convert", &out, "--to", "moves"]);
        let lines: Vec<_> = games.stdout.lines().collect();
        assert_eq!((lines.len(), games.stderr.as_str()), (4, ""));
        assert!(lines[0] == lines[1] && lines[1] != lines[2], "{lines:#?}");
    }
}

#[test]
fn a_gauntlet_goes_on_from_its_journal() {
    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("journal").display().to_string();
    let play =
        |more: &[&str]| run_match(MARID, &[&[MARID, "--limit", "depth=1", "--limit", "1:depth=2"], more].concat());
    let whole = results(&play(&["--games", "6"]));
    play(&["--games", "4", "--journal", &journal]);
    let text = fs::read_to_string(&journal).unwrap();
    fs::write(&journal, &text[..text.len() - 20]).unwrap();
    assert_eq!(results(&play(&["--games", "6", "--journal", &journal])), whole);
    assert_eq!(fs::read_to_string(&journal).unwrap().lines().count(), 7);

    let refused = play(&["--journal", &journal, "--option", "2:Hash=1"]);
    assert!(refused.stderr.contains("begun on other terms"), "{refused:?}");
    fs::write(&journal, "my notes").unwrap();
    assert!(play(&["--journal", &journal]).stderr.contains("not a journal"));
    assert_eq!(fs::read_to_string(&journal).unwrap(), "my notes");
}

#[test]
fn the_sequential_test_tells_a_deep_search_from_a_shallow_one() {
    for (deeper, status) in [("1:depth=4", 0), ("2:depth=4", 1)] {
        let finished = run_match(MARID, &["--limit", "depth=1", "--limit", deeper, "--sprt", "-100,100"]);
        assert_eq!((finished.status, &results(&finished)[0]["sprt"]["passed"]), (Some(status), &json!(status == 0)));
    }
}

#[test]
fn a_wrong_call_is_named() {
    for (flag, value, cause) in [
        ("--limit", "fast", "--limit cannot be"),
        ("--limit", "3:depth=1", "no engine 3"),
        ("--option", "Nonsense=1", "no option"),
        ("--sprt", "5,0", "the lower first"),
        ("--out", ".", "cannot be a file"),
    ] {
        let finished = run_match(MARID, &[flag, value]);
        assert!(finished.status == Some(2) && finished.stderr.contains(cause), "{finished:?}");
    }
}

#[cfg(unix)]
#[test]
fn faults_lose_and_are_counted() {
    let folder = tempfile::tempdir().unwrap();
    for (on_go, limit, fault) in [
        ("exit", "depth=1", "crashes"),
        ("echo bestmove a1a1", "depth=1", "illegal_moves"),
        ("echo 'bestmove (none)'", "depth=1", "illegal_moves"),
        (":", "move=0.01", "time_losses"),
    ] {
        let script = folder.path().join(fault);
        let cases = format!("uci) echo uciok;; isready) echo readyok;; go) {on_go};; stop) echo bestmove 0000;;");
        fs::write(&script, format!("while read word rest; do case $word in {cases} esac; done")).unwrap();
        let engine = format!("sh '{}'", script.display());
        let result = &results(&run_match(&engine, &["--games", "2", "--limit", limit, "--limit", "1:depth=1"]))[0];
        assert_eq!(
            (&result["wins"], &result["faults"][1][fault], &result["faults"][0][fault]),
            (&json!(2), &json!(2), &json!(0))
        );
    }
}

#[test]
fn a_game_is_saved_with_its_date_round_termination_depths_and_times() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("games.pgn").display().to_string();
    run_match(MARID, &["--limit", "2/1h:30m+1b1,depth=2", "--games", "2", "--to-the-end", "--out", &out]);
    let text = fs::read_to_string(out).unwrap().replace('\n', " ");
    for part in ["[Date \"2", "[Round \"1\"]", "[Termination \"normal\"]"] {
        assert_eq!(text.matches(part).count(), 2, "{part} in {text}");
    }
    let is_thinking =
        |comment: &&str| comment.starts_with(['+', '-']) && comment.contains('/') && comment.contains("s }");
    assert_eq!(text.split("{ ").filter(is_thinking).count(), text.matches("[%eval").count());
    assert!(text.contains("/2 0."), "{text}");
}

#[cfg(unix)]
#[test]
fn an_engine_is_neither_overwritten_nor_quoted_raw() {
    let folder = tempfile::tempdir().unwrap();
    let cases = "uci) printf 'id name a\\033[2Jb\\noption name Net type string\\nuciok\\n';; isready) echo readyok;; go) echo bestmove x;;";
    let script = format!("while read word rest; do case $word in {cases} esac; done");
    ["old", "weights"].iter().for_each(|name| fs::write(folder.path().join(name), &script).unwrap());
    let play = |more: &[&str]| {
        let arguments = ["match", MARID, "sh old", "--games=2", "--limit=depth=1", "--option=2:Net=weights"];
        common::feed(common::marid(&arguments).args(more).current_dir(&folder), "")
    };
    for name in ["old", "weights"] {
        assert_eq!(play(&["--out", name]).status, Some(2));
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), script);
    }
    assert!(play(&[]).stdout.contains(" - a [2Jb: +2"));
}

/// Both are given the same openings and deterministic engines, so they must see the same games and judge them alike.
#[test]
#[ignore = "needs ../shared and its Python packages"]
fn the_shared_referee_gives_the_same_verdicts() {
    let folder = tempfile::tempdir().unwrap();
    for (game, list) in [("chess", "chess.fen"), ("shogi", "shogi.sfen")] {
        let openings = folder.path().join(list).display().to_string();
        let all = fs::read_to_string(common::shared("openings").join(list)).unwrap();
        fs::write(&openings, all.lines().take(6).collect::<Vec<_>>().join("\n")).unwrap();
        let both = ["--games", "12", "--openings", &openings, "--to-the-end", "--limit", "nodes=600"];
        let ours = &results(&run_match(MARID, &[&both[..], &["--limit", "2:nodes=400"]].concat()))[0];
        let mut referee = std::process::Command::new(crate::common::python());
        referee
            .arg(common::shared("../tools/referee.py"))
            .args([game, MARID, MARID, "--b-limit", "nodes=400"])
            .args(both);
        let theirs = String::from_utf8(referee.output().unwrap().stdout).unwrap();
        let lead = ours["elo"]["lead"].as_f64().unwrap();
        let score = format!("+{} ={} -{}  Elo {lead:+.0} ", ours["wins"], ours["draws"], ours["losses"]);
        assert!(theirs.lines().last().unwrap().starts_with(&score), "{game}: {score} against {theirs}");
    }
}
