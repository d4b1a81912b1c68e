//! The results of a run, in the shape that they have in JSON.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Attempt, Composition, Goal, Problem};
use crate::files::{self, Spool};

/// The version of the JSON.
const VERSION: u32 = 1;
/// The limit on the JSON of a run that is read back.
const MOST_REPORT_BYTES: u64 = 1 << 30;

/// The result for one position. `docs/suites.md` describes the fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs, reason = "they are a file format, which the manual describes")]
pub struct Row {
    pub id: String,
    pub file: String,
    pub line: usize,
    pub position: String,
    pub expected: String,
    pub solved: Option<bool>,
    #[serde(rename = "move")]
    pub choice: Option<String>,
    pub printed_move: Option<String>,
    pub centipawns: Option<i32>,
    pub mate: Option<i32>,
    pub depth: Option<i32>,
    pub nodes: u64,
    pub seconds: f64,
    pub solution: Option<SearchPoint>,
    pub pv: Vec<String>,
    pub printed_pv: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub composer: Option<Composition>,
}

/// How far a search had come.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SearchPoint {
    pub depth: i32,
    pub nodes: u64,
    pub seconds: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Points {
    pub earned: u64,
    pub possible: u64,
}

impl Row {
    /// Describes an attempt.
    pub fn new(problem: &Problem, attempt: &Attempt) -> Self {
        let (Problem { entry, goal }, last) = (problem, attempt.last.as_ref());
        let mate = last.and_then(|last| problem.mate_length(last.score));
        let pv = last.map(|last| last.moves.clone()).unwrap_or_default();
        let earned = attempt.choice.as_ref().map_or(0, |mv| goal.points_of(mv));
        Self {
            id: entry.id.clone(),
            file: entry.place.file.to_string(),
            line: entry.place.line,
            position: entry.position.clone(),
            expected: expected(problem),
            solved: attempt.solved,
            choice: attempt.choice.clone(),
            printed_move: problem.printed(attempt.choice.as_slice()).pop(),
            centipawns: last.map(|last| last.score.0).filter(|_| mate.is_none()),
            mate,
            depth: last.map(|last| last.depth),
            nodes: last.map_or(0, |last| last.nodes),
            seconds: last.map_or(0.0, |last| seconds(last.time)),
            solution: attempt.solution.as_ref().map(|at| SearchPoint {
                depth: at.depth,
                nodes: at.nodes,
                seconds: seconds(at.time),
            }),
            printed_pv: problem.printed(&pv),
            pv,
            points: goal.most_points().map(|most| Points { earned: earned.into(), possible: most.into() }),
            note: attempt.note.clone(),
            composer: attempt.composer.clone(),
        }
    }
}

fn seconds(time: std::time::Duration) -> f64 {
    time.as_millis() as f64 / 1000.0
}

/// The goal in a few words: `Qg6`, `not Rxb2`, `#3`.
fn expected(problem: &Problem) -> String {
    let Goal { best, avoid, mate, .. } = &problem.goal;
    let list = |moves| problem.each_printed(moves).join(" ");
    let parts = [
        (!best.is_empty()).then(|| list(best)),
        mate.filter(|_| best.is_empty()).map(|length| format!("#{length}")),
        (!avoid.is_empty()).then(|| format!("not {}", list(avoid))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The sums over some rows.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Totals {
    pub positions: usize,
    pub solved: usize,
    pub unsolved: usize,
    pub nodes: u64,
    pub seconds: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
}

impl Totals {
    fn add(&mut self, row: &Row) {
        let add = |sum: Points, more: Points| Points {
            earned: sum.earned.saturating_add(more.earned),
            possible: sum.possible.saturating_add(more.possible),
        };
        self.positions += 1;
        self.solved += usize::from(row.solved == Some(true));
        self.unsolved += usize::from(row.solved == Some(false));
        self.nodes = self.nodes.saturating_add(row.nodes);
        self.seconds = ((self.seconds + row.seconds) * 1000.0).round() / 1000.0;
        self.points = self.points.into_iter().chain(row.points).reduce(add);
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Suite {
    pub file: String,
    #[serde(flatten)]
    pub totals: Totals,
}

/// What has changed since an earlier run, by `id`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Changes {
    /// How many positions both runs have.
    pub compared: usize,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

/// The results of a run. `docs/suites.md` describes the fields.
#[derive(Debug, Default, Serialize)]
#[allow(missing_docs, reason = "they are a file format, which the manual describes")]
pub struct Report {
    pub version: u32,
    pub engine: String,
    pub limits: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<[u32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<String>>,
    #[serde(flatten)]
    pub totals: Totals,
    pub skipped: usize,
    pub unfinished: usize,
    #[serde(flatten)]
    pub changes: Option<Changes>,
    pub suites: Vec<Suite>,
    pub faults: Vec<String>,
    pub results: Spool<Row>,
}

impl Report {
    /// A report with no rows yet. `limits` say in words how far each search goes, and `faults` what could not be read.
    pub fn new(limits: String, faults: Vec<String>) -> Self {
        Self { version: VERSION, limits, skipped: faults.len(), faults, ..Self::default() }
    }

    /// Adds a row.
    pub fn add(&mut self, row: &Row) -> io::Result<()> {
        self.results.push(row)?;
        if self.suites.last().is_none_or(|suite| suite.file != row.file) {
            self.suites.push(Suite { file: row.file.clone(), totals: Totals::default() });
        }
        self.suites.last_mut().into_iter().for_each(|suite| suite.totals.add(row));
        self.totals.add(row);
        Ok(())
    }

    /// Prints it as a line of JSON.
    pub fn print_json(&self) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        serde_json::to_writer(&mut out, self)?;
        writeln!(out).and_then(|()| out.flush())
    }

    /// Saves it as JSON if that is asked for or the file's name says so, and otherwise as it is printed.
    pub fn save(&self, path: &Path, is_json: bool) -> Result<()> {
        files::save(path, |file| {
            if !is_json && !files::has_extension(path, &["json"]) {
                return self.write_text(file);
            }
            serde_json::to_writer_pretty(&mut *file, self)?;
            writeln!(file)
        })
    }

    /// Reads as much of a report's JSON as a `T` holds, in whatever encoding a shell's `>` has saved it.
    pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
        #[derive(Deserialize)]
        struct ReportHeader {
            version: u32,
        }
        let name = path.display();
        let text = files::read_text(path, MOST_REPORT_BYTES).with_context(|| name.to_string())?;
        let foreign = || format!("{name} is not the JSON of a run of `test` or `mate`");
        let ReportHeader { version } = serde_json::from_str(&text).with_context(foreign)?;
        ensure!(version == VERSION, "{name} is of version {version}, and only {VERSION} is known");
        serde_json::from_str(&text).with_context(foreign)
    }

    /// Notes what was gained and lost. Results are paired by position and goal, wherever they stand.
    pub fn compare(&mut self, earlier: &Earlier) -> io::Result<()> {
        let before: HashMap<_, _> =
            earlier.results.iter().map(|row| ((&row.position, &row.expected), row.solved)).collect();
        let changes = self.changes.insert(Changes::default());
        for row in self.results.items() {
            let row = row?;
            let then = before.get(&(&row.position, &row.expected)).copied().flatten();
            let Some((then, now)) = then.zip(row.solved) else { continue };
            changes.compared += 1;
            if now { &mut changes.gained } else { &mut changes.lost }.extend((then != now).then_some(row.id));
        }
        Ok(())
    }
}

/// As much of an earlier report as a comparison needs.
#[derive(Debug, Deserialize)]
pub struct Earlier {
    results: Vec<EarlierRow>,
}

#[derive(Debug, Deserialize)]
struct EarlierRow {
    position: String,
    expected: String,
    solved: Option<bool>,
}
