//! `marid tables`, and the tables against other people's.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failure of its test")]

mod common;

use std::fs;
use std::path::Path;

use common::{Finished, run, shared};
use marid::chess::{Chess, Rules};
use marid::endgame::own::{Layout, Retrograde};
use marid::endgame::{OPTIONS, SYZYGY_PATH, Tables};
use marid::game::{Game, Notation, Outcome};
use marid::options::Options;

const ROOK_ENDING: &str = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";

fn tables(directory: &Path, arguments: &[&str]) -> Finished {
    run(&[&["tables"], arguments, &["--dir", directory.to_str().unwrap()]].concat())
}

fn generated(materials: &[&str]) -> tempfile::TempDir {
    let directory = tempfile::Builder::new().prefix("my tables").tempdir().unwrap();
    let finished = tables(directory.path(), &[&["generate"], materials].concat());
    assert_eq!(finished.status, Some(0), "{finished:?}");
    directory
}

fn probe(directory: &Path, fen: &str) -> String {
    tables(directory, &["probe", "--position", fen]).stdout.trim().to_owned()
}

#[test]
fn a_table_comes_with_its_dependencies_and_has_the_known_longest_mates() {
    let directory = generated(&["kkp"]);
    let stats = tables(directory.path(), &["stats"]).stdout;
    for (name, longest) in [("KQvK", "10 moves"), ("KRvK", "16 moves"), ("KPvK", "28 moves"), ("KNvK", "no mate")] {
        assert!(stats.lines().any(|line| line.starts_with(name) && line.contains(longest)), "{stats}");
    }
    let verified = tables(directory.path(), &["verify"]);
    assert_eq!((verified.status, verified.stdout.matches(" ok").count()), (Some(0), 5), "{verified:?}");
}

#[test]
fn the_line_is_as_long_as_the_value_and_ends_in_mate() {
    let directory = generated(&["KRvK"]);
    let output = tables(directory.path(), &["probe", "--line", "--position", ROOK_ENDING]).stdout;
    let (line, value) = output.trim().split_once('\n').unwrap();
    let start = Chess::read(ROOK_ENDING, &Rules::default()).unwrap();
    let end = line.split(' ').fold(start, |position, mv| position.play(position.read_move(mv).unwrap()));
    assert!(end.in_check() && end.count_moves() == 0);
    assert_eq!(value, format!("win {}", line.split(' ').count()));
    assert_eq!(probe(directory.path(), "8/8/8/8/8/2k5/8/K7 w - - 0 1"), "draw");
    for unknown in ["4k3/8/8/8/8/8/8/4K2R w K - 0 1", "4k3/8/8/8/8/8/8/4K2Q w - - 0 1"] {
        assert_eq!(tables(directory.path(), &["probe", "--position", unknown]).status, Some(1));
    }
}

#[test]
fn any_damage_is_noticed_and_mended_by_generating_again() {
    let directory = generated(&["KRvK", "KQvK"]);
    let file = directory.path().join("KRvK.mtb");
    let (whole, value) = (fs::read(&file).unwrap(), probe(directory.path(), ROOK_ENDING));
    let flipped = |at: usize| [&whole[..at], &[whole[at] ^ 4], &whole[at + 1..]].concat();
    let cut = [0, 9, 40, whole.len() - 1].map(|length| whole[..length].to_vec());
    let renamed = fs::read(directory.path().join("KQvK.mtb")).unwrap();
    for damaged in [0, 8, 12, 30, whole.len() / 2, whole.len() - 1].map(flipped).into_iter().chain(cut).chain([renamed])
    {
        fs::write(&file, damaged).unwrap();
        assert!([&value, ""].contains(&&*probe(directory.path(), ROOK_ENDING)));
        let verified = tables(directory.path(), &["verify", "KRvK"]);
        assert_eq!((verified.status, verified.stderr.matches("left out").count()), (Some(1), 1), "{verified:?}");
    }
    assert!(tables(directory.path(), &["generate", "KRvK", "KQvK"]).stdout.ends_with("1 tables made, 1 kept\n"));
    assert_eq!(fs::read(&file).unwrap(), whole);
}

#[test]
fn impossible_requests_are_refused_before_any_work() {
    let directory = tempfile::tempdir().unwrap();
    for call in
        [&["KXvK"][..], &["KvK"], &["KQQQQvKQQQ"], &["--men", "2"], &["--men", "99"], &[], &["KQK", "--game=shogi"]]
    {
        assert_eq!(tables(directory.path(), &[&["generate"], call].concat()).status, Some(2), "{call:?}");
    }
    let huge = tables(directory.path(), &["generate", "KQRBvKRN"]);
    assert!(huge.status == Some(1) && huge.stderr.contains("too large"), "{huge:?}");
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

/// Retrograde analysis is right if stepping back is the exact inverse of moving, which can be sampled for tables
/// that are too large to make here.
#[test]
fn predecessors_are_the_inverse_of_moves() {
    let mut rng = fastrand::Rng::with_seed(5);
    for name in ["KPvKP", "KPPvKP", "KRPvKR", "KBBvKN", "KQvKQ", "KNNNvK", "KRPvKRP", "KPPvKPP"] {
        let layout = Chess::layout(name.parse().unwrap());
        let quiet_children = |position: Chess| {
            position
                .legal_moves()
                .into_iter()
                .filter(move |&mv| !position.converts(mv))
                .map(move |mv| position.play(mv))
        };
        let predecessors = |index| {
            let mut found = Vec::new();
            layout.predecessors(&layout.used(index).expect("a position's index is in use"), |index| found.push(index));
            found
        };
        for index in (0..3000).map(|_| rng.u64(..layout.entries()) as usize) {
            let Some(position) = layout.used(index) else { continue };
            let fen = || position.write(Notation::Native);
            for child in quiet_children(position) {
                assert!(predecessors(layout.index(&child).unwrap()).contains(&index), "{}", fen());
            }
            for parent in predecessors(index).into_iter().filter_map(|index| layout.used(index)) {
                assert!(quiet_children(parent).any(|child| layout.index(&child) == Some(index)), "{}", fen());
            }
        }
    }
}

fn open(directory: &Path) -> Tables<Chess> {
    let mut options = Options::new(OPTIONS.iter().copied());
    options.set("SyzygyPath", directory.to_str().unwrap()).unwrap();
    Tables::open(&options, SYZYGY_PATH.spec).unwrap()
}

/// Each position of `tb-endgame.epd`, with its result and distance to a zeroing move.
fn syzygy_rows() -> Vec<(Chess, Outcome, usize)> {
    let row = |line: &str| {
        let field = |name| line.split(name).nth(1).unwrap().split(';').next().unwrap().parse::<i32>().unwrap();
        let position = Chess::read(line.split(" wdl_table").next().unwrap(), &Rules::default()).unwrap();
        let outcome = [Outcome::Loss, Outcome::Draw, Outcome::Win][usize::try_from(field(" wdl ") / 2 + 1).unwrap()];
        (position, outcome, field(" dtz ").unsigned_abs() as usize)
    };
    fs::read_to_string(shared("chess/epd/tb-endgame.epd")).unwrap().lines().map(row).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn syzygy_agrees_with_every_row() {
    let tables = open(&shared("chess/syzygy"));
    for (position, outcome, plies) in syzygy_rows() {
        let distance = tables.to_restart(&position).unwrap();
        assert_eq!((tables.outcome(&position), distance.outcome()), (Some(outcome), outcome), "{position:?}");
        assert!((plies..=plies + 1).contains(&distance.plies()), "{position:?}");
    }
}

/// Making all the tables takes minutes. `FOUR_MAN_TABLES` may name a directory that has them; otherwise a few are made.
#[test]
#[ignore = "needs ../shared"]
fn own_tables_agree_with_gaviota_and_syzygy() {
    let (complete, few) = (std::env::var_os("FOUR_MAN_TABLES"), || generated(&["KPvK", "KBBvK", "KQvKR", "KRvKP"]));
    let few = complete.is_none().then(few);
    let tables = open(few.as_ref().map_or_else(|| Path::new(complete.as_ref().unwrap()), |few| few.path()));
    let mut answers = Vec::new();
    for row in fs::read_to_string(shared("chess/distance-to-mate.tsv")).unwrap().lines().skip(1) {
        let (fen, value) = row.split_once('\t').unwrap();
        let distance = tables.to_mate(&Chess::read(fen, &Rules::default()).unwrap());
        let value = value.replace("draw\t0", "draw").replace('\t', " ");
        answers.push(distance.inspect(|distance| assert_eq!(distance.to_string(), value, "{fen}")));
    }
    for (position, outcome, _) in syzygy_rows() {
        answers.push(
            tables.to_mate(&position).inspect(|distance| assert_eq!(distance.outcome(), outcome, "{position:?}")),
        );
    }
    let known = answers.iter().flatten().count();
    assert!(if complete.is_some() { known == answers.len() } else { known > 200 }, "{known} of {}", answers.len());
}
