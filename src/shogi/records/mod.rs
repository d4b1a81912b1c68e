//! Shogi as people write it down: CSA, KIF and KI2.

mod csa;
mod japanese;
mod names;
mod play;

use super::{Move, Shogi};
use crate::game::Game;
use crate::record::{Format, MoveError, Recorded, moves};

impl Recorded for Shogi {
    const FORMATS: &'static [Format<Self>] = &[csa::FORMAT, moves::format(&["sfen", "usi"])];
    const PLAYER_TAGS: [&'static str; 2] = ["Sente", "Gote"];

    fn read_human(&self, text: &str) -> Result<Move, MoveError> {
        let text = text.trim().trim_end_matches(['!', '?']);
        match super::notation::read_move(text) {
            Some(_) => self.read_move(text).ok_or(MoveError::Illegal),
            None => csa::read_move(self, text).unwrap_or_else(|| japanese::read(self, text, None)),
        }
    }

    fn write_human(&self, mv: Move) -> String {
        japanese::write(self, mv, None)
    }

    fn move_label(&self) -> String {
        format!("{}.{}", self.move_number, names::MARKS[self.mover])
    }

    fn passed(&self) -> Option<Self> {
        self.checkers.is_empty().then(|| {
            let mut next = *self;
            next.make_pass();
            next
        })
    }
}
