//! `merge`, which joins what the shards of a job have made.

use std::io::Read;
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
    unfinished: usize,
    faults: Vec<String>,
    results: Vec<Row>,
}

impl Arguments {
    pub fn run(&self) -> Result<()> {
        let all: Vec<&PathBuf> = self.parts.iter().chain(&self.out).collect();
        let is_repeated = |&(at, path): &(usize, &&PathBuf)| all[..at].iter().any(|other| files::are_same(path, other));
        if let Some((_, path)) = all.iter().enumerate().find(is_repeated) {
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
        let unfinished = parts.iter().fold(0, |sum, part| part.unfinished.saturating_add(sum));
        let results = parts.iter_mut().flat_map(|part| std::mem::take(&mut part.results)).collect();
        // A shard without a position never learns the name of another engine.
        let ShardReport { engine, limits, faults, .. } = parts.swap_remove(parts.len() - 1);
        let report = Report { skipped: faults.len(), faults, ..Report::new(engine, limits, results, &[], unfinished) };
        let Some(out) = &self.out else {
            return say(if self.json { serde_json::to_string(&report)? } else { report.to_string() }.trim_end());
        };
        let is_json = self.json || files::has_extension(out, &["json"]);
        let text = if is_json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
        files::save(out, |file| file.write_all(text.as_bytes()))?;
        say(&report.summary())
    }
}

fn is_corpus(path: &Path) -> bool {
    let mut start = [0; 5];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"MARID"
}

impl ShardReport {
    fn read(path: &Path) -> Result<Self> {
        ensure!(!files::has_extension(path, &["pgn", "csa", "kif", "pdn"]), "annotated games are joined by `convert`");
        let part: Self = Report::read(path)?;
        ensure!(part.shard.is_some(), "{} was not made with --shard", path.display());
        Ok(part)
    }
}

/// Totals that silently lacked a shard, or counted one twice, would pass for those of the whole suite.
fn check_complete(parts: &[ShardReport]) -> Result<()> {
    let ShardReport { shard: Some([_, count]), limits, faults, .. } = &parts[0] else { bail!("there is no shard") };
    let is_alike = |part: &ShardReport| {
        part.shard.is_some_and(|[_, own]| own == *count) && (&part.limits, &part.faults) == (limits, faults)
    };
    ensure!(parts.iter().all(is_alike), "the files are not shards of one run");
    for index in 1..=*count {
        match parts.iter().filter(|part| part.shard == Some([index, *count])).count() {
            0 => bail!("shard {index}/{count} is missing"),
            1 => {}
            _ => bail!("shard {index}/{count} is given twice"),
        }
    }
    Ok(())
}
