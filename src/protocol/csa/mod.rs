//! The server protocol of the Computer Shogi Association, version 1.2, as a client sees it.

mod summary;

pub use summary::{CsaTimeControl, Summary};

use crate::game::Outcome;

/// The port that servers usually listen on.
pub const PORT: u16 = 4081;
/// The variable that may hold the password. It is no option, and no child process is given it.
pub const PASSWORD_VARIABLE: &str = "MARID_PASSWORD";

/// A line from a server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ServerMessage<'a> {
    /// The answer to `LOGIN`: whether it was accepted.
    Login(bool),
    /// `LOGOUT:completed`.
    Logout,
    /// The first line of a game's [`Summary`].
    BeginSummary,
    /// Its last.
    EndSummary,
    /// Both players have agreed.
    Start,
    /// One has not.
    Reject,
    /// A move such as `+7776FU`, with the units of time that it was charged.
    Move(&'a str, Option<f64>),
    /// A resignation or a declaration, with the same.
    Claim(Option<f64>),
    /// Why the game ends: the word after a `#`. The result follows.
    Reason(&'a str),
    /// The game is over, with the client's result unless it was broken off.
    Result(Option<Outcome>),
    /// A keep-alive, or anything else.
    Other,
}

impl<'a> ServerMessage<'a> {
    /// Reads a trimmed line.
    pub fn parse(line: &'a str) -> Self {
        let mut parts = line.split(',').map(str::trim);
        let head = parts.next().unwrap_or_default();
        let time = parts.next().and_then(|part| part.strip_prefix('T')).and_then(count);
        match (line, line.split_once(':')) {
            ("BEGIN Game_Summary", _) => Self::BeginSummary,
            ("END Game_Summary", _) => Self::EndSummary,
            ("#WIN", _) => Self::Result(Some(Outcome::Win)),
            ("#LOSE", _) => Self::Result(Some(Outcome::Loss)),
            ("#DRAW" | "#CENSORED", _) => Self::Result(Some(Outcome::Draw)),
            ("#CHUDAN", _) => Self::Result(None),
            (_, Some(("LOGIN", rest))) => Self::Login(rest.ends_with(" OK")),
            (_, Some(("LOGOUT", _))) => Self::Logout,
            (_, Some(("START", _))) => Self::Start,
            (_, Some(("REJECT", _))) => Self::Reject,
            _ => match head.as_bytes() {
                [b'+' | b'-', b'0'..=b'9', ..] => Self::Move(head, time),
                [b'%', b'A'..=b'Z', ..] => Self::Claim(time),
                [b'#', b'A'..=b'Z', ..] => Self::Reason(&head[1..]),
                _ => Self::Other,
            },
        }
    }
}

/// A number that is not negative.
fn count(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|count: &f64| count.is_finite() && *count >= 0.0)
}
