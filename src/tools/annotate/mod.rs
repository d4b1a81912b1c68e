//! Annotating games: searching each position, and judging each move by the expected score that it loses.

mod analysis;
mod book_exit;
mod figures;
mod judgement;
mod page;
mod review;
mod site;
mod summary;
mod words;

pub use analysis::Analyser;
pub use book_exit::BookExit;
pub use review::{Review, ReviewedGame};
pub use site::Site;
pub use summary::Summary;
pub use words::Language;

use crate::book::Bookable;
use crate::eval::Handcrafted;
use crate::study::Reviewed;

/// A game that has all that a review needs.
pub trait Reviewable: Reviewed + Handcrafted + Bookable {}

impl<G: Reviewed + Handcrafted + Bookable> Reviewable for G {}
