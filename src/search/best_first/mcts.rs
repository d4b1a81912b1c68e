//! Monte Carlo tree search: at each position, the move whose value plus a bonus for being little tried is highest.

use super::tree::{Tree, VertexId};
use crate::search::Parameters;

/// The leaf to expand next, at or below `top`.
pub(super) fn select(tree: &Tree, top: VertexId, parameters: &Parameters) -> Option<VertexId> {
    tree.descend(top, |parent, children| {
        let curiosity = parameters.exploration.pow(2) as u32 * tree[parent].visits.saturating_add(1).ilog2();
        children
            .max_by_key(|&child| tree[child].real + (curiosity / tree[child].visits.saturating_add(1)).isqrt() as i32)
    })
}
