//! The clocks beside the board.

use std::time::Duration;

use crate::record::{Record, Recorded, Step};
use crate::tools::annotate::Language;

/// For each step of the main line, the time that its mover has left or, if the record does not say, has used.
pub(super) fn clocks<G: Recorded>(record: &Record<G>, language: Language) -> Vec<Option<String>> {
    let mut used = [Duration::ZERO; 2];
    let clock = |(position, step): (G, &Step<G>)| {
        let (used, spent) = (&mut used[position.mover()], step.time.or_else(|| command(step, "[%emt ")));
        *used = used.saturating_add(spent.unwrap_or_default());
        command(step, "[%clk ").map(write).or_else(|| (!used.is_zero()).then(|| language.say("used", &[&write(*used)])))
    };
    record.main.walk(record.start).map(clock).collect()
}

/// The time in a command such as `[%clk 0:04:56.8]`.
fn command<G: Recorded>(step: &Step<G>, opening: &str) -> Option<Duration> {
    let (_, rest) = step.all_comments().find_map(|comment| comment.split_once(opening))?;
    let mut fields = rest.split_once(']')?.0.trim().split(':');
    Duration::try_from_secs_f64(fields.try_fold(0.0, |sum, field| Some(sum * 60.0 + field.parse::<f64>().ok()?))?).ok()
}

fn write(time: Duration) -> String {
    match (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}
