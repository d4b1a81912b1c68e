//! Other solutions: at each of the attacker's turns in a line, the other moves that also force mate.

use super::node::MateNode;
use super::path::Path;
use super::prover::Deadline;
use super::solver::{Solver, with_solver};
use super::{Effort, MAX_PLIES, Mating};
use crate::game::{Ply, Side};
use crate::search::Control;
use crate::search::state::Stopped;

/// The nodes for a first try at a move. Each further try has [`GROWTH`] times as many.
const FIRST_NODES: u64 = 4096;
const GROWTH: u64 = 4;
/// The nodes for tidying the line of each that is found.
const SHORTENING_NODES: u64 = 30_000;

/// How much another solution matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CookKind {
    /// Another key, or in shogi another mate from any point (余詰).
    Cook,
    /// Another move after the key, where the length is stipulated.
    Dual,
    /// Nearly the same move (非限定); see [`Mating::is_minor_dual`].
    Minor,
}

impl CookKind {
    /// Its name.
    pub fn name(self) -> &'static str {
        ["cook", "dual", "minor dual"][self as usize]
    }
}

/// Another solution.
#[derive(Clone, Debug)]
pub struct Cook<M> {
    /// After how many moves of the main line it branches off.
    pub ply: Ply,
    /// How much it matters.
    pub kind: CookKind,
    /// Its line from there, which need not be the shortest.
    pub moves: Vec<M>,
}

/// One of the attacker's turns.
struct Turn<G: Mating> {
    ply: Ply,
    position: G,
    /// The plies within which another move must mate, after it is made.
    left: u16,
    /// The other moves that are neither proved nor disproved yet.
    open: Vec<(G::Move, CookKind)>,
}

/// The other solutions along `line`, in order, and how many moves were neither proved nor disproved by the deadline.
pub(super) fn find<G: Mating>(
    (start, line): (&G, &[G::Move]),
    attacker: Side,
    limits: (&Effort, &Control, Deadline),
) -> (Vec<Cook<G::Move>>, usize) {
    let positions = super::positions(start, line);
    let (mut turns, mut cooks) = (turns(&positions, line, attacker, limits.0.plies), Vec::new());
    let mut nodes = FIRST_NODES;
    'rounds: while turns.iter().any(|turn| !turn.open.is_empty()) {
        for turn in turns.iter_mut().filter(|turn| !turn.open.is_empty()) {
            // A move that mates only by coming back to the line so far is no solution. The table is new, as what it
            // held may have been proved by way of those positions.
            let mut path = Path::new();
            positions[..=turn.ply].iter().filter(|_| G::HAS_DROPS).for_each(|earlier| path.push(earlier.mate_key()));
            if with_solver(attacker, limits, path, |solver| turn.try_moves(solver, nodes, &mut cooks)).is_err() {
                break 'rounds;
            }
        }
        nodes = nodes.saturating_mul(GROWTH);
    }
    cooks.sort_by_key(|cook| (cook.ply, cook.moves.len()));
    (cooks, turns.iter().map(|turn| turn.open.len()).sum())
}

fn turns<G: Mating>(positions: &[G], line: &[G::Move], attacker: Side, stipulated: Ply) -> Vec<Turn<G>> {
    let turn = |(ply, (&position, &intended)): (Ply, (&G, &G::Move))| {
        let (plies, kind) = match ply {
            _ if G::HAS_DROPS => (MAX_PLIES, CookKind::Cook),
            0 | 1 if stipulated < MAX_PLIES => (stipulated.max(line.len()) - ply, CookKind::Cook),
            0 | 1 => (line.len() - ply, CookKind::Cook),
            _ => (line.len() - ply, CookKind::Dual),
        };
        let mut open = Vec::new();
        position.attacks(|choice| {
            let kind = if position.is_minor_dual(intended, choice.mv) { CookKind::Minor } else { kind };
            open.extend((choice.mv != intended).then_some((choice.mv, kind)));
        });
        Turn { ply, position, left: (plies as u16 - 1) & !1, open }
    };
    // Shogi's composers allow any last move, unless it is the only one.
    let judged = if G::HAS_DROPS && line.len() > 1 { line.len() - 1 } else { line.len() };
    let steps = positions.iter().zip(&line[..judged]).enumerate();
    steps.filter(|(_, (position, _))| position.mover() == attacker).map(turn).collect()
}

impl<G: Mating> Turn<G> {
    fn try_moves(
        &mut self,
        solver: &mut Solver<'_, G>,
        nodes: u64,
        cooks: &mut Vec<Cook<G::Move>>,
    ) -> Result<(), Stopped> {
        let mut mates = Vec::new();
        for (mv, kind) in self.open.clone() {
            let child = MateNode::new(self.position.play(mv));
            let line = |solver: &mut Solver<'_, G>| {
                solver.mate_within(&child, self.left)?.map(|plies| solver.first_line(&child, plies)).transpose()
            };
            let Some(answer) = solver.within(nodes, line)? else { continue };
            self.open.retain(|&(other, _)| other != mv);
            if let Some(line) = answer {
                cooks.push(Cook { ply: self.ply, kind, moves: [&[mv], &line.moves[..]].concat() });
                mates.push((cooks.len() - 1, child, line));
            }
        }
        solver.count_as_composers_do();
        for (index, child, mut line) in mates {
            let deadline = solver.prover.shared.deadline.within(solver.prover.shared.control, SHORTENING_NODES);
            solver.until(deadline, |solver| solver.shorten(&child, &mut line, &mut |_| {}));
            cooks[index].moves.splice(1.., line.moves);
        }
        Ok(())
    }
}
