//! The mate solver: depth-first proof-number search (df-pn), generic over the game.
//!
//! `prover` runs df-pn over the graph of `node`, with the numbers of `children` and `leaf`, and keeps each `proof` in a
//! `table`. `solver` puts questions to its threads, by which `pv` finds the shortest line, `cooks` the other solutions
//! and `intended` the faults of an author's. `answer` takes a problem through those stages. A game gives its advice
//! through `mating`.

mod answer;
mod assist;
mod children;
mod composer;
mod cooks;
mod hand;
mod intended;
mod leaf;
mod mating;
mod node;
mod path;
mod proof;
mod prover;
mod pv;
mod solver;
mod table;
mod thread;
mod winner_history;

pub use assist::assist;
pub use composer::{ComposerReport, MATE_COMPOSER};
pub use cooks::{Cook, CookKind};
pub use hand::Hand;
pub use intended::IntendedResult;
pub use mating::{MateKey, MateMove, Mating, ProofNumber, REPLY};
pub use thread::{MATE_THREAD, MateThread};

use super::Control;
use crate::game::{Game, Ply, Side};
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
    /// How many of them may go to shortening and examining a mate once it is found.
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

/// A mate problem. Counting rules and the game's past play no part, and the attacker gains nothing by repeating.
#[derive(Clone, Debug)]
pub struct MateTask<G: Game> {
    /// The position.
    pub position: G,
    /// Who is to mate, whoever is to move.
    pub attacker: Side,
    /// Whether futile interpositions are left out, and a [`ComposerReport`] is made.
    pub is_for_composer: bool,
    /// The author's solution, if that report is to judge one.
    pub intended: Vec<G::Move>,
}

impl<G: Game> MateTask<G> {
    /// A plain problem.
    pub fn new(position: G, attacker: Side) -> Self {
        Self { position, attacker, is_for_composer: false, intended: Vec::new() }
    }
}

/// All that the solver makes of a problem.
#[derive(Clone, Debug)]
pub struct MateAnswer<G: Mating> {
    /// The mate. As composers count, its last position may leave futile interpositions.
    pub solution: Solution<G::Move>,
    /// The rest, if it was asked for.
    pub composer: Option<ComposerReport<G>>,
}

/// Solves a problem, and tells `report` of the first mate and of each change in its length.
pub fn solve<G: Mating>(
    task: &MateTask<G>,
    effort: &Effort,
    control: &Control,
    report: &mut dyn FnMut(&[G::Move]),
) -> MateAnswer<G> {
    answer::find(task, effort, control, report)
}

/// Looks for a mate by the side to move.
pub fn prove<G: Mating>(position: &G, effort: &Effort, control: &Control) -> Solution<G::Move> {
    solve(&MateTask::new(*position, position.mover()), effort, control, &mut |_| {}).solution
}

/// The position before each move of a line, and the last.
fn positions<G: Game>(start: &G, line: &[G::Move]) -> Vec<G> {
    let mut moves = line.iter();
    std::iter::successors(Some(*start), |position| Some(position.play(*moves.next()?))).collect()
}
