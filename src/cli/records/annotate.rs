//! `annotate`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use clap::Args;

use super::{Files, RecordSink};
use crate::book::{BOOK_FILE, Book};
use crate::cli::analysis::{EngineFlags, for_analysis};
use crate::cli::flags::{self, seconds};
use crate::cli::shard::{self, Shard};
use crate::cli::{Context, say, warn};
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::game::Side;
use crate::record::{Format, Input};
use crate::tools::annotate::{Analyser, BookExit, Language, Reviewable, ReviewedGame, Site, Summary};
use crate::tools::{EnginePool, Interrupt};

const DEFAULT_TIME: Duration = Duration::from_millis(250);

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    pub files: Files,
    /// Also write a web page for each game, and an index, into this directory
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// Sum up this player's games: accuracy by phase and colour, and the worst moments
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Say in pages and in the summary where each game left this book [default: `BookFile`, if that is set]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// The language of verdicts and pages
    #[arg(long, value_enum, default_value_t)]
    language: Language,
    /// The time for each position [default: 0.25, unless --depth or --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The depth for each position
    #[arg(long, value_parser = flags::depth())]
    depth: Option<i32>,
    /// The most nodes for each position
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    #[command(flatten)]
    engine: EngineFlags,
    /// Annotate only the Ith of N parts of the games; `marid convert` joins the results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

/// What is made beside the annotated records.
struct Reports {
    /// Those of the shards before this one, which the numbers go on from.
    earlier_games: usize,
    site: Option<Site>,
    summary: Option<Summary>,
}

impl Arguments {
    /// How many engines search at once, unless `--jobs` says.
    pub fn jobs(&self, context: &Context) -> NonZeroUsize {
        self.engine.jobs(context)
    }

    pub fn run(&self, context: &Context) -> Result<()> {
        let part = self.shard.map_or(Ok(0..u64::MAX), |shard| shard.of_records(&self.files.inputs, context))?;
        if part.is_empty() {
            return self.files.out().map_or(Ok(()), |out| files::save(out, |_| Ok(())));
        }
        let mut are_ours = (0..u64::MAX).map(|number| part.contains(&number));
        let mut reports = Reports {
            earlier_games: part.start as usize,
            site: self.html.as_deref().map(|directory| Site::new(directory, self.language)).transpose()?,
            summary: self.player.as_deref().map(|player| Summary::new(player, self.language)),
        };
        let interrupt = Interrupt::on_signal()?;
        let written = self.files.each(context, |input, game, sink| {
            let analyser = self.analyser(context, game, &interrupt)?;
            let book = self.book.clone().or(context.options(game)?.get(&BOOK_FILE));
            let book = book.filter(|_| reports.site.is_some() || reports.summary.is_some());
            with_game!(game, G => self.annotate::<G>(input, &mut are_ours, &analyser, book, &mut reports, sink))
        });
        let saved = written.and_then(|()| self.finish(reports));
        if interrupt.is_raised() {
            bail!("interrupted{}", if saved.is_ok() { "; the games that were finished are kept" } else { "" });
        }
        saved
    }

    fn analyser(&self, context: &Context, game: GameKind, interrupt: &Interrupt) -> Result<Analyser> {
        let mut name = "Marid".to_owned();
        let engines = EnginePool::new(|| match self.engine.remote(game, context)? {
            Some(remote) => {
                remote.name().clone_into(&mut name);
                Ok(Box::new(remote))
            }
            None => for_analysis(context).engine(game),
        })?;
        let limits = flags::limits(self.time, self.depth, self.nodes, DEFAULT_TIME);
        Ok(Analyser { engines, name, limits, scores_alternatives: self.html.is_some(), interrupt: interrupt.clone() })
    }

    fn annotate<G: Reviewable>(
        &self,
        input: Input,
        are_ours: &mut dyn Iterator<Item = bool>,
        analyser: &Analyser,
        book: Option<PathBuf>,
        reports: &mut Reports,
        sink: &mut RecordSink,
    ) -> Result<()> {
        let book = book.map(|path| Book::<G>::open(&path).with_context(|| path.display().to_string())).transpose()?;
        let mut formats = Format::<G>::with_extension(self.files.out_extension()).into_iter().chain(input.format());
        let format = formats.find(|format| format.writer.has_comments).unwrap_or(&G::FORMATS[0]);
        let raws = input.raws::<G>().filter(|_| are_ours.next() == Some(true));
        for record in raws.filter_map(|raw| raw.and_then(|raw| raw.read()).transpose()) {
            let Ok(mut record) = record.inspect_err(|error| sink.skip(error)) else { continue };
            let number = reports.earlier_games + sink.output.count + 1;
            match analyser.review(&record) {
                Ok(review) => {
                    let exit = book.as_ref().map(|book| BookExit::find(book, &record, self.language)).transpose()?;
                    reports.add(&ReviewedGame {
                        number,
                        record: &record,
                        review: &review,
                        book_exit: exit.as_ref(),
                    })?;
                    review.mark(&mut record, format, self.language);
                }
                Err(_) if analyser.interrupt.is_raised() => break,
                Err(error) => warn(&format!("game {number} is left as it was: {error}")),
            }
            sink.output.push(&format.writer, &(format.writer.write)(&record))?;
            sink.output.flush()?;
        }
        Ok(())
    }

    /// Writes the index, and prints the summary where it cannot get among the records.
    fn finish(&self, Reports { site, summary, .. }: Reports) -> Result<()> {
        if let Some((site, directory)) = site.zip(self.html.as_ref()) {
            shard::save_index(self.shard, directory, &site.index(summary.as_ref())?)?;
        }
        let Some((summary, player)) = summary.zip(self.player.as_ref()) else { return Ok(()) };
        ensure!(!summary.is_empty(), "no game has a player named {player}");
        if self.files.out().is_some() {
            return say(summary.to_string().trim_end());
        }
        warn(summary.to_string().trim_end());
        Ok(())
    }
}

impl Reports {
    fn add<G: Reviewable>(&mut self, game: &ReviewedGame<'_, G>) -> Result<()> {
        let side = self.summary.as_mut().and_then(|summary| {
            let leave_out = |cause| warn(&format!("game {} is left out of the summary: {cause}", game.number));
            summary.side_in(game.record).map_err(leave_out).ok()?.inspect(|&side| summary.add(game, side))
        });
        self.site.as_mut().map_or(Ok(()), |site| site.add(game, side.unwrap_or(Side::First)))
    }
}
