//! The readers that the targets feed. They are among the tests, which keeps them compiling and replays their seeds.

#[path = "../../tests/parsers/readers.rs"]
mod readers;

pub use readers::*;
