//! The choice of search.

use super::Depth;
use crate::options::{FromOptions, Options, Setting, Spec, choices};

choices! {
    /// A way of searching.
    pub enum Algorithm {
        /// Principal variation search.
        Pvs = "pvs",
        /// Monte Carlo tree search, with probes in place of playouts.
        Mcts = "mcts",
        /// Probability-based B*.
        Bstar = "bstar",
    }
}

const SEARCH: Setting<Algorithm> = Setting::new(
    "Search",
    Algorithm::KIND,
    "`pvs` is the strongest. `mcts` and `bstar` grow a tree in half of `Hash`, and score its leaves by probes.",
)
.formerly(&[("mcts_ab", "true", "mcts"), ("mcts_ab", "false", "bstar")]);
const PROBE_DEPTH: Setting<i32> = Setting::number(
    "ProbeDepth",
    4,
    [-1, 10],
    "The depth of the probes of `mcts` and `bstar`: -1 is static exchange alone, and 0 is quiescence.",
);

/// How a position is searched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Method {
    /// The algorithm.
    pub algorithm: Algorithm,
    /// How deeply a best-first search looks at a new leaf.
    pub probe_depth: Depth,
}

impl Method {
    /// Whether it keeps a tree.
    pub fn is_best_first(self) -> bool {
        self.algorithm != Algorithm::Pvs
    }
}

impl FromOptions for Method {
    const OPTIONS: &'static [Spec] = &[SEARCH.spec, PROBE_DEPTH.spec];

    fn from_options(options: &Options) -> Self {
        Self { algorithm: options.get(&SEARCH), probe_depth: options.get(&PROBE_DEPTH) }
    }
}
