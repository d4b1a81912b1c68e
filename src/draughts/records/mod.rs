//! Draughts as people write it down: numbered squares, and PDN.

mod pdn;
mod route;

use super::{Draughts, Move};
use crate::game::Score;
use crate::record::pgn::Portable;
use crate::record::{Format, Lookalike, MoveError, Recorded, moves, pgn};

impl Recorded for Draughts {
    const FORMATS: &'static [Format<Self>] = &[pgn::format(&["pdn"]), moves::format(&["hub"])];
    const PLAYER_TAGS: [&'static str; 2] = ["White", "Black"];
    const PROBLEMS_HAVE_ONE_KEY: bool = true;
    const LOOKALIKE: Option<Lookalike<Self>> = Some(pdn::CHECKERS);

    fn read_human(&self, text: &str) -> Result<Move, MoveError> {
        self.read_loosely(text)
    }

    fn write_human(&self, mv: Move) -> String {
        self.write_shortly(mv)
    }

    fn move_label(&self) -> String {
        format!("{}{}", self.move_number(), self.mover.pick(".", "..."))
    }

    fn write_score(lead: Score) -> String {
        format!("[%eval {:.2}]", lead.pawns())
    }

    fn has_score(comment: &str) -> bool {
        comment.contains("[%eval")
    }

    fn passed(&self) -> Option<Self> {
        Some(self.after_null_move())
    }
}
