//! The game that another engine is asked about. It is kept between searches, so that only new moves are played.

use std::fmt;

use crate::game::{Arbiter, Notation, Setup, SetupError};

pub struct RemoteGame {
    pub arbiter: Box<dyn Arbiter>,
    /// The game as the engine is told it.
    pub setup: Setup,
    /// Its first position as Hub writes one.
    pub hub_start: String,
    /// The game as it was asked for, in whatever spelling.
    asked: Setup,
}

impl RemoteGame {
    /// The game at `start`, on whose position `arbiter` stands.
    pub fn new(arbiter: Box<dyn Arbiter>, start: Setup) -> Self {
        Self { setup: arbiter.setup(), hub_start: arbiter.write_position(Notation::Hub), arbiter, asked: start }
    }

    /// Plays the moves that it lacks of a game that it [leads to](Self::leads_to).
    pub fn advance(&mut self, setup: &Setup) -> Result<(), SetupError> {
        for text in &setup.moves[self.asked.moves.len()..] {
            let native = self.arbiter.translate(std::slice::from_ref(text), Notation::Native);
            self.arbiter.play(text)?;
            self.setup.moves.extend(native);
            self.asked.moves.push(text.clone());
        }
        Ok(())
    }

    pub fn leads_to(&self, setup: &Setup) -> bool {
        self.asked.start == setup.start && setup.moves.starts_with(&self.asked.moves)
    }
}

impl fmt::Debug for RemoteGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.setup.fmt(f)
    }
}
