//! The mate solver: depth-first proof-number search (df-pn), generic over the game.
//!
//! `prover` runs the search, over the `frontier` of each position's moves, and keeps each `finding` in a `table`.
//! `answer` shortens a proof and reads the line out of it.

mod answer;
mod assist;
mod finding;
mod frontier;
mod hand;
mod path;
mod prover;
mod table;

pub use assist::assist;
pub use hand::Hand;

use super::Control;
use crate::game::{Game, Key, MoveClass, Ply, Side};
use crate::options::Size;

/// No longer mate is looked for. The longest problem known has 1,525 plies.
pub const MAX_PLIES: Ply = 3999;

/// A game that has mate problems. One without pieces in hand needs only the first two methods.
pub trait Mating: Game {
    /// Visits the moves that a problem allows the attacker.
    fn attacks(&self, visit: impl FnMut(Self::Move));
    /// A move that mates at once, whenever there is one.
    fn mating_move(&self) -> Option<Self::Move>;

    /// A key of all but the hands.
    fn board_key(&self) -> Key {
        self.key()
    }

    /// What a side holds. More in hand never harms its owner, and is always less for the other side.
    fn hand(&self, _side: Side) -> Hand {
        Hand::EMPTY
    }

    /// Whether a piece in hand could be of use to the mover at once.
    fn has_use_for_hand(&self) -> bool {
        false
    }

    /// Whether a move is so like the one visited just before it that it can wait until that one has failed.
    fn can_wait(&self, _mv: Self::Move, _earlier: Self::Move) -> bool {
        false
    }

    /// Visits the defender's moves, like ones together.
    fn defences(&self, visit: impl FnMut(Self::Move)) {
        self.generate(MoveClass::All, visit);
    }

    /// How unpromising a move looks, from 0 up.
    fn reluctance(&self, _mv: Self::Move) -> u32 {
        0
    }
}

/// What the solver may spend, besides the time that its [`Control`] allows.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The longest mate that is wanted.
    pub plies: Ply,
    /// How many threads work.
    pub threads: usize,
    /// The size that the table may grow to.
    pub memory: Size,
    /// The nodes in all.
    pub nodes: u64,
    /// How many of them may go to shortening a mate once it is found.
    pub shortening_nodes: u64,
}

impl Effort {
    /// One thread and a table of `memory`, with no other limit.
    pub fn new(memory: Size) -> Self {
        Self { plies: MAX_PLIES, threads: 1, memory, nodes: u64::MAX, shortening_nodes: u64::MAX }
    }
}

/// The answer to a mate problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Solution<M> {
    /// A forced mate: the shortest, against the longest defence, unless the effort ran out before that was settled.
    Mate(Vec<M>),
    /// No series of the attacker's moves forces mate.
    NoMate,
    /// The effort ran out, or there is no mate within its plies.
    Unknown,
}

/// Looks for a mate by the side to move. As in composed problems, counting rules and the game's past play no part,
/// and the attacker gains nothing by repeating.
pub fn prove<G: Mating>(position: &G, effort: &Effort, control: &Control) -> Solution<G::Move> {
    answer::find(position, effort, control)
}
