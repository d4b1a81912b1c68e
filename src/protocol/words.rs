//! The smallest parts of the protocols' grammars.

use std::time::Duration;

use nom::bytes::complete::{take_till1, take_while};
use nom::combinator::{map_opt, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// No clock runs longer. It keeps sums of times far from overflowing.
const LONGEST_SECONDS: f64 = 1e9;

pub(super) type Parsed<'a, T> = IResult<&'a str, T>;

/// The next run of characters up to white space.
pub(super) fn word(input: &str) -> Parsed<'_, &str> {
    preceded(take_while(char::is_whitespace), take_till1(char::is_whitespace)).parse(input)
}

/// The next word, if it is `expected`.
pub(super) fn keyword<'a>(expected: &'static str) -> impl Fn(&'a str) -> Parsed<'a, &'a str> {
    move |input| verify(word, |found: &str| found == expected).parse(input)
}

/// A number of any size, sign or precision: GUIs send all sorts.
pub(super) fn number(input: &str) -> Parsed<'_, f64> {
    map_opt(word, |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite())).parse(input)
}

/// A length of time. A clock that has run below zero has none.
pub(super) fn seconds(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.min(LONGEST_SECONDS)).unwrap_or_default()
}

/// Splits off the first word, and trims the rest.
pub(super) fn first_word(input: &str) -> Option<(&str, &str)> {
    word(input).ok().map(|(rest, first)| (first, rest.trim()))
}

/// Splits the input round the first word that is `separator`.
pub(super) fn split_at_word<'a>(input: &'a str, separator: &str) -> (&'a str, &'a str) {
    let mut rest = input;
    while let Ok((after, found)) = word(rest) {
        if found == separator {
            return (input[..input.len() - rest.len()].trim(), after.trim());
        }
        rest = after;
    }
    (input.trim(), "")
}
