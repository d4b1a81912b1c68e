//! A position's moves, and what follows from what is known of them.

use super::proof::{ENDLESS, FOREVER, Proof};
use super::{Hand, MateKey, Mating, ProofNumber, REPLY};
use crate::game::Side;

/// The part of a cost that is added up; see [`ProofSum`].
const ADDED_PART: ProofNumber = 25 * REPLY;

/// A move that has been looked at.
#[derive(Clone, Copy, Debug)]
pub(super) struct ProofChild {
    /// Its place among the position's moves.
    pub number: usize,
    pub finding: Proof,
}

/// The open branches, summed up from the mover's side.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChildSummary {
    /// The place of the most promising branch.
    pub best: usize,
    /// The costs for the mover and for the other side.
    pub costs: [ProofNumber; 2],
    /// The mover's cost by the next best branch.
    second: ProofNumber,
    /// The other side's cost without the best branch.
    rest: ProofSum,
}

/// The cost of refuting several moves. Their lines often meet again, and adding up would then count the same work
/// many times over, so only a first part of each cost is added, and of the remainders just the largest.
#[derive(Clone, Copy, Debug, Default)]
struct ProofSum {
    added: ProofNumber,
    largest: ProofNumber,
}

impl ProofSum {
    #[inline]
    fn with(self, cost: ProofNumber) -> Self {
        Self { added: self.added + cost.min(ADDED_PART), largest: self.largest.max(cost.saturating_sub(ADDED_PART)) }
    }

    #[inline]
    fn cost(self) -> ProofNumber {
        self.added.saturating_add(self.largest).min(ENDLESS - 1)
    }

    /// The least cost of one more move that brings the total to `limit`.
    #[inline]
    fn room(self, limit: ProofNumber) -> ProofNumber {
        let room = limit - self.cost();
        if room <= ADDED_PART { room } else { limit - self.added }
    }
}

impl ChildSummary {
    /// There must be a branch.
    #[inline]
    pub fn of(branches: &[ProofChild], mover: Side) -> Self {
        let (mut best, mut second, mut rest) = (0, ENDLESS, ProofSum::default());
        for (place, branch) in branches.iter().enumerate().skip(1) {
            let mut passed = branch.finding.costs;
            if passed[mover] < branches[best].finding.costs[mover] {
                passed = branches[std::mem::replace(&mut best, place)].finding.costs;
            }
            (second, rest) = (second.min(passed[mover]), rest.with(passed[!mover]));
        }
        let costs = branches[best].finding.costs;
        Self { best, costs: [costs[mover], rest.with(costs[!mover]).cost()], second, rest }
    }

    /// How far the best branch's costs, for its own mover first, may rise before it is time to think again. It may
    /// overtake the next best by half, which saves going back and forth.
    #[inline]
    pub fn limits_for_best(&self, [own, other]: [ProofNumber; 2]) -> [ProofNumber; 2] {
        [self.rest.room(other), own.min(self.second.saturating_add(self.second / 2 + REPLY / 2))]
    }
}

/// The result of a position, as far as the branches that have been settled give it.
#[derive(Clone, Copy, Debug)]
pub(super) struct PartialProof {
    mover: Side,
    attacks: bool,
    held: Hand,
    /// By the best move that wins.
    pub win: Option<Proof>,
    /// By the moves that lose, should there be no others.
    pub loss: Proof,
}

impl PartialProof {
    #[inline]
    pub fn new(position: &impl Mating, attacker: Side) -> Self {
        let (mover, hands) = (position.mover(), position.identity().hands);
        let held = hands[mover];
        // Any piece of a new kind would give the loser moves that have not been tried.
        let withheld = if position.has_use_for_hand() { hands[!mover].unmatched_by(held) } else { Hand::EMPTY };
        let attacks = mover == attacker;
        Self { mover, attacks, held, win: None, loss: Proof::won(!mover, withheld, if attacks { FOREVER } else { 0 }) }
    }

    /// Takes in the result of the position after one of the moves.
    #[inline]
    pub fn add(&mut self, finding: Proof, position: &MateKey) {
        let finding = Proof { plies: finding.plies.saturating_add(1), ..finding };
        if finding.is_won_by(self.mover) {
            let hand = finding.hand.before_move(self.held, position.hands[self.mover]);
            self.win = Some(Proof { hand, ..finding });
        } else {
            let loss = &mut self.loss;
            loss.hand = loss.hand.union(finding.hand);
            loss.plies = if self.attacks { loss.plies.min(finding.plies) } else { loss.plies.max(finding.plies) };
            loss.loop_ply = loss.loop_ply.min(finding.loop_ply);
        }
    }
}
