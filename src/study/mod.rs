//! What a game offers for study rather than for play: pictures of its positions, and their symmetries.

mod picture;
mod symmetry;

pub use picture::{CELL, Draw, Point};
pub use symmetry::{Asymmetry, Reflect, Reflection, SymmetryCheck};
