//! Parting a job among machines with `--shard`, and `merge`, which joins what they make.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;
use serde::Deserialize;

use super::{WrongCall, say};
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::game::Key;
use crate::record::Input;
use crate::tools::corpus::Corpus;
use crate::tools::suite::{MOST_REPORT_BYTES, Report, Row};

/// The `index`th of `count` parts of a job, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = |(index, count): (&str, &str)| Some((index.trim().parse().ok()?, count.trim().parse().ok()?));
        let shard = text.split_once('/').and_then(parse).filter(|&(index, count)| (1..=count).contains(&index));
        shard.map(|(index, count)| Self { index, count }).ok_or("it must be I/N, with I from 1 to N")
    }
}

impl Shard {
    /// Its part of so many items. The parts follow one another, so their outputs join in the order of the whole.
    pub fn of(self, items: u64) -> Range<u64> {
        let bound = |index: u32| (u128::from(items) * u128::from(index) / u128::from(self.count)) as u64;
        bound(self.index - 1)..bound(self.index)
    }

    /// Its part of the records in some files, which are read through to count them.
    pub fn of_records(self, paths: &[PathBuf], game: Option<GameKind>) -> Result<Range<u64>> {
        if paths.iter().any(|path| path == Path::new("-") || path.metadata().is_ok_and(|kind| !kind.is_file())) {
            return Err(WrongCall("--shard reads its input twice, so that must be files".to_owned()).into());
        }
        let mut records = 0;
        for path in paths {
            let input = Input::open(path)?;
            let game = game.or_else(|| GameKind::of_records(&input)).unwrap_or_default();
            records += with_game!(game, G => input.raws::<G>().count()) as u64;
        }
        ensure!(records > 0, "there is no readable record");
        Ok(self.of(records))
    }

    /// A seed that no other shard has.
    pub fn seed(self, seed: u64) -> u64 {
        (Key::nth(seed) ^ Key::nth(u64::from(self.count) << 32 | u64::from(self.index))).0
    }

    /// As a report gives it.
    pub fn numbers(self) -> [u32; 2] {
        [self.index, self.count]
    }
}

#[derive(Debug, Args)]
pub struct MergeArguments {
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
struct Part {
    version: u32,
    engine: String,
    limits: String,
    shard: Option<[u32; 2]>,
    unfinished: usize,
    faults: Vec<String>,
    results: Vec<Row>,
}

impl MergeArguments {
    pub fn run(&self) -> Result<()> {
        let all: Vec<&PathBuf> = self.parts.iter().chain(&self.out).collect();
        let is_repeated = |&(at, path): &(usize, &&PathBuf)| all[..at].iter().any(|other| files::are_same(path, other));
        if let Some((_, path)) = all.iter().enumerate().find(is_repeated) {
            return Err(WrongCall(format!("{} is named twice", path.display())).into());
        }
        if is_corpus(&self.parts[0]) { self.merge_games() } else { self.merge_reports() }
    }

    fn merge_games(&self) -> Result<()> {
        let out = self.out.as_ref().ok_or_else(|| WrongCall("training games need --out".to_owned()))?;
        let mut first_game = None;
        let written = files::replace(out, |file| {
            self.parts.iter().try_for_each(|path| {
                let corpus = Corpus::read(path).map_err(|error| std::io::Error::other(format!("{error:#}")))?;
                let is_first = first_game.is_none();
                if first_game.get_or_insert_with(|| corpus.game().to_owned()) != corpus.game() {
                    return Err(std::io::Error::other("the files are not all of one game"));
                }
                corpus.write(file, is_first)
            })
        });
        written.with_context(|| format!("cannot make {}", out.display()))
    }

    fn merge_reports(&self) -> Result<()> {
        let mut parts = self.parts.iter().map(|path| Part::read(path)).collect::<Result<Vec<_>>>()?;
        parts.sort_by_key(|part| part.shard);
        check_complete(&parts)?;
        let unfinished = parts.iter().fold(0, |sum, part| part.unfinished.saturating_add(sum));
        let results = parts.iter_mut().flat_map(|part| std::mem::take(&mut part.results)).collect();
        // A shard without a position never learns the name of another engine.
        let Part { engine, limits, faults, .. } = parts.swap_remove(parts.len() - 1);
        let report = Report { skipped: faults.len(), faults, ..Report::new(engine, limits, results, &[], unfinished) };
        let Some(out) = &self.out else {
            return say(if self.json { serde_json::to_string(&report)? } else { report.to_string() }.trim_end());
        };
        let is_json = self.json || files::has_extension(out, &["json"]);
        let text = if is_json { serde_json::to_string_pretty(&report)? + "\n" } else { report.to_string() };
        files::replace(out, |file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", out.display()))?;
        say(&report.summary())
    }
}

fn is_corpus(path: &Path) -> bool {
    let mut start = [0; 5];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *b"MARID"
}

impl Part {
    fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path, MOST_REPORT_BYTES).with_context(|| path.display().to_string())?;
        let advice =
            || format!("{} is not the JSON of a run (annotated games are joined by `convert`)", path.display());
        let part: Self = serde_json::from_str(&text).with_context(advice)?;
        ensure!(part.version == 1, "{} is of version {}, and only 1 is known", path.display(), part.version);
        ensure!(part.shard.is_some(), "{} was not made with --shard", path.display());
        Ok(part)
    }
}

/// Totals that silently lacked a shard, or counted one twice, would pass for those of the whole suite.
fn check_complete(parts: &[Part]) -> Result<()> {
    let Part { shard: Some([_, count]), limits, faults, .. } = &parts[0] else { bail!("there is no shard") };
    let is_alike = |part: &Part| {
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
