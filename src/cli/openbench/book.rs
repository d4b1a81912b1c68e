//! Drawing the starts of `genfens` from a book.

use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::chess::CHESS960;
use crate::cli::{Context, suites, warn};
use crate::engine::{GameKind, with_game};
use crate::game::{Notation, Ply};
use crate::record::{FileLine, Input, MOVES_FORMAT, ReadError, Recorded};
use crate::study::epd::{self, LineKind};
use crate::tools::suite::{SuiteEntry, SuiteReader};

/// How far a book's game is followed.
const BOOK_PLIES: Ply = 40;

/// The game of a book, and `count` of its positions at random. It may have millions, so no others are parsed.
pub fn read(path: &Path, count: usize, context: &Context, rng: &mut Rng) -> Result<(GameKind, Vec<String>)> {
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
