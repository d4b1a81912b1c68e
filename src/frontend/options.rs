//! The options that several front ends read.

use crate::options::{Setting, choices};

choices! {
    /// Whose score is shown.
    pub enum ScoreView {
        /// The engine's, or in analysis the mover's, as the protocol asks.
        Mover = "mover",
        /// White's, or sente's.
        White = "white",
    }
}

pub const SCORE_VIEW: Setting<ScoreView> =
    Setting::new("ScoreView", ScoreView::KIND, "Whose point of view scores are shown from, in XBoard and the console.")
        .alias(&["score-pov"]);
pub const SHOW_WDL: Setting<bool> =
    Setting::switch("UCI_ShowWDL", false, "Report the chances of a win, a draw and a loss.");
