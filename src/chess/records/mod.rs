//! Chess as people write it down: SAN and PGN.

mod read;
mod san;
mod split;
mod tokens;
mod write;

use super::{Chess, Move};
use crate::game::Score;
use crate::record::{Format, MoveError, Recorded, Writer, moves};

const PGN: Format<Chess> = Format {
    name: "pgn",
    extensions: &["pgn"],
    recognises: |line| tokens::tag(line).is_some() && line.contains('"') || read::opens_a_game(line),
    splitter: || Box::<split::Games>::default(),
    read: read::record,
    writer: Writer { write: write::record, separator: "", has_comments: true, shift_jis_extension: None },
};

impl Recorded for Chess {
    const FORMATS: &'static [Format<Self>] = &[PGN, moves::format(&["fen", "uci"])];
    const PLAYER_TAGS: [&'static str; 2] = ["White", "Black"];

    fn read_human(&self, text: &str) -> Result<Move, MoveError> {
        san::read(self, text)
    }

    fn write_human(&self, mv: Move) -> String {
        san::write(self, mv)
    }

    fn move_label(&self) -> String {
        format!("{}{}", self.move_number, self.mover.pick(".", "..."))
    }

    fn write_score(lead: Score) -> String {
        match lead.mate_moves() {
            Some(moves) => format!("[%eval #{moves}]"),
            None => format!("[%eval {:.2}]", f64::from(lead.0) / 100.0),
        }
    }

    fn has_score(comment: &str) -> bool {
        comment.contains("[%eval")
    }

    fn passed(&self) -> Option<Self> {
        self.checkers.is_empty().then(|| {
            let mut next = *self;
            next.make_pass();
            next
        })
    }
}
