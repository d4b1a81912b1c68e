//! Each protocol's messages, parsed and printed. Nothing here knows a game or an engine.

pub mod csa;
pub mod hub;
pub mod uci;
mod words;
pub mod xboard;

/// A protocol that a GUI may open with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// UCI, or its shogi dialect USI.
    Uci(uci::Dialect),
    /// XBoard, or WinBoard.
    Xboard,
    /// Hub, for draughts.
    Hub,
}

impl Protocol {
    /// The protocol that `line` opens, if it is a greeting.
    pub fn detect(line: &str) -> Option<Self> {
        match line.trim() {
            "uci" => Some(Self::Uci(uci::Dialect::Uci)),
            "usi" => Some(Self::Uci(uci::Dialect::Usi)),
            "hub" => Some(Self::Hub),
            greeting if greeting == "xboard" || greeting.starts_with("protover ") => Some(Self::Xboard),
            _ => None,
        }
    }
}
