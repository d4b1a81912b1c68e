//! Ending long work in good order, so that what is finished can be saved.

use std::process::exit;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// A request to stop early. Its clones are the same request.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// How often a wait is broken off to look for one.
    pub const GLANCE: Duration = Duration::from_millis(50);
    /// The status of a program that Ctrl-C has ended.
    pub const EXIT_STATUS: i32 = 130;

    /// One that the first Ctrl-C raises. A second ends the program at once.
    pub fn on_ctrl_c() -> Result<Self, ctrlc::Error> {
        let interrupt = Self::default();
        let raised = interrupt.clone();
        ctrlc::set_handler(move || if raised.is_raised() { exit(Self::EXIT_STATUS) } else { raised.raise() })?;
        Ok(interrupt)
    }

    /// Asks to stop.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether anyone has.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}
