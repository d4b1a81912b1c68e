//! International draughts, on a board of ten by ten.

mod board;
mod book;
mod captures;
mod classic;
mod draw_counters;
mod endgame;
mod formations;
mod movegen;
mod moves;
mod nnue;
mod notation;
mod options;
mod records;
mod rules;
mod square;
mod study;
mod tactics;

pub use board::{Draughts, Role};
pub use moves::Move;
pub use options::Rules;
pub use square::{Bitboard, Direction, Square};
