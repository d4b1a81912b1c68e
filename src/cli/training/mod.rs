//! `datagen`, `relabel`, `train` and `export`.

mod data;
mod datagen;
mod export;
mod relabel;
mod teacher;
mod train;

use anyhow::{Context as _, Result};
use clap::Subcommand;

use super::Context;
use super::flags::with_jobs;
use crate::engine::GameKind;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play games for training, and add them to a file. It may be killed at any time, and resumes
    Datagen(datagen::Arguments),
    /// Give the games of `datagen` another teacher's scores
    Relabel(relabel::Arguments),
    /// Train a network on the files of `datagen`, or on public data
    Train(train::Arguments),
    /// Write what `train` would learn from to standard output, for another trainer
    Export(export::Arguments),
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1")
}

fn game_named(name: &str) -> Result<GameKind> {
    GameKind::named(name).with_context(|| format!("the files hold games of {name}, which is unknown"))
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Datagen(arguments) => arguments.run(context),
            Self::Relabel(arguments) => with_jobs(arguments.jobs, || arguments.run(context)),
            Self::Export(arguments) => with_jobs(arguments.jobs, || arguments.run()),
            Self::Train(arguments) => with_jobs(arguments.jobs, || arguments.run()),
        }
    }
}
