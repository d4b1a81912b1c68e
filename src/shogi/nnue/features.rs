//! The inputs of Marid's shogi networks.

use crate::game::Side;
use crate::nnue::{Change, FeatureSet, Perspective};
use crate::shogi::{Role, Shogi, Square};

const CENTRE_FILE: i32 = 4;
const NO_KING: usize = 9 * (CENTRE_FILE as usize + 1);
const PIECES: usize = 2 * Role::GAITS;
/// A piece is near the king within this many files and ranks.
const REACH: i32 = 3;
const SPAN: i32 = 2 * REACH + 1;
const NEAR_KING: usize = PIECES * Square::COUNT;
const IN_HAND: usize = NEAR_KING + PIECES * (SPAN * SPAN) as usize;
/// Where each kind starts among one hand's features: the `n`th piece of a kind has one of its own.
const FIRST_IN_HAND: [usize; Role::IN_HAND.len()] = [0, 18, 22, 26, 30, 32, 34];
const HAND_FEATURES: usize = 38;

/// Each piece on its square, each piece near the viewer's king by where it stands from that king, and each piece in
/// hand. The board is mirrored so that the viewer's king is on files 1 to 5; on file 5 it is seen both ways.
///
/// What is learnt about a formation round the king thus holds wherever the king stands, which saves a lot of data.
#[derive(Debug)]
pub struct PieceSquare;

impl FeatureSet<Shogi> for PieceSquare {
    const NAME: &'static str = "piece-square, near king, hand";
    const FEATURES: usize = IN_HAND + 2 * HAND_FEATURES;
    const KING_SQUARES: usize = NO_KING + 1;
    const IS_KING_RELATIVE: bool = true;

    #[inline(always)]
    fn perspective(position: &Shogi, side: Side) -> Perspective {
        let mirrored = position.king(side).is_some_and(|king| king.seen_by(side).file() > CENTRE_FILE);
        let king = position.king(side).map_or(NO_KING, |king| seen(king, side, mirrored).index());
        Perspective { side, mirrored, king }
    }

    #[inline(always)]
    fn twin(perspective: Perspective) -> Option<Perspective> {
        (perspective.king >= 9 * CENTRE_FILE as usize).then_some(Perspective { mirrored: true, ..perspective })
    }

    #[inline(always)]
    fn changes(
        position: &Shogi,
        since: Option<&Shogi>,
        perspective: Perspective,
        mut visit: impl FnMut(usize, Change),
    ) {
        let Perspective { side, mirrored, .. } = perspective;
        let king = position.king(side).map(|king| seen(king, side, mirrored));
        changed_pieces(
            position,
            since,
            #[inline(always)]
            |owner, role, place, change| match place {
                Place::Board(square) => {
                    let piece = usize::from(owner != side) * Role::GAITS + role.gait() as usize;
                    let square = seen(square, side, mirrored);
                    visit(piece * Square::COUNT + square.index(), change);
                    if let Some(king) = king.filter(|king| king.distance(square) <= REACH as usize) {
                        let offset = (square.file() - king.file() + REACH) * SPAN + square.rank() - king.rank() + REACH;
                        visit(NEAR_KING + piece * (SPAN * SPAN) as usize + offset as usize, change);
                    }
                }
                Place::Hand(nth) => {
                    let hand = IN_HAND + usize::from(owner != side) * HAND_FEATURES;
                    visit(hand + FIRST_IN_HAND[role as usize] + nth, change);
                }
            },
        );
    }
}

#[inline(always)]
fn seen(square: Square, side: Side, mirrored: bool) -> Square {
    if mirrored { square.mirrored() } else { square }.seen_by(side)
}

/// Where a piece is.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Board(Square),
    /// On top of this many others of its kind.
    Hand(usize),
}

/// Visits the pieces that have come and gone.
#[inline(always)]
pub(super) fn changed_pieces(
    position: &Shogi,
    since: Option<&Shogi>,
    mut visit: impl FnMut(Side, Role, Place, Change),
) {
    let changed = since.map_or(position.occupied(), |before| position.differences(before));
    for square in changed & position.occupied() {
        if let Some((owner, role)) = position.piece_at(square) {
            visit(owner, role, Place::Board(square), Change::Added);
        }
    }
    if let Some(before) = since {
        for square in changed & before.occupied() {
            if let Some((owner, role)) = before.piece_at(square) {
                visit(owner, role, Place::Board(square), Change::Removed);
            }
        }
    }
    for owner in Side::BOTH {
        let (before, now) = (since.map_or([0; 7], |before| before.hands[owner]), position.hands[owner]);
        // Only the kinds whose counts differ are looked at.
        let word = |hand: [u8; 7]| u64::from_le_bytes(std::array::from_fn(|kind| *hand.get(kind).unwrap_or(&0)));
        let mut differing = word(before) ^ word(now);
        while differing != 0 {
            let kind = differing.trailing_zeros() as usize / 8;
            differing &= !(0xff << (8 * kind));
            let change = if now[kind] > before[kind] { Change::Added } else { Change::Removed };
            for nth in before[kind].min(now[kind])..before[kind].max(now[kind]) {
                visit(owner, Role::IN_HAND[kind], Place::Hand(nth.into()), change);
            }
        }
    }
}
