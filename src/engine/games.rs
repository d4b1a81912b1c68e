//! The one place where a game is picked at run time.

use std::fmt;

use super::{Engine, Local};
use crate::game::Game;
use crate::options::{OptionError, Spec};
use crate::protocol::uci::Dialect;

/// One of the games that Marid plays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum GameKind {
    /// Chess and Chess960.
    #[default]
    Chess,
    /// Shogi.
    Shogi,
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
        }
    };
}
pub(crate) use with_game;

impl GameKind {
    /// Every game.
    pub const ALL: [Self; 2] = [Self::Chess, Self::Shogi];

    /// Its name, in lower case.
    pub fn name(self) -> &'static str {
        with_game!(self, G => G::NAME)
    }

    /// The game with this name, in any case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name))
    }

    /// The game whose board a FEN or SFEN has, going by the number of its ranks.
    pub fn of_position(text: &str) -> Option<Self> {
        let ranks = |text: &str| text.split_whitespace().next().map(|board| board.split('/').count());
        Self::ALL
            .into_iter()
            .find(|&game| ranks(text) == ranks(&with_game!(game, G => G::start().write(crate::game::Notation::Native))))
    }

    /// The dialect of UCI that is spoken for it.
    pub fn dialect(self) -> Dialect {
        match self {
            Self::Chess => Dialect::Uci,
            Self::Shogi => Dialect::Usi,
        }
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
