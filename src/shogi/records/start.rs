//! Making the first position of a record from its diagram.

use crate::game::Side;
use crate::shogi::{Diagram, Role, Shogi};

/// `heir` holds every piece of the set that is nowhere else, kings aside.
pub(super) fn position(mut diagram: Diagram, heir: Option<Side>) -> Result<Shogi, String> {
    if let Some(heir) = heir {
        for role in Role::IN_HAND {
            let held: usize = diagram.hands.iter().map(|hand| usize::from(hand[role as usize])).sum();
            let placed = diagram.pieces().filter(|piece| piece.2.unpromoted() == role).count();
            diagram.hands[heir][role as usize] += role.in_a_set().saturating_sub(held + placed) as u8;
        }
    }
    diagram.validate().or_else(|error| composition(&diagram).ok_or_else(|| error.to_string()))
}

/// Composers stack pawns on a file, and put pieces where they can never move. Such a position is admitted if nothing
/// else is wrong with it, which shows once those kinds are promoted and given to the waiting side.
fn composition(diagram: &Diagram) -> Option<Shogi> {
    let mut tamed = diagram.clone();
    for piece in tamed.squares.iter_mut().flatten().filter(|piece| piece.1.dead_ranks() > 0) {
        *piece = (!diagram.mover, piece.1.promoted()?);
    }
    tamed.validate().ok()?;
    let position = Shogi::from_diagram(diagram);
    let is_safe = |king| position.attackers(king, position.mover, position.occupied()).is_empty();
    position.king(!position.mover).is_none_or(is_safe).then_some(position)
}
