//! Reading one game of a PGN or PDN file.

use super::Portable;
use super::tokens::{self, Token, Tokens};
use crate::game::{Outcome, Ply, Side};
use crate::record::{Action, MAX_NESTING, MoveError, Record, RecordError, Step, Variation, quote};

/// What people write after the last move, outside a comment.
const CLOSING_WORDS: [&str; 10] =
    ["white", "black", "resigns", "resigned", "mate", "checkmate", "stalemate", "draw", "drawn", "wins"];

/// Whether a line is the first of a game that has no tags. Without a number, it takes a comment or a variation to
/// set it apart from a bare list of moves.
pub(super) fn opens_a_game<G: Portable>(line: &str) -> bool {
    let mut tokens = Tokens::<G>::new(line).filter(|token| !matches!(token, Token::Comment(_))).peekable();
    let is_numbered = tokens.next_if_eq(&Token::Number(1, false)).is_some();
    (is_numbered || line.contains(['(', '{']))
        && matches!(tokens.next(), Some(Token::Word(word)) if G::start().read_human(word).is_ok())
}

pub(super) fn record<G: Portable>(text: &str, plies: Ply) -> Result<Option<Record<G>>, RecordError> {
    let mut reader = PgnReader { text, tokens: Tokens::new(text), result: None, plies };
    let mut record = Record::new(G::start());
    let comments = reader.header(&mut record)?;
    if record.tags.is_empty() && !reader.skip_title()? {
        return Ok(None);
    }
    let stated = record.tags.take("Result").and_then(|value| tokens::result(value.trim(), G::RESULTS)?.1);
    record.tags.take("FEN");
    record.tags.take("SetUp");
    record.main = reader.variation(record.start, 0)?;
    record.main.comments.splice(..0, comments);
    if stated.zip(reader.result).is_some_and(|(stated, last)| stated != last) {
        record.main.comment(format!(
            "The moves end with {}, unlike the Result tag.",
            tokens::write_result::<G>(reader.result)
        ));
    }
    record.result = stated.or(reader.result);
    Ok(Some(record))
}

struct PgnReader<'a, G> {
    text: &'a str,
    tokens: Tokens<'a, G>,
    /// The result that follows the moves.
    result: Option<Outcome>,
    plies: Ply,
}

impl<G: Portable> PgnReader<'_, G> {
    fn flaw(&self, cause: impl Into<String>) -> RecordError {
        self.flaw_at(self.tokens.offset(), cause)
    }

    fn flaw_at(&self, offset: usize, cause: impl Into<String>) -> RecordError {
        RecordError { line: self.text[..offset].matches('\n').count(), cause: cause.into() }
    }

    /// Reads the tags and the start that they give, and returns the comments among them.
    fn header(&mut self, record: &mut Record<G>) -> Result<Vec<String>, RecordError> {
        let (mut comments, mut ahead, mut setup_offset) = (Vec::new(), self.tokens.clone(), 0);
        loop {
            match ahead.next() {
                Some(Token::Tag(name, value)) => {
                    if name.eq_ignore_ascii_case("FEN") {
                        setup_offset = ahead.offset();
                    }
                    record.tags.push(name, value);
                }
                Some(Token::Comment(text)) => comments.extend(tidy(text)),
                _ => break,
            }
            self.tokens = ahead.clone();
        }
        (record.start, record.rules) = G::setup(&record.tags).map_err(|cause| self.flaw_at(setup_offset, cause))?;
        Ok(comments)
    }

    /// In text without tags, goes to the first line that has moves, and tells whether there is one.
    fn skip_title(&mut self) -> Result<bool, RecordError> {
        loop {
            let mut ahead = self.tokens.clone();
            let Some(first) = ahead.next() else { return Ok(false) };
            let offset = ahead.offset();
            let begins_line = self.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n') || offset == 0;
            match (first, ahead.clone().next()) {
                (Token::Number(1, _), Some(Token::Word(word))) if G::is_move(word) => return Ok(true),
                (Token::Word(one), Some(Token::Word(two))) if begins_line && G::is_move(one) && G::is_move(two) => {
                    return Ok(true);
                }
                (Token::Number(..), Some(Token::Word(word))) if G::is_move(word) => {
                    return Err(self.flaw_at(offset, "these moves belong to no game"));
                }

                (Token::Tag(..), _) => return Err(self.flaw_at(offset, "stray text comes before this tag")),
                (Token::Broken(cause), _) if self.text[offset..].starts_with('{') => {
                    return Err(self.flaw_at(offset, cause));
                }
                _ => self.tokens = ahead,
            }
        }
    }

    /// Reads a line of play from `start`, up to its `)` or, for the main line, to the end.
    fn variation(&mut self, start: G, depth: usize) -> Result<Variation<G>, RecordError> {
        let (mut line, opened_at) = (Variation::default(), self.tokens.offset());
        let (mut before, mut position, mut last_number) = (start, start, None);
        while depth > 0 || line.steps.len() < self.plies {
            let action = match self.tokens.next() {
                None if depth > 0 => return Err(self.flaw_at(opened_at, "a variation is not closed")),
                None => return Ok(line),
                Some(Token::Close) if depth > 0 => return Ok(line),
                Some(Token::Result(result)) if depth == 0 => return self.finish(line, result),
                Some(Token::Open) => self.branch(&mut line, before, depth).map(|()| None)?,
                Some(Token::Number(number, is_blacks)) => {
                    let is_next = last_number.replace(number).is_some_and(|last| last < number);
                    let is_early = before.checked_move_number().is_some_and(|own| own < number);
                    if is_next && !is_blacks && position.mover() == Side::Second && is_early {
                        return Err(self.flaw(format!("Black's move is missing before move {number}")));
                    }
                    None
                }
                Some(token) => self.action(&token, &position, &mut line)?,
            };
            if let Some(action) = action {
                line.ensure_room().map_err(|cause| self.flaw(cause))?;
                (before, position) = (position, position.after(action));
                line.steps.push(Step::new(action));
            }
        }
        self.result = tokens::final_result::<G>(self.text);
        Ok(line)
    }

    /// The move or pass that a token is. Any other is added to `line`.
    fn action(
        &self,
        token: &Token,
        position: &G,
        line: &mut Variation<G>,
    ) -> Result<Option<Action<G::Move>>, RecordError> {
        let mut mark = |glyph| line.steps.last_mut().into_iter().for_each(|step| step.glyphs.push(glyph));
        match *token {
            Token::Word(word) => match (position.read_human(word), word) {
                (Ok(mv), _) => return Ok(Some(Action::Move(mv))),
                (Err(_), word) if let Some(glyph) = tokens::sign(word) => mark(glyph),
                (Err(_), word) if is_closing_word(word) || word.starts_with("[%") => line.comment(word),
                (Err(error), word) => return Err(self.bad_move(error, word, position)),
            },
            Token::Pass if position.in_check() => return Err(self.bad_move(MoveError::Illegal, "--", position)),
            Token::Pass => return Ok(Some(Action::Pass)),
            Token::Glyph(glyph) => mark(glyph),
            Token::Comment(text) => tidy(text).into_iter().for_each(|text| line.comment(text)),
            Token::Result(result) => line.comment(tokens::write_result::<G>(result)),
            Token::Tag(name, _) => {
                return Err(self.flaw(format!("{} stands among the moves", quote(&format!("[{name}")))));
            }
            Token::Close => return Err(self.flaw("a `)` closes no variation")),
            Token::Broken(cause) => return Err(self.flaw(cause)),
            Token::Open | Token::Number(..) => {}
        }
        Ok(None)
    }

    fn bad_move(&self, error: MoveError, word: &str, position: &G) -> RecordError {
        self.flaw(format!("{error} {} at move {}", quote(word), position.move_label().trim_end_matches('.')))
    }

    /// Reads a variation on the last move of `line`, which was played in `before`.
    fn branch(&mut self, line: &mut Variation<G>, before: G, depth: usize) -> Result<(), RecordError> {
        if depth >= MAX_NESTING {
            return Err(self.flaw(format!("variations lie more than {MAX_NESTING} deep")));
        }
        let opened_at = self.tokens.offset();
        let variation = self.variation(before, depth + 1)?;
        match line.steps.last_mut() {
            _ if variation.steps.is_empty() => variation.comments.into_iter().for_each(|text| line.comment(text)),
            Some(step) => step.variations.push(variation),
            None => return Err(self.flaw_at(opened_at, "a variation follows no move")),
        }
        Ok(())
    }

    /// Keeps the comments that follow the result. Moves there would be lost, so they are a flaw.
    fn finish(&mut self, mut line: Variation<G>, result: Option<Outcome>) -> Result<Variation<G>, RecordError> {
        self.result = result;
        while let Some(token) = self.tokens.next() {
            match token {
                Token::Comment(text) => tidy(text).into_iter().for_each(|text| line.comment(text)),
                Token::Word(word) if G::is_move(word) => return Err(self.flaw("moves follow the result")),
                _ => {}
            }
        }
        Ok(line)
    }
}

fn is_closing_word(word: &str) -> bool {
    CLOSING_WORDS.iter().any(|closing| word.trim_end_matches('.').eq_ignore_ascii_case(closing))
}

/// A comment without the line breaks that only wrapped it, unless nothing is left.
fn tidy(comment: &str) -> Option<String> {
    Some(comment.split_ascii_whitespace().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}
