//! Chess and Chess960.

mod board;
mod classic;
mod features;
mod movegen;
mod moves;
mod notation;
mod rules;
mod tactics;

pub use board::Chess;
pub use moves::{Move, Special};
pub use rules::{CHESS960, Rules};
