//! The options that change the rules.

use crate::options::{FromOptions, Options, Setting, Spec};

/// Whether the game is Chess960.
pub const CHESS960: Setting<bool> =
    Setting::switch("UCI_Chess960", false, "Play Chess960, and write castling as the king taking its rook.")
        .alias(&["Chess960"]);

/// What differs between games of chess.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// Whether `KQkq` may name any rook, and castling is written as the king taking its rook.
    pub chess960: bool,
}

impl FromOptions for Rules {
    const OPTIONS: &'static [Spec] = &[CHESS960.spec];

    fn from_options(options: &Options) -> Self {
        Self { chess960: options.get(&CHESS960) }
    }
}
