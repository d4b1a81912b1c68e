//! The probabilities of B*.

use crate::game::Score;

/// A probability, in 65,535ths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Chance(pub u16);

impl Chance {
    pub const SURE: Self = Self(u16::MAX);
    /// A phase ends when the forcer has less than this: 17%.
    pub const WORTH_TRYING: Self = Self(u16::MAX / 100 * 17);

    /// That a value, as likely to be anywhere from `real` to `optimism` above it, reaches `target`.
    pub fn of_reaching(target: Score, real: Score, optimism: u16) -> Self {
        match (target - real, i32::from(optimism)) {
            (..=0, _) => Self::SURE,
            (need, optimism) if need >= optimism => Self::default(),
            (need, optimism) => Self((i32::from(u16::MAX) * (optimism - need) / optimism) as u16),
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self((u32::from(self.0) * u32::from(other.0) / u32::from(u16::MAX)) as u16)
    }
}
