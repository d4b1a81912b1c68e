//! The relation inputs of Marid's draughts networks.

use super::{Bitboard, Direction, Draughts, Role, Square};
use crate::game::Side;
use crate::nnue::{Change, PLANE_FEATURES, Relations};

/// For each viewer and set of [`neighbours`], a number in base three with a digit for each, the upper left first.
const TERNARY: [[u8; 16]; 2] = [
    [0, 27, 9, 36, 3, 30, 12, 39, 1, 28, 10, 37, 4, 31, 13, 40],
    [0, 1, 3, 4, 9, 10, 12, 13, 27, 28, 30, 31, 36, 37, 39, 40],
];
/// The ways in which the four squares round a man can be filled.
const FORMATIONS: usize = 3_usize.pow(4);

/// Each man together with the men on the four squares next to it. Kings count as empty squares.
#[derive(Clone, Copy, Debug)]
pub struct Formations([Bitboard; 2]);

/// A bit for each of the squares next to one that has one of `men`, in the order of their numbers.
#[inline(always)]
fn neighbours(men: Bitboard, square: Square) -> usize {
    let around = (men.0 << 6 >> square.bit()) as usize;
    (around & 0b11) | (around >> 9 & 0b1100)
}

impl Formations {
    #[inline(always)]
    fn input(&self, square: Square, viewer: Side) -> usize {
        let digits = |side: Side| usize::from(TERNARY[viewer][neighbours(self.0[side], square)]);
        let plane = FORMATIONS * usize::from(self.0[!viewer].contains(square)) + digits(viewer) + 2 * digits(!viewer);
        plane * PLANE_FEATURES + square.seen_by(viewer).bit()
    }
}

impl Relations<Draughts> for Formations {
    const NAME: &'static str = "men with their neighbours";
    const FEATURES: usize = 2 * FORMATIONS * PLANE_FEATURES;

    #[inline(always)]
    fn of(position: &Draughts) -> Self {
        Self(Side::BOTH.map(|side| position.pieces(side, Role::Man)))
    }

    #[inline(always)]
    fn changes(&self, since: Option<&Self>, mut visit: impl FnMut([usize; 2], Change)) {
        let before = since.unwrap_or(&Self([Bitboard::EMPTY; 2]));
        let changed = (self.0[0] ^ before.0[0]) | (self.0[1] ^ before.0[1]);
        let affected = changed | Direction::gather(|way| changed.step(way, Bitboard::BOARD));
        for (men, change) in [(self, Change::Added), (before, Change::Removed)] {
            for square in affected & (men.0[0] | men.0[1]) {
                visit([men.input(square, Side::First), men.input(square, Side::Second)], change);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draughts::Rules;
    use crate::game::Game;

    #[test]
    fn a_plane_tells_the_owner_and_the_neighbours_as_the_viewer_sees_them() {
        let formations = Formations::of(&Draughts::read("W:W28,32,K33,36:B22,26", &Rules::default()).unwrap());
        let plane = |number, viewer| formations.input(Square::numbered(number).unwrap(), viewer) / PLANE_FEATURES;
        let ternary = |digits| usize::from_str_radix(digits, 3).unwrap();
        assert_eq!([plane(28, Side::First), plane(28, Side::Second)], [ternary("02010"), ternary("10201")]);
        assert_eq!([plane(36, Side::First), plane(26, Side::First)], [0, ternary("10000")]);
    }
}
