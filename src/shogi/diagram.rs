//! A position as it is written down, and the checks that make it one to play from.

use super::{Bitboard, Role, Shogi, Square};
use crate::game::{PositionError, Side};

/// Pieces on squares and in hand, which need not make a possible position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagram {
    /// What stands on each square, by [`Square::index`].
    pub squares: [Option<(Side, Role)>; Square::COUNT],
    /// What each side holds, in the order of [`Role::IN_HAND`].
    pub hands: [[u8; Role::IN_HAND.len()]; 2],
    /// Whose turn it is.
    pub mover: Side,
    /// The number of the coming ply, from 1.
    pub move_number: u32,
}

impl Default for Diagram {
    fn default() -> Self {
        Self { squares: [None; Square::COUNT], hands: Default::default(), mover: Side::First, move_number: 1 }
    }
}

impl Diagram {
    /// The position before the first move of an even game.
    pub fn initial() -> Self {
        use Role::{Bishop, Gold, King, Knight, Lance, Pawn, Rook, Silver};
        let back_rank = (0..9).zip([Lance, Knight, Silver, Gold, King, Gold, Silver, Knight, Lance]);
        let by_side = back_rank.flat_map(|(file, role)| [(file, 8, role), (file, 6, Pawn)]);
        let mut diagram = Self::default();
        for (file, rank, role) in by_side.chain([(1, 7, Rook), (7, 7, Bishop)]) {
            for side in Side::BOTH {
                diagram.squares[Square(9 * file + rank).seen_by(side).index()] = Some((side, role));
            }
        }
        diagram
    }

    /// The pieces on the board.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Side, Role)> {
        Bitboard::FULL.into_iter().zip(self.squares).filter_map(|(square, piece)| Some((square, piece?.0, piece?.1)))
    }

    /// The position, if play can go on from it.
    pub fn validate(&self) -> Result<Shogi, PositionError> {
        let impossible = |cause: &str| Err(PositionError::Impossible(cause.to_owned()));
        if let Some(flaw) = self.flaw() {
            return impossible(flaw);
        }
        let position = Shogi::from_diagram(self);
        match position.king(!self.mover) {
            Some(king) if position.attackers(king, self.mover, position.occupied()).any() => {
                impossible("the side that is not to move is in check")
            }
            _ => Ok(position),
        }
    }

    fn flaw(&self) -> Option<&'static str> {
        let placed =
            |side, role| self.pieces().filter(move |piece| (piece.1, piece.2) == (side, role)).map(|piece| piece.0);
        let exceeds_set = |role: Role| {
            let held: usize = self.hands.iter().map(|hand| usize::from(hand[role as usize])).sum();
            held + self.pieces().filter(|piece| piece.2.unpromoted() == role).count() > role.in_a_set()
        };
        let doubles = |side| (0..9).any(|file| placed(side, Role::Pawn).filter(|pawn| pawn.file() == file).count() > 1);
        let kings = Side::BOTH.map(|side| placed(side, Role::King).count());
        let stuck =
            self.pieces().any(|(square, side, role)| Bitboard::far_ranks(side, role.dead_ranks()).contains(square));
        let flaws = [
            (kings == [0, 0], "there is no king"),
            (kings.iter().any(|&count| count > 1), "a side has more than one king"),
            (Role::IN_HAND.into_iter().any(exceeds_set), "there are more pieces of a kind than a set has"),
            (stuck, "a piece stands where it can never move"),
            (Side::BOTH.into_iter().any(doubles), "a side has two pawns on a file"),
        ];
        flaws.into_iter().find_map(|(found, flaw)| found.then_some(flaw))
    }
}

impl Shogi {
    /// The board of a diagram that has no more pieces than a set.
    pub(super) fn from_diagram(diagram: &Diagram) -> Self {
        Self::from_pieces(diagram.pieces(), diagram.hands, diagram.mover, diagram.move_number)
    }

    /// The position as a diagram.
    #[allow(clippy::wrong_self_convention, reason = "a board is large to copy")]
    pub fn to_diagram(&self) -> Diagram {
        Diagram {
            squares: std::array::from_fn(|index| self.piece_at(Square(index as u8))),
            hands: self.hands,
            mover: self.mover,
            move_number: self.move_number,
        }
    }
}
