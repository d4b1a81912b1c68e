//! Public files, and another program's rules.

use std::process::Command;

use marid::engine::{Arbiter, Reason};
use marid::internals::draughts::Rules;
use marid::internals::game::Game;

use super::{clean, name_of, random_games, run_on};
use crate::common::{run, shared};

/// For each line of moves, prints the ply at which py-draughts finds it over, and the number of legal moves in all.
const PY_DRAUGHTS: &str = "
import sys, draughts
for line in open(sys.argv[1]):
    fen, _, *moves = line.split()
    board, plies, choices = draughts.Board.from_fen(fen), 0, 0
    while board.legal_moves and not board.is_draw:
        name = lambda m: [m.square_list[0], m.square_list[-1], *sorted(m.captured_list)]
        legal = {'x'.join(str(square + 1) for square in name(m)): m for m in board.legal_moves}
        board.push(legal[moves[plies].replace('-', 'x')])
        plies, choices = plies + 1, choices + len(legal)
    print(plies, choices)
";

#[test]
#[ignore = "needs Python with py-draughts"]
fn py_draughts_ends_each_game_at_the_same_ply() {
    // It lacks the rule of the long diagonal.
    let games = random_games(300, Rules { long_diagonal: false });
    for reason in [Reason::NoMove, Reason::KingMoves, Reason::LoneKing] {
        assert!(games.iter().any(|game| game.ending().unwrap().reason == reason), "{reason}");
    }
    let line = |game: &dyn Arbiter| format!("{} moves {}\n", game.setup().start.unwrap(), game.setup().moves.join(" "));
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), games.iter().map(|game| line(game)).collect::<String>()).unwrap();
    let python = crate::common::python();
    let output = Command::new(python).args(["-c", PY_DRAUGHTS]).arg(file.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let ours = games.iter().map(|game| {
        format!("{} {}", game.plies(), game.past().iter().map(|(position, _)| position.count_moves()).sum::<usize>())
    });
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().collect::<Vec<_>>(), ours.collect::<Vec<_>>());
}

#[test]
#[ignore = "needs ../shared"]
fn the_public_counts_hold() {
    let report = clean(run(&["perft", "--file", &name_of(&shared("draughts/perft.tsv")), "--depth", "7"]));
    assert!(report.contains("5 positions, 35 counts checked, 0 wrong, 0 skipped"), "{report}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_public_files_read_and_their_flaws_are_named() {
    let folders = ["games", "problems", "syntax"].map(|folder| shared("draughts").join(folder).read_dir().unwrap());
    let mut faults = Vec::new();
    for path in folders.into_iter().flatten().map(|entry| entry.unwrap().path()) {
        let [moves, pdn] = ["moves", "pdn"].map(|format| run(&["convert", &name_of(&path), "--to", format]));
        assert_eq!(clean(run_on("again", pdn.stdout, &["convert", "FILE", "--to", "moves"])), moves.stdout);
        let named: Vec<_> = moves.stderr.lines().filter(|line| line.contains(".pdn:")).collect();
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
        let games = ["[Event ", "[FEN "].map(|tag| text.matches(tag).count()).into_iter().fold(1, usize::max);
        assert_eq!(moves.stdout.lines().count() + named.len(), games, "{}", path.display());
        faults.extend(named.iter().map(|line| line.rsplit(['/', '\\']).next().unwrap().to_owned()));
    }
    faults.sort();
    // The third game of kurnik.pdn goes on after a repetition has drawn it, but each of its moves is legal.
    let ambiguous =
        ["schildpad.pdn:140: ambiguous move `4x24` at move 56", "schildpad.pdn:52: ambiguous move `36x16` at move 35"];
    assert_eq!(faults, ambiguous);
}
