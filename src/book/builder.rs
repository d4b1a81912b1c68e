//! A book in the making. Games are kept as bare moves and counted by sorting, which takes 14 bytes a move.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::collections::hash_map::Entry as Slot;
use std::marker::PhantomData;

use rayon::prelude::*;

use super::{BookFormat, Bookable, Stats};
use crate::game::{Game, Key, MoveCode, Notation, Outcome, Ply};

/// So many games are replayed at once, which bounds the scratch memory of doing it in parallel.
const BATCH: usize = 4096;

/// A move of a position, as a book files it.
#[derive(Clone, Copy, Debug)]
pub struct BookEntry {
    /// See [`Bookable::book_key`].
    pub key: Key,
    /// See [`Bookable::book_code`].
    pub code: MoveCode,
    /// What is known of the move.
    pub stats: Stats,
}

/// The opening of a game, to be counted.
#[derive(Debug)]
pub struct GameOpening<G: Game> {
    /// None for the usual one.
    start: Option<Box<G>>,
    moves: Box<[G::Move]>,
    /// How many of them only lead to a variation, and do not count.
    skipped: u32,
    /// Whose moves count.
    sides: [bool; 2],
    /// For the first player.
    result: Option<Outcome>,
}

impl<G: Bookable> GameOpening<G> {
    /// Legal `moves` from `start`, of which those of `sides` count after the first `skipped`. The `result` is the first
    /// player's.
    pub fn new(
        start: Option<G>,
        moves: Box<[G::Move]>,
        skipped: Ply,
        sides: [bool; 2],
        result: Option<Outcome>,
    ) -> Self {
        Self { start: start.map(Box::new), moves, skipped: skipped as u32, sides, result }
    }

    /// Each move that counts, with its position and that position's key.
    fn replay(&self, usual_start: &G) -> impl Iterator<Item = (Key, G, G::Move)> {
        let (mut position, mut last) = (*self.start.as_deref().unwrap_or(usual_start), None);
        (0..).zip(&self.moves).filter_map(move |(ply, &mv)| {
            let step =
                (ply >= self.skipped && self.sides[position.mover()]).then(|| (position.book_key(last), position, mv));
            (position, last) = (position.play(mv), Some(mv));
            step
        })
    }
}

/// One move of one game.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
struct Occurrence {
    key: Key,
    code: MoveCode,
    outcome: Option<Outcome>,
}

impl Occurrence {
    fn key(&self) -> Key {
        self.key
    }
}

/// Positions as text, each with the lowest move number that it was met with.
#[derive(Debug, Default)]
struct PositionTexts(HashMap<Key, (Ply, Box<str>)>);

impl PositionTexts {
    fn add<G: Bookable>(&mut self, key: Key, position: &G) {
        let text = || (position.plies_played(), position.write(Notation::Native).into());
        match self.0.entry(key) {
            Slot::Occupied(known) if known.get().0 <= position.plies_played() => {}
            slot => drop(slot.insert_entry(text())),
        }
    }
}

/// All that has been gathered for a book, in the order it came.
#[derive(Debug)]
pub struct BookBuilder<G: Bookable> {
    entries: Vec<BookEntry>,
    games: Vec<GameOpening<G>>,
    position_texts: PositionTexts,
}

impl<G: Bookable> Default for BookBuilder<G> {
    fn default() -> Self {
        Self { entries: Vec::new(), games: Vec::new(), position_texts: PositionTexts::default() }
    }
}

impl<G: Bookable> BookBuilder<G> {
    /// Adds an entry whose position is unknown, for a format that does not store positions.
    pub fn add_entry(&mut self, entry: BookEntry) {
        self.entries.push(entry);
    }

    /// Adds a legal move of `position`, to which `last` led.
    pub fn add_move(&mut self, position: &G, last: Option<G::Move>, mv: G::Move, stats: Stats) {
        let key = position.book_key(last);
        self.add_entry(BookEntry { key, code: G::book_code(mv), stats });
        if G::Format::STORES_POSITIONS {
            self.position_texts.add(key, position);
        }
    }

    /// Adds a game.
    pub fn add_game(&mut self, game: GameOpening<G>) {
        self.games.push(game);
    }

    /// Merges what was gathered. Of the games' moves only those stay that were played `least_games` times.
    pub fn finish(self, least_games: usize) -> BookContents<G> {
        let Self { mut entries, games, position_texts } = self;
        entries.par_sort_by_key(|entry| entry.key);
        let mut contents =
            BookContents { entries, occurrences: occurrences(&games), position_texts, game: PhantomData };
        contents.drop_rare_moves(least_games);
        if G::Format::STORES_POSITIONS {
            contents.add_position_texts(&games);
        }
        contents
    }
}

/// Every move that counts, sorted.
fn occurrences<G: Bookable>(games: &[GameOpening<G>]) -> Vec<Occurrence> {
    let start = G::start();
    let mut occurrences = Vec::with_capacity(games.iter().map(|game| game.moves.len()).sum());
    for batch in games.chunks(BATCH) {
        occurrences.par_extend(batch.par_iter().flat_map_iter(|game| {
            game.replay(&start).map(|(key, position, mv)| Occurrence {
                key,
                code: G::book_code(mv),
                outcome: game.result.map(|result| result.relative_to(position.mover())),
            })
        }));
    }
    occurrences
        .par_sort_unstable_by_key(|occurrence| u128::from(occurrence.key().0) << 16 | u128::from(occurrence.code.0));
    occurrences
}

/// A finished book, ready to be written.
#[derive(Debug)]
pub struct BookContents<G> {
    /// Sorted by key, and otherwise in the order they came.
    entries: Vec<BookEntry>,
    /// Sorted by key and move.
    occurrences: Vec<Occurrence>,
    position_texts: PositionTexts,
    game: PhantomData<G>,
}

impl<G: Bookable> BookContents<G> {
    fn drop_rare_moves(&mut self, least_games: usize) {
        let (mut kept, mut next) = (0, 0);
        while let Some(games) = self.occurrences[next..].chunk_by(is_same_move).next().map(<[_]>::len) {
            if games >= least_games {
                self.occurrences.copy_within(next..next + games, kept);
                kept += games;
            }
            next += games;
        }
        self.occurrences.truncate(kept);
        self.occurrences.shrink_to_fit();
    }

    fn add_position_texts(&mut self, games: &[GameOpening<G>]) {
        let (start, occurrences) = (G::start(), &self.occurrences);
        let is_kept = |(key, ..): &(Key, G, G::Move)| occurrences.binary_search_by_key(key, Occurrence::key).is_ok();
        for (key, position, _) in games.iter().flat_map(|game| game.replay(&start)).filter(is_kept) {
            self.position_texts.add(key, &position);
        }
    }

    /// The moves filed under `key`, heaviest first.
    pub fn entries_at(&self, key: Key) -> Vec<BookEntry> {
        let mut entries = &self.entries[self.entries.partition_point(|entry| entry.key < key)..];
        let mut occurrences =
            &self.occurrences[self.occurrences.partition_point(|occurrence| occurrence.key() < key)..];
        take_entries(key, &mut entries, &mut occurrences)
    }

    /// Each position's moves, in the order of the keys. Each has at least one.
    pub fn positions(&self) -> impl Iterator<Item = Vec<BookEntry>> {
        let (mut entries, mut occurrences) = (&self.entries[..], &self.occurrences[..]);
        std::iter::from_fn(move || {
            let keys = [entries.first().map(|entry| entry.key), occurrences.first().map(Occurrence::key)];
            Some(take_entries(keys.into_iter().flatten().min()?, &mut entries, &mut occurrences))
        })
    }

    /// Each position as text, with its key, in the order of the texts; if the format stores positions.
    pub fn position_texts(&self) -> Vec<(&str, Key)> {
        let mut position_texts: Vec<_> = self.position_texts.0.iter().map(|(&key, (_, text))| (&**text, key)).collect();
        position_texts.par_sort_unstable();
        position_texts
    }
}

fn is_same_move(one: &Occurrence, other: &Occurrence) -> bool {
    one.key() == other.key() && one.code == other.code
}

/// Takes all that has `key` off the front of both slices, and merges it move by move.
fn take_entries(key: Key, entries: &mut &[BookEntry], occurrences: &mut &[Occurrence]) -> Vec<BookEntry> {
    let (written, seen);
    (written, *entries) = entries.split_at(entries.iter().take_while(|entry| entry.key == key).count());
    (seen, *occurrences) =
        occurrences.split_at(occurrences.iter().take_while(|occurrence| occurrence.key() == key).count());
    let counted = seen.chunk_by(is_same_move).map(|games| {
        let mut stats = Stats::default();
        games.iter().for_each(|game| stats.count(game.outcome));
        BookEntry { key, code: games[0].code, stats }
    });
    let mut merged: Vec<BookEntry> = Vec::new();
    for entry in written.iter().copied().chain(counted) {
        match merged.iter_mut().find(|known| known.code == entry.code) {
            Some(known) => known.stats.absorb(entry.stats),
            None => merged.push(entry),
        }
    }
    merged.sort_by_key(|entry| Reverse((entry.stats.is_playable(), entry.stats.weight)));
    merged
}
