//! What a GUI sends.

use std::time::Duration;

use nom::Parser;
use nom::combinator::verify;
use nom::multi::many0;

use super::Dialect;
use crate::game::{Outcome, Ply, Setup, Side};
use crate::protocol::words::{Parsed, first_word, keyword, number, seconds, split_at_word, word};

/// A line from a GUI.
#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// `uci` or `usi`.
    Greeting,
    /// `isready`.
    IsReady,
    /// `setoption`.
    SetOption {
        /// The option's name.
        name: String,
        /// Its new value, with any spaces within it.
        value: String,
    },
    /// `ucinewgame` or `usinewgame`.
    NewGame,
    /// `position`, or what is wrong with it.
    Position(Result<Setup, String>),
    /// `go`.
    Go(Go),
    /// `ponderhit`, which may bring clocks.
    PonderHit(Go),
    /// `stop`, or a `gameover` without a result.
    Stop,
    /// USI's `gameover`, with the engine's result.
    GameOver(Outcome),
    /// `debug` and `register`, which need no answer.
    Ignored,
    /// `quit`.
    Quit,
}

/// The argument of `go mate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GoMate {
    /// UCI: search until there is a mate in this many moves.
    Moves(i32),
    /// USI: solve a mate problem, within this time if there is one.
    Problem(Option<Duration>),
}

/// The arguments of `go`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "named as in the protocol")]
pub struct Go {
    /// By [`Side`].
    pub times: [Option<Duration>; 2],
    /// By [`Side`].
    pub increments: [Option<Duration>; 2],
    /// How far each time is below zero.
    pub overdrafts: [Duration; 2],
    pub byoyomi: Option<Duration>,
    #[allow(clippy::struct_field_names, reason = "the protocol calls it so")]
    pub moves_to_go: Option<u32>,
    pub depth: Option<i32>,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    pub mate: Option<GoMate>,
    pub perft: Option<Ply>,
    pub infinite: bool,
    pub ponder: bool,
    pub search_moves: Vec<String>,
    pub exclude_moves: Vec<String>,
    /// The words that made no sense.
    pub ignored: Vec<String>,
}

impl Command {
    /// Reads a line. As the protocol asks, unknown words before the command are skipped.
    pub fn parse(mut line: &str, dialect: Dialect) -> Option<Self> {
        loop {
            let (name, rest) = first_word(line)?;
            return Some(match name {
                "uci" | "usi" if name == dialect.greeting() => Self::Greeting,
                "isready" => Self::IsReady,
                "setoption" => set_option(rest),
                "ucinewgame" | "usinewgame" => Self::NewGame,
                "position" => Self::Position(position(rest)),
                "go" => Self::Go(Go::parse(rest, dialect)),
                "ponderhit" => Self::PonderHit(Go::parse(rest, dialect)),
                "gameover" if rest == "win" => Self::GameOver(Outcome::Win),
                "gameover" if rest == "draw" => Self::GameOver(Outcome::Draw),
                "gameover" if rest == "lose" => Self::GameOver(Outcome::Loss),
                "stop" | "gameover" => Self::Stop,
                "debug" | "register" => Self::Ignored,
                "quit" => Self::Quit,
                _ => {
                    line = rest;
                    continue;
                }
            });
        }
    }
}

fn set_option(arguments: &str) -> Command {
    let (name, value) = split_at_word(keyword("name")(arguments).map_or(arguments, |(rest, _)| rest), "value");
    Command::SetOption { name: name.to_owned(), value: value.to_owned() }
}

fn position(arguments: &str) -> Result<Setup, String> {
    let (start, moves) = split_at_word(arguments, "moves");
    let start = match first_word(start) {
        Some(("startpos", "")) => None,
        Some(("fen" | "sfen", text)) => Some(text.to_owned()),
        _ => return Err("position takes startpos, fen or sfen, and then moves".to_owned()),
    };
    Ok(Setup { start, moves: moves.split_whitespace().map(str::to_owned).collect() })
}

impl Go {
    fn parse(mut input: &str, dialect: Dialect) -> Self {
        let mut go = Self::default();
        while let Ok((rest, name)) = word(input) {
            input = go.read_argument(name, rest, dialect).unwrap_or_else(|| {
                go.ignored.push(name.to_owned());
                rest
            });
        }
        go
    }

    /// Takes in the argument `name`, and returns what follows its value.
    fn read_argument<'a>(&mut self, name: &str, mut input: &'a str, dialect: Dialect) -> Option<&'a str> {
        let value = number(input).ok();
        let time = value.map(|(_, milliseconds)| seconds(milliseconds / 1000.0));
        // White opens in chess, and Black in shogi.
        let white = dialect.pick(Side::First, Side::Second);
        match name {
            "infinite" => self.infinite = true,
            "ponder" => self.ponder = true,
            "searchmoves" => (input, self.search_moves) = moves(input).ok()?,
            "excludemoves" => (input, self.exclude_moves) = moves(input).ok()?,
            "mate" if dialect == Dialect::Usi => {
                self.mate = Some(GoMate::Problem(time));
                input = value.map_or(input, |(rest, _)| rest);
            }
            _ => {
                let count;
                (input, count) = value?;
                match name {
                    "wtime" | "btime" => {
                        let side = if name == "wtime" { white } else { !white };
                        (self.times[side], self.overdrafts[side]) = (time, seconds(-count / 1000.0));
                    }
                    "winc" => self.increments[white] = time,
                    "binc" => self.increments[!white] = time,
                    "byoyomi" => self.byoyomi = time,
                    "movetime" => self.move_time = time,
                    "movestogo" => self.moves_to_go = Some(count as u32).filter(|&moves| moves > 0),
                    "depth" => self.depth = Some(count as i32),
                    "nodes" => self.nodes = Some(count as u64),
                    "mate" => self.mate = Some(GoMate::Moves(count as i32)),
                    "perft" => self.perft = Some(count as Ply),
                    _ => return None,
                }
            }
        }
        Some(input)
    }
}

/// Every move has a digit or a hyphen in it, and no keyword has.
fn moves(input: &str) -> Parsed<'_, Vec<String>> {
    many0(verify(word, |text: &str| text.contains(|c: char| c.is_ascii_digit() || c == '-')).map(str::to_owned))
        .parse(input)
}
