//! Going through a whole table, to count it or to check it.

use rayon::prelude::*;

use super::{BLOCK, Layout, Retrograde, Shelf, TableError};
use crate::endgame::Distance;
use crate::game::{Notation, Ply, Side};

/// A table's figures for one side to move. Positions that differ only by a symmetry count once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// How many positions that side loses, draws and wins.
    pub outcomes: [u64; 3],
    /// The plies and the index of the longest win.
    pub longest: Option<(Ply, usize)>,
}

impl Census {
    /// Counts a table for each side to move. If it `verifies`, each entry must also follow from those of its moves.
    pub fn take<G: Retrograde>(
        shelf: &Shelf<G>,
        material: G::Material,
        verifies: bool,
    ) -> Result<[Self; 2], TableError> {
        let layout = G::layout(material);
        let count = |block: usize| {
            let mut sides = [Self::default(); 2];
            for index in (block * BLOCK..layout.entries() as usize).take(BLOCK) {
                let Some(position) = &layout.used(index) else { continue };
                let (stored, census) = (shelf.distance(position)?, &mut sides[position.mover()]);
                if verifies {
                    verify(shelf, position, stored)?;
                }
                census.outcomes[stored.outcome() as usize] += 1;
                if let Distance::Win(plies) = stored {
                    census.longest = census.longest.max(Some((plies, index)));
                }
            }
            Ok(sides)
        };
        let parts = (0..(layout.entries() as usize).div_ceil(BLOCK)).into_par_iter().map(count);
        parts.try_reduce(Default::default, |one, other| Ok(Side::BOTH.map(|side| one[side].and(other[side]))))
    }

    fn and(self, other: Self) -> Self {
        let outcomes = std::array::from_fn(|outcome| self.outcomes[outcome] + other.outcomes[outcome]);
        Self { outcomes, longest: self.longest.max(other.longest) }
    }
}

fn verify<G: Retrograde>(shelf: &Shelf<G>, position: &G, stored: Distance) -> Result<(), TableError> {
    let mut best = None;
    for &mv in &position.legal_moves() {
        best = best.max(Some(shelf.distance(&position.play(mv))?.before()));
    }
    let derived = best.unwrap_or_else(|| Distance::at_end(position));
    if derived == stored {
        Ok(())
    } else {
        Err(TableError::Wrong { position: position.write(Notation::Native), stored, derived })
    }
}
