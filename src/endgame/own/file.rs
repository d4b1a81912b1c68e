//! A table's file: a header, an index of blocks, and the blocks. `docs/endgames.md` has the format.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::DeflateDecoder;
use rayon::prelude::*;

use super::block::{BLOCK, Packed, TableBlock, pack};
use super::error::{TableError, VERSION};
use super::{DtmTable, Layout, Retrograde};
use crate::files;

/// That of the files' names.
pub const EXTENSION: &str = "mtb";
const MAGIC: &[u8] = b"MaridDTM";

fn header<G: Retrograde>(material: G::Material, entries: u64) -> Vec<u8> {
    let title = format!("{} {material}", G::NAME);
    [MAGIC, &[VERSION, title.len() as u8], title.as_bytes(), &entries.to_le_bytes()].concat()
}

/// Writes a table, whole or not at all. `code` gives each entry that describes a position.
pub(super) fn write<G: Retrograde>(
    path: &Path,
    material: G::Material,
    entries: usize,
    code: impl Fn(usize) -> Option<u16> + Sync,
) -> io::Result<()> {
    let block = |number| pack((number * BLOCK..(number + 1) * BLOCK).map(|at| (at < entries).then(|| code(at))?));
    let blocks: Vec<_> = (0..entries.div_ceil(BLOCK)).into_par_iter().map(block).collect::<io::Result<_>>()?;
    let mut head = header::<G>(material, entries as u64);
    head.extend(
        blocks.iter().flat_map(|block| [block.len() as u32, crc32fast::hash(block)]).flat_map(u32::to_le_bytes),
    );
    head.extend(crc32fast::hash(&head).to_le_bytes());
    files::replace_entry(path, |out| std::iter::once(&head).chain(&blocks).try_for_each(|bytes| out.write_all(bytes)))
}

/// Tests every checksum of one of Marid's own tables.
pub fn check<G: Retrograde>(path: &Path, material: G::Material) -> Result<(), TableError> {
    let reader = TableReader::<G>::open(path, material)?;
    (0..reader.sums.len()).try_for_each(|number| reader.checked(number).map(drop))
}

/// An open table whose header and length are right.
#[derive(Debug)]
pub(super) struct TableReader<G: Retrograde> {
    layout: G::Layout,
    packed: Packed,
    /// Each block's checksum.
    sums: Vec<u32>,
}

impl<G: Retrograde> TableReader<G> {
    pub fn open(path: &Path, material: G::Material) -> Result<Self, TableError> {
        let (mut file, layout, mut head) = (File::open(path)?, G::layout(material), Vec::new());
        let expected = header::<G>(material, layout.entries());
        let head_length = expected.len() as u64 + 8 * layout.entries().div_ceil(BLOCK as u64) + 4;
        (&mut file).take(head_length).read_to_end(&mut head)?;
        if let Some(&[version, ..]) = head.strip_prefix(MAGIC)
            && version != VERSION
        {
            return Err(TableError::Version(version));
        }
        let (checked, sum) =
            head.split_last_chunk().filter(|_| head.len() as u64 == head_length).ok_or(TableError::Damaged)?;
        let index = checked.strip_prefix(&expected[..]).filter(|_| crc32fast::hash(checked).to_le_bytes() == *sum);
        let (mut bounds, mut sums) = (vec![head_length], Vec::new());
        for words in index.ok_or(TableError::Damaged)?.as_chunks().0.as_chunks().0 {
            let [length, sum] = words.map(u32::from_le_bytes);
            bounds.push(bounds[sums.len()] + u64::from(length));
            sums.push(sum);
        }
        Ok(Self { layout, packed: Packed::new(path, bounds)?, sums })
    }

    fn checked(&self, number: usize) -> Result<Vec<u8>, TableError> {
        let packed = self.packed.block(number)?;
        if crc32fast::hash(&packed) == self.sums[number] { Ok(packed) } else { Err(TableError::Damaged) }
    }
}

impl<G: Retrograde> DtmTable<G> for TableReader<G> {
    fn index(&self, position: &G) -> Option<usize> {
        self.layout.index(position)
    }

    fn block(&self, number: usize) -> Result<TableBlock, TableError> {
        let mut bytes = Vec::with_capacity(BLOCK);
        DeflateDecoder::new(&self.checked(number)?[..]).take(2 * BLOCK as u64).read_to_end(&mut bytes)?;
        if [BLOCK, 2 * BLOCK].contains(&bytes.len()) { Ok(TableBlock(bytes)) } else { Err(TableError::Damaged) }
    }
}
