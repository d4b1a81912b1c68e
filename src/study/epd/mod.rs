//! EPD, FEN and SFEN lines as people write them.
//!
//! A line is an optional label, a position, and operations. The board is the word with the slashes; how many fields
//! follow it is learnt from the game's own starting position, so any game with a FEN-like notation can be read. A
//! position may also be lists of squares, as in PDN.

mod lists;
mod operations;

pub use operations::{Operation, looks_like_move};

use crate::game::{Game, Notation};
use operations::known_opcode;

/// The longest record, in bytes: some 10,000 moves of analysis.
pub const MAX_RECORD_BYTES: usize = 1 << 16;
/// A word with this many slashes is meant for a board, and not for a date or a path.
const LEAST_SLASHES: usize = 4;
/// A whole board has this many or more. Beside one, a word with fewer is a remark, such as `C3/R0/K2/P2/X2`.
const WHOLE_SLASHES: usize = 7;
/// The opcodes that stand for a FEN's last two fields, last first.
const COUNTER_OPCODES: [&str; 2] = ["fmvn", "hmvc"];
/// Words that announce a position, and so are no label.
const ANNOUNCEMENTS: [&str; 5] = ["position", "fen", "sfen", "epd", "setboard"];

/// What a line of a suite is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    /// A title, a comment, or nothing.
    Prose,
    /// The start of a record.
    Position,
    /// Operations without a position: the rest of a record that was wrapped, or a broken one.
    Operations,
    /// What is left of a record whose board is damaged.
    Fragment,
}

/// Undoes what word processors, spreadsheets and old editors do to a line.
pub fn tidy(line: &str) -> String {
    let plain = |c: char| match c {
        '\t' => '\t',
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '\u{feff}' | '\u{200b}' => ' ',
        _ if c.is_control() || c.is_whitespace() => ' ',
        _ => c,
    };
    let mut line = line.chars().map(plain).collect::<String>().trim().to_owned();
    if !line.contains('"') {
        line = line.replace(['“', '”', '„'], "\"");
    }
    let cell = line.trim_end_matches([',', ';', '\t']).strip_prefix('"').and_then(|line| line.strip_suffix('"'));
    cell.filter(|cell| cell.contains(['/', ':']) && !cell.replace("\"\"", "").contains('"'))
        .map_or(line.clone(), |cell| cell.replace("\"\"", "\""))
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || [';', ',', '"'].contains(&c)
}

fn is_board(word: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || "/+[]-".contains(c);
    word.matches('/').count() >= LEAST_SLASHES && word.chars().all(is_part) && word.contains(char::is_numeric)
}

fn is_whole_board(word: &str) -> bool {
    is_board(word) && word.matches('/').count() >= WHOLE_SLASHES
}

/// Splits a line before its board.
fn find_board(line: &str) -> Option<(&str, &str)> {
    let is_boundary = |c| is_separator(c) || ".:)=|".contains(c);
    let find = |fits: fn(&str) -> bool| line.find(line.split(is_boundary).find(|word| fits(word))?);
    let start = find(is_whole_board).or_else(|| lists::find(line)).or_else(|| find(is_board))?;
    (!line[..start].contains("://")).then(|| line.split_at(start))
}

fn is_comment(line: &str) -> bool {
    let is_numbered = line.strip_prefix('#').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    ["#", "//", "%", "'"].iter().any(|mark| line.starts_with(mark)) && !is_numbered
}

/// Tells what a tidy line is.
pub fn classify(line: &str) -> LineKind {
    let words: Vec<&str> = line.split(is_separator).filter(|word| !word.is_empty()).collect();
    let starts_operation = |pair: &[&str]| known_opcode(pair[0]).is_some() && looks_like_move(pair[1]);
    let is_torn_board = |word: &str| word.contains('/') && looks_like_move(word) && !word.contains(['.', ':']);
    let has_whole_position = || words.iter().any(|word| is_whole_board(word)) || lists::find(line).is_some();
    match words[..] {
        _ if is_comment(line) => LineKind::Prose,
        [first, _, ..] if known_opcode(first).is_some() && !has_whole_position() => {
            // A spreadsheet's header row names opcodes too.
            if line.contains(|c: char| c.is_ascii_digit() || "\"-".contains(c)) {
                LineKind::Operations
            } else {
                LineKind::Prose
            }
        }
        _ if line.starts_with(';') => LineKind::Prose,
        _ if find_board(line).is_some() => LineKind::Position,
        ["startpos", ..] | ["position", "startpos", ..] => LineKind::Position,
        [first] | [first, "w" | "b", ..] if is_torn_board(first) => LineKind::Fragment,
        _ if line.contains(';') && words.windows(2).any(starts_operation) => LineKind::Fragment,
        _ => LineKind::Prose,
    }
}

/// Whether a tidy line goes on with a record that was wrapped, as by a mail program.
pub fn continues(record: &str, line: &str) -> bool {
    let is_torn = || !record.ends_with(';') && line.contains(';') && !is_comment(line) && !line.contains('/');
    match classify(line) {
        LineKind::Operations => true,
        LineKind::Position => false,
        LineKind::Prose | LineKind::Fragment => is_torn(),
    }
}

/// The board of a line of the kind [`LineKind::Position`], and all that follows it. `startpos` has none.
pub fn board(line: &str) -> Option<&str> {
    find_board(line).map(|(_, rest)| rest)
}

/// A record, split into its parts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EpdRecord {
    /// What stands before the position, such as a name.
    pub label: String,
    /// The position, with every field that the game's notation has.
    pub position: String,
    /// What stands after it.
    pub operations: Vec<Operation>,
}

/// The fields of the game's starting position: those that describe it, and the counters after them.
fn usual_fields<G: Game>() -> (Vec<String>, Vec<String>) {
    G::start().write(Notation::Native).split(' ').map(str::to_owned).partition(|field| !is_counter(field))
}

fn is_counter(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

impl EpdRecord {
    /// Splits a tidy line of the kind [`LineKind::Position`].
    pub fn parse<G: Game>(line: &str) -> Result<Self, String> {
        let start =
            || line.split_once("startpos").map(|(_, rest)| format!("{} {rest}", G::start().write(Notation::Native)));
        let (label, text) = match find_board(line) {
            Some((label, text)) => (label, text.to_owned()),
            None => ("", start().ok_or("there is no position")?),
        };
        let (usual, mut counters) = usual_fields::<G>();
        let (mut fields, rest) = match lists::split(&text) {
            Some((lists, rest)) => (vec![lists.to_owned()], rest),
            None => read_fields(&text, usual.len()),
        };
        let rest = read_counters(rest, &mut counters);
        let rest = rest.strip_prefix('"').filter(|_| label.ends_with('"')).unwrap_or(rest);
        let operations = operations::parse(rest);
        for (counter, opcode) in counters.iter_mut().rev().zip(COUNTER_OPCODES) {
            if let Some(operation) = operations.iter().find(|operation| operation.opcode == opcode) {
                *counter = operation.text();
            }
        }
        let is_position = |word: &str| is_whole_board(word) || lists::find(word).is_some();
        if operations::outside_operands(rest).flat_map(|piece| piece.split(is_separator)).any(is_position) {
            return Err("there are two positions on the line".to_owned());
        }
        fields.extend(counters);
        let is_label = |word: &&str| {
            !word.is_empty() && !ANNOUNCEMENTS.contains(&word.trim_matches([':', '[']).to_lowercase().as_str())
        };
        let label = label.split(is_separator).filter(is_label).collect::<Vec<_>>().join(" ");
        Ok(Self { label, position: fields.join(" "), operations })
    }
}

/// The next word, if no punctuation ends the position first.
fn next_word(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    Some(text.split_at(text.find(is_separator).unwrap_or(text.len()))).filter(|(word, _)| !word.is_empty())
}

/// Reads the board, the side to move and the other fields. Those that are left out are empty: `-`.
fn read_fields(mut text: &str, count: usize) -> (Vec<String>, &str) {
    let mut fields = Vec::new();
    // `c6` and `d3` are squares as well as opcodes. A quote that touches one closes a quoted position.
    let is_opcode = |word: &str, rest: &str| {
        let opens_string = !rest.starts_with('"') && rest.trim_start().starts_with('"');
        known_opcode(word).is_some() && (!looks_like_move(word) || word.starts_with('D') || opens_string)
    };
    while fields.len() < count
        && let Some((word, rest)) = next_word(text).filter(|&(word, rest)| !is_counter(word) && !is_opcode(word, rest))
    {
        text = rest;
        match (fields.len(), word.trim_matches('-')) {
            (1, "") => {}
            (1, side) => fields.push(side.to_lowercase()),
            (_, "") => fields.push("-".to_owned()),
            (_, field) => fields.push(field.to_owned()),
        }
    }
    fields.resize(count, "-".to_owned());
    (fields, text)
}

/// Reads as many counters as there are. After a tab, a number is another column.
fn read_counters<'a>(mut text: &'a str, counters: &mut [String]) -> &'a str {
    text = text.trim_start_matches([' ', '-']);
    for counter in counters {
        match next_word(text).filter(|(word, _)| is_counter(word) && !text.starts_with('\t')) {
            Some((word, rest)) => (*counter, text) = (word.to_owned(), rest),
            None => break,
        }
    }
    text
}

/// Writes a record. A position with a halfmove clock follows the EPD standard, which has opcodes for the counters.
pub fn write<G: Game>(position: &G, operations: &[Operation]) -> String {
    let (text, (usual, usual_counters)) = (position.write(Notation::Native), usual_fields::<G>());
    let mut fields: Vec<&str> = text.split(' ').collect();
    let counters =
        if usual_counters.len() == COUNTER_OPCODES.len() { fields.split_off(usual.len()) } else { Vec::new() };
    let counters = counters.iter().zip(&usual_counters).zip(COUNTER_OPCODES.iter().rev());
    let counters =
        counters.filter(|((now, usual), _)| *now != usual).map(|((now, _), opcode)| Operation::new(opcode, [now]));
    let others = operations.iter().filter(|operation| !COUNTER_OPCODES.contains(&operation.opcode.as_str())).cloned();
    others.chain(counters).fold(fields.join(" "), |line, operation| format!("{line}{operation}"))
}
