//! `perft`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::read_suites;
use crate::cli::flags::{self, with_jobs};
use crate::cli::{Context, UsageError, say};
use crate::engine::with_game;
use crate::game::{Game, MAX_PERFT_DEPTH, Ply};
use crate::options::FromOptions;
use crate::record::{FileLine, quote};
use crate::study::epd;
use crate::tools::suite::perft::{self, Mismatch, PerftCase};

/// The positions of a file are counted this many at a time, so that even small trees keep all threads busy.
const BATCH: usize = 16;

#[derive(Debug, Args)]
pub struct Arguments {
    /// The length of the lines, in plies [default with --file: the deepest count of each position]
    #[arg(long, required_unless_present = "file", value_parser = clap::value_parser!(u8).range(..=MAX_PERFT_DEPTH as i64))]
    depth: Option<u8>,
    /// A FEN or SFEN, or `startpos`, which `moves ...` may follow [default: startpos]
    #[arg(long, conflicts_with = "file")]
    position: Option<String>,
    /// Count each position of this file, and check the counts that it gives as `;D1 20 ;D2 400`
    #[arg(long)]
    file: Option<PathBuf>,
    /// How many threads count [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result<()> {
        let depth = self.depth.map(Ply::from);
        with_jobs(self.jobs, || match self.file {
            Some(path) => check_file(context, path, depth),
            None => divide(context, self.position.as_deref().unwrap_or("startpos"), depth.unwrap_or_default()),
        })
    }
}

fn divide(context: &Context, position: &str, depth: Ply) -> Result<()> {
    let place = FileLine { file: "--position".into(), line: 0 };
    let entry =
        super::reader(context).entry(&place, &epd::tidy(position)).map_err(|fault| UsageError(fault.to_string()))?;
    if let Some(stray) =
        entry.operations.first().filter(|first| first.perft_depth().is_none() && epd::looks_like_move(&first.opcode))
    {
        return Err(
            UsageError(format!("--position: the word `moves` must come before {}", quote(&stray.opcode))).into()
        );
    }
    let options = context.options(entry.game)?;
    let counts = with_game!(entry.game, G => perft::divide(&entry.board::<G>(), &<G as Game>::Rules::from_options(&options), depth));
    counts.iter().try_for_each(|(mv, count)| say(&format!("{mv}: {count}")))?;
    say(&format!("\nNodes searched: {}", if depth == 0 { 1 } else { counts.values().sum::<u64>() }))
}

#[derive(Default)]
struct PerftTotals {
    positions: usize,
    checked: usize,
    wrong: usize,
    nodes: u64,
}

impl PerftTotals {
    fn count(&mut self, cases: &mut Vec<PerftCase>) -> Result<()> {
        let outcomes: Vec<_> = cases.par_iter().map(PerftCase::run).collect();
        for (PerftCase { entry, .. }, outcome) in cases.drain(..).zip(outcomes) {
            let verdict = match (outcome.checked, outcome.mismatches.len()) {
                (0, _) => "unchecked",
                (_, 0) => "ok",
                _ => "WRONG",
            };
            say(&format!(
                "{:<20} D{} {:>12}  {verdict:<9} {}",
                entry.id, outcome.depth, outcome.nodes, entry.position
            ))?;
            for Mismatch { depth, expected, counted } in &outcome.mismatches {
                say(&format!("  {}: D{depth} is {counted}, and the file has {expected}", entry.place))?;
            }
            self.positions += 1;
            self.checked += outcome.checked;
            self.wrong += outcome.mismatches.len();
            self.nodes += outcome.nodes;
        }
        Ok(())
    }
}

fn check_file(context: &Context, path: PathBuf, depth: Option<Ply>) -> Result<()> {
    let (mut totals, mut batch) = (PerftTotals::default(), Vec::new());
    let faults = read_suites(
        context,
        &[path],
        |entry| PerftCase::new(entry, depth),
        |case| {
            batch.push(case);
            if batch.len() < BATCH { Ok(()) } else { totals.count(&mut batch) }
        },
    )?;
    totals.count(&mut batch)?;
    let PerftTotals { positions, checked, wrong, nodes } = totals;
    say(&format!("\n{positions} positions, {checked} counts checked, {wrong} wrong, {} skipped", faults.len()))?;
    say(&format!("Nodes searched: {nodes}"))?;
    ensure!(wrong == 0, "{wrong} of the counts differ");
    Ok(())
}
