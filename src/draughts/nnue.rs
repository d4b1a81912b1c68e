//! The networks of draughts.

use super::formations::Formations;
use super::{Bitboard, Draughts, Role, Square};
use crate::game::Side;
use crate::nnue::{Change, FeatureSet, Nnue, Perspective};

/// The stages of a game without kings, then those with kings on one side and on both.
const STAGES: usize = 6;

impl Nnue for Draughts {
    type Features = PieceSquare;
    type Relations = Formations;

    const OUTPUT_BUCKETS: usize = 2 * STAGES;
    const SCALE: i32 = 80;
    const WINNING_LEAD: i32 = 400;
    const NETWORK: &'static [u8] = include_bytes!("../../networks/draughts.net");

    /// Each stage has an output for when the mover is threatened with a capture, which the search leaves unresolved.
    #[inline(always)]
    fn output_bucket(&self) -> usize {
        let crowned: usize = Side::BOTH.map(|side| usize::from(self.pieces(side, Role::King).any())).iter().sum();
        let stage = if crowned > 0 { 3 + crowned } else { (self.occupied().len().saturating_sub(5) / 8).min(3) };
        2 * stage + usize::from(self.can_capture(!self.mover))
    }
}

/// Each piece on each square. The board has no symmetry from left to right.
#[derive(Debug)]
pub struct PieceSquare;

impl FeatureSet<Draughts> for PieceSquare {
    const NAME: &'static str = "piece-square";
    const FEATURES: usize = 4 * Square::BITS;
    const KING_SQUARES: usize = 1;

    #[inline(always)]
    fn perspective(_: &Draughts, side: Side) -> Perspective {
        Perspective { side, mirrored: false, king: 0 }
    }

    #[inline(always)]
    fn changes(
        position: &Draughts,
        since: Option<&Draughts>,
        Perspective { side, .. }: Perspective,
        mut visit: impl FnMut(usize, Change),
    ) {
        let differing = |before: &Draughts| {
            let [white, black] = Side::BOTH.map(|owner| position.by_side(owner) ^ before.by_side(owner));
            white | black | (position.kings ^ before.kings)
        };
        let changed = since.map_or(Bitboard::BOARD, differing);
        for square in changed & position.occupied() {
            visit(position.input(square, side), Change::Added);
        }
        if let Some(before) = since {
            for square in changed & before.occupied() {
                visit(before.input(square, side), Change::Removed);
            }
        }
    }
}

impl Draughts {
    #[inline(always)]
    fn input(&self, square: Square, viewer: Side) -> usize {
        let piece = 2 * usize::from(self.by_side(!viewer).contains(square)) + self.role_at(square) as usize;
        piece * Square::BITS + square.seen_by(viewer).bit()
    }
}
