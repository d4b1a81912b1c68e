//! Checking the move numbers of a line of play, which show where moves have been left out.

use std::cmp::Ordering;

use super::{Portable, TextError};
use crate::game::Side;

/// A move number as it was written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub offset: usize,
    pub number: u32,
    /// Whether an ellipsis gives the move to the second player.
    pub is_seconds: bool,
}

#[derive(Debug)]
pub(super) struct MoveNumbers {
    /// How far the written numbers are ahead of the position's own. Problems and variations may count from anywhere.
    lead: Option<i64>,
    /// A number that was too high: a gap, unless the next one shows it to be a misprint.
    pub gap: Option<TextError>,
    has_run_back: bool,
}

impl MoveNumbers {
    pub fn new(starts_game: bool) -> Self {
        Self { lead: starts_game.then_some(0), gap: None, has_run_back: false }
    }

    /// Checks the label of the move to be played in `position`, and returns what to warn of.
    pub fn check<G: Portable>(&mut self, label: Label, position: &G) -> Result<Option<TextError>, TextError> {
        let (Label { offset, number, is_seconds }, own) = (label, i64::from(position.move_number()));
        let expected = own + *self.lead.get_or_insert(i64::from(number) - own);
        let error = |cause| TextError { offset, cause };
        let misprint = |gap: TextError| TextError { cause: "a move number is too high".to_owned(), ..gap };
        let missing = match (i64::from(number).cmp(&expected), self.gap.take(), position.mover()) {
            (Ordering::Equal, None, Side::First) if is_seconds => format!("White's move {number} is missing"),
            (Ordering::Equal, gap, _) => return Ok(gap.map(misprint)),
            (_, Some(gap), _) => return Err(gap),
            (Ordering::Greater, None, Side::First) => format!("move {expected} is missing before move {number}"),
            (Ordering::Greater, None, Side::Second) => format!("Black's move is missing before move {number}"),
            (Ordering::Less, None, _) => {
                let is_first = !std::mem::replace(&mut self.has_run_back, true);
                return Ok(is_first.then(|| error(format!("move {expected} is numbered {number}"))));
            }
        };
        self.gap = Some(error(missing));
        Ok(None)
    }
}
