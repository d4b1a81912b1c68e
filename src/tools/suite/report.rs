//! The results of a run, in the shape that they have in JSON.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Attempt, Composition, Goal, Problem};
use crate::files;
use crate::record::ReadError;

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
#[derive(Clone, Copy, Debug, Serialize)]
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
    fn of(rows: &[Row]) -> Self {
        let count = |solved| rows.iter().filter(|row| row.solved == Some(solved)).count();
        let add = |sum: Points, more: Points| Points {
            earned: sum.earned.saturating_add(more.earned),
            possible: sum.possible.saturating_add(more.possible),
        };
        Self {
            positions: rows.len(),
            solved: count(true),
            unsolved: count(false),
            nodes: rows.iter().fold(0, |sum, row| row.nodes.saturating_add(sum)),
            seconds: rows.iter().map(|row| (row.seconds * 1000.0).round()).fold(0.0, |sum, more| sum + more) / 1000.0,
            points: rows.iter().filter_map(|row| row.points).reduce(add),
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Suite {
    pub file: String,
    #[serde(flatten)]
    pub totals: Totals,
}

/// What has changed since an earlier run, by `id`.
#[derive(Clone, Debug, Serialize)]
pub struct Changes {
    /// How many positions both runs have.
    pub compared: usize,
    pub gained: Vec<String>,
    pub lost: Vec<String>,
}

/// The results of a run. `docs/suites.md` describes the fields.
#[derive(Clone, Debug, Serialize)]
#[allow(missing_docs, reason = "they are a file format, which the manual describes")]
pub struct Report {
    pub version: u32,
    pub engine: String,
    pub limits: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<[u32; 2]>,
    #[serde(flatten)]
    pub totals: Totals,
    pub skipped: usize,
    pub unfinished: usize,
    #[serde(flatten)]
    pub changes: Option<Changes>,
    pub suites: Vec<Suite>,
    pub faults: Vec<String>,
    pub results: Vec<Row>,
}

impl Report {
    /// Sums up `results`. `engine` and `limits` say in words who searched and how far.
    pub fn new(engine: String, limits: String, results: Vec<Row>, faults: &[ReadError], unfinished: usize) -> Self {
        let suite = |rows: &[Row]| Suite { file: rows[0].file.clone(), totals: Totals::of(rows) };
        Self {
            version: VERSION,
            engine,
            limits,
            shard: None,
            totals: Totals::of(&results),
            skipped: faults.len(),
            unfinished,
            changes: None,
            suites: results.chunk_by(|one, next| one.file == next.file).map(suite).collect(),
            faults: faults.iter().map(ReadError::to_string).collect(),
            results,
        }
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
    pub fn compare(&mut self, earlier: &Earlier) {
        let before: HashMap<_, _> =
            earlier.results.iter().map(|row| ((&row.position, &row.expected), row.solved)).collect();
        let earlier = |row: &Row| before.get(&(&row.position, &row.expected)).copied().flatten();
        let pairs: Vec<(&Row, bool, bool)> =
            self.results.iter().filter_map(|row| Some((row, earlier(row)?, row.solved?))).collect();
        let became = |solved: bool| {
            pairs.iter().filter(|pair| (pair.1, pair.2) == (!solved, solved)).map(|pair| pair.0.id.clone()).collect()
        };
        self.changes = Some(Changes { compared: pairs.len(), gained: became(true), lost: became(false) });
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
