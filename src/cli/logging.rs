//! Numbered, rotating logs of all that passes between the GUI and the engine.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::engine::GameKind;
use crate::frontend::{SettingSource, Settings};
use crate::options::{OptionError, Setting, Spec};

const LOG: Setting<bool> =
    Setting::switch("Log", false, "Write all traffic to `maridlog.000`, `.001` and so on. Not set through a protocol.");
const LOG_DIRECTORY: Setting<Option<PathBuf>> = Setting::path(
    "LogDirectory",
    "Where logs are written; by default, the working directory. Not set through a protocol.",
)
.alias(&["log-dir", "log-path"]);
pub const OPTIONS: &[Spec] = &[LOG.spec, LOG_DIRECTORY.spec];

const FILES: usize = 1000;
/// A log this long goes on in the next file.
const FILE_BYTES: usize = 64 << 20;

/// Starts the log if it is asked for, and returns what went wrong.
pub fn start(settings: &Settings) -> Vec<(SettingSource, OptionError)> {
    let (options, mut refusals) = settings.options(GameKind::default(), OPTIONS);
    let asker = settings.assignments.iter().rfind(|assignment| LOG.spec.answers_to(&assignment.name));
    let Some(asker) = asker.filter(|_| options.get(&LOG)) else { return refusals };
    let directory = options.get(&LOG_DIRECTORY).unwrap_or_else(|| ".".into());
    match next_file(&directory) {
        Ok(file) => {
            let writer = Mutex::new(Log { directory, file, written: 0 });
            // A program that embeds this command line may have a subscriber already, which then gets the traffic.
            let _ = tracing_subscriber::fmt()
                .with_writer(writer)
                .with_level(false)
                .with_target(false)
                .log_internal_errors(false)
                .try_init();
        }
        Err(error) => {
            let cause = format!("{}: {error}", directory.display());
            refusals.push((asker.origin.clone(), OptionError::Refused { name: LOG.spec.name, cause }));
        }
    }
    refusals
}

/// The first free number, or when all are taken the oldest file.
fn next_file(directory: &Path) -> io::Result<File> {
    fs::create_dir_all(directory)?;
    let paths = || (0..FILES).map(|number| directory.join(format!("maridlog.{number:03}")));
    let is_taken =
        |result: &io::Result<File>| result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::AlreadyExists);
    paths().map(File::create_new).find(|result| !is_taken(result)).unwrap_or_else(|| {
        // A link of that name is removed, and not followed.
        let age = |path: &PathBuf| path.symlink_metadata().and_then(|metadata| metadata.modified()).ok();
        let oldest = paths().min_by_key(age).unwrap_or_default();
        fs::remove_file(&oldest).and_then(|()| File::create_new(&oldest))
    })
}

struct Log {
    directory: PathBuf,
    file: File,
    written: usize,
}

impl Write for Log {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if self.written >= FILE_BYTES {
            (self.file, self.written) = (next_file(&self.directory)?, 0);
        }
        self.written += line.len();
        self.file.write_all(line).map(|()| line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
