//! Chess problems, in which the attacker may play any move.

use shakmaty::{Bitboard, attacks};

use super::{Chess, Move};
use crate::game::Game;
use crate::search::Tactics;
use crate::search::mate::Mating;

impl Mating for Chess {
    fn mating_move(&self) -> Option<Move> {
        let (checks, screens) = (self.check_test(), self.screens());
        let may_check = |mv: Move| checks(mv) || screens.contains(mv.from()) || !mv.is_plain();
        let mates = |child: Self| child.in_check() && child.count_moves() == 0;
        self.find_move(|mv| may_check(mv) && mates(self.play(mv)))
    }
}

impl Chess {
    /// The pieces that alone stand between one of the mover's sliders and the other king.
    fn screens(&self) -> Bitboard {
        let king = self.king(!self.mover);
        let aimed = attacks::bishop_attacks(king, Bitboard::EMPTY) & self.diagonal_sliders()
            | attacks::rook_attacks(king, Bitboard::EMPTY) & self.straight_sliders();
        let screen = |slider| (attacks::between(king, slider) & self.occupied()).single_square();
        (aimed & self.by_side(self.mover)).into_iter().filter_map(screen).collect()
    }
}
