//! What a GUI sends.

use std::fmt;
use std::time::Duration;

use super::{HubMessage, write_argument, write_optional};
use crate::game::Setup;
use crate::protocol::words::seconds;

/// The limits of the searches that follow. With none, they go on until they are stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Level {
    /// In plies.
    pub depth: Option<i32>,
    /// The most nodes.
    pub nodes: Option<u64>,
    /// The time for each move.
    pub move_time: Option<Duration>,
    /// The mover's clock, before its increment.
    pub time: Option<Duration>,
    /// What is added to the clock before each move.
    pub increment: Option<Duration>,
    /// The moves until more time is given.
    pub moves: Option<u32>,
}

impl Level {
    /// These limits, with those of an `earlier` line that they leave open.
    #[must_use]
    pub fn or(self, earlier: Self) -> Self {
        let clock = if self.time.is_some() { self } else { earlier };
        Self {
            depth: self.depth.or(earlier.depth),
            nodes: self.nodes.or(earlier.nodes),
            move_time: self.move_time.or(earlier.move_time),
            time: clock.time,
            increment: self.increment.or(clock.increment),
            moves: self.moves.or(clock.moves),
        }
    }
}

/// Why a search is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Go {
    /// To play a move.
    Think,
    /// To think on the opponent's time. The expected move is in the position already.
    Ponder,
    /// For study.
    Analyse,
}

impl Go {
    fn word(self) -> &'static str {
        ["think", "ponder", "analyze"][self as usize]
    }
}

/// A line from a GUI.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// `hub`, which is answered by `id`, the parameters and `wait`.
    Greeting,
    /// `set-param`.
    Set {
        /// The parameter.
        name: String,
        /// Its new value.
        value: String,
    },
    /// `init`, which is answered by `ready`.
    Init,
    /// `new-game`.
    NewGame,
    /// `pos`. For other engines its start must be in [`Notation::Hub`](crate::game::Notation::Hub).
    Position(Setup),
    /// `level`.
    Level(Level),
    /// `go`, which is answered by `done`. Marid's own argument `only` lists the moves to choose from.
    Go(Go, Vec<String>),
    /// `ponder-hit`.
    PonderHit,
    /// `stop`.
    Stop,
    /// `ping`, which is answered by `pong`.
    Ping,
    /// `quit`.
    Quit,
}

const BARE: [(&str, Command); 7] = [
    ("hub", Command::Greeting),
    ("init", Command::Init),
    ("new-game", Command::NewGame),
    ("ponder-hit", Command::PonderHit),
    ("stop", Command::Stop),
    ("ping", Command::Ping),
    ("quit", Command::Quit),
];

impl Command {
    /// Reads a line. An unknown command gives none, and unknown arguments are passed over, as the protocol asks.
    pub fn parse(line: &str) -> Option<Self> {
        let message = HubMessage::split(line)?;
        let has = |go: &Go| message.get(go.word()).is_some();
        Some(match message.name {
            "set-param" => Self::Set {
                name: message.text("name").unwrap_or_default(),
                value: message.text("value").unwrap_or_default(),
            },
            "pos" => Self::Position(position(&message)),
            "level" => Self::Level(level(&message)),
            "go" => {
                Self::Go([Go::Ponder, Go::Analyse].into_iter().find(has).unwrap_or(Go::Think), message.words("only"))
            }
            name => BARE.into_iter().find(|bare| bare.0 == name)?.1,
        })
    }
}

/// Moves whose quotes were left out would otherwise pass for unknown flags, and the wrong position be searched.
fn position(message: &HubMessage) -> Setup {
    let is_move = |word: &&str| word.starts_with(|c: char| c.is_ascii_digit());
    let strays = message.arguments.iter().map(|argument| argument.0).filter(is_move).map(str::to_owned);
    let moves = message.words("moves").into_iter().chain(strays).collect();
    Setup { start: message.get("pos").map(str::to_owned), moves }
}

fn level(message: &HubMessage) -> Level {
    let time = |name| message.number(name).map(seconds);
    // A GUI that takes the increment off the clock leaves less than nothing when the clock shows less.
    let overdraft = message.number("time").unwrap_or_default().min(0.0);
    Level {
        depth: message.number("depth").map(|depth| depth as i32),
        nodes: message.number("nodes").map(|nodes| nodes as u64),
        move_time: time("move-time"),
        time: time("time"),
        increment: message.number("inc").map(|increment| seconds(increment + overdraft)),
        moves: message.number("moves").map(|moves| moves as u32).filter(|&moves| moves > 0),
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Set { name, value } => {
                f.write_str("set-param")?;
                write_argument(f, "name", name)?;
                write_argument(f, "value", value)
            }
            Self::Position(Setup { start, moves }) => {
                f.write_str("pos")?;
                write_optional(f, "pos", start.as_ref())?;
                write_optional(f, "moves", (!moves.is_empty()).then(|| moves.join(" ")))
            }
            Self::Level(level) if *level == Level::default() => f.write_str("level infinite"),
            Self::Level(level) => {
                f.write_str("level")?;
                write_optional(f, "depth", level.depth)?;
                write_optional(f, "nodes", level.nodes)?;
                write_optional(f, "moves", level.moves)?;
                [("move-time", level.move_time), ("time", level.time), ("inc", level.increment)]
                    .into_iter()
                    .try_for_each(|(name, time)| write_optional(f, name, time.as_ref().map(Duration::as_secs_f64)))
            }
            Self::Go(go, only) => {
                write!(f, "go {}", go.word())?;
                write_optional(f, "only", (!only.is_empty()).then(|| only.join(" ")))
            }
            bare => f.write_str(BARE.iter().find(|(_, command)| command == bare).map_or("", |(word, _)| word)),
        }
    }
}
