//! Shogi.

mod attacks;
mod board;
pub mod book;
mod classic;
mod declaration;
mod diagram;
pub mod mate;
mod material;
mod movegen;
mod moves;
mod nnue;
mod notation;
mod piece;
pub mod records;
mod rules;
mod square;
pub mod study;
mod tactics;

pub use board::Shogi;
pub use declaration::{Declaration, ENTERING_KING_RULE};
pub use diagram::Diagram;
pub use moves::{Move, Origin};
pub use piece::Role;
pub use rules::{MAX_MOVES_TO_DRAW, Rules};
pub use square::{Bitboard, Square};
