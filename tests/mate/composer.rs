//! `mate --composer`, and USI's `go mate`.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use marid::engine::{Notation, Size};
use marid::internals::chess::Chess;
use marid::internals::game::{Game, Key};
use marid::internals::search::Control;
use marid::internals::search::mate::{self, Effort, MateAnswer, MateTask, Mating, Solution};
use marid::internals::shogi::{Diagram, Move, Role, Shogi};
use serde_json::{Value, json};

use super::{BruteForce, results};
use crate::common::{Gui, run, shared};

/// The tokin uncovers the lance, and six pieces can be dropped in its way, one after another.
const FUTILE: &str = "7l1/7pk/9/9/8+P/9/9/9/8L b 2r2b4g4s4n2l16p 1";
/// Mate in three: `1f5b+ 6a5b S*4b`, or the same on the other side.
const THREE: &str = "3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1";

fn examine<G: Mating>(position: G, plies: usize) -> MateAnswer<G> {
    let task = MateTask { is_for_composer: true, ..MateTask::new(position, position.mover()) };
    let effort = Effort { plies, shortening_nodes: 300_000, ..Effort::new(Size::megabytes(8)) };
    mate::solve(&task, &effort, &Control::new(None), &mut |_| {})
}

/// The manual's rule, tried on every move.
#[derive(Default)]
struct FutilityOracle(HashMap<(Key, usize), bool>);

impl FutilityOracle {
    /// With an odd number of plies the attacker is to move.
    fn mates_within(&mut self, position: &Shogi, plies: usize) -> bool {
        if let Some(&known) = self.0.get(&(position.key(), plies)) {
            return known;
        }
        let mut moves = position.legal_moves().into_iter().map(|mv| (mv, position.play(mv)));
        let mates = if plies % 2 == 1 {
            moves.any(|(_, child)| child.in_check() && self.mates_within(&child, plies - 1))
        } else {
            moves.all(|(mv, child)| {
                (plies > 0 && self.mates_within(&child, plies - 1)) || self.is_futile(position, mv, plies)
            })
        };
        self.0.insert((position.key(), plies), mates);
        mates
    }

    fn is_futile(&mut self, position: &Shogi, mv: Move, plies: usize) -> bool {
        let (defender, child, square) = (position.mover(), position.play(mv), mv.to());
        let taken = child.role_at(square).unwrap().unpromoted();
        let mut captures = child.legal_moves().into_iter().filter(|capture| capture.to() == square);
        position.role_at(square).is_none()
            && taken != Role::King
            && captures.any(|capture| {
                let mut diagram = child.play(capture).to_diagram();
                let mut alone = Diagram { mover: defender, ..Diagram::default() };
                for index in [square.index(), position.king(defender).unwrap().index()] {
                    alone.squares[index] = diagram.squares[index];
                }
                diagram.hands[!defender][taken as usize] -= 1;
                diagram.hands[defender][taken as usize] += 1;
                alone.validate().unwrap().in_check() && self.mates_within(&diagram.validate().unwrap(), plies)
            })
    }
}

/// A few pieces, most of which slide, against a king with a pawn and a gold in hand.
fn sparse_position(rng: &mut fastrand::Rng) -> Option<Shogi> {
    use marid::engine::Side::{First, Second};
    let mut diagram = Diagram::default();
    let attackers =
        [Role::Dragon, Role::Rook, Role::Horse, Role::Lance, Role::Gold, Role::Silver].map(|role| (First, role));
    for piece in attackers.into_iter().chain([(Second, Role::Silver), (Second, Role::Pawn)]) {
        diagram.squares[9 * rng.usize(..6) + rng.usize(..6)] = Some(piece).filter(|_| rng.usize(..3) > 0);
    }
    diagram.squares[9 * rng.usize(..2) + rng.usize(..2)] = Some((Second, Role::King));
    (diagram.hands[Second][Role::Pawn as usize], diagram.hands[Second][Role::Gold as usize]) = (2, 1);
    diagram.validate().ok()
}

#[test]
fn lengths_agree_with_brute_force_under_the_rule_of_futile_interpositions() {
    let (mut rng, mut shorter, mut proved, mut mates) = (fastrand::Rng::with_seed(6), 0, 0, 0);
    for position in (0..300).filter_map(|_| sparse_position(&mut rng)) {
        let (mut oracle, sfen) = (FutilityOracle::default(), position.write(Notation::Native));
        let least = [1, 3, 5].into_iter().find(|&plies| oracle.mates_within(&position, plies));
        let MateAnswer { solution, composer } = examine(position, 5);
        let (Solution::Mate(line), Some(least)) = (&solution, least) else {
            assert!(least.is_none() && !matches!(solution, Solution::Mate(_)), "{sfen}");
            continue;
        };
        let end = line.iter().fold(position, |position, &mv| position.play(mv));
        assert!(oracle.mates_within(&end, 0) && line.len() >= least, "{sfen}");
        assert_eq!(composer.unwrap().is_shortest, line.len() == least, "{sfen}");
        shorter += usize::from(!BruteForce { checks_only: true, known: HashMap::new() }.mates_within(&position, least));
        (proved, mates) = (proved + usize::from(line.len() == least), mates + 1);
    }
    assert!(shorter >= 5 && proved * 10 >= mates * 9, "{shorter} shorter and {proved} proved, of {mates}");
}

#[test]
fn chess_cooks_agree_with_brute_force() {
    let (mut rng, mut cooked) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..40 {
        let next = |position: &Chess| rng.choice(position.legal_moves().to_vec()).map(|mv| position.play(mv));
        for position in std::iter::successors(Some(Chess::start()), next).take(160).step_by(9) {
            let MateAnswer { solution: Solution::Mate(line), composer } = examine(position, 3) else { continue };
            let mut oracle = BruteForce { checks_only: false, known: HashMap::new() };
            let keys = position.legal_moves().into_iter().filter(|&mv| oracle.mates_within(&position.play(mv), 2));
            let cooks = composer.unwrap().cooks.into_iter().filter(|cook| cook.ply == 0).map(|cook| cook.moves[0]);
            let found: BTreeSet<_> = cooks.chain([line[0]]).map(Chess::encode).collect();
            assert_eq!(found, keys.map(Chess::encode).collect(), "{}", position.write(Notation::Native));
            cooked += usize::from(found.len() > 1);
        }
    }
    assert!(cooked >= 5, "only {cooked} were cooked");
}

fn examined(name: &str, text: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name).display().to_string();
    fs::write(&path, text).unwrap();
    results(&[&path, "--composer", "--nodes", "1000000", "--set", "Hash=8"]).remove(0)
}

#[test]
fn the_report_has_the_length_the_hand_and_the_other_solutions() {
    let row = examined("a.sfen", FUTILE);
    assert_eq!(
        (&row["mate"], &row["composer"]["shortest"], &row["composer"]["left_in_hand"]),
        (&json!(1), &json!(true), &json!(""))
    );
    assert_eq!(examined("a.sfen", THREE)["composer"]["remarks"][1], "no other solution");
    let row = examined("a.sfen", "7lk/7p1/9/9/9/9/9/9/9 b L 1");
    assert_eq!(row["composer"]["other_solutions"][0]["kind"], "minor dual", "{row}");
    let row = examined("a.sfen", "8k/9/7G1/9/9/9/9/9/9 b G2P 1");
    assert_eq!((&row["mate"], &row["composer"]["left_in_hand"]), (&json!(1), &json!("2P")));
    let cooks = row["composer"]["other_solutions"].as_array().unwrap();
    assert!(cooks.iter().any(|cook| cook["ply"] == 1 && cook["kind"] == "cook" && cook["pv"][0] == "P*1b"), "{row}");
    // Morphy's problem has one key.
    let row = examined("a.epd", "kbK5/pp6/1P6/8/8/8/8/R7 w - - bm #2;");
    assert_eq!(row["composer"]["remarks"], json!(["mate in 3 plies, proved the shortest", "no other solution"]));
    let row = examined("a.epd", "kbK5/pp6/1P6/8/8/8/8/R7 w - - bm #2; pv Rxa7+;");
    assert_eq!(row["composer"]["remarks"][2], "the given solution is wrong at ply 1: Rxa7+ is refuted by Bxa7");
}

/// A problem with a solution, as a KIF.
fn kif(sfen: &str, moves: &str) -> String {
    let file = tempfile::Builder::new().suffix(".sfen").tempfile().unwrap();
    fs::write(&file, format!("{sfen} moves {moves}")).unwrap();
    run(&["convert", file.path().to_str().unwrap(), "--to", "kif"]).stdout
}

#[test]
fn a_records_own_solution_is_judged() {
    for (sfen, moves, remark) in [
        (THREE, "1f5b+ 4a5b S*4b", "is correct"),
        (THREE, "1f5b+ 6a5b S*6b", "is correct"),
        (FUTILE, "1e2d", "is correct"),
        (THREE, "1f5b+ 4a5b", "stops before the mate"),
        (THREE, "1f2e", "is wrong at ply 1: ２五角 is not a check"),
        ("8k/9/7G1/9/9/9/9/9/9 b L 1", "L*1c 1a2a", "is wrong at ply 1: １三香 is refuted by ２一玉"),
        (FUTILE, "1e2d P*1h 1i1h", "is wrong at ply 2: １八歩 is a futile interposition"),
        ("8k/9/7G1/9/9/9/9/9/9 b GP 1", "P*1b 1a2a G*2b", "is wrong at ply 1: １二歩 mates later than １二金打"),
        ("9/8k/9/8P/9/9/9/9/9 b 3GS 1", "S*1c 1b1a G*1b", "is wrong at ply 2: １一玉 is mated sooner than ２三玉"),
    ] {
        let row = examined("a.kifu", &kif(sfen, moves));
        let last = row["composer"]["remarks"].as_array().unwrap().last().unwrap().as_str().unwrap();
        assert!(last.starts_with(&format!("the given solution {remark}")), "{moves}: {row}");
        assert_eq!(row["solved"], remark == "is correct");
    }
}

#[test]
fn the_solution_is_written_as_a_record_that_is_then_judged_correct() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let solve = |problem: &str, out: &str| {
        fs::write(path("problem"), problem).unwrap();
        run(&["mate", &path("problem"), "--composer", "--nodes", "1000000", "--out", &path(out)])
    };
    for (problem, out) in [(FUTILE, "a.kif"), (THREE, "a.ki2"), (THREE, "a.csa")] {
        assert!(solve(problem, out).stdout.contains(", proved the shortest"));
        let rows = results(&[&path(out), "--composer", "--nodes", "1000000"]);
        assert_eq!(rows[0]["composer"]["given_solution"], "correct", "{out}");
    }
    assert_eq!(solve(THREE, "a.pgn").status, Some(2));
    solve("k7/8/1K6/8/8/8/7R/6R1 w - - bm #1;", "a.pgn");
    let pgn = fs::read_to_string(path("a.pgn")).unwrap();
    assert!(
        pgn.contains("Rg8#") && pgn.contains("Rh8#") && pgn.contains("{ cook } )") && pgn.trim_end().ends_with("1-0"),
        "{pgn}"
    );
}

#[test]
fn go_mate_shows_its_mates_and_takes_the_defenders_turn() {
    let mut gui = Gui::speaking("usi");
    let said = gui.ask(format!("position sfen {THREE} moves 1f5b+\ngo mate infinite"), "checkmate");
    assert!(said.contains(" score mate -2 ") && said.lines().last().unwrap().split(' ').count() == 3, "{said}");
    let said = gui.ask(format!("position sfen {THREE} moves S*5b\ngo mate infinite"), "checkmate");
    assert!(said.contains("info nodes ") && said.ends_with("checkmate nomate"), "{said}");
    assert!(gui.ask(format!("position sfen {FUTILE}\ngo mate infinite"), "checkmate").contains(" score mate 13 "));

    let said = gui.ask("setoption name MateComposer value true\ngo mate infinite", "checkmate");
    assert!(
        said.contains("info string mate in 1 ply, proved the shortest") && said.ends_with("checkmate 1e2d"),
        "{said}"
    );
    let two_kings = THREE.replace("/9 b", "/K8 b");
    assert!(
        gui.ask(format!("position sfen {two_kings} moves 1f5b+\ngo mate infinite"), "checkmate").contains("mate -2")
    );
}

#[test]
fn go_mate_shows_its_progress_until_it_is_stopped() {
    let mut gui = Gui::speaking("usi");
    let said = gui.ask(format!("position sfen {}\ngo mate infinite", super::LONGEST_PROBLEM), "info nodes ");
    assert!(!said.contains("checkmate"), "{said}");
    gui.ask("stop", "checkmate");
}

#[test]
#[ignore = "needs ../shared"]
fn a_real_records_solution_is_correct() {
    let path = shared("shogi/records/kifu-for-js/kif/taichitsume.kif");
    let row = results(&[path.to_str().unwrap(), "--composer", "--nodes", "1000000"]).remove(0);
    assert_eq!((&row["mate"], &row["composer"]["given_solution"]), (&json!(7), &json!("correct")));
}
