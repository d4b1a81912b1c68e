//! The options that change the rules.

use crate::options::{FromOptions, Options, Setting, Spec};

const LONG_DIAGONAL_DRAW: Setting<bool> = Setting::switch(
    "LongDiagonalDraw",
    true,
    "A lone king that has the long diagonal to itself draws against three pieces in 5 moves, rather than in 16.",
);

/// What differs between games of draughts.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    /// Whether a lone king draws sooner by holding the long diagonal.
    pub long_diagonal: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { long_diagonal: true }
    }
}

impl FromOptions for Rules {
    const OPTIONS: &'static [Spec] = &[LONG_DIAGONAL_DRAW.spec];

    fn from_options(options: &Options) -> Self {
        Self { long_diagonal: options.get(&LONG_DIAGONAL_DRAW) }
    }
}
