//! File formats, and cutting a file into its records.

use super::{
    FileLine, LookalikeCheck, MOVES_FORMAT, ReadError, ReadOptions, Record, RecordError, Recorded, Source, SourceLine,
};
use crate::game::{Game, Ply};

/// The longest text of one record.
pub const MAX_RECORD_BYTES: usize = 16 << 20;
/// About the length of a game.
const USUAL_BYTES: usize = 1024;

/// Reads the text of a record, and may stop after so many plies. Text that is no record, such as a title, gives none.
type ReadFn<G> = fn(&str, Ply) -> Result<Option<Record<G>>, RecordError>;

/// A way of keeping records in a file.
#[derive(Debug)]
pub struct Format<G: Game> {
    /// Its name on the command line.
    pub name: &'static str,
    /// The extensions of its files, in lower case.
    pub extensions: &'static [&'static str],
    /// Whether a line, trimmed, could only be of this format, or of one that the game lists earlier.
    pub recognises: fn(&str) -> bool,
    /// Makes a splitter for a file, whose first lines it may look at.
    pub splitter: fn(&Source) -> Box<dyn Splitter>,
    /// Reads a record.
    pub read: ReadFn<G>,
    /// How it is written.
    pub writer: Writer<G>,
}

/// How a format is written.
#[derive(Debug)]
pub struct Writer<G: Game> {
    /// The text of a record, in whole lines.
    pub write: fn(&Record<G>) -> String,
    /// What stands between two records.
    pub separator: &'static str,
    /// Whether it keeps comments.
    pub has_comments: bool,
    /// The extension of files that other programs expect in Shift_JIS.
    pub shift_jis_extension: Option<&'static str>,
}

impl<G: Recorded> Format<G> {
    /// The names of all the game's formats.
    pub fn names() -> String {
        G::FORMATS.iter().map(|format| format.name).collect::<Vec<_>>().join(", ")
    }

    /// The format with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        G::FORMATS.iter().find(|format| format.name.eq_ignore_ascii_case(name))
    }

    /// The format of files with this extension.
    pub fn with_extension(extension: &str) -> Option<&'static Self> {
        G::FORMATS.iter().find(|format| format.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension)))
    }

    /// The format that the first lines of a file show, or else its name.
    pub fn of(source: &Source) -> Option<&'static Self> {
        let is_shown = |format: &&Self| source.head().any(|line| (format.recognises)(line.trim()));
        let named = Self::with_extension(&source.extension());
        match G::FORMATS.iter().find(is_shown) {
            // Bare moves may be one game that runs over several lines, if the name says so.
            Some(shown) if shown.name == MOVES_FORMAT => {
                named.filter(|named| named.reads_start_of(source)).or(Some(shown))
            }
            shown => shown.or(named),
        }
    }

    /// Whether the file begins with a record that has a move, or a position of its own.
    pub(super) fn reads_start_of(&self, source: &Source) -> bool {
        let head: String = source.head().flat_map(|line| [line, "\n"]).collect();
        let is_evidence = |record: Record<G>| !record.main.steps.is_empty() || record.start.key() != G::start().key();
        (self.read)(&head, 1).is_ok_and(|record| record.is_some_and(is_evidence))
    }
}

/// Finds where records begin, without reading them.
pub trait Splitter: Send {
    /// Takes the next line, and gives the offset in it at which a new record begins, if one does. The line from there
    /// on is then given again, as the first of that record.
    fn cut(&mut self, line: &str) -> Option<usize>;
}

/// The text of one record.
#[derive(Clone, Debug)]
pub struct RawRecord<G: Game> {
    /// Where it begins.
    pub place: FileLine,
    /// The format it is in.
    pub format: &'static Format<G>,
    /// Its lines.
    pub text: String,
    options: ReadOptions,
}

impl<G: Game> RawRecord<G> {
    /// The next records, of about so many bytes, to be shared among threads. There are none at the end.
    pub fn batch(
        raws: &mut impl Iterator<Item = Result<Self, ReadError>>,
        bytes: usize,
    ) -> Vec<Result<Self, ReadError>> {
        let (mut batch, mut taken) = (Vec::new(), 0);
        while taken < bytes
            && let Some(raw) = raws.next()
        {
            taken += raw.as_ref().map_or(USUAL_BYTES, |raw| raw.text.capacity());
            batch.push(raw);
        }
        batch
    }

    /// Reads it all. Text between records, such as a title, gives none.
    pub fn read(&self) -> Result<Option<Record<G>>, ReadError> {
        self.read_opening(Ply::MAX)
    }

    /// Reads the tags, the result and the first `plies` of the main line, and warns of what is wrong in those.
    pub fn read_opening(&self, plies: Ply) -> Result<Option<Record<G>>, ReadError> {
        let record = self.read_quietly(plies)?;
        let warnings = record.iter().flat_map(|record| &record.warnings);
        warnings.for_each(|warning| (self.options.warn)(&self.locate(warning)));
        Ok(record)
    }

    /// The same, without the warnings.
    pub fn read_quietly(&self, plies: Ply) -> Result<Option<Record<G>>, ReadError> {
        let mut record = (self.format.read)(&self.text, plies).map_err(|error| self.locate(&error))?;
        record.iter_mut().for_each(|record| record.main.steps.truncate(plies));
        Ok(record)
    }

    fn locate(&self, error: &RecordError) -> ReadError {
        FileLine { line: self.place.line + error.line, ..self.place.clone() }.fault(&error.cause)
    }
}

/// The records of one file.
pub(super) struct RawRecords<G: Game> {
    source: Source,
    format: &'static Format<G>,
    splitter: Box<dyn Splitter>,
    /// A line with the offset at which the coming record begins.
    rest: Option<(SourceLine, usize)>,
    /// Why the line in hand is lost, if it is.
    loss: Option<ReadError>,
    lookalike: LookalikeCheck,
}

impl<G: Recorded> RawRecords<G> {
    pub fn new(mut source: Source) -> Result<Self, ReadError> {
        if let Some(format) = Format::<G>::of(&source) {
            if G::FORMATS.iter().any(|format| format.writer.shift_jis_extension.is_some()) {
                source.expect_shift_jis();
            }
            let splitter = (format.splitter)(&source);
            return Ok(Self { source, format, splitter, rest: None, loss: None, lookalike: LookalikeCheck::default() });
        }
        let unknown =
            source.place(0).fault(format!("it is not a known kind of {} record ({})", G::NAME, Format::<G>::names()));
        Err(source.next().and_then(Result::err).unwrap_or(unknown))
    }

    /// A line that cannot be read gets a placeholder, so that the splitter can tell which record is lost with it.
    fn next_line(&mut self) -> Option<(SourceLine, usize)> {
        self.rest.take().or_else(|| {
            let placeholder = |fault| SourceLine { number: self.loss.insert(fault).place.line, text: "?".to_owned() };
            Some((self.source.next()?.unwrap_or_else(placeholder), 0))
        })
    }
}

impl<G: Recorded> Iterator for RawRecords<G> {
    type Item = Result<RawRecord<G>, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let (mut text, mut first_line, mut fault) = (String::with_capacity(USUAL_BYTES), None, None);
        while let Some((line, start)) = self.next_line() {
            let (number, part) = (*first_line.get_or_insert(line.number), &line.text[start..]);
            let cut = self.splitter.cut(part);
            if text.len() + cut.unwrap_or(part.len()) <= MAX_RECORD_BYTES {
                text.extend([&part[..cut.unwrap_or(part.len())], "\n"]);
            } else if fault.is_none() {
                let cause = format!("the record is longer than {} MiB", MAX_RECORD_BYTES >> 20);
                fault = Some(self.source.place(number).fault(cause));
            }
            if let Some(cut) = cut {
                self.rest = Some((line, start + cut));
                break;
            }
            fault = fault.or(self.loss.take());
        }
        let (format, options) = (self.format, self.source.options);
        let raw = first_line.map(|line| RawRecord { place: self.source.place(line), format, text, options });
        match &raw {
            // Of a record with an illegal move, only a position of its own is evidence.
            Some(raw) => self.lookalike.add(|| {
                let own_start = || raw.read_quietly(0).ok()?.filter(|record| record.start.key() != G::start().key());
                raw.read_quietly(Ply::MAX).unwrap_or_else(|_| own_start())
            }),
            None => self.lookalike.finish(&self.source.place(0), options),
        }
        fault.map(Err).or(raw.map(Ok))
    }
}
