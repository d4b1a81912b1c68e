//! The hand-written evaluation of chess.

mod king;
mod material;
mod pawns;
mod pieces;

use shakmaty::{Bitboard, Role, Square};

use super::Chess;
use super::bitboards::attacks_from;
use crate::eval::{Handcrafted, KING_SAFETY_TERM, Phase, Tapered, Term};
use crate::game::{Game, Key, Score, Side};

impl Handcrafted for Chess {
    type Pawns = [pawns::PawnStructure; 2];
    type Learnt = super::nnue::PieceSquare;

    const TEMPO: i32 = 12;

    fn phase(&self) -> Phase {
        Phase::new(62 - material::non_pawns(self, Side::First) - material::non_pawns(self, Side::Second), 56)
    }

    fn material(&self, side: Side) -> Tapered {
        material::material(self, side)
    }

    fn piece_squares(&self, side: Side) -> Tapered {
        material::piece_squares(self, side)
    }

    fn pawn_key(&self) -> Key {
        self.pawn_key
    }

    fn pawns(&self) -> Self::Pawns {
        Side::BOTH.map(|side| pawns::PawnStructure::study(self, side))
    }

    fn terms(&self, side: Side, pawns: &Self::Pawns, mut visit: impl FnMut(Term, Tapered)) {
        visit("pawns", pawns[side].structure);
        visit("passed pawns", pawns::passed(self, side, pawns[side].passed));
        visit("rule of the square", pawns::unstoppable(self, side, pawns[side].passed));
        visit("knights", pieces::knights(self, side, pawns));
        visit("bishops", pieces::bishops(self, side, pawns));
        visit("rooks", pieces::rooks(self, side));
        visit("queens", pieces::queens(self, side));
        visit("mobility", pieces::mobility(self, side, pawns));
        visit("threats", pieces::threats(self, side, pawns));
        visit(KING_SAFETY_TERM, king::safety(self, side));
        visit("mating", king::mating(self, side));
    }

    fn winning_chances(&self, leader: Side) -> i32 {
        material::winning_chances(self, leader)
    }

    /// Against a bare king the network sees only that every move wins, so the written terms take over.
    #[inline]
    fn amend(&self, score: Score) -> Score {
        let Some(hunter) = Side::BOTH.into_iter().find(|&side| king::is_hunting(self, side)) else { return score };
        let Tapered(_, lead) = self.material(hunter) + king::mating(self, hunter) * 2;
        Score::estimate(if hunter == self.mover() { lead } else { -lead })
    }
}

/// How many ranks a square lies from a side's first.
fn advancement(side: Side, square: Square) -> usize {
    side.pick(square, square.flip_vertical()).rank() as usize
}

/// How many files a square lies from the nearer edge, and how many ranks.
fn from_edges(square: Square) -> (usize, usize) {
    let inward = |line: usize| line.min(7 - line);
    (inward(square.file() as usize), inward(square.rank() as usize))
}

fn count(squares: Bitboard) -> i32 {
    squares.count() as i32
}

/// Each of a side's pieces of one kind, with the squares it attacks.
fn attacks_of(position: &Chess, side: Side, role: Role) -> impl Iterator<Item = Bitboard> {
    position.pieces(side, role).into_iter().map(move |from| attacks_from(from, side, role, position.occupied()))
}
