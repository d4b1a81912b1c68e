use std::fs;
use std::process::Command;

use super::{MISSED_TSUME, SCHOLARS_MATE, annotate, assert_has, convert, output, run_on};
use crate::common::MARID;
use crate::records::shogi::{CSA, KIF};

#[test]
fn a_blunder_is_marked_and_the_rest_is_kept() {
    let annotated = annotate("game.pgn", SCHOLARS_MATE, &[]);
    assert_has(&annotated, &["[White \"A & B\"]", "{ Mine. </script><img src=x> }", "( 1... c5 )", "Qh5 $5"]);
    assert_has(&annotated, &["Nf6 $4 { [%eval #1] } { Blunder.", "was best. } { It allows a mate in 1. } ( 3... "]);
    assert_eq!(convert(&annotated, "moves"), convert(SCHOLARS_MATE, "moves"));
    assert_eq!(annotate("game.pgn", &annotated, &[]), annotated, "a second run adds nothing");
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    assert_eq!(annotate("game.kif", KIF, &["--jobs", "1"]), annotate("game.kif", KIF, &["--jobs", "3"]));
}

#[test]
fn shogi_is_written_back_in_its_own_format() {
    for (format, better) in
        [("kif", "変化：1手\n   1 ５二金打"), ("ki2", "変化：1手\n▲５二金"), ("csa", "'*(1: +0052KI)")]
    {
        let annotated = annotate("game", &convert(MISSED_TSUME, format), &[]);
        assert!(annotated.contains("*Blunder. ５二金 was best.\n") && annotated.contains(better), "{annotated}");
        assert_eq!(convert(&annotated, "moves"), MISSED_TSUME);
    }
    for sample in [KIF, CSA] {
        let annotated = annotate("game", sample, &[]);
        let is_kept = |line: &&str| annotated.contains(line.trim_end_matches('+')) || line.starts_with('V');
        assert_eq!(sample.lines().find(|line| !is_kept(line)), None);
    }
}

#[test]
fn games_without_moves_and_games_with_passes_are_annotated() {
    let annotated = annotate("games.pgn", "[Event \"?\"]\n*\n1. e4 -- 2. d4 *", &[]);
    let main_line = annotated.split('(').map(|part| part.rsplit(')').next().unwrap());
    assert_eq!(main_line.collect::<String>().matches("[%eval").count(), 3);
}

#[test]
fn a_mate_in_one_is_marked_however_large_the_lead() {
    let missed = annotate("game", "6k1/5ppp/8/8/8/8/Q4PPP/R5K1 w - - 0 1 moves h2h3", &[]);
    assert!(missed.contains("h3 $2") || missed.contains("h3 $4"), "{missed}");
    assert_has(&missed, &["Qa8# was best.", "It misses a mate in 1."]);
    let allowed = annotate("game", "2k5/pp6/8/1q6/8/3r4/5PPP/R5K1 w - - 0 1 moves a1a7", &[]);
    assert_has(&allowed, &["Rxa7 $4", "It allows a mate in 1."]);
    let other_mate = annotate(
        "game",
        "6k1/5ppp/8/8/8/8/8/RR4K1 w - - 0 1 moves a1a8\n".repeat(2).replacen("a1a8", "b1b8", 1).as_str(),
        &[],
    );
    assert!(!other_mate.contains('$'), "{other_mate}");
}

#[test]
fn a_better_line_is_never_a_single_move_that_leaves_the_game_going() {
    let game = "startpos moves e2e4 d7d5 d1g4 d8d6 g4g6 d6g3 a2a3 a7a6";
    for nodes in ["1", "150", "700", "2000"] {
        let annotated = output("annotate", "game", game, &["--nodes", nodes]).replace('\n', " ");
        let lines: Vec<_> = annotated.split('(').skip(1).filter_map(|rest| rest.split(')').next()).collect();
        let moves = |line: &str| line.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count();
        assert!(lines.len() >= 3 && lines.iter().all(|line| moves(line) >= 3), "{annotated}");
    }
}

#[test]
fn another_engine_can_annotate() {
    for (game, text) in [("chess", SCHOLARS_MATE), ("shogi", MISSED_TSUME)] {
        assert_has(&annotate("game", text, &["--engine", MARID, "--game", game]), &["Blunder.", "It ", "Marid 0."]);
    }
    let finished = run_on("annotate", "game", SCHOLARS_MATE, &["--engine", MARID, "--engine-option", "Nothing=1"]);
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(2), ""));
}

#[test]
#[ignore = "needs stockfish"]
fn stockfish_can_annotate() {
    let annotated = annotate("game.pgn", SCHOLARS_MATE, &["--engine", "stockfish"]);
    assert_has(&annotated, &["[Annotator \"Stockfish", "Nf6 $4 { [%eval #1] }"]);
}

#[test]
fn kif_gets_the_analysis_comments_of_shogi_guis_beside_a_players_score() {
    let kif = convert(MISSED_TSUME, "kif").replace("１五金打\n", "１五金打\n** 77\n");
    let annotated = annotate("game.kif", &kif, &[]);
    assert_has(
        &annotated,
        &["評価値 +詰 1 読み筋 ▲５二金打\n*#詰み=先手勝ち:1手\n", "１五金打+\n** 77\n**解析 0 深さ "],
    );
    assert_has(&annotated, &["評価値 -詰 1 読み筋 △５八金打\n*#詰み=後手勝ち:1手\n"]);
    assert_eq!(annotate("game.kif", &annotated, &[]), annotated, "a second run adds nothing");
    let csa = annotate("game.csa", &convert(MISSED_TSUME, "csa"), &[]);
    assert!(csa.contains("'*#詰み=先手勝ち:1手\n'*#読み筋=▲５二金打\n") && !csa.contains("解析"), "{csa}");
}

#[test]
fn verdicts_are_japanese_on_request_and_a_recapture_is_written_with_dou() {
    let annotated = annotate("game", &convert(MISSED_TSUME, "kif"), &["--language", "ja"]);
    assert_has(&annotated, &["*大悪手。最善手は５二金。\n*1手詰を逃した。\n"]);
    let bishops = convert("startpos moves 7g7f 3c3d 8h2b+ 9c9d", "kif");
    assert_has(&annotate("game", &bishops, &[]), &["*Blunder. 同", "読み筋 △２二"]);
}

fn summary(games: &str, arguments: &[&str]) -> String {
    let directory = tempfile::tempdir().unwrap();
    annotate("games.pgn", games, &[&["--out", directory.path().join("out.pgn").to_str().unwrap()], arguments].concat())
}

#[test]
fn a_players_games_are_summed_up() {
    let game = |white, black, moves| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves}\n\n");
    let games = [
        SCHOLARS_MATE.to_owned(),
        game("Smithson", "X", "1. d4 d5 1-0"),
        game("John Smith", "X", "1. e4 e5 2. Nf3 Nc6 3. h4 1/2-1/2"),
    ];
    let text = summary(&games.concat(), &["--player", "smith", "--book", "book/chess.bin"]);
    assert_has(&text, &["John Smith / Smith, John: +0 =1 −1, games: 2", "Game 1, against A & B: 3... Nf6 lost"]);
    assert_has(&text, &["Game 1: White left the book with 2. Qh5", "Game 3: White left the book with 3. h4"]);
    let moves = |row| text.lines().find_map(|line| line.strip_prefix(row)?.split_whitespace().next());
    assert_eq!(
        ["All", "White", "Black", "Opening", "Endgame"].map(moves),
        [Some("6"), Some("3"), Some("3"), Some("6"), None]
    );
}

#[test]
fn a_name_that_fits_nobody_or_both_is_reported() {
    let text = "[White \"Ann Lee\"]\n[Black \"Bo Lee\"]\n\n1. e4 *";
    let finished = run_on("annotate", "game.pgn", text, &["--depth=1", "--player=Lee"]);
    assert_has(&finished.stderr, &["the name fits both players", "no game has a player named Lee"]);
    assert!(finished.status == Some(1) && finished.stdout.contains("[%eval"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_games_that_were_finished() {
    use std::io::{BufRead, BufReader};

    let folder = tempfile::tempdir().unwrap();
    let [games, out] = ["games.txt", "out.pgn"].map(|name| folder.path().join(name).display().to_string());
    // The first game is over and needs no search, the second gives a warning to wait for, and the third is endless.
    let shuffle = " g1f3 g8f6 f3g1 f6g8".repeat(2000);
    fs::write(&games, format!("R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1\nstartpos moves e2e5\nstartpos moves{shuffle}"))
        .unwrap();
    let mut command = crate::common::marid(&["annotate", &games, "--time=0.1", "--jobs=1", "--out", &out]);
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut warnings = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(warnings.next().unwrap().contains("e2e5"));
    assert!(Command::new("sh").arg("-c").arg(format!("kill -INT {}", child.id())).status().unwrap().success());
    assert!(warnings.last().unwrap().contains("finished are kept"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(convert(&fs::read_to_string(&out).unwrap(), "moves"), "R5k1/5ppp/8/8/8/8/8/4K3 b - - 0 1 moves\n");
}
