//! The tables at hand.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::sync::OnceCell;

use super::cache::Cache;
use super::file::{self, BLOCK, EXTENSION, Reader, TableError};
use super::{Layout, Retrograde};
use crate::endgame::{Distance, Notices, Source};
use crate::options::Size;

#[derive(Debug)]
struct Volume<G: Retrograde> {
    material: G::Material,
    path: PathBuf,
    /// Opened on first use.
    open: OnceCell<(G::Layout, Reader)>,
    is_left_out: AtomicBool,
}

impl<G: Retrograde> Volume<G> {
    fn open(&self) -> Result<&(G::Layout, Reader), TableError> {
        self.open.get_or_try_init(|| {
            let layout = G::layout(self.material);
            Reader::open(&self.path, &title::<G>(self.material), layout.entries()).map(|reader| (layout, reader))
        })
    }
}

/// What a file's header calls its table.
pub(super) fn title<G: Retrograde>(material: G::Material) -> String {
    format!("{} {material}", G::NAME)
}

/// Marid's own tables for a game. A file that proves damaged is reported once, and not read again.
#[derive(Debug)]
pub struct Shelf<G: Retrograde> {
    /// In the order of their materials.
    volumes: Vec<Volume<G>>,
    men: usize,
    cache: Cache,
    notices: Notices,
}

impl<G: Retrograde> Shelf<G> {
    /// Where a table belongs in a directory.
    pub fn path(directory: &Path, material: G::Material) -> PathBuf {
        directory.join(format!("{material}.{EXTENSION}"))
    }

    /// The tables among `files`, with a cache of the given size.
    pub fn open(files: &[PathBuf], cache: Size, notices: &Notices) -> Self {
        let volume = |path: &PathBuf| {
            path.extension().filter(|extension| extension.eq_ignore_ascii_case(EXTENSION))?;
            let material = path.file_stem()?.to_str()?.parse().ok()?;
            Some(Volume { material, path: path.clone(), open: OnceCell::new(), is_left_out: AtomicBool::new(false) })
        };
        let mut volumes: Vec<Volume<G>> = files.iter().filter_map(volume).collect();
        volumes.sort_by_key(|volume| volume.material);
        let men = volumes.iter().map(|volume| G::men_of(volume.material)).max().unwrap_or(0);
        Self { volumes, men, cache: Cache::new(cache), notices: notices.clone() }
    }

    /// The materials that there are files for, the fewest men first.
    pub fn materials(&self) -> Vec<G::Material> {
        let mut materials: Vec<_> = self.volumes.iter().map(|volume| volume.material).collect();
        materials.dedup();
        materials.sort_by_key(|&material| G::men_of(material));
        materials
    }

    /// Whether there is a table for `material` whose every checksum is right.
    pub fn is_whole(&self, material: G::Material) -> bool {
        self.read(material, |_, _, reader| reader.check()).is_some()
    }

    /// The distance to mate, or else which table is lacking.
    pub fn distance(&self, position: &G) -> Result<Distance, TableError> {
        let missing = || position.material().map(|material| material.to_string()).unwrap_or_default();
        self.to_mate(position).ok_or_else(|| TableError::Missing(missing()))
    }

    /// Does `job` on the first file for `material` that allows it.
    fn read<T>(
        &self,
        material: G::Material,
        job: impl Fn(usize, &G::Layout, &Reader) -> Result<T, TableError>,
    ) -> Option<T> {
        let first = self.volumes.partition_point(|volume| volume.material < material);
        let copies = (first..).zip(&self.volumes[first..]).take_while(|(_, volume)| volume.material == material);
        copies.filter(|(_, volume)| !volume.is_left_out.load(Relaxed)).find_map(|(number, volume)| {
            let result = volume.open().and_then(|(layout, reader)| job(number, layout, reader));
            if let Err(error) = &result
                && !volume.is_left_out.swap(true, Relaxed)
            {
                self.notices.leave_out(&volume.path, error);
            }
            result.ok()
        })
    }
}

impl<G: Retrograde> Source<G> for Shelf<G> {
    fn men(&self) -> usize {
        self.men
    }

    fn to_mate(&self, position: &G) -> Option<Distance> {
        let Some(material) = position.material() else {
            return Some(if position.count_moves() == 0 { Distance::at_end(position) } else { Distance::Draw });
        };
        let code = self.read(material, |number, layout, reader| {
            let entry = |at: usize| self.cache.get((number, at / BLOCK), at % BLOCK, || reader.block(at / BLOCK));
            layout.index(position).map(entry).transpose()
        });
        code.flatten().map(file::decode)
    }
}
