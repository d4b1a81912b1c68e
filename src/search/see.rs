//! Static exchange evaluation (SEE): who comes out ahead when both sides keep capturing on one square.

use crate::game::Side;

/// A stake that no exchange makes up for.
pub const KING: i32 = 20_000;

/// Whether `mover` keeps a `surplus` of zero or more, having put a piece worth `stake` on the square.
///
/// `recapture` removes a side's cheapest attacker from the board and gives its worth.
#[inline]
pub fn holds(mut surplus: i32, mut stake: i32, mover: Side, mut recapture: impl FnMut(Side) -> Option<i32>) -> bool {
    if surplus < 0 {
        return false;
    }
    let mut ahead = mover;
    while surplus < stake {
        let Some(attacker) = recapture(!ahead) else { break };
        (surplus, stake, ahead) = (stake - surplus - 1, attacker, !ahead);
    }
    ahead == mover
}
