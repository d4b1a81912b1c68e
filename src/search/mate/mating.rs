//! What the solver needs to know of a game.

use super::Hand;
use crate::game::{Game, Key, MoveClass, Side};

/// A proof or disproof number: how much must still be settled, at about [`REPLY`] for each position.
pub type ProofNumber = u32;
/// The guess at the number for meeting one move, where nothing better is known.
pub const REPLY: ProofNumber = 10;

/// A move, with the game's advice on it.
#[derive(Clone, Copy, Debug)]
pub struct MateMove<M> {
    /// The move.
    pub mv: M,
    /// The initial numbers: for the mover's showing that the move works, and for the other side's that it does not.
    /// Neither is zero.
    pub numbers: [ProofNumber; 2],
    /// Whether it is so like the move visited just before it that it can wait until that one has failed.
    pub can_wait: bool,
}

/// A position, as the solver tells it from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MateKey {
    /// A key of all but the hands.
    pub board: Key,
    /// What each side holds. More in hand never harms its owner, and is always less for the other side.
    pub hands: [Hand; 2],
}

/// A game that has mate problems. Unless it says otherwise, there are no hands and the attacker may play any move.
pub trait Mating: Game {
    /// Whether mates are common enough, and quick enough to find, for a `MateThread` in ordinary play.
    const IS_FOR_PLAY: bool = false;

    /// Whether its problems are shogi's: pieces are dropped, so that interpositions can be futile, and no length is
    /// stipulated, so that another mate of any length is a cook.
    const HAS_DROPS: bool = false;

    /// Who is to mate in a problem that does not say.
    fn attacker(&self) -> Side {
        self.mover()
    }

    /// A move that mates at once, whenever there is one.
    fn mating_move(&self) -> Option<Self::Move>;

    /// Visits the moves that a problem allows the attacker.
    fn attacks(&self, mut visit: impl FnMut(MateMove<Self::Move>)) {
        self.generate(MoveClass::All, |mv| {
            let replies = self.play(mv).count_moves() as ProofNumber;
            visit(MateMove { mv, numbers: [1 + replies * REPLY, REPLY], can_wait: false });
        });
    }

    /// Visits the defender's moves.
    fn defences(&self, mut visit: impl FnMut(MateMove<Self::Move>)) {
        self.generate(MoveClass::All, |mv| visit(MateMove { mv, numbers: [REPLY; 2], can_wait: false }));
    }

    /// The position's key.
    fn mate_key(&self) -> MateKey {
        MateKey { board: self.key(), hands: [Hand::EMPTY; 2] }
    }

    /// That of the position after a move.
    fn mate_key_after(&self, mv: Self::Move) -> MateKey {
        self.play(mv).mate_key()
    }

    /// Whether a piece in hand could be of use to the mover at once.
    fn has_use_for_hand(&self) -> bool {
        false
    }

    /// A key that is equal for positions in which the same move is likely to fare the same.
    fn pattern_key(&self, _attacker: Side) -> Key {
        Key(self.mover() as u64)
    }

    /// Whether a defence puts a piece between the king and a check, where that can be futile.
    fn is_interposition(&self, _mv: Self::Move) -> bool {
        false
    }

    /// If a check takes the piece just interposed and checks from its square, the position after it, with that piece
    /// in the defender's hand.
    fn handing_back(&self, _check: Self::Move, _interposition: Self::Move) -> Option<Self> {
        None
    }

    /// Whether some check might leave nothing but interpositions. It may err only toward yes.
    fn may_mate_from_afar(&self) -> bool {
        false
    }

    /// Whether composers hold two of the attacker's moves to be nearly the same.
    fn is_minor_dual(&self, _one: Self::Move, _other: Self::Move) -> bool {
        false
    }

    /// What a side has in hand, in ASCII.
    fn write_hand(&self, _side: Side) -> String {
        String::new()
    }
}
