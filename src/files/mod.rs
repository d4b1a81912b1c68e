//! Reading small files, and writing files so that a kill or a full disk leaves the earlier one whole.

mod draft;
mod log;
mod spool;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub use draft::{abandon_drafts, replace, replace_entry, save, save_entry};
pub use log::{AppendLog, Framing, LogReader};
pub use spool::Spool;

use crate::text;

/// The limit on a file of text that is read whole, unless its kind has another, and on any pipe that is.
pub const MOST_TEXT_BYTES: u64 = 16 << 20;

/// A file that people write, in whichever encoding they saved it.
pub fn read_text(path: &Path, most_bytes: u64) -> io::Result<String> {
    read(path, most_bytes).map(|bytes| text::decode(&bytes))
}

/// A whole file. One that is too large is refused unread. A pipe shows no length, and so is held to [`MOST_TEXT_BYTES`].
pub fn read(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let metadata = file.metadata()?;
    let most_bytes = if metadata.is_file() { most_bytes } else { most_bytes.min(MOST_TEXT_BYTES) };
    if metadata.len() > most_bytes || file.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes {
        let (count, unit) = if most_bytes < 1 << 20 { (most_bytes >> 10, "KiB") } else { (most_bytes >> 20, "MiB") };
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("the file is over {count} {unit}")));
    }
    Ok(bytes)
}

/// Refuses a directory, and a pipe or a device, which could be waited on for ever. A path to nothing passes.
pub fn ensure_plain(path: &Path) -> io::Result<()> {
    let is_other = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    if is_other { Err(io::Error::other("this is not a file")) } else { Ok(()) }
}

/// The same, but a directory passes, and the kernel's files do not.
pub fn ensure_readable(path: &Path) -> io::Result<()> {
    if path.canonicalize().is_ok_and(|path| path.starts_with("/proc")) {
        return Err(io::Error::other("this is not a file"));
    }
    if path.is_dir() { Ok(()) } else { ensure_plain(path) }
}

/// Whether `path` lies in a directory, and is not one. It is asked before long work that would have nowhere to go.
pub fn can_be_written(path: &Path) -> bool {
    !path.is_dir() && directory_of(path).is_dir()
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether a file's name ends in one of `extensions`, in any case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Where a path leads, through any links, whether or not the file exists yet. It is none if that cannot be told.
pub fn resolve(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    let mut rest = path.strip_prefix(existing).ok()?.iter();
    rest.try_fold(existing.canonicalize().ok()?, |place, name| (name != "..").then(|| place.join(name)))
}

/// Whether two paths lead to one file.
pub fn are_same(one: &Path, other: &Path) -> bool {
    resolve(one).is_some_and(|one| resolve(other) == Some(one))
}
