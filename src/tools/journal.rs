//! A file of results, one JSON line each, from which a run that was killed goes on.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 30;

/// The first line.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct JournalHeader {
    marid: String,
    version: u32,
    terms: Vec<String>,
}

/// An open journal, or none if none is wanted. Only one process at a time has it.
#[derive(Debug)]
pub struct Journal(Option<(File, PathBuf)>);

impl Journal {
    /// Opens or begins the journal of a `command`, and reads its entries. `terms` are whatever gives them their
    /// meaning: a journal that was begun on others is refused.
    pub fn open<T: DeserializeOwned>(path: Option<&Path>, command: &str, terms: Vec<String>) -> Result<(Self, Vec<T>)> {
        let Some(path) = path else { return Ok((Self(None), Vec::new())) };
        let open = || {
            let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
            file.try_lock().context("another process is using it")?;
            let entries = resume(&mut file, &JournalHeader { marid: command.to_owned(), version: VERSION, terms })?;
            anyhow::Ok((Self(Some((file, path.to_owned()))), entries))
        };
        open().with_context(|| path.display().to_string())
    }

    /// Adds an entry.
    pub fn add(&mut self, entry: &impl Serialize) -> Result<()> {
        let Some((file, path)) = &mut self.0 else { return Ok(()) };
        append(file, entry).with_context(|| format!("cannot write {}", path.display()))
    }
}

fn append(file: &mut File, entry: &impl Serialize) -> Result<()> {
    Ok(file.write_all((serde_json::to_string(entry)? + "\n").as_bytes())?)
}

/// A last line without its end was being written at the kill, and is dropped.
fn resume<T: DeserializeOwned>(file: &mut File, heading: &JournalHeader) -> Result<Vec<T>> {
    let metadata = file.metadata()?;
    ensure!(metadata.is_file() && metadata.len() <= MAX_BYTES, "a journal is a file of at most 1 GiB");
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    if bytes.is_empty() {
        return append(file, heading).map(|()| Vec::new());
    }
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
    let mut lines = bytes[..whole].split_inclusive(|&byte| byte == b'\n');
    check(lines.next().and_then(|line| serde_json::from_slice(line).ok()), heading)?;
    let read = |(line, number)| serde_json::from_slice(line).with_context(|| format!("line {number} is damaged"));
    let entries = lines.zip(2..).map(read).collect::<Result<_>>()?;
    file.set_len(whole as u64)?;
    file.seek(SeekFrom::End(0))?;
    Ok(entries)
}

fn check(found: Option<JournalHeader>, wanted: &JournalHeader) -> Result<()> {
    let found = found.filter(|found| found.marid == wanted.marid);
    let found = found.with_context(|| format!("this is not a journal of `marid {}`", wanted.marid))?;
    ensure!(found.version == VERSION, "it is of version {}, which this Marid does not know", found.version);
    let changed = found.terms.iter().find(|term| !wanted.terms.contains(term));
    ensure!(found == *wanted, "it was begun on other terms: {}", changed.unwrap_or(&found.terms.join("; ")));
    Ok(())
}
