//! The game on the console's board, with its record, behind one object that speaks text.

use super::clock_comments::{self, MoveTimes};
use super::prose::Prose;
use crate::engine::GameKind;
use crate::game::{Arbiter, Ending, Line, Notation, Outcome, Reason, SetupError, Side};
use crate::options::{FromOptions, Options};
use crate::record::{Action, End, Format, MoveError, Output, Record, Recorded, Step, Tags};
use crate::search::Tactics;
use crate::study::{Draw, Grid, GridLayout, Gridded};

/// A game that the console can play.
pub trait Playable: Recorded + Tactics + Draw + Gridded {}

impl<G: Recorded + Tactics + Draw + Gridded> Playable for G {}

/// The ways to write one move.
#[derive(Clone, Debug)]
pub struct MoveNotations {
    /// What books print before it.
    pub label: String,
    pub human: String,
    pub native: String,
    /// Only where all legal moves are listed.
    pub other: Option<String>,
}

impl MoveNotations {
    /// Whether it shares its number with the move before.
    pub fn is_reply(&self) -> bool {
        self.label.ends_with("...")
    }
}

/// The number in the label of a move.
pub fn number_of(label: &str) -> Option<u32> {
    label.split('.').next()?.parse().ok()
}

/// How a game has ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameResult {
    /// For the first player.
    pub result: Outcome,
    pub cause: Option<String>,
}

/// A [`TypedRecord`] of whichever game. Moves are named in the notation of its protocol.
pub trait GameRecord {
    fn duplicate(&self) -> Box<dyn GameRecord>;
    fn kind(&self) -> GameKind;
    fn layout(&self) -> &'static GridLayout;
    /// What the sides are called.
    fn players(&self) -> [&'static str; 2];
    fn game(&self) -> &dyn Arbiter;
    /// Plays on under the rules of `options`.
    fn follow(&mut self, options: &Options);

    /// The position, and the one before it.
    fn grids(&self) -> (Grid, Option<Grid>);
    /// The label of the coming move.
    fn label(&self) -> String;
    fn is_in_check(&self) -> bool;
    /// Whether the mover has something to see to first, such as a check or a capture.
    fn is_forced(&self) -> bool;
    fn legal_moves(&self) -> Vec<MoveNotations>;
    /// The moves so far.
    fn past(&self) -> Vec<MoveNotations>;
    fn timings(&self) -> Vec<(Side, MoveTimes)>;
    /// Moves that follow one another from the present position, as far as they are legal.
    fn spell(&self, moves: &[String]) -> Vec<MoveNotations>;
    /// The move that `text` names in full, for `side` if it were that side's turn.
    fn read_move(&self, text: &str, side: Side) -> Result<String, MoveError>;

    fn play(&mut self, mv: &str, timing: MoveTimes) -> Result<(), SetupError>;
    /// Takes back a move, and any end that followed it, and tells whether there was one.
    fn undo(&mut self) -> bool;
    /// Plays the last move that was taken back, and tells whether there was one.
    fn redo(&mut self) -> bool;
    /// Ends the game by the mover's word.
    fn end(&mut self, end: End);
    /// Drops the end and the result that the record has after its moves, and tells whether there were any.
    fn reopen(&mut self) -> bool;
    fn result(&self) -> Option<GameResult>;
    fn forget_times(&mut self);

    fn tags(&self) -> &Tags;
    fn set_tag(&mut self, name: &str, value: Option<&str>);
    /// The tags that name the players.
    fn player_tags(&self) -> [&'static str; 2];
    /// The record as a file with this extension holds it, in the format that `format` names or is the extension of.
    fn write(&self, format: &str, extension: &str, prose: &Prose) -> Option<Vec<u8>>;
}

#[derive(Clone, Debug)]
pub struct TypedRecord<G: Recorded> {
    /// With all the tags, comments and variations that it came with. Its main line is `line`, and perhaps an end.
    record: Record<G>,
    line: Line<G>,
    /// What was taken back, last first, each with the result that the record had then.
    undone: Vec<(Step<G>, Option<Outcome>)>,
}

impl<G: Playable> TypedRecord<G> {
    pub fn blank(start: G, rules: G::Rules) -> Self {
        Self { record: Record { rules, ..Record::new(start) }, line: Line::new(start, rules), undone: Vec::new() }
    }

    /// There is none if the main line has a pass, as no game can go on from there.
    pub fn new(mut record: Record<G>) -> Option<Self> {
        let mut line = Line::new(record.start, record.rules);
        record.moves().for_each(|(_, mv)| line.play(mv));
        record.main.steps.iter_mut().for_each(|step| step.time = clock_comments::spent(&step.comments).or(step.time));
        let has_pass = record.main.steps.iter().any(|step| step.action == Action::Pass);
        (!has_pass).then(|| Self { record, line, undone: Vec::new() })
    }

    fn spelling(&self, position: &G, mv: G::Move) -> MoveNotations {
        let native = position.write_move(mv, Notation::Native, self.line.rules());
        MoveNotations { label: position.move_label(), human: position.write_human(mv), native, other: None }
    }

    /// Moves that follow one another after the move `last`, each with the position that it is played in.
    fn spell_line(&self, last: Option<G::Move>, moves: impl Iterator<Item = (G, G::Move)>) -> Vec<MoveNotations> {
        let spell = |last: &mut Option<G::Move>, (position, mv): (G, G::Move)| {
            let notations = self.spelling(&position, mv);
            let short = last.replace(mv).and_then(|last| G::abbreviate(&notations.human, mv, last));
            Some(MoveNotations { human: short.unwrap_or(notations.human), ..notations })
        };
        moves.scan(last, spell).collect()
    }

    /// How the rules end the game. A declaration is the mover's to make.
    fn ending(&self) -> Option<Ending> {
        self.line.ending().filter(|ending| ending.reason != Reason::Declaration)
    }

    fn stated_end(&self) -> Option<End> {
        if let Action::End(end) = self.record.main.steps.last()?.action { Some(end) } else { None }
    }

    /// The record, with the end that the rules give it.
    fn completed(&self) -> Record<G> {
        let mut record = self.record.clone();
        if let Some(Ending { outcome, reason }) = self.ending().filter(|_| record.result.is_none()) {
            let end = match (outcome, reason) {
                (Outcome::Draw, Reason::Repetition) => End::Repetition,
                (Outcome::Draw, Reason::MoveLimit) => End::MoveLimit,
                (Outcome::Draw, _) => End::Draw,
                (Outcome::Loss, Reason::PerpetualCheck) => End::OwnFoul,
                (Outcome::Loss, _) => End::Mate,
                (Outcome::Win, _) => End::OpponentsFoul,
            };
            record.main.steps.extend(self.stated_end().is_none().then(|| Step::new(Action::End(end))));
            record.result = Some(outcome.relative_to(self.line.mover()));
        }
        record
    }
}

impl<G: Playable> GameRecord for TypedRecord<G> {
    fn duplicate(&self) -> Box<dyn GameRecord> {
        Box::new(self.clone())
    }

    fn kind(&self) -> GameKind {
        GameKind::named(G::NAME).unwrap_or_default()
    }

    fn layout(&self) -> &'static GridLayout {
        G::LAYOUT
    }

    fn players(&self) -> [&'static str; 2] {
        G::PLAYERS
    }

    fn game(&self) -> &dyn Arbiter {
        &self.line
    }

    fn follow(&mut self, options: &Options) {
        self.line = Line::new(self.record.start, G::Rules::from_options(options));
        self.record.moves().for_each(|(_, mv)| self.line.play(mv));
    }

    fn grids(&self) -> (Grid, Option<Grid>) {
        (self.line.position().sketch(), self.line.past().last().map(|(before, _)| before.sketch()))
    }

    fn label(&self) -> String {
        self.line.position().move_label()
    }

    fn is_in_check(&self) -> bool {
        self.line.position().in_check()
    }

    fn is_forced(&self) -> bool {
        self.line.position().is_forced()
    }

    fn legal_moves(&self) -> Vec<MoveNotations> {
        let position = self.line.position();
        let spell = |mv| MoveNotations { other: position.other_spelling(mv), ..self.spelling(position, mv) };
        position.legal_moves().into_iter().map(spell).collect()
    }

    fn past(&self) -> Vec<MoveNotations> {
        self.spell_line(None, self.line.past().iter().copied())
    }

    fn timings(&self) -> Vec<(Side, MoveTimes)> {
        let timing = |step: &Step<G>| MoveTimes { spent: step.time, left: clock_comments::left(&step.comments) };
        self.line.past().iter().zip(&self.record.main.steps).map(|(it, step)| (it.0.mover(), timing(step))).collect()
    }

    fn spell(&self, moves: &[String]) -> Vec<MoveNotations> {
        self.spell_line(self.line.past().last().map(|&(_, last)| last), self.line.position().read_line(moves))
    }

    fn read_move(&self, text: &str, side: Side) -> Result<String, MoveError> {
        let position = self.line.position();
        let position =
            if side == position.mover() { *position } else { position.passed().ok_or(MoveError::Illegal)? };
        let text = self.line.past().last().map_or_else(|| text.to_owned(), |&(_, last)| G::spell_out(text, last));
        Ok(self.spelling(&position, position.read_human(&text)?).native)
    }

    fn play(&mut self, mv: &str, timing: MoveTimes) -> Result<(), SetupError> {
        self.line.play_text(mv)?;
        self.reopen();
        self.undone.clear();
        let comments = timing.left.map(clock_comments::write_left).into_iter().collect();
        let step = |&(_, mv): &_| Step { time: timing.spent, comments, ..Step::new(Action::Move(mv)) };
        self.record.main.steps.extend(self.line.past().last().map(step));
        Ok(())
    }

    fn undo(&mut self) -> bool {
        if self.line.undo().is_none() {
            return false;
        }
        let (steps, result) = (self.record.main.steps.drain(self.line.plies()..), self.record.result.take());
        self.undone.extend(steps.rev().map(|step| (step, result)));
        true
    }

    fn redo(&mut self) -> bool {
        let Some((step, result)) = self.undone.pop() else { return false };
        step.action.into_move().into_iter().for_each(|mv| self.line.play(mv));
        let end = self.undone.pop_if(|(step, _)| step.action.into_move().is_none()).map(|(end, _)| end);
        self.record.main.steps.extend(std::iter::once(step).chain(end));
        self.record.result = result;
        true
    }

    fn end(&mut self, end: End) {
        self.reopen();
        self.undone.clear();
        self.record.main.steps.push(Step::new(Action::End(end)));
        self.record.result = end.outcome().map(|outcome| outcome.relative_to(self.line.mover()));
    }

    fn reopen(&mut self) -> bool {
        self.record.main.steps.pop_if(|step| step.action.into_move().is_none());
        self.record.result.take().is_some()
    }

    fn result(&self) -> Option<GameResult> {
        if let Some(Ending { outcome, reason }) = self.ending() {
            return Some(GameResult {
                result: outcome.relative_to(self.line.mover()),
                cause: Some(reason.to_string()),
            });
        }
        let cause = match self.stated_end() {
            Some(End::Resignation) => Some("resignation"),
            Some(End::Declaration) => Some("declaration"),
            Some(End::Draw) => Some("agreement"),
            _ => None,
        };
        Some(GameResult { result: self.record.result?, cause: cause.map(str::to_owned) })
    }

    fn forget_times(&mut self) {
        self.record.main.steps.iter_mut().for_each(clock_comments::remove);
    }

    fn tags(&self) -> &Tags {
        &self.record.tags
    }

    fn set_tag(&mut self, name: &str, value: Option<&str>) {
        if self.record.tags.get(name) != value {
            self.record.tags.take(name);
            value.into_iter().for_each(|value| self.record.tags.push(name, value));
        }
    }

    fn player_tags(&self) -> [&'static str; 2] {
        G::PLAYER_TAGS
    }

    fn write(&self, format: &str, extension: &str, prose: &Prose) -> Option<Vec<u8>> {
        let format = Format::<G>::named(format).or_else(|| Format::with_extension(format))?;
        let (text, mut bytes) = (prose.around(&clock_comments::write(format, self.completed())), Vec::new());
        let mut output = Output::new(&mut bytes, extension);
        output.push(&format.writer, &text).ok()?;
        // UTF-8 keeps the characters that Shift_JIS lacks.
        Some(if output.unencodable > 0 { text.into_bytes() } else { bytes })
    }
}
