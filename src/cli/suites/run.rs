//! Running suites and saving the results, whoever solves them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::read_suites;
use crate::cli::flags::{self, with_jobs};
use crate::cli::shard::Shard;
use crate::cli::{Context, UsageError, say};
use crate::engine::GameKind;
use crate::files;
use crate::tools::Interrupt;
use crate::tools::suite::{self, Attempt, Earlier, Problem, Report, Row, Solver};

#[derive(Debug, Args)]
pub struct RunArguments {
    /// Files of EPD, FEN or SFEN lines, or of CSA or PDN problems; `-` is standard input
    #[arg(required = true, value_name = "SUITE")]
    suites: Vec<PathBuf>,
    /// How many positions are tried at once [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    pub jobs: Option<NonZeroUsize>,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
    /// Save the results: as JSON if FILE ends in .json, as analysed EPD if in .epd, as records if in .kif, .pgn or the like,
    /// and otherwise as they are printed
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write web pages into this directory
    #[arg(long, value_name = "DIR")]
    html: Option<PathBuf>,
    /// List what was gained and lost since the run that left this JSON
    #[arg(long, value_name = "FILE")]
    compare: Option<PathBuf>,
    /// Try only the Ith of N parts of the positions; `marid merge` joins the results
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
}

impl RunArguments {
    /// Runs the suites. `limits` says in words how far a solver goes; `engine` is asked its name at the end.
    pub fn run(
        &self,
        context: &Context,
        engine: &dyn Fn() -> String,
        limits: String,
        new_solver: &(dyn Fn(GameKind) -> Result<Box<dyn Solver>> + Sync),
    ) -> Result<()> {
        self.check_outputs(context)?;
        let earlier = self.compare.as_deref().map(Report::read::<Earlier>).transpose()?;
        let mut problems = Vec::new();
        let faults = read_suites(context, &self.suites, Problem::new, |problem| {
            problems.push(problem);
            Ok(())
        })?;
        if let Some(part) = self.shard.map(|shard| shard.of(problems.len() as u64)) {
            problems = problems.drain(part.start as usize..part.end as usize).collect();
        }

        if let Some((extension, game)) = self.record_format()
            && let Some(other) = problems.iter().find(|problem| problem.entry.game != game)
        {
            let (id, own) = (&other.entry.id, other.entry.game);
            return Err(UsageError(format!("a .{extension} file holds {game}, and {id} is {own}")).into());
        }

        let (interrupt, heading) = (Interrupt::on_ctrl_c()?, std::sync::Once::new());
        let show = |problem: &Problem, attempt: &Attempt| {
            if !self.json {
                heading.call_once(|| drop(say(&Row::heading())));
                // If nobody reads on, only files are worth going on for.
                if say(&Row::new(problem, attempt).to_string()).is_err() && self.out.is_none() && self.html.is_none() {
                    interrupt.raise();
                }
            }
        };
        let (finished, outcome) =
            with_jobs(self.jobs, || Ok(suite::solve_all(&problems, new_solver, &interrupt, &show)))?;
        let unfinished = problems.len() - finished.len();
        if finished.is_empty() && unfinished > 0 {
            return outcome.and(Err(anyhow::anyhow!("interrupted before any position was finished")));
        }

        let rows = finished.iter().map(|(problem, attempt)| Row::new(problem, attempt)).collect();
        let mut report = Report::new(engine(), limits, rows, &faults, unfinished);
        report.shard = self.shard.map(Shard::numbers);
        earlier.iter().for_each(|earlier| report.compare(earlier));
        let printed = say(&if self.json { serde_json::to_string(&report)? } else { report.summary() });
        self.save(&report, &finished).and(outcome).and(printed)?;
        ensure!(unfinished == 0, "interrupted with {unfinished} of {} positions unfinished", problems.len());
        Ok(())
    }

    /// The extension of `--out` and its game, if it names a file of records.
    fn record_format(&self) -> Option<(&str, GameKind)> {
        let extension = self.out.as_ref()?.extension()?.to_str()?;
        Some((extension, suite::game_of_extension(extension)?))
    }

    /// Finds out before a long run, and not after it, that its results would have nowhere to go.
    fn check_outputs(&self, context: &Context) -> Result<()> {
        let inputs = || self.suites.iter().chain(&self.compare);
        self.out.iter().try_for_each(|out| context.check_output(out, inputs()))?;
        let Some(html) = &self.html else { return Ok(()) };
        let is_page = |input: &&PathBuf| {
            files::has_extension(input, &["html"])
                && input.file_name().is_some_and(|name| files::are_same(input, &html.join(name)))
        };
        if let Some(input) = inputs().find(is_page) {
            return Err(UsageError(format!("{} is one of the inputs", input.display())).into());
        }
        std::fs::create_dir_all(html).with_context(|| format!("cannot make {}", html.display()))
    }

    fn save(&self, report: &Report, finished: &[(&Problem, Attempt)]) -> Result<()> {
        let saved = self.out.as_ref().map_or(Ok(()), |out| {
            files::save(out, |file| {
                if files::has_extension(out, &["epd"]) {
                    finished.iter().try_for_each(|(problem, attempt)| writeln!(file, "{}", problem.analysed(attempt)))
                } else if let Some((extension, _)) = self.record_format() {
                    suite::write_records(finished, extension, file)
                } else if self.json || files::has_extension(out, &["json"]) {
                    writeln!(file, "{}", serde_json::to_string_pretty(report)?)
                } else {
                    write!(file, "{report}")
                }
            })
        });
        let problems: Vec<&Problem> = finished.iter().map(|(problem, _)| *problem).collect();
        saved.and(self.html.as_ref().map_or(Ok(()), |html| suite::write_pages(html, report, &problems)))
    }
}
