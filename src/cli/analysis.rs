//! The engine that a tool analyses with: Marid itself, or the one that `--engine` starts.

use std::num::NonZeroUsize;

use anyhow::{Context as _, Result};
use clap::Args;

use super::flags::{self, name_and_value};
use super::{Context, UsageError};
use crate::cluster::Remote;
use crate::engine::{Engine, GameKind, THREADS};
use crate::frontend::{Assignment, SettingSource};

/// What sets analysis apart from a game, for any engine that has these options. Only a flag overrides them.
const ANALYSIS: [(&str, &str); 3] = [("OwnBook", "false"), ("UCI_AnalyseMode", "true"), ("Move Overhead", "0")];

#[derive(Debug, Args)]
pub struct EngineFlags {
    /// Use this UCI, USI or Hub engine in place of Marid
    #[arg(long, value_name = "COMMAND")]
    engine: Option<String>,
    /// Set one of that engine's options
    #[arg(long, value_name = "NAME=VALUE", value_parser = name_and_value, requires = "engine")]
    engine_option: Vec<(String, String)>,
}

impl EngineFlags {
    /// The other engine's options, in words.
    pub fn describe_options(&self) -> impl Iterator<Item = String> {
        self.engine_option.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// How many such engines the cores have room for.
    pub fn jobs(&self, context: &Context) -> NonZeroUsize {
        let settings = if self.engine.is_some() { context.flags_only().settings } else { context.settings.clone() };
        let (mut options, _) = settings.options(context.game.unwrap_or_default(), &[THREADS.spec]);
        self.engine_option.iter().for_each(|(name, value)| drop(options.set(name, value)));
        flags::jobs_that_fit(options.get(&THREADS) as usize)
    }

    /// Starts the other engine, if one is named. The config file and the environment are Marid's own, so it is given
    /// only the flags.
    pub fn remote(&self, game: GameKind, context: &Context) -> Result<Option<Remote>> {
        let Some(command) = &self.engine else { return Ok(None) };
        let mut remote = Remote::start(command, game).with_context(|| format!("cannot use {command}"))?;
        ANALYSIS.into_iter().for_each(|(name, value)| drop(remote.set_option(name, value)));
        let specs = game.options();
        let flags = context.flags_only().settings.assignments.into_iter().map(|flag| (flag.name, flag.value));
        let flags = flags.filter(|(name, _)| specs.iter().any(|spec| spec.answers_to(name)));
        for (name, value) in flags.chain(self.engine_option.iter().cloned()) {
            remote.set_option(&name, &value).map_err(|error| UsageError(format!("{}: {error}", remote.name())))?;
        }
        Ok(Some(remote))
    }
}

/// The same context with [`ANALYSIS`] just before the flags.
pub fn for_analysis(context: &Context) -> Context {
    let mut settings = context.settings.clone();
    let flags = settings.assignments.iter().take_while(|assignment| assignment.origin != SettingSource::Flag).count();
    let assign = |(name, value): (&str, &str)| Assignment {
        name: name.into(),
        value: value.into(),
        game: None,
        origin: SettingSource::Flag,
    };
    settings.assignments.splice(flags..flags, ANALYSIS.map(assign));
    Context { settings, config_file: context.config_file.clone(), ..*context }
}
