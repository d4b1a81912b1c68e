//! The searches in play.

mod best_first;
mod finishing;
mod stopping;
