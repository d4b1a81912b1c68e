//! Batch work, generic over the game.

mod adam;
mod adjudication;
pub mod annotate;
pub mod book;
pub mod corpus;
pub mod datagen;
mod engine_pool;
pub mod html;
mod interrupt;
pub mod journal;
pub mod learn;
pub mod matches;
pub mod mate;
pub mod progress;
pub mod suite;
pub mod train;
pub mod tune;
pub mod wdl;

pub use engine_pool::EnginePool;
pub use interrupt::Interrupt;
