//! A node's children, and the proof and disproof numbers that follow from theirs.

use super::proof::{FOREVER, INFINITE, Proof};
use super::{Hand, MateKey, Mating, ProofNumber, REPLY};
use crate::game::Side;

/// The part of a number that is added up; see [`ProofSum`].
const ADDED_PART: ProofNumber = 25 * REPLY;

/// A child that has been evaluated.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProofChild {
    /// Its place among the node's edges.
    pub edge: usize,
    pub proof: Proof,
}

/// The open children, summed up from the mover's side.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChildSummary {
    /// The place of the most promising child.
    pub best: usize,
    /// The numbers of the mover and for the other side.
    pub numbers: [ProofNumber; 2],
    /// The mover's number by the next best child.
    second: ProofNumber,
    /// The other side's number without the best child.
    rest: ProofSum,
}

/// The sum of several proof or disproof numbers. Their lines often meet again, and adding up would then count the same work
/// many times over, so only a first part of each is added, and of the remainders just the largest.
#[derive(Clone, Copy, Debug, Default)]
struct ProofSum {
    added: ProofNumber,
    largest: ProofNumber,
}

impl ProofSum {
    #[inline]
    fn with(self, number: ProofNumber) -> Self {
        Self {
            added: self.added + number.min(ADDED_PART),
            largest: self.largest.max(number.saturating_sub(ADDED_PART)),
        }
    }

    #[inline]
    fn number(self) -> ProofNumber {
        self.added.saturating_add(self.largest).min(INFINITE - 1)
    }

    /// The least number of one more child that brings the total to `limit`.
    #[inline]
    fn room(self, limit: ProofNumber) -> ProofNumber {
        let room = limit - self.number();
        if room <= ADDED_PART { room } else { limit - self.added }
    }
}

impl ChildSummary {
    /// There must be a branch.
    #[inline]
    pub fn of(children: &[ProofChild], mover: Side) -> Self {
        let (mut best, mut second, mut rest) = (0, INFINITE, ProofSum::default());
        for (place, child) in children.iter().enumerate().skip(1) {
            let mut passed = child.proof.numbers;
            if passed[mover] < children[best].proof.numbers[mover] {
                passed = children[std::mem::replace(&mut best, place)].proof.numbers;
            }
            (second, rest) = (second.min(passed[mover]), rest.with(passed[!mover]));
        }
        let numbers = children[best].proof.numbers;
        Self { best, numbers: [numbers[mover], rest.with(numbers[!mover]).number()], second, rest }
    }

    /// How far the best child's numbers, for its own mover first, may rise before it is time to think again. It may
    /// overtake the next best by half, which saves going back and forth.
    #[inline]
    pub fn thresholds_for_best(&self, [own, other]: [ProofNumber; 2]) -> [ProofNumber; 2] {
        [self.rest.room(other), own.min(self.second.saturating_add(self.second / 2 + REPLY / 2))]
    }
}

/// The result of a node, as far as the children that have been solved give it.
#[derive(Clone, Copy, Debug)]
pub(super) struct PartialProof {
    mover: Side,
    is_or_node: bool,
    hands: [Hand; 2],
    /// By the best move that wins.
    pub win: Option<Proof>,
    /// By the moves that lose, should there be no others.
    pub loss: Proof,
}

impl PartialProof {
    #[inline]
    pub fn new(position: &impl Mating, attacker: Side) -> Self {
        let (mover, hands) = (position.mover(), position.mate_key().hands);
        // Any piece of a new kind would give the loser moves that have not been tried.
        let withheld = if position.has_use_for_hand() { hands[!mover].unmatched_by(hands[mover]) } else { Hand::EMPTY };
        let is_or_node = mover == attacker;
        Self {
            mover,
            is_or_node,
            hands,
            win: None,
            loss: Proof::won(!mover, withheld, if is_or_node { FOREVER } else { 0 }),
        }
    }

    /// Takes in the result of a child, whose edge takes so many `plies`.
    #[inline]
    pub fn add(&mut self, proof: Proof, plies: u16, child: &MateKey) {
        let winner = if proof.is_won_by(self.mover) { self.mover } else { !self.mover };
        let hand = proof.hand.before_move(self.hands[winner], child.hands[winner]);
        let proof = Proof { plies: proof.plies.saturating_add(plies), hand, ..proof };
        if winner == self.mover {
            self.win = Some(proof);
        } else {
            let loss = &mut self.loss;
            loss.hand = loss.hand.union(proof.hand);
            loss.plies = if self.is_or_node { loss.plies.min(proof.plies) } else { loss.plies.max(proof.plies) };
            loss.loop_ply = loss.loop_ply.min(proof.loop_ply);
        }
    }
}
