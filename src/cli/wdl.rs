//! `fit-wdl`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::analysis::for_analysis;
use super::flags::{self, with_jobs};
use super::{Context, say, warn};
use crate::engine::{GameKind, Limits, with_game};
use crate::eval::{Handcrafted, WdlFile, WdlModel};
use crate::files;
use crate::record::{Input, Recorded};
use crate::tools::EnginePool;
use crate::tools::wdl::{self, FOLDS, FinishedGame};

#[derive(Debug, Args)]
pub struct Arguments {
    /// Finished games between strong players, in any format, of one game or of several
    #[arg(required = true, value_name = "FILE")]
    records: Vec<PathBuf>,
    /// The file to write. A game without records keeps its built-in model
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The nodes for each position
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// About the most positions to search, for each of chess, shogi and draughts
    #[arg(long, default_value = "10000")]
    positions: NonZeroUsize,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let mut inputs = Vec::new();
        for path in &self.records {
            let input = Input::open(path, context.reading)?;
            inputs.push((context.game.or_else(|| GameKind::of_records(&input)).unwrap_or_default(), input));
        }
        let mut file = WdlFile::built_in();
        for game in GameKind::ALL {
            let own: Vec<_> = inputs.extract_if(.., |input| input.0 == game).map(|(_, input)| input).collect();
            if !own.is_empty() {
                let model = with_jobs(self.jobs, || with_game!(game, G => self.fit::<G>(context, game, own)))?;
                file.games.insert(game.name().to_owned(), model);
            }
        }
        let save = |out| files::save(out, |stream| writeln!(stream, "{}", serde_json::to_string(&file)?));
        self.out.as_deref().map_or(Ok(()), save)
    }

    fn fit<G: Recorded + Handcrafted>(
        &self,
        context: &Context,
        game: GameKind,
        inputs: Vec<Input>,
    ) -> Result<WdlModel> {
        let records = inputs.into_iter().flat_map(Input::records::<G>);
        let games = FinishedGame::collect(records.filter_map(|it| it.map_err(|error| warn(&error.to_string())).ok()));
        ensure!(games.len() >= FOLDS, "{FOLDS} finished games of {game} are needed, and there are {}", games.len());
        let engines = EnginePool::new(|| for_analysis(context).engine(game))?;
        let limits = Limits { nodes: Some(self.nodes), ..Limits::default() };
        let samples = wdl::sample(&games, self.positions.get(), &engines, limits)?;
        let model @ WdlModel { drawishness, spread } = wdl::fit(&samples);
        let (games, positions) = (games.len(), samples.len());
        say(&format!(
            "{game}: {games} games, {positions} positions; drawishness {drawishness:?}, spread {spread:.0?}"
        ))?;
        say(&wdl::cross_validate(&samples).to_string())?;
        Ok(model)
    }
}
