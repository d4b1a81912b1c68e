//! What a game record gives a book: its main line, and if it is a repertoire, its variations.

use super::Filter;
use crate::book::{BookBuilder, Bookable, GameOpening, Mark, Stats, Storage};
use crate::game::{Key, Notation, Ply, Side};
use crate::record::{Glyph, RawRecord, ReadError, Record, Recorded, Variation};

/// The lines of one record, as far as the filter lets them go.
pub(super) struct RecordLines<G: Bookable> {
    lines: Vec<GameOpening<G>>,
    /// The moves that the record marks as bad, each with its position and the move before it.
    bad_moves: Vec<(G, Option<G::Move>, G::Move)>,
    /// How many variations it has, whether or not they are taken.
    pub variations: usize,
}

/// A walk through a record's tree.
struct Walk<'a, G: Bookable> {
    filter: &'a Filter,
    /// None for the usual one.
    start: Option<G>,
    sides: [bool; 2],
    /// The moves that lead to the present line.
    moves: Vec<G::Move>,
    found: RecordLines<G>,
}

impl<G: Bookable + Recorded> RecordLines<G> {
    /// There are none if the filter admits neither player.
    pub fn read(raw: &RawRecord<G>, filter: &Filter, usual_start: Key) -> Result<Option<Self>, ReadError> {
        // A move's variations and marks are written after it.
        let Some(record) = read(raw, filter.depth.saturating_add(filter.variations.into()))? else { return Ok(None) };
        let sides = Side::BOTH.map(|side| filter.admits(&record, side));
        if !sides.contains(&true) {
            return Ok(None);
        }
        let start = Some(record.start).filter(|start| start.key() != usual_start);
        let found = Self { lines: Vec::new(), bad_moves: Vec::new(), variations: 0 };
        let mut walk = Walk { filter, start, sides, moves: Vec::new(), found };
        let main = walk.follow(&record.main, record.start);
        walk.found.lines.push(GameOpening::new(start, main, 0, sides, record.result));
        Ok(Some(walk.found))
    }

    pub fn add_to(self, builder: &mut BookBuilder<G>) {
        self.lines.into_iter().for_each(|line| builder.add_game(line));
        for (position, last, mv) in self.bad_moves {
            builder.add_move(&position, last, mv, Stats { mark: Mark::Off, ..Stats::default() });
        }
    }
}

impl<G: Bookable + Recorded> Walk<'_, G> {
    /// Takes in the variations of `line`, and returns its own moves from the record's start on.
    fn follow(&mut self, line: &Variation<G>, mut position: G) -> Box<[G::Move]> {
        let shared = self.moves.len();
        for step in line.steps.iter().take(self.filter.depth - shared) {
            step.variations.iter().for_each(|variation| self.branch(variation, position));
            let Some(mv) = step.action.into_move() else { break };
            if self.filter.variations {
                let is_bad = |glyph| [Glyph::MISTAKE, Glyph::BLUNDER, Glyph::INACCURACY].contains(glyph);
                if self.sides[position.mover()] && step.glyphs.iter().any(is_bad) {
                    self.found.bad_moves.push((position, self.moves.last().copied(), mv));
                }
                position = position.play(mv);
            }
            self.moves.push(mv);
        }
        let moves = self.moves[..].into();
        self.moves.truncate(shared);
        moves
    }

    /// A variation was not played, so it has no result.
    fn branch(&mut self, variation: &Variation<G>, position: G) {
        self.found.variations += 1;
        let moves = self.follow(variation, position);
        if self.filter.variations {
            self.found.lines.push(GameOpening::new(self.start, moves, self.moves.len(), self.sides, None));
        }
    }
}

/// Reads `plies` of a record. A fault among its moves comes with the board, found by reading less and less of it.
pub(super) fn read<G: Recorded>(raw: &RawRecord<G>, plies: Ply) -> Result<Option<Record<G>>, ReadError> {
    raw.read_opening(plies).map_err(|fault| {
        let is_readable = |plies| Ok::<_, ()>(raw.read_quietly(plies as Ply).is_ok());
        let readable = Storage::bisect(plies.min(raw.text.len()) as u64, is_readable).unwrap_or(0).checked_sub(1);
        match readable.and_then(|plies| raw.read_quietly(plies as Ply).ok().flatten()) {
            Some(record) => {
                let board = record.last_position().write(Notation::Native);
                fault.place.fault(format!("{}; the main line had reached {board}", fault.cause))
            }
            None => fault,
        }
    })
}
