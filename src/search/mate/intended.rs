//! Checking the solution that a problem's author intends.

use super::node::MateNode;
use super::solver::Solver;
use super::{MAX_PLIES, Mating};
use crate::game::Ply;
use crate::search::state::Stopped;

/// The nodes in which a quicker mate is looked for at each ply. The solver has already looked for one from the start.
const SHORTCUT_NODES: u64 = 100_000;

/// What is found of an intended solution. A ply is the number of its moves that come before the one that is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntendedResult<M> {
    /// It mates by force, no defence lasts longer, and no quicker mate was found.
    Correct,
    /// The effort ran out.
    Unsettled,
    /// The attacker's move is no check.
    NotACheck(Ply),
    /// The attacker's move does not force mate: for this reply, or else for stalemate.
    Refuted(Ply, Option<M>),
    /// It stops before the mate.
    Unfinished,
    /// This defence lasts longer.
    LongerDefence(Ply, M),
    /// This move mates sooner.
    QuickerMate(Ply, M),
    /// The defence is a futile interposition.
    FutileInterposition(Ply),
}

impl<G: Mating> Solver<'_, G> {
    /// Judges `line`. The attacker must keep a mate within `horizon` plies of the start. `found` is the solver's own.
    pub fn judge(
        &mut self,
        (start, line): (&G, &[G::Move]),
        horizon: Ply,
        found: &[G::Move],
    ) -> Result<IntendedResult<G::Move>, Stopped> {
        let nodes: Vec<_> = super::positions(start, line).into_iter().map(MateNode::new).collect();
        let (or_plies, and_plies): (Vec<Ply>, Vec<Ply>) =
            (0..nodes.len()).partition(|&ply| nodes[ply].position.mover() == self.attacker());
        let is_allowed = |ply: Ply| self.edges(&nodes[ply], 1).iter().any(|edge| edge.choice.mv == line[ply]);
        if let Some(&ply) = or_plies.iter().find(|&&ply| ply < line.len() && !is_allowed(ply)) {
            return Ok(IntendedResult::NotACheck(ply));
        }
        let Some(flaw) = self.last_flaw(&nodes, &and_plies)? else {
            return if line == found { Ok(IntendedResult::Correct) } else { self.shortcut(&nodes, line) };
        };
        for &ply in and_plies.iter().filter(|&&ply| ply > 0) {
            let left = even(horizon.saturating_sub(ply));
            if self.mate_within(&nodes[ply], left)?.is_none() {
                return Ok(IntendedResult::Refuted(ply - 1, self.lasting_defence(&nodes[ply], left)?));
            }
        }
        Ok(flaw)
    }

    /// Works back from the end, where the questions are easy, to a node that is not mated within the rest of the line.
    fn last_flaw(
        &mut self,
        nodes: &[MateNode<G>],
        and_plies: &[Ply],
    ) -> Result<Option<IntendedResult<G::Move>>, Stopped> {
        let end = nodes.len() - 1;
        if and_plies.last() != Some(&end) || self.mate_within(&nodes[end], 0)?.is_none() {
            return Ok(Some(IntendedResult::Unfinished));
        }
        for &ply in and_plies.iter().rev() {
            if let Some(mv) = self.lasting_defence(&nodes[ply], even(end - ply))? {
                return Ok(Some(IntendedResult::LongerDefence(ply, mv)));
            }
        }
        Ok(None)
    }

    /// A defence that is not mated within `left` plies.
    fn lasting_defence(&mut self, node: &MateNode<G>, left: u16) -> Result<Option<G::Move>, Stopped> {
        for edge in self.edges(node, left) {
            if left < edge.plies || self.mate_within(&node.child(&edge), left - edge.plies)?.is_none() {
                return Ok(Some(edge.choice.mv));
            }
        }
        Ok(None)
    }

    /// Looks for the last place from which there is a quicker mate.
    fn shortcut(&mut self, nodes: &[MateNode<G>], line: &[G::Move]) -> Result<IntendedResult<G::Move>, Stopped> {
        for (ply, node) in nodes.iter().enumerate().rev().skip(2) {
            let left = (line.len() - ply - 2).min(MAX_PLIES - 1 + (line.len() - ply) % 2) as u16;
            let Some(Some(plies)) = self.within(SHORTCUT_NODES, |solver| solver.mate_within(node, left))? else {
                continue;
            };
            if node.position.mover() == self.attacker() {
                return Ok(IntendedResult::QuickerMate(ply, self.first_line(node, plies)?.moves[0]));
            } else if node.position.is_interposition(line[ply]) {
                return Ok(IntendedResult::FutileInterposition(ply));
            }
        }
        Ok(IntendedResult::Correct)
    }
}

/// The plies that an AND node can use of these.
fn even(plies: Ply) -> u16 {
    plies.min(MAX_PLIES) as u16 & !1
}
