//! Values that change as a game goes on.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Mul, Neg};

/// How far a game has come: 0 in the opening, [`Phase::END`] in the endgame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Phase(i32);

impl Phase {
    /// The endgame.
    pub const END: Self = Self(64);

    /// `done` parts out of `all` of the way to the endgame.
    pub fn new(done: i32, all: i32) -> Self {
        Self(done.clamp(0, all) * Self::END.0 / all)
    }
}

/// Centipawns in the opening, and in the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tapered(pub i32, pub i32);

impl Tapered {
    /// The same throughout the game.
    pub const fn flat(centipawns: i32) -> Self {
        Self(centipawns, centipawns)
    }

    /// The value at one phase. It rounds toward zero, so both sides are treated alike.
    pub fn at(self, phase: Phase) -> i32 {
        (self.0 * (Phase::END.0 - phase.0) + self.1 * phase.0) / Phase::END.0
    }

    /// So many hundredths of it.
    pub fn percent(self, percent: i32) -> Self {
        Self(self.0 * percent / 100, self.1 * percent / 100)
    }
}

impl Add for Tapered {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Tapered {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Tapered {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self * -1
    }
}

impl Mul<i32> for Tapered {
    type Output = Self;

    #[inline]
    fn mul(self, times: i32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}

impl Sum for Tapered {
    #[inline]
    fn sum<I: Iterator<Item = Self>>(values: I) -> Self {
        values.fold(Self::default(), Add::add)
    }
}
