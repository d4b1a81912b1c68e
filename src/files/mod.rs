//! Reading small files, and writing files so that a kill or a full disk leaves the earlier one whole.

mod log;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anyhow::Context;

pub use log::{AppendLog, Framing, LogReader};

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

/// Replaces the file at `path` with what `write` produces, all at once or not at all.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Writing through a link keeps it a link.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = target.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let draft =
        tempfile::Builder::new().prefix(".marid-").make_in(directory_of(&target), |draft| File::create_new(draft))?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    let mut writer = BufWriter::new(draft);
    write(&mut writer)?;
    let draft = writer.into_inner()?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
}

/// [`replace`], with an error that names the file.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// Refuses a directory, and a pipe or a device, which could be waited on for ever. A path to nothing passes.
pub fn ensure_plain(path: &Path) -> io::Result<()> {
    let is_other = path.metadata().is_ok_and(|metadata| !metadata.is_file());
    if is_other { Err(io::Error::other("this is not a file")) } else { Ok(()) }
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

/// Whether two paths lead to one existing file.
pub fn are_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
