//! Positions for study rather than for play: their lines in suites, their pictures and their symmetries.

pub mod epd;
mod grid;
mod picture;
mod symmetry;

pub use grid::{Grid, GridLayout, Gridded, PieceKind};
pub use picture::{CELL, Draw, Point};
pub use symmetry::{Asymmetry, Reflect, Reflection, asymmetries, differing_terms};
