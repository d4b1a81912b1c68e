//! Ending in good order on Ctrl-C or SIGTERM: long work saves what is finished, and no draft is left behind.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use crate::files;

const SIGINT: i32 = 2;
/// `timeout` signals a program and then its group, so a SIGTERM this soon after another is the same request.
const SIGTERM_ECHO: Duration = Duration::from_secs(2);

/// Who is to hear of a signal. A signal is for the whole process, and so is this.
static LISTENER: Mutex<Listener> = Mutex::new(Listener { flag: Weak::new(), is_console: false, signalled: None });

struct Listener {
    flag: Weak<AtomicBool>,
    is_console: bool,
    signalled: Option<Instant>,
}

/// A request to stop early. Its clones are the same request.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// How often a wait is broken off to look for one.
    pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

    /// One that the first Ctrl-C or SIGTERM raises. A second ends the program at once.
    pub fn on_signal() -> io::Result<Self> {
        Self::watch_signals().map(|()| Self::listen(false))
    }

    /// One that each Ctrl-C raises, for as long as it is held. SIGTERM still ends the program.
    pub fn for_console() -> Self {
        Self::listen(true)
    }

    fn listen(is_console: bool) -> Self {
        let interrupt = Self::default();
        *LISTENER.lock() = Listener { flag: Arc::downgrade(&interrupt.0), is_console, signalled: None };
        interrupt
    }

    /// Takes over Ctrl-C and SIGTERM. While no interrupt listens, they delete the drafts and end the program.
    pub fn watch_signals() -> io::Result<()> {
        static WATCHING: OnceCell<()> = OnceCell::new();
        WATCHING.get_or_try_init(watch).copied()
    }

    /// Asks to stop.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Withdraws the request.
    pub fn clear(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether anyone has asked.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

#[cfg(unix)]
fn watch() -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, signal_hook::consts::SIGTERM])?;
    std::thread::Builder::new().name("signals".to_owned()).spawn(move || signals.forever().for_each(handle)).map(drop)
}

#[cfg(not(unix))]
fn watch() -> io::Result<()> {
    ctrlc::set_handler(|| handle(SIGINT)).map_err(io::Error::other)
}

fn handle(signal: i32) {
    let mut listener = LISTENER.lock();
    let is_first = match listener.signalled {
        _ if listener.is_console => signal == SIGINT,
        Some(first) => signal != SIGINT && first.elapsed() < SIGTERM_ECHO,
        None => true,
    };
    let flag = listener.flag.upgrade();
    if let Some(flag) = flag.as_ref().filter(|_| is_first) {
        listener.signalled.get_or_insert_with(Instant::now);
        return flag.store(true, Relaxed);
    }
    files::abandon_drafts();
    // A shell stops a script only if the signal itself has ended the program.
    #[cfg(unix)]
    if flag.is_none() {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
    std::process::exit(128 + signal);
}
