//! Results as plain text.

use std::fmt;
use std::io::{self, Write};

use super::report::{Changes, Points, Totals};
use super::{Report, Row};
use crate::text::printable;

/// A row shows this much of the line.
const SHOWN_PLIES: usize = 8;

impl Row {
    /// The heading of the columns that a row is displayed in.
    pub fn heading() -> String {
        columns(["id", "result", "expected", "found", "score", "depth", "solved at", "line"])
    }

    pub(super) fn verdict(&self) -> &'static str {
        self.solved.map_or("", |solved| if solved { "solved" } else { "missed" })
    }

    /// In pawns, or as the length of a mate.
    pub(super) fn score(&self) -> String {
        let pawns = self.centipawns.map(|centipawns| format!("{:+.2}", f64::from(centipawns) / 100.0));
        self.mate.map(|length| format!("#{length}")).or(pawns).unwrap_or_default()
    }

    pub(super) fn solved_at(&self) -> String {
        self.solution.map(|at| format!("{:.3} s, depth {}", at.seconds, at.depth)).unwrap_or_default()
    }
}

fn columns([id, result, expected, found, score, depth, solved_at, line]: [&str; 8]) -> String {
    let (id, expected, found) = (padded(id, 24), padded(expected, 12), padded(found, 10));
    let text = format!("{id} {result:<6} {expected} {found} {score:>7} {depth:>5}  {solved_at:<18} {line}");
    text.trim_end().to_owned()
}

/// Japanese characters take two columns each.
fn padded(text: &str, columns: usize) -> String {
    let width = columns.saturating_sub(text.chars().filter(|&c| c >= '\u{3000}').count());
    format!("{text:<width$}")
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.printed_pv[..self.printed_pv.len().min(SHOWN_PLIES)].join(" ");
        let remarks = self.points.map(|points| format!("[{points}]")).into_iter().chain(self.note.clone());
        let line = remarks.chain([line]).collect::<Vec<_>>().join(" ");
        let (found, depth) = (self.printed_move.as_deref().unwrap_or("-"), self.depth.map(|depth| depth.to_string()));
        let (score, depth) = (self.score(), depth.unwrap_or_default());
        f.write_str(&columns([
            &self.id,
            self.verdict(),
            &self.expected,
            found,
            &score,
            &depth,
            &self.solved_at(),
            &line,
        ]))?;
        let Some(composition) = &self.composer else { return Ok(()) };
        let whole_line = (self.printed_pv.len() > SHOWN_PLIES).then(|| self.printed_pv.join(" "));
        whole_line.iter().chain(&composition.remarks).try_for_each(|line| write!(f, "\n    {line}"))
    }
}

impl fmt::Display for Points {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {} points", self.earned, self.possible)
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let judged = self.solved + self.unsolved;
        write!(f, "solved {} of {judged}", self.solved)?;
        if let Some(points) = self.points {
            write!(f, ", {points}")?;
        }
        if self.positions > judged {
            write!(f, ", {} analysed without a goal", self.positions - judged)?;
        }
        write!(f, ", {} nodes in {:.1} s", self.nodes, self.seconds)
    }
}

impl Report {
    /// What follows the rows. The totals are its last line.
    pub fn summary(&self) -> String {
        let mut lines = Vec::new();
        if self.suites.len() > 1 {
            lines.extend(self.suites.iter().map(|suite| format!("{}: {}", suite.file, suite.totals)));
        }
        if let Some(Changes { compared, gained, lost }) = &self.changes {
            lines.extend(
                gained.iter().map(|id| format!("gained {id}")).chain(lost.iter().map(|id| format!("lost {id}"))),
            );
            lines.push(format!("{} gained and {} lost, of {compared} in both runs", gained.len(), lost.len()));
        }
        let unfinished = if self.unfinished > 0 { format!(", {} unfinished", self.unfinished) } else { String::new() };
        lines.push(format!("{}, {}: {}, {} skipped{unfinished}", self.engine, self.limits, self.totals, self.skipped));
        lines.join("\n")
    }

    /// Writes the heading, the rows and the summary.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut write = |line: String| writeln!(out, "{}", printable(&line));
        write(Row::heading())?;
        self.results.items().try_for_each(|row| write(row?.to_string()))?;
        self.faults.iter().try_for_each(|fault| write(format!("skipped {fault}")))?;
        write(self.summary())
    }
}
