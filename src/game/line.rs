//! A game in progress.

use super::{Ending, Game, KeyHistory, Notation, Ply, Setup, SetupError};

/// A starting position and the legal moves played from it.
#[derive(Clone, Debug)]
pub struct Line<G: Game> {
    rules: G::Rules,
    /// Each move, with the position it was played in.
    past: Vec<(G, G::Move)>,
    position: G,
    key_history: KeyHistory,
}

impl<G: Game> Line<G> {
    /// A game that starts at `position`.
    pub fn new(position: G, rules: G::Rules) -> Self {
        let mut key_history = KeyHistory::default();
        key_history.push(&position);
        Self { rules, past: Vec::new(), position, key_history }
    }

    /// Reads the position of `setup` and plays its moves.
    pub fn from_setup(setup: &Setup, rules: G::Rules) -> Result<Self, SetupError> {
        let start = setup.start.as_ref().map_or(Ok(G::start()), |text| G::read(text, &rules))?;
        let mut line = Self::new(start, rules);
        setup.moves.iter().try_for_each(|text| line.play_text(text))?;
        Ok(line)
    }

    /// The last `plies` moves at most, and the position before them, as text.
    pub fn tail(&self, plies: Ply) -> Setup {
        let tail = &self.past[self.past.len().saturating_sub(plies)..];
        let start = tail.first().map_or(&self.position, |(position, _)| position);
        let moves = tail.iter().map(|(position, mv)| position.write_move(*mv, Notation::Native, &self.rules));
        Setup { start: Some(start.write(Notation::Native)), moves: moves.collect() }
    }

    /// The rules the game is played under.
    pub fn rules(&self) -> &G::Rules {
        &self.rules
    }

    /// The present position.
    pub fn position(&self) -> &G {
        &self.position
    }

    /// Each move so far, with the position it was played in.
    pub fn past(&self) -> &[(G, G::Move)] {
        &self.past
    }

    /// The positions so far, the present one included.
    pub fn key_history(&self) -> &KeyHistory {
        &self.key_history
    }

    /// Plays a legal move.
    pub fn play(&mut self, mv: G::Move) {
        self.past.push((self.position, mv));
        self.position = self.position.play(mv);
        self.key_history.push(&self.position);
    }

    /// Plays the move that `text` names, if it is legal.
    pub fn play_text(&mut self, text: &str) -> Result<(), SetupError> {
        let mv = self.position.read_move(text).ok_or_else(|| SetupError::IllegalMove {
            text: text.to_owned(),
            position: self.position.write(Notation::Native),
        })?;
        self.play(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn undo(&mut self) -> Option<G::Move> {
        let (position, mv) = self.past.pop()?;
        self.position = position;
        self.key_history.pop();
        Some(mv)
    }

    /// How the game has ended, if it has.
    pub fn ending(&self) -> Option<Ending> {
        if self.position.count_moves() == 0 {
            return Some(self.position.ending_without_moves());
        }
        self.key_history.repetition(&self.position, 0).or_else(|| self.position.ending(&self.rules))
    }

    /// Writes `moves`, which follow one another from the present position.
    pub fn write_moves(&self, moves: &[G::Move], notation: Notation) -> Vec<String> {
        let write = |position: &mut G, &mv: &G::Move| {
            let text = position.write_move(mv, notation, &self.rules);
            *position = position.play(mv);
            Some(text)
        };
        moves.iter().scan(self.position, write).collect()
    }
}
