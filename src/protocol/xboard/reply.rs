//! What an engine sends.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{char, space0};
use nom::combinator::map_opt;
use nom::multi::many0;
use nom::sequence::{delimited, preceded, separated_pair};

use super::outcome;
use crate::game::{Bound, Ending, Outcome, Score, Side};
use crate::options::{Kind, Spec, Value};
use crate::protocol::uci::{self, Dialect, Info};
use crate::protocol::words::{Parsed, first_word, number, seconds, word};

/// Mates are reported as this much plus their length in moves.
const MATE: i32 = 100_000;

/// A line from an engine, as far as a program that drives one needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    /// Each feature, with its value.
    Features(Vec<(&'a str, &'a str)>),
    /// Thinking output, with the moves as the engine wrote them.
    Thinking(Info),
    /// Its move.
    Move(&'a str),
    /// `resign`.
    Resign,
    /// A claim that the game is over, with White's result.
    Result(Outcome),
    /// It refuses a move or a position.
    Illegal,
    /// Anything else.
    Other,
}

impl<'a> Reply<'a> {
    /// Reads a line.
    pub fn parse(line: &'a str) -> Self {
        match first_word(line) {
            Some(("feature", rest)) => Self::Features(features(rest).map(|(_, list)| list).unwrap_or_default()),
            Some(("move", rest)) => Self::Move(rest),
            Some(("resign", _)) => Self::Resign,
            Some(("Illegal", _)) => Self::Illegal,
            Some(("tellusererror", rest)) if rest.starts_with("Illegal position") => Self::Illegal,
            _ => outcome(line)
                .map(Self::Result)
                .or_else(|| read_thinking(line).map(Self::Thinking))
                .unwrap_or(Self::Other),
        }
    }
}

fn features(input: &str) -> Parsed<'_, Vec<(&str, &str)>> {
    let value = alt((delimited(char('"'), take_till(|c| c == '"'), char('"')), word));
    many0(preceded(space0, separated_pair(take_till1(|c| c == '='), char('='), value))).parse(input)
}

/// `9 156 1084 48000 1. Nf3 Nc6 2. Nc3`. The depth may carry a mark, and a tab may end further numbers.
fn read_thinking(line: &str) -> Option<Info> {
    let depth = map_opt(word, |text: &str| text.trim_end_matches(['.', '&']).parse().ok());
    let (rest, (depth, score, centiseconds, nodes)) = (depth, number, number, number).parse(line).ok()?;
    let score = match (score as i32).saturating_abs() - MATE {
        ..0 => Score::estimate(score as i32),
        moves => uci::mate_score(score > 0.0, moves, Dialect::Uci),
    };
    let words = rest.rsplit('\t').next()?.split_whitespace().filter_map(|word| word.rsplit('.').next());
    let moves = words.map(|word| word.trim_end_matches(['!', '?']).to_owned()).filter(|word| !word.is_empty());
    let bound = match rest.chars().last() {
        Some('!') => Bound::Lower,
        Some('?') => Bound::Upper,
        _ => Bound::Exact,
    };
    let (nodes, time) = (nodes as u64, seconds(centiseconds / 100.0));
    Some(Info { depth, rank: 1, score, bound, nodes, time, moves: moves.collect(), ..Info::default() })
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
