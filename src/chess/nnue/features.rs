//! The inputs of Marid's chess networks.

use shakmaty::{File, Role, Square};

use crate::chess::Chess;
use crate::chess::board::piece_square;
use crate::game::Side;
use crate::nnue::{Change, FeatureSet, Perspective};

/// Each piece on each square, mirrored so that the viewer's king is on the queen's wing.
#[derive(Debug)]
pub struct PieceSquare;

impl FeatureSet<Chess> for PieceSquare {
    const NAME: &'static str = "piece-square";
    const FEATURES: usize = 2 * 6 * 64;
    const KING_SQUARES: usize = 32;

    #[inline(always)]
    fn perspective(position: &Chess, side: Side) -> Perspective {
        let mirrored = position.king(side).file() >= File::E;
        let king = seen(position.king(side), side, mirrored);
        Perspective { side, mirrored, king: 4 * king.rank() as usize + king.file() as usize }
    }

    #[inline(always)]
    fn changes(
        position: &Chess,
        since: Option<&Chess>,
        perspective: Perspective,
        mut visit: impl FnMut(usize, Change),
    ) {
        changed_pieces(
            position,
            since,
            perspective,
            #[inline(always)]
            |owner, role, square, change| visit(piece_square(owner, role, square), change),
        );
    }
}

#[inline(always)]
fn seen(square: Square, side: Side, mirrored: bool) -> Square {
    square.xor(flip(side, mirrored))
}

/// The square that a viewer takes for a1.
#[inline(always)]
pub(super) fn flip(side: Side, mirrored: bool) -> Square {
    Square::new(side.pick(0, 56) | (7 * u32::from(mirrored)))
}

/// Visits the pieces that have come and gone, as the viewer sees them: its own as those of the first side.
#[inline(always)]
pub(super) fn changed_pieces(
    position: &Chess,
    since: Option<&Chess>,
    Perspective { side, mirrored, .. }: Perspective,
    mut visit: impl FnMut(Side, Role, Square, Change),
) {
    let changed = since.map_or(position.occupied(), |before| position.differences(before));
    for square in changed & position.occupied() {
        if let Some((owner, role)) = position.piece_at(square) {
            visit(side.pick(owner, !owner), role, seen(square, side, mirrored), Change::Added);
        }
    }
    let Some(before) = since else { return };
    for square in changed & before.occupied() {
        if let Some((owner, role)) = before.piece_at(square) {
            visit(side.pick(owner, !owner), role, seen(square, side, mirrored), Change::Removed);
        }
    }
}
