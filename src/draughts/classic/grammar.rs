//! Reading a pattern file. `config/draughts.patterns` describes the language.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use super::pattern::{Amount, Cell, CellContents, Condition, Pattern};
use crate::draughts::notation::read_range;
use crate::draughts::{Bitboard, Square};
use crate::eval::Tapered;
use crate::record::quote;
use crate::text::statements;

const HEADER: &str = "marid-patterns";
const VERSION: &str = "1";
/// With these limits the sum of all patterns in all places fits 32 bits.
const MAX_PATTERNS: usize = 20_000;
const MAX_VALUE: i32 = 2000;
const BOARD_SIZE: i32 = 10;

const CONTENTS: [(&str, u8); 10] = [
    ("wm", 0b0_0001),
    ("wk", 0b0_0010),
    ("ww", 0b0_0011),
    ("bm", 0b0_0100),
    ("bk", 0b0_1000),
    ("bb", 0b0_1100),
    ("mm", 0b0_0101),
    ("kk", 0b0_1010),
    ("xx", 0b1_0000),
    ("??", CellContents::ANYTHING.0),
];
/// Each comes before any that it contains.
const COMPARISONS: [(&str, &[Ordering]); 7] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("!=", &[Less, Greater]),
    ("==", &[Equal]),
    ("=", &[Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
];

/// The patterns of a file, or its first fault with the number of its line.
pub fn parse(text: &str) -> Result<Vec<Pattern>, String> {
    let text = text.to_lowercase();
    let mut lines = statements(&text).map(|(number, line)| (number, split_keyword(line), line));
    match lines.next() {
        Some((_, (HEADER, VERSION), _)) => {}
        Some((number, (HEADER, other), _)) => return Err(format!("line {number}: unknown version {}", quote(other))),
        first => return Err(format!("line {}: expected `{HEADER} {VERSION}`", first.map_or(1, |line| line.0))),
    }
    let (mut patterns, mut open) = (Vec::new(), None::<PartialPattern>);
    for (number, (keyword, rest), line) in lines {
        let locate = |cause: &str| format!("line {number}: {cause}");
        if keyword == "pattern" {
            let finished = open.replace(PartialPattern { line: number, ..PartialPattern::default() });
            patterns.extend(finished.map(PartialPattern::compile).transpose()?);
            if patterns.len() >= MAX_PATTERNS {
                return Err(locate(&format!("there are more than {MAX_PATTERNS} patterns")));
            }
        } else {
            let sketch = open.as_mut().ok_or_else(|| locate("expected `pattern NAME`"))?;
            sketch.add(keyword, rest, line).map_err(|cause| locate(&cause))?;
        }
    }
    patterns.extend(open.map(PartialPattern::compile).transpose()?);
    Ok(patterns)
}

fn split_keyword(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(keyword, rest)| (keyword, rest.trim()))
}

/// A pattern as far as it has been read.
#[derive(Default)]
struct PartialPattern {
    line: usize,
    value: Option<Tapered>,
    places: Option<Bitboard>,
    conditions: Vec<Condition>,
    /// Each with its column and row in the diagram, in reading order.
    cells: Vec<(i32, i32, CellContents)>,
    rows: i32,
}

impl PartialPattern {
    fn add(&mut self, keyword: &str, rest: &str, line: &str) -> Result<(), String> {
        match keyword {
            "value" if self.value.is_some() => return Err("the pattern has a value already".to_owned()),
            "value" => self.value = Some(value(rest)?),
            "at" => *self.places.get_or_insert_default() |= places(rest)?,
            "if" => self.conditions.push(condition(rest)?),
            _ => self.add_row(line)?,
        }
        Ok(())
    }

    fn add_row(&mut self, line: &str) -> Result<(), String> {
        for (column, word) in (0..).zip(line.split_whitespace()).filter(|(_, word)| !matches!(*word, "." | "..")) {
            let allowed = contents(word)?;
            if column >= BOARD_SIZE || self.rows >= BOARD_SIZE {
                return Err("the diagram is larger than the board".to_owned());
            }
            if self.cells.first().is_some_and(|(left, top, _)| (left + top + column + self.rows) % 2 == 1) {
                return Err(format!("{} is on a light square; a `..` is missing or too many", quote(word)));
            }
            self.cells.push((column, self.rows, allowed));
        }
        self.rows += 1;
        Ok(())
    }

    fn compile(self) -> Result<Pattern, String> {
        let fault = |cause: &str| format!("line {}: the pattern {cause}", self.line);
        let value = self.value.ok_or_else(|| fault("has no `value`"))?;
        let tested = self.cells.iter().filter(|cell| cell.2 != CellContents::ANYTHING);
        let Some(&(left, top, _)) = tested.clone().next() else {
            // A pattern of conditions alone stands in one place.
            let anchors = Bitboard::numbered(1, 1, 1);
            let is_sound = !self.conditions.is_empty() && self.places.is_none();
            let pattern = Pattern { value, anchors, cells: Vec::new(), conditions: self.conditions };
            return if is_sound { Ok(pattern) } else { Err(fault("has no square to test")) };
        };
        let place = |anchor: Square, &(column, row, _): &(i32, i32, CellContents)| {
            Square::at(anchor.column() + column - left, anchor.row() + row - top)
        };
        let fits = |&anchor: &Square| self.cells.iter().all(|cell| place(anchor, cell).is_some());
        let fitting: Bitboard = Bitboard::BOARD.into_iter().filter(fits).collect();
        let anchors = fitting & self.places.unwrap_or(Bitboard::BOARD);
        let first = anchors.first().ok_or_else(|| fault("runs off the board wherever it may stand"))?;
        let cell = |cell: &(i32, i32, CellContents)| {
            Some(Cell { offset: (place(first, cell)?.bit() - first.bit()) as u32, allowed: cell.2 })
        };
        Ok(Pattern { value, anchors, cells: tested.filter_map(cell).collect(), conditions: self.conditions })
    }
}

fn value(text: &str) -> Result<Tapered, String> {
    let number = |word: &str| word.replace('−', "-").parse().ok().filter(|n| (-MAX_VALUE..=MAX_VALUE).contains(n));
    match text.split_whitespace().map(number).collect::<Vec<_>>()[..] {
        [Some(both)] => Ok(Tapered::flat(both)),
        [Some(opening), Some(ending)] => Ok(Tapered(opening, ending)),
        _ => Err(format!("`value` takes one or two whole numbers from -{MAX_VALUE} to {MAX_VALUE}")),
    }
}

fn places(text: &str) -> Result<Bitboard, String> {
    let mut words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let squares = words.try_fold(Bitboard::EMPTY, |squares, word| read_range(word).map(|more| squares | more))?;
    if squares.any() { Ok(squares) } else { Err("`at` names no square".to_owned()) }
}

/// Reads `wm`, `wm|xx` or `!bb`.
fn contents(word: &str) -> Result<CellContents, String> {
    let (list, flipped) = word.strip_prefix('!').map_or((word, 0), |list| (list, CellContents::ANYTHING.0));
    let named = |name: &str| CONTENTS.iter().find(|(own, _)| *own == name).map(|(_, bits)| bits);
    let bits = list.split('|').try_fold(0, |bits, name| Some(bits | named(name)?)).map(|bits| bits ^ flipped);
    bits.filter(|&bits| bits != 0).map(CellContents).ok_or_else(|| {
        let names = CONTENTS.map(|(name, _)| name).join(" ");
        format!("{} is not `value`, `at`, `if` or the contents of a square ({names})", quote(word))
    })
}

fn condition(text: &str) -> Result<Condition, String> {
    let compared = COMPARISONS.iter().find_map(|&(sign, orderings)| Some((text.split_once(sign)?, orderings)));
    let ((left, right), orderings) = compared.ok_or("`if` takes a comparison, such as `wm + bm >= 20`")?;
    let amount = |word: &str| {
        let unknown = |_| format!("{} is neither a number nor a kind of piece", quote(word));
        word.parse().map(Amount::Number).or_else(|_| contents(word).map(Amount::Count).map_err(unknown))
    };
    let sum = |text: &str| text.split('+').map(str::trim).map(amount).collect::<Result<_, _>>();
    Ok(Condition { sums: [sum(left)?, sum(right)?], orderings })
}
