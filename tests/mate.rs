//! The mate solver, against brute force and on problem sets.
#![allow(clippy::unwrap_used, reason = "a failure in a helper is a failure of its test")]

mod common;

use std::collections::HashMap;
use std::fs;

use common::{run, shared};
use marid::chess::Chess;
use marid::game::{Game, Key, Notation, Outcome};
use marid::options::Size;
use marid::search::Control;
use marid::search::mate::{self, Effort, Mating, Solution};
use marid::shogi::Shogi;
use serde_json::Value;

fn read<G: Game>(text: &str) -> G {
    G::read(text, &G::Rules::default()).unwrap()
}

fn prove<G: Mating>(position: &G, effort: Effort) -> Solution<G::Move> {
    mate::prove(position, &effort, &Control::new(None))
}

fn is_mate(position: &impl Game) -> bool {
    position.count_moves() == 0 && position.ending_without_moves().outcome == Outcome::Loss
}

/// Tries every move, knowing nothing of the solver's shortcuts.
struct BruteForce {
    checks_only: bool,
    known: HashMap<(Key, usize), bool>,
}

impl BruteForce {
    /// With an odd number of plies the attacker is to move.
    fn mates_within<G: Game>(&mut self, position: &G, plies: usize) -> bool {
        if let Some(&known) = self.known.get(&(position.key(), plies)) {
            return known;
        }
        let mut children = position.legal_moves().into_iter().map(|mv| position.play(mv));
        let mates = if plies % 2 == 1 {
            children.any(|child| (child.in_check() || !self.checks_only) && self.mates_within(&child, plies - 1))
        } else if plies == 0 || position.count_moves() == 0 {
            is_mate(position)
        } else {
            children.all(|child| self.mates_within(&child, plies - 1))
        };
        self.known.insert((position.key(), plies), mates);
        mates
    }

    /// Checks an answer for a mate within `plies`: each move of its line must be the best. Returns its length.
    fn check<G: Game>(&mut self, start: &G, solution: &Solution<G::Move>, plies: usize) -> usize {
        let text = start.write(Notation::Native);
        let Solution::Mate(line) = solution else {
            assert!(!self.mates_within(start, plies), "{text}");
            return 0;
        };
        let mut position = *start;
        for (left, &mv) in (1..=line.len()).rev().zip(line) {
            assert!(
                self.mates_within(&position, left) && (left < 3 || !self.mates_within(&position, left - 2)),
                "{text}"
            );
            position = position.play(mv);
        }
        assert!(is_mate(&position), "{text}");
        line.len()
    }
}

fn agrees_with_brute_force<G: Mating>(checks_only: bool, plies: usize, games: usize) {
    let (mut rng, mut longest) = (fastrand::Rng::with_seed(3), 0);
    for game in 0..games {
        let mut position = G::start();
        // Every other game has threads, and a table so small that garbage is collected.
        let effort =
            Effort { plies, threads: 1 + game % 2, ..Effort::new([Size::megabytes(8), Size::LEAST][game % 2]) };
        for ply in 0..160 {
            let Some(mv) = rng.choice(position.legal_moves().to_vec()) else { break };
            position = position.play(mv);
            if ply % 7 == 0 {
                let mut oracle = BruteForce { checks_only, known: HashMap::new() };
                longest += usize::from(oracle.check(&position, &prove(&position, effort), plies) == plies);
            }
        }
    }
    assert!(longest >= 5, "only {longest} mates had the full length");
}

#[test]
fn shogi_answers_agree_with_brute_force() {
    agrees_with_brute_force::<Shogi>(true, 5, 60);
}

#[test]
fn chess_answers_agree_with_brute_force() {
    agrees_with_brute_force::<Chess>(false, 3, 20);
}

#[test]
fn endless_checks_and_a_mate_by_a_dropped_pawn_are_no_mate() {
    for sfen in ["4k4/9/9/9/9/9/9/9/8+R b - 1", "7nk/9/7G1/9/9/9/9/9/9 b P 1", "4k4/9/9/9/9/9/9/9/9 b - 1"] {
        assert_eq!(prove(&read::<Shogi>(sfen), Effort::new(Size::megabytes(8))), Solution::NoMate, "{sfen}");
    }
}

#[test]
fn positions_left_open_by_a_long_proof_do_not_upset_its_shortening() {
    let (mut rng, mut shortened) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..60 {
        let next = |position: &Shogi| rng.choice(position.legal_moves().to_vec()).map(|mv| position.play(mv));
        let mut game = std::iter::successors(Some(Shogi::start()), next).take(300);
        let is_mate_in_three =
            |position: &Shogi| position.mate_in_one().is_none() && position.mate_in_three().is_some();
        if let Some(position) = game.find(is_mate_in_three) {
            let solution = prove(&position, Effort::new(Size::megabytes(8)));
            shortened += usize::from(
                BruteForce { checks_only: true, known: HashMap::new() }.check(&position, &solution, 3) == 3,
            );
        }
    }
    assert!(shortened >= 20, "only {shortened} games had a mate in three");
}

#[test]
fn running_out_of_effort_is_not_no_mate() {
    let position = read::<Shogi>("4k4/9/9/9/9/9/9/9/9 b 2R2B4G4S4N4L18P 1");
    assert_eq!(prove(&position, Effort { plies: 1, ..Effort::new(Size::LEAST) }), Solution::Unknown);
    assert_eq!(prove(&Chess::start(), Effort { nodes: 5000, ..Effort::new(Size::LEAST) }), Solution::Unknown);
}

fn results(arguments: &[&str]) -> Vec<Value> {
    let finished = run(&[&["mate", "--json"], arguments].concat());
    let report: Value = serde_json::from_str(&finished.stdout).unwrap_or_else(|_| panic!("{finished:?}"));
    report["results"].as_array().unwrap().clone()
}

#[test]
fn a_file_may_mix_games_and_state_lengths() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let problems = [
        ("4k4/9/4P4/9/9/9/9/9/9 b G 1", Some(1)),
        ("4k4/9/9/9/9/9/9/9/9 b P 1", None),
        ("7k/8/5K2/8/8/8/8/6R1 w - - bm #2;", Some(2)),
        ("7k/8/5K2/8/8/8/8/6R1 w - - bm #1;", None),
        ("7k/5K2/8/8/8/8/8/6R1 b - - bm #-1;", Some(-1)),
    ];
    fs::write(&file, problems.map(|(line, _)| line).join("\n")).unwrap();
    let rows = results(&[file.path().to_str().unwrap(), "--nodes", "100000"]);
    let found: Vec<_> = rows.iter().map(|row| (row["solved"].as_bool(), row["mate"].as_i64())).collect();
    assert_eq!(found, problems.map(|(_, mate)| (Some(mate.is_some()), mate)));
}

/// Replays a result's line, and returns its length.
fn replay(row: &Value) -> usize {
    let (mut position, line) = (read::<Shogi>(row["position"].as_str().unwrap()), row["pv"].as_array().unwrap());
    for (ply, mv) in line.iter().enumerate() {
        position = position.play(position.read_move(mv.as_str().unwrap()).unwrap());
        assert!(ply % 2 == 1 || position.in_check(), "{row}");
    }
    assert!(line.len() % 2 == 1 && is_mate(&position), "{row}");
    line.len()
}

#[test]
#[ignore = "needs ../shared"]
fn every_short_problem_is_solved_within_its_label() {
    for plies in [3, 7, 11] {
        let rows = results(&[shared(&format!("shogi/mate/mate{plies}.sfen")).to_str().unwrap(), "--nodes", "2000000"]);
        assert_eq!(rows.len(), 1000);
        rows.iter().for_each(|row| assert!(replay(row) <= plies, "{row}"));
    }
}
