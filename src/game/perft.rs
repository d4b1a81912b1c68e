//! Counting the move tree, to check and to time move generation.

use super::{Game, Ply};

/// Deeper than any count that could ever finish, and shallow enough for the stack.
pub const MAX_PERFT_DEPTH: Ply = 64;

/// The number of legal lines of `depth` plies, unless `cancelled` says so first.
pub fn perft<G: Game>(position: &G, depth: Ply, cancelled: &dyn Fn() -> bool) -> Option<u64> {
    match depth {
        0 => Some(1),
        1 => Some(position.count_moves() as u64),
        3.. if cancelled() => None,
        2.. => position.legal_moves().iter().map(|&mv| perft(&position.play(mv), depth - 1, cancelled)).sum(),
    }
}
