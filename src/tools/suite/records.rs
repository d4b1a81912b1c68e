//! Results as game records: each position, with the line that was found.

use std::io::{self, Write};

use super::{Attempt, Problem};
use crate::engine::{GameKind, with_game};
use crate::game::Outcome;
use crate::record::{Action, End, Format, Output, Record, Recorded, Step, Variation};

/// The game whose records have this extension.
pub fn game_of_extension(extension: &str) -> Option<GameKind> {
    GameKind::ALL.into_iter().find(|&game| with_game!(game, G => format::<G>(extension).is_some()))
}

/// A file of one position a line is a suite, and not a record.
fn format<G: Recorded>(extension: &str) -> Option<&'static Format<G>> {
    Format::with_extension(extension).filter(|format| format.writer.has_comments)
}

/// Writes a record for each problem of the game that `extension` is for.
pub fn write_records(finished: &[(Problem, Attempt)], extension: &str, stream: &mut dyn Write) -> io::Result<()> {
    let mut output = Output::new(stream, extension);
    finished.iter().try_for_each(|(problem, attempt)| {
        with_game!(problem.entry.game, G => format::<G>(extension).map_or(Ok(()), |Format { writer, .. }| {
            output.push(writer, &(writer.write)(&record::<G>(problem, attempt)))
        }))
    })
}

fn record<G: Recorded>(problem: &Problem, attempt: &Attempt) -> Record<G> {
    let mut record = Record::new(problem.entry.board::<G>());
    record.tags.push("Event", &problem.entry.id);
    record.main = variation(&record.start, attempt.last.as_ref().map_or(&[], |last| &last.moves));
    record.main.comments.extend(attempt.note.clone());
    if let Some(composition) = &attempt.composer {
        record.main.comments.extend(composition.remarks.iter().cloned());
        let positions: Vec<G> = record.moves().map(|(position, _)| position).collect();
        for other in &composition.other_solutions {
            let mut line = variation(&positions[other.ply - 1], &other.pv);
            line.steps.iter_mut().take(1).for_each(|first| first.comments.push(other.kind.clone()));
            record.main.steps[other.ply - 1].variations.push(line);
        }
    }
    let mate_plies = attempt.last.as_ref().and_then(|last| last.score.mate_plies());
    if mate_plies.is_some_and(|plies| plies.unsigned_abs() as usize == record.main.steps.len()) {
        let loser = record.last_position().mover();
        record.main.steps.push(Step::new(Action::End(End::Mate)));
        record.result = Some(Outcome::Loss.relative_to(loser));
    }
    record
}

fn variation<G: Recorded>(start: &G, moves: &[String]) -> Variation<G> {
    let steps = start.read_line(moves).map(|(_, mv)| Step::new(Action::Move(mv))).collect();
    Variation { steps, ..Variation::default() }
}
