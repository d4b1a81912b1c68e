//! Checks and mates.

mod checks;
mod in_one;
