//! The XBoard protocol, version 2.

use std::time::Duration;

use nom::Parser;
use nom::combinator::{map_opt, opt};

use super::uci::Info;
use super::words::{first_word, number, seconds, word};
use crate::game::{Bound, Ending, Outcome, Side};
use crate::options::{Kind, Spec, Value};

/// Mates are reported as this much plus their length in moves.
const MATE: i32 = 100_000;

/// The time control of `level`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// The moves in each period, or 0 if one period lasts the whole game.
    pub moves: u32,
    /// The time for a period.
    pub base: Duration,
    /// The time added after each move.
    pub increment: Duration,
}

/// A line from the GUI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in the protocol")]
pub enum Command<'a> {
    Protover,
    New,
    Variant(&'a str),
    Force,
    Go,
    PlayOther,
    /// `white` or `black`: that side is to move, and the engine plays the other.
    Color(Side),
    Level(Level),
    SetTime(Duration),
    SetDepth(i32),
    Time(Duration),
    UserMove(&'a str),
    /// `?`.
    MoveNow,
    Ping(&'a str),
    Draw,
    /// With White's result, if the game has one.
    Result(Option<Outcome>),
    SetBoard(&'a str),
    Edit,
    Hint,
    Book,
    /// `undo` or `remove`, with the plies to take back.
    Undo(usize),
    /// `post` or `nopost`.
    Post(bool),
    Analyze,
    Exit,
    /// `.`.
    Status,
    Exclude(&'a str),
    Include(&'a str),
    /// `option`, and the commands that stand for one: `hard`, `easy`, `memory`, `cores`, `egtpath`.
    Option(&'a str, &'a str),
    /// A command that calls for nothing.
    Ignored,
    /// Not a command; it may be a move.
    Unknown,
}

impl<'a> Command<'a> {
    /// Reads a line. There is no command if its arguments are unreadable.
    pub fn parse(line: &'a str) -> Option<Self> {
        let Some((name, rest)) = first_word(line) else { return Some(Self::Ignored) };
        let count = || number(rest).ok().map(|(_, count)| count);
        Some(match name {
            "protover" => Self::Protover,
            "new" => Self::New,
            "variant" => Self::Variant(rest),
            "force" => Self::Force,
            "go" => Self::Go,
            "playother" => Self::PlayOther,
            "white" => Self::Color(Side::First),
            "black" => Self::Color(Side::Second),
            "level" => Self::Level(level(rest)?),
            "st" => Self::SetTime(seconds(count()?)),
            "sd" => Self::SetDepth(count()? as i32),
            "time" => Self::Time(seconds(count()? / 100.0)),
            "usermove" => Self::UserMove(rest),
            "?" => Self::MoveNow,
            "ping" => Self::Ping(rest),
            "draw" => Self::Draw,
            "result" => {
                let outcome = [("1-0", Outcome::Win), ("1/2", Outcome::Draw), ("0-1", Outcome::Loss)];
                Self::Result(outcome.into_iter().find(|(text, _)| rest.starts_with(text)).map(|(_, outcome)| outcome))
            }
            "setboard" => Self::SetBoard(rest),
            "edit" => Self::Edit,
            "hint" => Self::Hint,
            "bk" => Self::Book,
            "undo" => Self::Undo(1),
            "remove" => Self::Undo(2),
            "post" | "nopost" => Self::Post(name == "post"),
            "analyze" => Self::Analyze,
            "exit" => Self::Exit,
            "." => Self::Status,
            "exclude" => Self::Exclude(rest),
            "include" => Self::Include(rest),
            "hard" => Self::Option("Ponder", "true"),
            "easy" => Self::Option("Ponder", "false"),
            "memory" => Self::Option("Hash", rest),
            "cores" => Self::Option("Threads", rest),
            "option" => rest.split_once('=').map_or(Self::Option(rest, ""), |(name, value)| Self::Option(name, value)),
            "egtpath" => match first_word(rest)? {
                ("syzygy", path) => Self::Option("SyzygyPath", path),
                (_, path) => Self::Option("TablebasePath", path),
            },
            "xboard" | "accepted" | "rejected" | "random" | "otim" | "otime" | "computer" | "name" | "rating"
            | "ics" | "noop" | "lift" | "put" | "hover" => Self::Ignored,
            _ => Self::Unknown,
        })
    }

    /// Whether the command ends a search without a move.
    pub fn cancels_move(&self) -> bool {
        use Command::{
            Analyze, Color, Edit, Exclude, Exit, Force, Include, New, PlayOther, Result, SetBoard, Undo, Variant,
        };
        matches!(
            self,
            New | Variant(_)
                | Force
                | PlayOther
                | Color(_)
                | Result(_)
                | SetBoard(_)
                | Edit
                | Undo(_)
                | Analyze
                | Exit
                | Exclude(_)
                | Include(_)
        )
    }

    /// Whether the command is put off until the engine has moved, if it is thinking.
    pub fn waits_for_move(&self) -> bool {
        matches!(
            self,
            Self::Ping(_) | Self::Option(..) | Self::UserMove(_) | Self::Unknown | Self::Hint | Self::Time(_)
        )
    }
}

/// `40 5 0`, or `0 2:30 0.5`. Later versions of the protocol may add to the base time, after its digits.
fn level(arguments: &str) -> Option<Level> {
    let base = |text: &str| {
        let digits = text.split(|c: char| !c.is_ascii_digit() && !":.".contains(c)).next()?;
        let (minutes, more) = digits.split_once(':').unwrap_or((digits, "0"));
        Some(seconds(60.0 * minutes.parse::<f64>().ok()? + more.parse::<f64>().ok()?))
    };
    let (_, (moves, base, increment)) = (number, map_opt(word, base), opt(number)).parse(arguments).ok()?;
    Some(Level { moves: moves as u32, base, increment: seconds(increment.unwrap_or(0.0)) })
}

/// The `feature` line for an option, with its present value as the default.
pub fn declare(spec: &Spec, value: &Value) -> String {
    let control = match (spec.kind, value.as_spin(spec.kind)) {
        (_, Some([default, min, max])) => format!("-spin {default} {min} {max}"),
        (Kind::Switch { .. }, _) => format!("-check {}", u8::from(*value == Value::Switch(true))),
        (Kind::Choice(words), _) => {
            let marked =
                words.iter().map(|&word| format!("{}{word}", if *value == Value::Choice(word) { "*" } else { "" }));
            format!("-combo {}", marked.collect::<Vec<_>>().join(" /// "))
        }
        (Kind::Button, _) => "-button".to_owned(),
        // A quote would end the feature.
        _ if value.to_string().contains('"') => format!("-string {}", Value::KEPT),
        _ => format!("-string {value}"),
    };
    // Some clients take a name to end at its first space.
    format!("feature option=\"{} {control}\"", spec.name.replace(' ', ""))
}

/// A line of thinking output. `moves` are the line's moves in XBoard's notation.
pub fn thinking(info: &Info, moves: &[String]) -> String {
    let score = info.score.mate_moves().map_or(info.score.0, |moves| info.score.0.signum() * MATE + moves);
    let mark = match info.bound {
        Bound::Lower => "!",
        Bound::Upper => "?",
        Bound::Exact | Bound::None => "",
    };
    format!(
        "{} {score} {} {} {}{}{mark}",
        info.depth,
        info.time.as_millis() / 10,
        info.nodes,
        moves.join(" "),
        if mark.is_empty() { "" } else { " " }
    )
}

/// The line that claims a result, given who is to move.
pub fn result(ending: Ending, mover: Side) -> String {
    let result = match ending.outcome.relative_to(mover) {
        Outcome::Win => "1-0",
        Outcome::Draw => "1/2-1/2",
        Outcome::Loss => "0-1",
    };
    format!("{result} {{{}}}", ending.reason)
}
