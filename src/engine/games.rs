//! The one place where a game is picked at run time.

use std::cmp::Reverse;
use std::fmt;

use super::{Engine, Local};
use crate::game::Game;
use crate::options::{OptionError, Spec};
use crate::protocol::Protocol;
use crate::protocol::uci::Dialect;
use crate::record::Input;

/// One of the games that Marid plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum GameKind {
    /// Chess and Chess960.
    #[default]
    Chess,
    /// Shogi.
    Shogi,
    /// International draughts.
    Draughts,
}

/// Evaluates `$body` with `$game` as the type of the game that `$kind` names.
macro_rules! with_game {
    ($kind:expr, $game:ident => $body:expr) => {
        match $kind {
            $crate::engine::GameKind::Chess => {
                type $game = $crate::chess::Chess;
                $body
            }
            $crate::engine::GameKind::Shogi => {
                type $game = $crate::shogi::Shogi;
                $body
            }
            $crate::engine::GameKind::Draughts => {
                type $game = $crate::draughts::Draughts;
                $body
            }
        }
    };
}
pub(crate) use with_game;

impl GameKind {
    /// Every game.
    pub(crate) const ALL: [Self; 3] = [Self::Chess, Self::Shogi, Self::Draughts];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        with_game!(self, G => G::NAME)
    }

    /// The game with this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name))
    }

    /// The game whose board a FEN or SFEN has, going by its shape.
    pub fn of_position(text: &str) -> Option<Self> {
        let board = text.split_whitespace().next()?;
        Self::ALL.into_iter().find(|&game| with_game!(game, G => G::is_board(board)))
    }

    /// The game whose records a file holds.
    pub(crate) fn of_records(input: &Input) -> Option<Self> {
        let evidence = |game| Some((with_game!(game, G => input.evidence::<G>())?, game));
        Self::ALL.into_iter().filter_map(evidence).min_by_key(|&(evidence, _)| Reverse(evidence)).map(|(_, game)| game)
    }

    /// Its own protocol.
    pub(crate) fn protocol(self) -> Protocol {
        match self {
            Self::Chess => Protocol::Uci(Dialect::Uci),
            Self::Shogi => Protocol::Uci(Dialect::Usi),
            Self::Draughts => Protocol::Hub,
        }
    }

    /// The game that a protocol begins with.
    pub(crate) fn spoken_in(protocol: Protocol) -> Self {
        Self::ALL.into_iter().find(|game| game.protocol() == protocol).unwrap_or_default()
    }

    /// The dialect of UCI that counts the length of a mate as its players do: in moves, or in plies.
    pub(crate) fn dialect(self) -> Dialect {
        if self == Self::Shogi { Dialect::Usi } else { Dialect::Uci }
    }

    /// The options of its engine.
    pub fn options(self) -> Vec<Spec> {
        with_game!(self, G => Local::<G>::specs())
    }

    /// An engine for it, with every option at its default.
    pub fn engine(self) -> Result<Box<dyn Engine>, OptionError> {
        with_game!(self, G => Ok(Box::new(Local::<G>::new()?)))
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
