//! Squares, and sets of them.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::game::Side;

/// A square, numbered `9 * file + rank` from 1a, the corner at gote's left hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square(pub(super) u8);

impl Square {
    /// How many there are.
    pub const COUNT: usize = 81;

    /// The square at a file and rank counted from zero, if it is on the board.
    #[inline]
    pub const fn at(file: i32, rank: i32) -> Option<Self> {
        if 0 <= file && file < 9 && 0 <= rank && rank < 9 { Some(Self((9 * file + rank) as u8)) } else { None }
    }

    /// Its number.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Zero for file 1.
    #[inline]
    pub const fn file(self) -> i32 {
        (self.0 / 9) as i32
    }

    /// Zero for rank a, where gote's king starts.
    #[inline]
    pub const fn rank(self) -> i32 {
        (self.0 % 9) as i32
    }

    /// The square as `side` sees it from its own end of the board.
    #[inline]
    pub fn seen_by(self, side: Side) -> Self {
        side.pick(self, Self(80 - self.0))
    }

    /// The square with left and right exchanged.
    #[inline]
    pub const fn mirrored(self) -> Self {
        Self(72 + 2 * (self.0 % 9) - self.0)
    }

    /// How many king steps away `other` is.
    #[inline]
    pub fn distance(self, other: Self) -> usize {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank())) as usize
    }
}

/// A set of squares. It iterates from the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bitboard(pub(super) u128);

/// Rank a.
const TOP: u128 = ((1 << 81) - 1) / 0x1ff;

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self((1 << 81) - 1);

    /// Only this square.
    #[inline]
    pub const fn of(square: Square) -> Self {
        Self(1 << square.0)
    }

    /// The `count` ranks furthest from `side`.
    #[inline]
    pub fn far_ranks(side: Side, count: u32) -> Self {
        let ranks = TOP * ((1 << count) - 1);
        Self(side.pick(ranks, ranks << (9 - count)))
    }

    /// Where `side` promotes.
    #[inline]
    pub fn promotion_zone(side: Side) -> Self {
        Self::far_ranks(side, 3)
    }

    /// Whether there is no square.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether there is a square.
    #[inline]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there are two squares or more.
    #[inline]
    pub const fn more_than_one(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// How many squares there are.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether `square` is one of them.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        // Picking a half is quicker than shifting all 128 bits.
        let halves = [self.0 as u64, (self.0 >> 64) as u64];
        halves[square.0 as usize / 64 % 2] >> (square.0 % 64) & 1 != 0
    }

    /// The lowest square.
    #[inline]
    pub fn first(self) -> Option<Square> {
        self.any().then(|| Square(self.0.trailing_zeros() as u8))
    }

    /// The highest square.
    #[inline]
    pub fn last(self) -> Option<Square> {
        self.0.checked_ilog2().map(|index| Square(index as u8))
    }

    /// Each square one step ahead for `side`. None may be on its last rank.
    #[inline]
    pub(super) fn advanced(self, side: Side) -> Self {
        Self(side.pick(self.0 >> 1, self.0 << 1))
    }

    /// The whole of each file that has a square.
    #[inline]
    pub(super) fn files(self) -> Self {
        // Adding all ones to a file's lower eight bits carries into its ninth if any was set.
        let (lower, ninth) = (TOP * 0xff, TOP << 8);
        let marks = (((self.0 & lower) + lower) | self.0) & ninth;
        Self(marks | (marks - (marks >> 8)))
    }
}

/// The squares of a [`Bitboard`].
#[derive(Clone, Debug)]
pub struct Squares(u128);

impl Iterator for Squares {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let square = Bitboard(self.0).first()?;
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

impl Not for Bitboard {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self ^ Self::FULL
    }
}

macro_rules! set_operators {
    ($($operator:ident::$method:ident $assigning:ident::$assign:ident,)+) => {$(
        impl $operator for Bitboard {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    )+};
}

set_operators! {
    BitAnd::bitand BitAndAssign::bitand_assign,
    BitOr::bitor BitOrAssign::bitor_assign,
    BitXor::bitxor BitXorAssign::bitxor_assign,
}
