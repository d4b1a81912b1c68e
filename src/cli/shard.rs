//! Parting a job among machines with `--shard`.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Result, ensure};

use super::{Context, UsageError};
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::game::Key;
use crate::record::{Input, ReadOptions};

/// The most shards that an index links to.
const MOST_LISTED: u32 = 10_000;

/// The `index`th of `count` parts of a job, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Saves the index of the pages of a whole job, or of a shard.
pub fn save_index(shard: Option<Shard>, directory: &Path, index: &str) -> Result<()> {
    match shard {
        Some(shard) => shard.save_index(directory, index.as_bytes()),
        None => files::save_entry(&directory.join("index.html"), |file| file.write_all(index.as_bytes())),
    }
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
    pub fn of_records(self, paths: &[PathBuf], context: &Context) -> Result<Range<u64>> {
        if paths.iter().any(|path| path == Path::new("-") || path.metadata().is_ok_and(|kind| !kind.is_file())) {
            return Err(UsageError("--shard reads its input twice, so that must be files".to_owned()).into());
        }
        let mut records = 0;
        for path in paths {
            let input = Input::open(path, ReadOptions { warn: |_| {}, ..context.reading })?;
            let game = context.game.or_else(|| GameKind::of_records(&input)).unwrap_or_default();
            records += with_game!(game, G => input.raws::<G>().count()) as u64;
        }
        ensure!(records > 0, "there is no readable record");
        Ok(self.of(records))
    }

    /// Saves the index of its pages under a name of its own. That is `index.html` too, until other shards have pages in
    /// the directory; then that lists the indexes of all.
    fn save_index(self, directory: &Path, index: &[u8]) -> Result<()> {
        let name = |number| format!("index-{number}-of-{}.html", self.count);
        let save = |name: &str, page: &[u8]| files::save_entry(&directory.join(name), |file| file.write_all(page));
        let numbers = 1..=self.count.min(MOST_LISTED);
        let is_shared = || numbers.clone().any(|number| number != self.index && directory.join(name(number)).exists());
        save(&name(self.index), index)?;
        if !is_shared() {
            save("index.html", index)?;
        }
        // Another shard may have come meanwhile.
        if is_shared() {
            let link = |number| format!("<li><a href=\"{}\">Shard {number} of {}</a>\n", name(number), self.count);
            let links: String = numbers.clone().map(link).collect();
            save("index.html", format!("<!DOCTYPE html>\n<title>Shards</title>\n<ul>\n{links}</ul>\n").as_bytes())?;
        }
        Ok(())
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
