//! Times in the comments of a record: `[%emt 0:00:03.2]` for what a move took, and `[%clk 0:04:56.8]` for the clock.

use std::time::Duration;

use crate::clock::duration;
use crate::game::{Game, Ply};
use crate::record::{Format, Record, Step};

const SPENT: &str = "[%emt ";
const LEFT: &str = "[%clk ";

/// What is known of the time of a move.
#[derive(Clone, Copy, Debug, Default)]
pub struct MoveTimes {
    pub spent: Option<Duration>,
    /// What the mover's clock showed after it.
    pub left: Option<Duration>,
}

fn read(comments: &[String], opening: &str) -> Option<Duration> {
    let (_, rest) = comments.iter().find_map(|comment| comment.split_once(opening))?;
    let fields = rest.split_once(']')?.0.trim().split(':');
    fields.take(3).try_fold(Duration::ZERO, |sum, field| Some(sum * 60 + duration(field)?))
}

fn stamp(opening: &str, time: Duration) -> String {
    let (seconds, fraction) = (time.as_secs(), format!(".{:03}", time.subsec_millis()));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{opening}{}:{:02}:{:02}{fraction}]", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

pub fn spent(comments: &[String]) -> Option<Duration> {
    read(comments, SPENT)
}

pub fn left(comments: &[String]) -> Option<Duration> {
    read(comments, LEFT)
}

pub fn write_left(time: Duration) -> String {
    stamp(LEFT, time)
}

/// Takes the times off a step, and leaves whatever else its comments say.
pub fn remove<G: Game>(step: &mut Step<G>) {
    step.time = None;
    for comment in &mut step.comments {
        for opening in [SPENT, LEFT] {
            if let Some((before, (_, after))) =
                comment.split_once(opening).and_then(|(before, rest)| Some((before, rest.split_once(']')?)))
            {
                *comment = String::from([before, after].concat().trim());
            }
        }
    }
    step.comments.retain(|comment| !comment.is_empty());
}

/// Writes a record. The times that the format would lose or round go into comments.
pub fn write<G: Game>(format: &Format<G>, mut record: Record<G>) -> String {
    let reread = (format.read)(&(format.writer.write)(&record), Ply::MAX).ok().flatten();
    for (step, kept) in record.main.steps.iter_mut().zip(reread.map(|it| it.main.steps).unwrap_or_default()) {
        let is_lost = |time: &Duration| {
            spent(&kept.comments).or(kept.time).is_none_or(|kept| kept.abs_diff(*time) >= Duration::from_millis(1))
        };
        if let Some(stamp) = step.time.filter(is_lost).map(|time| stamp(SPENT, time)) {
            match step.comments.iter_mut().find(|comment| comment.starts_with(LEFT)) {
                Some(comment) => comment.extend([" ", &stamp]),
                None => step.comments.push(stamp),
            }
        }
    }
    (format.writer.write)(&record)
}
