//! `datagen` and `train`.

mod datagen;
mod train;

use anyhow::Result;
use clap::Subcommand;

use super::Context;
use super::flags::with_jobs;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Play games for training, and add them to a file. It may be killed at any time, and resumes
    Datagen(datagen::Arguments),
    /// Train a network on the files of `datagen`
    Train(train::Arguments),
}

fn fraction(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("it must be a number from 0 to 1")
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Datagen(arguments) => arguments.run(context),
            Self::Train(arguments) => with_jobs(arguments.jobs, || arguments.run()),
        }
    }
}
