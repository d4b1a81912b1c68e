//! What OpenBench asks of an engine beside `bench`: `genfens` and the inputs of SPSA.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, Subcommand};
use fastrand::Rng;

use super::{Context, say, suites, warn};
use crate::chess::CHESS960;
use crate::engine::{Engine, GameKind, Limits, Request, with_game};
use crate::game::{Key, Notation, Ply, Setup};
use crate::record::{FileLine, Input, MOVES_FORMAT, ReadError, Recorded};
use crate::search::Tactics;
use crate::study::epd::{self, LineKind};
use crate::tools::suite::{SuiteEntry, SuiteReader};
use crate::tools::tune::Tunable;

/// An opening is kept if a search this long finds it within so many centipawns of level.
const JUDGING_NODES: u64 = 5000;
const MOST_LEAD: i32 = 300;
/// After so many tries from one position, the most level is taken.
const TRIES: usize = 30;
/// At least so many of a book's positions are read, to tell whether it is of Chess960.
const BOOK_SAMPLE: usize = 100;
/// How far a book's game is followed.
const BOOK_PLIES: Ply = 40;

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
            Some(path) => read_book(path, BOOK_SAMPLE.max(self.count as usize), context, &mut rng)?,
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

/// The game of a book, and `count` of its positions at random. It may have millions, so no others are parsed.
fn read_book(path: &Path, count: usize, context: &Context, rng: &mut Rng) -> Result<(GameKind, Vec<String>)> {
    let input = Input::open(path, context.reading)?;
    let has_games =
        |&game: &GameKind| with_game!(game, G => input.format::<G>().is_some_and(|it| it.name != MOVES_FORMAT));
    let (game, starts) = match context.game.or_else(|| GameKind::of_records(&input)).filter(has_games) {
        Some(game) => (game, with_game!(game, G => ends_of_games::<G>(input, count, rng)?)),
        None => {
            let entries = positions(input, count, context, rng)?;
            let game = entries.first().map(|entry| entry.game).unwrap_or_default();
            (game, entries.into_iter().map(|entry| entry.position).collect())
        }
    };
    ensure!(!starts.is_empty(), "{} has no position", path.display());
    Ok((game, starts))
}

fn ends_of_games<G: Recorded>(input: Input, count: usize, rng: &mut Rng) -> Result<Vec<String>> {
    let raws = sample(input.raws::<G>(), count, rng, |_| true)?;
    let records = raws.iter().filter_map(|raw| raw.read_opening(BOOK_PLIES).transpose());
    records.map(|record| Ok(record?.last_position().write(Notation::Native))).collect()
}

/// `KQkq` may name the rooks of Chess960, or be left standing by mistake. In a book of Chess960 it is the rule.
fn positions(input: Input, count: usize, context: &Context, rng: &mut Rng) -> Result<Vec<SuiteEntry>> {
    let sources = input.collect::<Result<Vec<_>, _>>()?.into_iter().flat_map(|source| {
        let file = source.place(0);
        source.map(move |line| line.map(|line| (FileLine { line: line.number, ..file.clone() }, line.text)))
    });
    let lines = sample(sources, count, rng, |(_, text)| epd::classify(&epd::tidy(text)) == LineKind::Position)?;
    let read = |reader: &SuiteReader| -> Result<Vec<_>, _> {
        lines.iter().map(|(place, text)| reader.entry(place, &epd::tidy(text))).collect()
    };
    let mut reader = suites::reader(context);
    let standard = read(&reader)?;
    reader.games.iter_mut().for_each(|(_, options)| _ = options.set(CHESS960.spec.name, "true"));
    let chess960 = read(&reader)?;
    let doubtful: Vec<_> =
        standard.iter().zip(&chess960).filter(|(one, other)| one.position != other.position).collect();
    if doubtful.len() * 10 > lines.len() {
        return Ok(chess960);
    }
    for (entry, _) in doubtful {
        warn(&entry.place.fault("a castling right is dropped; --set UCI_Chess960=true keeps it").to_string());
    }
    Ok(standard)
}

/// `count` of the items that are wanted, at random. Only those that are drawn are looked at.
fn sample<T>(
    items: impl Iterator<Item = Result<T, ReadError>>,
    count: usize,
    rng: &mut Rng,
    is_wanted: impl Fn(&T) -> bool,
) -> Result<Vec<T>> {
    let mut sample = Vec::new();
    for (seen, item) in items.enumerate() {
        let (item, slot) = (item?, if sample.len() < count { sample.len() } else { rng.usize(..=seen) });
        if slot < count && is_wanted(&item) {
            match sample.get_mut(slot) {
                Some(earlier) => *earlier = item,
                None => sample.push(item),
            }
        }
    }
    rng.shuffle(&mut sample);
    Ok(sample)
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
