//! `merge`, which joins what the shards of a job have made.

use std::collections::HashSet;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use serde::Deserialize;

use super::{UsageError, say};
use crate::files;
use crate::tools::corpus::Corpus;
use crate::tools::suite::{Report, Row};

#[derive(Debug, Args)]
pub struct Arguments {
    /// The JSON of every shard of a `test` or `mate`, or files that `datagen` wrote
    #[arg(required = true, value_name = "FILE")]
    parts: Vec<PathBuf>,
    /// The file to write; for results, JSON if it ends in .json and otherwise text [default: print them]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

/// As much of a shard's report as is not worked out again.
#[derive(Debug, Deserialize)]
struct ShardReport {
    engine: String,
    limits: String,
    shard: Option<[u32; 2]>,
    /// The first release did not note these.
    terms: Option<Vec<String>>,
    unfinished: usize,
    faults: Vec<String>,
    results: Vec<Row>,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        let mut seen = HashSet::new();
        if let Some(path) = self.parts.iter().find(|path| files::resolve(path).is_some_and(|it| !seen.insert(it))) {
            return Err(UsageError(format!("{} is named twice", path.display())).into());
        }
        if is_corpus(&self.parts[0]) { self.merge_games() } else { self.merge_reports() }
    }

    fn merge_games(&self) -> Result<()> {
        let out = self.out.as_ref().ok_or_else(|| UsageError("training games need --out".to_owned()))?;
        let mut first_game = None;
        let written = files::replace(out, |file| {
            self.parts.iter().try_for_each(|path| {
                let corpus = Corpus::open(path).map_err(|error| std::io::Error::other(format!("{error:#}")))?;
                let is_first = first_game.is_none();
                if first_game.get_or_insert_with(|| corpus.game.clone()) != &corpus.game {
                    return Err(std::io::Error::other("the files are not all of one game"));
                }
                corpus.copy(path, file, is_first)
            })
        });
        written.with_context(|| format!("cannot make {}", out.display()))
    }

    fn merge_reports(&self) -> Result<()> {
        let mut parts = self.parts.iter().map(|path| ShardReport::read(path)).collect::<Result<Vec<_>>>()?;
        parts.sort_by_key(|part| part.shard);
        check_complete(&parts)?;
        let mut report = Report::new(parts[0].limits.clone(), parts[0].faults.clone());
        for part in parts.into_iter().filter(ShardReport::has_positions) {
            part.results.iter().try_for_each(|row| report.add(row))?;
            (report.engine, report.unfinished) = (part.engine, report.unfinished.saturating_add(part.unfinished));
        }
        let Some(out) = &self.out else {
            return Ok(if self.json { report.print_json() } else { report.write_text(&mut io::stdout().lock()) }?);
        };
        report.save(out, self.json)?;
        say(&report.summary())
    }
}

fn is_corpus(path: &Path) -> bool {
    let mut start = [0; 5];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"MARID"
}

impl ShardReport {
    /// A shard without a position never learns the name of another engine.
    fn has_positions(&self) -> bool {
        !self.results.is_empty() || self.unfinished > 0
    }

    /// All that shards of one run have in common, in words.
    fn run(&self) -> Vec<String> {
        let count = self.shard.map(|[_, count]| format!("{count} shards"));
        let said = [self.terms.clone().unwrap_or_default(), vec![self.limits.clone()], self.faults.clone()];
        count.into_iter().chain(said.concat()).collect()
    }

    fn read(path: &Path) -> Result<Self> {
        ensure!(!files::has_extension(path, &["pgn", "csa", "kif", "pdn"]), "annotated games are joined by `convert`");
        let part: Self = Report::read(path)?;
        ensure!(part.shard.is_some(), "{} was not made with --shard", path.display());
        Ok(part)
    }
}

/// Totals that silently lacked a shard, or counted one twice, would pass for those of the whole suite.
fn check_complete(parts: &[ShardReport]) -> Result<()> {
    let ShardReport { shard: Some([_, count]), .. } = &parts[0] else { bail!("there is no shard") };
    let (runs, engines) = (parts.iter().map(ShardReport::run), parts.iter().filter(|part| part.has_positions()));
    ensure_alike(runs)?;
    ensure_alike(engines.map(|part| vec![part.engine.clone()]))?;
    for index in 1..=*count {
        match parts.iter().filter(|part| part.shard == Some([index, *count])).count() {
            0 => bail!("shard {index}/{count} is missing"),
            1 => {}
            _ => bail!("shard {index}/{count} is given twice"),
        }
    }
    Ok(())
}

fn ensure_alike(mut runs: impl Iterator<Item = Vec<String>>) -> Result<()> {
    let first = runs.next().unwrap_or_default();
    let Some(other) = runs.find(|run| *run != first) else { return Ok(()) };
    let only = |one: &[String], other: &[String]| one.iter().find(|term| !other.contains(term)).cloned();
    let terms: Vec<_> = only(&first, &other).into_iter().chain(only(&other, &first)).collect();
    bail!("the files are not shards of one run: only some have {}", terms.join(", and only some "))
}
