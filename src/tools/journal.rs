//! A file of results, one JSON line each, from which a run that was killed goes on.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::files::{AppendLog, Framing, LogReader};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;

/// The first line.
#[derive(Debug, Serialize, Deserialize)]
struct JournalHeader {
    marid: String,
    version: u32,
    terms: Vec<String>,
    /// The engine options in force, from whatever source. The first release did not note them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    options: Option<Vec<String>>,
}

/// An open journal, or none if none is wanted. Only one process at a time has it.
#[derive(Debug)]
pub struct Journal(Option<(AppendLog, PathBuf)>);

impl Journal {
    /// Opens or begins the journal of a `command`, and reads its entries. `terms` and `options` are whatever gives
    /// them their meaning: a journal that was begun on others is refused.
    pub fn open<T: DeserializeOwned>(
        path: Option<&Path>,
        command: &str,
        terms: Vec<String>,
        options: Vec<String>,
    ) -> Result<(Self, Vec<T>)> {
        let Some(path) = path else { return Ok((Self(None), Vec::new())) };
        let header = JournalHeader { marid: command.to_owned(), version: VERSION, terms, options: Some(options) };
        let opened = AppendLog::open(path, Framing::Lines, &line(&header)?, Duration::ZERO, |log| read(log, &header));
        let (log, entries) = opened.with_context(|| path.display().to_string())?;
        Ok((Self(Some((log, path.to_owned()))), entries))
    }

    /// Adds an entry.
    pub fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        let Some((log, path)) = &mut self.0 else { return Ok(()) };
        log.append(&line(entry)?).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn line(entry: &impl Serialize) -> Result<Vec<u8>> {
    Ok((serde_json::to_string(entry)? + "\n").into_bytes())
}

fn read<T: DeserializeOwned>(log: &mut LogReader<&File>, header: &JournalHeader) -> Result<Vec<T>> {
    ensure!(log.file_bytes()? <= MAX_BYTES, "a journal is a file of at most 1 GiB");
    check(log.header().strip_suffix(b"\n").and_then(|line| serde_json::from_slice(line).ok()), header)?;
    let damaged = |number| format!("line {number} is damaged");
    log.zip(2..).map(|(line, number)| serde_json::from_slice(&line?).with_context(|| damaged(number))).collect()
}

fn check(found: Option<JournalHeader>, wanted: &JournalHeader) -> Result<()> {
    let found = found.filter(|found| found.marid == wanted.marid);
    let found = found.with_context(|| format!("this is not a journal of `marid {}`", wanted.marid))?;
    ensure!(found.version == VERSION, "it is of version {}, which this Marid does not know", found.version);
    let changed = found.terms.iter().find(|term| !wanted.terms.contains(term));
    ensure!(found.terms == wanted.terms, "it was begun on other terms: {}", changed.unwrap_or(&found.terms.join("; ")));
    if let Some((then, now)) = found.options.as_ref().zip(wanted.options.as_ref()).filter(|(then, now)| then != now) {
        bail!("it was begun with other options: [{}], and not [{}]", then.join(", "), now.join(", "));
    }
    Ok(())
}
