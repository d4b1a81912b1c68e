//! What a prover can say of a position without searching it.

use super::finding::{FOREVER, Finding, NO_LOOP};
use super::frontier::Verdict;
use super::prover::Prover;
use super::table::Recalled;
use super::{Choice, Cost, Hand, Identity, Mating, REPLY};
use crate::game::{Key, Outcome};

/// What is added to the cost of a side that lost in a like position. The winner's is halved.
const ILL_OMEN: Cost = 4 * REPLY;
/// Helpers add up to so much to their first guesses, and so go different ways.
const NOISE: Cost = 2 * REPLY;

impl<G: Mating> Prover<'_, G> {
    /// A first look at the position that a move of `parent`'s leads to, with `left` plies to go there.
    #[inline]
    pub fn appraise(
        &self,
        parent: &G,
        likeness: Key,
        (choice, child): &(Choice<G::Move>, Identity),
        left: u16,
    ) -> Finding {
        let (mover, table) = (parent.mover(), self.shared.table);
        let least = match self.recall(child, left) {
            // What was left open with more plies to go has nothing to search with so few.
            Recalled::Found(finding) if finding.is_open() && left < 2 => [0; 2],
            Recalled::Found(finding) => return finding,
            Recalled::AtLeast(least) => least,
        };
        if (mover != table.attacker || left < 2)
            && let Some(finding) = self.at_sight(&parent.play(choice.mv), left)
        {
            if finding.is_won_by(table.attacker) {
                table.store(child, finding, 1);
            }
            return finding;
        }
        let mut finding = Finding::open(mover, choice.costs, Hand::EMPTY, FOREVER);
        if let Some(winner) = self.precedents.winner::<G>(likeness, choice.mv) {
            finding.costs[winner] = finding.costs[winner].div_ceil(2);
            finding.costs[!winner] += ILL_OMEN;
        }
        if self.thread > 0 {
            finding.costs[mover] += Key::nth(child.board.0 ^ self.thread as u64).0 as Cost % NOISE;
        }
        finding.raised_to(least)
    }

    /// The result of a position, if it is known or plain.
    pub fn glance(&self, position: &G, left: u16) -> Option<Finding> {
        self.at_sight(position, left).or_else(|| match self.recall(&position.identity(), left) {
            Recalled::Found(finding) if !finding.is_open() => Some(finding),
            _ => None,
        })
    }

    /// What the path or the table has on the next position.
    #[inline]
    fn recall(&self, position: &Identity, left: u16) -> Recalled {
        let (table, defender) = (self.shared.table, !self.shared.table.attacker);
        if let Some(loop_ply) = self.path.repeated(position, table.attacker) {
            return Recalled::Found(Finding { loop_ply, ..Finding::won(defender, position.hands[defender], FOREVER) });
        }
        match table.recall(position, left) {
            Recalled::Found(finding) if finding.loop_ply != NO_LOOP => {
                match table.recall(&self.path.leading_to(position), left) {
                    on_this_path @ Recalled::Found(_) => on_this_path,
                    Recalled::AtLeast(_) => Recalled::Found(finding),
                }
            }
            recalled => recalled,
        }
    }

    /// The result of a position that is one move from mate, or out of plies.
    #[inline]
    fn at_sight(&self, position: &G, left: u16) -> Option<Finding> {
        let (attacker, hands) = (self.shared.table.attacker, position.identity().hands);
        let survives = Finding::won(!attacker, hands[!attacker], left);
        if position.mover() != attacker {
            return (left < 2)
                .then(|| if position.count_moves() == 0 { Self::without_moves(position) } else { survives });
        }
        let Some(mv) = position.mating_move().filter(|_| left > 0) else { return (left < 3).then_some(survives) };
        let mated = position.play(mv);
        let needed = Self::without_moves(&mated).hand.before_move(hands[attacker], mated.identity().hands[attacker]);
        Some(Finding::won(attacker, needed, 1))
    }

    /// The result where the defender has no move.
    #[inline]
    pub fn without_moves(position: &G) -> Finding {
        let defender = position.mover();
        if position.ending_without_moves().outcome == Outcome::Loss {
            Verdict::new(position, !defender).loss
        } else {
            Finding::won(defender, position.identity().hands[defender], FOREVER)
        }
    }
}
