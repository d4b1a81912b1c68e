//! Hub 2, the protocol of draughts programs. Each line is `name argument=value flag`.
//!
//! Both a [`Command`] and a [`Reply`] are read by `parse`, and written by `to_string`.

mod command;
mod reply;

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{iterator, opt};
use nom::sequence::{delimited, preceded};

pub use command::{Command, Go, Level};
pub use reply::{Parameter, Reply};

use super::words::{Parsed, first_word};

/// A line, split into its parts.
#[derive(Debug)]
struct HubMessage<'a> {
    name: &'a str,
    /// A flag has an empty value.
    arguments: Vec<(&'a str, &'a str)>,
}

impl<'a> HubMessage<'a> {
    fn split(line: &'a str) -> Option<Self> {
        let (name, rest) = first_word(line)?;
        Some(Self { name, arguments: iterator(rest, argument).collect() })
    }

    fn get(&self, name: &str) -> Option<&'a str> {
        self.arguments.iter().rfind(|argument| argument.0 == name).map(|argument| argument.1)
    }

    fn text(&self, name: &str) -> Option<String> {
        self.get(name).filter(|value| !value.is_empty()).map(str::to_owned)
    }

    fn words(&self, name: &str) -> Vec<String> {
        self.get(name).unwrap_or_default().split_whitespace().map(str::to_owned).collect()
    }

    /// A GUI may write numbers with the decimal comma of its user's language.
    fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
    }
}

fn argument(input: &str) -> Parsed<'_, (&str, &str)> {
    let gap = || take_while(char::is_whitespace);
    let name = take_till1(|c: char| c.is_whitespace() || c == '=');
    let quoted = delimited((gap(), char('"')), take_till(|c| c == '"'), opt(char('"')));
    let value = preceded((gap(), char('=')), alt((quoted, take_till(char::is_whitespace))));
    (preceded(gap(), name), opt(value).map(Option::unwrap_or_default)).parse(input)
}

/// Writes ` name=value`. Hub cannot escape a quote or a line break, so those are replaced.
fn write_argument(f: &mut fmt::Formatter<'_>, name: &str, value: impl fmt::Display) -> fmt::Result {
    let value = crate::text::single_line(&value.to_string()).replace('"', "'");
    let is_bare = !value.is_empty() && !value.contains(|c: char| c.is_whitespace() || c == '=');
    if is_bare { write!(f, " {name}={value}") } else { write!(f, " {name}=\"{value}\"") }
}

fn write_optional(f: &mut fmt::Formatter<'_>, name: &str, value: Option<impl fmt::Display>) -> fmt::Result {
    value.map_or(Ok(()), |value| write_argument(f, name, value))
}
