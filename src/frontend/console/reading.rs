//! Making a record from a typed position or from a file, in whichever game that is of.

use std::path::Path;

use anyhow::{Context as _, Result, bail, ensure};

use super::game_record::{GameRecord, Playable, TypedRecord};
use crate::engine::{GameKind, with_game};
use crate::game::{Game, PositionError};
use crate::options::{FromOptions, Options};
use crate::record::{Format, Input, ReadOptions, Record};
use crate::study::{Gridded, epd};

/// A record on which nothing has been played from `position`.
pub fn blank<G: Playable>(position: G, options: &Options) -> Box<dyn GameRecord> {
    Box::new(TypedRecord::blank(position, G::Rules::from_options(options)))
}

pub fn start(game: GameKind, options: &Options) -> Box<dyn GameRecord> {
    with_game!(game, G => blank(G::start(), options))
}

/// Reads a position of `game`, or else of any game that it fits.
pub fn position(text: &str, game: GameKind, options: &Options) -> Result<Box<dyn GameRecord>, PositionError> {
    let text = epd::tidy(text);
    let read = |game: GameKind| with_game!(game, G => read_position::<G>(&text, options).map(|it| blank(it, options)));
    let mut attempts: Vec<_> = [game].into_iter().chain(GameKind::ALL).map(|game| (game, read(game))).collect();
    // The game that read most of the text knows best what is wrong with it.
    attempts.sort_by_key(|(game, attempt)| match attempt {
        Ok(_) => 0,
        Err(PositionError::Impossible(_)) => 1,
        Err(_) if with_game!(game, G => G::read_typed(&text, &FromOptions::from_options(options)).is_some()) => 2,
        Err(_) if GameKind::of_position(&text) == Some(*game) => 3,
        Err(_) => 4,
    });
    attempts.swap_remove(0).1
}

fn read_position<G: Gridded>(text: &str, options: &Options) -> Result<G, PositionError> {
    let rules = G::Rules::from_options(options);
    G::read_typed(text, &rules).unwrap_or_else(|| {
        G::read(text, &rules).or_else(|error| {
            let is_epd = |record: &epd::EpdRecord| record.operations.is_empty() || text.contains(';');
            epd::EpdRecord::parse::<G>(text).ok().filter(is_epd).map_or(Err(error), |it| G::read(&it.position, &rules))
        })
    })
}

/// One of the games of a file.
pub struct Found {
    pub record: Box<dyn GameRecord>,
    /// The name of the file's format.
    pub format: &'static str,
    pub has_more: bool,
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// The game whose records have the extension of `path`.
pub fn game_of_name(path: &Path) -> Option<GameKind> {
    GameKind::ALL
        .into_iter()
        .find(|&game| with_game!(game, G => Format::<G>::with_extension(extension(path)).is_some()))
}

/// Opens a file. Standard input is the console's own.
pub fn open(path: &Path, options: ReadOptions) -> Result<Input> {
    ensure!(path != Path::new("-"), "Standard input cannot be read as a file here.");
    Ok(Input::open(path, options)?)
}

/// The game that `input` holds records of: `usual`, unless they look more like another's.
pub fn game_of(input: &Input, usual: GameKind) -> GameKind {
    let evidence = |game| with_game!(game, G => input.evidence::<G>());
    GameKind::of_records(input).filter(|&game| evidence(game) > evidence(usual)).unwrap_or(usual)
}

/// The game of a file that has so many before it, unless there are no more.
pub fn record(path: &Path, index: usize, usual: GameKind, options: ReadOptions) -> Result<Option<Found>> {
    let input = open(path, options)?;
    let found = with_game!(game_of(&input, usual), G => nth_record::<G>(input, index));
    found.with_context(|| format!("Cannot read {}", path.display()))
}

fn nth_record<G: Playable>(input: Input, index: usize) -> Result<Option<Found>> {
    let format = input.format::<G>().map_or("", |format| format.name);
    let mut records = input.records::<G>();
    let Some(record): Option<Record<G>> = records.nth(index).transpose()? else { return Ok(None) };
    let Some(record) = TypedRecord::new(record) else { bail!("the game has a pass, so it cannot be played on") };
    Ok(Some(Found { record: Box::new(record), format, has_more: records.next().is_some() }))
}

/// The one game that a file holds, or none if it is missing or blank. Any other file would lose by being replaced.
pub fn only_record(path: &Path, usual: GameKind, options: ReadOptions) -> Result<Option<Found>> {
    let is_blank = |bytes: Vec<u8>| crate::text::decode(&bytes).trim().is_empty();
    ensure!(path.is_file() || !path.exists(), "{} is not a plain file.", path.display());
    if !path.exists() || path.metadata()?.len() < 1024 && std::fs::read(path).is_ok_and(is_blank) {
        return Ok(None);
    }
    let found = record(path, 0, usual, options)?
        .with_context(|| format!("{} holds something other than a game.", path.display()))?;
    ensure!(!found.has_more, "{} holds several games.", path.display());
    Ok(Some(found))
}
