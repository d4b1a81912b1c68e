//! The options that only the console has.

use crate::options::{Setting, Spec, choices};

choices! {
    /// The characters that boards and moves are shown in.
    pub enum Characters {
        /// Unicode wherever there is colour.
        Auto = "auto",
        /// Figurines and kanji.
        Unicode = "unicode",
        /// Letters, and no colour.
        Ascii = "ascii",
    }
}

pub const CHARACTERS: Setting<Characters> = Setting::new(
    "Board",
    Characters::KIND,
    "How the console draws. `auto` is coloured Unicode in a terminal, and ASCII in a pipe or under `NO_COLOR`.",
);
pub const MARK_LAST_MOVE: Setting<bool> =
    Setting::switch("MarkLastMove", true, "Mark the last move on the console's board.").alias(&["stress"]);
pub const VERBOSE: Setting<bool> =
    Setting::switch("Verbose", true, "Show the engine's thinking in the console.").alias(&["post"]);
pub const BEEP: Setting<bool> = Setting::switch("Beep", false, "Ring the terminal's bell when the engine has moved.");
pub const LINE_WIDTH: Setting<i32> = Setting::number(
    "MultiPVWidth",
    0,
    [0, 30_000],
    "The console leaves out lines that are more than this many centipawns below the best, unless it is 0.",
);
pub const OPTIONS: &[Spec] = &[CHARACTERS.spec, MARK_LAST_MOVE.spec, VERBOSE.spec, BEEP.spec, LINE_WIDTH.spec];
