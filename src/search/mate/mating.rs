//! What the solver needs to know of a game.

use super::Hand;
use crate::game::{Game, Key, MoveClass, Side};

/// A proof number: how much must still be settled, at about [`REPLY`] for each position.
pub type ProofNumber = u32;
/// The guess at the cost of meeting one move, where nothing better is known.
pub const REPLY: ProofNumber = 10;

/// A move, with the game's advice on it.
#[derive(Clone, Copy, Debug)]
pub struct MateMove<M> {
    /// The move.
    pub mv: M,
    /// A guess at what it costs the mover to show that the move works, and the other side that it does not. Neither
    /// is zero.
    pub costs: [ProofNumber; 2],
    /// Whether it is so like the move visited just before it that it can wait until that one has failed.
    pub can_wait: bool,
}

/// A position, as the solver tells it from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MateKey {
    /// A key of all but the hands.
    pub board: Key,
    /// What each side holds. More in hand never harms its owner, and is always less for the other side.
    pub hands: [Hand; 2],
}

/// A game that has mate problems. Unless it says otherwise, there are no hands and the attacker may play any move.
pub trait Mating: Game {
    /// Whether mates are common enough, and quick enough to find, for a [`MateThread`](super::Lookout) in ordinary play.
    const IS_FOR_PLAY: bool = false;

    /// A move that mates at once, whenever there is one.
    fn mating_move(&self) -> Option<Self::Move>;

    /// Visits the moves that a problem allows the attacker.
    fn attacks(&self, mut visit: impl FnMut(MateMove<Self::Move>)) {
        self.generate(MoveClass::All, |mv| {
            let replies = self.play(mv).count_moves() as ProofNumber;
            visit(MateMove { mv, costs: [1 + replies * REPLY, REPLY], can_wait: false });
        });
    }

    /// Visits the defender's moves.
    fn defences(&self, mut visit: impl FnMut(MateMove<Self::Move>)) {
        self.generate(MoveClass::All, |mv| visit(MateMove { mv, costs: [REPLY; 2], can_wait: false }));
    }

    /// The position's identity.
    fn identity(&self) -> MateKey {
        MateKey { board: self.key(), hands: [Hand::EMPTY; 2] }
    }

    /// That of the position after a move.
    fn identity_after(&self, mv: Self::Move) -> MateKey {
        self.play(mv).identity()
    }

    /// Whether a piece in hand could be of use to the mover at once.
    fn has_use_for_hand(&self) -> bool {
        false
    }

    /// A key that is equal for positions in which the same move is likely to fare the same.
    fn likeness(&self, _attacker: Side) -> Key {
        Key(self.mover() as u64)
    }
}
