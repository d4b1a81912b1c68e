//! `tables generate`, `probe`, `stats` and `verify`.

use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::{Args, Subcommand};

use crate::chess::Chess;
use crate::cli::flags::{self, with_jobs};
use crate::cli::{Context, UsageError, say, warn};
use crate::draughts::Draughts;
use crate::endgame::own::{self, GenerationStage, Layout, Retrograde, TableError, TableSet, TableStats};
use crate::endgame::{self, CACHE, Distance, Notices, TABLEBASE_PATH, Tablebases};
use crate::engine::GameKind;
use crate::game::{Line, Notation};
use crate::memory;
use crate::options::{FromOptions, OptionError, Options, Size};
use crate::tools::progress;

/// Going through a whole table reads others all over, so it gets a cache of at least this size.
const WORKING_CACHE: Size = Size::megabytes(96);

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Make tables, and first those they depend on. Run again after a kill, it keeps those that are finished
    Generate(Selection),
    /// Print a position's value: `win <plies>`, `loss <plies>` or `draw`
    Probe {
        #[command(flatten)]
        place: TableFolder,
        /// The position
        #[arg(long)]
        position: String,
        /// Print the best line first
        #[arg(long)]
        line: bool,
    },
    /// Print each table's counts and longest win, for each side to move
    Stats(Selection),
    /// Check every entry of each table against those of its moves, and the checksums of Syzygy files
    Verify(Selection),
}

#[derive(Debug, Args)]
pub struct TableFolder {
    /// The directory of the tables [default: the option `TablebasePath`]
    #[arg(long, value_name = "DIRECTORY")]
    dir: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Selection {
    #[command(flatten)]
    place: TableFolder,
    /// Tables by name, such as `KRPvKR`, or in draughts `KMMvKM`
    #[arg(value_name = "MATERIAL")]
    materials: Vec<String>,
    /// Every table with up to this many men
    #[arg(long, value_name = "N", conflicts_with = "materials")]
    men: Option<usize>,
    /// How many threads work [default: one a core]
    #[arg(long, value_name = "N", value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match context.game.or_else(|| self.game()).unwrap_or_default() {
            GameKind::Chess => self.run_for::<Chess>(context, GameKind::Chess),
            GameKind::Draughts => self.run_for::<Draughts>(context, GameKind::Draughts),
            game @ GameKind::Shogi => Err(UsageError(format!("{game} has no endgame tables")).into()),
        }
    }

    /// The game of the position, of the tables named, or of the tables in the directory.
    fn game(&self) -> Option<GameKind> {
        let games = [
            (GameKind::Chess, Selection::fits::<Chess> as fn(&_, _) -> _),
            (GameKind::Draughts, Selection::fits::<Draughts>),
        ];
        let (selection, reads) = match self {
            Self::Probe { position, .. } => return GameKind::of_position(position),
            Self::Generate(selection) => (selection, false),
            Self::Stats(selection) | Self::Verify(selection) => (selection, true),
        };
        games.into_iter().find_map(|(game, fits)| fits(selection, reads).then_some(game))
    }

    fn run_for<G: Retrograde>(self, context: &Context, game: GameKind) -> Result<()> {
        let options = context.options(game)?;
        match self {
            Self::Generate(selection) => with_jobs(selection.jobs, || generate::<G>(&selection, &options)),
            Self::Stats(selection) => with_jobs(selection.jobs, || survey::<G>(&selection, &options, false)),
            Self::Verify(selection) => with_jobs(selection.jobs, || survey::<G>(&selection, &options, true)),
            Self::Probe { place, position, line } => {
                let rules = G::Rules::from_options(&options);
                let position = G::read(&position, &rules).map_err(|error| UsageError(error.to_string()))?;
                probe(&Line::new(position, rules), &place.list(&options)?, line)
            }
        }
    }
}

impl TableFolder {
    fn list(&self, options: &Options) -> Result<PathBuf, UsageError> {
        let list = self.dir.clone().or_else(|| options.get(&TABLEBASE_PATH));
        list.ok_or_else(|| UsageError("name the directory of the tables with --dir".to_owned()))
    }

    /// The option may list several, and then it is the first.
    fn directory(&self, options: &Options) -> Result<PathBuf, UsageError> {
        let list = self.list(options)?;
        Ok(endgame::directories(&list).into_iter().next().filter(|_| self.dir.is_none()).unwrap_or(list))
    }
}

impl Selection {
    /// Whether a table that is named is of this game or, if none is named and the call `reads`, one in the directory.
    fn fits<G: Retrograde>(&self, reads: bool) -> bool {
        let directory = self.place.dir.as_ref().filter(|_| reads && self.materials.is_empty());
        let files = directory.and_then(|directory| endgame::files_in(directory).ok()).unwrap_or_default();
        self.materials.iter().any(|name| name.parse::<G::Material>().is_ok())
            || !TableSet::<G>::open(&files, Size(0), &Notices::default()).materials().is_empty()
    }

    /// The tables asked for; none if the call does not say.
    fn materials<G: Retrograde>(&self) -> Result<Vec<G::Material>, UsageError> {
        match self.men {
            None => self.materials.iter().map(|name| name.parse().map_err(UsageError)).collect(),
            Some(men) => Some(G::materials(men.min(G::MOST_MEN)))
                .filter(|all| men <= G::MOST_MEN && !all.is_empty())
                .ok_or_else(|| UsageError(format!("there are no tables of {men} men"))),
        }
    }
}

fn files_in(directory: &Path) -> Result<Vec<PathBuf>> {
    endgame::files_in(directory).with_context(|| directory.display().to_string())
}

fn open_table_set<G: Retrograde>(files: &[PathBuf], options: &Options, notices: &Notices) -> TableSet<G> {
    TableSet::open(files, working_cache(options), notices)
}

fn working_cache(options: &Options) -> Size {
    options.get(&CACHE).max(WORKING_CACHE)
}

/// Passes on what the tables had to say while `result` was made.
fn reporting<T>(result: T, notices: &Notices) -> T {
    notices.take().iter().for_each(|notice| warn(notice));
    result
}

fn generate<G: Retrograde>(selection: &Selection, options: &Options) -> Result<()> {
    let (directory, notices) = (selection.place.directory(options)?, Notices::default());
    let mut plan = own::plan::<G>(&selection.materials::<G>()?);
    ensure!(!plan.is_empty(), UsageError("name the tables to make, or give --men".to_owned()));
    let path_of = |material| TableSet::<G>::path(&directory, material);
    let files: Vec<PathBuf> = plan.iter().copied().map(path_of).collect();
    let is_whole = |material, path: &Path| {
        let remark = |error: &_| warn(&format!("{} is made again: {error}", path.display()));
        path.exists() && own::check::<G>(path, material).inspect_err(remark).is_ok()
    };
    plan.retain(|&material| !is_whole(material, &path_of(material)));
    if let Some((bytes, material)) = plan.iter().map(|&material| (own::memory_needed::<G>(material), material)).max() {
        memory::ensure_available(bytes + working_cache(options).0)
            .with_context(|| format!("{material} is too large"))?;
    }
    std::fs::create_dir_all(&directory).with_context(|| directory.display().to_string())?;
    let bar = progress::bar(plan.iter().map(|&material| G::layout(material).entries()).sum(), "entries");
    for &material in &plan {
        let (table_set, path) = (open_table_set::<G>(&files, options, &notices), path_of(material));
        bar.set_message(material.to_string());
        let made = own::generate(material, &table_set, &path, |stage| match stage {
            GenerationStage::Begun(entries) => bar.inc(entries),
            GenerationStage::Ply(plies) => bar.set_message(format!("{material}, ply {plies}")),
            GenerationStage::Packing => bar.set_message(format!("{material}, packing")),
        });
        reporting(made, &notices).with_context(|| path.display().to_string())?;
        bar.suspend(|| say(&format!("{material} {} bytes", path.metadata()?.len())))?;
    }
    bar.finish_and_clear();
    say(&format!("{} tables made, {} kept", plan.len(), files.len() - plan.len()))
}

/// Counts tables, and if it `verifies` checks them too. A bad one does not keep the others from their turn.
fn survey<G: Retrograde>(selection: &Selection, options: &Options, verifies: bool) -> Result<()> {
    let (directory, notices) = (selection.place.directory(options)?, Notices::default());
    let (mut materials, files) = (selection.materials::<G>()?, files_in(&directory)?);
    let (table_set, mut summed) = (open_table_set::<G>(&files, options, &notices), Vec::new());
    if materials.is_empty() {
        materials = table_set.materials();
        summed.extend(files.iter().filter(|_| verifies).filter_map(|file| Some((file, G::checksum_test(file)?))));
    }
    let (total, mut failures) = (materials.len() + summed.len(), 0);
    let lack = G::unreadable(&files).unwrap_or("there is no table of the distance to mate");
    ensure!(total > 0, "{}: {lack}", directory.display());
    let mut report = |name: &dyn Display, result: Result<String, TableError>| match result {
        Ok(text) => say(&text),
        Err(error) => {
            warn(&format!("{name}: {error}"));
            failures += 1;
            Ok(())
        }
    };
    for &material in &materials {
        let table_stats = reporting(TableStats::take(&table_set, material, verifies), &notices);
        let text = |sides| if verifies { format!("{material} ok") } else { describe::<G>(material, sides) };
        report(&material, table_stats.map(text))?;
    }
    for (file, test) in summed {
        report(&file.display(), test(file).map(|()| format!("{} ok", file.display())).map_err(TableError::Io))?;
    }
    ensure!(failures == 0, "{failures} of {total} tables failed");
    Ok(())
}

/// A line for each side to move. With equal armies there is only White.
fn describe<G: Retrograde>(material: G::Material, sides: [TableStats; 2]) -> String {
    let line = |(side, table_stats): (&str, TableStats)| {
        let [losses, draws, wins] = table_stats.outcomes;
        let longest = table_stats.longest.and_then(|(plies, index)| {
            let position = G::layout(material).position(index)?.write(Notation::Native);
            Some(format!("longest {} {} moves ({plies} plies): {position}", G::GOAL, plies.div_ceil(2)))
        });
        let longest = longest.unwrap_or_else(|| format!("no {}", G::GOAL));
        format!("{material}, {side} to move: {wins} wins, {draws} draws, {losses} losses; {longest}")
    };
    let sides = ["White", "Black"].into_iter().zip(sides).filter(|(_, table_stats)| table_stats.outcomes != [0; 3]);
    sides.map(line).collect::<Vec<_>>().join("\n")
}

fn probe<G: Retrograde>(line: &Line<G>, directory: &Path, shows_line: bool) -> Result<()> {
    let mut options = Options::new(G::TABLE_OPTIONS.iter().copied());
    let path = options.set(TABLEBASE_PATH.spec.name, &directory.to_string_lossy())?;
    let (tables, position) = (Tablebases::<G>::open(&options, path).map_err(cause_of)?, line.position());
    let Some(distance) = reporting(tables.dtm(position), &tables.notices) else {
        let material = position.material().map(|material| material.to_string()).unwrap_or_default();
        bail!("{} has no table of the distance to mate for this position ({material})", directory.display());
    };
    if shows_line && distance != Distance::Draw {
        let moves: Vec<_> = reporting(tables.mating_line(*position).collect(), &tables.notices);
        ensure!(moves.len() == distance.plies(), "the line leads to a table that is missing or damaged");
        say(&line.write_moves(&moves, Notation::Native).join(" "))?;
    }
    say(&distance.to_string())
}

fn cause_of(error: OptionError) -> anyhow::Error {
    match error {
        OptionError::Refused { cause, .. } => anyhow::anyhow!(cause),
        other => other.into(),
    }
}
