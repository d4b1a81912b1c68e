//! Chess for study: pictures, symmetries and reviews.

mod grid;
mod picture;
mod symmetry;

impl crate::study::Reviewed for super::Chess {}
