//! Finding where each game of a PGN or PDN file begins.

use std::marker::PhantomData;

use super::Portable;
use super::tokens::{Token, Tokens, bracketed, result, tag};
use crate::record::Splitter;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum SplitState {
    #[default]
    Tags,
    Moves,
    Over,
}

/// A game begins with a tag or a move 1 that follows moves, or with anything but a comment on a line after a result.
#[derive(Debug)]
pub(super) struct PgnSplitter<G> {
    stage: SplitState,
    /// The name of the first tag, which coming again begins a game even if this one had no moves.
    first_tag: String,
    is_in_comment: bool,
    is_after_blank: bool,
    depth: usize,
    /// The plies of the main line, counted only as far as two.
    plies: u8,
    game: PhantomData<fn() -> G>,
}

impl<G: Portable> Splitter for PgnSplitter<G> {
    fn cut(&mut self, line: &str) -> Option<usize> {
        self.scan(line).inspect(|_| *self = Self::new())
    }
}

impl<G: Portable> PgnSplitter<G> {
    pub fn new() -> Self {
        let (stage, first_tag, game) = (SplitState::Tags, String::new(), PhantomData);
        Self { stage, first_tag, is_in_comment: false, is_after_blank: false, depth: 0, plies: 0, game }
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
        } else if self.stage == SplitState::Over && !text.starts_with(['{', ';']) && result(text, G::RESULTS).is_none()
            || self.plies > 0 && self.is_first_move(text)
        {
            return Some(0);
        }
        let mut at = line.len() - text.len();
        while at < line.len() {
            match self.step(&line[at..]) {
                Some(length) => at += length,
                None => return Some(at),
            }
        }
        None
    }

    /// How much of `rest` to pass over, or none if a game begins there.
    fn step(&mut self, rest: &str) -> Option<usize> {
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
            // Within a line it takes a full stop, as a lone 1 may be the end of the move `6- 1`.
            _ if rest.starts_with("1.")
                && (self.stage == SplitState::Over || self.plies > 1 && self.is_first_move(rest)) =>
            {
                return None;
            }
            _ => return Some(self.pass_word(rest)),
        }
        Some(1)
    }

    /// Whether `text` begins with the first player's move 1, outside any variation.
    fn is_first_move(&self, text: &str) -> bool {
        let mut tokens = Tokens::<G>::new(&text[..text.floor_char_boundary(32)]);
        self.depth == 0
            && matches!(text.as_bytes(), [b'1', b'.' | b' ' | b'\t', ..])
            && tokens.next() == Some(Token::Number(1, false))
            && matches!(tokens.next(), Some(Token::Word(word)) if G::is_move(word))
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
        if let Some((length, _)) = result(rest, G::RESULTS).filter(|_| self.depth == 0) {
            self.stage = SplitState::Over;
            return length;
        }
        self.stage = self.stage.max(SplitState::Moves);
        let is_end = |byte| matches!(byte, b' ' | b'\t' | b'{' | b';' | b'(' | b')');
        let length = rest.bytes().position(is_end).unwrap_or(rest.len());
        if self.plies < 2 && self.depth == 0 {
            let is_move = |token: &Token| matches!(token, Token::Word(word) if G::is_move(word));
            self.plies += Tokens::<G>::new(&rest[..length]).filter(is_move).take(2).count() as u8;
        }
        length
    }
}
