//! How the console writes moves, scores and times.

use std::fmt::Write;
use std::time::Duration;

use ::console::{Alignment, Style, pad_str};

use super::game_record::MoveNotations;
use crate::game::Score;

/// What the reader's screen can show.
#[derive(Clone, Copy, Debug)]
pub struct Appearance {
    pub unicode: bool,
    pub colour: bool,
    /// Whether a score is a whole number, and not in pawns.
    pub has_whole_scores: bool,
}

impl Appearance {
    /// `style` is dotted, as in `bold.red`.
    pub fn paint(self, text: &str, style: &str) -> String {
        Style::from_dotted_str(style).force_styling(self.colour).apply_to(text).to_string()
    }

    /// `text`, without what the screen cannot show.
    pub fn legible(self, text: &str) -> String {
        text.chars().filter(|c| self.unicode || c.is_ascii()).collect::<String>().trim().to_owned()
    }

    pub fn amount(self, centipawns: i32) -> String {
        if self.has_whole_scores { centipawns.to_string() } else { format!("{:+.2}", Score(centipawns).pawns()) }
    }

    pub fn score(self, score: Score) -> String {
        match score.mate_moves() {
            Some(moves) => format!("#{moves}"),
            None if score.is_decisive() => if score.is_win() { "won" } else { "lost" }.to_owned(),
            None => self.amount(score.0),
        }
    }

    /// A move as books print it, or as the protocol does where that cannot be shown.
    pub fn name(self, mv: &MoveNotations) -> &str {
        if self.unicode || mv.human.is_ascii() { &mv.human } else { &mv.native }
    }

    /// The same, with a way to type it if it is not in ASCII.
    pub fn typable(self, mv: &MoveNotations) -> String {
        let name = self.name(mv);
        if name.is_ascii() { name.to_owned() } else { format!("{name} ({})", mv.native) }
    }

    /// `text` behind the number of the move `mv`.
    pub fn numbered(self, mv: &MoveNotations, text: &str) -> String {
        let label = self.legible(&mv.label);
        format!("{label}{}{text}", if label.is_ascii() { " " } else { "" })
    }

    /// Moves that follow one another, each with its number unless that goes without saying.
    pub fn line(self, moves: &[MoveNotations]) -> Vec<String> {
        let write = |(index, mv): (usize, &MoveNotations)| {
            if index > 0 && mv.is_reply() { self.name(mv).to_owned() } else { self.numbered(mv, self.name(mv)) }
        };
        moves.iter().enumerate().map(write).collect()
    }
}

pub fn width(text: &str) -> usize {
    ::console::measure_text_width(text)
}

pub fn left(text: &str, columns: usize) -> String {
    pad_str(text, columns, Alignment::Left, None).into_owned()
}

pub fn right(text: &str, columns: usize) -> String {
    pad_str(text, columns, Alignment::Right, None).into_owned()
}

/// `items` on as few lines of `columns` as they fit, with `gap` between them.
pub fn fill<T: AsRef<str>>(items: impl IntoIterator<Item = T>, gap: &str, columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if width(line) + gap.len() + width(item.as_ref()) <= columns => {
                line.extend([gap, item.as_ref()]);
            }
            _ => lines.push(item.as_ref().to_owned()),
        }
    }
    lines
}

/// A large number in five columns at most.
pub fn count(number: u64) -> String {
    match number {
        0..100_000 => number.to_string(),
        100_000..10_000_000 => format!("{}k", number / 1000),
        10_000_000..10_000_000_000 => format!("{}M", number / 1_000_000),
        _ => format!("{}G", number / 1_000_000_000),
    }
}

/// As a clock shows it: `4:05`, `1:30:00`, and under ten seconds `0:09.5`.
pub fn time(time: Duration) -> String {
    let (minutes, seconds) = (time.as_secs() / 60, time.as_secs() % 60);
    let mut text = if minutes < 60 { minutes.to_string() } else { format!("{}:{:02}", minutes / 60, minutes % 60) };
    let _ = write!(text, ":{seconds:02}");
    if time.as_secs() < 10 && time.subsec_millis() >= 100 {
        let _ = write!(text, ".{}", time.subsec_millis() / 100);
    }
    text
}

/// The few `candidates` that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const LONGEST: usize = 40;
    const MOST: usize = 4;
    let typed: String = typed.to_lowercase().chars().take(LONGEST).collect();
    let distance = |candidate: &str| match candidate.to_lowercase() {
        whole if typed.len() > 2 && whole.starts_with(&typed) => 1,
        other => strsim::osa_distance(&typed, &other),
    };
    let scored: Vec<_> = candidates.into_iter().map(|candidate| (distance(candidate), candidate)).collect();
    let least = scored.iter().map(|it| it.0).min().filter(|&least| least <= typed.chars().count().div_ceil(4));
    scored.into_iter().filter(|it| Some(it.0) == least).map(|it| it.1).take(MOST).collect()
}

/// A question that offers `suggestions`, to follow a sentence.
pub fn suggest<T: AsRef<str>>(suggestions: &[T]) -> String {
    let words: Vec<&str> = suggestions.iter().map(AsRef::as_ref).collect();
    if words.is_empty() { String::new() } else { format!(" Did you mean {}?", words.join(" or ")) }
}
