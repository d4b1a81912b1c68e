//! Marid's own tables of the distance to mate.
//!
//! `retrograde` works a table out, `file` packs it, and a [`Shelf`] reads such files through a `cache`.

mod cache;
mod census;
mod file;
mod retrograde;
mod shelf;

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

pub use census::Census;
pub use file::{EXTENSION, TableError};
pub use retrograde::{generate, memory_needed};
pub use shelf::Shelf;

use super::Tabled;

/// A game that tables can be made for. The side that cannot move must lose or draw, so that every win takes an odd
/// number of plies.
pub trait Retrograde: Tabled {
    /// The men that one table is for. Its text names the file.
    type Material: Copy + Ord + Hash + Debug + Display + FromStr<Err = String> + Send + Sync;
    /// The numbering of a table's positions.
    type Layout: Layout<Self>;

    /// No table has more men.
    const MOST_MEN: usize;

    /// The position's material, unless it is too little to need a table: then whoever can move draws.
    fn material(&self) -> Option<Self::Material>;
    /// How many men that is.
    fn men_of(material: Self::Material) -> usize;
    /// Every material with at most so many men.
    fn materials(men: usize) -> Vec<Self::Material>;
    /// Materials that moves lead to. Any other that a move leads to is among their successors in turn.
    fn successors(material: Self::Material) -> Vec<Self::Material>;
    /// The numbering for a material.
    fn layout(material: Self::Material) -> Self::Layout;
    /// Whether a move changes the material.
    fn converts(&self, mv: Self::Move) -> bool;
}

/// A numbering of the positions of one material. Positions that differ only by a symmetry share an index.
pub trait Layout<G>: Debug + Send + Sync {
    /// How many indices there are. Not all are in use.
    fn entries(&self) -> u64;
    /// The index of a position with this material, unless it has rights that tables know nothing of.
    fn index(&self, position: &G) -> Option<usize>;
    /// The legal position that an index describes. The index is in use only if it is that position's own.
    fn position(&self, index: usize) -> Option<G>;
    /// Visits the index of every position with this material from which a move leads to one that
    /// [`Layout::position`] gave. It may visit unused indices too.
    fn predecessors(&self, position: &G, visit: impl FnMut(usize));

    /// The position of an index that is in use.
    fn used(&self, index: usize) -> Option<G> {
        self.position(index).filter(|position| self.index(position) == Some(index))
    }
}

/// The tables for `materials` and all that those depend on, each after its dependencies.
pub fn plan<G: Retrograde>(materials: &[G::Material]) -> Vec<G::Material> {
    fn add<G: Retrograde>(material: G::Material, plan: &mut Vec<G::Material>) {
        if !plan.contains(&material) {
            G::successors(material).into_iter().for_each(|successor| add::<G>(successor, plan));
            plan.push(material);
        }
    }
    let mut plan = Vec::new();
    materials.iter().for_each(|&material| add::<G>(material, &mut plan));
    plan
}
