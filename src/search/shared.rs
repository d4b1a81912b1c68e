//! What the threads of a search share, and divide `Hash` between.

use parking_lot::{Mutex, MutexGuard};

use super::best_first::Tree;
use super::method::Method;
use super::tt::TranspositionTable;
use crate::memory::OutOfMemory;
use crate::options::Size;

/// The transposition table and, for a best-first search, a tree of the same size.
#[derive(Debug)]
pub struct SharedTables {
    /// The transposition table.
    pub tt: TranspositionTable,
    tree: Mutex<Tree>,
    size: Size,
}

fn table_count(method: Method) -> u64 {
    1 + u64::from(method.is_best_first())
}

impl SharedTables {
    /// Empty tables for `method`, which take `size` together.
    pub fn new(size: Size, method: Method) -> Result<Self, OutOfMemory> {
        Self::with_tt(TranspositionTable::new(Size(size.0 / table_count(method)))?, method)
    }

    /// `tt`, with an empty tree if `method` needs one.
    pub fn with_tt(tt: TranspositionTable, method: Method) -> Result<Self, OutOfMemory> {
        let tree = if method.is_best_first() { Tree::new(tt.size())? } else { Tree::default() };
        Ok(Self { size: Size(tt.size().0 * table_count(method)), tt, tree: Mutex::new(tree) })
    }

    /// The memory that they take.
    pub fn size(&self) -> Size {
        self.size
    }

    pub(super) fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock()
    }

    /// Empties both.
    pub fn clear(&self) {
        self.tt.clear();
        self.tree().clear();
    }

    /// See [`TranspositionTable::new_search`].
    pub fn new_search(&self) {
        self.tt.new_search();
    }

    /// How much of the tree is in use or, without one, of the transposition table, in thousandths.
    pub fn hashfull(&self) -> usize {
        self.tree().hashfull().unwrap_or_else(|| self.tt.hashfull())
    }
}
