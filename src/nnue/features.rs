//! How positions become a network's inputs.

use std::fmt::Debug;

use crate::game::Side;

/// No position has more features on, in any set.
pub const MOST_ACTIVE: usize = 1000;

/// Whether a feature has come on or gone off.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    /// It has come on.
    Added,
    /// It has gone off.
    Removed,
}

impl Change {
    /// What the feature's weights are multiplied by.
    #[inline(always)]
    pub fn sign(self) -> i8 {
        if self == Self::Added { 1 } else { -1 }
    }
}

/// How one side sees the board: from its own end, and perhaps mirrored to keep its king on one wing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Perspective {
    /// Whose it is.
    pub side: Side,
    /// Whether left and right are exchanged.
    pub mirrored: bool,
    /// The square of that side's king as it sees it, below [`FeatureSet::KING_SQUARES`]. It picks the king bucket.
    pub king: usize,
}

/// A numbering of what can be true of a position. Files depend on it, so a set never changes: a new one gets a new name.
pub trait FeatureSet<G>: Debug + Send + Sync + 'static {
    /// What files call it.
    const NAME: &'static str;
    /// How many features there are. A network has that many inputs for each king bucket.
    const FEATURES: usize;
    /// How many values [`Perspective::king`] takes.
    const KING_SQUARES: usize;
    /// Whether the numbers depend on the king's square, so that every king move needs other sums.
    const IS_KING_RELATIVE: bool = false;

    /// How `side` sees the position.
    fn perspective(position: &G, side: Side) -> Perspective;

    /// The mirror image of a perspective, where that is as good. The score is then the mean of the two.
    fn twin(_perspective: Perspective) -> Option<Perspective> {
        None
    }

    /// Visits the features that differ from those of an earlier position, or all that are on.
    fn changes(position: &G, since: Option<&G>, perspective: Perspective, visit: impl FnMut(usize, Change));
}
