//! Flipping and mirroring a position.

use shakmaty::{Bitboard, Square};

use crate::chess::Chess;
use crate::study::Reflect;

impl Reflect for Chess {
    fn flipped(&self) -> Self {
        Self::from_setup(&self.to_setup().into_mirrored())
    }

    fn mirrored(&self) -> Self {
        let mut setup = self.to_setup();
        setup.board.flip_horizontal();
        setup.ep_square = setup.ep_square.map(Square::flip_horizontal);
        setup.castling_rights = Bitboard::EMPTY;
        Self::from_setup(&setup)
    }
}
