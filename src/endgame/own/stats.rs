//! Going through a whole table, to count it or to check it.

use rayon::prelude::*;

use super::{BLOCK, Layout, Retrograde, TableError, TableSet};
use crate::endgame::Distance;
use crate::game::{Notation, Ply, Side};

/// A table's figures for one side to move. Positions that differ only by a symmetry count once.
#[derive(Clone, Copy, Debug, Default)]
pub struct TableStats {
    /// How many positions that side loses, draws and wins.
    pub outcomes: [u64; 3],
    /// The plies and the index of the longest win.
    pub longest: Option<(Ply, usize)>,
}

impl TableStats {
    /// Counts a table for each side to move. If it `verifies`, each entry must also follow from those of its moves.
    pub fn take<G: Retrograde>(
        table_set: &TableSet<G>,
        material: G::Material,
        verifies: bool,
    ) -> Result<[Self; 2], TableError> {
        let layout = G::layout(material);
        let count = |block: usize| {
            let mut sides = [Self::default(); 2];
            for index in (block * BLOCK..layout.entries() as usize).take(BLOCK) {
                let Some(position) = &layout.used(index) else { continue };
                let (stored, table_stats) = (table_set.distance(position)?, &mut sides[position.mover()]);
                if verifies {
                    verify(table_set, position, stored)?;
                }
                table_stats.outcomes[stored.outcome() as usize] += 1;
                if let Distance::Win(plies) = stored {
                    table_stats.longest = table_stats.longest.max(Some((plies, index)));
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

fn verify<G: Retrograde>(table_set: &TableSet<G>, position: &G, stored: Distance) -> Result<(), TableError> {
    let mut best = None;
    for &mv in &position.legal_moves() {
        best = best.max(Some(table_set.distance(&position.play(mv))?.before()));
    }
    let derived = best.unwrap_or_else(|| Distance::at_end(position));
    if derived == stored {
        Ok(())
    } else {
        Err(TableError::Wrong { position: position.write(Notation::Native), stored, derived })
    }
}
