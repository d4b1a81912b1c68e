//! The network's inputs: each piece on its square, each piece near the viewer's king by where it stands from that
//! king, and each piece in hand. The board is mirrored so that the viewer's king is on files 1 to 5; on
//! file 5 it is seen both ways.
//!
//! What is learnt about a formation round the king thus holds wherever the king stands, which saves a lot of data.

use super::{Role, Shogi, Square};
use crate::game::Side;
use crate::network::{Change, Features};

const CENTRE_FILE: i32 = 4;
const PIECES: usize = 2 * Role::GAITS;
/// A piece is near the king within this many files and ranks.
const REACH: i32 = 3;
const SPAN: i32 = 2 * REACH + 1;
const NEAR_KING: usize = PIECES * Square::COUNT;
const IN_HAND: usize = NEAR_KING + PIECES * (SPAN * SPAN) as usize;
/// Where each kind starts among one hand's inputs: the `n`th piece of a kind has an input of its own.
const PILES: [usize; Role::IN_HAND.len()] = [0, 18, 22, 26, 30, 32, 34];
const HAND_INPUTS: usize = 38;

/// How one side numbers the inputs.
struct Viewer {
    side: Side,
    mirrored: bool,
    /// The viewer's king, as the viewer sees it.
    king: Option<Square>,
}

impl Viewer {
    #[inline(always)]
    fn new(position: &Shogi, side: Side, view: usize) -> Self {
        let (king, mirrored) = (position.king(side).map(|king| king.seen_by(side)), view % 2 == 1);
        Self { side, mirrored, king: king.map(|king| if mirrored { king.mirrored() } else { king }) }
    }

    #[inline(always)]
    fn piece(&self, position: &Shogi, square: Square, change: Change, visit: &mut impl FnMut(usize, Change)) {
        let Some((owner, role)) = position.piece_at(square) else { return };
        let piece = usize::from(owner != self.side) * Role::GAITS + role.gait() as usize;
        let square = if self.mirrored { square.mirrored() } else { square }.seen_by(self.side);
        visit(piece * Square::COUNT + square.index(), change);
        if let Some(king) = self.king.filter(|king| king.distance(square) <= REACH as usize) {
            let place = (square.file() - king.file() + REACH) * SPAN + square.rank() - king.rank() + REACH;
            visit(NEAR_KING + piece * (SPAN * SPAN) as usize + place as usize, change);
        }
    }

    #[inline(always)]
    fn hand(&self, owner: Side, before: [u8; 7], now: [u8; 7], visit: &mut impl FnMut(usize, Change)) {
        let hand = IN_HAND + usize::from(owner != self.side) * HAND_INPUTS;
        for (pile, (before, now)) in PILES.into_iter().zip(before.into_iter().zip(now)) {
            for nth in before.min(now)..before.max(now) {
                visit(hand + pile + usize::from(nth), if now > before { Change::Added } else { Change::Removed });
            }
        }
    }
}

impl Features for Shogi {
    const INPUTS: usize = IN_HAND + 2 * HAND_INPUTS;
    const VIEWS: usize = 2 * (Square::COUNT + 1);
    const BUCKETS: usize = 4;
    const SCALE: i32 = 800;
    const NETWORK: &'static [u8] = include_bytes!("../../networks/shogi.net");

    /// Two for each square of the king, and for having none; the odd one is mirrored.
    #[inline(always)]
    fn views(&self, side: Side) -> [usize; 2] {
        let king = self.king(side).map(|king| king.seen_by(side));
        let (plain, file) = (2 * king.map_or(Square::COUNT, Square::index), king.map_or(CENTRE_FILE, Square::file));
        [plain + usize::from(file > CENTRE_FILE), plain + usize::from(file >= CENTRE_FILE)]
    }

    /// The fewer pieces are on the board, the more are in hand, and the sharper the game.
    #[inline(always)]
    fn bucket(&self) -> usize {
        ((40 - self.occupied().len()) / 3).min(Self::BUCKETS - 1)
    }

    #[inline(always)]
    fn changes(&self, since: Option<&Self>, side: Side, view: usize, mut visit: impl FnMut(usize, Change)) {
        let viewer = Viewer::new(self, side, view);
        let changed = since.map_or(self.occupied(), |before| self.differences(before));
        for square in changed & self.occupied() {
            viewer.piece(self, square, Change::Added, &mut visit);
        }
        if let Some(before) = since {
            for square in changed & before.occupied() {
                viewer.piece(before, square, Change::Removed, &mut visit);
            }
        }
        for owner in Side::BOTH {
            let before = since.map_or([0; 7], |before| before.hands[owner]);
            if before != self.hands[owner] {
                viewer.hand(owner, before, self.hands[owner], &mut visit);
            }
        }
    }
}
