//! What `convert` and `annotate` share: records come from some files and go to one.

mod annotate;
mod convert;

use std::io::{self, BufWriter};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, Subcommand};

use super::flags::{self, with_jobs};
use super::{Context, warn};
use crate::engine::GameKind;
use crate::files;
use crate::record::{Input, Output, ReadError};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write records of games in another format
    Convert(convert::Arguments),
    /// Analyse games, mark their mistakes, and add the better lines
    Annotate(annotate::Arguments),
}

#[derive(Debug, Args)]
pub struct Files {
    /// PGN, CSA, KIF, KI2, PDN, or a game a line; also in .gz, .zst or .zip; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Convert(arguments) => arguments.files.work(context, || arguments.run(context)),
            Self::Annotate(mut arguments) => {
                arguments.files.jobs = arguments.files.jobs.or(Some(arguments.jobs(context)));
                arguments.files.work(context, || arguments.run(context))
            }
        }
    }
}

/// Where records go, and how many did not get there.
struct RecordSink<'a> {
    output: Output<'a>,
    skipped: usize,
    /// Whether an input could not be read to its end.
    is_cut_short: bool,
}

impl RecordSink<'_> {
    fn skip(&mut self, fault: &ReadError) {
        warn(&fault.to_string());
        self.skipped += 1;
        self.is_cut_short |= fault.ends_file;
    }
}

impl Files {
    /// Runs `work` on the threads asked for, unless an input cannot be read.
    fn work(&self, context: &Context, work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
        // A pipe can be read but once.
        let is_pipe = |path: &Path| path == "-" || !path.is_dir() && files::ensure_plain(path).is_err();
        for path in self.inputs.iter().filter(|path| !is_pipe(path)) {
            let input = open(path, context)?;
            let has_text = input.first().is_some_and(|source| source.head().any(|line| !line.trim().is_empty()));
            if let Some(out) = self.out().filter(|out| out.is_file() && has_text) {
                let (path, out) = (path.display(), out.display());
                ensure!(GameKind::of_records(&input).is_some(), "{path} holds no records, so {out} is left as it was");
            }
        }
        with_jobs(self.jobs, work)
    }

    fn out(&self) -> Option<&Path> {
        self.out.as_deref().filter(|&out| out != Path::new("-"))
    }

    fn out_extension(&self) -> &str {
        self.out().and_then(Path::extension).and_then(|extension| extension.to_str()).unwrap_or_default()
    }

    /// Gives `work` each input with its game. The output file is replaced only if a record gets into it.
    fn each(
        &self,
        context: &Context,
        mut work: impl FnMut(Input, GameKind, &mut RecordSink) -> Result<()>,
    ) -> Result<()> {
        let mut fill = |stream: &mut dyn io::Write| {
            let mut progress =
                RecordSink { output: Output::new(stream, self.out_extension()), skipped: 0, is_cut_short: false };
            for path in &self.inputs {
                let input = open(path, context)?;
                let game = context.game.or_else(|| GameKind::of_records(&input));
                work(input, game.unwrap_or_default(), &mut progress)?;
                if let Some(out) = self.out().filter(|out| progress.is_cut_short && out.is_file()) {
                    bail!("{} breaks off, so {} is left as it was", path.display(), out.display());
                }
            }
            conclude(progress)
        };
        let Some(out) = self.out() else { return fill(&mut BufWriter::new(io::stdout().lock())) };

        let mut failure = None;
        let written = files::replace(out, |file| {
            failure = fill(file).err();
            failure.as_ref().map_or(Ok(()), |_| Err(io::ErrorKind::Other.into()))
        });
        failure.map_or_else(|| written.with_context(|| format!("cannot write {}", out.display())), Err)
    }
}

fn open(path: &Path, context: &Context) -> Result<Input> {
    let input = Input::open(path, context.reading)?;
    input.ensure_readable()?;
    Ok(input)
}

fn conclude(RecordSink { mut output, skipped, .. }: RecordSink) -> Result<()> {
    output.flush()?;
    if skipped > 0 {
        warn(&format!("{} read, {skipped} skipped", output.count));
    }
    if output.unencodable > 0 {
        warn("characters that Shift_JIS lacks were written as `&#233;` and the like; .kifu and .ki2u hold them all");
    }
    ensure!(output.count > 0, "there is no readable record");
    Ok(())
}
