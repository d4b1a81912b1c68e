//! Shogi as people write it down: CSA, KIF and KI2.

mod csa;
pub(super) mod japanese;
mod kif;
mod names;
mod play;
mod start;

pub use csa::{FORMAT as CSA, action as csa_action};
pub(super) use kif::KIF;

use super::{Move, Shogi};
use crate::game::{Game, Score};
use crate::record::{Format, MoveError, Recorded, moves};

impl Recorded for Shogi {
    const FORMATS: &'static [Format<Self>] = &[CSA, KIF, kif::KI2, moves::format(&["sfen", "usi"])];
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

    /// With the `'*` or `*` that starts a comment, this is the `** 120` of the game servers.
    fn write_score(lead: Score) -> String {
        format!("* {}", lead.0)
    }

    fn has_score(comment: &str) -> bool {
        comment.starts_with("* ")
    }

    fn passed(&self) -> Option<Self> {
        self.checkers.is_empty().then(|| self.after_null_move())
    }
}
