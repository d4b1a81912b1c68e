//! Chess for study: pictures and symmetries.

mod picture;
mod symmetry;
