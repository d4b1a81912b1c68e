//! The two players.

use std::ops::{Index, IndexMut, Not};

/// A player. Any `[T; 2]` can be indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The side that opens a normal game: White in chess and draughts, sente in shogi.
    First,
    /// Black in chess and draughts, gote in shogi.
    Second,
}

impl Side {
    /// Both sides, in the order of their indices.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// Whichever of the two values belongs to this side.
    #[inline]
    pub fn pick<T>(self, first: T, second: T) -> T {
        if self == Self::First { first } else { second }
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        self.pick(Self::Second, Self::First)
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
