//! Shogi for study: pictures and symmetries.

mod picture;
mod sketch;
mod symmetry;
