//! Keeping one king safe, and cornering the other.

use shakmaty::{Bitboard, Role, Square, attacks};

use super::{advancement, attacks_of, count, from_edges};
use crate::chess::Chess;
use crate::chess::bitboards::{ahead, beside, span};
use crate::eval::Tapered;
use crate::game::Side;

/// For each file at the king, by how far ahead of it the nearest own pawn stands. The last is for none.
const SHELTER: [i32; 5] = [4, 12, 2, -10, -24];
/// For each square near the king that such a piece attacks.
const MENACE: [(Role, i32); 4] = [(Role::Knight, 4), (Role::Bishop, 3), (Role::Rook, 3), (Role::Queen, 4)];
const MOST_DANGER: i32 = 600;

pub(super) fn safety(position: &Chess, side: Side) -> Tapered {
    let danger = danger(position, side);
    Tapered(shelter(position, side) - danger, -danger / 4)
}

fn shelter(position: &Chess, side: Side) -> i32 {
    let king = position.king(side);
    let cover = |base: Square| {
        let pawns = span(side, base.into()).with(base) & position.pieces(side, Role::Pawn);
        let nearest = pawns.into_iter().map(|pawn| advancement(side, pawn) - advancement(side, king)).min();
        SHELTER[nearest.map_or(4, |distance| distance.min(3))]
    };
    beside(king.into()).with(king).into_iter().map(cover).sum()
}

/// One attacker is no danger; with more, it grows as the square of their menace.
fn danger(position: &Chess, side: Side) -> i32 {
    let ring = attacks::king_attacks(position.king(side));
    let zone = ring | ahead(side, ring);
    let (mut attackers, mut menace) = (0, 0);
    for (role, weight) in MENACE {
        for attacked in attacks_of(position, !side, role) {
            attackers += i32::from(attacked.intersects(zone));
            menace += weight * count(attacked & zone);
        }
    }
    let easing = if position.pieces(!side, Role::Queen).any() { 6 } else { 16 };
    if attackers < 2 { 0 } else { (menace * menace / easing).min(MOST_DANGER) }
}

/// Whether the other king is bare, and `side` has the pieces to mate it without promoting.
#[inline]
pub(super) fn is_hunting(position: &Chess, side: Side) -> bool {
    let (bishops, knights) = (position.all(Role::Bishop), position.all(Role::Knight));
    !position.by_side(!side).more_than_one()
        && (position.straight_sliders().any()
            || (bishops.any() && knights.any())
            || (bishops.intersects(Bitboard::DARK_SQUARES) && bishops.intersects(Bitboard::LIGHT_SQUARES)))
}

/// Against a bare king: drive it to the edge, or with a bishop and knight to the bishop's corner, and follow it.
pub(super) fn mating(position: &Chess, side: Side) -> Tapered {
    if !is_hunting(position, side) {
        return Tapered::default();
    }
    let (prey, bishops) = (position.king(!side), position.pieces(side, Role::Bishop));
    let room = match bishops.single_square().filter(|_| position.straight_sliders().is_empty()) {
        Some(bishop) => {
            let corners = Bitboard::CORNERS.into_iter().filter(|corner| corner.is_dark() == bishop.is_dark());
            let steps = |corner: Square| corner.file().distance(prey.file()) + corner.rank().distance(prey.rank());
            2 * corners.map(steps).min().unwrap_or(0) as usize
        }
        None => from_edges(prey).0 + from_edges(prey).1,
    };
    Tapered::flat(600 - 20 * room as i32 - 12 * position.king(side).distance(prey) as i32)
}
