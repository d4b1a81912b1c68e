//! Marid, an engine for chess, shogi and draughts.
//!
//! [`engine`] is the way in for other programs. `docs/architecture.md` is the map of the rest.
#![warn(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

pub mod book;
pub mod chess;
pub mod cli;
pub mod cluster;
pub mod draughts;
pub mod endgame;
pub mod engine;
pub mod eval;
pub mod files;
pub mod frontend;
pub mod game;
pub mod memory;
pub mod network;
pub mod options;
pub mod protocol;
pub mod record;
pub mod search;
pub mod shogi;
pub mod study;
pub mod text;
pub mod tools;
