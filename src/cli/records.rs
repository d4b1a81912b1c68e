//! `convert` and `annotate`.

use std::io::{self, BufWriter};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, Subcommand};
use rayon::prelude::*;

use super::shard::Shard;
use super::{Context, WrongCall, interrupt, seconds, warn, with_jobs};
use crate::engine::{GameKind, Limits, with_game};
use crate::files;
use crate::record::{Fault, Format, Input, Output, Raw, Recorded};
use crate::search::Searchable;
use crate::study::Draw;
use crate::tools::annotate::{Analysts, Site};

const DEFAULT_TIME: Duration = Duration::from_millis(250);
/// How much text is converted at once, shared among the threads.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Write records of games in another format
    Convert(ConvertArguments),
    /// Analyse games, mark their mistakes, and add the better lines
    Annotate(AnnotateArguments),
}

#[derive(Debug, Args)]
pub struct Files {
    /// PGN, CSA, KIF, KI2, or a game a line; also in .gz, .zst or .zip; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    inputs: Vec<PathBuf>,
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// How many threads work [default: one a core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
}

#[derive(Debug, Args)]
pub struct ConvertArguments {
    #[command(flatten)]
    files: Files,
    /// pgn, csa, kif, ki2, or moves for a line a game [default: by the extension of --out]
    #[arg(long, value_name = "FORMAT", required_unless_present = "out")]
    to: Option<String>,
}

#[derive(Debug, Args)]
pub struct AnnotateArguments {
    #[command(flatten)]
    files: Files,
    /// Also write a web page for each game, and an index, into this directory
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// The time for each position [default: 0.25, unless --depth or --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The depth for each position
    #[arg(long, value_parser = clap::value_parser!(i32).range(1..))]
    depth: Option<i32>,
    /// The most nodes for each position
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Annotate only the Ith of N parts of the games; `marid convert` joins the results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Convert(arguments) => with_jobs(arguments.files.jobs, || arguments.run(context)),
            Self::Annotate(arguments) => with_jobs(arguments.files.jobs, || arguments.run(context)),
        }
    }
}

/// Where records go, and how many did not get there.
struct Progress<'a> {
    output: Output<'a>,
    skipped: usize,
}

impl Progress<'_> {
    fn skip(&mut self, fault: &Fault) {
        warn(&fault.to_string());
        self.skipped += 1;
    }
}

impl Files {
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
        mut work: impl FnMut(Input, GameKind, &mut Progress) -> Result<()>,
    ) -> Result<()> {
        let mut fill = |stream: &mut dyn io::Write| {
            let mut progress = Progress { output: Output::new(stream, self.out_extension()), skipped: 0 };
            for path in &self.inputs {
                match Input::open(path) {
                    Ok(input) => {
                        let game = context.game.or_else(|| GameKind::of_records(&input));
                        work(input, game.unwrap_or_default(), &mut progress)?;
                    }
                    Err(fault) => progress.skip(&fault),
                }
            }
            conclude(progress)
        };
        let Some(out) = self.out() else { return fill(&mut BufWriter::new(io::stdout().lock())) };
        if self.inputs.iter().any(|input| files::are_same(input, out)) {
            return Err(WrongCall(format!("{} is one of the inputs", out.display())).into());
        }
        let mut failure = None;
        let written = files::replace(out, |file| {
            failure = fill(file).err();
            failure.as_ref().map_or(Ok(()), |_| Err(io::ErrorKind::Other.into()))
        });
        failure.map_or_else(|| written.with_context(|| format!("cannot write {}", out.display())), Err)
    }
}

fn conclude(Progress { mut output, skipped }: Progress) -> Result<()> {
    output.flush()?;
    if skipped > 0 {
        warn(&format!("{} read, {skipped} skipped", output.count));
    }
    if output.misfits > 0 {
        warn("characters that Shift_JIS lacks were written as `&#233;` and the like; .kifu and .ki2u hold them all");
    }
    ensure!(output.count > 0, "there is no readable record");
    Ok(())
}

impl ConvertArguments {
    fn run(&self, context: &Context) -> Result<()> {
        if !GameKind::ALL.into_iter().any(|game| with_game!(game, G => self.format::<G>().is_some())) {
            return Err(WrongCall("--to must be pgn, csa, kif, ki2, pdn or moves".to_owned()).into());
        }
        self.files.each(context, |input, game, progress| with_game!(game, G => self.convert::<G>(input, progress)))
    }

    fn format<G: Recorded>(&self) -> Option<&'static Format<G>> {
        let name = self.to.as_deref().unwrap_or(self.files.out_extension());
        Format::named(name).or_else(|| Format::with_extension(name))
    }

    fn convert<G: Recorded>(&self, input: Input, progress: &mut Progress) -> Result<()> {
        let is_known = input.format::<G>().is_some();
        let mut raws = input.raws::<G>();
        let Some(Format { writer, .. }) = self.format::<G>() else {
            if is_known {
                return Err(WrongCall(format!("{} is written only as {}", G::NAME, Format::<G>::names())).into());
            }
            raws.filter_map(Result::err).for_each(|fault| progress.skip(&fault));
            return Ok(());
        };
        let convert = |raw: Result<Raw<G>, Fault>| Ok(raw?.read()?.map(|record| (writer.write)(&record)));
        while let Some(batch) = next_batch(&mut raws) {
            for text in batch.into_par_iter().filter_map(|raw| convert(raw).transpose()).collect::<Vec<_>>() {
                match text {
                    Ok(text) => progress.output.push(writer, &text)?,
                    Err(fault) => progress.skip(&fault),
                }
            }
        }
        Ok(())
    }
}

fn next_batch<G: Recorded>(raws: impl Iterator<Item = Result<Raw<G>, Fault>>) -> Option<Vec<Result<Raw<G>, Fault>>> {
    let (mut batch, mut bytes) = (Vec::new(), 0);
    for raw in raws {
        bytes += raw.as_ref().map_or(BATCH_BYTES / 64, |raw| raw.text.capacity());
        batch.push(raw);
        if bytes >= BATCH_BYTES {
            break;
        }
    }
    Some(batch).filter(|batch| !batch.is_empty())
}

impl AnnotateArguments {
    fn run(&self, context: &Context) -> Result<()> {
        let part = self.shard.map_or(Ok(0..u64::MAX), |shard| shard.of_records(&self.files.inputs, context.game))?;
        if part.is_empty() {
            return self.files.out().map_or(Ok(()), |out| Ok(files::replace(out, |_| Ok(()))?));
        }
        let mut are_ours = (0..u64::MAX).map(|number| part.contains(&number));
        let mut site = self.html.as_deref().map(Site::new).transpose()?;
        let interrupt = interrupt::on_ctrl_c()?;
        let written = self.files.each(context, |input, game, progress| {
            let move_time = self.time.or((self.depth.is_none() && self.nodes.is_none()).then_some(DEFAULT_TIME));
            let limits = Limits { depth: self.depth, nodes: self.nodes, move_time, ..Limits::default() };
            let engines = (0..rayon::current_num_threads()).map(|_| context.engine(game)).collect::<Result<_>>()?;
            let analysts = Analysts::new(engines, limits, interrupt.clone());
            with_game!(game, G => self.annotate::<G>(input, &mut are_ours, &analysts, site.as_mut(), progress))
        });
        let saved = written.and_then(|()| site.map_or(Ok(()), Site::finish));
        if interrupt.is_raised() {
            bail!("interrupted{}", if saved.is_ok() { "; the games that were finished are kept" } else { "" });
        }
        saved
    }

    fn annotate<G: Recorded + Searchable + Draw>(
        &self,
        input: Input,
        are_ours: &mut dyn Iterator<Item = bool>,
        analysts: &Analysts,
        mut site: Option<&mut Site>,
        progress: &mut Progress,
    ) -> Result<()> {
        let format = Format::<G>::with_extension(self.files.out_extension()).into_iter().chain(input.format());
        let writer = &format.into_iter().find(|format| format.writer.has_comments).unwrap_or(&G::FORMATS[0]).writer;
        let raws = input.raws::<G>().filter(|_| are_ours.next() == Some(true));
        for record in raws.filter_map(|raw| raw.and_then(|raw| raw.read()).transpose()) {
            let Ok(mut record) = record.inspect_err(|fault| progress.skip(fault)) else { continue };
            match analysts.review(&record) {
                Ok(review) => {
                    site.iter_mut().try_for_each(|site| site.add(&record, &review))?;
                    review.mark(&mut record);
                }
                Err(_) if analysts.interrupt.is_raised() => break,
                Err(error) => warn(&format!("game {} is left as it was: {error}", progress.output.count + 1)),
            }
            progress.output.push(writer, &(writer.write)(&record))?;
            progress.output.flush()?;
        }
        Ok(())
    }
}
