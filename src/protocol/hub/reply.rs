//! What an engine sends.

use std::fmt;

use super::{HubMessage, write_argument, write_optional};
use crate::game::{Bound, Ply, Score};
use crate::options::{Kind, Spec, Value};
use crate::protocol::uci::Info;
use crate::protocol::words::seconds;

/// In hundredths of a man, as GUIs know them from Scan: a win on the board, less its plies.
const WIN: i32 = 10_000;
/// A win whose length is unknown.
const FAR_WIN: i32 = 9000;
const MAX_ESTIMATE: i32 = 8000;

/// An option, as the handshake declares it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its present value.
    pub value: String,
    /// `bool`, `int`, `real`, `string` or `enum`.
    pub kind: String,
    /// The least and the most of a whole number.
    pub range: Option<[i64; 2]>,
    /// The words of an `enum`.
    pub choices: Vec<String>,
}

impl Parameter {
    /// The declaration of an option, named in Hub's way: `move-overhead`. Hub has no buttons.
    pub fn of(spec: &Spec, value: &Value) -> Option<Self> {
        let plain = |kind: &str| Self {
            name: hyphenated(spec.name),
            value: value.to_string(),
            kind: kind.to_owned(),
            ..Self::default()
        };
        Some(match (spec.kind, value.as_spin(spec.kind)) {
            (_, Some([value, min, max])) => Self { value: value.to_string(), range: Some([min, max]), ..plain("int") },
            (Kind::Switch { .. }, _) => plain("bool"),
            (Kind::Choice(words), _) => {
                Self { choices: words.iter().map(|&word| word.into()).collect(), ..plain("enum") }
            }
            (Kind::Button, _) => return None,
            _ => plain("string"),
        })
    }
}

fn hyphenated(name: &str) -> String {
    let (mut text, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            text.push('-');
        }
        text.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { '-' });
        previous = c;
    }
    text
}

/// A line from an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// `id`.
    Id {
        /// The engine's name.
        name: String,
        /// Its version.
        version: Option<String>,
        /// Who made it.
        author: Option<String>,
    },
    /// `param`.
    Parameter(Parameter),
    /// `wait`, which ends the handshake.
    Wait,
    /// `ready`.
    Ready,
    /// `pong`.
    Pong,
    /// `info` with a score.
    Info(Info),
    /// `info message=`, which GUIs that do not know it pass over.
    Remark(String),
    /// `error`.
    Error(String),
    /// `done`, which ends every search.
    Done {
        /// The move, unless there is none to play.
        mv: Option<String>,
        /// The reply that the engine expects.
        ponder: Option<String>,
    },
}

impl Reply {
    /// Reads a line. Stray text gives none.
    pub fn parse(line: &str) -> Option<Self> {
        let message = HubMessage::split(line)?;
        let text = |name| message.text(name);
        Some(match message.name {
            "id" => Self::Id { name: text("name")?, version: text("version"), author: text("author") },
            "param" => Self::Parameter(Parameter {
                name: text("name")?,
                value: text("value").unwrap_or_default(),
                kind: text("type").unwrap_or_default(),
                range: message.number("min").zip(message.number("max")).map(|(min, max)| [min as i64, max as i64]),
                choices: message.words("values"),
            }),
            "wait" => Self::Wait,
            "ready" => Self::Ready,
            "pong" => Self::Pong,
            "info" => info(&message).map(Self::Info).or_else(|| text("message").map(Self::Remark))?,
            "error" => Self::Error(text("message").unwrap_or_default()),
            "done" => Self::Done { mv: text("move"), ponder: text("ponder") },
            _ => return None,
        })
    }
}

fn info(message: &HubMessage) -> Option<Info> {
    let number = |name| message.number(name).unwrap_or_default();
    Some(Info {
        depth: number("depth") as i32,
        rank: 1,
        score: read_score(message.number("score")?),
        bound: Bound::Exact,
        nodes: number("nodes") as u64,
        time: seconds(number("time")),
        moves: message.words("pv"),
        ..Info::default()
    })
}

fn read_score(men: f64) -> Score {
    let size = (men.abs() * 100.0).round() as i32;
    let score = if size > FAR_WIN { Score::mate_in((WIN - size.min(WIN)) as Ply) } else { Score::estimate(size) };
    if men < 0.0 { -score } else { score }
}

fn men(score: Score) -> f64 {
    let size = match score.mate_plies() {
        Some(plies) => (WIN - plies.abs()).max(FAR_WIN),
        None if score.is_decisive() => FAR_WIN,
        None => score.0.abs().min(MAX_ESTIMATE),
    };
    f64::from(size * score.0.signum()) / 100.0
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id { name, version, author } => {
                f.write_str("id")?;
                write_argument(f, "name", name)?;
                write_optional(f, "version", version.as_ref())?;
                write_optional(f, "author", author.as_ref())
            }
            Self::Parameter(Parameter { name, value, kind, range, choices }) => {
                f.write_str("param")?;
                write_argument(f, "name", name)?;
                write_argument(f, "value", value)?;
                write_argument(f, "type", kind)?;
                range.map_or(Ok(()), |[min, max]| write!(f, " min={min} max={max}"))?;
                write_optional(f, "values", (!choices.is_empty()).then(|| choices.join(" ")))
            }
            Self::Wait => f.write_str("wait"),
            Self::Ready => f.write_str("ready"),
            Self::Pong => f.write_str("pong"),
            Self::Info(info) => {
                let Info { depth, nodes, .. } = info;
                let (score, time, millions) = (men(info.score), info.time.as_secs_f64(), info.speed() as f64 / 1e6);
                write!(f, "info depth={depth} score={score:.2} nodes={nodes} time={time:.3} nps={millions:.1}")?;
                write!(f, " pv=\"{}\"", info.moves.join(" "))
            }
            // pydraughts splits every argument of `info` at each `=`, and fails on a second.
            Self::Remark(text) => {
                f.write_str("info").and_then(|()| write_argument(f, "message", text.replace('=', ":")))
            }
            Self::Error(text) => f.write_str("error").and_then(|()| write_argument(f, "message", text)),
            Self::Done { mv, ponder } => {
                f.write_str("done")?;
                write_optional(f, "move", mv.as_ref())?;
                write_optional(f, "ponder", ponder.as_ref())
            }
        }
    }
}
