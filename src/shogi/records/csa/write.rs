//! Writing CSA.

use std::fmt::Write;

use super::{ENDS, SIGNS, is_encoding, position};
use crate::game::Side;
use crate::record::{Action, End, Record, Recorded, Variation};
use crate::shogi::records::names::{code, digits};
use crate::shogi::{Move, Origin, Shogi};
use crate::text::single_line;

/// Version 2.2, which every program reads, unless the text or the times need version 3.
pub(super) fn record(record: &Record<Shogi>) -> String {
    let mut text = String::new();
    for side in Side::BOTH {
        record.player(side).into_iter().for_each(|name| text.extend(["N", SIGNS[side], &single_line(name), "\n"]));
    }
    for (name, value) in record.tags.iter().filter(|(name, _)| !Shogi::PLAYER_TAGS.contains(name)) {
        let _ = writeln!(text, "${}:{}", single_line(name).replace(':', "："), single_line(value));
    }
    position::write(&record.start, &mut text);
    comments(&record.main.comments, &mut text);
    for (position, step) in record.main.walk(record.start) {
        text.extend([&action(&position, step.action), "\n"]);
        if let Some(time) = step.time {
            let _ = writeln!(text, "T{}", time.as_millis() as f64 / 1000.0);
        }
        comments(&step.comments, &mut text);
        step.variations.iter().for_each(|line| variation(line, &position, &mut text));
    }
    let has_fractions = record.main.steps.iter().filter_map(|step| step.time).any(|time| time.subsec_millis() > 0);
    format!("{}\n{text}", if text.is_ascii() && !has_fractions { "V2.2" } else { "'CSA encoding=UTF-8\nV3.0" })
}

fn comments(comments: &[String], text: &mut String) {
    for line in comments.iter().flat_map(|comment| comment.split('\n')) {
        // A remark is written bare, unless it would then be read as something else.
        let is_remark = line.starts_with('\'') && !line.starts_with("'*") && !is_encoding(line);
        text.extend([if is_remark { "" } else { "'*" }, &single_line(line), "\n"]);
    }
}

/// CSA has no variations, so each becomes comments: its moves on a line, and then what is said within it.
fn variation(line: &Variation<Shogi>, &start: &Shogi, text: &mut String) {
    let moves: Vec<_> = line.walk(start).map(|(position, step)| action(&position, step.action)).collect();
    let _ = writeln!(text, "'*({}: {})", start.move_number, moves.join(" "));
    comments(&line.comments, text);
    for (position, step) in line.walk(start) {
        comments(&step.comments, text);
        step.variations.iter().for_each(|line| variation(line, &position, text));
    }
}

/// A move or an end as CSA writes it: `+7776FU`, `%TORYO`.
pub fn action(position: &Shogi, action: Action<Move>) -> String {
    match action {
        Action::Move(mv) => {
            let from = if let Origin::Board(from) = mv.origin() { digits(from) } else { "00".to_owned() };
            [SIGNS[position.mover], &from, &digits(mv.to()), code(position.landed_role(mv))].concat()
        }
        Action::Pass => "%PASS".to_owned(),
        // CSA knows no default, and a foul has the same result.
        Action::End(End::OpponentsFoul | End::OpponentsDefault) => format!("%{}ILLEGAL_ACTION", SIGNS[!position.mover]),
        Action::End(End::OwnDefault) => format!("%{}ILLEGAL_ACTION", SIGNS[position.mover]),
        Action::End(end) => format!("%{}", ENDS.into_iter().find(|own| own.1 == end).map_or("CHUDAN", |own| own.0)),
    }
}
