//! What a prover can say of a node without expanding it.

use super::children::PartialProof;
use super::node::{Counting, Edge, MateNode};
use super::proof::{FOREVER, NO_LOOP, Proof};
use super::prover::Prover;
use super::table::MateProbe;
use super::{Hand, MateKey, Mating, ProofNumber, REPLY};
use crate::game::{Key, Outcome};

/// What is added to the number of a side that lost in a like position. The winner's is halved.
const HISTORY_PENALTY: ProofNumber = 4 * REPLY;
/// Helpers add up to so much to their initial numbers, and so go different ways.
const NOISE: ProofNumber = 2 * REPLY;

impl<G: Mating> Prover<'_, G> {
    /// The result or the initial numbers of the child that an edge leads to, with `left` plies to go there.
    #[inline]
    pub fn evaluate_child(&self, parent: &MateNode<G>, pattern: Key, edge: &Edge<G::Move>, left: u16) -> Proof {
        let (mover, table) = (parent.position.mover(), self.shared.table);
        let leaf = || {
            let proof = self.evaluate_leaf(&parent.child(edge), left)?;
            if proof.is_won_by(table.attacker) {
                table.store(&edge.child, proof, 1);
            }
            Some(proof)
        };
        let least = match self.probe(&edge.child, left) {
            // What was left open with more plies to go may have nothing to search with so few.
            MateProbe::Found(proof) if proof.is_open() && left < 2 => return leaf().unwrap_or(proof),
            MateProbe::Found(proof) => return proof,
            MateProbe::AtLeast(least) => least,
        };
        if (mover != table.attacker || left < 2)
            && let Some(proof) = leaf()
        {
            return proof;
        }
        let mut proof = Proof::open(mover, edge.choice.numbers, Hand::EMPTY, FOREVER);
        if let Some(winner) = self.winner_history.winner::<G>(pattern, edge.choice.mv) {
            proof.numbers[winner] = proof.numbers[winner].div_ceil(2);
            proof.numbers[!winner] += HISTORY_PENALTY;
        }
        if self.thread > 0 {
            proof.numbers[mover] += Key::nth(edge.child.board.0 ^ self.thread as u64).0 as ProofNumber % NOISE;
        }
        proof.raised_to(least)
    }

    /// The result of a node, if the table has it or it is a leaf.
    pub fn known_result(&self, node: &MateNode<G>, left: u16) -> Option<Proof> {
        match self.probe(&node.key(), left) {
            MateProbe::Found(proof) if proof.is_won_by(self.shared.table.attacker) => {
                self.evaluate_leaf(node, left).filter(|leaf| leaf.plies < proof.plies).or(Some(proof))
            }
            MateProbe::Found(proof) if !proof.is_open() => Some(proof),
            _ => self.evaluate_leaf(node, left),
        }
    }

    /// What the path or the table has on the next node.
    #[inline]
    fn probe(&self, key: &MateKey, left: u16) -> MateProbe {
        let (table, defender) = (self.shared.table, !self.shared.table.attacker);
        if let Some(loop_ply) = self.path.repeated(key, table.attacker) {
            return MateProbe::Found(Proof { loop_ply, ..Proof::won(defender, key.hands[defender], FOREVER) });
        }
        match table.probe(key, left) {
            MateProbe::Found(proof) if proof.loop_ply != NO_LOOP => match table.probe(&self.path.leading_to(key), left)
            {
                on_this_path @ MateProbe::Found(_) => on_this_path,
                MateProbe::AtLeast(_) => MateProbe::Found(proof),
            },
            probed => probed,
        }
    }

    /// The result of a node that is one move from mate, or out of plies.
    #[inline]
    fn evaluate_leaf(&self, node: &MateNode<G>, left: u16) -> Option<Proof> {
        let (position, attacker, counts_all) =
            (&node.position, self.shared.table.attacker, self.shared.counting == Counting::EveryMove);
        let hands = position.mate_key().hands;
        let survives = Proof::won(!attacker, hands[!attacker], left);
        if position.mover() != attacker {
            if left >= 2 {
                return None;
            }
            let (mut has_move, mut has_real_move) = (false, false);
            position.defences(|choice| {
                (has_move, has_real_move) =
                    (true, has_real_move || counts_all || !position.is_interposition(choice.mv));
            });
            return if has_move { has_real_move.then_some(survives) } else { Some(Self::without_moves(position)) };
        }
        let plies = node.plies_of_a_move();
        if left >= plies
            && let Some(mv) = position.mating_move()
        {
            let mated = position.play(mv);
            let needed =
                Self::without_moves(&mated).hand.before_move(hands[attacker], mated.mate_key().hands[attacker]);
            return Some(Proof::won(attacker, needed, plies));
        }
        let is_out_of_plies = left < 3 && node.interposition.is_none();
        (is_out_of_plies && (counts_all || !position.may_mate_from_afar())).then_some(survives)
    }

    /// The result where the defender has no move.
    #[inline]
    pub fn without_moves(position: &G) -> Proof {
        let defender = position.mover();
        if position.ending_without_moves().outcome == Outcome::Loss {
            PartialProof::new(position, !defender).loss
        } else {
            Proof::won(defender, position.mate_key().hands[defender], FOREVER)
        }
    }
}
