//! The front ends, which turn a GUI's text into commands for an [`Engine`](crate::engine::Engine), and its events
//! back into text. All run on one thread, which waits for whichever comes first.

pub mod csa;
mod hub;
mod link;
mod roster;
mod session;
mod settings;
mod uci;
mod xboard;

pub use link::Link;
pub use settings::{Assignment, Origin, Settings};

use crate::options::{OptionError, Spec};
use crate::protocol::Protocol;
use link::Input;

/// The name that GUIs show.
const NAME: &str = concat!("Marid ", env!("CARGO_PKG_VERSION"));
const AUTHORS: &str = "the Marid developers";

/// The options that front ends have beside those of their engine.
pub fn options() -> Vec<Spec> {
    [session::OPTIONS, uci::OPTIONS, xboard::OPTIONS].concat()
}

/// Serves whichever protocol is spoken on `link`, until it quits or closes.
///
/// A greeting switches protocols at any time, since some GUIs try one after another.
pub fn serve(link: &mut Link, settings: &Settings, assumed: Option<Protocol>) -> Result<(), OptionError> {
    let mut protocol = assumed.or_else(|| await_greeting(link, settings));
    while let Some(spoken) = protocol {
        protocol = match spoken {
            Protocol::Uci(dialect) => uci::serve(link, settings, dialect)?,
            Protocol::Xboard => xboard::serve(link, settings)?,
            Protocol::Hub => hub::serve(link, settings)?,
        };
    }
    Ok(())
}

/// Until a protocol is chosen only a person at a terminal is answered, as anything else could confuse a GUI.
fn await_greeting(link: &mut Link, settings: &Settings) -> Option<Protocol> {
    const ADVICE: &str = "Type uci, usi or xboard to speak that protocol, or quit. `marid --help` lists the tools.";
    if link.is_terminal() {
        link.send(NAME);
        settings.notices.iter().for_each(|notice| link.send(notice));
    }
    loop {
        if link.is_terminal() {
            link.send(ADVICE);
        }
        match link.receive(None) {
            Input::Closed => return None,
            Input::Line(line) if line == "quit" => return None,
            Input::Line(line) if let Some(protocol) = Protocol::detect(&line) => {
                link.put_back([line]);
                return Some(protocol);
            }
            _ => {}
        }
    }
}
