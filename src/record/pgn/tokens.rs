//! The tokens of PGN and PDN.

use std::borrow::Cow;
use std::marker::PhantomData;

use super::{Portable, Wording};
use crate::game::Outcome;
use crate::record::Glyph;

/// More than any move has.
const MOST_MOVE_CHARS: usize = 16;
/// A longer word is taken in parts, so that moves with no spaces between them are read in linear time.
const MOST_WORD_BYTES: usize = 256;

/// The ways of writing White's result, each before any that it begins with.
const RESULTS: [Wording; 16] = [
    ("1-0", Some(Outcome::Win)),
    ("0-1", Some(Outcome::Loss)),
    ("1/2-1/2", Some(Outcome::Draw)),
    ("*", None),
    ("1–0", Some(Outcome::Win)),
    ("1:0", Some(Outcome::Win)),
    ("1 - 0", Some(Outcome::Win)),
    ("0–1", Some(Outcome::Loss)),
    ("0:1", Some(Outcome::Loss)),
    ("0 - 1", Some(Outcome::Loss)),
    ("1/2–1/2", Some(Outcome::Draw)),
    ("1/2 - 1/2", Some(Outcome::Draw)),
    ("1/2", Some(Outcome::Draw)),
    ("½-½", Some(Outcome::Draw)),
    ("½–½", Some(Outcome::Draw)),
    ("0.5-0.5", Some(Outcome::Draw)),
];

/// The signs that stand for numbered glyphs.
const SIGNS: [(u16, &[&str]); 11] = [
    (7, &["□"]),
    (10, &["="]),
    (13, &["∞", "~"]),
    (14, &["+=", "+/=", "⩲"]),
    (15, &["=+", "=/+", "⩱"]),
    (16, &["+/-", "±"]),
    (17, &["-/+", "∓"]),
    (18, &["+-", "+−", "+--"]),
    (19, &["-+", "−+", "--+"]),
    (44, &["=/∞", "=∞"]),
    (146, &["N", "TN"]),
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Tag(&'a str, Cow<'a, str>),
    Comment(&'a str),
    Open,
    Close,
    /// A move number, and whether an ellipsis follows it.
    Number(u32, bool),
    Glyph(Glyph),
    Pass,
    Result(Option<Outcome>),
    /// Anything else, which ought to be a move.
    Word(&'a str),
    UnclosedComment,
}

#[derive(Clone, Debug)]
pub(super) struct Tokens<'a, G> {
    text: &'a str,
    /// Where the latest token began.
    start: usize,
    end: usize,
    game: PhantomData<G>,
}

impl<'a, G: Portable> Tokens<'a, G> {
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0, end: 0, game: PhantomData }
    }

    /// Where the latest token began.
    pub fn offset(&self) -> usize {
        self.start
    }

    /// The text of the latest token.
    pub fn latest(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// Leaves out the last word of the text, if that is `word`.
    pub fn drop_last(&mut self, word: &str) {
        let rest = self.text.trim_end().strip_suffix(word);
        self.text =
            rest.filter(|rest| rest.len() >= self.end && rest.ends_with(char::is_whitespace)).unwrap_or(self.text);
    }

    /// Goes past the variation that the latest token opened, and returns its text, unless a comment in it is not closed.
    pub fn skip_variation(&mut self) -> Option<&'a str> {
        let (start, mut depth) = (self.start, 1_usize);
        while depth > 0 {
            match self.next() {
                Some(Token::Open) => depth += 1,
                Some(Token::Close) => depth -= 1,
                Some(Token::UnclosedComment) => return None,
                Some(_) => {}
                None => break,
            }
        }
        Some(&self.text[start..self.end])
    }

    /// The length of what `rest` begins with, and its token unless it means nothing.
    fn token(&self, rest: &'a str) -> (usize, Option<Token<'a>>) {
        let line = || &rest[..rest.find('\n').unwrap_or(rest.len())];
        let run = |of: fn(char) -> bool| &rest[..rest.find(|c| !of(c)).unwrap_or(rest.len())];
        match rest.as_bytes()[0] {
            b'{' => match rest.find('}') {
                Some(end) => (end + 1, Some(Token::Comment(&rest[1..end]))),
                None => (rest.len(), Some(Token::UnclosedComment)),
            },
            b';' => (line().len(), Some(Token::Comment(&line()[1..]))),
            b'%' if self.start == 0 || self.text[..self.start].ends_with('\n') => (line().len(), None),
            b'[' => match tag(rest) {
                Some((length, name, value)) => (length, Some(Token::Tag(name, unescape(value)))),
                None => (bracketed(rest).len(), Some(Token::Word(bracketed(rest)))),
            },
            b'/' if let Some((length, fen)) = setup::<G>(rest) => (length, Some(Token::Tag("FEN", fen.into()))),
            b'(' if let Some(marks) = doubtful_marks(rest) => (marks.len() + 2, verdict(marks)),
            b'(' => {
                aside::<G>(rest).map_or((1, Some(Token::Open)), |text| (text.len() + 2, Some(Token::Comment(text))))
            }
            b')' => (1, Some(Token::Close)),
            b'.' | b',' | b'}' => (1, None),
            b'!' | b'?' => {
                let marks = run(|c| matches!(c, '!' | '?'));
                (marks.len(), verdict(marks))
            }
            b'$' => {
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                let glyph = rest[1..=digits].parse().map(|number| Token::Glyph(Glyph(number)));
                (1 + digits, Some(glyph.unwrap_or(Token::Word(&rest[..=digits]))))
            }
            _ => match result(rest, G::RESULTS) {
                Some((length, outcome)) => (length, Some(Token::Result(outcome))),
                None if let Some(length) = G::numeric_move(rest) => (length, Some(Token::Word(&rest[..length]))),
                None => number(rest).unwrap_or_else(|| word::<G>(rest)),
            },
        }
    }
}

impl<'a, G: Portable> Iterator for Tokens<'a, G> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let rest = self.text[self.end..].trim_start_matches(|c: char| c.is_whitespace() || c == '…');
            if rest.is_empty() {
                return None;
            }
            self.start = self.text.len() - rest.len();
            let (length, token) = self.token(rest);
            self.end = self.start + length;
            if token.is_some() {
                return token;
            }
        }
    }
}

/// From the `[` that `text` begins with to its `]`, or to the end of the line.
pub(super) fn bracketed(text: &str) -> &str {
    text[..text.find([']', '\n']).map_or(text.len(), |end| end + 1)].trim_end()
}

fn verdict(marks: &str) -> Option<Token<'static>> {
    Glyph::of_verdict(&marks[..marks.len().min(2)]).map(Token::Glyph)
}

/// The marks of the `(!?)` that `text` begins with.
fn doubtful_marks(text: &str) -> Option<&str> {
    let after = text[1..].trim_start_matches(['!', '?']);
    after.starts_with(')').then(|| &text[1..text.len() - after.len()])
}

/// The length and the position of the `/FEN/` that `text` begins with, as in PDN.
fn setup<G: Portable>(text: &str) -> Option<(usize, &str)> {
    let (inner, _) = text[1..].split_once('/')?;
    let fen = inner.trim().trim_start_matches("FEN").trim_start().trim_matches('"');
    G::is_board(fen).then_some((inner.len() + 2, fen))
}

/// What the `(` that `text` begins with encloses, if that is prose and not a variation.
fn aside<G: Portable>(text: &str) -> Option<&str> {
    let inner = &text[1..=text[1..].find(['(', ')', '{', ';'])?];
    let is_word = |word: &str| !word.contains(|c: char| c.is_ascii_digit()) && !G::is_move(word);
    let is_prose = inner.split_whitespace().all(is_word) && inner.chars().filter(|c| c.is_alphabetic()).count() > 3;
    (is_prose && text[1 + inner.len()..].starts_with(')')).then_some(inner)
}

/// The result that `text` begins with, and its length. `own` are the game's own wordings.
pub(super) fn result(text: &str, own: &[Wording]) -> Option<(usize, Option<Outcome>)> {
    // Move numbers are common, and this turns nearly all of them away.
    if !matches!(
        text.as_bytes(),
        [b'*' | 0xc2, ..] | [b'0'..=b'2', b'-' | b'/' | b':' | b' ' | 0xe2, ..] | [b'0', b'.', ..]
    ) {
        return None;
    }
    let &(form, outcome) = own.iter().chain(&RESULTS).find(|(form, _)| text.starts_with(form))?;
    (!text[form.len()..].starts_with(|c: char| c.is_ascii_digit() || c == '-')).then_some((form.len(), outcome))
}

/// The result that `text` ends with.
pub(super) fn final_result<G: Portable>(text: &str) -> Option<Outcome> {
    // A last move such as `11-1` may end as a result does.
    let is_whole = |before: &str| !before.ends_with(|c: char| c.is_ascii_digit());
    G::RESULTS.iter().chain(&RESULTS).find(|(form, _)| text.trim_end().strip_suffix(form).is_some_and(is_whole))?.1
}

pub(super) fn write_result<G: Portable>(outcome: Option<Outcome>) -> &'static str {
    G::RESULTS.iter().chain(&RESULTS).find(|form| form.1 == outcome).map_or("*", |form| form.0)
}

fn number(text: &str) -> Option<(usize, Option<Token<'_>>)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let number = text[..digits].parse().ok().filter(|&number| number > 0)?;
    let after = text[digits..].trim_start_matches(['.', '…', ' ']);
    let dots = &text[digits..text.len() - after.len()];
    Some((text.len() - after.len(), Some(Token::Number(number, dots.contains('…') || dots.matches('.').count() > 1))))
}

/// The length of the move that a word begins with, if a full stop or a result follows it with no space.
fn glued_move<G: Portable>(word: &str) -> Option<usize> {
    let is_end = |&at: &usize| {
        let rest = &word[at..];
        rest.starts_with(['.', '…']) || result(rest, G::RESULTS).is_some_and(|(length, _)| length > 2)
    };
    let mut ends = word.char_indices().map(|(at, _)| at).take(MOST_MOVE_CHARS).filter(is_end);
    ends.find(|&at| G::is_move(&word[..at]))
}

fn word<G: Portable>(text: &str) -> (usize, Option<Token<'_>>) {
    let ends_word =
        |c: char| c.is_whitespace() || matches!(c, '{' | '}' | '(' | ')' | ';' | '$' | '!' | '?' | ',' | '*');
    let head = &text[..text.floor_char_boundary(MOST_WORD_BYTES)];
    let mut length = head.find(ends_word).unwrap_or(head.len()).max(text.ceil_char_boundary(1));
    length = glued_move::<G>(&text[..length]).unwrap_or(length);
    if text.starts_with(|c: char| c.is_ascii_alphanumeric()) && !text[..length].is_ascii() {
        length = text[..length].find(['±', '∓', '⩲', '⩱', '∞', '□']).unwrap_or(length);
    }
    // Old books write a promotion as `e8(Q)`.
    if let [b'(', b'Q' | b'R' | b'B' | b'N', b')', ..] = text.as_bytes()[length..]
        && text[..length].ends_with(['1', '8'])
    {
        length += 3;
    }
    let token = match &text[..length] {
        "--" | "Z0" | "0000" | "@@@@" | "null" => Some(Token::Pass),
        "–" | "—" | "+" | "++" | "#" | "e.p." | "ep" | "e.p.+" => None,
        rule if rule.bytes().all(|byte| byte == b'-') => None,
        word => Some(Token::Word(word)),
    };
    (length, token)
}

/// The glyph that a sign such as `+-` stands for.
pub(super) fn sign(word: &str) -> Option<Glyph> {
    SIGNS.into_iter().find(|(_, signs)| signs.contains(&word)).map(|(number, _)| Glyph(number))
}

/// The length, name and value of the tag that `text` begins with. Quotes may be missing, or unescaped in the value.
pub(super) fn tag(text: &str) -> Option<(usize, &str, &str)> {
    let inner = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) =
        inner.split_at(inner.bytes().take_while(|&b| b.is_ascii_alphanumeric() || b"_-".contains(&b)).count());
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !rest.starts_with([' ', '\t', '"', '\u{a0}']) {
        return None;
    }
    let rest = rest.trim_start_matches([' ', '\t', '\u{a0}']);
    let (value, end) = match rest.strip_prefix(['"', '“', '”']) {
        Some(quoted)
            if rest.starts_with('"')
                && let Some(parts) = standard_value(quoted) =>
        {
            parts
        }
        Some(quoted) => loose_value(quoted),
        None => rest
            .find([']', '\n'])
            .filter(|&end| rest[end..].starts_with(']'))
            .map(|end| (rest[..end].trim(), &rest[end + 1..]))?,
    };
    Some((text.len() - end.len(), name, value))
}

/// Whether the quote after `before` is escaped.
fn escapes(before: &str) -> bool {
    before.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Splits the text after an opening quote into the value and what follows the tag, if the tag keeps to the standard.
fn standard_value(text: &str) -> Option<(&str, &str)> {
    let (end, _) = text.match_indices(['"', '\n']).find(|&(at, stop)| stop == "\n" || !escapes(&text[..at]))?;
    Some((&text[..end], text[end..].strip_prefix("\"]")?))
}

/// The same for any other tag.
fn loose_value(text: &str) -> (&str, &str) {
    let mut end = text.len();
    for (at, stop) in text.match_indices([']', '\n']) {
        if stop == "\n" {
            end = at;
            break;
        }
        let Some(value) = text[..at].trim_end().strip_suffix(['"', '”', '“']) else { continue };
        // In `"a\"]b"]` the quote is escaped; in `"C:\"]` it closes the value, as nothing follows.
        if !escapes(value) {
            return (value, &text[at + 1..]);
        }
    }
    let value = text[..end].trim_end();
    let value = value.strip_suffix(']').unwrap_or(value).trim_end();
    (value.strip_suffix('"').unwrap_or(value), &text[end..])
}

fn unescape(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return Cow::Borrowed(value);
    }
    value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
}
