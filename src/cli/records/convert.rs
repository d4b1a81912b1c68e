//! `convert`.

use std::iter;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use super::{Files, RecordSink};
use crate::cli::{Context, UsageError};
use crate::engine::{GameKind, with_game};
use crate::record::{Format, Input, RawRecord, ReadError, Recorded};

/// How much text is converted at once, shared among the threads.
const BATCH_BYTES: usize = 1 << 20;

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    pub files: Files,
    /// pgn, csa, kif, ki2, pdn, or moves for a line a game [default: by the extension of --out]
    #[arg(long, value_name = "FORMAT", required_unless_present = "out")]
    to: Option<String>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        if !GameKind::ALL.into_iter().any(|game| with_game!(game, G => self.format::<G>().is_some())) {
            return Err(UsageError("--to must be pgn, csa, kif, ki2, pdn or moves".to_owned()).into());
        }
        self.files.each(context, |input, game, progress| with_game!(game, G => self.convert::<G>(input, progress)))
    }

    fn format<G: Recorded>(&self) -> Option<&'static Format<G>> {
        let name = self.to.as_deref().unwrap_or(self.files.out_extension());
        Format::named(name).or_else(|| Format::with_extension(name))
    }

    fn convert<G: Recorded>(&self, input: Input, progress: &mut RecordSink) -> Result<()> {
        let is_known = input.format::<G>().is_some();
        let mut raws = input.raws::<G>();
        let Some(Format { writer, .. }) = self.format::<G>() else {
            if is_known {
                return Err(UsageError(format!("{} is written only as {}", G::NAME, Format::<G>::names())).into());
            }
            raws.filter_map(Result::err).for_each(|fault| progress.skip(&fault));
            return Ok(());
        };
        let convert = |raw: Result<RawRecord<G>, ReadError>| Ok(raw?.read()?.map(|record| (writer.write)(&record)));
        for batch in
            iter::repeat_with(|| RawRecord::batch(&mut raws, BATCH_BYTES)).take_while(|batch| !batch.is_empty())
        {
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
