//! Making the first position of a record from its diagram.

use crate::game::Side;
use crate::shogi::{Diagram, Role, Shogi};

/// `rest_holder` holds every piece of the set that is nowhere else, kings aside.
pub(super) fn position(mut diagram: Diagram, rest_holder: Option<Side>) -> Result<Shogi, String> {
    if let Some(rest_holder) = rest_holder {
        for role in Role::IN_HAND {
            let held: usize = diagram.hands.iter().map(|hand| usize::from(hand[role as usize])).sum();
            let placed = diagram.pieces().filter(|piece| piece.2.unpromoted() == role).count();
            diagram.hands[rest_holder][role as usize] += role.in_a_set().saturating_sub(held + placed) as u8;
        }
    }
    diagram.validate().or_else(|error| composition(&diagram).ok_or_else(|| error.to_string()))
}

/// Composers stack pawns on a file, and put pieces where they can never move. Such a position is admitted if nothing
/// else is wrong with it, which shows once those kinds are promoted and given to the waiting side.
fn composition(diagram: &Diagram) -> Option<Shogi> {
    let mut promoted = diagram.clone();
    for piece in promoted.squares.iter_mut().flatten().filter(|piece| piece.1.dead_ranks() > 0) {
        *piece = (!diagram.mover, piece.1.promoted()?);
    }
    promoted.validate().ok()?;
    let position = Shogi::from_diagram(diagram);
    let is_safe = |king| position.attackers(king, position.mover, position.occupied()).is_empty();
    position.king(!position.mover).is_none_or(is_safe).then_some(position)
}
