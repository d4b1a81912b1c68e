//! Writing KIF and KI2.

use std::fmt::Write;
use std::time::Duration;

use super::{ENDS, PASS, SIDES, TAGS, board};
use crate::game::{Outcome, Side};
use crate::record::{Action, End, Record, Recorded, Step, Variation};
use crate::shogi::records::japanese;
use crate::shogi::records::names::MARKS;
use crate::shogi::{Move, Shogi, Square};
use crate::text::single_line;

const MOVES_A_LINE: usize = 6;

pub(super) fn kif(record: &Record<Shogi>) -> String {
    KifText::write(record, true)
}

pub(super) fn ki2(record: &Record<Shogi>) -> String {
    KifText::write(record, false)
}

/// How things stand before a step.
#[derive(Clone, Copy)]
struct StepContext {
    position: Shogi,
    number: usize,
    last_target: Option<Square>,
    /// The time that each side has used.
    clocks: [Duration; 2],
}

impl StepContext {
    fn after(&self, step: &Step<Shogi>) -> Self {
        let mut clocks = self.clocks;
        clocks[self.position.mover] = clocks[self.position.mover].saturating_add(step.time.unwrap_or_default());
        let last_target = step.action.into_move().map(Move::to);
        Self { position: self.position.after(step.action), number: self.number + 1, last_target, clocks }
    }
}

struct KifText {
    text: String,
    /// KIF, and not KI2.
    is_numbered: bool,
    sides: [&'static str; 2],
}

impl KifText {
    fn write(record: &Record<Shogi>, is_numbered: bool) -> String {
        let handicap = board::name(&record.start);
        let sides = SIDES.map(|names| names[usize::from(handicap.is_some_and(|name| name != "平手"))]);
        let mut kif = Self { text: String::new(), is_numbered, sides };
        kif.header(record, handicap);
        let start = StepContext { position: record.start, number: 1, last_target: None, clocks: Default::default() };
        kif.line(&record.main, &start, record.result);
        kif.text
    }

    fn header(&mut self, record: &Record<Shogi>, handicap: Option<&str>) {
        for (name, value) in record.tags.iter() {
            let player = Side::BOTH.into_iter().find(|&side| Shogi::PLAYER_TAGS[side] == name);
            let known = player.map(|side| self.sides[side]).or(TAGS.iter().find(|tag| tag.0 == name).map(|tag| tag.1));
            let name = single_line(known.unwrap_or(name));
            // A name that KIF would take for something else is marked off.
            let is_plain = name.starts_with(char::is_alphabetic)
                && !["変化", "手合割", "手数＝", "手数-", "まで"].iter().any(|word| name.starts_with(word))
                && !name.contains("の持");
            let _ = writeln!(self.text, "{}{name}：{}", if is_plain { "" } else { "_" }, single_line(value));
        }
        match handicap {
            Some(name) => self.text.extend(["手合割：", name, "\n"]),
            None => board::draw(&record.start, &mut self.text),
        }
        self.text.push_str(if self.is_numbered { "手数----指手---------消費時間--\n" } else { "\n" });
    }

    /// Writes a line and then its variations, the latest first, as readers expect.
    fn line(&mut self, line: &Variation<Shogi>, start: &StepContext, result: Option<Outcome>) {
        self.comments(&line.comments);
        let (mut context, mut forks) = (*start, Vec::new());
        for step in &line.steps {
            if self.is_numbered {
                self.numbered(step, &context);
            } else {
                self.marked(step, &context);
            }
            self.comments(&step.comments);
            forks.extend((!step.variations.is_empty()).then_some((context, &step.variations)));
            context = context.after(step);
        }
        self.end_row();
        self.summary(line.steps.last().map(|step| step.action), &context, result);
        for (context, variations) in forks.into_iter().rev() {
            for variation in variations {
                let _ = writeln!(self.text, "\n変化：{}手", context.number);
                self.line(variation, &context, None);
            }
        }
    }

    fn numbered(&mut self, step: &Step<Shogi>, context: &StepContext) {
        let text = match step.action {
            Action::Move(mv) => japanese::write_with_origin(&context.position, mv, context.last_target),
            Action::Pass => PASS.to_owned(),
            Action::End(end) => word(end).to_owned(),
        };
        let _ = write!(self.text, "{:4} {text}", context.number);
        if let Some(spent) = step.time.map(|time| time.as_secs()) {
            let width: usize = text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
            let total = context.after(step).clocks[context.position.mover].as_secs();
            let _ = write!(self.text, "{:1$}", "", 13_usize.saturating_sub(width));
            let _ = write!(self.text, "({:2}:{:02}/", spent / 60, spent % 60);
            let _ = write!(self.text, "{:02}:{:02}:{:02})", total / 3600, total / 60 % 60, total % 60);
        }
        self.text.push_str(if step.variations.is_empty() { "\n" } else { "+\n" });
    }

    fn marked(&mut self, step: &Step<Shogi>, context: &StepContext) {
        let text = match step.action {
            Action::Move(mv) => japanese::write(&context.position, mv, context.last_target),
            Action::Pass => PASS.to_owned(),
            Action::End(_) => return,
        };
        let gap = if self.text.ends_with('\n') { "" } else { "  " };
        let _ = write!(self.text, "{gap}{}{text}", MARKS[context.position.mover]);
        if context.number.is_multiple_of(MOVES_A_LINE) {
            self.end_row();
        }
    }

    /// `after` is the context after the last step.
    fn summary(&mut self, last: Option<Action<Move>>, after: &StepContext, result: Option<Outcome>) {
        let (own, other) = (self.sides[after.position.mover], self.sides[!after.position.mover]);
        let verdict = match (last, result) {
            (Some(Action::End(End::Resignation)), _) => format!("{other}の勝ち"),
            (Some(Action::End(End::Timeout)), _) => format!("時間切れにより{other}の勝ち"),
            (Some(Action::End(end)), _) if end.outcome().is_some_and(|it| it != Outcome::Draw) && end != End::Mate => {
                format!("{own}の{}", word(end))
            }
            (Some(Action::End(end)), _) => word(end).to_owned(),
            (_, Some(Outcome::Win)) => format!("{}の勝ち", self.sides[0]),
            (_, Some(Outcome::Loss)) => format!("{}の勝ち", self.sides[1]),
            (_, Some(Outcome::Draw)) => word(End::Draw).to_owned(),
            (_, None) => return,
        };
        let plies = after.number - 1 - usize::from(matches!(last, Some(Action::End(_))));
        let _ = writeln!(self.text, "まで{plies}手で{verdict}");
    }

    /// A bookmark is kept as a comment that begins with its `&`.
    fn comments(&mut self, comments: &[String]) {
        for line in comments.iter().flat_map(|comment| comment.split('\n')) {
            self.end_row();
            self.text.extend([if line.starts_with('&') { "" } else { "*" }, &single_line(line), "\n"]);
        }
    }

    fn end_row(&mut self) {
        if !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

/// Kakinoki's programs know no other draw by agreement than the impasse.
fn word(end: End) -> &'static str {
    let end = if matches!(end, End::MoveLimit | End::Draw) { End::Impasse } else { end };
    ENDS.into_iter().find(|own| own.1 == end).map_or("中断", |own| own.0)
}
