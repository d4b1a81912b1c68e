//! `annotate`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;

use super::{Files, RecordSink};
use crate::cli::flags::{self, seconds};
use crate::cli::shard::Shard;
use crate::cli::{Context, warn};
use crate::engine::with_game;
use crate::files;
use crate::record::{Format, Input, Recorded};
use crate::search::Searchable;
use crate::study::Draw;
use crate::tools::Interrupt;
use crate::tools::annotate::{EnginePool, Site};

const DEFAULT_TIME: Duration = Duration::from_millis(250);

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    pub files: Files,
    /// Also write a web page for each game, and an index, into this directory
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// The time for each position [default: 0.25, unless --depth or --nodes is given]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// The depth for each position
    #[arg(long, value_parser = flags::depth())]
    depth: Option<i32>,
    /// The most nodes for each position
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Annotate only the Ith of N parts of the games; `marid convert` joins the results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let part = self.shard.map_or(Ok(0..u64::MAX), |shard| shard.of_records(&self.files.inputs, context))?;
        if part.is_empty() {
            return self.files.out().map_or(Ok(()), |out| files::save(out, |_| Ok(())));
        }
        let mut are_ours = (0..u64::MAX).map(|number| part.contains(&number));
        let mut site = self.html.as_deref().map(Site::new).transpose()?;
        let interrupt = Interrupt::on_ctrl_c()?;
        let written = self.files.each(context, |input, game, progress| {
            let limits = flags::limits(self.time, self.depth, self.nodes, DEFAULT_TIME);
            let engines = (0..rayon::current_num_threads()).map(|_| context.engine(game)).collect::<Result<_>>()?;
            let engines = EnginePool::new(engines, limits, interrupt.clone());
            with_game!(game, G => self.annotate::<G>(input, &mut are_ours, &engines, site.as_mut(), progress))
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
        engines: &EnginePool,
        mut site: Option<&mut Site>,
        progress: &mut RecordSink,
    ) -> Result<()> {
        let format = Format::<G>::with_extension(self.files.out_extension()).into_iter().chain(input.format());
        let writer = &format.into_iter().find(|format| format.writer.has_comments).unwrap_or(&G::FORMATS[0]).writer;
        let raws = input.raws::<G>().filter(|_| are_ours.next() == Some(true));
        for record in raws.filter_map(|raw| raw.and_then(|raw| raw.read()).transpose()) {
            let Ok(mut record) = record.inspect_err(|fault| progress.skip(fault)) else { continue };
            match engines.review(&record) {
                Ok(review) => {
                    site.iter_mut().try_for_each(|site| site.add(&record, &review))?;
                    review.mark(&mut record);
                }
                Err(_) if engines.interrupt.is_raised() => break,
                Err(error) => warn(&format!("game {} is left as it was: {error}", progress.output.count + 1)),
            }
            progress.output.push(writer, &(writer.write)(&record))?;
            progress.output.flush()?;
        }
        Ok(())
    }
}
