//! Scores, and the ranges that set estimates, wins and mates apart.

use std::ops::{Add, Neg, Sub};

/// A count of single moves, usually from the root of a search.
pub type Ply = usize;

/// The worth of a position to the side to move, in centipawns. Adding an integer adds centipawns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub i32);

impl Score {
    /// An even position.
    pub const DRAW: Self = Self(0);
    /// The most that an evaluation may claim.
    pub(crate) const MAX_ESTIMATE: Self = Self(25_000);
    /// A certain win whose mate is not in sight. Like a mate, it counts down with the distance from the root.
    const WIN: Self = Self(28_000);
    const LONGEST_MATE: Self = Self(29_000);
    const MATE: Self = Self(32_000);
    /// Above every score.
    pub(crate) const INFINITE: Self = Self(32_001);

    /// An evaluation, kept clear of the wins.
    #[inline]
    pub fn estimate(centipawns: i32) -> Self {
        Self(centipawns).clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE)
    }

    /// The mover mates in `plies`.
    #[inline]
    pub fn mate_in(plies: Ply) -> Self {
        Self::MATE - plies as i32
    }

    /// The mover reaches a certainly won position in `plies`.
    #[inline]
    pub(crate) fn win_in(plies: Ply) -> Self {
        Self::WIN - plies as i32
    }

    /// Whether the mover wins for certain.
    #[inline]
    pub fn is_win(self) -> bool {
        self > Self::MAX_ESTIMATE
    }

    /// Whether the mover loses for certain.
    #[inline]
    pub fn is_loss(self) -> bool {
        (-self).is_win()
    }

    /// Whether either side wins for certain.
    #[inline]
    pub fn is_decisive(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The score in pawns.
    pub(crate) fn pawns(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// The plies until mate, negative if the mover is mated.
    pub fn mate_plies(self) -> Option<i32> {
        (self.0.abs() >= Self::LONGEST_MATE.0).then(|| self.0.signum() * (Self::MATE.0 - self.0.abs()))
    }

    /// The moves until mate, negative if the mover is mated.
    pub fn mate_moves(self) -> Option<i32> {
        self.mate_plies().map(|plies| plies / 2 + plies % 2)
    }

    /// The score as the transposition table keeps it: a mate counts from the node at `ply`, not from the root.
    #[inline]
    pub(crate) fn to_tt(self, ply: Ply) -> Self {
        if self.is_decisive() { self + self.0.signum() * ply as i32 } else { self }
    }

    /// The reverse of [`Score::to_tt`].
    #[inline]
    #[expect(clippy::wrong_self_convention, reason = "the usual name")]
    pub(crate) fn from_tt(self, ply: Ply) -> Self {
        if self.is_decisive() { self - self.0.signum() * ply as i32 } else { self }
    }

    /// Whether a position can have this score, which the ends of an open window are not.
    #[inline]
    pub(crate) fn is_valid(self) -> bool {
        self.0.abs() <= Self::MATE.0
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline]
    fn add(self, centipawns: i32) -> Self {
        Self(self.0 + centipawns)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline]
    fn sub(self, centipawns: i32) -> Self {
        Self(self.0 - centipawns)
    }
}

impl Sub for Score {
    type Output = i32;

    #[inline]
    fn sub(self, other: Self) -> i32 {
        self.0 - other.0
    }
}

/// What a score says of the true one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bound {
    /// Nothing.
    #[default]
    None,
    /// The true score is at least this.
    Lower,
    /// The true score is at most this.
    Upper,
    /// It is the true score.
    Exact,
}

impl Bound {
    /// What a search within `alpha` and `beta` has shown by returning `score`.
    #[inline]
    pub(crate) fn of(score: Score, alpha: Score, beta: Score) -> Self {
        match (score <= alpha, score >= beta) {
            (_, true) => Self::Lower,
            (true, _) => Self::Upper,
            _ => Self::Exact,
        }
    }

    /// Whether the true score is known to lie on the same side of `threshold` as `score` does.
    #[inline]
    pub(crate) fn settles(self, score: Score, threshold: Score) -> bool {
        self as u8 & if score >= threshold { Self::Lower } else { Self::Upper } as u8 != 0
    }
}
