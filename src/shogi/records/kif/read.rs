//! Reading one game of a KIF or KI2 file.

use std::time::Duration;

use super::board::KifPosition;
use super::{ENDS, KifLine, PASS, SIDES, TAGS, has_origin, split_time, take_number};
use crate::game::{Outcome, Ply, Side};
use crate::record::{Action, End, ItemCount, MAX_NESTING, MAX_WARNINGS, Record, RecordError, Recorded, Tags, quote};
use crate::shogi::Shogi;
use crate::shogi::records::japanese::{self, MARKS};
use crate::shogi::records::names::take;
use crate::shogi::records::play::LineBuilder;

pub(super) fn record(text: &str, _: Ply) -> Result<Option<Record<Shogi>>, RecordError> {
    let mut lines = text.lines().map(str::trim).enumerate().peekable();
    let (mut header, mut items) = (Header::default(), ItemCount::default());
    // Each mark of KI2 is a move.
    let mut count = |number, line: &str| {
        let added = items.add(line.matches(is_mark).count().max(line.len().min(1)));
        added.map_err(|cause| RecordError { line: number, cause })
    };
    while let Some((number, line)) =
        lines.next_if(|line| !matches!(KifLine::of(line.1), KifLine::Numbered(..) | KifLine::Marked))
    {
        count(number, line)?;
        header
            .add(line)
            .ok_or_else(|| RecordError { line: number, cause: format!("unreadable line {}", quote(line)) })?;
    }
    let first = lines.peek().map(|&(number, line)| (number, KifLine::of(line), line));
    if first.is_none() && !header.has_heading && !header.position.is_drawn() && header.position.handicap.is_none() {
        return Ok(None);
    }
    if let Some((.., line)) = first.filter(|_| header.position.is_drawn() && header.position.mover.is_none()) {
        header.position.mover = Side::BOTH.into_iter().find(|&side| take(&mut { line }, MARKS[side]));
    }
    let start = header.position.finish().map_err(|cause| RecordError { line: header.position_line, cause })?;
    // Only a game that starts from a drawn board may be numbered from the middle.
    let first_number = match first {
        Some((_, KifLine::Numbered(Some(number), _), _)) if header.position.is_drawn() => number,
        _ => 1,
    };
    let mut body = Body {
        line: 0,
        current: KifBranch::new(first_number, LineBuilder::new(&start, None)),
        parents: Vec::new(),
        winner: None,
        stray: None,
        earlier_plies: header.position.plies as usize,
        warnings: Vec::new(),
    };
    body.current.play.line.comments = header.comments.into();
    for (number, line) in lines {
        body.line = number;
        count(number, line)?;
        body.add(line)?;
    }
    while body.close_branch() {}
    body.current.play.check()?;
    let play = body.current.play;
    let result = play.result().or(body.winner.map(|side| Outcome::Win.relative_to(side)));
    Ok(Some(Record { tags: header.tags, result, main: play.line, warnings: body.warnings, ..Record::new(start) }))
}

/// What comes before the first move.
#[derive(Default)]
struct Header {
    tags: Tags,
    comments: Vec<String>,
    position: KifPosition,
    has_heading: bool,
    lines: usize,
    /// The last line that said something of the position.
    position_line: usize,
}

impl Header {
    fn add(&mut self, line: &str) -> Option<()> {
        self.lines += 1;
        let mut rest = line;
        match (KifLine::of(line), take_side(&mut rest)) {
            (KifLine::Comment(text), _) => self.comments.push(text.to_owned()),
            (KifLine::Heading, _) => self.has_heading = true,
            (KifLine::Rank(cells), _) => self.position_mut().add_rank(cells)?,
            (KifLine::Tag("手合割", name), _) => self.position_mut().handicap = Some(name.to_owned()),
            (KifLine::Tag("手数", count), _) if line.contains('＝') => {
                self.position.plies = take_number(count).and_then(|count| u32::try_from(count.0).ok())?;
            }
            (KifLine::Tag(_, hand), Some(side)) if take(&mut rest, &["の持駒", "の持ち駒"]) => {
                self.position_mut().add_hand(side, hand)?;
            }
            (KifLine::Tag(name, value), side) if !value.is_empty() => {
                let player = side.filter(|&side| SIDES[side].contains(&name)).map(|side| Shogi::PLAYER_TAGS[side]);
                self.tags
                    .push(player.or(TAGS.iter().find(|tag| tag.1 == name).map(|tag| tag.0)).unwrap_or(name), value);
            }
            (KifLine::Other, Some(side)) if rest == "番" => self.position_mut().mover = Some(side),
            (KifLine::Other, _) if self.has_heading || has_origin(line) && line.starts_with(char::is_numeric) => {
                return None;
            }
            _ => {}
        }
        Some(())
    }

    fn position_mut(&mut self) -> &mut KifPosition {
        self.position_line = self.lines - 1;
        &mut self.position
    }
}

fn take_side(text: &mut &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| take(text, SIDES[side]))
}

struct KifBranch {
    /// The number that the file gives its first step.
    first_number: usize,
    play: LineBuilder,
    /// The lines of a variation, which become a comment if it has an error.
    text: String,
    error: Option<RecordError>,
}

impl KifBranch {
    fn new(first_number: usize, play: LineBuilder) -> Self {
        Self { first_number, play, text: String::new(), error: None }
    }

    fn next_number(&self) -> usize {
        self.first_number.saturating_add(self.play.line.steps.len())
    }
}

/// The moves. A variation belongs to the latest line that has a step of its number, other than as its first.
struct Body {
    line: usize,
    current: KifBranch,
    parents: Vec<KifBranch>,
    /// Who the summary of the main line says has won.
    winner: Option<Side>,
    /// How many plies came before the first position.
    earlier_plies: usize,
    /// A line that is an error if the line of play goes on after it, and otherwise the title of the next game.
    stray: Option<RecordError>,
    warnings: Vec<RecordError>,
}

impl Body {
    fn error(&self, cause: impl Into<String>) -> RecordError {
        RecordError { line: self.line, cause: cause.into() }
    }

    fn warn(&mut self, warning: RecordError) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    fn add(&mut self, line: &str) -> Result<(), RecordError> {
        match KifLine::of(line) {
            KifLine::Tag("変化", number) => self.open_branch(number)?,
            KifLine::Nothing => return Ok(()),
            kind if self.parents.is_empty() => return self.read(kind, line),
            kind if self.current.error.is_none() => self.current.error = self.read(kind, line).err(),
            _ => {}
        }
        self.current.text.extend([line, "\n"]);
        Ok(())
    }

    fn read(&mut self, kind: KifLine, line: &str) -> Result<(), RecordError> {
        match kind {
            KifLine::Comment(text) => self.current.play.line.comment(text),
            KifLine::Numbered(number, rest) => self.numbered(number, rest)?,
            KifLine::Marked => marked_steps(line).try_for_each(|step| self.step(step))?,
            KifLine::Summary(rest) => self.summary(rest)?,
            KifLine::Other | KifLine::Tag(..) => {
                let error = self.error(format!("unreadable line {}", quote(line)));
                if resembles_step(line) && self.current.play.end().is_none() {
                    return Err(error);
                }
                self.stray.get_or_insert(error);
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads `７六歩(77)   ( 0:16/00:00:16)+`.
    fn numbered(&mut self, number: Option<usize>, rest: &str) -> Result<(), RecordError> {
        let expected = self.current.next_number();
        let number = number.unwrap_or(expected);
        self.expect_no_gap(number)?;
        if number < expected && self.current.play.end().is_none() {
            self.warn(self.error(format!("move {expected} is numbered {number}")));
        }
        let (step, time) = split_time(rest);
        self.step(step)?;
        let spent = time.split(['/', ')']).next().unwrap_or_default();
        let add = |sum: u64, part: &str| sum.checked_mul(60)?.checked_add(part.trim().parse().ok()?);
        spent.split(':').try_fold(0, add).into_iter().for_each(|sum| self.current.play.time(Duration::from_secs(sum)));
        Ok(())
    }

    fn expect_no_gap(&self, number: usize) -> Result<(), RecordError> {
        let expected = self.current.next_number();
        if number > expected && self.current.play.check().is_ok() {
            return Err(self.error(format!("move {expected} is missing")));
        }
        Ok(())
    }

    fn step(&mut self, text: &str) -> Result<(), RecordError> {
        self.stray.take().map_or(Ok(()), Err)?;
        let play = &mut self.current.play;
        let word = text.trim_start_matches(is_mark);
        let action = match ENDS.into_iter().find(|end| end.0 == word) {
            Some((_, end)) => Ok(Action::End(end)),
            None if word == PASS => Ok(Action::Pass),
            None => japanese::read(&play.position, text, play.last_target).map(Action::Move),
        };
        play.push(action, text, self.line)
    }

    /// Reads `64手で後手の勝ち`, which in KI2 is all that tells the end.
    fn summary(&mut self, text: &str) -> Result<(), RecordError> {
        if let Some((count, _)) = take_number(text.trim_start()).filter(|_| self.current.play.end().is_none()) {
            // Some programs count the end as a move, and some count the moves before a drawn board.
            self.expect_no_gap(count.saturating_sub(self.earlier_plies))?;
        }
        let mover = self.current.play.position.mover;
        let named = Side::BOTH.into_iter().find(|&side| SIDES[side].iter().any(|name| text.contains(name)));
        let winner = named.map(|side| if text.ends_with('敗') || text.ends_with("負け") { !side } else { side });
        let for_mover = |win, loss| if winner == Some(mover) { win } else { loss };
        let end = match ENDS.into_iter().find(|end| text.contains(end.0)).map(|end| end.1) {
            _ if text.contains("反則") && winner.is_some() => Some(for_mover(End::OpponentsFoul, End::OwnFoul)),
            _ if text.contains("不戦") && winner.is_some() => Some(for_mover(End::OpponentsDefault, End::OwnDefault)),
            None if winner == Some(!mover) && text.ends_with("勝ち") => Some(End::Resignation),
            end => end,
        };
        if self.parents.is_empty() {
            self.winner = winner.filter(|_| end.is_none() && text.ends_with("勝ち"));
        }
        end.map_or(Ok(()), |end| self.current.play.push(Ok(Action::End(end)), text, self.line))
    }

    /// The variations of one that has an error stay in its text.
    fn open_branch(&mut self, text: &str) -> Result<(), RecordError> {
        let number = take_number(text).map_or(usize::MAX, |(number, _)| number);
        while self.current.first_number >= number && self.close_branch() {}
        if let Err(error) = self.current.play.check() {
            if self.parents.is_empty() {
                return Err(error);
            }
            self.current.error.get_or_insert(error);
        }
        if self.current.error.is_some() {
            return Ok(());
        }
        if self.parents.len() >= MAX_NESTING {
            return Err(self.error(format!("variations lie more than {MAX_NESTING} deep")));
        }
        // A line that merely stops needs a step there for the variation to replace.
        if number == self.current.next_number() {
            self.current.play.push(Ok(Action::End(End::Interruption)), text, self.line)?;
        }
        let play = number.checked_sub(self.current.first_number).and_then(|index| self.current.play.branch(index));
        let error = play.is_none().then(|| self.error(format!("no line has a move {} to vary", quote(text))));
        let play = play.unwrap_or_else(|| LineBuilder::new(&self.current.play.position, None));
        self.stray = None;
        self.parents.push(std::mem::replace(&mut self.current, KifBranch { error, ..KifBranch::new(number, play) }));
        Ok(())
    }

    /// Hands the current line to its parent, and tells whether it had one.
    fn close_branch(&mut self) -> bool {
        let Some(parent) = self.parents.pop() else { return false };
        let KifBranch { first_number, mut play, text, error } = std::mem::replace(&mut self.current, parent);
        let (index, line) = (first_number.wrapping_sub(self.current.first_number), &mut self.current.play.line);
        if let Some(RecordError { line: number, cause }) = error.or(play.check().err()) {
            let comments = line.steps.get_mut(index).map_or(&mut line.comments, |step| &mut step.comments);
            comments.extend(text.lines().map(str::to_owned));
            self.warn(RecordError { line: number, cause: format!("a variation is kept as a comment: {cause}") });
        } else if !play.line.steps.is_empty() {
            play.line.steps.shrink_to_fit();
            line.steps[index].variations.push(play.line);
        }
        true
    }
}

/// Whether a line that cannot be read was meant for a step, and so is no title.
fn resembles_step(line: &str) -> bool {
    line.starts_with(|c: char| c.is_numeric() || is_mark(c))
        || has_origin(line)
        || line.char_indices().any(|(at, c)| (at == 0 || c != '同') && japanese::begins_a_move(&line[at..]))
}

fn is_mark(c: char) -> bool {
    MARKS.iter().flat_map(|marks| marks.iter()).any(|mark| mark.starts_with(c))
}

/// The moves of a line of KI2, each from its mark on.
fn marked_steps(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = line.char_indices().skip(1).find(|&(_, c)| is_mark(c)).map_or(line.len(), |(at, _)| at);
        let (step, rest) = line.split_at(end);
        line = rest;
        Some(step.trim_end()).filter(|step| !step.is_empty())
    })
}
