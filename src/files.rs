//! Reading small files, and writing files so that a kill or a full disk leaves the earlier one whole.

use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::text;

/// The most that [`read_text`] reads.
const MAX_TEXT_BYTES: u64 = 16 << 20;

/// A file that people write, in whichever encoding they saved it.
pub fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if std::fs::File::open(path)?.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_TEXT_BYTES {
        return Err(io::Error::other(format!("the file is over {} MiB", MAX_TEXT_BYTES >> 20)));
    }
    Ok(text::decode(&bytes))
}

/// Replaces the file at `path` with what `write` produces, all at once or not at all.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // Writing through a link keeps it a link.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = target.metadata().ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return write(&mut std::fs::File::options().write(true).open(path)?);
    }
    let draft = tempfile::Builder::new()
        .prefix(".marid-")
        .make_in(directory_of(&target), |draft| std::fs::File::create_new(draft))?;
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

/// Whether `path` lies in a directory, and is not one. It is asked before long work that would have nowhere to go.
pub fn can_be_written(path: &Path) -> bool {
    !path.is_dir() && directory_of(path).is_dir()
}

fn directory_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths lead to one existing file.
pub fn are_same(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}
