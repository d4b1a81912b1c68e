//! Public files, and other people's readers.

use std::path::{Path, PathBuf};
use std::process::Command;

use marid::internals::chess::Chess;
use marid::internals::shogi::Shogi;

use super::round_trips::random_games;
use super::{convert, moves};
use crate::common::{self, shared};

/// Prints the moves of each game that python-chess finds no fault in.
const PYTHON_CHESS: &str = "
import sys, logging, chess.pgn
logging.disable()
file = open(sys.argv[1], encoding='utf-8-sig', errors='replace')
while game := chess.pgn.read_game(file):
    if not game.errors: print(*game.mainline_moves())
";

/// Prints the moves of a file, as cshogi reads them.
const CSHOGI: &str = "
import sys, cshogi, cshogi.CSA, cshogi.KIF
text = open(sys.argv[1], encoding='utf-8').read()
games = cshogi.CSA.Parser.parse_str(text) if text.startswith('V') else [cshogi.KIF.Parser.parse_str(text)]
for game in games: print(*map(cshogi.move_to_usi, game.moves))
";

/// Prints USI moves in Japanese.
const CSHOGI_KI2: &str = "
import sys, cshogi, cshogi.KI2
board = cshogi.Board()
for text in open(sys.argv[1]).read().split():
    sys.stdout.buffer.write(cshogi.KI2.move_to_ki2(board.move_from_usi(text), board).encode())
    board.push_usi(text)
";

fn python(script: &str, contents: impl AsRef<[u8]>) -> String {
    let file = tempfile::NamedTempFile::new().expect("there is room");
    std::fs::write(&file, contents).expect("there is room");
    let program = crate::common::python();
    let output = Command::new(program).args(["-c", script]).arg(file.path()).output().expect("Python starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).expect("moves are ASCII")
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.to_owned()] };
    entries.flatten().flat_map(|entry| files_under(&entry.path())).collect()
}

fn read(path: &Path) -> Vec<u8> {
    std::fs::read(path).expect("the file is there")
}

#[test]
#[ignore = "needs ../shared"]
fn public_pgn_files_lose_only_their_broken_games() {
    let files = files_under(&shared("chess/pgn"));
    assert!(files.len() > 10);
    for path in files {
        let finished = common::run(&["convert", path.to_str().unwrap(), "--to", "pgn"]);
        let (broken, misnumbered) = match path.file_name().unwrap().to_str().unwrap() {
            "ambiguous.pgn" => (1, 0),
            "chessdoctor.pgn" => (4, 1),
            _ => (0, 0),
        };
        let games = String::from_utf8_lossy(&read(&path)).matches("[Event ").count();
        assert_eq!(finished.stdout.matches("[Event ").count(), games - broken, "{}", finished.stderr);
        assert_eq!(finished.stderr.matches(".pgn:").count(), broken + misnumbered);
        assert_eq!(finished.stderr.matches("a move number is too high").count(), misnumbered);
        assert_eq!(convert(&finished.stdout, "pgn"), finished.stdout);
    }
}

#[test]
#[ignore = "needs ../shared and python-chess"]
fn pgn_is_read_and_written_as_python_chess_does() {
    for name in ["world_matches", "hartwig", "chess960rwch", "anastasian-lewis", "uci-moves"] {
        let original = read(&shared(&format!("chess/pgn/{name}.pgn")));
        let ours = convert(&original, "moves");
        for text in [convert(&original, "pgn").into_bytes(), original] {
            assert_eq!(python(PYTHON_CHESS, text).lines().collect::<Vec<_>>(), moves(&ours), "{name}");
        }
    }
    let games = random_games::<Chess>(20);
    assert_eq!(python(PYTHON_CHESS, convert(&games, "pgn")).lines().collect::<Vec<_>>(), moves(&games));
}

#[test]
#[ignore = "needs cshogi"]
fn shogi_is_written_as_cshogi_expects() {
    // cshogi reads no drawn boards, and every fifth game has the usual start.
    for game in random_games::<Shogi>(11).lines().step_by(5) {
        for format in ["csa", "kif"] {
            assert_eq!([python(CSHOGI, convert(game, format)).trim()], moves(game)[..], "{format}");
        }
        let bare = |text: String| text.split_whitespace().collect::<String>();
        assert_eq!(bare(convert(game, "ki2")), bare("手合割：平手".to_owned() + &python(CSHOGI_KI2, moves(game)[0])));
    }
}

/// Converts a public shogi record. Two of them deserve a warning, and the others get none.
fn convert_public(path: &std::path::Path, format: &str) -> String {
    match path.file_name().unwrap().to_str().unwrap() {
        "2005_YAMADA_GPS.csa" => super::losses::convert_warned(read(path), format, "taken to be EUC-JP"),
        "fork-test.kif" => super::losses::convert_warned(read(path), format, "move 6 is numbered 5"),
        _ => convert(read(path), format),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn public_shogi_records_are_read_and_survive_every_format() {
    let mut files = files_under(&shared("shogi/records"));
    files.retain(|path| path.extension().is_some_and(|extension| extension != "txt" && extension != "tsv"));
    assert!(files.len() > 50);
    for path in files {
        let line = convert_public(&path, "moves");
        assert_eq!(line.lines().count(), 1, "{}", path.display());
        for format in ["csa", "kif", "ki2"] {
            let written = convert_public(&path, format);
            assert_eq!(convert(&written, "moves"), line, "{} as {format}", path.display());
            // A result with no stated cause is read from KIF as a resignation or an impasse, which adds that step.
            let again = convert(&written, format);
            let is_added =
                |line: &str| (line.ends_with(" 投了") || line.ends_with(" 持将棋")) && !written.contains(line);
            assert!(again.lines().filter(|line| !is_added(line)).eq(written.lines()), "{} as {format}", path.display());
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn public_shogi_records_have_the_moves_that_two_other_readers_find() {
    // A hand may list its piles in any order.
    let fields = |line: &str| -> Vec<Vec<String>> {
        let words = line.trim_start_matches("position sfen ").split_whitespace().enumerate();
        let piles = |(index, word): (usize, &str)| {
            let mut piles: Vec<_> =
                word.split_inclusive(|c: char| index == 2 && c.is_alphabetic()).map(String::from).collect();
            piles.sort();
            piles
        };
        words.map(piles).collect()
    };
    let table = String::from_utf8(read(&shared("shogi/records/expected.tsv"))).unwrap();
    assert!(table.lines().count() > 40);
    for (name, expected) in table.lines().map(|row| row.split_once('\t').unwrap()) {
        assert_eq!(fields(&convert_public(&shared("shogi/records").join(name), "moves")), fields(expected), "{name}");
    }
}
