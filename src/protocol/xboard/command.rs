//! What a GUI sends.

use std::time::Duration;

use nom::Parser;
use nom::combinator::{map_opt, opt};

use super::outcome;
use crate::game::{Outcome, Side};
use crate::protocol::words::{first_word, number, seconds, word};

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
    /// `option`, and the commands that stand for one: `hard`, `easy`, `memory`, `cores`.
    Option(&'a str, &'a str),
    /// `egtpath`, with the kind of tables and their directory.
    TablePath(&'a str, &'a str),
    /// With the server's name, unless play is local.
    Ics(Option<&'a str>),
    IcsSeek,
    Name(&'a str),
    /// The engine's and the opponent's; 0 for an unrated player.
    Rating([u32; 2]),
    Computer,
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
            "result" => Self::Result(outcome(rest)),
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
            "egtpath" => first_word(rest).map(|(kind, path)| Self::TablePath(kind, path))?,
            "ics" => Self::Ics(Some(rest.trim_matches('"')).filter(|host| !matches!(*host, "" | "-"))),
            "ics-seek" => Self::IcsSeek,
            "name" => Self::Name(rest.trim_matches('"')),
            "rating" => {
                Self::Rating(<[f64; 2]>::from((number, number).parse(rest).ok()?.1).map(|rating| rating as u32))
            }
            "computer" => Self::Computer,
            "xboard" | "accepted" | "rejected" | "random" | "otim" | "otime" | "noop" | "lift" | "put" | "hover" => {
                Self::Ignored
            }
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
            Self::Ping(_)
                | Self::Option(..)
                | Self::TablePath(..)
                | Self::Ics(_)
                | Self::UserMove(_)
                | Self::Unknown
                | Self::Hint
                | Self::Time(_)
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

/// The commands that set up the board of a FEN, for an engine without `setboard`.
pub fn edit(fen: &str) -> Vec<String> {
    let (board, mut pieces) = (fen.split([' ', '[']).next().unwrap_or_default(), [Vec::new(), Vec::new()]);
    for (row, rank) in board.rsplit('/').zip(1..) {
        let cells = row.chars().flat_map(|c| c.to_digit(10).map_or(vec![Some(c)], |empty| vec![None; empty as usize]));
        for (piece, file) in cells.zip('a'..='z').filter_map(|(cell, file)| Some((cell?, file))) {
            pieces[usize::from(piece.is_lowercase())].push(format!("{}{file}{rank}", piece.to_ascii_uppercase()));
        }
    }
    let ([white, black], word) = (pieces, |word: &str| vec![word.to_owned()]);
    [word("edit"), word("#"), white, word("c"), black, word(".")].concat()
}
