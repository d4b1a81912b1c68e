//! The operations that follow an EPD position, with or without the punctuation that the standard asks for.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{take_till1, take_while};
use nom::character::complete::char;
use nom::combinator::{iterator, recognize, value, verify};
use nom::error::{Error, ErrorKind};
use nom::sequence::preceded;
use nom::{IResult, Parser};

/// Opcodes whose operands are moves.
const MOVE_OPCODES: [&str; 5] = ["bm", "am", "pm", "sm", "pv"];
/// Opcodes whose operand is a number.
const NUMBER_OPCODES: [&str; 9] = ["dm", "ce", "acd", "acn", "acs", "hmvc", "fmvn", "rc", "dtz"];
/// The search for the end of a string gives up after this many quotes, which keeps reading linear.
const MOST_INNER_QUOTES: usize = 64;

/// An opcode with its operands. Free text is one too: its first word is taken for the opcode.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Operation {
    /// In lower case, if it is a known one.
    pub opcode: String,
    /// Without their quotes.
    pub operands: Vec<String>,
}

impl Operation {
    /// An operation with these operands.
    pub fn new(opcode: &str, operands: impl IntoIterator<Item = impl ToString>) -> Self {
        Self { opcode: opcode.to_owned(), operands: operands.into_iter().map(|operand| operand.to_string()).collect() }
    }

    /// The operands as one text.
    pub fn text(&self) -> String {
        self.operands.join(" ")
    }

    /// The depth of a perft count, such as `D3 8902`.
    pub fn perft_depth(&self) -> Option<usize> {
        perft_depth(&self.opcode)
    }
}

/// As the standard has it. Free text with a first word that cannot be an opcode is written as nothing.
impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { opcode, operands } = self;
        if !is_opcode(opcode) {
            return Ok(());
        }
        let is_bare = |operand: &String| operand.chars().all(|c| c.is_ascii_alphanumeric() || "+-#=*.".contains(c));
        let takes_words = takes_moves(opcode) || operands.iter().all(|operand| operand.parse::<f64>().is_ok());
        match () {
            () if operands.is_empty() => write!(f, " {opcode};"),
            () if takes_words && !takes_text(opcode) && operands.iter().all(is_bare) => {
                write!(f, " {opcode} {};", self.text())
            }
            () => write!(f, " {opcode} \"{}\";", self.text().replace('\\', "\\\\").replace('"', "\\\"")),
        }
    }
}

fn is_opcode(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn perft_depth(opcode: &str) -> Option<usize> {
    opcode.strip_prefix(['d', 'D']).filter(|depth| !depth.starts_with('+'))?.parse().ok()
}

fn takes_moves(opcode: &str) -> bool {
    MOVE_OPCODES.contains(&opcode) || opcode == "moves"
}

fn takes_text(opcode: &str) -> bool {
    opcode == "id" || is_comment(opcode)
}

fn is_comment(opcode: &str) -> bool {
    matches!(opcode.as_bytes(), [b'c', b'0'..=b'9'])
}

/// The known opcode that a word spells, in any case and with or without a colon.
pub fn known_opcode(word: &str) -> Option<String> {
    let word = word.trim_start_matches('-').trim_end_matches([':', '=']).to_ascii_lowercase();
    let is_known = takes_moves(&word) || takes_text(&word) || NUMBER_OPCODES.contains(&word.as_str());
    (is_known || perft_depth(&word).is_some()).then_some(word)
}

/// Whether a word is shaped like a move or a mate count, which no word of prose is.
pub fn looks_like_move(word: &str) -> bool {
    let has_square = word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
    let is_square = |text: &str| text.parse().is_ok_and(|number: u8| number > 0);
    let has_numbered_squares =
        word.trim_end_matches(['!', '?']).split_once('-').is_some_and(|(from, to)| is_square(from) && is_square(to));
    has_square
        || has_numbered_squares
        || word.starts_with('#')
        || ["O-O", "0-0", "o-o"].iter().any(|castling| word.contains(castling))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum EpdToken<'a> {
    Word(&'a str),
    Quoted(&'a str),
    Semicolon,
}

/// Reads the operations of a line. Nothing is an error here: whoever needs an operation judges its operands.
pub fn parse(text: &str) -> Vec<Operation> {
    let words = iterator(text, token).flat_map(unglue).flatten();
    let tokens: Vec<EpdToken> = words.filter(|&token| token != EpdToken::Word("")).collect();
    let (mut operations, mut is_open) = (Vec::<Operation>::new(), false);
    for (index, &token) in tokens.iter().enumerate() {
        match (token, operations.last_mut().filter(|_| is_open)) {
            (EpdToken::Semicolon, _) => is_open = false,
            (EpdToken::Word(word), _) if word.chars().all(|c| c == '-' || c == '"') => {}
            (EpdToken::Word(word), Some(open)) if !interrupts(open, word, tokens.get(index + 1).copied()) => {
                open.operands.push(word.trim_start_matches('"').to_owned());
            }
            (EpdToken::Word(word), _) => {
                operations
                    .push(Operation { opcode: known_opcode(word).unwrap_or(word.to_owned()), operands: Vec::new() });
                is_open = true;
            }
            (EpdToken::Quoted(text), Some(open)) => {
                // A name or a comment that is quoted is whole; what follows is free text.
                is_open = !(takes_text(&open.opcode) && open.operands.is_empty());
                open.operands.push(text.replace("\\\"", "\"").replace("\\\\", "\\"));
            }
            (EpdToken::Quoted(text), None) => operations.push(Operation::new("", [text])),
        }
    }
    operations
}

/// The pieces of the text, less each string that follows an opcode. One that is never closed takes the rest of the line.
pub fn outside_operands(text: &str) -> impl Iterator<Item = &str> {
    let mut follows_opcode = false;
    let piece = move |token| {
        let is_operand = std::mem::replace(
            &mut follows_opcode,
            matches!(token, EpdToken::Word(word) if is_opcode(word.trim_end_matches([':', '=']))),
        );
        match token {
            EpdToken::Word(word) if is_operand && word.starts_with('"') => None,
            EpdToken::Quoted(_) if is_operand => Some(""),
            EpdToken::Word(piece) | EpdToken::Quoted(piece) => Some(piece),
            EpdToken::Semicolon => Some(""),
        }
    };
    iterator(text, token).map_while(piece)
}

/// Parts a goal's opcode from an operand that no space sets off: `bm=e4`, `bm:e4`, `bm#3`.
fn unglue(token: EpdToken<'_>) -> [Option<EpdToken<'_>>; 2] {
    if let EpdToken::Word(word) = token
        && let Some((opcode, operand)) = word.split_at_checked(2)
        && ["bm", "am", "dm"].iter().any(|goal| goal.eq_ignore_ascii_case(opcode))
        && operand.starts_with([':', '=', '#'])
    {
        return [opcode, operand.trim_start_matches([':', '='])].map(|word| Some(EpdToken::Word(word)));
    }
    [Some(token), None]
}

/// Whether a word starts a new operation though no semicolon has ended the `open` one.
fn interrupts(open: &Operation, word: &str, next: Option<EpdToken>) -> bool {
    let Some(opcode) = known_opcode(word) else { return false };
    let in_text = takes_text(&open.opcode);
    match next {
        None | Some(EpdToken::Semicolon) => false,
        Some(EpdToken::Quoted(_)) => true,
        // `c4` and `d4` are moves as well as opcodes.
        Some(EpdToken::Word(next)) if is_comment(&opcode) => match () {
            () if takes_moves(&open.opcode) => ["c0", "c9"].contains(&opcode.as_str()) || next.starts_with('"'),
            () => !is_comment(&open.opcode) || next.starts_with('"'),
        },
        Some(EpdToken::Word(_)) if in_text && open.operands.is_empty() => false,
        Some(EpdToken::Word(next)) if takes_moves(&opcode) => looks_like_move(next) || next.ends_with('.'),
        Some(EpdToken::Word(next)) => opcode == "id" || next.trim_start_matches(['+', '-']).parse::<u64>().is_ok(),
    }
}

fn token(input: &str) -> IResult<&str, EpdToken<'_>> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    // A quote that opens no string stays at the start of its word, as a sign that text begins there.
    let word = recognize((take_while(|c| c == '"'), take_while(|c| !is_gap(c) && c != ';' && c != '"')));
    let word = verify(word, |word: &str| !word.is_empty());
    let any = alt((value(EpdToken::Semicolon, char(';')), quoted.map(EpdToken::Quoted), word.map(EpdToken::Word)));
    preceded(take_while(is_gap), any).parse(input)
}

/// A string may hold semicolons, and quotes of its own. It is unclosed if the next quote opens another operand.
fn quoted(input: &str) -> IResult<&str, &str> {
    let unclosed = || nom::Err::Error(Error::new(input, ErrorKind::Char));
    let (body, _) = char('"').parse(input)?;
    let mut end = None;
    for (at, _) in body.match_indices('"').take(MOST_INNER_QUOTES) {
        let (before, after) = (&body[..at], body[at + 1..].trim_start());
        let is_escaped = (before.len() - before.trim_end_matches('\\').len()) % 2 == 1;
        let word_before =
            before.strip_suffix(char::is_whitespace).and_then(|text| text.trim_end().rsplit([' ', '\t', ';']).next());
        let is_last = after.is_empty() || after.starts_with(';');
        if !is_last && word_before.and_then(known_opcode).is_some_and(|opcode| takes_text(&opcode)) {
            break;
        }
        end = Some(at);
        let word_after = take_till1::<_, _, ()>(|c: char| c.is_whitespace() || c == '"')(after).map(|(_, word)| word);
        if !is_escaped && (is_last || word_after.ok().and_then(known_opcode).is_some()) {
            break;
        }
    }
    end.map(|end| (&body[end + 1..], &body[..end])).ok_or_else(unclosed)
}
