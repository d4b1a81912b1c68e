//! Batch work, generic over the game.

pub mod bench;
pub mod corpus;
pub mod datagen;
pub mod progress;
pub mod train;
