//! Shogi for study: pictures, reviews and symmetries.

mod grid;
mod picture;
mod review;
mod symmetry;
