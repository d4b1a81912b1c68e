//! The mate solver: depth-first proof-number search (df-pn), generic over the game.
//!
//! `prover` runs the search, over the `frontier` of each position's moves, and keeps each `finding` in a `table`. A
//! move not yet searched gets a `glance`, which goes by the game's advice (`mating`) and by `precedents`. `answer`
//! shortens a proof and reads the line out of it. `assist` and `lookout` serve the ordinary search.

mod answer;
mod assist;
mod frontier;
mod hand;
mod leaf;
mod mating;
mod path;
mod proof;
mod prover;
mod table;
mod thread;
mod winner_history;

pub use assist::assist;
pub use hand::Hand;
pub use mating::{MateKey, MateMove, Mating, ProofNumber, REPLY};
pub use thread::{MATE_THREAD, MateThread};

use super::Control;
use crate::game::Ply;
use crate::options::Size;

/// No longer mate is looked for. The longest problem known has 1,525 plies.
pub const MAX_PLIES: Ply = 3999;

/// What the solver may spend, besides the time that its [`Control`] allows.
#[derive(Clone, Copy, Debug)]
pub struct Effort {
    /// The longest mate that is wanted.
    pub plies: Ply,
    /// How many threads work.
    pub threads: usize,
    /// The size that the table may grow to.
    pub memory: Size,
    /// It stops when its [`Control`] has counted so many nodes.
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
