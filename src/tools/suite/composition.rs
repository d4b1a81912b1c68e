//! What `mate --composer` finds in a problem, in the shape that it has in JSON.

use serde::{Deserialize, Serialize};

/// The findings on one problem. `docs/mates.md` describes the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they are a file format, which the manual describes")]
pub struct Composition {
    pub shortest: bool,
    pub left_in_hand: String,
    pub other_solutions: Vec<OtherSolution>,
    pub unsettled_moves: usize,
    pub given_solution: Option<String>,
    pub remarks: Vec<String>,
}

/// A cook or a dual.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct OtherSolution {
    /// Which move of the solution it replaces, from 1.
    pub ply: usize,
    /// `cook`, `dual` or `minor dual`.
    pub kind: String,
    /// Its line from there.
    pub pv: Vec<String>,
}
