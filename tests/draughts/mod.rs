//! Draughts: its rules, Hub, PDN, the patterns, and the generic tools.

mod hub;
mod patterns;
mod pdn;
mod public;
mod rules;
mod tools;

use std::path::Path;

use fastrand::Rng;
use marid::internals::draughts::{Draughts, Rules};
use marid::internals::game::{Game, Line};

use crate::common::{self, Finished};

/// Starts whose random games have promotions, long captures by kings, and every way of drawing.
const STARTS: [&str; 6] = [
    "W:W31-50:B1-20",
    "B:W6,9,10,11,20,21,22,23,30,K31,33,37,41,42,43,44,46:BK17,K24",
    "W:WK31-50:BK1-20",
    "W:WK2,K4,K48,K50:B7,8,10,13,17,18,20,27,29,32,34,37,39",
    "W:WK47,K48,35:BK3",
    "B:WK47,K48,45:BK3,K4,6",
];

#[track_caller]
fn read(fen: &str) -> Draughts {
    Draughts::read(fen, &Rules::default()).expect("the position is sound")
}

/// Games of random moves, each played until the rules end it.
fn random_games(count: usize, rules: Rules) -> Vec<Line<Draughts>> {
    let mut rng = Rng::with_seed(8);
    let play = |start: &&str| {
        let mut line = Line::new(read(start), rules);
        while line.ending().is_none() {
            let moves = line.position().legal_moves();
            // Without care for the pieces, few games would last until a count runs out.
            let mut tries = std::iter::repeat_with(|| moves[rng.usize(..moves.len())]).take(start.len() % 4 + 1);
            let safe = tries.find(|&mv| !line.position().play(mv).must_capture());
            line.play(safe.unwrap_or_else(|| moves[rng.usize(..moves.len())]));
        }
        line
    };
    STARTS.iter().cycle().take(count).map(play).collect()
}

/// Runs a command in which `FILE` stands for a file with this name and these contents.
fn run_on(name: &str, contents: impl AsRef<[u8]>, arguments: &[&str]) -> Finished {
    let directory = tempfile::tempdir().expect("there is room");
    let path = directory.path().join(name);
    std::fs::write(&path, contents).expect("there is room");
    let arguments: Vec<String> = arguments.iter().map(|argument| argument.replace("FILE", &name_of(&path))).collect();
    common::run(&arguments.iter().map(String::as_str).collect::<Vec<_>>())
}

fn name_of(path: &Path) -> String {
    path.display().to_string()
}

/// The output of a command that has nothing to complain of.
#[track_caller]
fn clean(finished: Finished) -> String {
    assert_eq!((finished.status, finished.stderr.as_str()), (Some(0), ""), "{}", finished.stdout);
    finished.stdout
}
