//! Where the games of a match begin.

use std::path::Path;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::game::{Key, Line, Ply};
use crate::record::{Input, ReadError, ReadOptions, Recorded};

/// The most openings that are read from a file.
const MAX_OPENINGS: usize = 10_000_000;

/// An endless, repeatable sequence of openings.
#[derive(Debug)]
pub struct Openings<G: Recorded> {
    /// In the order they are used. There is at least one.
    lines: Vec<(G, Box<[G::Move]>)>,
    rules: G::Rules,
    random_plies: Ply,
    seed: u64,
}

impl<G: Recorded> Openings<G> {
    /// The usual start, followed by `random_plies` random moves.
    pub fn new(rules: G::Rules, random_plies: Ply, seed: u64) -> Self {
        Self { lines: vec![(G::start(), Box::default())], rules, random_plies, seed }
    }

    /// Starts from the first `plies` of each record at `path` instead, shuffled. A game that is over is left out.
    pub fn read(
        mut self,
        path: &Path,
        reading: ReadOptions,
        plies: Ply,
        mut skip: impl FnMut(ReadError),
    ) -> Result<Self> {
        self.lines.clear();
        for raw in Input::open(path, reading)?.raws::<G>() {
            let Ok(Some(record)) = raw.and_then(|raw| raw.read_opening(plies)).map_err(&mut skip) else { continue };
            let opening = (record.start, record.moves().map(|(_, mv)| mv).collect());
            if self.line(&opening).ending().is_none() {
                self.lines.push(opening);
            }
            ensure!(self.lines.len() <= MAX_OPENINGS, "{} has more than {MAX_OPENINGS} openings", path.display());
        }
        ensure!(!self.lines.is_empty(), "{} has no position to play on from", path.display());
        Rng::with_seed(self.seed).shuffle(&mut self.lines);
        Ok(self)
    }

    /// A hash of all the lines in their order.
    pub fn fingerprint(&self) -> u64 {
        let end = |(start, moves): &(G, Box<[G::Move]>)| moves.iter().fold(*start, |position, &mv| position.play(mv));
        self.lines.iter().fold(self.seed, |hash, opening| Key::nth(hash ^ end(opening).key().0).0)
    }

    /// The opening with this number. It is a game that has not ended.
    pub fn nth(&self, number: usize) -> Line<G> {
        let mut line = self.line(&self.lines[number % self.lines.len()]);
        let mut rng = Rng::with_seed((Key::nth(self.seed) ^ Key::nth(!(number as u64))).0);
        for _ in 0..self.random_plies {
            let moves = line.position().legal_moves();
            line.play(moves[rng.usize(..moves.len())]);
            if line.ending().is_some() {
                line.undo();
            }
        }
        line
    }

    fn line(&self, (start, moves): &(G, Box<[G::Move]>)) -> Line<G> {
        let mut line = Line::new(*start, self.rules);
        moves.iter().for_each(|&mv| line.play(mv));
        line
    }
}
