//! What a prover can say of a position without searching it.

use super::frontier::PartialProof;
use super::proof::{FOREVER, NO_LOOP, Proof};
use super::prover::Prover;
use super::table::MateProbe;
use super::{Hand, MateKey, MateMove, Mating, ProofNumber, REPLY};
use crate::game::{Key, Outcome};

/// What is added to the cost of a side that lost in a like position. The winner's is halved.
const ILL_OMEN: ProofNumber = 4 * REPLY;
/// Helpers add up to so much to their first guesses, and so go different ways.
const NOISE: ProofNumber = 2 * REPLY;

impl<G: Mating> Prover<'_, G> {
    /// A first look at the position that a move of `parent`'s leads to, with `left` plies to go there.
    #[inline]
    pub fn appraise(
        &self,
        parent: &G,
        likeness: Key,
        (choice, child): &(MateMove<G::Move>, MateKey),
        left: u16,
    ) -> Proof {
        let (mover, table) = (parent.mover(), self.shared.table);
        let least = match self.probe(child, left) {
            // What was left open with more plies to go has nothing to search with so few.
            MateProbe::Found(finding) if finding.is_open() && left < 2 => [0; 2],
            MateProbe::Found(finding) => return finding,
            MateProbe::AtLeast(least) => least,
        };
        if (mover != table.attacker || left < 2)
            && let Some(finding) = self.at_sight(&parent.play(choice.mv), left)
        {
            if finding.is_won_by(table.attacker) {
                table.store(child, finding, 1);
            }
            return finding;
        }
        let mut finding = Proof::open(mover, choice.costs, Hand::EMPTY, FOREVER);
        if let Some(winner) = self.winner_history.winner::<G>(likeness, choice.mv) {
            finding.costs[winner] = finding.costs[winner].div_ceil(2);
            finding.costs[!winner] += ILL_OMEN;
        }
        if self.thread > 0 {
            finding.costs[mover] += Key::nth(child.board.0 ^ self.thread as u64).0 as ProofNumber % NOISE;
        }
        finding.raised_to(least)
    }

    /// The result of a position, if it is known or plain.
    pub fn probe_leaf(&self, position: &G, left: u16) -> Option<Proof> {
        self.at_sight(position, left).or_else(|| match self.probe(&position.identity(), left) {
            MateProbe::Found(finding) if !finding.is_open() => Some(finding),
            _ => None,
        })
    }

    /// What the path or the table has on the next position.
    #[inline]
    fn probe(&self, position: &MateKey, left: u16) -> MateProbe {
        let (table, defender) = (self.shared.table, !self.shared.table.attacker);
        if let Some(loop_ply) = self.path.repeated(position, table.attacker) {
            return MateProbe::Found(Proof { loop_ply, ..Proof::won(defender, position.hands[defender], FOREVER) });
        }
        match table.probe(position, left) {
            MateProbe::Found(finding) if finding.loop_ply != NO_LOOP => {
                match table.probe(&self.path.leading_to(position), left) {
                    on_this_path @ MateProbe::Found(_) => on_this_path,
                    MateProbe::AtLeast(_) => MateProbe::Found(finding),
                }
            }
            recalled => recalled,
        }
    }

    /// The result of a position that is one move from mate, or out of plies.
    #[inline]
    fn at_sight(&self, position: &G, left: u16) -> Option<Proof> {
        let (attacker, hands) = (self.shared.table.attacker, position.identity().hands);
        let survives = Proof::won(!attacker, hands[!attacker], left);
        if position.mover() != attacker {
            return (left < 2)
                .then(|| if position.count_moves() == 0 { Self::without_moves(position) } else { survives });
        }
        let Some(mv) = position.mating_move().filter(|_| left > 0) else { return (left < 3).then_some(survives) };
        let mated = position.play(mv);
        let needed = Self::without_moves(&mated).hand.before_move(hands[attacker], mated.identity().hands[attacker]);
        Some(Proof::won(attacker, needed, 1))
    }

    /// The result where the defender has no move.
    #[inline]
    pub fn without_moves(position: &G) -> Proof {
        let defender = position.mover();
        if position.ending_without_moves().outcome == Outcome::Loss {
            PartialProof::new(position, !defender).loss
        } else {
            Proof::won(defender, position.identity().hands[defender], FOREVER)
        }
    }
}
