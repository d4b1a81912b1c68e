//! A match game as a record.

use std::time::Duration;

use chrono::DateTime;

use super::game::{PlayedGame, PlayedMove, Termination};
use crate::game::{Line, Reason, Score, Side};
use crate::record::{Action, End, Record, Recorded, Step};

/// The game that followed `opening`. The first of `names` is that of the player who moved first after it.
pub fn of_game<G: Recorded>(mut line: Line<G>, played: &PlayedGame, round: usize, names: [&str; 2]) -> Record<G> {
    let start = line.past().first().map_or(*line.position(), |&(position, _)| position);
    let mut record = Record { rules: *line.rules(), ..Record::new(start) };
    for side in Side::BOTH {
        record.tags.push(G::PLAYER_TAGS[side], names[usize::from(side != line.position().mover())]);
    }
    let date = played.ended.and_then(|seconds| DateTime::from_timestamp(i64::try_from(seconds).ok()?, 0));
    date.into_iter().for_each(|date| record.tags.push("Date", date.format("%Y.%m.%d").to_string()));
    record.tags.push("Round", round.to_string());
    record.tags.push("Termination", termination_tag(&played.finish));
    record.main.steps.extend(line.past().iter().map(|&(_, mv)| Step::new(Action::Move(mv))));
    for turn in &played.turns {
        let Some(mv) = line.position().read_move(&turn.mv) else { break };
        let lead = turn.score.map(|score| line.position().mover().pick(Score(score), -Score(score)));
        let comments = [thinking_comment(turn)].into_iter().chain(lead.map(G::write_score)).collect();
        let time = Some(Duration::from_millis(turn.ms));
        record.main.steps.push(Step { time, comments, ..Step::new(Action::Move(mv)) });
        line.play(mv);
    }
    record.main.comment(played.finish.to_string());
    record.main.steps.extend(end(&line, &played.finish).map(|end| Step::new(Action::End(end))));
    record.result = Some(played.outcome.relative_to(line.position().mover()));
    record
}

/// `+0.31/12 0.254s`, with the mover's score, as Cute Chess and fastchess write it and their users' scripts read it.
fn thinking_comment(turn: &PlayedMove) -> String {
    let score = turn.score.map(Score).map(|score| match score.mate_plies() {
        Some(plies) => format!("{}M{}", if plies > 0 { '+' } else { '-' }, plies.abs()),
        None => format!("{:+.2}", score.pawns()),
    });
    let search = score.zip(turn.depth).map(|(score, depth)| format!("{score}/{depth} ")).unwrap_or_default();
    format!("{search}{:.3}s", turn.ms as f64 / 1000.0)
}

/// In the words of the PGN standard.
fn termination_tag(finish: &Termination) -> &'static str {
    match finish {
        Termination::Rule(_) | Termination::Resignation => "normal",
        Termination::Adjudication => "adjudication",
        Termination::TimeLoss => "time forfeit",
        Termination::IllegalMove(_) => "rules infraction",
        Termination::Crash => "abandoned",
    }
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
