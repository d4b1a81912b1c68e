//! The protocols, through the real program.

mod csa;
mod races;
mod uci;
mod xboard;
