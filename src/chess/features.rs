//! The network's inputs: each piece on each square, mirrored so that the viewer's king is on the queen's wing.

use shakmaty::{File, Square};

use super::Chess;
use super::board::piece_square;
use crate::game::Side;
use crate::network::{Change, Features};

impl Features for Chess {
    const INPUTS: usize = 2 * 6 * 64;
    const VIEWS: usize = 2;
    const BUCKETS: usize = 8;
    const SCALE: i32 = 250;
    const NETWORK: &'static [u8] = include_bytes!("../../networks/chess.net");

    #[inline(always)]
    fn views(&self, side: Side) -> [usize; 2] {
        [usize::from(self.king(side).file() >= File::E); 2]
    }

    #[inline(always)]
    fn bucket(&self) -> usize {
        ((self.occupied().count() - 1) / 4).min(Self::BUCKETS - 1)
    }

    #[inline(always)]
    fn changes(&self, since: Option<&Self>, side: Side, view: usize, mut visit: impl FnMut(usize, Change)) {
        let flip = Square::new(side.pick(0, 56) | (7 * view as u32));
        let input = |(owner, role), square: Square| piece_square(side.pick(owner, !owner), role, square.xor(flip));
        let changed = since.map_or(self.occupied(), |before| self.differences(before));
        for square in changed & self.occupied() {
            if let Some(piece) = self.piece_at(square) {
                visit(input(piece, square), Change::Added);
            }
        }
        let Some(before) = since else { return };
        for square in changed & before.occupied() {
            if let Some(piece) = before.piece_at(square) {
                visit(input(piece, square), Change::Removed);
            }
        }
    }
}
