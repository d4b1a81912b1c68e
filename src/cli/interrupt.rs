//! Ctrl-C, for commands that have something to save.

use anyhow::Result;

use crate::tools::suite::Interrupt;

/// The status of a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// The first Ctrl-C ends the run in good order, and a second ends it at once.
pub fn on_ctrl_c() -> Result<Interrupt> {
    let interrupt = Interrupt::default();
    let raised = interrupt.clone();
    ctrlc::set_handler(move || if raised.is_raised() { std::process::exit(INTERRUPTED) } else { raised.raise() })?;
    Ok(interrupt)
}
