//! `try`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::{TuningTarget, bookless, read};
use crate::cli::flags::{self};
use crate::cli::suites::read_suites;
use crate::cli::{Context, say};
use crate::clock::{GameClock, TimeControl};
use crate::tools::Interrupt;
use crate::tools::journal::Journal;
use crate::tools::suite::{self, Problem, Searching, Solver};
use crate::tools::tune::{self, Trial, Tunable};

#[derive(Debug, Args)]
pub struct Arguments {
    /// Suites of one game, as for `test`
    #[arg(required = true, value_name = "SUITE")]
    suites: Vec<PathBuf>,
    #[command(flatten)]
    subject: TuningTarget,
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
    #[arg(long, value_parser = flags::jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Note each result in this file, and go on from what it holds
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let problems = self.problems(context)?;
        let tunables = self.subject.tunables(problems[0].entry.game)?;
        let own = vec![Trial { score: None, values: tune::values(&tunables) }];
        let given = self.sets.as_deref().map_or(Ok(own), |path| read(path, |text| tune::read_sets(text, &tunables)))?;
        let positions: String = problems.iter().map(|problem| problem.entry.position.as_str()).collect();
        let mut terms = self.subject.terms(context, &tunables);
        terms.push(format!("problems {:08x}", crc32fast::hash(positions.as_bytes())));
        let (mut journal, earlier) =
            Journal::open::<Trial>(self.journal.as_deref(), "try", terms, context.describe_options())?;

        let (interrupt, wanted) = (Interrupt::on_signal()?, given.len() + usize::from(self.propose));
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
        let TimeControl { periods, mut limits } = self.subject.time_control()?;
        limits.clock = periods.map(|periods| GameClock::new(periods, 0).reading(0));
        let new_solver = |game| {
            let mut engine = bookless(context, game)?;
            tune::assign(engine.as_mut(), tunables, values)?;
            Ok(Box::new(Searching { engine, limits }) as Box<dyn Solver>)
        };
        let mut solved = 0_u32;
        suite::solve_all(problems.iter().cloned().map(Ok), problems.len(), &new_solver, interrupt, |_, attempt| {
            solved += u32::from(attempt.solved == Some(true));
            Ok(())
        })?;
        ensure!(!interrupt.is_raised(), "interrupted");
        Ok(f64::from(solved) / problems.len() as f64)
    }
}
