//! Changing a position piece by piece with `edit`, in XBoard and the console.

use anyhow::{Context as _, Result, bail, ensure};

use crate::engine::{GameKind, with_game};
use crate::game::{Game, Notation, PositionError, Side};
use crate::study::{Grid, GridLayout, Gridded};

/// A position of any game, which need not be possible while it is being edited.
#[derive(Clone, Debug)]
pub struct BoardEditor {
    game: GameKind,
    layout: &'static GridLayout,
    pub(super) grid: Grid,
    /// Whose pieces are being placed.
    pub(super) side: Side,
}

impl BoardEditor {
    /// Starts from a position that the game has written, or else from its usual one.
    pub fn new(game: GameKind, position: &str) -> Self {
        let (layout, grid) = with_game!(game, G => {
            (G::LAYOUT, G::read(position, &<G as Game>::Rules::default()).unwrap_or_else(|_| G::start()).sketch())
        });
        Self { game, layout, grid, side: Side::First }
    }

    /// The position as it stands, with every right that its pieces bear out.
    pub fn position(&self) -> Result<String, PositionError> {
        with_game!(self.game, G => Ok(G::from_sketch(&self.grid)?.write(Notation::Native)))
    }

    pub(super) fn advice(&self) -> String {
        let letters: Vec<&str> = self.layout.kinds.iter().map(|kind| kind.letter).collect();
        let square = (self.grid.squares.len() / 2..).find_map(|it| self.layout.name_of(it)).unwrap_or_default();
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
                self.grid.squares.fill(None);
                self.grid.hands.iter_mut().for_each(|hand| hand.fill(0));
            }
            "c" => self.side = !self.side,
            "turn" => self.grid.mover = !self.grid.mover,
            _ if let Some(name) = word.strip_prefix(['x', 'X']) => *self.square(name)? = None,
            _ => self.place(word)?,
        }
        Ok(())
    }

    /// By the game's own name for it, or as XBoard names the squares of every game: from `a1` at the bottom left.
    fn square(&mut self, name: &str) -> Result<&mut Option<(Side, usize)>> {
        let (columns, rows) = (self.layout.columns.len(), self.layout.rows.len());
        let coordinates = |at: usize| format!("{}{}", char::from(b'a' + (at % columns) as u8), rows - at / columns);
        let is_named = |&at: &usize| self.layout.name_of(at).is_some() && coordinates(at) == name;
        let square = self.layout.square_named(name).or_else(|| (0..columns * rows).find(is_named));
        let square = square.with_context(|| format!("There is no square \"{name}\"."))?;
        Ok(&mut self.grid.squares[square])
    }

    fn place(&mut self, word: &str) -> Result<()> {
        let capitals = word.to_ascii_uppercase();
        let Some(kind) = self.layout.kinds.iter().position(|kind| capitals.starts_with(kind.letter)) else {
            bail!("\"{word}\" is not a piece and a square. {}", self.advice());
        };
        let (letter, place) = word.split_at(self.layout.kinds[kind].letter.len());
        if let Some(count) = place.strip_prefix(['*', '@']) {
            ensure!(kind < self.layout.held_kinds, "{letter} cannot be held in hand.");
            self.grid.hands[self.side][kind] = count.parse().ok().context("A hand takes a count, as in P*2.")?;
        } else {
            *self.square(place)? = Some((self.side, kind));
        }
        Ok(())
    }
}
