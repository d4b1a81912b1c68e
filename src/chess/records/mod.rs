//! Chess as people write it down: SAN and PGN.

mod san;

use super::{Chess, Move, Rules};
use crate::game::{Game, Notation, Score};
use crate::record::pgn::{self, Portable};
use crate::record::{Format, MoveError, Record, Recorded, Tags, moves, quote};

impl Recorded for Chess {
    const FORMATS: &'static [Format<Self>] = &[pgn::format(&["pgn"]), moves::format(&["fen", "uci"])];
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
            None => format!("[%eval {:.2}]", lead.pawns()),
        }
    }

    fn has_score(comment: &str) -> bool {
        comment.contains("[%eval")
    }

    fn passed(&self) -> Option<Self> {
        self.checkers.is_empty().then(|| self.after_null_move())
    }
}

impl Portable for Chess {
    fn is_move(word: &str) -> bool {
        san::is_move(word)
    }

    fn setup(tags: &Tags) -> Result<(Self, Rules), String> {
        let variant = tags.get("Variant").unwrap_or_default();
        let name: String =
            variant.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect();
        let chess960 = name.contains("960") || name.starts_with("fischer") || name == "freestyle" || name == "frc";
        if !chess960 && !["", "standard", "normal", "chess", "classical", "fromposition"].contains(&name.as_str()) {
            return Err(format!("the variant {} is not chess", quote(variant)));
        }
        let rules = Rules { chess960 };
        match tags.get("FEN").filter(|fen| !matches!(fen.trim(), "" | "?")) {
            Some(fen) => Ok((Self::read(fen, &rules).map_err(|error| error.to_string())?, rules)),
            None => Ok((Self::start(), rules)),
        }
    }

    fn setup_tags(record: &Record<Self>) -> Vec<(&'static str, String)> {
        let (fen, mut tags) = (record.start.write(Notation::Native), Vec::new());
        let names_files = fen.split(' ').nth(2).is_some_and(|rights| rights.contains(|c| !"KQkq-".contains(c)));
        if (record.rules.chess960 || names_files) && record.tags.get("Variant").is_none() {
            tags.push(("Variant", "Chess960".to_owned()));
        }
        if record.start != Self::start() || record.rules.chess960 {
            tags.extend([("SetUp", "1".to_owned()), ("FEN", fen)]);
        }
        tags
    }

    fn move_number(&self) -> u32 {
        self.move_number
    }
}
