//! Writing PGN and PDN in their export format.

use std::fmt::Write;

use super::Portable;
use super::tokens::write_result;
use crate::game::Side;
use crate::record::{Action, Record, Variation};
use crate::text::single_line;

const LINE_WIDTH: usize = 79;
/// The tags that every game has before its result, with their values when unknown.
const ROSTER: [(&str, &str); 6] =
    [("Event", "?"), ("Site", "?"), ("Date", "????.??.??"), ("Round", "?"), ("White", "?"), ("Black", "?")];

pub(super) fn record<G: Portable>(record: &Record<G>) -> String {
    let mut wrapped = WrappedText::default();
    wrapped.tags(record);
    wrapped.text.push('\n');
    wrapped.variation(&record.main, record.start);
    wrapped.word(G::TERMINATOR.unwrap_or(write_result::<G>(record.result)));
    wrapped.text + "\n\n"
}

/// Text that is wrapped as it grows.
#[derive(Default)]
struct WrappedText {
    text: String,
    column: usize,
}

impl WrappedText {
    fn tags<G: Portable>(&mut self, record: &Record<G>) {
        let mut others = record.tags.clone();
        for (name, unknown) in ROSTER {
            self.tag(name, others.take(name).as_deref().unwrap_or(unknown));
        }
        let other_score = others.take("Result").filter(|_| record.result.is_none());
        self.tag("Result", other_score.as_deref().unwrap_or(write_result::<G>(record.result)));
        others.iter().for_each(|(name, value)| self.tag(name, value));
        G::setup_tags(record).iter().for_each(|(name, value)| self.tag(name, value));
    }

    fn tag(&mut self, name: &str, value: &str) {
        let _ = writeln!(self.text, "[{name} \"{}\"]", single_line(value).replace('\\', "\\\\").replace('"', "\\\""));
    }

    fn variation<G: Portable>(&mut self, line: &Variation<G>, start: G) {
        line.comments.iter().for_each(|text| self.comment(text));
        let mut is_interrupted = true;
        for (position, step) in line.walk(start) {
            let mv = match step.action {
                Action::Move(mv) => position.write_human(mv),
                Action::Pass => "--".to_owned(),
                Action::End(_) => continue,
            };
            let is_numbered = is_interrupted || position.mover() == Side::First;
            self.word(&if is_numbered { position.move_label() + " " + &mv } else { mv });
            step.glyphs.iter().for_each(|glyph| self.word(&format!("${}", glyph.0)));
            step.comments.iter().for_each(|text| self.comment(text));
            for variation in &step.variations {
                self.word("(");
                self.variation(variation, position);
                self.word(")");
                variation.comments_after.iter().for_each(|text| self.comment(text));
            }
            is_interrupted = !(step.comments.is_empty() && step.variations.is_empty());
        }
    }

    /// PGN has no way to escape a `}`.
    fn comment(&mut self, text: &str) {
        self.word("{");
        let text = single_line(text).replace('}', ")");
        let mut words = text.split_ascii_whitespace();
        while let Some(word) = words.next() {
            // Programs look for a command and its value on one line.
            match word.starts_with("[%").then(|| words.next()).flatten() {
                Some(value) => self.word(&format!("{word} {value}")),
                None => self.word(word),
            }
        }
        self.word("}");
    }

    fn word(&mut self, word: &str) {
        // At the start of a line these would be taken for an escape or a tag.
        let may_break = !word.starts_with('%') && (!word.starts_with('[') || word.starts_with("[%"));
        if self.column + 1 + word.len() > LINE_WIDTH && self.column > 0 && may_break {
            self.text.push('\n');
            self.column = 0;
        } else if self.column > 0 {
            self.text.push(' ');
            self.column += 1;
        }
        self.text.push_str(word);
        self.column += word.len();
    }
}
