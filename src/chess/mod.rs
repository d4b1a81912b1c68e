//! Chess and Chess960.

mod bitboards;
mod board;
pub mod book;
mod classic;
pub mod endgame;
pub mod mate;
mod movegen;
mod moves;
mod nnue;
mod notation;
mod options;
pub mod records;
mod rules;
pub mod study;
mod tactics;

pub use board::Chess;
pub use moves::{Move, MoveKind};
pub use options::{CHESS960, Rules};
