//! A game a line, as the protocols send it: `[position] startpos | [fen | sfen] POSITION [moves MOVE...]`.
//! People also wrap such lines, or put each move on a line of its own.

use std::marker::PhantomData;

use super::{Action, Format, MoveError, Record, RecordError, Recorded, Source, Splitter, Step, Writer, quote};
use crate::game::{Notation, Ply};

/// How the protocols write a pass.
const PASS: &str = "0000";

/// The format, for files with these extensions.
pub const fn format<G: Recorded>(extensions: &'static [&'static str]) -> Format<G> {
    Format {
        name: super::MOVES_FORMAT,
        extensions,
        recognises: recognises::<G>,
        splitter: |source| Box::new(MovesSplitter::<G>::new(source)),
        read,
        writer: Writer { write, separator: "", has_comments: false, shift_jis_extension: None },
    }
}

/// A bare `startpos` could be of any game, and moves as people write them of another format.
fn recognises<G: Recorded>(line: &str) -> bool {
    let is_human = |word| is_move::<G>(word) && G::start().read_move(word).is_none();
    let is_evidence = |record: Record<G>| has_board::<G>(line) || !record.main.steps.is_empty();
    read::<G>(line, 1).is_ok_and(|record| record.is_some_and(is_evidence))
        && !line.split_whitespace().next().is_some_and(is_human)
}

fn has_board<G: Recorded>(line: &str) -> bool {
    line.contains('/') || line.split_whitespace().any(G::is_board)
}

/// Whether a word is shaped like a move, legal or not.
fn is_move<G: Recorded>(word: &str) -> bool {
    word.contains(char::is_numeric) && G::start().read_human(word) != Err(MoveError::Unreadable)
}

fn begins_with_move<G: Recorded>(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| word == "moves" || is_move::<G>(word))
}

/// Where the games of a file end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Layout {
    GameALine,
    /// A line of bare moves goes on with the game above it, unless a blank line parts them.
    Wrapped,
    /// It does so even then.
    DoubleSpaced,
}

impl Layout {
    /// The first line of bare moves that is no game of its own decides: does it go on from the lines above it?
    fn of<G: Recorded>(source: &Source) -> Self {
        let is_game = |text: &str| read::<G>(text, Ply::MAX).is_ok_and(|record| record.is_some());
        let (mut above, mut is_after_blank) = (String::new(), false);
        for line in source.head() {
            if begins_with_move::<G>(line) {
                above.extend([line, "\n"]);
                if !begins_with_move::<G>(&above) || !is_game(line) {
                    let wrapped = if is_after_blank { Self::DoubleSpaced } else { Self::Wrapped };
                    return if is_game(&above) { wrapped } else { Self::GameALine };
                }
            } else if !line.trim().is_empty() {
                above = if is_game(line) { format!("{line}\n") } else { String::new() };
            }
            is_after_blank = line.trim().is_empty();
        }
        Self::GameALine
    }
}

struct MovesSplitter<G> {
    layout: Layout,
    /// Whether the record so far has a line that the next may go on from. It is none before the first line.
    is_open: Option<bool>,
    game: PhantomData<fn() -> G>,
}

impl<G: Recorded> MovesSplitter<G> {
    fn new(source: &Source) -> Self {
        Self { layout: Layout::of::<G>(source), is_open: None, game: PhantomData }
    }
}

impl<G: Recorded> Splitter for MovesSplitter<G> {
    fn cut(&mut self, line: &str) -> Option<usize> {
        let is_gap = self.layout == Layout::DoubleSpaced && line.trim().is_empty();
        self.is_open = match self.is_open {
            None => Some(self.layout != Layout::GameALine && read::<G>(line, 1).is_ok_and(|record| record.is_some())),
            Some(true) if is_gap || begins_with_move::<G>(line) => Some(true),
            Some(_) => None,
        };
        self.is_open.is_none().then_some(0)
    }
}

fn read<G: Recorded>(text: &str, plies: Ply) -> Result<Option<Record<G>>, RecordError> {
    let at_start = |cause| RecordError { line: 0, cause };
    let mut words = text.split_whitespace().peekable();
    let has_keyword = ["position", "fen", "sfen"].map(|keyword| words.next_if_eq(&keyword).is_some()).contains(&true);
    let start = match words.peek().copied() {
        Some("startpos") => {
            words.next();
            words.next_if_eq(&"moves");
            G::start()
        }
        Some(board)
            if has_keyword || (board.matches('/').count() > 3 || G::is_board(board)) && !board.starts_with('#') =>
        {
            let fields: Vec<_> = words.by_ref().take_while(|&word| word != "moves").collect();
            G::read(&fields.join(" "), &G::Rules::default()).map_err(|error| at_start(error.to_string()))?
        }
        Some(first) if first.starts_with('#') => return Ok(None),
        Some(first) if is_move::<G>(first) => G::start(),
        Some(_) if words.clone().any(|word| word == "moves") && has_board::<G>(text) => {
            return Err(at_start(format!("unreadable position {}", quote(text.trim()))));
        }
        Some(first) if first == "moves" || words.clone().filter(|word| is_move::<G>(word)).nth(1).is_some() => {
            return Err(at_start(format!("the moves of {} belong to no game", quote(text.trim()))));
        }
        _ => return Ok(None),
    };
    let (mut record, mut position) = (Record::new(start), start);
    for (number, word) in (1..).zip(words.take(plies)) {
        let action = match position.read_human(word) {
            Ok(mv) => Action::Move(mv),
            Err(_) if word == PASS && position.passed().is_some() => Action::Pass,
            Err(error) => {
                let line = text[..word.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count();
                return Err(RecordError { line, cause: format!("{error} {} at ply {number}", quote(word)) });
            }
        };
        record.main.ensure_room().map_err(at_start)?;
        position = position.after(action);
        record.main.steps.push(Step::new(action));
    }
    Ok(Some(record))
}

fn write<G: Recorded>(record: &Record<G>) -> String {
    let mut line = record.start.write(Notation::Native) + " moves";
    for (position, step) in record.main.walk(record.start) {
        match step.action {
            Action::Move(mv) => line.extend([" ", &position.write_move(mv, Notation::Native, &record.rules)]),
            Action::Pass => line.extend([" ", PASS]),
            Action::End(_) => {}
        }
    }
    line + "\n"
}
