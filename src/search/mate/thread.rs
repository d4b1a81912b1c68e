//! The solver in ordinary play: on a thread of its own, it looks for a mate at the root and for one against the move
//! that the search is about to choose. The search meets what it finds as the results of the root's children.

use std::collections::HashMap;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Effort, Mating, Solution, prove};
use crate::game::{Game, Key, Line, Outcome};
use crate::options::{Setting, Size};
use crate::search::{Control, STACK_BYTES};

/// Whether there is a [`MateThread`].
pub const MATE_THREAD: Setting<bool> = Setting::switch(
    "MateThread",
    false,
    "Let the mate solver check the position and the chosen move, on one thread more than `Threads`.",
);

const MEMORY: Size = Size::megabytes(16);
/// The nodes for a first try at a position. Each further try has [`GROWTH`] times as many.
const FIRST_NODES: u64 = 10_000;
const GROWTH: u64 = 3;
/// The nodes for the next try at a position that needs none.
const SETTLED: u64 = u64::MAX;
/// With nothing to do, it looks so often whether the search has changed its mind.
const IDLE_WAIT: Duration = Duration::from_millis(1);

/// What the solver and the search tell each other.
#[derive(Debug)]
pub struct MateThread<G: Game> {
    /// The position after the move that the search last took for the best.
    watched: Mutex<Option<G>>,
    /// The line to mate from each child of the root that has one. Its mover mates if the length is odd.
    mates: Mutex<HashMap<Key, Vec<G::Move>>>,
}

impl<G: Game> Default for MateThread<G> {
    fn default() -> Self {
        Self { watched: Mutex::default(), mates: Mutex::default() }
    }
}

impl<G: Mating> MateThread<G> {
    /// Runs a search of `game` with the solver at work beside it, if a thread can be had.
    pub fn beside<T>(&self, game: &Line<G>, search: impl FnOnce() -> T) -> T {
        let control = Control::new(None);
        thread::scope(|scope| {
            let solver =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.run(game, &control));
            let result = search();
            control.stop();
            solver.iter().for_each(|solver| solver.thread().unpark());
            result
        })
    }

    /// Tries whichever of the root and the watched position has had fewer nodes, until it is stopped.
    fn run(&self, game: &Line<G>, control: &Control) {
        let (root, mut node_limits) = (*game.position(), HashMap::new());
        while !control.is_stopped() {
            let node_limit = |position: &G| node_limits.get(&position.key()).copied().unwrap_or(FIRST_NODES);
            let position = self.watched.lock().filter(|child| node_limit(child) < node_limit(&root)).unwrap_or(root);
            let nodes = node_limit(&position);
            if nodes == SETTLED {
                thread::park_timeout(IDLE_WAIT);
                continue;
            }
            let effort = Effort { nodes: control.nodes().saturating_add(nodes), ..Effort::new(MEMORY) };
            let solution = prove(&position, &effort, control);
            let next = if control.nodes() < effort.nodes { SETTLED } else { nodes.saturating_mul(GROWTH) };
            node_limits.insert(position.key(), next);
            if let Solution::Mate(moves) = solution {
                self.publish(game, &position, moves);
            }
        }
    }

    /// Tells the search of a mate from the root or from a child of it.
    fn publish(&self, game: &Line<G>, position: &G, mut moves: Vec<G::Move>) {
        let root = game.position();
        let first = if position.key() == root.key() {
            Some(moves.remove(0))
        } else {
            root.legal_moves().into_iter().find(|&mv| root.play(mv).key() == position.key())
        };
        if let Some(first) =
            first.filter(|&first| stands_in_game(game.clone(), std::iter::once(first).chain(moves.clone())))
        {
            let mut mates = self.mates.lock();
            let known = mates.entry(root.play(first).key()).or_insert_with(|| moves.clone());
            if moves.len() < known.len() {
                *known = moves;
            }
        }
    }

    /// The line to mate from a child of the root, if one is proved. The solver turns to a child that `is_best`.
    pub(in crate::search) fn probe(&self, child: &G, is_best: bool) -> Option<Vec<G::Move>> {
        if is_best {
            *self.watched.lock() = Some(*child);
        }
        self.mates.lock().get(&child.key()).cloned()
    }
}

/// Whether a line to mate stands in a real game, of whose past and move limit the solver knows nothing. One that goes
/// back to an earlier position could be followed round and round, as a proof need not be the shortest.
fn stands_in_game<G: Game>(mut game: Line<G>, mut moves: impl Iterator<Item = G::Move>) -> bool {
    let is_new = |mv| {
        let goes_on = game.ending().is_none();
        game.play(mv);
        goes_on && game.past().iter().all(|(earlier, _)| earlier.key() != game.position().key())
    };
    moves.all(is_new) && game.ending().is_some_and(|ending| ending.outcome == Outcome::Loss)
}
