//! What OpenBench asks of an engine beside `bench`: `genfens` and the inputs of SPSA.

mod book;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::{Args, Subcommand};
use fastrand::Rng;

use super::{Context, say};
use crate::engine::{Engine, Limits, Request, with_game};
use crate::game::{Key, Notation, Ply, Setup};
use crate::search::Tactics;
use crate::tools::tune::Tunable;

/// An opening is kept if a search this long finds it within so many centipawns of level.
const JUDGING_NODES: u64 = 5000;
const MOST_LEAD: i32 = 300;
/// After so many tries from one position, the most level is taken.
const TRIES: usize = 30;
/// At least so many of a book's positions are read, to tell whether it is of Chess960.
const BOOK_SAMPLE: usize = 100;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Print random, roughly level openings, as OpenBench asks for them. The config file is not used
    Genfens(Genfens),
    /// Print the search's parameters as the input of OpenBench's SPSA
    Spsa,
}

#[derive(Debug, Args)]
pub struct Genfens {
    /// How many
    #[arg(value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    count: u32,
    /// The same seed gives the same openings
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// What to start from: positions, one a line, or games, which are followed for up to 40 plies
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// How many random moves are played, or one more [default: 8, or 4 after a book's position]
    #[arg(long, value_parser = clap::value_parser!(u8))]
    plies: Option<u8>,
}

/// Rewrites the arguments of OpenBench, each of which is a whole command, as flags.
pub fn modernise(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut modern: Vec<OsString> = Vec::new();
    let mut is_finished = false;
    for argument in arguments {
        let text = argument.to_str().unwrap_or_default();
        if let Some(words) = text.strip_prefix("genfens ") {
            modern.extend(genfens_flags(words));
        } else if let Some((name, value)) = text.strip_prefix("setoption name ").and_then(|o| o.split_once(" value ")) {
            modern.push(format!("--set={name}={value}").into());
        } else if text != "quit" || !is_finished {
            modern.push(argument.clone());
        }
        is_finished = text == "bench" || text.starts_with("genfens ");
    }
    modern
}

/// `N seed S book PATH`, and any further pairs. The path may have spaces in it.
fn genfens_flags(text: &str) -> Vec<OsString> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (count, mut rest) = words.split_at(words.len().min(1));
    let mut flags: Vec<OsString> = ["genfens"].iter().chain(count).map(OsString::from).collect();
    while let [key, after @ ..] = rest {
        let is_path = |length: &usize| *key == "book" && Path::new(&after[..*length].join(" ")).is_file();
        let length = (1..=after.len()).rfind(is_path).unwrap_or(after.len().min(1));
        let value = after[..length].join(" ");
        if *key != "book" || !value.eq_ignore_ascii_case("none") {
            flags.push(format!("--{key}={value}").into());
        }
        rest = &after[length..];
    }
    flags
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        match self {
            Self::Genfens(arguments) => arguments.run(&context.flags_only()),
            Self::Spsa => {
                let specs = with_game!(context.game.unwrap_or_default(), G => G::PARAMETERS.specs());
                Tunable::of_search(&specs).iter().try_for_each(|tunable| say(&tunable.to_string()))
            }
        }
    }
}

impl Genfens {
    fn run(&self, context: &Context) -> Result<()> {
        let mut rng = Rng::with_seed(Key::nth(self.seed).0);
        let (game, starts) = match &self.book {
            Some(path) => book::read(path, BOOK_SAMPLE.max(self.count as usize), context, &mut rng)?,
            None => (context.game.unwrap_or_default(), Vec::new()),
        };
        let mut engine = context.engine(game)?;
        let plies = self.plies.map_or(if starts.is_empty() { 8 } else { 4 }, Ply::from);
        let mut next_starts = starts.iter().cloned().cycle();
        let (mut printed, mut dead_ends) = (0, 0);
        while printed < self.count {
            match opening(engine.as_mut(), &Setup { start: next_starts.next(), moves: Vec::new() }, plies, &mut rng)? {
                Some(position) => {
                    say(&format!("info string genfens {position}"))?;
                    (printed, dead_ends) = (printed + 1, 0);
                }
                None if dead_ends > starts.len() => bail!("every game ends within {plies} random moves"),
                None => dead_ends += 1,
            }
        }
        Ok(())
    }
}

/// A position some random moves after `start`, unless every try ends the game.
fn opening(engine: &mut dyn Engine, start: &Setup, plies: Ply, rng: &mut Rng) -> Result<Option<String>> {
    let mut best: Option<(i32, String)> = None;
    for _ in 0..TRIES {
        let mut game = engine.arbiter(start)?;
        for _ in 0..plies + usize::from(plies > 0 && rng.bool()) {
            let Some(mv) = rng.choice(game.legal_moves()) else { break };
            game.play(&mv)?;
        }
        if game.ending().is_none() {
            let limits = Limits { nodes: Some(JUDGING_NODES), ..Limits::default() };
            let answer = engine.think(Request { setup: game.setup(), limits, ..Request::default() })?;
            let found = (answer.info.map_or(0, |info| info.score.0.abs()), game.write_position(Notation::Native));
            best = best.into_iter().chain([found]).min();
        }
        if best.as_ref().is_some_and(|(lead, _)| *lead <= MOST_LEAD) {
            break;
        }
    }
    Ok(best.map(|(_, position)| position))
}
