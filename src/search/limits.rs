//! The limits that a search is given.

use std::time::Duration;

use super::Depth;

/// When a search ends. Any of these may be combined; the first to be reached counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Limits {
    /// After this iteration.
    pub depth: Option<Depth>,
    /// After this many nodes, though the first iteration may always take a thousand.
    pub nodes: Option<u64>,
    /// On finding a mate in this many moves or fewer.
    pub mate: Option<i32>,
    /// After this long.
    pub move_time: Option<Duration>,
    /// When this clock suggests.
    pub clock: Option<Clock>,
}

/// The mover's clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    /// The main time that this move may use.
    pub remaining: Duration,
    /// What each later move adds to it.
    pub increment: Duration,
    /// What each move may use when the main time is gone. It cannot be saved.
    pub byoyomi: Duration,
    /// The moves until more main time is given, this one included.
    pub moves_to_go: Option<u32>,
}
