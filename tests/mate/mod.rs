//! The mate solver, against brute force and on problem sets.

mod composer;
mod shogi_checks;

use std::collections::HashMap;
use std::fs;

use marid::engine::{Notation, Outcome, Side, Size};
use marid::internals::chess::Chess;
use marid::internals::game::{Game, Key};
use marid::internals::search::Control;
use marid::internals::search::mate::{self, Effort, Mating, Solution};
use marid::internals::shogi::{Diagram, Role, Shogi};
use serde_json::Value;

use crate::common::{Gui, run, shared};

/// Shogi Musou 75: 225 plies, in which a horse goes to and fro and the same boards keep returning.
const LONG_PROBLEM: &str = "1pg2p1l1/3gG1n2/6S2/1Sbp5/2p2s2L/1l2P1+p2/LR4+R2/k6P1/2+p+s1G1+p1 b B6P3n3p 1";
/// Shogi Zukou 100: 611 plies.
const LONGEST_PROBLEM: &str = "g3p3+r/3lPG3/1s4ppp/1l1B4P/L2b1kPl1/3+p3+R+p/3+p2+s1S/+NP+p1gS3/1g+p2P3 b 4P3n 1";
/// One move before that: 8a9a.
const BEFORE_LONGEST: &str = "1g2p3+r/3lPG3/1s4ppp/1l1B4P/L2b1kPl1/3+p3+R+p/3+p2+s1S/+NP+p1gS3/1g+p2P3 w 4P3n 1";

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

/// The plies of the shortest mate by checks, by working back through the nearest positions, and whether those are all
/// that can be reached.
fn shortest_mate(start: &Shogi) -> (Option<usize>, bool) {
    let (mut positions, mut numbers, mut children) = (vec![*start], HashMap::from([(start.key(), 0)]), Vec::new());
    while let Some(&position) = positions.get(children.len()).filter(|_| positions.len() < 4000) {
        let moves = position.legal_moves().into_iter().map(|mv| position.play(mv));
        let allowed = moves.filter(|child| child.mover() == start.mover() || child.in_check());
        let number = |child: Shogi| {
            *numbers.entry(child.key()).or_insert_with(|| {
                positions.push(child);
                positions.len() - 1
            })
        };
        children.push(allowed.map(number).collect::<Vec<_>>());
    }
    let mut is_won = vec![false; positions.len()];
    let mut plies = 0;
    loop {
        let wins = |(position, children): (&Shogi, &Vec<usize>)| {
            let mut results = children.iter().map(|&child| is_won[child]);
            if position.mover() == start.mover() { results.any(|won| won) } else { results.all(|won| won) }
        };
        let mut next: Vec<_> = positions.iter().zip(&children).map(wins).collect();
        next.resize(positions.len(), false);
        if next[0] || next == is_won {
            return (next[0].then_some(plies), children.len() == positions.len());
        }
        (is_won, plies) = (next, plies + 1);
    }
}

/// A few pieces chase a bare king, so that nearly every line can repeat.
#[test]
fn answers_hold_where_positions_repeat() {
    let (mut rng, mut long_mates, mut escapes) = (fastrand::Rng::with_seed(5), 0, 0);
    for _ in 0..800 {
        let mut diagram = Diagram::default();
        let attackers =
            [Role::Dragon, Role::Horse, Role::Gold, Role::Silver, Role::Gold].map(|role| (Side::First, role));
        for piece in attackers {
            diagram.squares[9 * rng.usize(..5) + rng.usize(..5)] = Some(piece).filter(|_| rng.usize(..5) > 1);
        }
        diagram.squares[9 * rng.usize(..3) + rng.usize(..3)] = Some((Side::Second, Role::King));
        let Ok(position) = diagram.validate() else { continue };
        let (plies, is_whole) = shortest_mate(&position);
        if plies.is_none() && !is_whole {
            continue;
        }
        let memory = [Size::megabytes(8), Size::LEAST][rng.usize(..2)];
        let found = match prove(&position, Effort { threads: 1 + rng.usize(..2), ..Effort::new(memory) }) {
            Solution::Mate(line) => Some(Some(line.len())),
            Solution::NoMate => Some(None),
            Solution::Unknown => None,
        };
        let is_shorter = !is_whole && found.flatten().is_some_and(|found| Some(found) < plies);
        assert!(found == Some(plies) || is_shorter, "{}", position.write(Notation::Native));
        long_mates += usize::from(plies >= Some(5));
        escapes += usize::from(plies.is_none());
    }
    assert!(long_mates >= 5 && escapes >= 50, "only {long_mates} long mates and {escapes} escapes");
}

#[test]
fn a_long_proof_survives_threads_and_a_table_far_too_small() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, LONG_PROBLEM).unwrap();
    for threads in ["Threads=1", "Threads=3"] {
        let path = file.path().to_str().unwrap();
        let rows = results(&[path, "--first", "--nodes", "50000000", "--set", "Hash=1", "--set", threads]);
        assert!(replay(&rows[0]) > 100);
    }
}

#[test]
fn the_mate_thread_tells_the_search_of_mates_for_and_against() {
    let mut gui = Gui::speaking("usi");
    gui.send("setoption name MateThread value true");
    for (sfen, moves, score) in [(LONGEST_PROBLEM, "", "mate "), (BEFORE_LONGEST, " searchmoves 8a9a", "mate -")] {
        gui.send(format!("position sfen {sfen}\ngo infinite{moves}"));
        let plies = loop {
            let line = gui.until("info").pop().unwrap();
            if let Some((_, rest)) = line.split_once(&format!("score {score}")) {
                break rest.split(' ').next().unwrap().parse::<i32>().unwrap();
            }
        };
        assert!(plies > 128, "a mate in {plies} is within the search's own reach");
        gui.ask("stop", "bestmove");
    }
}

#[test]
fn positions_left_open_by_a_long_proof_do_not_upset_its_shortening() {
    let (mut rng, mut shortened) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..60 {
        let next = |position: &Shogi| rng.choice(position.legal_moves().to_vec()).map(|mv| position.play(mv));
        let mut game = std::iter::successors(Some(Shogi::start()), next).take(300);
        let is_mate_in_three = |position: &Shogi| {
            let mut oracle = BruteForce { checks_only: true, known: HashMap::new() };
            position.mating_move().is_none() && oracle.mates_within(position, 3)
        };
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
