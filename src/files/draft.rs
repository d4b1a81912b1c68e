//! Replacing a file all at once: it is written as a draft beside its place, and then renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Context;
use parking_lot::Mutex;

/// The drafts that are being written. A signal is for the whole process, and so is this.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Replaces the file at `path` with what `write` produces, all at once or not at all. A link stays a link.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if super::ensure_plain(&target).is_err() {
        return write(&mut File::options().write(true).open(path)?);
    }
    replace_entry(&target, write)
}

/// The same for a name that Marid chose, and not the user: a link or a pipe of that name is itself replaced.
pub fn replace_entry(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut drafts = DRAFTS.lock();
    let draft =
        tempfile::Builder::new().prefix(".marid-").make_in(super::directory_of(path), |it| File::create_new(it))?;
    let name = draft.path().to_owned();
    drafts.push(name.clone());
    drop(drafts);
    let finish = || {
        if let Some(earlier) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
            draft.as_file().set_permissions(earlier.permissions())?;
        }
        let mut writer = BufWriter::new(draft);
        write(&mut writer)?;
        let draft = writer.into_inner()?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    let outcome = finish();
    DRAFTS.lock().retain(|draft| *draft != name);
    outcome
}

/// [`replace`], with an error that names the file.
pub fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    replace(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// [`replace_entry`], with an error that names the file.
pub fn save_entry(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    replace_entry(path, write).with_context(|| format!("cannot write {}", path.display()))
}

/// Deletes the drafts, and lets no more be begun. It is for a process that is about to end.
pub fn abandon_drafts() {
    let drafts = DRAFTS.lock();
    drafts.iter().for_each(|draft| drop(fs::remove_file(draft)));
    std::mem::forget(drafts);
}
