//! UCI, and USI, which is the same protocol with other words for a few things.

mod command;
mod reply;

pub use command::{Command, Go, GoMate};
pub(super) use reply::mate_score;
pub use reply::{Info, Reply, declare, message};

use crate::game::Setup;

/// UCI or USI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// For chess.
    Uci,
    /// For shogi.
    Usi,
}

impl Dialect {
    /// Whichever of the two values belongs to this dialect.
    pub fn pick<T>(self, uci: T, usi: T) -> T {
        if self == Self::Uci { uci } else { usi }
    }

    /// The line that opens the protocol, and the start of its other words: `uciok`, `usinewgame`.
    pub fn greeting(self) -> &'static str {
        self.pick("uci", "usi")
    }

    /// The command that sets up a game.
    pub fn position(self, setup: &Setup) -> String {
        let start =
            setup.start.as_ref().map_or("startpos".to_owned(), |text| format!("{} {text}", self.pick("fen", "sfen")));
        let moves = if setup.moves.is_empty() { "" } else { " moves " };
        format!("position {start}{moves}{}", setup.moves.join(" "))
    }
}
