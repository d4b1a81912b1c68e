//! The rules of any game behind one object that speaks text, for code that should be compiled only once.

use super::{Ending, Game, Line, Notation, Ply, Setup, SetupError, Side, perft};

/// A [`Line`] of whichever game.
pub trait Arbiter: Send {
    /// The game so far.
    fn setup(&self) -> Setup;
    /// The present position.
    fn write_position(&self, notation: Notation) -> String;
    /// Whose turn it is.
    fn mover(&self) -> Side;
    /// How many moves have been played.
    fn plies(&self) -> Ply;
    /// Plays a move, if it is legal.
    fn play(&mut self, text: &str) -> Result<(), SetupError>;
    /// Takes back a move, and tells whether there was one.
    fn undo(&mut self) -> bool;
    /// How the game has ended, if it has.
    fn ending(&self) -> Option<Ending>;
    /// The legal moves, in [`Notation::Native`].
    fn legal_moves(&self) -> Vec<String>;
    /// Rewrites moves that follow one another from the present position, as far as they are legal.
    fn translate(&self, moves: &[String], notation: Notation) -> Vec<String>;
    /// Each legal move with the number of lines of `depth` plies that start with it, unless `cancelled` says so first.
    fn divide(&self, depth: Ply, cancelled: &dyn Fn() -> bool) -> Option<Vec<(String, u64)>>;
}

impl<G: Game> Arbiter for Line<G> {
    fn setup(&self) -> Setup {
        self.tail(Ply::MAX)
    }

    fn write_position(&self, notation: Notation) -> String {
        self.position().write(notation)
    }

    fn mover(&self) -> Side {
        self.position().mover()
    }

    fn plies(&self) -> Ply {
        self.past().len()
    }

    fn play(&mut self, text: &str) -> Result<(), SetupError> {
        self.play_text(text)
    }

    fn undo(&mut self) -> bool {
        Line::undo(self).is_some()
    }

    fn ending(&self) -> Option<Ending> {
        Line::ending(self)
    }

    fn legal_moves(&self) -> Vec<String> {
        self.position().legal_moves().iter().flat_map(|&mv| self.write_moves(&[mv], Notation::Native)).collect()
    }

    fn translate(&self, moves: &[String], notation: Notation) -> Vec<String> {
        self.position().read_line(moves).map(|(position, mv)| position.write_move(mv, notation, self.rules())).collect()
    }

    fn divide(&self, depth: Ply, cancelled: &dyn Fn() -> bool) -> Option<Vec<(String, u64)>> {
        let count = |mv| perft(&self.position().play(mv), depth.saturating_sub(1), cancelled);
        let moves = self.position().legal_moves();
        Arbiter::legal_moves(self).into_iter().zip(moves).map(|(text, mv)| Some((text, count(mv)?))).collect()
    }
}
