//! Marid's own tables of the distance to mate.
//!
//! `retrograde` works a table out, `file` packs it, and a [`TableSet`] reads such files, and other people's that hold
//! the same, through a `cache`.

mod block;
mod cache;
pub mod choice;
mod error;
mod file;
mod retrograde;
mod stats;
mod table_set;

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::path::Path;
use std::str::FromStr;

pub use block::{BLOCK, DtmTable, Packed, TableBlock};
pub use error::TableError;
pub use file::{EXTENSION, check};
pub use retrograde::{GenerationStage, generate, memory_needed};
pub use stats::TableStats;
pub use table_set::{Opener, TableSet};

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
    /// What players call the end of a won game.
    const GOAL: &'static str;

    /// The position's material, unless it is too little to need a table: then the game is over, or ends with any move.
    fn material(&self) -> Option<Self::Material>;
    /// How many men that is.
    fn men_of(material: Self::Material) -> usize;
    /// Every material with at most so many men.
    fn materials(men: usize) -> Vec<Self::Material>;
    /// Materials that moves lead to. Any other that a move leads to is among their successors in turn.
    fn successors(material: Self::Material) -> Vec<Self::Material>;
    /// The numbering for a material.
    fn layout(material: Self::Material) -> Self::Layout;
    /// Visits the position after each move that changes the material, and counts the other moves.
    fn conversions(&self, visit: impl FnMut(&Self)) -> usize;

    /// If the file's name is that of a table in another program's format, its material and how to open it.
    fn foreign_table(_file: &Path) -> Option<(Self::Material, Opener<Self>)> {
        None
    }
}

/// A numbering of the positions of one material. Positions that differ only by a symmetry are read at one index.
pub trait Layout<G>: Debug + Send + Sync {
    /// How many indices there are. Not all describe a position.
    fn entries(&self) -> u64;
    /// The index of a position with this material, unless it has rights that tables know nothing of.
    fn index(&self, position: &G) -> Option<usize>;
    /// The legal position that an index describes.
    fn position(&self, index: usize) -> Option<G>;
    /// Steps back from an index that describes a position. Over the whole table, each move that keeps the material
    /// gives exactly one visit of the index before it, from an index of the position after it. Indices may also be
    /// visited that describe no position, or one that has no such move.
    fn predecessors(&self, index: usize, visit: impl FnMut(usize));

    /// The position of an index, if that is where it is read.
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
