//! Gathering a book from games, lines and other books.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use indicatif::ProgressBar;
use rayon::prelude::*;

use super::games::{RecordLines, read};
use super::lines::{self, Written};
use super::{Filter, is_book};
use crate::book::{Book, BookBuilder, BookFormat as _, Bookable, Mark, Stats, ensure_open_format};
use crate::files;
use crate::game::Ply;
use crate::record::{FileLine, Format, Input, RawRecord, ReadOptions, Recorded, Source};
use crate::search::Tactics;
use crate::tools::progress;

/// So much text is read in parallel while the next batch is cut from the file.
const BATCH_BYTES: usize = 4 << 20;

/// What to build a book from.
#[derive(Debug)]
pub struct Build {
    /// Games, lines and books.
    pub inputs: Vec<PathBuf>,
    /// Games or lines whose last moves are never to be played.
    pub anti_books: Vec<PathBuf>,
    /// Which moves of the games count.
    pub filter: Filter,
    /// Whether lines that lose material are left out.
    pub rejects_gambits: bool,
    /// How the inputs are read.
    pub reading: ReadOptions,
}

/// What went into a book.
#[derive(Clone, Copy, Debug, Default)]
pub struct BuildTotals {
    /// The games that passed the filter.
    pub games: usize,
    /// The variations in them, whether or not they were taken.
    pub variations: usize,
    /// The written lines, and the records of anti-books.
    pub lines: usize,
    /// What was left out with a warning.
    pub skipped: usize,
    /// The positions in the book.
    pub positions: usize,
    /// The moves in it.
    pub moves: usize,
}

/// Whether a file's first lines are games or lines of `G`.
pub fn is_written_in<G: Recorded>(source: &Source) -> bool {
    Format::<G>::of(source).is_some() || source.head().any(lines::begins_a_line::<G>)
}

/// A line of play passes for a record without tags, so only a file's name or its other lines make it one of games.
fn holds_games<G: Recorded>(source: &Source) -> bool {
    let is_of_record = |line: &str| G::FORMATS.iter().any(|format| (format.recognises)(line));
    let is_of_lines = |line: &str| lines::begins_a_line::<G>(line) || line.starts_with(lines::NOTE);
    let telling = source.head().map(str::trim).find(|line| is_of_lines(line) || is_of_record(line));
    Format::<G>::with_extension(&source.extension()).is_some() || telling.is_some_and(|line| !is_of_lines(line))
}

impl Build {
    /// Builds the book and replaces `out` with it. What has to be left out on the way is told to `warn`.
    pub fn run<G: Bookable + Recorded + Tactics>(
        &self,
        out: &Path,
        warn: &(dyn Fn(&str) + Sync),
    ) -> Result<BuildTotals> {
        let bar = progress::bar((self.inputs.len() + self.anti_books.len()) as u64, "files");
        let mut import =
            BookImport::<G> { build: self, builder: BookBuilder::default(), totals: BuildTotals::default(), bar, warn };
        for (paths, is_anti) in [(&self.inputs, false), (&self.anti_books, true)] {
            paths.iter().try_for_each(|path| import.add_file(path, is_anti))?;
        }
        let BookImport { builder, mut totals, bar, .. } = import;
        bar.set_message("(sorting and writing)");
        let contents = builder.finish(self.filter.min_games);
        contents.positions().for_each(|entries| {
            (totals.positions, totals.moves) = (totals.positions + 1, totals.moves + entries.len());
        });
        ensure!(totals.moves > 0, "no move is left for the book, so {} was not written", out.display());
        files::save(out, |file| G::Format::write(&contents, file))?;
        Ok(totals)
    }
}

struct BookImport<'a, G: Bookable> {
    build: &'a Build,
    builder: BookBuilder<G>,
    totals: BuildTotals,
    bar: ProgressBar,
    warn: &'a (dyn Fn(&str) + Sync),
}

impl<G: Bookable + Recorded + Tactics> BookImport<'_, G> {
    fn skip(&mut self, cause: &dyn std::fmt::Display) {
        self.totals.skipped += 1;
        self.bar.suspend(|| (self.warn)(&cause.to_string()));
    }

    /// A file that cannot be read at all fails the build, whose book would silently lack it.
    fn add_file(&mut self, path: &Path, is_anti: bool) -> Result<()> {
        let name = || path.display().to_string();
        ensure_open_format(path).with_context(name)?;
        if is_book::<G>(path) {
            ensure!(!is_anti, "{}: an anti-book holds games or lines", name());
            let messages = Book::open(path).and_then(|book| book.export(&mut self.builder)).with_context(name)?;
            messages.iter().for_each(|message| self.skip(&format!("{}: {message}", name())));
        } else {
            let mut input = Input::open(path, self.build.reading)?;
            if input.first().map_or(input.format::<G>().is_some(), holds_games::<G>) {
                if is_anti { self.add_anti_games(input) } else { self.add_games(input) }
            } else {
                input.try_for_each(|source| self.add_lines(source?, is_anti))?;
            }
        }
        self.bar.inc(1);
        Ok(())
    }

    fn add_games(&mut self, input: Input) {
        let (mut raws, filter, start) = (input.raws::<G>(), &self.build.filter, G::start().key());
        let mut batch = RawRecord::batch(&mut raws, BATCH_BYTES);
        while !batch.is_empty() {
            let read = || batch.into_par_iter().map(|raw| RecordLines::read(&raw?, filter, start)).collect::<Vec<_>>();
            let games;
            (games, batch) = rayon::join(read, || RawRecord::batch(&mut raws, BATCH_BYTES));
            for game in games.into_iter().filter_map(Result::transpose) {
                match game {
                    Ok(game) => {
                        self.totals.variations += game.variations;
                        game.add_to(&mut self.builder);
                        self.totals.games += 1;
                    }
                    Err(fault) => self.skip(&fault),
                }
            }
            self.bar.set_message(format!("({} games)", self.totals.games));
        }
    }

    fn add_anti_games(&mut self, input: Input) {
        for record in input.raws::<G>().filter_map(|raw| raw.and_then(|raw| read(&raw, Ply::MAX)).transpose()) {
            match record {
                Ok(record) => self.forbid_last(record.moves()),
                Err(fault) => self.skip(&fault),
            }
        }
    }

    fn forbid_last(&mut self, moves: impl Iterator<Item = (G, G::Move)>) {
        if let [.., before, Some((position, mv))] = moves.fold([None, None], |[_, before], step| [before, Some(step)]) {
            let stats = Stats { mark: Mark::Never, ..Stats::default() };
            self.builder.add_move(&position, before.map(|(_, last)| last), mv, stats);
            self.totals.lines += 1;
        }
    }

    fn add_lines(&mut self, source: Source, is_anti: bool) -> Result<()> {
        let place = source.place(0);
        let is_blank = source.head().all(|line| line.trim().is_empty() || line.trim().starts_with(['#', '!']));
        ensure!(is_blank || is_written_in::<G>(&source), "{place}: it holds no games, lines or book of {}", G::NAME);
        let groups = lines::group(source)?;
        let fault = |line, cause| FileLine { line, ..place.clone() }.fault(cause);
        let read: Vec<_> = groups.par_iter().map(|group| Written::<G>::read(group)).collect();
        for (written, group) in read.into_iter().zip(&groups) {
            match written {
                Err(flaw) => self.skip(&fault(flaw.line, flaw.cause)),
                Ok(written) if is_anti => self.forbid_last(written.moves()),
                Ok(written) if self.build.rejects_gambits && written.loses_material() => {
                    self.skip(&fault(group[0].number, "the line loses material".to_owned()));
                }
                Ok(written) => {
                    written.add_to(&mut self.builder);
                    self.totals.lines += 1;
                }
            }
        }
        Ok(())
    }
}
