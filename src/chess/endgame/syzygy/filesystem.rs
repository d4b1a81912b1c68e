//! Opening Syzygy files: testing each one's checksum without holding a game up, and staying within the limit on handles.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};
use std::thread;

use crossbeam_channel::Sender;
use once_cell::sync::OnceCell;
use parking_lot::Mutex;
use shakmaty_syzygy::filesystem::{Filesystem, OsFilesystem, RandomAccessFile, ReadHint};

use super::checksum;

/// A file up to this size is tested before its first answer, which takes about a millisecond.
const TESTED_AT_ONCE: u64 = 2 << 20;
/// One up to this size is tested by another thread, and answers meanwhile. To read larger ones in every game would
/// take the disk from the search.
const TESTED_MEANWHILE: u64 = 256 << 20;

/// Set once a file has failed its test.
type DamageFlag = AtomicBool;

/// The system's files, of which a damaged one cannot be read.
#[derive(Debug, Default)]
pub(super) struct CheckedFilesystem {
    system: OsFilesystem,
    damage_flags: Mutex<HashMap<PathBuf, Arc<DamageFlag>>>,
    /// Leads to the other thread, which ends with it.
    queue: OnceCell<Sender<(PathBuf, Weak<DamageFlag>)>>,
}

fn test(path: &Path, damage: &Weak<DamageFlag>) {
    if let Some(damage) = damage.upgrade() {
        // A file that merely could not be read just now is not damaged.
        damage.store(checksum::check(path).is_err_and(|error| error.kind() == checksum::mismatch().kind()), Relaxed);
    }
}

impl CheckedFilesystem {
    fn watch(&self, path: &Path, size: u64) -> Arc<DamageFlag> {
        let start_thread = || {
            let (sender, queue) = crossbeam_channel::unbounded::<(PathBuf, _)>();
            let work = move || queue.into_iter().for_each(|(path, damage)| test(&path, &damage));
            thread::Builder::new().name("checksums".to_owned()).spawn(work).map(|_| sender)
        };
        let damage = Arc::default();
        if size <= TESTED_AT_ONCE {
            test(path, &Arc::downgrade(&damage));
        } else if size <= TESTED_MEANWHILE
            && let Ok(queue) = self.queue.get_or_try_init(start_thread)
        {
            // The thread takes files for as long as there is a sender.
            let _ = queue.send((path.to_owned(), Arc::downgrade(&damage)));
        }
        damage
    }
}

impl Filesystem for CheckedFilesystem {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        self.system.regular_file_size(path)
    }

    fn read_dir(&self, path: &Path) -> io::Result<Vec<PathBuf>> {
        self.system.read_dir(path)
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        let size = self.regular_file_size(path)?;
        let damage =
            Arc::clone(self.damage_flags.lock().entry(path.to_owned()).or_insert_with(|| self.watch(path, size)));
        let file = are_handles_plentiful(path).then(|| self.system.open(path)).transpose()?;
        Ok(Box::new(CheckedFile { path: path.to_owned(), file, damage }))
    }
}

/// Six men are 1,020 files, where a process usually starts with room for 1,024 handles, or 256. So that limit is raised,
/// and half of it left to the rest of the program. A new handle has the lowest free number, which tells how many are in use.
#[cfg(unix)]
fn are_handles_plentiful(path: &Path) -> bool {
    use std::os::fd::AsRawFd;
    const WANTED: u64 = 8192;
    let limit = rlimit::increase_nofile_limit(WANTED).unwrap_or(0);
    std::fs::File::open(path).is_ok_and(|file| (file.as_raw_fd() as u64) < limit / 2)
}

#[cfg(not(unix))]
fn are_handles_plentiful(_: &Path) -> bool {
    true
}

struct CheckedFile {
    path: PathBuf,
    /// Without a handle of its own, the file is opened for each read.
    file: Option<Box<dyn RandomAccessFile>>,
    damage: Arc<DamageFlag>,
}

impl RandomAccessFile for CheckedFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64, hint: ReadHint) -> io::Result<usize> {
        match &self.file {
            _ if self.damage.load(Relaxed) => Err(checksum::mismatch()),
            Some(file) => file.read_at(buffer, offset, hint),
            None => OsFilesystem::default().open(&self.path)?.read_at(buffer, offset, hint),
        }
    }
}
