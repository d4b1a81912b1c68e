//! The pages as files. `browser/` tries them in Chromium.

use std::fs;

use super::{MISSED_TSUME, SCHOLARS_MATE, annotate, assert_has};

/// The index, and the page of the first game.
fn pages(name: &str, text: &str, arguments: &[&str]) -> [String; 2] {
    let directory = tempfile::tempdir().unwrap();
    let out = directory.path().join(name);
    let paths = ["--html", directory.path().to_str().unwrap(), "--out", out.to_str().unwrap()];
    annotate(name, text, &[&paths, arguments].concat());
    ["index.html", "game-1.html"].map(|name| fs::read_to_string(directory.path().join(name)).unwrap())
}

fn data(page: &str) -> serde_json::Value {
    let (_, rest) = page.split_once(r#"id="game">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn pages_keep_text_as_text_and_need_no_other_file() {
    let [index, game] = pages("games.pgn", &SCHOLARS_MATE.repeat(2), &["--player", "smith"]);
    assert_has(&index, &["href=\"game-2.html\"", "href=\"game-1.html#6\""]);
    assert_eq!(data(&game)["plies"][0]["comments"][0], "Mine. </script><img src=x>");
    for html in [index, game] {
        assert_has(&html, &["A &amp; B", "&lt;script&gt;"]);
        assert!(["<script>alert", "<img", "://", "\nimport "].iter().all(|part| !html.contains(part)));
    }
}

#[test]
fn every_legal_move_at_an_error_is_graded() {
    let game = data(&pages("game.pgn", "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1 moves g1g2", &[])[1]);
    let attempts = game["plies"][0]["judgement"]["attempts"].as_array().unwrap();
    let passing = attempts.iter().filter(|it| it["grade"] == "best" || it["grade"] == "good");
    let mut passing: Vec<_> = passing.map(|it| it["ply"]["text"].as_str().unwrap()).collect();
    passing.sort_unstable();
    assert_eq!((attempts.len(), passing), (23, vec!["Ra8#", "Rb8#"]));
}

#[test]
fn each_game_is_shown_in_its_own_idiom() {
    let shogi = data(&pages("game.kifu", "startpos moves 7g7f 3c3d 8h2b+ 3a2b", &["--game", "shogi"])[1]);
    assert_eq!([&shogi["plies"][3]["number"], &shogi["plies"][3]["text"]], ["4.", "△同銀"]);
    assert!(shogi["plies"][3]["analysis"]["score"].as_str().unwrap().parse::<i32>().is_ok());
    assert_has(&pages("game.kifu", MISSED_TSUME, &["--language", "ja"])[1], &["<html lang=\"ja\">", "正確度"]);
    assert_has(&pages("game.pdn", "[Result \"0-2\"]\n1. 32-28 19-23 0-2", &[])[1], &[">0-2</span></h1>"]);
}
