//! The XBoard protocol, version 2.

mod command;
mod reply;

pub use command::{Command, Level, edit};
pub use reply::{Reply, declare, result, thinking};

use crate::game::Outcome;

/// White's result, if `text` starts with one.
fn outcome(text: &str) -> Option<Outcome> {
    let results = [("1-0", Outcome::Win), ("1/2", Outcome::Draw), ("0-1", Outcome::Loss)];
    results.into_iter().find(|(result, _)| text.starts_with(result)).map(|(_, outcome)| outcome)
}
