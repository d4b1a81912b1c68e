//! Chess for study: pictures and symmetries.

mod grid;
mod picture;
mod symmetry;
