//! Positions for study rather than for play: their lines in suites, their pictures and their symmetries.

pub mod epd;
mod picture;
mod sketch;
mod symmetry;

pub use picture::{CELL, Draw, Point};
pub use sketch::{Layout, PieceKind, Sketch, Sketched};
pub use symmetry::{Asymmetry, Reflect, Reflection, asymmetries, differing_terms};
