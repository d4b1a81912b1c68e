//! Positions for study rather than for play: their lines in suites, their pictures, reviews and symmetries.

pub mod epd;
mod grid;
mod picture;
mod review;
mod symmetry;

pub use grid::{Grid, GridLayout, Gridded, PieceKind};
pub use picture::{CELL, Draw, Point, Sprite};
pub use review::{PositionAnalysis, Reviewed};
pub use symmetry::{Asymmetry, Reflect, Reflection, asymmetries, differing_terms};
