//! What an engine sends.

use std::fmt::Write;
use std::time::Duration;

use vampirc_uci::{Serializable, UciOptionConfig};

use super::Dialect;
use crate::game::{Bound, Ply, Score};
use crate::options::{Kind, Spec, Value};
use crate::protocol::words::first_word;

/// The longest mate that a [`Score`] is asked to hold.
const LONGEST_MATE: i32 = 2000;

/// A line of thought, as an `info` line gives it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Info {
    /// The iteration.
    pub depth: i32,
    /// The furthest ply reached.
    pub selective_depth: Ply,
    /// Its place among the best lines, from 1.
    pub rank: usize,
    /// Its worth to the side to move.
    pub score: Score,
    /// How exact that is.
    pub bound: Bound,
    /// The chances in a thousand of a win, a draw and a loss.
    pub chances: Option<[u32; 3]>,
    /// The nodes searched so far, by all threads.
    pub nodes: u64,
    /// The positions that a best-first search has expanded.
    pub expansions: u64,
    /// The time taken so far.
    pub time: Duration,
    /// How many table entries in a thousand are in use.
    pub fullness: usize,
    /// How often endgame tables have answered.
    pub table_hits: u64,
    /// The moves, in the game's own protocol notation.
    pub moves: Vec<String>,
}

impl Info {
    /// Nodes a second.
    pub fn speed(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)) as u64
    }

    /// The `info` line.
    pub(crate) fn write(&self, dialect: Dialect) -> String {
        let Self { depth, selective_depth, rank, score, nodes, fullness, .. } = self;
        let score = match dialect.pick(score.mate_moves(), score.mate_plies()) {
            // USI's GUIs tell who is mated by the sign alone.
            Some(0) => dialect.pick("mate 0", "mate -0").to_owned(),
            Some(length) => format!("mate {length}"),
            None => format!("cp {}", score.0),
        };
        let mut line = format!("info depth {depth} seldepth {selective_depth} multipv {rank} score {score}");
        line += match self.bound {
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
            Bound::Exact | Bound::None => "",
        };
        if let Some([win, draw, loss]) = self.chances {
            let _ = write!(line, " wdl {win} {draw} {loss}");
        }
        let _ = write!(line, " nodes {nodes} nps {} hashfull {fullness}", self.speed());
        if self.table_hits > 0 {
            let _ = write!(line, " tbhits {}", self.table_hits);
        }
        let pv = if self.moves.is_empty() { "" } else { " pv " };
        format!("{line} time {}{pv}{}", self.time.as_millis(), self.moves.join(" "))
    }

    /// Reads what follows `info`, if it has a score.
    fn parse(arguments: &str, dialect: Dialect) -> Option<Self> {
        let (mut info, mut score) = (Self { rank: 1, bound: Bound::Exact, ..Self::default() }, None);
        let mut words = arguments.split_whitespace();
        while let Some(name) = words.next() {
            match name {
                "depth" => info.depth = words.next()?.parse().ok()?,
                "seldepth" => info.selective_depth = words.next()?.parse().ok()?,
                "multipv" => info.rank = words.next()?.parse().ok()?,
                "nodes" => info.nodes = words.next()?.parse().ok()?,
                "time" => info.time = Duration::from_millis(words.next()?.parse().ok()?),
                "cp" => score = Some(Score::estimate(words.next()?.parse().ok()?)),
                "mate" => score = Some(mate(words.next()?, dialect)),
                "lowerbound" => info.bound = Bound::Lower,
                "upperbound" => info.bound = Bound::Upper,
                "pv" => info.moves = words.by_ref().map(str::to_owned).collect(),
                "string" => break,
                _ => {}
            }
        }
        Some(Self { score: score?, ..info })
    }
}

/// USI may give only the sign.
fn mate(text: &str, dialect: Dialect) -> Score {
    mate_score(!text.starts_with('-'), text.trim_start_matches(['+', '-']).parse().unwrap_or(LONGEST_MATE), dialect)
}

/// A mate whose length UCI counts in moves, and USI in plies.
pub(in crate::protocol) fn mate_score(is_positive: bool, length: i32, dialect: Dialect) -> Score {
    let (wins, length) = (is_positive && length > 0, length.clamp(0, LONGEST_MATE));
    let mate = Score::mate_in(dialect.pick(2 * length - i32::from(wins), length).min(LONGEST_MATE) as Ply);
    if wins { mate } else { -mate }
}

/// A line from an engine, as far as a program that drives one needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// An `info` line with a score.
    Info(Info),
    /// `bestmove`, with the word that follows it.
    BestMove(String),
    /// Anything else.
    Other,
}

impl Reply {
    /// Reads a line.
    pub fn parse(line: &str, dialect: Dialect) -> Self {
        match first_word(line) {
            Some(("info", rest)) => Info::parse(rest, dialect).map_or(Self::Other, Self::Info),
            Some(("bestmove", rest)) => Self::BestMove(first_word(rest).unwrap_or_default().0.to_owned()),
            _ => Self::Other,
        }
    }
}

/// The handshake's line for an option, with its present value as the default.
pub fn declare(spec: &Spec, value: &Value, dialect: Dialect) -> String {
    let usi_name = spec.aliases.iter().find(|alias| alias.starts_with("USI_")).unwrap_or(&spec.name);
    let name = dialect.pick(spec.name.to_owned(), usi_name.replace(' ', "_"));
    let config = match (spec.kind, value.as_spin(spec.kind)) {
        (_, Some([default, min, max])) => {
            UciOptionConfig::Spin { name, default: Some(default), min: Some(min), max: Some(max) }
        }
        (Kind::Switch { .. }, _) => UciOptionConfig::Check { name, default: Some(*value == Value::Switch(true)) },
        (Kind::Choice(words), _) => UciOptionConfig::Combo {
            name,
            default: Some(value.to_string()),
            var: words.iter().map(|&word| word.to_owned()).collect(),
        },
        (Kind::Button, _) => UciOptionConfig::Button { name },
        _ => {
            // A USI default ends at its first space and must be ASCII; the GUI would send a broken path back.
            let is_sendable = |path: &String| dialect == Dialect::Uci || path.chars().all(|c| c.is_ascii_graphic());
            let path = Some(value.to_string()).filter(|path| !path.is_empty());
            let default = path
                .map_or("<empty>".to_owned(), |path| if is_sendable(&path) { path } else { Value::KEPT.to_owned() });
            UciOptionConfig::String { name, default: Some(default) }
        }
    };
    config.serialize()
}

/// The line that shows the user a message. Shogi GUIs differ on the encoding, so they get ASCII.
pub fn message(text: &str, dialect: Dialect) -> String {
    format!("info string {}", dialect.pick(text.to_owned(), text.replace(|c: char| !c.is_ascii(), "?")))
}
