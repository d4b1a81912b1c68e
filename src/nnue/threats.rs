//! Threat inputs: facts about a position that a small network would need much width and data to work out.
//!
//! They are planes: bitboards in which each square is a feature. Finding them costs more than comparing them, so they
//! are found once for a position, and an accumulator keeps them in its place.

use super::{Change, FeatureSet, Perspective};
use crate::game::Side;

/// The features of one plane.
pub const PLANE_FEATURES: usize = u64::BITS as usize;

/// A position's planes. They have no king buckets.
pub trait Threats<G>: FeatureSet<Self> + Copy {
    /// Finds them.
    fn of(position: &G) -> Self;
}

/// Visits each plane and square that has changed.
#[inline(always)]
pub fn changed_squares<const N: usize>(now: &[u64; N], since: &[u64; N], mut visit: impl FnMut(usize, usize, Change)) {
    const { assert!(N <= u64::BITS as usize) };
    let (mut changed, mut planes) = ([0; N], 0);
    for plane in 0..N {
        changed[plane] = now[plane] ^ since[plane];
        planes |= u64::from(changed[plane] != 0) << plane;
    }
    // One loop for planes and squares, since the end of each loop is mispredicted.
    while planes != 0 {
        let plane = planes.trailing_zeros() as usize;
        let square = changed[plane].trailing_zeros() as usize;
        changed[plane] &= changed[plane] - 1;
        planes &= planes - u64::from(changed[plane] == 0);
        visit(plane, square, if now[plane] >> square & 1 == 1 { Change::Added } else { Change::Removed });
    }
}

/// For a game that has none.
#[derive(Clone, Copy, Debug)]
pub struct NoThreats;

impl<G> Threats<G> for NoThreats {
    fn of(_: &G) -> Self {
        Self
    }
}

impl FeatureSet<Self> for NoThreats {
    const NAME: &'static str = "";
    const FEATURES: usize = 0;
    const KING_SQUARES: usize = 1;

    fn perspective(_: &Self, side: Side) -> Perspective {
        Perspective { side, mirrored: false, king: 0 }
    }

    fn changes(_: &Self, _: Option<&Self>, _: Perspective, _: impl FnMut(usize, Change)) {}
}
