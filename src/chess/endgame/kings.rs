//! Turning the board so that the kings stand in one of 462 ways or, where pawns allow only a mirror, 1,806.

use once_cell::sync::Lazy;
use shakmaty::{Bitboard, Square};

/// A symmetry is a sum of these, applied in this order.
const MIRROR: u8 = 1;
const FLIP: u8 = 2;
pub(super) const TRANSPOSE: u8 = 4;

pub(super) static WITH_PAWNS: Lazy<KingPairs> = Lazy::new(|| KingPairs::new(2 * MIRROR));
pub(super) static WITHOUT_PAWNS: Lazy<KingPairs> = Lazy::new(|| KingPairs::new(2 * TRANSPOSE));

#[inline]
pub(super) fn turned(mut squares: Bitboard, symmetry: u8) -> Bitboard {
    if symmetry & MIRROR != 0 {
        squares = squares.flip_horizontal();
    }
    if symmetry & FLIP != 0 {
        squares = squares.flip_vertical();
    }
    if symmetry & TRANSPOSE != 0 { squares.flip_diagonal() } else { squares }
}

/// The number of a pair of kings, and the first symmetry that brings them there.
#[derive(Clone, Copy, Debug)]
pub(super) struct KingSymmetry {
    pub pair: u16,
    pub symmetry: u8,
    /// Whether both then stand on the long diagonal, so that transposing the board leaves them in place.
    pub is_diagonal: bool,
}

#[derive(Debug)]
pub(super) struct KingPairs {
    /// The least of each set of pairs that symmetries turn into each other, in order.
    pub pairs: Vec<[Square; 2]>,
    turns: Vec<Option<KingSymmetry>>,
}

impl KingPairs {
    fn new(symmetries: u8) -> Self {
        let (mut pairs, mut turns) = (Vec::new(), Vec::new());
        for kings in Square::ALL.into_iter().flat_map(|one| Square::ALL.map(|other| [one, other])) {
            let image = |symmetry| kings.map(|king| turned(king.into(), symmetry).first().unwrap_or(king));
            let symmetry = (0..symmetries).min_by_key(|&symmetry| image(symmetry)).unwrap_or(0);
            let (least, are_apart) = (image(symmetry), kings[0].distance(kings[1]) > 1);
            if are_apart && least == kings {
                pairs.push(kings);
            }
            let is_diagonal = symmetries > TRANSPOSE && image(symmetry ^ TRANSPOSE) == least;
            turns.push(pairs.binary_search(&least).ok().map(|pair| KingSymmetry {
                pair: pair as u16,
                symmetry,
                is_diagonal,
            }));
        }
        Self { pairs, turns }
    }

    /// None where the kings would touch.
    #[inline]
    pub fn turn(&self, kings: [Square; 2]) -> Option<KingSymmetry> {
        self.turns[kings[0] as usize * 64 + kings[1] as usize]
    }
}
