//! A position with a goal, and an attempt at it.

use super::goal::mate_length;
use super::{Composition, Goal, SuiteEntry};
use crate::engine::{Info, with_game};
use crate::game::{Arbiter, Game, Line, Notation, Score};
use crate::record::{ReadError, Recorded};
use crate::study::epd::{self, Operation};

/// What an analysed record says of the search, and so does not keep from the record it was made from.
const ANALYSIS_OPCODES: [&str; 6] = ["acd", "acn", "acs", "ce", "pm", "pv"];
/// The `ce` of a mate on the board.
const EPD_MATE: i32 = 32_767;

/// A position of a suite, and what is expected there.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The position.
    pub entry: SuiteEntry,
    /// What it asks for, which may be nothing.
    pub goal: Goal,
}

/// What a solver made of a problem. Moves are in protocol notation.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    /// Whether it was right; none if nothing was asked.
    pub solved: Option<bool>,
    /// The move it chose.
    pub choice: Option<String>,
    /// Its last line of thought, with the totals of the search.
    pub last: Option<Info>,
    /// If it was right, the first line of thought from which it stayed right.
    pub solution: Option<Info>,
    /// What else the user should know: why there is no move, say.
    pub note: Option<String>,
    /// What a composer wants to know, if that was asked.
    pub composer: Option<Composition>,
}

impl Problem {
    /// Reads the goal of an entry.
    pub fn new(entry: SuiteEntry) -> Result<Self, ReadError> {
        let goal = with_game!(entry.game, G => Goal::read::<G>(&entry)).map_err(|cause| entry.place.fault(cause))?;
        Ok(Self { entry, goal })
    }

    /// Moves that follow one another from the position, spelled as [`Goal`] spells them, as far as they are legal.
    pub fn legal(&self, moves: &[String]) -> Vec<String> {
        with_game!(self.entry.game, G => Line::new(self.entry.board::<G>(), <G as Game>::Rules::default()).translate(moves, Notation::Native))
    }

    /// The same as books print them.
    pub fn printed(&self, moves: &[String]) -> Vec<String> {
        with_game!(self.entry.game, G => printed(self.entry.board::<G>(), moves))
    }

    /// Each of some moves of the position, as books print it.
    pub fn each_printed(&self, moves: &[String]) -> Vec<String> {
        moves.chunks(1).flat_map(|mv| self.printed(mv)).collect()
    }

    /// The length of the mate that a score tells of, counted as [`Goal::mate`] is.
    pub fn mate_length(&self, score: Score) -> Option<i32> {
        mate_length(score, self.entry.game.dialect())
    }

    /// The problem as a tidy line of EPD, with the analysis of `attempt`.
    pub fn analysed(&self, attempt: &Attempt) -> String {
        // EPD is ASCII, so shogi keeps to its protocol's notation.
        let spell =
            |moves: &[String], printed: Vec<String>| if printed.concat().is_ascii() { printed } else { moves.to_vec() };
        let (Goal { best, avoid, mate, .. }, choice) = (&self.goal, attempt.choice.as_slice());
        let mut operations = vec![
            Operation::new("bm", spell(best, self.each_printed(best))),
            Operation::new("am", spell(avoid, self.each_printed(avoid))),
            Operation::new("dm", mate),
            Operation::new("id", [&self.entry.id]),
        ];
        let is_kept = |old: &&Operation| {
            !ANALYSIS_OPCODES.contains(&old.opcode.as_str()) && !["bm", "am", "dm", "id"].contains(&old.opcode.as_str())
        };
        operations.extend(self.entry.operations.iter().filter(is_kept).cloned());
        operations.push(Operation::new("pm", spell(choice, self.printed(choice))));
        if let Some(Info { depth, nodes, time, score, moves, .. }) = &attempt.last {
            let centipawns = score.mate_plies().map_or(score.0, |plies| score.0.signum() * EPD_MATE - plies);
            operations.extend([
                Operation::new("acd", [depth]),
                Operation::new("acn", [nodes]),
                Operation::new("acs", [time.as_secs()]),
                Operation::new("ce", [centipawns]),
                Operation::new("pv", spell(moves, self.printed(moves))),
            ]);
        }
        operations.retain(|operation| !operation.operands.is_empty());
        with_game!(self.entry.game, G => epd::write(&self.entry.board::<G>(), &operations))
    }
}

fn printed<G: Recorded>(start: G, moves: &[String]) -> Vec<String> {
    start.read_line(moves).map(|(position, mv)| position.write_human(mv)).collect()
}
