//! Reading one game of a CSA file.

use std::time::Duration;

use super::position::{self, CsaPosition};
use super::{ENDS, is_encoding, is_version, read_move, take_side};
use crate::game::{Game, Outcome, Ply, Side};
use crate::record::{Action, End, ItemCount, MoveError, Record, RecordError, Recorded, Tags, quote};
use crate::shogi::Shogi;
use crate::shogi::records::play::LineBuilder;

pub(super) fn record(text: &str, _: Ply) -> Result<Option<Record<Shogi>>, RecordError> {
    let (mut reader, mut items) = (CsaReader::default(), ItemCount::default());
    for (number, line) in text.lines().enumerate() {
        reader.number = number;
        reader.line(line.trim())?;
        items.add(usize::from(!line.is_empty())).map_err(|cause| reader.error(cause))?;
    }
    reader.finish()
}

#[derive(Default)]
struct CsaReader {
    number: usize,
    tags: Tags,
    /// The comments before play begins.
    comments: Vec<String>,
    position: Option<CsaPosition>,
    /// The first position and the play from it, once the side to move is known.
    game: Option<(Shogi, LineBuilder)>,
    /// A server's closing remark, such as `time up:one win:other lose`.
    summary: String,
}

impl CsaReader {
    fn error(&self, cause: impl Into<String>) -> RecordError {
        RecordError { line: self.number, cause: cause.into() }
    }

    fn line(&mut self, line: &str) -> Result<(), RecordError> {
        if line.starts_with('\'') {
            self.comment(line);
        } else if let Some(tag) = line.strip_prefix('$') {
            let (name, value) = tag.split_once(':').unwrap_or((tag, ""));
            self.tags.push(name.trim(), value.trim());
        } else if let Some(mut name) = line.strip_prefix('N')
            && let Some(side) = take_side(&mut name)
        {
            self.tags.push(Shogi::PLAYER_TAGS[side], name.trim());
        } else {
            let (statements, comment) = line.split_at(line.find('\'').unwrap_or(line.len()));
            statements.split(',').try_for_each(|statement| self.statement(statement.trim()))?;
            if self.game.is_some() {
                self.comment(comment);
            }
        }
        Ok(())
    }

    /// `'*` starts a comment on the game. Any other remark keeps its `'`, and so is written back as it was.
    fn comment(&mut self, line: &str) {
        if line.is_empty() || is_encoding(line) {
            return;
        }
        if let Some(summary) = line.strip_prefix("'summary:") {
            summary.clone_into(&mut self.summary);
        }
        let text = line.strip_prefix("'*").unwrap_or(line).to_owned();
        match &mut self.game {
            Some((_, play)) => play.line.comment(text),
            None => self.comments.push(text),
        }
    }

    fn statement(&mut self, text: &str) -> Result<(), RecordError> {
        if text.is_empty() || text == "/" || is_version(text) {
            return Ok(());
        }
        if self.game.is_none() {
            let side = take_side(&mut { text });
            if position::is_part(text) {
                let added = self.position.get_or_insert_default().add(text);
                return added.ok_or_else(|| self.error(format!("unreadable position {}", quote(text))));
            }
            match side {
                Some(side) if text.len() == 1 => return self.begin(side),
                Some(side) if read_move(&Shogi::start(), text).is_some() => self.begin(side)?,
                _ if self.position.is_some() => return Err(self.error(format!("{} is not CSA", quote(text)))),
                // A title.
                _ => return Ok(()),
            }
        }
        self.play(text)
    }

    fn begin(&mut self, mover: Side) -> Result<(), RecordError> {
        let mut position = self.position.take().ok_or_else(|| self.error("play begins before any position"))?;
        position.diagram.mover = mover;
        let start = position.finish().map_err(|cause| self.error(cause))?;
        self.game = Some((start, LineBuilder::new(&start, None)));
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), RecordError> {
        let Some((_, play)) = &mut self.game else { return Ok(()) };
        if let Some(seconds) = text.strip_prefix('T').and_then(|seconds| seconds.trim().parse().ok()) {
            Duration::try_from_secs_f64(seconds).into_iter().for_each(|time| play.time(time));
            return Ok(());
        }
        let action = match text.strip_prefix('%') {
            Some("PASS") => Some(Ok(Action::Pass)),
            Some(word) => end(word, play.position.mover).map(|end| Ok(Action::End(end))),
            None => read_move(&play.position, text).map(|mv| mv.map(Action::Move)),
        };
        if action.is_none() && play.end().is_some() {
            return Ok(());
        }
        play.push(action.unwrap_or(Err(MoveError::Unreadable)), text, self.number)
    }

    fn finish(self) -> Result<Option<Record<Shogi>>, RecordError> {
        let Some((start, mut play)) = self.game else {
            return match (&self.position, self.tags.is_empty()) {
                (None, true) => Ok(None),
                (None, false) => Err(self.error("the record has no position")),
                (Some(_), _) => Err(self.error("no `+` or `-` says whose turn it is")),
            };
        };
        play.check()?;
        play.line.comments.splice(..0, self.comments);
        let result =
            self.tags.get(Shogi::PLAYER_TAGS[0]).and_then(|sente| outcome(&self.summary, sente)).or(play.result());
        Ok(Some(Record { tags: self.tags, result, main: play.line, ..Record::new(start) }))
    }
}

/// The result that a summary gives a player, unless the opponent has the same name.
fn outcome(summary: &str, player: &str) -> Option<Outcome> {
    let verdicts: Vec<_> = summary.split(':').filter_map(|part| part.strip_prefix(player)?.strip_prefix(' ')).collect();
    match verdicts[..] {
        ["win"] => Some(Outcome::Win),
        ["draw"] => Some(Outcome::Draw),
        ["lose"] => Some(Outcome::Loss),
        _ => None,
    }
}

fn end(mut word: &str, mover: Side) -> Option<End> {
    match take_side(&mut word) {
        Some(side) if word == "ILLEGAL_ACTION" => Some(if side == mover { End::OwnFoul } else { End::OpponentsFoul }),
        _ => ENDS.into_iter().find(|end| end.0.eq_ignore_ascii_case(word)).map(|end| end.1),
    }
}
