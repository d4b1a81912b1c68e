//! What the search needs to know beyond the rules.

use std::fmt::Debug;

use super::Parameters;
use crate::game::{Game, Key, Score};

/// A game's advice on which moves to try first and which to skip. Every move passed in is legal.
pub trait Tactics: Game {
    /// The squares that a side attacks, as far as move ordering asks.
    type Attacks: Copy + Debug + Default;

    /// How many values [`Tactics::from_to`] takes.
    const FROM_TO_COUNT: usize;
    /// How many values [`Tactics::piece_to`] takes.
    const PIECE_TO_COUNT: usize;
    /// How many values [`Tactics::victim`] takes.
    const VICTIMS: usize;
    /// The margins and rates that suit the game.
    const PARAMETERS: Parameters;
    /// Some levels of limited skill, each with its Elo, if the game has a scale. `docs/performance.md` has the matches.
    const RATINGS: &'static [(i32, i32)] = &[];

    /// Numbers a move by its side, origin and target, for the butterfly history.
    #[expect(clippy::wrong_self_convention, reason = "the usual name of the butterfly index")]
    fn from_to(&self, mv: Self::Move) -> usize;
    /// Numbers a move by its side, piece and target, for the continuation and capture histories.
    fn piece_to(&self, mv: Self::Move) -> usize;
    /// Numbers what a move captures.
    fn victim(&self, mv: Self::Move) -> usize;
    /// The key after a move, to fetch its TT entry early. For rare kinds of move it may be wrong.
    fn key_after(&self, mv: Self::Move) -> Key;
    /// Whether a move lands where the one with this [`Tactics::piece_to`] did.
    fn is_recapture(&self, mv: Self::Move, last: usize) -> bool;
    /// Whether the move belongs to [`MoveClass::Tactical`](crate::game::MoveClass::Tactical).
    fn is_tactical(&self, mv: Self::Move) -> bool;
    /// A quick test of whether moves give check. It may miss the rare kinds, such as discovered checks.
    fn check_test(&self) -> impl Fn(Self::Move) -> bool;
    /// The material a move wins at once, in centipawns.
    fn gain(&self, mv: Self::Move) -> i32;
    /// SEE: whether the move wins at least `threshold` once both sides have recaptured as far as they wish.
    fn see_at_least(&self, mv: Self::Move, threshold: i32) -> bool;
    /// The position with the other side to move, if doing nothing is a fair guess at the mover's worst.
    fn null_move(&self) -> Option<Self>;

    /// What the other side attacks.
    fn enemy_attacks(&self) -> Self::Attacks {
        Self::Attacks::default()
    }

    /// Whether a move's origin is attacked, and whether its target is.
    fn is_attacked(&self, _attacks: &Self::Attacks, _mv: Self::Move) -> [bool; 2] {
        [false; 2]
    }

    /// The worth of a piece that escapes from a lesser one's attack; negative if it moves into one.
    fn escape(&self, _attacks: &Self::Attacks, _mv: Self::Move) -> i32 {
        0
    }

    /// Whether zugzwang is likely enough that a long search should try no null move.
    fn risks_zugzwang(&self) -> bool {
        false
    }

    /// Whether the mover is in a pawn ending, where stalemate is likely and a single tempo may decide.
    fn has_only_pawns(&self) -> bool {
        false
    }

    /// Keys of slow-changing parts of the position, which index the correction history. The first, that of the pawns,
    /// indexes the pawn history too.
    fn correction_keys(&self) -> Option<[Key; 4]> {
        None
    }

    /// Whether the mover must deal with something first, so that the evaluation means nothing yet.
    fn is_forced(&self) -> bool {
        self.in_check()
    }

    /// Whether quiescence plays out the position's few moves sooner than it could probe the TT.
    fn is_quick_to_resolve(&self) -> bool {
        false
    }

    /// Shrinks an evaluation as a draw by the fifty-move rule, or its like, comes nearer.
    fn scale_by_rule50(&self, score: Score) -> Score {
        score
    }

    /// Whether such a draw is so near that scores from other paths to this position cannot be trusted.
    fn is_near_forced_draw(&self) -> bool {
        false
    }
}
