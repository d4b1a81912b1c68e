//! Running suites and saving the results, whoever solves them.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use clap::Args;

use super::read_suites;
use crate::cli::flags::{self, with_jobs};
use crate::cli::shard::{self, Shard};
use crate::cli::{Context, UsageError, say};
use crate::engine::GameKind;
use crate::files::{self, Spool};
use crate::tools::Interrupt;
use crate::tools::suite::{self, Attempt, Earlier, Problem, Report, Row, Solver, SuiteEntry};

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
    /// Whatever the results depend on, beside the suites, the limits and the options.
    #[arg(skip)]
    pub terms: Vec<String>,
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
        if let Some(html) = &self.html {
            std::fs::create_dir_all(html).with_context(|| format!("cannot make {}", html.display()))?;
        }
        let earlier = self.compare.as_deref().map(Report::read::<Earlier>).transpose()?;
        let (entries, mut results) = self.read(context, limits)?;
        let all = 0..entries.count() as u64;
        let part = self.shard.map_or(all.clone(), |shard| shard.of(all.end));
        let (first, count) = (part.start as usize, (part.end - part.start) as usize);
        let problems = entries.items().skip(first).take(count).map(|entry| Ok(Problem::new(entry?)?));

        let interrupt = Interrupt::on_signal()?;
        let finish = |problem, attempt| self.add(&mut results, problem, attempt, &interrupt);
        let outcome = with_jobs(self.jobs, || suite::solve_all(problems, count, new_solver, &interrupt, finish));
        let report = &mut results.report;
        let unfinished = count - report.totals.positions;
        if unfinished == count && count > 0 {
            return outcome.and(Err(anyhow::anyhow!("interrupted before any position was finished")));
        }

        (report.engine, report.unfinished) = (engine(), unfinished);
        earlier.iter().try_for_each(|earlier| report.compare(earlier))?;
        let printed = if self.json { report.print_json().map_err(Into::into) } else { say(&report.summary()) };
        self.save(&results, first).and(outcome).and(printed)?;
        ensure!(unfinished == 0, "interrupted with {unfinished} of {count} positions unfinished");
        Ok(())
    }

    /// The extension of `--out` and its game, if it names a file of records.
    fn record_format(&self) -> Option<(&str, GameKind)> {
        let extension = self.out.as_ref()?.extension()?.to_str()?;
        Some((extension, suite::game_of_extension(extension)?))
    }

    /// Reads the suites through, as a shard must know their length and a pipe can be read but once.
    fn read(&self, context: &Context, limits: String) -> Result<(Spool<SuiteEntry>, Results)> {
        let (mut entries, mut checksum) = (Spool::default(), crc32fast::Hasher::new());
        let errors = read_suites(context, &self.suites, Problem::new, |Problem { entry, goal }| {
            if let Some((extension, game)) = self.record_format().filter(|&(_, game)| game != entry.game) {
                let (id, own) = (&entry.id, entry.game);
                return Err(UsageError(format!("a .{extension} file holds {game}, and {id} is {own}")).into());
            }
            let asked = (&entry.position, &goal.best, &goal.avoid, goal.mate, &goal.points);
            checksum.update(&serde_json::to_vec(&asked)?);
            Ok(entries.push(&entry)?)
        })?;
        let mut report = Report::new(limits, errors.iter().map(ToString::to_string).collect());
        if let Some(shard) = self.shard {
            let suites = format!("{} positions with checksum {:08x}", entries.count(), checksum.finalize());
            report.shard = Some(shard.numbers());
            report.terms = Some([vec![suites], self.terms.clone(), context.describe_options()].concat());
        }
        Ok((entries, Results { report, analysed: Spool::default(), held: Vec::new() }))
    }

    fn add(&self, results: &mut Results, problem: Problem, attempt: Attempt, interrupt: &Interrupt) -> Result<()> {
        let row = Row::new(&problem, &attempt);
        if !self.json {
            let heading = if results.report.totals.positions == 0 { Row::heading() + "\n" } else { String::new() };
            // If nobody reads on, only files are worth going on for.
            if say(&format!("{heading}{row}")).is_err() && self.out.is_none() && self.html.is_none() {
                interrupt.raise();
            }
        }
        if self.epd_out().is_some() {
            results.analysed.push(&problem.analysed(&attempt))?;
        }
        results.report.add(&row)?;
        results.held.extend((self.html.is_some() || self.record_format().is_some()).then_some((problem, attempt)));
        Ok(())
    }

    fn epd_out(&self) -> Option<&PathBuf> {
        self.out.as_ref().filter(|out| files::has_extension(out, &["epd"]))
    }

    fn save(&self, Results { report, analysed, held }: &Results, first: usize) -> Result<()> {
        let saved = self.out.iter().try_for_each(|out| match self.record_format() {
            _ if self.epd_out().is_some() => {
                files::save(out, |file| analysed.items().try_for_each(|line| writeln!(file, "{}", line?)))
            }
            Some((extension, _)) => files::save(out, |file| suite::write_records(held, extension, file)),
            None => report.save(out, self.json),
        });
        let problems: Vec<&Problem> = held.iter().map(|(problem, _)| problem).collect();
        saved.and(self.html.iter().try_for_each(|html| {
            shard::save_index(self.shard, html, &suite::write_pages(html, report, &problems, first)?)
        }))
    }
}

/// What is kept of the attempts.
struct Results {
    report: Report,
    /// The lines of analysed EPD, if those are to be saved.
    analysed: Spool<String>,
    /// The problems and their attempts, if there are to be pages or records.
    held: Vec<(Problem, Attempt)>,
}
