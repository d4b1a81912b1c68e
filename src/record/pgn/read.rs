//! Reading one game of a PGN or PDN file.

use super::numbers::{Label, MoveNumbers};
use super::tokens::{self, Token, Tokens};
use super::{Portable, TextError};
use crate::game::{Outcome, Ply};
use crate::record::{
    Action, ItemCount, MAX_NESTING, MAX_WARNINGS, MoveError, Record, RecordError, Step, Variation, quote,
};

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
    let (tokens, items) = (Tokens::new(text), ItemCount::default());
    let mut reader = PgnReader { text, tokens, result: None, plies, items, is_fatal: false, warnings: Vec::new() };
    let locate = |TextError { offset, cause }| RecordError { line: text[..offset].matches('\n').count(), cause };
    let record = reader.record().map_err(locate)?;
    Ok(record.map(|record| Record { warnings: reader.warnings.into_iter().map(locate).collect(), ..record }))
}

struct PgnReader<'a, G> {
    text: &'a str,
    tokens: Tokens<'a, G>,
    /// The result that follows the moves.
    result: Option<Outcome>,
    plies: Ply,
    items: ItemCount,
    /// Whether the error at hand ends the record, even if it arose in a variation.
    is_fatal: bool,
    warnings: Vec<TextError>,
}

impl<'a, G: Portable> PgnReader<'a, G> {
    fn error(&self, cause: impl Into<String>) -> TextError {
        TextError { offset: self.tokens.offset(), cause: cause.into() }
    }

    fn warn(&mut self, warning: TextError) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    /// Fails the whole record unless `check` holds.
    fn require(&mut self, check: Result<(), String>) -> Result<(), TextError> {
        self.is_fatal |= check.is_err();
        check.map_err(|cause| self.error(cause))
    }

    /// The next token, counted if it takes memory.
    fn next(&mut self) -> Result<Option<Token<'a>>, TextError> {
        let token = self.tokens.next();
        let counted =
            self.items.add(usize::from(!matches!(token, Some(Token::Number(..) | Token::Open | Token::Close))));
        self.require(counted).map(|()| token)
    }

    fn record(&mut self) -> Result<Option<Record<G>>, TextError> {
        let mut record = Record::new(G::start());
        let comments = self.header(&mut record)?;
        if record.tags.is_empty() && !self.skip_title()? {
            return Ok(None);
        }
        let stated = self.stated_result(&mut record);
        record.tags.take("FEN");
        record.tags.take("SetUp");
        record.main = self.variation(record.start, 0)?;
        record.main.comments.splice(..0, comments);
        if stated.zip(self.result).is_some_and(|(stated, last)| stated != last) {
            let last = tokens::write_result::<G>(self.result);
            record.main.comment(format!("The moves end with {last}, unlike the Result tag."));
        }
        record.result = stated.or(self.result);
        Ok(Some(record))
    }

    /// Reads the tags and the start that they give, and returns the comments among them.
    fn header(&mut self, record: &mut Record<G>) -> Result<Vec<String>, TextError> {
        let (mut comments, mut offset) = (Vec::new(), 0);
        loop {
            let before = self.tokens.clone();
            match self.next()? {
                Some(Token::Tag(name, value)) => {
                    if name.eq_ignore_ascii_case("FEN") {
                        offset = self.tokens.offset();
                    }
                    record.tags.push(name, value);
                }
                Some(Token::Comment(text)) => comments.extend(tidy(text)),
                _ => break self.tokens = before,
            }
        }
        (record.start, record.rules) = G::setup(&record.tags).map_err(|cause| TextError { offset, cause })?;
        Ok(comments)
    }

    /// Takes the `Result` tag, unless it is a score of another system, such as `4-6`, which may end the moves too.
    fn stated_result(&mut self, record: &mut Record<G>) -> Option<Outcome> {
        let value = record.tags.take("Result")?;
        let known = tokens::result(value.trim(), G::RESULTS);
        if known.is_none() && value.starts_with(|c: char| c.is_ascii_digit() || c == '+' || c == '-') {
            self.tokens.drop_last(&value);
            record.tags.push("Result", value);
        }
        known?.1
    }

    /// In text without tags, goes to the first line that has moves, and tells whether there is one.
    fn skip_title(&mut self) -> Result<bool, TextError> {
        // A piece may have its letter from another language.
        let is_foreign_move = |word: &str| G::is_move(word.trim_start_matches(char::is_uppercase));
        loop {
            let mut ahead = self.tokens.clone();
            let Some(first) = ahead.next() else { return Ok(false) };
            let (offset, second) = (ahead.offset(), ahead.clone().next());
            let begins_line = self.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n') || offset == 0;
            let is_prose = matches!(second, Some(Token::Word(word)) if !G::is_move(word));
            let cause = match (first, second) {
                (Token::Number(1, _), Some(Token::Word(word))) if is_foreign_move(word) => return Ok(true),
                (Token::Word(word), _) if begins_line && G::is_move(word) && !is_prose => return Ok(true),
                (Token::Number(..), Some(Token::Word(_))) if !is_prose => "these moves belong to no game",
                (Token::Word(word), Some(Token::Word(_) | Token::Result(_))) if G::is_move(word) && !is_prose => {
                    "these moves belong to no game"
                }
                (Token::Tag(..), _) => "stray text comes before this tag",
                (Token::UnclosedComment, _) => "a comment is not closed",
                _ => {
                    self.tokens = ahead;
                    continue;
                }
            };
            return Err(TextError { offset, cause: cause.to_owned() });
        }
    }

    /// Reads a line of play from `start`, up to its `)` or, for the main line, to the end.
    fn variation(&mut self, start: G, depth: usize) -> Result<Variation<G>, TextError> {
        let mut numbers = MoveNumbers::new(depth == 0 && start.move_number() == 1 && start.key() == G::start().key());
        let line = self.steps(start, depth, &mut numbers);
        // A gap explains any error after it.
        numbers.gap.filter(|_| !self.is_fatal).map_or(line, Err)
    }

    fn steps(&mut self, start: G, depth: usize, numbers: &mut MoveNumbers) -> Result<Variation<G>, TextError> {
        let (mut line, opened_at) = (Variation::default(), self.tokens.offset());
        let (mut before, mut position, mut label) = (start, start, None);
        while depth > 0 || line.steps.len() < self.plies {
            match self.next()? {
                None if depth > 0 => return Err(TextError { offset: opened_at, cause: "it is not closed".into() }),
                None => return Ok(line),
                Some(Token::Close) if depth > 0 => return Ok(line),
                Some(Token::Close) => self.warn(self.error("a `)` closes no variation, and is left out")),
                Some(Token::Result(result)) if depth == 0 => return self.finish(line, result),
                Some(Token::Open) => self.branch(&mut line, before, depth)?,
                Some(Token::Number(number, is_seconds)) => {
                    label = Some(Label { offset: self.tokens.offset(), number, is_seconds });
                }
                Some(token) => {
                    let Some(action) = self.action(&token, &position, &mut line).transpose() else { continue };
                    if let Some(warning) = label.take().map_or(Ok(None), |label| numbers.check(label, &position))? {
                        self.warn(warning);
                    }
                    let action = action?;
                    self.require(line.ensure_room())?;
                    (before, position) = (position, position.after(action));
                    line.steps.push(Step::new(action));
                }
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
    ) -> Result<Option<Action<G::Move>>, TextError> {
        let mut mark = |glyph| line.steps.last_mut().into_iter().for_each(|step| step.glyphs.push(glyph));
        let is_last = || self.tokens.clone().all(|next| matches!(next, Token::Comment(_) | Token::Result(_)));
        match *token {
            Token::Word(word) => match position.read_human(word) {
                Ok(mv) => return Ok(Some(Action::Move(mv))),
                Err(_) if let Some(glyph) = tokens::sign(word) => mark(glyph),
                Err(_) if is_remark(word) || G::is_score(word) && is_last() => line.comment(word),
                Err(error) => return Err(self.bad_move(error, word, position)),
            },
            Token::Pass if position.in_check() => return Err(self.bad_move(MoveError::Illegal, "--", position)),
            Token::Pass => return Ok(Some(Action::Pass)),
            Token::Glyph(glyph) => mark(glyph),
            Token::Comment(text) => tidy(text).into_iter().for_each(|text| line.comment(text)),
            Token::Result(result) => line.comment(tokens::write_result::<G>(result)),
            Token::Tag(name, _) => {
                return Err(self.error(format!("{} stands among the moves", quote(&format!("[{name}")))));
            }
            Token::UnclosedComment => return Err(self.error("a comment is not closed")),
            Token::Open | Token::Close | Token::Number(..) => {}
        }
        Ok(None)
    }

    fn bad_move(&self, error: MoveError, word: &str, position: &G) -> TextError {
        self.error(format!("{error} {} at move {}", quote(word), position.move_number()))
    }

    /// Reads a variation on the last move of `line`, which was played in `before`.
    fn branch(&mut self, line: &mut Variation<G>, before: G, depth: usize) -> Result<(), TextError> {
        if depth >= MAX_NESTING {
            return self.require(Err(format!("variations lie more than {MAX_NESTING} deep")));
        }
        let (opened, warned) = (self.tokens.clone(), self.warnings.len());
        let TextError { offset, cause } = match (self.variation(before, depth + 1), line.steps.last_mut()) {
            (Ok(variation), _) if variation.steps.is_empty() => {
                variation.comments.into_iter().for_each(|text| line.comment(text));
                return Ok(());
            }
            (Ok(mut variation), Some(step)) => {
                variation.steps.shrink_to_fit();
                step.variations.push(variation);
                return Ok(());
            }
            (Ok(_), None) => TextError { offset: opened.offset(), cause: "it follows no move".to_owned() },
            (Err(error), _) if self.is_fatal => return Err(error),
            (Err(error), _) => error,
        };
        self.tokens = opened;
        self.warnings.truncate(warned);
        self.warn(TextError { offset, cause: format!("a variation is kept as a comment: {cause}") });
        let Some(text) = self.tokens.skip_variation() else {
            return self.require(Err("a comment is not closed".to_owned()));
        };
        // Each level of nesting may read and copy the text again.
        let counted = self.items.add(1 + text.len() / 32);
        self.require(counted)?;
        tidy(&text.replace('{', "(").replace('}', ")")).into_iter().for_each(|text| line.comment(text));
        Ok(())
    }

    /// Keeps what is said after the result. Moves there would be lost, so they are an error.
    fn finish(&mut self, mut line: Variation<G>, result: Option<Outcome>) -> Result<Variation<G>, TextError> {
        self.result = result;
        let mut words = Vec::new();
        while let Some(token) = self.next()? {
            match token {
                Token::Comment(text) => tidy(text).into_iter().for_each(|text| line.comment(text)),
                Token::Word(word) if G::is_move(word) => return Err(self.error("moves follow the result")),
                Token::UnclosedComment => words.push(self.tokens.latest().trim_start_matches('{')),
                Token::Word(_) | Token::Number(..) => words.push(self.tokens.latest()),
                _ => {}
            }
        }
        tidy(&words.join(" ")).into_iter().for_each(|text| line.comment(text));
        Ok(line)
    }
}

/// Whether a word among the moves is to be kept as a comment: a closing word, a command, or a glyph that is no number.
fn is_remark(word: &str) -> bool {
    word.starts_with("[%")
        || word.starts_with('$')
        || CLOSING_WORDS.iter().any(|closing| word.trim_end_matches('.').eq_ignore_ascii_case(closing))
}

/// A comment without the line breaks that only wrapped it, unless nothing is left.
fn tidy(comment: &str) -> Option<String> {
    let mut words = comment.split_ascii_whitespace();
    let first = words.next()?.to_owned();
    Some(words.fold(first, |text, word| text + " " + word))
}
