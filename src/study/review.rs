//! What a review of a game needs to know of its players' customs.

use super::{Draw, Gridded};
use crate::game::{Game, Ply, Score, Side};
use crate::record::{Action, Format, Record, Recorded};

/// What a search found in a position of a game.
#[derive(Clone, Debug)]
pub struct PositionAnalysis<G: Game> {
    /// The position.
    pub position: G,
    /// The move that led to it, if that is known.
    pub last: Option<G::Move>,
    /// Its worth to the mover.
    pub score: Score,
    /// Whether the rules or the endgame tables prove a draw.
    pub is_drawn: bool,
    /// The best line. It is empty if the game is over.
    pub line: Vec<G::Move>,
    /// The depth of the search.
    pub depth: i32,
    /// The nodes that it took.
    pub nodes: u64,
}

impl<G: Game> PositionAnalysis<G> {
    /// Its worth to the first player.
    pub fn lead(&self) -> Score {
        self.position.mover().pick(self.score, -self.score)
    }
}

/// A game that can be reviewed in its own idiom. The defaults are those of chess.
pub trait Reviewed: Recorded + Draw + Gridded {
    /// How long the opening lasts.
    const OPENING_PLIES: Ply = 20;
    /// The evaluation's phase, in percent, from which it is the endgame.
    const ENDGAME_PHASE: i32 = 64;
    /// Whether a result is said in words, and not in points.
    const NAMES_THE_WINNER: bool = false;
    /// What stands before each side's moves.
    const SIDE_MARKS: [&'static str; 2] = ["", ""];
    /// Whether move numbers and the lengths of mates count plies.
    const COUNTS_PLIES: bool = false;
    /// Whether a forced win is called a mate.
    const HAS_MATE: bool = true;

    /// Writes a legal move as books print it after the move `last`.
    fn write_reply(&self, mv: Self::Move, last: Option<Self::Move>) -> String {
        let text = self.write_human(mv);
        last.and_then(|last| Self::abbreviate(&text, mv, last)).unwrap_or(text)
    }

    /// The number of the coming move, and the move with its side's mark.
    fn write_numbered(&self, action: Action<Self::Move>, last: Option<Self::Move>) -> [String; 2] {
        let (label, mark) = (self.move_label(), Self::SIDE_MARKS[self.mover()]);
        let text = action.into_move().map_or("--".to_owned(), |mv| self.write_reply(mv, last));
        [label.strip_suffix(mark).unwrap_or(&label).to_owned(), [mark, &text].concat()]
    }

    /// The length of a mate as players count it, negative for the side that is mated.
    fn mate_length(score: Score) -> Option<i32> {
        if Self::COUNTS_PLIES { score.mate_plies() } else { score.mate_moves() }
    }

    /// The first player's lead, as people read it.
    fn show_lead(lead: Score) -> String {
        match Self::mate_length(lead) {
            Some(0) => "#".to_owned(),
            Some(length) => format!("#{length}"),
            None if lead.is_decisive() => if lead.is_win() { "+∞" } else { "−∞" }.to_owned(),
            None => format!("{:+.2}", lead.pawns()),
        }
    }

    /// A player's rating or rank, if the record gives one.
    fn rating(record: &Record<Self>, side: Side) -> Option<&str> {
        ["Elo", "Rating"].into_iter().find_map(|kind| record.tags.get(&[Self::PLAYER_TAGS[side], kind].concat()))
    }

    /// The comments from which the game's GUIs read an analysis, beside that of [`Recorded::write_score`].
    fn analysis_comments(_analysis: &PositionAnalysis<Self>, _format: &Format<Self>) -> Vec<String> {
        Vec::new()
    }

    /// Whether a line of comment is meant for programs, and not for people.
    fn is_for_programs(_line: &str) -> bool {
        false
    }
}
