//! `marid tables`, and the tables against other people's.

mod play;

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use marid::engine::{Notation, Options, Outcome, Side};
use marid::internals::chess::{Chess, Rules};
use marid::internals::draughts::{self, Draughts};
use marid::internals::endgame::{Distance, Layout, Retrograde, TABLEBASE_PATH, TablebaseProber, Tablebases, Tabled};
use marid::internals::game::{Game, Line};
use shakmaty::{Bitboard, Role};

use crate::common::{Finished, run, shared};

const ROOK_ENDING: &str = "8/8/8/8/8/2k5/1R6/K7 w - - 0 1";
/// Where Debian's `gaviotatb` puts the three-man tables, once in each of the four packings.
const GAVIOTA: &str = "/usr/share/gaviotatb";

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

fn flipped(whole: &[u8], at: usize) -> Vec<u8> {
    [&whole[..at], &[whole[at] ^ 1 << (at % 8)], &whole[at + 1..]].concat()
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
    for unknown in ["4k3/8/8/8/8/8/8/4K2R b K - 0 1", "4k3/8/8/8/8/8/8/4K2Q w - - 0 1"] {
        assert_eq!(tables(directory.path(), &["probe", "--position", unknown]).status, Some(1));
    }
}

#[test]
fn any_damage_is_noticed_and_mended_by_generating_again() {
    let directory = generated(&["KRvK", "KQvK"]);
    let file = directory.path().join("KRvK.mtb");
    let (whole, value) = (fs::read(&file).unwrap(), probe(directory.path(), ROOK_ENDING));
    let cut = [0, 9, 40, whole.len() - 1].map(|length| whole[..length].to_vec());
    let renamed = fs::read(directory.path().join("KQvK.mtb")).unwrap();
    let changed = [0, 8, 12, 30, whole.len() / 2, whole.len() - 1].map(|at| flipped(&whole, at));
    for damaged in changed.into_iter().chain(cut).chain([renamed]) {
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
    for call in [
        &["KXvK"][..],
        &["KvK", "KQvK"],
        &["KvK", "--game=chess"],
        &["MvMMMMMMM"],
        &["KQQQQvKQQQ"],
        &["--men", "2"],
        &["--men", "99"],
        &[],
        &["KQK", "--game=shogi"],
    ] {
        assert_eq!(tables(directory.path(), &[&["generate"], call].concat()).status, Some(2), "{call:?}");
    }
    let huge = tables(directory.path(), &["generate", "KQRBvKRN"]);
    assert!(huge.status == Some(1) && huge.stderr.contains("too large"), "{huge:?}");
    assert_eq!(directory.path().read_dir().unwrap().count(), 0);
}

/// Retrograde analysis is right if stepping back is the exact inverse of moving. That can be sampled for tables that
/// are too large to make here: each move is stepped back once, from the indices of the position after it.
fn assert_moves_are_stepped_back<G: Retrograde>(name: &str, may_have_twins: impl Fn(&G) -> bool) {
    let (mut rng, material) = (fastrand::Rng::with_seed(5), name.parse().unwrap());
    let layout = G::layout(material);
    let children = |position: &G| -> Vec<usize> {
        let children = position.legal_moves().into_iter().map(|mv| position.play(mv));
        children.filter(|child| child.material() == Some(material)).map(|child| layout.index(&child).unwrap()).collect()
    };
    let parents = |index| {
        let mut found = Vec::new();
        layout.predecessors(index, |parent| found.push(parent));
        found
    };
    for index in (0..2000).map(|_| rng.u64(..layout.entries()) as usize) {
        let Some(position) = layout.used(index) else { continue };
        let (fen, mut reached) = (position.write(Notation::Native), children(&position));
        assert_eq!(position.conversions(|_| ()), reached.len(), "{fen}");
        for parent in parents(index).into_iter().filter_map(|parent| layout.position(parent)) {
            assert!(children(&parent).is_empty() || children(&parent).contains(&index), "{fen}");
        }
        let moves = reached.len();
        reached.sort_unstable();
        reached.dedup();
        let visits = reached.into_iter().flat_map(parents).filter(|&parent| parent == index).count();
        assert!(visits == moves || may_have_twins(&position), "{fen}");
    }
}

#[test]
fn chess_predecessors_are_the_inverse_of_moves() {
    // Twins need both kings on a long diagonal, after the move if not before it. Whole tables show that they are right.
    let has_twin = |position: &Chess| {
        let kings = position.all(Role::King);
        let diagonals = [0x8040_2010_0804_0201, 0x0102_0408_1020_4080];
        position.all(Role::Pawn).is_empty() && diagonals.into_iter().any(|line| kings.is_subset(Bitboard(line)))
    };
    let leads_to_twin = |position: &Chess| position.legal_moves().into_iter().any(|mv| has_twin(&position.play(mv)));
    for name in ["KPvKP", "KPPvKP", "KRPvKR", "KBBvKN", "KQvKQ", "KNNNvK", "KRPvKRP", "KPPvKPP"] {
        assert_moves_are_stepped_back::<Chess>(name, leads_to_twin);
    }
}

#[test]
fn draughts_predecessors_are_the_inverse_of_moves() {
    for name in ["MvM", "KMvKM", "KMMvKM", "MMMvKK", "KKKMvM", "KMMvKMM"] {
        assert_moves_are_stepped_back::<Draughts>(name, |_| false);
    }
}

#[test]
fn draughts_tables_have_the_known_counts_and_print_the_best_line() {
    let directory = generated(&["mm-m"]);
    let stats = tables(directory.path(), &["stats"]).stdout;
    assert!(
        stats.contains("MMvM, White to move: 28464 wins, 13754 draws, 572 losses; longest win 12 moves"),
        "{stats}"
    );
    assert!(stats.contains("MMvM, Black to move: 3343 wins, 19298 draws, 20149 losses"), "{stats}");
    let verified = tables(directory.path(), &["verify"]);
    assert_eq!((verified.status, verified.stdout.matches(" ok").count()), (Some(0), 9), "{verified:?}");

    let output = tables(directory.path(), &["probe", "--line", "--position", "W:W21:B3,4"]).stdout;
    let (line, value) = output.trim().split_once('\n').unwrap();
    let end =
        line.split(' ').fold(draughts("W:W21:B3,4"), |position, mv| position.play(position.read_move(mv).unwrap()));
    assert_eq!((value, line.split(' ').count(), end.count_moves()), ("win 33", 33, 0));
    assert_eq!(["W:W:B3", "B:W:B3", "W:WK1:BK3"].map(|fen| probe(directory.path(), fen)), ["loss 0", "win 1", "draw"]);
}

fn draughts(fen: &str) -> Draughts {
    Draughts::read(fen, &draughts::Rules::default()).unwrap()
}

fn open<G: Tabled>(directory: &Path) -> Tablebases<G> {
    let mut options = Options::new(G::TABLE_OPTIONS.iter().copied());
    options.set("TablebasePath", directory.to_str().unwrap()).unwrap();
    Tablebases::open(&options, TABLEBASE_PATH.spec).unwrap()
}

#[test]
fn a_hurried_guide_reads_only_the_value_of_each_move() {
    let directory = generated(&["KRvK"]);
    let tables = Arc::new(open::<Chess>(directory.path()));
    let line =
        Line::new(Chess::read(&ROOK_ENDING.replace(" 0 1", " 90 1"), &Rules::default()).unwrap(), Rules::default());
    let all = line.position().legal_moves().to_vec();
    let readings = |is_hurried: bool| {
        let (mut prober, mut moves) = (TablebaseProber::new(Arc::clone(&tables)), all.clone());
        prober.rank_root_moves(&line, &mut moves, 1, false, || is_hurried);
        assert!(moves.len() < all.len());
        prober.hits() as usize
    };
    assert!(readings(true) <= 2 * all.len() && readings(false) > 2 * all.len());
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
    let tables = open::<Chess>(&shared("chess/syzygy"));
    for (position, outcome, plies) in syzygy_rows() {
        let distance = tables.dtz(&position).unwrap();
        assert_eq!((tables.wdl(&position), distance.outcome()), (Some(outcome), outcome), "{position:?}");
        assert!((plies..=plies + 1).contains(&distance.plies()), "{position:?}");
    }
}

/// Making all the tables takes minutes. `FOUR_MAN_TABLES` may name a directory that has them; otherwise a few are made.
#[test]
#[ignore = "needs ../shared"]
fn own_tables_agree_with_gaviota_and_syzygy() {
    let (complete, few) = (std::env::var_os("FOUR_MAN_TABLES"), || generated(&["KPvK", "KBBvK", "KQvKR", "KRvKP"]));
    let few = complete.is_none().then(few);
    let tables = open::<Chess>(few.as_ref().map_or_else(|| Path::new(complete.as_ref().unwrap()), |few| few.path()));
    let mut answers = Vec::new();
    for row in fs::read_to_string(shared("chess/distance-to-mate.tsv")).unwrap().lines().skip(1) {
        let (fen, value) = row.split_once('\t').unwrap();
        let distance = tables.dtm(&Chess::read(fen, &Rules::default()).unwrap());
        let value = value.replace("draw\t0", "draw").replace('\t', " ");
        answers.push(distance.inspect(|distance| assert_eq!(distance.to_string(), value, "{fen}")));
    }
    for (position, outcome, _) in syzygy_rows() {
        answers.push(tables.dtm(&position).inspect(|distance| assert_eq!(distance.outcome(), outcome, "{position:?}")));
    }
    let known = answers.iter().flatten().count();
    assert!(if complete.is_some() { known == answers.len() } else { known > 200 }, "{known} of {}", answers.len());
}

#[test]
#[ignore = "needs ../shared"]
fn a_changed_byte_anywhere_in_a_syzygy_file_is_noticed() {
    let verified = tables(&shared("chess/syzygy"), &["verify"]);
    assert_eq!((verified.status, verified.stdout.matches(" ok").count()), (Some(0), 70), "{verified:?}");
    let (directory, position) = (tempfile::tempdir().unwrap(), Chess::read(ROOK_ENDING, &Rules::default()).unwrap());
    let whole = fs::read(shared("chess/syzygy/KRvK.rtbw")).unwrap();
    for at in 0..whole.len() {
        fs::write(directory.path().join("KRvK.rtbw"), flipped(&whole, at)).unwrap();
        let tables = open::<Chess>(directory.path());
        assert_eq!((tables.wdl(&position), tables.notices.take().len()), (None, 1), "{at}");
    }
    assert_eq!(tables(directory.path(), &["verify"]).status, Some(1));
}

#[test]
#[ignore = "needs Debian's gaviotatb"]
fn gaviota_agrees_with_every_three_man_entry() {
    let directory = generated(&["KPvK"]);
    let own = open::<Chess>(directory.path());
    for gaviota in ["gtb3", "gtb4"].map(|packing| open::<Chess>(&Path::new(GAVIOTA).join(packing))) {
        for layout in Chess::materials(3).into_iter().map(Chess::layout) {
            for position in (0..layout.entries() as usize).filter_map(|index| layout.position(index)) {
                assert_eq!(gaviota.dtm(&position), Some(own.dtm(&position).unwrap()), "{position:?}");
            }
        }
    }
    let refused = tables(&Path::new(GAVIOTA).join("gtb2"), &["probe", "--position", ROOK_ENDING]);
    assert!(refused.status == Some(1) && refused.stderr.contains(".gtb.cp4"), "{refused:?}");
}

#[test]
#[ignore = "needs Debian's gaviotatb"]
fn a_damaged_gaviota_file_gives_no_wrong_value() {
    let (directory, layout) = (tempfile::tempdir().unwrap(), Chess::layout("KQvK".parse().unwrap()));
    let positions: Vec<_> = (0..layout.entries() as usize).step_by(29).filter_map(|at| layout.position(at)).collect();
    let values = |tables: &Tablebases<Chess>| positions.iter().map(|position| tables.dtm(position)).collect::<Vec<_>>();
    for (packing, name) in [("gtb3", "kqk.gtb.cp3"), ("gtb4", "kqk.gtb.cp4")] {
        let (source, file) = (Path::new(GAVIOTA).join(packing), directory.path().join(name));
        let (right, whole) = (values(&open(&source)), fs::read(source.join(name)).unwrap());
        let places = (0..100).chain((100..whole.len()).step_by(23)).chain(whole.len() - 8..whole.len());
        for damaged in places.map(|at| flipped(&whole, at)).chain([0, 50, 5000].map(|length| whole[..length].to_vec()))
        {
            fs::write(&file, damaged).unwrap();
            let tables = open(directory.path());
            let read = values(&tables);
            assert!(read.iter().zip(&right).all(|(read, right)| read.is_none() || read == right));
            assert_eq!(tables.notices.take().len(), usize::from(read != right));
        }
        fs::remove_file(file).unwrap();
    }
}

/// No package has real files of more than three men, so python-chess reads made-up ones of every shape.
#[test]
#[ignore = "needs python-chess"]
fn gaviota_entries_are_found_where_python_chess_finds_them() {
    let directory = tempfile::tempdir().unwrap();
    let python = crate::common::python();
    let output = Command::new(python).arg("tests/tables/gaviota.py").arg(directory.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (tables, rows) = (open::<Chess>(directory.path()), String::from_utf8(output.stdout).unwrap());
    for (fen, plies) in rows.lines().map(|row| row.split_once('\t').unwrap()) {
        let distance = tables.dtm(&Chess::read(fen, &Rules::default()).unwrap()).unwrap();
        let sign = if matches!(distance, Distance::Win(_)) { 1 } else { -1 };
        assert_eq!((sign * distance.plies() as i64).to_string(), plies, "{fen}");
    }
    assert!(rows.lines().count() > 5000);
}

fn rows(path: &str) -> Vec<Vec<String>> {
    let text = fs::read_to_string(shared(path)).unwrap();
    text.lines().skip(1).map(|row| row.split('\t').map(str::to_owned).collect()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn draughts_tables_have_the_published_counts_and_longest_wins() {
    let directory = generated(&["--men", "4", "--game", "draughts"]);
    let stats = tables(directory.path(), &["stats"]).stdout;
    // The line for these white men and kings to move against these black ones, whichever army is named first.
    let figures = |[wm, wk, bm, bk]: [usize; 4]| {
        let [white, black] = [(wk, wm), (bk, bm)].map(|(kings, men)| "K".repeat(kings) + &"M".repeat(men));
        let names = [format!("{white}v{black}, White to move: "), format!("{black}v{white}, Black to move: ")];
        stats.lines().find_map(|line| names.iter().find_map(|name| line.strip_prefix(name))).unwrap()
    };
    for row in rows("draughts/endgame-counts.tsv") {
        let found = figures(std::array::from_fn(|column| row[column].parse().unwrap()));
        assert!(
            found.starts_with(&format!("{} wins, {} draws, {} losses;", row[5], row[6], row[7])),
            "{row:?}: {found}"
        );
    }
    let databases = open::<Draughts>(directory.path());
    let mut longest = HashMap::new();
    for row in rows("draughts/longest-wins.tsv") {
        let (position, plies) = (draughts(&row[0]), row[1].parse().unwrap());
        assert_eq!(databases.dtm(&position), Some(Distance::Win(plies)), "{row:?}");
        let counts = Side::BOTH.map(|side| draughts::Role::BOTH.map(|role| position.pieces(side, role).len()));
        // One material has two rows.
        longest.entry(counts).and_modify(|most: &mut usize| *most = plies.max(*most)).or_insert(plies);
    }
    for (counts, plies) in longest {
        let found = figures(counts.as_flattened().try_into().unwrap());
        assert!(found.contains(&format!("({plies} plies)")), "{counts:?}: {found}");
    }
    // So a count that starts on the way never spoils a win that the tables announce.
    for layout in ["KKvK", "KMvK", "KKKvK", "KKMvK", "KMMvK"].map(|name| Draughts::layout(name.parse().unwrap())) {
        let positions = (0..layout.entries() as usize).filter_map(|index| layout.position(index));
        for position in positions {
            assert!(ends_in_time(&databases, &position), "{}", position.write(Notation::Native));
        }
    }
}

/// Whether every quickest win outruns the counts, however it is resisted. That of the long diagonal may end on the way.
fn ends_in_time(databases: &Tablebases<Draughts>, position: &Draughts) -> bool {
    let distance = |position: &Draughts| databases.dtm(position).unwrap();
    let (own, left) = (distance(position), position.plies_left());
    let is_played = |child: &Draughts| own.outcome() == Outcome::Loss || distance(child).before() == own;
    let children = || position.legal_moves().into_iter().map(|mv| position.play(mv)).filter(is_played);
    own.plies() <= left || (left > 0 && children().all(|child| ends_in_time(databases, &child)))
}
