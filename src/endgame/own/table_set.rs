//! The tables at hand.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::sync::OnceCell;

use super::block::{self, BLOCK, DtmTable};
use super::cache::BlockCache;
use super::file::{EXTENSION, TableReader};
use super::{Retrograde, TableError};
use crate::endgame::{Distance, Notices, Tablebase};
use crate::files::has_extension;
use crate::options::Size;

/// Opens a file as the table for a material.
pub type Opener<G> = fn(&Path, <G as Retrograde>::Material) -> Result<Box<dyn DtmTable<G>>, TableError>;

#[derive(Debug)]
struct TableSlot<G: Retrograde> {
    path: PathBuf,
    opener: Opener<G>,
    /// Opened on first use.
    table: OnceCell<Box<dyn DtmTable<G>>>,
    is_left_out: AtomicBool,
}

/// A game's tables of the distance to mate. A file that proves damaged is reported once, and not read again.
#[derive(Debug)]
pub struct TableSet<G: Retrograde> {
    /// That of each slot, in order.
    materials: Vec<G::Material>,
    slots: Vec<TableSlot<G>>,
    men: usize,
    cache: BlockCache,
    notices: Notices,
}

impl<G: Retrograde> TableSet<G> {
    /// Where one of Marid's own tables belongs in a directory.
    pub fn path(directory: &Path, material: G::Material) -> PathBuf {
        directory.join(format!("{material}.{EXTENSION}"))
    }

    /// The tables among `files`, with a cache of the given size. Marid's own, the quickest to read, are tried first.
    pub fn open(files: &[PathBuf], cache: Size, notices: &Notices) -> Self {
        let own = |path: &Path| -> Option<(G::Material, Opener<G>)> {
            let material = path.file_stem().filter(|_| has_extension(path, &[EXTENSION]))?.to_str()?.parse().ok()?;
            Some((material, |path, material| Ok(Box::new(TableReader::<G>::open(path, material)?))))
        };
        let slot = |path: &PathBuf| {
            let (material, opener) = own(path).or_else(|| G::foreign_table(path))?;
            Some((
                material,
                TableSlot { path: path.clone(), opener, table: OnceCell::new(), is_left_out: false.into() },
            ))
        };
        let mut slots: Vec<_> = files.iter().filter_map(slot).collect();
        slots.sort_by_key(|(material, slot)| (*material, own(&slot.path).is_none()));
        let (materials, slots): (Vec<_>, _) = slots.into_iter().unzip();
        let men = materials.iter().map(|&material| G::men_of(material)).max().unwrap_or(0);
        Self { materials, slots, men, cache: BlockCache::new(cache), notices: notices.clone() }
    }

    /// The materials that there are files for, the fewest men first.
    pub fn materials(&self) -> Vec<G::Material> {
        let mut materials = self.materials.clone();
        materials.dedup();
        materials.sort_by_key(|&material| G::men_of(material));
        materials
    }

    /// The distance to mate. A position that its table has no entry for is worked out from its moves.
    #[inline]
    pub fn get(&self, position: &G) -> Option<Distance> {
        self.entry(position)?.or_else(|| self.by_moves(position))
    }

    /// The distance to mate, or else which table is lacking.
    pub fn distance(&self, position: &G) -> Result<Distance, TableError> {
        let missing = || position.material().map(|material| material.to_string()).unwrap_or_default();
        self.get(position).ok_or_else(|| TableError::Missing(missing()))
    }

    #[cold]
    fn by_moves(&self, position: &G) -> Option<Distance> {
        let worth = |&mv: &G::Move| Some(self.entry(&position.play(mv))??.before());
        let moves: Option<Vec<_>> = position.legal_moves().iter().map(worth).collect();
        Some(moves?.into_iter().max().unwrap_or_else(|| Distance::at_end(position)))
    }

    /// What the first file for the position that can be read says, if there is such a file.
    #[allow(clippy::option_option, reason = "a table may be missing, and so may an entry")]
    fn entry(&self, position: &G) -> Option<Option<Distance>> {
        let Some(material) = position.material() else {
            return Some(position.ending(&G::Rules::default()).map(|ending| Distance::new(ending.outcome, 0)));
        };
        let first = self.materials.partition_point(|&other| other < material);
        let mut copies = (first..self.materials.len()).take_while(|&number| self.materials[number] == material);
        copies.find_map(|number| {
            let slot = Some(&self.slots[number]).filter(|slot| !slot.is_left_out.load(Relaxed))?;
            self.read(number, position).inspect_err(|error| self.leave_out(slot, error)).ok()
        })
    }

    #[inline]
    fn read(&self, number: usize, position: &G) -> Result<Option<Distance>, TableError> {
        let TableSlot { path, opener, table, .. } = &self.slots[number];
        let table = table.get_or_try_init(|| opener(path, self.materials[number]))?;
        let entry = |at: usize| self.cache.get((number, at / BLOCK), at % BLOCK, || table.block(at / BLOCK));
        Ok(table.index(position).map(entry).transpose()?.map(block::decode))
    }

    #[cold]
    fn leave_out(&self, slot: &TableSlot<G>, error: &TableError) {
        if !slot.is_left_out.swap(true, Relaxed) {
            self.notices.leave_out(&slot.path, error);
        }
    }
}

impl<G: Retrograde> Tablebase<G> for TableSet<G> {
    fn men(&self) -> usize {
        self.men
    }

    fn dtm(&self, position: &G) -> Option<Distance> {
        self.get(position)
    }
}
