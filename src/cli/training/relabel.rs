//! `relabel`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::game_named;
use super::teacher::TeacherArguments;
use crate::cli::flags;
use crate::cli::{Context, say};
use crate::engine::{GameKind, with_game};
use crate::eval::Evaluation;
use crate::options::{FromOptions, Options};
use crate::search::Searchable;
use crate::tools::corpus::Corpus;
use crate::tools::datagen::relabel;

#[derive(Debug, Args)]
#[group(id = "relabel")]
pub struct Arguments {
    /// Files that `datagen` wrote, all of one game
    #[arg(required = true)]
    data: Vec<PathBuf>,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    teaching: TeacherArguments,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    pub jobs: Option<NonZeroUsize>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let inputs =
            self.data.iter().map(|path| Ok((path.clone(), Corpus::open(path)?))).collect::<Result<Vec<_>>>()?;
        let name = &inputs[0].1.game;
        ensure!(inputs.iter().all(|(_, corpus)| corpus.game == *name), "the files are not all of one game");
        let game = game_named(name)?;
        let options = context.options(game)?;
        let positions = with_game!(game, G => self.write::<G>(game, &options, &inputs))?;
        say(&format!("{positions} positions in {}", self.out.display()))
    }

    fn write<G: Searchable>(&self, game: GameKind, options: &Options, inputs: &[(PathBuf, Corpus)]) -> Result<u64> {
        let (mut labellers, evaluation) = (self.teaching.labellers::<G>(options)?, Evaluation::new(options)?);
        for labeller in labellers.iter_mut().filter(|labeller| labeller.judge.is_none()) {
            let teacher = self.teaching.teacher(game, options, &evaluation)?;
            labeller.judge = Some(Box::new((teacher, G::Rules::from_options(options))));
        }
        relabel(inputs, &self.out, &mut labellers)
    }
}
