//! Finding where each game of a PGN or PDN file begins.

use super::Wording;
use super::tokens::{bracketed, result, tag};
use crate::record::Splitter;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum SplitState {
    #[default]
    Tags,
    Moves,
    Over,
}

/// A game begins with a tag that follows moves, or with anything but a comment on a line after a result.
#[derive(Debug, Default)]
pub(super) struct PgnSplitter {
    /// The game's own ways of writing results.
    results: &'static [Wording],
    stage: SplitState,
    /// The name of the first tag, which coming again begins a game even if this one had no moves.
    first_tag: String,
    is_in_comment: bool,
    is_after_blank: bool,
    depth: usize,
}

impl Splitter for PgnSplitter {
    fn cut(&mut self, line: &str) -> Option<usize> {
        let cut = self.scan(line);
        if cut.is_some() {
            *self = Self::new(self.results);
        }
        cut
    }
}

impl PgnSplitter {
    pub fn new(results: &'static [Wording]) -> Self {
        Self { results, ..Self::default() }
    }

    fn scan(&mut self, line: &str) -> Option<usize> {
        let text = line.trim_start();
        let is_after_blank = std::mem::replace(&mut self.is_after_blank, text.is_empty());
        if self.is_in_comment {
            // A comment that was never closed must not take the next games with it.
            if tag(text).is_some_and(|(_, name, _)| text.contains('"') && (name == "Event" || is_after_blank)) {
                return Some(0);
            }
        } else if line.starts_with('%') || text.is_empty() {
            return None;
        } else if self.stage == SplitState::Over
            && !text.starts_with(['{', ';'])
            && result(text, self.results).is_none()
        {
            return Some(0);
        }
        let mut at = line.len() - text.len();
        while at < line.len() {
            match self.step(line, at) {
                Some(length) => at += length,
                None => return Some(at),
            }
        }
        None
    }

    /// How much to pass over at `at`, or none if a game begins there.
    fn step(&mut self, line: &str, at: usize) -> Option<usize> {
        let rest = &line[at..];
        if self.is_in_comment {
            let end = rest.find('}');
            self.is_in_comment = end.is_none();
            return Some(end.map_or(rest.len(), |end| end + 1));
        }
        match rest.as_bytes()[0] {
            b'{' => self.is_in_comment = true,
            b';' => return Some(rest.len()),
            b'[' => return self.pass_tag(rest),
            b'(' => (self.depth, self.stage) = (self.depth + 1, self.stage.max(SplitState::Moves)),
            b')' => self.depth = self.depth.saturating_sub(1),
            b' ' | b'\t' => {}
            _ if self.stage == SplitState::Over && rest.starts_with("1.") => return None,
            _ => return Some(self.pass_word(rest)),
        }
        Some(1)
    }

    fn pass_tag(&mut self, rest: &str) -> Option<usize> {
        let Some((length, name, _)) = tag(rest) else {
            // Before any tag this is a title, and among tags a broken one.
            if self.first_tag.is_empty() {
                self.stage = self.stage.max(SplitState::Moves);
            }
            return Some(bracketed(rest).len());
        };
        let is_quoted = rest[..length].contains('"');
        if name == self.first_tag || self.stage == SplitState::Over || self.stage == SplitState::Moves && is_quoted {
            return None;
        }
        if self.first_tag.is_empty() {
            self.first_tag.push_str(name);
        }
        Some(length)
    }

    fn pass_word(&mut self, rest: &str) -> usize {
        if let Some((length, _)) = result(rest, self.results).filter(|_| self.depth == 0) {
            self.stage = SplitState::Over;
            return length;
        }
        self.stage = self.stage.max(SplitState::Moves);
        rest.bytes().position(|byte| matches!(byte, b' ' | b'\t' | b'{' | b';' | b'(' | b')')).unwrap_or(rest.len())
    }
}
