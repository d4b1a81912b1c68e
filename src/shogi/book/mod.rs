//! Shogi books, which are YaneuraOu's.

mod grammar;
mod yaneuraou;

pub use yaneuraou::YaneuraOu;

use super::{Move, Shogi};
use crate::book::Bookable;
use crate::game::{Game, Key, MoveCode, Ply};

impl Bookable for Shogi {
    type Format = YaneuraOu;

    const BUILT_IN: &'static [u8] = include_bytes!("../../../book/shogi.db");

    fn book_key(&self, _: Option<Move>) -> Key {
        self.key()
    }

    fn book_code(mv: Move) -> MoveCode {
        Self::encode(mv)
    }

    fn book_move(&self, code: MoveCode) -> Option<Move> {
        self.decode(code)
    }

    fn plies_played(&self) -> Ply {
        (self.move_number as Ply).saturating_sub(1)
    }
}
