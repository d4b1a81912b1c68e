//! The front ends, which turn a GUI's text into commands for an [`Engine`](crate::engine::Engine), and its events
//! back into text. All run on one thread, which waits for whichever comes first.

mod cluster;
mod command_queue;
#[cfg(feature = "tools")]
pub mod console;
#[cfg(feature = "tools")]
pub mod csa;
mod editor;
mod hub;
mod link;
mod options;
mod player;
mod session;
mod settings;
pub mod trust;
mod uci;
mod xboard;

pub use editor::BoardEditor;
pub use link::Link;
pub use settings::{Assignment, SettingSource, Settings};

use crate::options::Spec;
use crate::protocol::Protocol;
use link::LinkInput;

/// The name that GUIs show.
const NAME: &str = concat!("Marid ", env!("CARGO_PKG_VERSION"));
const AUTHORS: &str = "the Marid developers";

/// The options that front ends have beside those of their engine.
pub fn options() -> Vec<Spec> {
    [
        session::OPTIONS,
        uci::OPTIONS,
        xboard::OPTIONS,
        #[cfg(feature = "tools")]
        console::OPTIONS,
    ]
    .concat()
}

/// Serves `protocol` on `link`, until it quits or closes.
///
/// A greeting switches protocols at any time, since some GUIs try one after another.
pub fn serve(link: &mut Link, settings: &Settings, mut protocol: Option<Protocol>) -> anyhow::Result<()> {
    while let Some(spoken) = protocol {
        protocol = match spoken {
            Protocol::Uci(dialect) => uci::serve(link, settings, dialect)?,
            Protocol::Xboard => xboard::serve(link, settings)?,
            Protocol::Hub => hub::serve(link, settings)?,
        };
    }
    Ok(())
}

/// The protocol that a pipe opens with, if it does. Its GUI is spared the console's engine and start-up script.
pub fn opening_greeting(link: &mut Link) -> Option<Protocol> {
    while !link.is_terminal() {
        match link.receive(None) {
            LinkInput::Line(line) if line.is_empty() => {}
            input => {
                let protocol = if let LinkInput::Line(line) = &input { Protocol::detect(line) } else { None };
                link.unread(input);
                return protocol;
            }
        }
    }
    None
}
