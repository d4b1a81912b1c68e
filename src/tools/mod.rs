//! Batch work, generic over the game.

pub mod annotate;
pub mod bench;
pub mod book;
pub mod corpus;
pub mod datagen;
pub mod html;
pub mod mate;
pub mod progress;
pub mod suite;
pub mod train;
