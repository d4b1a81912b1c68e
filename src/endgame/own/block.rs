//! Blocks of entries, as tables of any format are read.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::DeflateEncoder;

use super::TableError;
use crate::endgame::Distance;

/// The entries in a block.
pub const BLOCK: usize = 1 << 14;

/// A distance as it is stored: 0 for a draw, otherwise the plies plus one. Their parity tells who wins.
pub(super) fn encode(distance: Distance) -> u16 {
    if distance == Distance::Draw { 0 } else { distance.plies() as u16 + 1 }
}

pub(super) fn decode(code: u16) -> Distance {
    match usize::from(code).checked_sub(1) {
        None => Distance::Draw,
        Some(plies) if plies % 2 == 0 => Distance::Loss(plies),
        Some(plies) => Distance::Win(plies),
    }
}

/// The low bytes of a block's codes, and then the high bytes unless all are zero.
#[derive(Debug)]
pub struct TableBlock(pub(super) Vec<u8>);

impl TableBlock {
    /// A block that begins with these distances, of which none may be over 254 plies.
    pub fn of_short(distances: impl Iterator<Item = Distance>) -> Self {
        Self(distances.map(|distance| encode(distance) as u8).chain(std::iter::repeat(0)).take(BLOCK).collect())
    }

    #[inline]
    pub(super) fn get(&self, offset: usize) -> u16 {
        u16::from_le_bytes([self.0[offset], self.0.get(BLOCK + offset).copied().unwrap_or(0)])
    }
}

/// Packs a block. An unused entry repeats the one before it, which costs least.
pub(super) fn pack(codes: impl Iterator<Item = Option<u16>>) -> io::Result<Vec<u8>> {
    let filled = codes.scan(0, |last, code| {
        *last = code.unwrap_or(*last);
        Some(last.to_le_bytes())
    });
    let (low, high): (Vec<u8>, Vec<u8>) = filled.map(|[low, high]| (low, high)).unzip();
    let mut encoder = DeflateEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&low)?;
    if high.iter().any(|&byte| byte != 0) {
        encoder.write_all(&high)?;
    }
    encoder.finish()
}

/// An open file of distances to mate, in blocks of [`BLOCK`] entries.
pub trait DtmTable<G>: Debug + Send + Sync {
    /// The entry of a position with the table's material, unless it has rights that the table knows nothing of.
    fn index(&self, position: &G) -> Option<usize>;
    /// Reads a block, and makes sure that it is whole.
    fn block(&self, number: usize) -> Result<TableBlock, TableError>;
}

/// A file that ends in packed blocks, one after another. It is opened for each, which costs little beside unpacking,
/// so that any number of tables can be in use.
#[derive(Debug)]
pub struct Packed {
    path: PathBuf,
    /// Where each block starts, and where the last ends.
    bounds: Vec<u64>,
}

impl Packed {
    /// No block packs as badly as this.
    const LONGEST: u64 = 4 * BLOCK as u64;

    /// Refuses `bounds` that are out of order, or do not end with the file.
    pub fn new(path: &Path, bounds: Vec<u64>) -> Result<Self, TableError> {
        let are_in_order = bounds.array_windows().all(|&[start, end]| (start..start + Self::LONGEST).contains(&end));
        let is_whole = are_in_order && bounds.last() == Some(&path.metadata()?.len());
        is_whole.then(|| Self { path: path.to_owned(), bounds }).ok_or(TableError::Damaged)
    }

    /// The bytes of a block.
    pub fn block(&self, number: usize) -> io::Result<Vec<u8>> {
        let (start, end) = (self.bounds[number], self.bounds[number + 1]);
        let (mut packed, mut file) = (vec![0; (end - start) as usize], File::open(&self.path)?);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut packed).map(|()| packed)
    }
}
