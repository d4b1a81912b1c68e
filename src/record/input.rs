//! What a path on the command line leads to.

use std::path::Path;

use super::archive::{self, ArchiveMember};
use super::format::RawRecords;
use super::source::extension;
use super::{FileLine, Format, RawRecord, ReadError, ReadOptions, Record, Recorded, Source};

/// A file, the files of a zip archive, or standard input for `-`. It yields each file in turn.
pub struct Input {
    first: Option<Result<Source, ReadError>>,
    rest: std::vec::IntoIter<ArchiveMember>,
    options: ReadOptions,
}

impl Input {
    /// Opens `path`, and reads far enough to tell what it holds.
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self, ReadError> {
        let name = if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() };
        let place = FileLine { file: name.as_str().into(), line: 0 };
        let mut rest = archive::members(path, &name).map_err(|error| place.fault(error))?.into_iter();
        Ok(Self { first: rest.next().map(|member| Source::open(member, options)), rest, options })
    }

    /// The first file, while it is unread.
    pub fn first(&self) -> Option<&Source> {
        self.first.as_ref()?.as_ref().ok()
    }

    /// Fails if it is one file, and that cannot be unpacked.
    pub fn ensure_readable(&self) -> Result<(), ReadError> {
        match &self.first {
            Some(Err(error)) if self.rest.len() == 0 => Err(error.clone()),
            _ => Ok(()),
        }
    }

    /// The format of the first file that has one of `G`'s. It is none if the input is not of that game.
    pub fn format<G: Recorded>(&self) -> Option<&'static Format<G>> {
        let by_name = |member: &ArchiveMember| Format::with_extension(&extension(&member.name));
        self.first().and_then(Format::of).or_else(|| self.rest.as_slice().iter().find_map(by_name))
    }

    /// How strongly the input shows itself to be of `G`, if it has one of its formats. Games may share a format's
    /// shape, so most counts a first record that has a move or a position of this game, and next the extension.
    pub fn evidence<G: Recorded>(&self) -> Option<[bool; 2]> {
        let format = self.format::<G>()?;
        let is_named = |source: &Source| Format::<G>::with_extension(&source.extension()).is_some();
        Some(self.first().map_or([false; 2], |source| [format.reads_start_of(source), is_named(source)]))
    }

    /// Each record as text, to be read later or on another thread. A fault stands for a record or a file that is lost.
    pub fn raws<G: Recorded>(self) -> impl Iterator<Item = Result<RawRecord<G>, ReadError>> + Send {
        self.flat_map(|source| {
            let (raws, fault) = match source.and_then(RawRecords::new) {
                Ok(raws) => (Some(raws), None),
                Err(fault) => (None, Some(Err(fault))),
            };
            raws.into_iter().flatten().chain(fault)
        })
    }

    /// Each record, read in full.
    pub fn records<G: Recorded>(self) -> impl Iterator<Item = Result<Record<G>, ReadError>> + Send {
        self.raws().filter_map(|raw| raw.and_then(|raw| raw.read()).transpose())
    }
}

impl Iterator for Input {
    type Item = Result<Source, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.first.take().or_else(|| self.rest.next().map(|member| Source::open(member, self.options)))
    }
}
