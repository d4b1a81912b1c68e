//! A plain search for mate by consecutive checks, as shogi's mate problems ask.

use std::collections::HashMap;

use super::Solution;
use crate::game::{Game, Key, Outcome, Ply};
use crate::search::state::Stopped;
use crate::search::{Control, MAX_PLY};

const MOST_REMEMBERED: usize = 400_000;

/// Looks for a mate by the side to move, two plies deeper each time.
pub fn solve<G: Game>(position: &G, control: &Control) -> Solution<G::Move> {
    let mut solver = Solver { control, path: Vec::new(), mateless: HashMap::new(), was_cut_short: false };
    for plies in (1..MAX_PLY).step_by(2) {
        solver.was_cut_short = false;
        solver.mateless.clear();
        match solver.attack(position, plies) {
            Ok(Some(line)) => return Solution::Mate(line.into_iter().rev().collect()),
            Ok(None) if !solver.was_cut_short => return Solution::NoMate,
            Ok(None) => {}
            Err(Stopped) => break,
        }
    }
    Solution::Unknown
}

/// A mating line, last move first.
type Mate<G> = Result<Option<Vec<<G as Game>::Move>>, Stopped>;

struct Solver<'a> {
    control: &'a Control,
    /// The attacker's positions on the way here. Coming back to one gains nothing.
    path: Vec<Key>,
    /// For an attacker's position, the plies within which it was found not to mate.
    mateless: HashMap<Key, Ply>,
    was_cut_short: bool,
}

impl Solver<'_> {
    fn attack<G: Game>(&mut self, position: &G, plies: Ply) -> Mate<G> {
        let key = position.key();
        if self.path.contains(&key) || self.mateless.get(&key).is_some_and(|&tried| tried >= plies) {
            return Ok(None);
        }
        self.control.add_nodes(1);
        if self.control.must_stop() {
            return Err(Stopped);
        }
        self.path.push(key);
        let mate = self.shortest_mate(position, plies)?;
        self.path.pop();
        if mate.is_none() && self.mateless.len() < MOST_REMEMBERED {
            self.mateless.insert(key, plies);
        }
        Ok(mate)
    }

    fn shortest_mate<G: Game>(&mut self, position: &G, mut plies: Ply) -> Mate<G> {
        let mut shortest = None;
        for mv in position.legal_moves() {
            let child = position.play(mv);
            if child.in_check()
                && let Some(mut line) = self.defend(&child, plies - 1)?
            {
                line.push(mv);
                let Some(fewer) = line.len().checked_sub(2) else { return Ok(Some(line)) };
                (plies, shortest) = (fewer, Some(line));
            }
        }
        Ok(shortest)
    }

    fn defend<G: Game>(&mut self, position: &G, plies: Ply) -> Mate<G> {
        let (moves, mut longest) = (position.legal_moves(), Vec::new());
        if moves.is_empty() {
            return Ok((position.ending_without_moves().outcome == Outcome::Loss).then_some(longest));
        }
        if plies == 0 {
            self.was_cut_short = true;
            return Ok(None);
        }
        for mv in moves {
            let Some(mut line) = self.attack(&position.play(mv), plies - 1)? else { return Ok(None) };
            line.push(mv);
            longest = std::cmp::max_by_key(line, longest, Vec::len);
        }
        Ok(Some(longest))
    }
}
