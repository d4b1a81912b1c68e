//! Changing a position piece by piece, with XBoard's words.

use anyhow::{Context as _, Result, bail, ensure};

use crate::game::Side;
use crate::study::{Grid, GridLayout};

#[derive(Clone, Debug)]
pub struct BoardEditor {
    layout: &'static GridLayout,
    pub sketch: Grid,
    /// Whose pieces are being placed.
    pub side: Side,
}

impl BoardEditor {
    pub fn new(layout: &'static GridLayout, sketch: Grid) -> Self {
        Self { layout, sketch, side: Side::First }
    }

    pub fn advice(&self) -> String {
        let letters: Vec<&str> = self.layout.kinds.iter().map(|kind| kind.letter).collect();
        let square = (self.sketch.squares.len() / 2..).find_map(|it| self.layout.name_of(it)).unwrap_or_default();
        let piece = letters[0];
        let hand = if self.layout.held_kinds > 0 { format!(", {piece}*2 puts two in hand") } else { String::new() };
        format!(
            "{piece}{square} places a piece ({}){hand}, and x{square} removes one. # clears the board, c changes to \
             the other side's pieces, and turn gives the move to the other side. End with a full stop, or with cancel.",
            letters.join(" ")
        )
    }

    /// Carries out one word, other than those that end the editing.
    pub fn obey(&mut self, word: &str) -> Result<()> {
        match word {
            "#" => {
                self.sketch.squares.fill(None);
                self.sketch.hands.iter_mut().for_each(|hand| hand.fill(0));
            }
            "c" => self.side = !self.side,
            "turn" => self.sketch.mover = !self.sketch.mover,
            _ if let Some(name) = word.strip_prefix(['x', 'X']) => *self.square(name)? = None,
            _ => self.place(word)?,
        }
        Ok(())
    }

    fn square(&mut self, name: &str) -> Result<&mut Option<(Side, usize)>> {
        let square = self.layout.square_named(name).with_context(|| format!("There is no square \"{name}\"."))?;
        Ok(&mut self.sketch.squares[square])
    }

    fn place(&mut self, word: &str) -> Result<()> {
        let capitals = word.to_ascii_uppercase();
        let Some(kind) = self.layout.kinds.iter().position(|kind| capitals.starts_with(kind.letter)) else {
            bail!("\"{word}\" is not a piece and a square. {}", self.advice());
        };
        let (letter, place) = word.split_at(self.layout.kinds[kind].letter.len());
        if let Some(count) = place.strip_prefix(['*', '@']) {
            ensure!(kind < self.layout.held_kinds, "{letter} cannot be held in hand.");
            self.sketch.hands[self.side][kind] = count.parse().ok().context("A hand takes a count, as in P*2.")?;
        } else {
            *self.square(place)? = Some((self.side, kind));
        }
        Ok(())
    }
}
