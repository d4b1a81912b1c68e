//! Marid, an engine for chess, shogi and draughts.
//!
//! [`engine`] is the library, and starts with an example. [`cli::main`] is the whole program.
//! `docs/architecture.md` is the map of the source.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]
// The lower layers keep what only the console and the tools call. Unused, it costs no code.
#![cfg_attr(not(feature = "tools"), allow(dead_code, unused_imports))]

mod book;
mod chess;
pub mod cli;
mod clock;
mod cluster;
mod draughts;
mod endgame;
pub mod engine;
mod eval;
mod files;
mod frontend;
mod game;
#[cfg(feature = "tools")]
#[doc(hidden)]
pub mod internals;
mod memory;
mod nnue;
mod options;
mod protocol;
mod record;
mod search;
mod shogi;
mod study;
mod text;
#[cfg(feature = "tools")]
mod tools;
