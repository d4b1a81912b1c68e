//! A match game as a record.

use std::time::Duration;

use super::game::{PlayedGame, Termination};
use crate::game::{Line, Reason, Score, Side};
use crate::record::{Action, End, Record, Recorded, Step};

/// The game that followed `opening`. The first of `names` is that of the player who moved first after it.
pub fn of_game<G: Recorded>(mut line: Line<G>, played: &PlayedGame, names: [&str; 2]) -> Record<G> {
    let start = line.past().first().map_or(*line.position(), |&(position, _)| position);
    let mut record = Record { rules: *line.rules(), ..Record::new(start) };
    for side in Side::BOTH {
        record.tags.push(G::PLAYER_TAGS[side], names[usize::from(side != line.position().mover())]);
    }
    record.main.steps.extend(line.past().iter().map(|&(_, mv)| Step::new(Action::Move(mv))));
    for turn in &played.turns {
        let Some(mv) = line.position().read_move(&turn.mv) else { break };
        let lead = turn.score.map(|score| line.position().mover().pick(Score(score), -Score(score)));
        let (time, comments) = (Some(Duration::from_millis(turn.ms)), lead.map(G::write_score).into_iter().collect());
        record.main.steps.push(Step { time, comments, ..Step::new(Action::Move(mv)) });
        line.play(mv);
    }
    record.main.comment(played.finish.to_string());
    record.main.steps.extend(end(&line, &played.finish).map(|end| Step::new(Action::End(end))));
    record.result = Some(played.outcome.relative_to(line.position().mover()));
    record
}

fn end<G: Recorded>(line: &Line<G>, finish: &Termination) -> Option<End> {
    match finish {
        Termination::Resignation => Some(End::Resignation),
        Termination::TimeLoss => Some(End::Timeout),
        Termination::IllegalMove(_) | Termination::Crash => Some(End::OwnFoul),
        Termination::Adjudication => None,
        Termination::Rule(_) => match line.ending()?.reason {
            Reason::Checkmate => Some(End::Mate),
            Reason::Repetition => Some(End::Repetition),
            Reason::MoveLimit => Some(End::MoveLimit),
            Reason::Declaration => Some(End::Declaration),
            _ => None,
        },
    }
}
