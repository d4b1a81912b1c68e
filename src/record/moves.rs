//! A game a line, as the protocols send it: `[position] startpos | [fen | sfen] POSITION [moves MOVE...]`.

use super::{Action, Format, Record, RecordError, Recorded, Splitter, Step, Writer, quote};
use crate::game::{Notation, Ply};

/// The format's name.
pub const NAME: &str = "moves";
/// How the protocols write a pass.
const PASS: &str = "0000";

/// The format, for files with these extensions.
pub const fn format<G: Recorded>(extensions: &'static [&'static str]) -> Format<G> {
    Format {
        name: NAME,
        extensions,
        // A bare `startpos` could be of any game.
        recognises: |line| {
            read::<G>(line, 1)
                .is_ok_and(|record| record.is_some_and(|record| has_board::<G>(line) || !record.main.steps.is_empty()))
        },
        splitter: || Box::new(EachLine { has_line: false }),
        read,
        writer: Writer { write, separator: "", has_comments: false, shift_jis_extension: None },
    }
}

fn has_board<G: Recorded>(line: &str) -> bool {
    line.contains('/') || line.split_whitespace().any(G::is_board)
}

struct EachLine {
    has_line: bool,
}

impl Splitter for EachLine {
    fn cut(&mut self, _: &str) -> Option<usize> {
        self.has_line = !self.has_line;
        (!self.has_line).then_some(0)
    }
}

fn read<G: Recorded>(text: &str, plies: Ply) -> Result<Option<Record<G>>, RecordError> {
    let flaw = |cause| RecordError { line: 0, cause };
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
            G::read(&fields.join(" "), &G::Rules::default()).map_err(|error| flaw(error.to_string()))?
        }
        Some(first) if G::start().read_move(first).is_some() => G::start(),
        Some(first) if !first.starts_with('#') && words.any(|word| word == "moves") && has_board::<G>(text) => {
            return Err(flaw(format!("unreadable position {}", quote(text.trim()))));
        }
        _ => return Ok(None),
    };
    let (mut record, mut position) = (Record::new(start), start);
    for (number, word) in (1..).zip(words.take(plies)) {
        let action = match position.read_human(word) {
            Ok(mv) => Action::Move(mv),
            Err(_) if word == PASS && position.passed().is_some() => Action::Pass,
            Err(error) => return Err(flaw(format!("{error} {} at ply {number}", quote(word)))),
        };
        record.main.ensure_room().map_err(flaw)?;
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
