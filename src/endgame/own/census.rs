//! Going through a whole table, to count it or to check it.

use rayon::prelude::*;

use super::{Layout, Retrograde, Shelf, TableError};
use crate::endgame::Distance;
use crate::game::{Notation, Ply};

/// A table's figures. Positions that differ only by a symmetry count once.
#[derive(Clone, Copy, Debug, Default)]
pub struct Census {
    /// How many positions the side to move loses, draws and wins.
    pub outcomes: [u64; 3],
    /// The plies and the index of the longest win.
    pub longest: Option<(Ply, usize)>,
}

impl Census {
    /// Counts a table. If it `verifies`, each entry must also follow from those of its moves.
    pub fn take<G: Retrograde>(shelf: &Shelf<G>, material: G::Material, verifies: bool) -> Result<Self, TableError> {
        let layout = G::layout(material);
        let count = |mut census: Self, index| {
            let Some(position) = layout.used(index) else { return Ok(census) };
            let stored = shelf.distance(&position)?;
            if verifies {
                verify(shelf, &position, stored)?;
            }
            census.outcomes[stored.outcome() as usize] += 1;
            if let Distance::Win(plies) = stored {
                census.longest = census.longest.max(Some((plies, index)));
            }
            Ok(census)
        };
        let parts = (0..layout.entries() as usize).into_par_iter().try_fold(Self::default, count);
        parts.try_reduce(Self::default, |one, other| {
            let outcomes = std::array::from_fn(|outcome| one.outcomes[outcome] + other.outcomes[outcome]);
            Ok(Self { outcomes, longest: one.longest.max(other.longest) })
        })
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
