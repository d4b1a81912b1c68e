//! The lines of a `.db` file.

use std::fmt::Display;
use std::io::{self, Write};
use std::str::FromStr;

use crate::book::{BookEntry, Stats};
use crate::game::{MoveCode, Notation};
use crate::shogi::{Move, notation};

/// The first line, before its version.
pub const HEADER: &str = "#YANEURAOU-DB2016 ";
pub const VERSION: &str = "1.00";
/// Starts a comment that holds what a move's line cannot.
const NOTE: &str = "#marid-1 ";
const NOTE_OF_ANY_VERSION: &str = "#marid-";

#[derive(Debug)]
pub enum DbLine<'a> {
    /// A blank line or a comment.
    Nothing,
    /// An SFEN, whose moves follow.
    Position(&'a str),
    Move(MoveCode, Stats),
    Note(MoveCode, Stats),
}

impl<'a> DbLine<'a> {
    /// Reads a trimmed line, or says what is wrong with it.
    pub fn parse(line: &'a str) -> Result<Self, String> {
        if let Some(version) = line.strip_prefix(HEADER).filter(|version| !version.starts_with(VERSION)) {
            Err(format!("its header has the unknown version {}", crate::record::quote(version)))
        } else if let Some(note) = line.strip_prefix(NOTE) {
            let (mv, stats) = note.split_once(' ').unwrap_or((note, ""));
            Ok(Self::Note(read_move(mv).ok_or("a note names no move")?, stats.parse()?))
        } else if line.strip_prefix(NOTE_OF_ANY_VERSION).is_some_and(|rest| rest.starts_with(char::is_numeric)) {
            Err("a note is of another version".to_owned())
        } else if line.is_empty() || line.starts_with('#') || line.starts_with("//") {
            Ok(Self::Nothing)
        } else if let Some(sfen) = line.strip_prefix("sfen").filter(|sfen| sfen.starts_with([' ', '\t'])) {
            Ok(Self::Position(uncommented(sfen)))
        } else {
            move_row(uncommented(line))
                .ok_or_else(|| "expected `sfen ...` or `move reply score depth count`".to_owned())
        }
    }
}

fn uncommented(line: &str) -> &str {
    let end = [line.find('#'), line.find("//")].into_iter().flatten().min();
    line[..end.unwrap_or(line.len())].trim()
}

fn read_move(text: &str) -> Option<MoveCode> {
    notation::read_move(text).map(|mv| MoveCode(mv.0))
}

/// A missing value is `none`, or nothing at all between two spaces, or left off the end.
fn move_row(line: &str) -> Option<DbLine<'static>> {
    fn number<T: FromStr>(field: Option<&str>) -> Result<Option<T>, T::Err> {
        field.map(str::parse).transpose()
    }
    let mut fields: Vec<&str> = line.split([' ', '\t']).collect();
    if fields.len() > 5 {
        fields.retain(|field| !field.is_empty());
    }
    let is_given = |field: &&str| !["", "none", "resign", "win"].iter().any(|none| none.eq_ignore_ascii_case(field));
    let [mv, reply, score, depth, count] = std::array::from_fn(|index| fields.get(index).copied().filter(is_given));
    let Some(mv) = mv else { return Some(DbLine::Nothing) };
    let stats = Stats {
        reply: reply.map_or(Some(MoveCode::NONE), read_move)?,
        score: number(score).ok()?,
        depth: number::<i64>(depth).ok()?.map(|depth| depth.clamp(0, u16::MAX.into()) as u16),
        ..Stats::weighing(number::<u64>(count).ok()?.unwrap_or(0).try_into().unwrap_or(u32::MAX))
    };
    Some(DbLine::Move(read_move(mv)?, stats))
}

/// Writes a move's line, and a note if that cannot hold everything. An unplayable move has only the note, as other
/// programs would play it.
pub fn write_entry(BookEntry { code, stats, .. }: &BookEntry, out: &mut dyn Write) -> io::Result<()> {
    let Stats { weight, score, depth, reply, .. } = *stats;
    if stats.is_playable() {
        writeln!(out, "{} {} {} {} {weight}", usi(*code), usi(reply), field(score), field(depth))?;
    }
    if *stats != (Stats { score, depth, reply, ..Stats::weighing(weight) }) {
        writeln!(out, "{NOTE}{} {stats}", usi(*code))?;
    }
    Ok(())
}

pub fn usi(code: MoveCode) -> String {
    let mv = Move::from_bits(code.0).filter(|_| code != MoveCode::NONE);
    field(mv.map(|mv| notation::write_move(mv, Notation::Native)))
}

fn field(value: Option<impl Display>) -> String {
    value.map_or("none".to_owned(), |value| value.to_string())
}
