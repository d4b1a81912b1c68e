//! Hands out a node's moves, likeliest first, generating each class only when it is needed.

use arrayvec::ArrayVec;

use super::history::{History, Preceding};
use super::{Parameters, Tactics};
use crate::game::{MAX_MOVES, MoveClass, MoveCode, MoveList};

/// A capture may lose a centipawn for this much of its rank, and still count as good.
const RANK_A_CENTIPAWN: i32 = 64;
const PLACE_BITS: u32 = MAX_MOVES.ilog2() + 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Hash,
    GenerateTactical,
    GoodTactical,
    Killer,
    GenerateQuiet,
    Quiet,
    BadTactical,
}

pub(super) struct Picker<'a, G: Tactics> {
    position: &'a G,
    stage: Stage,
    hash_move: Option<G::Move>,
    killer: MoveCode,
    preceding: Preceding,
    wants_quiets: bool,
    /// The moves of the present stage that are still to come, and their ranks.
    moves: MoveList<G>,
    ranks: ArrayVec<i32, MAX_MOVES>,
    losing: ArrayVec<G::Move, 32>,
}

impl<'a, G: Tactics> Picker<'a, G> {
    #[inline]
    pub fn new(position: &'a G, hash_move: Option<G::Move>, killer: MoveCode, preceding: Preceding) -> Self {
        let (moves, ranks, losing) = (ArrayVec::new(), ArrayVec::new(), ArrayVec::new());
        Self { position, stage: Stage::Hash, hash_move, killer, preceding, wants_quiets: true, moves, ranks, losing }
    }

    /// From now on only tactical moves come.
    #[inline]
    pub fn skip_quiets(&mut self) {
        self.wants_quiets = false;
    }

    /// Whether the last move came after all the tactical ones that seem sound.
    #[inline]
    pub fn is_past_good_tactics(&self) -> bool {
        self.stage > Stage::GoodTactical
    }

    pub fn next(&mut self, history: &History<G>, parameters: &Parameters) -> Option<G::Move> {
        let position = self.position;
        loop {
            let (found, stage) = match self.stage {
                Stage::Hash => (
                    self.hash_move.filter(|&mv| self.wants_quiets || position.is_tactical(mv)),
                    Stage::GenerateTactical,
                ),
                Stage::GenerateTactical => {
                    let rank = |mv| parameters.victim_weight * position.gain(mv) + history.of_tactical(position, mv);
                    self.generate(MoveClass::Tactical, rank);
                    (None, Stage::GoodTactical)
                }
                Stage::GoodTactical => Self::stay_or(self.take_good_tactical(), self.stage, Stage::Killer),
                Stage::Killer if self.wants_quiets => (self.legal_killer(), Stage::GenerateQuiet),
                Stage::GenerateQuiet if self.wants_quiets => {
                    let preceding = self.preceding;
                    self.generate(MoveClass::Quiet, |mv| history.of_quiet(position, mv, preceding));
                    (None, Stage::Quiet)
                }
                Stage::Quiet if self.wants_quiets => Self::stay_or(self.take_quiet(), self.stage, Stage::BadTactical),
                Stage::Killer | Stage::GenerateQuiet | Stage::Quiet => (None, Stage::BadTactical),
                Stage::BadTactical => return self.losing.pop_at(0),
            };
            self.stage = stage;
            if found.is_some() {
                return found;
            }
        }
    }

    #[inline]
    fn stay_or(found: Option<G::Move>, stage: Stage, next: Stage) -> (Option<G::Move>, Stage) {
        (found, if found.is_some() { stage } else { next })
    }

    #[inline]
    fn generate(&mut self, class: MoveClass, rank: impl Fn(G::Move) -> i32) {
        self.position.generate(class, |mv| self.moves.push(mv));
        self.ranks.extend(self.moves.iter().map(|&mv| rank(mv)));
    }

    /// Most nodes need only a few moves, so finding the best each time beats sorting. With its place packed below
    /// each rank, that is a plain maximum, which the compiler vectorises.
    #[inline]
    fn take_best(&mut self) -> Option<(G::Move, i32)> {
        let best = self.ranks.iter().zip(0..).map(|(rank, place)| rank << PLACE_BITS | place).reduce(i32::max)?;
        let place = (best & ((1 << PLACE_BITS) - 1)) as usize;
        Some((self.moves.swap_remove(place), self.ranks.swap_remove(place)))
    }

    #[inline]
    fn take_good_tactical(&mut self) -> Option<G::Move> {
        loop {
            let (mv, rank) = self.take_best()?;
            if Some(mv) != self.hash_move
                && (self.position.exchange_at_least(mv, -rank / RANK_A_CENTIPAWN) || self.losing.try_push(mv).is_err())
            {
                return Some(mv);
            }
        }
    }

    #[inline]
    fn legal_killer(&self) -> Option<G::Move> {
        self.position.decode(self.killer).filter(|&mv| Some(mv) != self.hash_move && !self.position.is_tactical(mv))
    }

    #[inline]
    fn take_quiet(&mut self) -> Option<G::Move> {
        loop {
            let (mv, _) = self.take_best()?;
            if Some(mv) != self.hash_move && G::encode(mv) != self.killer {
                return Some(mv);
            }
        }
    }
}
