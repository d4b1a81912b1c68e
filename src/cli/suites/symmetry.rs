//! `eval-test`.

use std::collections::hash_map::{Entry as Slot, HashMap};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use super::read_suites;
use crate::cli::{Context, UsageError, say};
use crate::engine::with_game;
use crate::tools::suite::symmetry;

#[derive(Debug, Args)]
pub struct Arguments {
    /// Files of EPD, FEN or SFEN lines. `--set Evaluation=...` picks the evaluation
    #[arg(required = true, value_name = "SUITE")]
    suites: Vec<PathBuf>,
}

impl Arguments {
    pub fn run(&self, context: &Context) -> Result<()> {
        let (mut checkers, mut positions, mut asymmetric) = (HashMap::new(), 0_u64, 0_u64);
        let faults = read_suites(context, &self.suites, Ok, |entry| {
            let checker = match checkers.entry(entry.game.name()) {
                Slot::Occupied(slot) => slot.into_mut(),
                Slot::Vacant(slot) => {
                    let options = context.options(entry.game)?;
                    let checker = with_game!(entry.game, G => symmetry::checker::<G>(&options));
                    slot.insert(checker.map_err(|error| UsageError(error.to_string()))?)
                }
            };
            let asymmetries = checker(&entry);
            positions += 1;
            if !asymmetries.is_empty() {
                asymmetric += 1;
                say(&format!("{}: {}", entry.id, entry.position))?;
            }
            asymmetries.iter().try_for_each(|asymmetry| say(&format!("  {asymmetry}")))
        })?;
        say(&format!("{asymmetric} of {positions} positions are asymmetric, {} skipped", faults.len()))?;
        ensure!(asymmetric == 0, "the evaluation is not symmetric");
        Ok(())
    }
}
