//! Squares, directions and sets of squares.
//!
//! The fifty squares take bits 0 to 53 in order, with an unused bit after every ten. A diagonal step is then the same
//! shift from every square, and a step off the side of the board lands on an unused bit.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::game::Side;

/// One of the fifty dark squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub(super) u8);

impl Square {
    /// How many there are.
    pub const COUNT: usize = 50;
    /// How many values [`Square::bit`] takes.
    pub const BITS: usize = 54;

    /// The square with this number, from 1 to 50.
    #[inline]
    pub fn numbered(number: usize) -> Option<Self> {
        (1..=Self::COUNT).contains(&number).then(|| Self((number - 1 + (number - 1) / 10) as u8))
    }

    /// The square that is so many columns from White's left and rows from Black's edge, if it is a dark one.
    pub fn at(column: i32, row: i32) -> Option<Self> {
        let is_dark = (0..10).contains(&column) && (0..10).contains(&row) && (column + row) % 2 == 1;
        is_dark.then(|| Self::numbered((row * 5 + column / 2 + 1) as usize))?
    }

    /// Its number, from 1 to 50.
    #[inline]
    pub fn number(self) -> usize {
        self.bit() - self.bit() / 11 + 1
    }

    /// Its place in a [`Bitboard`].
    #[inline]
    pub fn bit(self) -> usize {
        self.0.into()
    }

    /// Its row, from 0 at Black's edge.
    pub fn row(self) -> i32 {
        (self.number() as i32 - 1) / 5
    }

    /// Its column, from 0 at White's left.
    pub fn column(self) -> i32 {
        (self.number() as i32 - 1) % 5 * 2 + 1 - self.row() % 2
    }

    /// The square that is to White what this one is to `side`.
    #[inline]
    pub fn seen_by(self, side: Side) -> Self {
        side.pick(self, Self(Self::BITS as u8 - 1 - self.0))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A diagonal direction, as the rotation of a [`Bitboard`] that takes one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Direction(u32);

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self(58), Self(59), Self(5), Self(6)];

    /// The two in which a side's men move.
    #[inline]
    pub fn forward(side: Side) -> [Self; 2] {
        side.pick([Self::ALL[0], Self::ALL[1]], [Self::ALL[2], Self::ALL[3]])
    }

    /// All the squares that `squares` gives for the four directions.
    #[inline(always)]
    pub(super) fn gather(squares: impl Fn(Self) -> Bitboard) -> Bitboard {
        let [a, b, c, d] = Self::ALL;
        squares(a) | squares(b) | squares(c) | squares(d)
    }

    /// The opposite one.
    #[inline]
    pub fn reversed(self) -> Self {
        Self(u64::BITS - self.0)
    }

    /// The two at right angles to it.
    #[inline]
    pub(super) fn across(self) -> [Self; 2] {
        let turned = Self(self.0 ^ if self.0 < 32 { 3 } else { 1 });
        [turned, turned.reversed()]
    }
}

/// A set of squares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const BOARD: Self = Self::numbered(1, 50, 1);
    /// From 5 to 46.
    pub const LONG_DIAGONAL: Self = Self(0x0002_1084_2108_4210);

    /// Every `stride`th square from `first` to `last`.
    pub const fn numbered(first: usize, last: usize, stride: usize) -> Self {
        let (mut bits, mut index) = (0, first - 1);
        while index < last {
            bits |= 1 << (index + index / 10);
            index += stride;
        }
        Self(bits)
    }

    /// Just one square.
    #[inline]
    pub fn of(square: Square) -> Self {
        Self(1 << square.0)
    }

    /// Where a side's men become kings.
    #[inline]
    pub fn promotion_row(side: Side) -> Self {
        side.pick(const { Self::numbered(1, 5, 1) }, const { Self::numbered(46, 50, 1) })
    }

    /// Whether it has any square.
    #[inline]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether it has none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has this one.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
        (self & Self::of(square)).any()
    }

    /// How many it has.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The one with the lowest number.
    #[inline]
    pub fn first(self) -> Option<Square> {
        self.any().then(|| Square(self.0.trailing_zeros() as u8))
    }

    /// Each square moved one step, if it then is one of `onto`.
    #[inline]
    pub fn step(self, direction: Direction, onto: Self) -> Self {
        Self(self.0.rotate_left(direction.0)) & onto
    }

    /// All that its squares reach by one step or more over `empty` squares.
    #[inline]
    pub fn slide(self, direction: Direction, empty: Self) -> Self {
        let (mut reached, mut front) = (Self::EMPTY, self.step(direction, empty));
        while front.any() {
            (reached, front) = (reached | front, front.step(direction, empty));
        }
        reached
    }

    /// The squares that are to White what these are to `side`.
    #[inline]
    pub fn seen_by(self, side: Side) -> Self {
        if side == Side::First { self } else { Self(self.0.reverse_bits() >> (u64::BITS as usize - Square::BITS)) }
    }
}

/// The squares of a [`Bitboard`], in the order of their numbers.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        self.0.first().inspect(|_| self.0.0 &= self.0.0 - 1)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().map(Self::of).fold(Self::EMPTY, BitOr::bitor)
    }
}

/// The other squares of the board.
impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::BOARD
    }
}

macro_rules! operators {
    ($($name:ident::$method:ident),+) => {$(
        impl $name for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )+};
}
operators!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl BitOrAssign for Bitboard {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitXorAssign for Bitboard {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
    }
}
