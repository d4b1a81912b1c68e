//! The engines of a match, and the flags that are for one of them or for all.

use anyhow::{Context as _, Result};
use clap::Args;

use crate::cli::flags::name_and_value;
use crate::cli::{Context, UsageError};
use crate::clock::TimeControl;
use crate::cluster::Remote;
use crate::engine::{Engine, GameKind};
use crate::protocol::Protocol;
use crate::tools::matches::Player;

const DEFAULT_LIMIT: &str = "10+0.1";

/// A flag's value, for the engine with this number or for all.
#[derive(Clone, Debug)]
struct PerEngine {
    engine: Option<usize>,
    text: String,
}

#[allow(clippy::unnecessary_wraps, reason = "clap wants a result")]
fn addressed(text: &str) -> Result<PerEngine, &'static str> {
    let numbered = text.split_once(':').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    Ok(PerEngine { engine: numbered.map(|(number, _)| number), text: numbered.map_or(text, |(_, rest)| rest).into() })
}

#[derive(Debug, Args)]
pub struct EngineArguments {
    /// The commands that start the engines. The first plays each of the others
    #[arg(required = true, value_name = "COMMAND")]
    commands: Vec<String>,
    /// The time control: `10+0.1`, `40/5m`, `10mb30`, `byoyomi=S`, `move=S`, `nodes=N`, `depth=N`, or several with
    /// commas. Here and below, `2:` before the value makes it the second engine's alone [default: 10+0.1]
    #[arg(long, value_name = "[N:]LIMIT", value_parser = addressed)]
    limit: Vec<PerEngine>,
    /// Set an engine's option
    #[arg(long, value_name = "[N:]NAME=VALUE", value_parser = addressed)]
    option: Vec<PerEngine>,
    /// `uci`, `usi`, `xboard` or `hub` [default: the game's own]
    #[arg(long, value_name = "[N:]PROTOCOL", value_parser = addressed)]
    protocol: Vec<PerEngine>,
    /// What to call an engine [default: what it calls itself]
    #[arg(long, value_name = "[N:]NAME", value_parser = addressed)]
    name: Vec<PerEngine>,
}

/// All that it takes to start one engine.
#[derive(Debug)]
pub struct EngineConfig {
    command: String,
    protocol: Option<Protocol>,
    name: Option<String>,
    limit: String,
    time_control: TimeControl,
    /// From `--set`: for an engine that has them.
    offered: Vec<(String, String)>,
    options: Vec<(String, String)>,
}

impl EngineArguments {
    pub fn configs(&self, context: &Context) -> Result<Vec<EngineConfig>> {
        if self.commands.len() < 2 {
            return Err(UsageError("a match takes the commands of two engines or more".into()).into());
        }
        let mut numbers = [&self.limit, &self.option, &self.protocol, &self.name]
            .into_iter()
            .flatten()
            .filter_map(|flag| flag.engine);
        if let Some(number) = numbers.find(|number| !(1..=self.commands.len()).contains(number)) {
            return Err(UsageError(format!("there is no engine {number}")).into());
        }
        (1..=self.commands.len()).map(|number| Ok(self.config(number, context)?)).collect()
    }

    fn config(&self, number: usize, context: &Context) -> Result<EngineConfig, UsageError> {
        // An engine's own values come last, and so beat those for all.
        let of = |flags: &[PerEngine]| -> Vec<String> {
            let to = |engine| flags.iter().filter(move |flag| flag.engine == engine).map(|flag| flag.text.clone());
            to(None).chain(to(Some(number))).collect()
        };
        let wrong = |flag: &str, text: &str, cause: &str| UsageError(format!("--{flag} cannot be \"{text}\": {cause}"));
        let limit = of(&self.limit).pop().unwrap_or(DEFAULT_LIMIT.to_owned());
        let option = |text: &String| name_and_value(text).map_err(|cause| wrong("option", text, cause));
        let protocol = |text: String| {
            Protocol::detect(&text.to_lowercase())
                .ok_or_else(|| wrong("protocol", &text, "it must be uci, usi, xboard or hub"))
        };
        Ok(EngineConfig {
            protocol: of(&self.protocol).pop().map(protocol).transpose()?,
            command: self.commands[number - 1].clone(),
            name: of(&self.name).pop(),
            time_control: limit.parse().map_err(|cause| wrong("limit", &limit, cause))?,
            limit,
            offered: context
                .flags_only()
                .settings
                .assignments
                .into_iter()
                .map(|flag| (flag.name, flag.value))
                .collect(),
            options: of(&self.option).iter().map(option).collect::<Result<_, _>>()?,
        })
    }
}

impl EngineConfig {
    /// Starts the engine, and tells its name.
    pub fn start(&self, game: GameKind) -> Result<(Player, String)> {
        let mut remote = Remote::speaking(&self.command, game, self.protocol.unwrap_or(game.protocol()))
            .with_context(|| format!("cannot use {}", self.command))?;
        self.offered.iter().for_each(|(name, value)| drop(remote.set_option(name, value)));
        for (name, value) in &self.options {
            remote.set_option(name, value).map_err(|error| UsageError(format!("{}: {error}", remote.name())))?;
        }
        let name = self.name.clone().unwrap_or_else(|| remote.name().to_owned());
        Ok((Player { engine: Box::new(remote), time_control: self.time_control.clone() }, name))
    }

    /// All that its results depend on, in words.
    pub fn describe(&self) -> String {
        let options = self.offered.iter().chain(&self.options).map(|(name, value)| format!(", {name}={value}"));
        format!("{} at {}{}", self.command, self.limit, options.collect::<String>())
    }
}

/// Starts each engine once, which shows that it works. Engines of one name are told apart by their numbers.
pub fn names(configs: &[EngineConfig], game: GameKind) -> Result<Vec<String>> {
    let names = configs.iter().map(|config| Ok(config.start(game)?.1)).collect::<Result<Vec<_>>>()?;
    let is_shared = |name: &String| names.iter().filter(|&other| other == name).count() > 1;
    let distinct = |(name, number)| if is_shared(name) { format!("{name} ({number})") } else { name.clone() };
    Ok(names.iter().zip(1..).map(distinct).collect())
}
