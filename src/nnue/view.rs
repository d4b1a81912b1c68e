//! What the transformer of one of Marid's networks gives to the layer after it.

use super::Block;

/// 1.0 in the transformer.
pub const HIDDEN_ONE: i32 = 255;
/// The largest output weight, whose product with [`HIDDEN_ONE`] still fits 16 bits.
pub const MAX_OUTPUT_WEIGHT: i16 = 127;

/// The transformer's neurons from one perspective.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    /// 0 for the mover, and 1 for the other side.
    pub half: usize,
    /// Whether it is the mirror image of the view before it. The mean of the two counts.
    pub is_twin: bool,
    pub sums: &'a [Block],
    /// To be added to the first of the sums.
    pub relations: &'a [Block],
}
