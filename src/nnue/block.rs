//! The unit in which a transformer's sums are stored and updated.

use bytemuck::{Pod, Zeroable};

/// A transformer's width is a multiple of this.
pub const LANES: usize = 64;

/// Values for [`LANES`] neurons, aligned to cache lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Block(pub [i16; LANES]);
