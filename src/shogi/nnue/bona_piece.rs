//! The inputs of YaneuraOu's networks, which number pieces as Bonanza did.

use super::features::{Place, changed_pieces};
use crate::game::Side;
use crate::nnue::{Change, FeatureSet, Perspective};
use crate::shogi::{Role, Shogi, Square};

/// By [`Role`], the number of the viewer's first piece in hand, and of the other side's.
const IN_HAND: [[usize; 2]; Role::IN_HAND.len()] =
    [[1, 20], [39, 44], [49, 54], [59, 64], [79, 82], [85, 88], [69, 74]];
/// By gait, the number of the viewer's piece on the first square. The other side's follow those.
const ON_BOARD: [usize; Role::GAITS] = [90, 252, 414, 576, 900, 1224, 738, KINGS, 1062, 1386];
const KINGS: usize = 1548;
/// The number of each piece that is missing from the game, as in a handicap.
const MISSING: usize = 0;

/// K-P: each piece, kings included.
pub type KP = BonaPieces<true>;
/// `HalfKP`: each piece but the kings, with a king bucket for every square.
pub type HalfKP = BonaPieces<false>;

#[derive(Debug)]
pub struct BonaPieces<const HAS_KINGS: bool>;

impl<const HAS_KINGS: bool> FeatureSet<Shogi> for BonaPieces<HAS_KINGS> {
    const NAME: &'static str = if HAS_KINGS { "K-P" } else { "HalfKP" };
    const FEATURES: usize = if HAS_KINGS { KINGS + 2 * Square::COUNT } else { KINGS };
    const KING_SQUARES: usize = if HAS_KINGS { 1 } else { Square::COUNT };

    /// The attacker of a mate problem has no king, and is taken to have it at home.
    #[inline(always)]
    fn perspective(position: &Shogi, side: Side) -> Perspective {
        let king = if HAS_KINGS { 0 } else { position.king(side).map_or(44, |king| king.seen_by(side).index()) };
        Perspective { side, mirrored: false, king }
    }

    #[inline(always)]
    fn changes(
        position: &Shogi,
        since: Option<&Shogi>,
        perspective: Perspective,
        mut visit: impl FnMut(usize, Change),
    ) {
        let side = perspective.side;
        // In one game no piece goes missing, but the next position may be from another.
        let mut missing: i32 = if since.is_some() { 0 } else { 38 + 2 * i32::from(HAS_KINGS) };
        changed_pieces(
            position,
            since,
            #[inline(always)]
            |owner, role, place, change| {
                let enemy = usize::from(owner != side);
                let number = match place {
                    Place::Board(_) if role == Role::King && !HAS_KINGS => return,
                    Place::Board(square) => {
                        ON_BOARD[role.gait() as usize] + enemy * Square::COUNT + square.seen_by(side).index()
                    }
                    Place::Hand(nth) => IN_HAND[role as usize][enemy] + nth,
                };
                missing += if change == Change::Added { -1 } else { 1 };
                visit(number, change);
            },
        );
        (0..missing.abs()).for_each(|_| visit(MISSING, if missing > 0 { Change::Added } else { Change::Removed }));
    }
}
