//! A line of play as it is read, step by step.

use std::time::Duration;

use crate::game::Outcome;
use crate::record::{Action, End, MoveError, RecordError, Recorded, Step, Variation, quote};
use crate::shogi::{Move, Shogi, Square};

pub(super) struct LineBuilder {
    pub line: Variation<Shogi>,
    /// The position before each step, and the square that the move before it went to.
    past: Vec<(Shogi, Option<Square>)>,
    pub position: Shogi,
    pub last_target: Option<Square>,
    /// An illegal move, which is no error if the record goes on to call it a foul.
    foul: Option<(String, RecordError)>,
}

impl LineBuilder {
    pub fn new(&position: &Shogi, last_target: Option<Square>) -> Self {
        Self { line: Variation::default(), past: Vec::new(), position, last_target, foul: None }
    }

    /// A new line in place of the step with this index.
    pub fn branch(&self, index: usize) -> Option<Self> {
        self.past.get(index).map(|(position, last_target)| Self::new(position, *last_target))
    }

    pub fn end(&self) -> Option<End> {
        if let Action::End(end) = self.line.steps.last()?.action { Some(end) } else { None }
    }

    /// Sente's result, as the end gives it.
    pub fn result(&self) -> Option<Outcome> {
        Some(self.end()?.outcome()?.relative_to(self.position.mover))
    }

    /// Adds the step that `text` on line `line` was read as.
    pub fn push(
        &mut self,
        action: Result<Action<Move>, MoveError>,
        text: &str,
        line: usize,
    ) -> Result<(), RecordError> {
        let located = |error| RecordError {
            line,
            cause: format!("{error} {} at move {}", quote(text), self.position.move_number),
        };
        let action = match (action, self.foul.take()) {
            (Ok(Action::End(End::OwnFoul | End::OpponentsFoul)), Some((text, _))) => {
                self.line.comment(format!("反則手：{text}"));
                Action::End(End::OwnFoul)
            }
            (_, Some((_, located))) => return Err(located),
            (Ok(Action::End(_)), _) if self.end().is_some() => return Ok(()),
            _ if self.end().is_some() => {
                return Err(RecordError { line, cause: format!("{} follows the end", quote(text)) });
            }
            (Ok(Action::Pass), _) if self.position.passed().is_none() => return Err(located(MoveError::Illegal)),
            (Ok(action), _) => action,
            (Err(MoveError::Illegal), _) => {
                self.foul = Some((text.to_owned(), located(MoveError::Illegal)));
                return Ok(());
            }
            (Err(error), _) => return Err(located(error)),
        };
        self.line.ensure_room().map_err(|cause| RecordError { line, cause })?;
        self.past.push((self.position, self.last_target));
        (self.position, self.last_target) = (self.position.after(action), action.into_move().map(Move::to));
        self.line.steps.push(Step::new(action));
        Ok(())
    }

    /// Notes how long the last step took.
    pub fn time(&mut self, time: Duration) {
        if let Some(step) = self.line.steps.last_mut().filter(|_| self.foul.is_none()) {
            step.time = Some(time);
        }
    }

    /// Fails if the last move was illegal and has not been called a foul.
    pub fn check(&self) -> Result<(), RecordError> {
        self.foul.as_ref().map_or(Ok(()), |(_, located)| Err(located.clone()))
    }
}
