//! `tune` and `try`.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use clap::{Args, Subcommand};
use parking_lot::Mutex;

use super::contest::VenueArguments;
use super::suites::read_suites;
use super::{Context, WrongCall, interrupt, say, with_jobs};
use crate::engine::{Engine, GameKind, with_game};
use crate::files;
use crate::game::Side;
use crate::record::Recorded;
use crate::search::{Searchable, Tactics};
use crate::tools::contest::{Pace, Player};
use crate::tools::journal::Journal;
use crate::tools::progress;
use crate::tools::suite::{self, Interrupt, Problem, Searching, Solver};
use crate::tools::tune::{self, Round, Spsa, Trial, Tunable};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Tune numeric options by games, with SPSA
    Tune(TuneArguments),
    /// Score sets of option values on problem suites, and propose better sets
    Try(TryArguments),
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Tune(arguments) => {
                let game = arguments.venue.game(context);
                with_game!(game, G => arguments.run::<G>(context, game))
            }
            Self::Try(arguments) => with_jobs(arguments.jobs, || arguments.run(context)),
        }
    }
}

#[derive(Debug, Args)]
struct Subject {
    /// The options to tune, one a line: `name, int, value, min, max, c_end, r_end` [default: every search parameter]
    #[arg(long, value_name = "FILE")]
    parameters: Option<PathBuf>,
    /// How much the engine may think, as in `match`
    #[arg(long, default_value = "nodes=10000")]
    limit: String,
}

impl Subject {
    fn tunables(&self, game: GameKind) -> Result<Vec<Tunable>> {
        if let Some(path) = &self.parameters {
            return read(path, Tunable::read_all);
        }
        let declared = Tunable::of_search(&with_game!(game, G => G::PARAMETERS.options()));
        let cause = "give --parameters, or build Marid with `--features tune` to make its search parameters options";
        Ok(Some(declared).filter(|declared| !declared.is_empty()).ok_or(WrongCall(cause.to_owned()))?)
    }

    fn pace(&self) -> Result<Pace, WrongCall> {
        self.limit.parse().map_err(|cause| WrongCall(format!("--limit cannot be \"{}\": {cause}", self.limit)))
    }

    /// All that results depend on, in words.
    fn terms(&self, context: &Context, tunables: &[Tunable]) -> Vec<String> {
        let options = context.settings.assignments.iter().map(|set| format!("{}={}", set.name, set.value));
        options.chain(tunables.iter().map(Tunable::to_string)).chain([format!("limit {}", self.limit)]).collect()
    }
}

fn read<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    files::read_text(path, files::MOST_TEXT_BYTES)
        .map_err(Into::into)
        .and_then(|text| parse(&text))
        .with_context(|| path.display().to_string())
}

/// An engine whose moves come from its search alone.
fn bookless(context: &Context, game: GameKind) -> Result<Box<dyn Engine>> {
    let mut engine = context.engine(game)?;
    engine.set_option("OwnBook", "false")?;
    Ok(engine)
}

#[derive(Debug, Args)]
pub struct TuneArguments {
    #[command(flatten)]
    subject: Subject,
    /// How many games are played, rounded up to whole pairs
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    #[command(flatten)]
    venue: VenueArguments,
}

impl TuneArguments {
    fn run<G: Recorded + Searchable>(&self, context: &Context, game: GameKind) -> Result<()> {
        let (tunables, pace) = (self.subject.tunables(game)?, self.subject.pace()?);
        let (venue, words) = self.venue.venue::<G>(context, game)?;
        let terms = [words, self.subject.terms(context, &tunables), vec![format!("{} games", self.games)]].concat();
        let (journal, earlier) = Journal::open::<Round>(self.venue.journal.as_deref(), "tune", terms)?;
        let mut spsa = Spsa { tunables, rounds: self.games.div_ceil(2) as usize, seed: self.venue.seed };
        earlier.iter().for_each(|&round| spsa.learn(round));

        let done: HashSet<usize> = earlier.iter().map(|round| round.number).collect();
        let rounds = Mutex::new((0..spsa.rounds).filter(|number| !done.contains(number)));
        let bar = progress::bar(spsa.rounds as u64, "pairs").with_position(done.len() as u64);
        let state = Mutex::new((spsa, journal));
        let played = venue.on_boards(self.venue.boards(), || {
            let player = || bookless(context, game).map(|engine| Player { engine, pace });
            let (mut one, mut other) = (player()?, player()?);
            for number in std::iter::from_fn(|| rounds.lock().next()) {
                let spsa = state.lock().0.clone();
                for (player, values) in [&mut one, &mut other].into_iter().zip(spsa.players(number)) {
                    tune::assign(player.engine.as_mut(), &spsa.tunables, &values)?;
                }
                let Some(games) = venue.play_pair(number, &mut one, &mut other)? else { break };
                let lead = Side::BOTH.iter().map(|&seat| games[seat].outcome_of(seat) as i32 - 1).sum();
                let (spsa, journal) = &mut *state.lock();
                spsa.learn(Round { number, lead });
                journal.add(&Round { number, lead })?;
                bar.inc(1);
            }
            Ok(())
        });
        drop(bar);
        played?;
        state.lock().0.tunables.iter().try_for_each(|tunable| say(&tunable.to_string()))?;
        ensure!(!venue.interrupt.is_raised(), "interrupted");
        Ok(())
    }
}

#[derive(Debug, Args)]
pub struct TryArguments {
    /// Suites of one game, as for `test`
    #[arg(required = true, value_name = "SUITE")]
    suites: Vec<PathBuf>,
    #[command(flatten)]
    subject: Subject,
    /// Sets of values, one a line, each after its score or after -1 if it is to be tried [default: the parameters' own]
    #[arg(long, value_name = "FILE")]
    sets: Option<PathBuf>,
    /// How many more sets are then proposed and tried
    #[arg(long, default_value_t = 0, value_name = "COUNT")]
    propose: u16,
    /// Seeds the proposals
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many positions are tried at once [default: one a core]
    #[arg(long)]
    jobs: Option<NonZeroUsize>,
    /// Note each result in this file, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

impl TryArguments {
    fn run(&self, context: &Context) -> Result<()> {
        let problems = self.problems(context)?;
        let tunables = self.subject.tunables(problems[0].entry.game)?;
        let own = vec![Trial { score: None, values: tune::values(&tunables) }];
        let given = self.sets.as_deref().map_or(Ok(own), |path| read(path, |text| tune::read_sets(text, &tunables)))?;
        let positions: String = problems.iter().map(|problem| problem.entry.position.as_str()).collect();
        let mut terms = self.subject.terms(context, &tunables);
        terms.push(format!("problems {:08x}", crc32fast::hash(positions.as_bytes())));
        let (mut journal, earlier) = Journal::open::<Trial>(self.journal.as_deref(), "try", terms)?;

        let (interrupt, wanted) = (interrupt::on_ctrl_c()?, given.len() + usize::from(self.propose));
        let (mut given, mut trials) = (given.into_iter(), Vec::new());
        while trials.len() < wanted {
            let proposed = || tune::propose(&tunables, &trials, self.seed).map(|values| Trial { score: None, values });
            let Some(mut trial) = given.next().or_else(proposed) else { break };
            trial.score = trial.score.or_else(|| earlier.iter().find(|known| known.values == trial.values)?.score);
            if trial.score.is_none() {
                trial.score = Some(self.score(context, &problems, &tunables, &trial.values, &interrupt)?);
                journal.add(&trial)?;
            }
            say(&trial.to_string())?;
            trials.push(trial);
        }
        Ok(())
    }

    fn problems(&self, context: &Context) -> Result<Vec<Problem>> {
        let mut problems = Vec::new();
        read_suites(context, &self.suites, Problem::new, |problem| {
            problems.extend(Some(problem).filter(|problem| !problem.goal.is_empty()));
            Ok(())
        })?;
        let game = problems.first().context("no position has an answer")?.entry.game;
        ensure!(problems.iter().all(|problem| problem.entry.game == game), "the suites are not all of one game");
        Ok(problems)
    }

    fn score(
        &self,
        context: &Context,
        problems: &[Problem],
        tunables: &[Tunable],
        values: &[i32],
        interrupt: &Interrupt,
    ) -> Result<f64> {
        let Pace(limits) = self.subject.pace()?;
        let new_solver = |game| {
            let mut engine = bookless(context, game)?;
            tune::assign(engine.as_mut(), tunables, values)?;
            Ok(Box::new(Searching { engine, limits }) as Box<dyn Solver>)
        };
        let (finished, outcome) = suite::solve_all(problems, &new_solver, interrupt, &|_, _| ());
        outcome?;
        ensure!(finished.len() == problems.len(), "interrupted");
        Ok(finished.iter().filter(|(_, attempt)| attempt.solved == Some(true)).count() as f64 / problems.len() as f64)
    }
}
