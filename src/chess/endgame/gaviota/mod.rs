//! Gaviota's tables of the distance to mate.
//!
//! A file has a header of 40 bytes, the place of each block and of the end, and the blocks: first those with White to
//! move, then those with Black. An entry is a byte. There is no en passant in them.

mod order;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use flate2::bufread::ZlibDecoder;
use lzma_rust2::LzmaReader;

use super::material::Material;
use crate::chess::Chess;
use crate::endgame::Distance;
use crate::endgame::own::{BLOCK, DtmTable, Opener, Packed, TableBlock, TableError};
use crate::files::has_extension;
use crate::game::Side;
use order::GaviotaIndex;

/// Those of the files packed with zlib, and with LZMA.
pub(super) const EXTENSIONS: [&str; 2] = ["cp3", "cp4"];
/// Those of the files in which damage could not be noticed.
pub(super) const UNCHECKED_EXTENSIONS: [&str; 3] = ["gtb", "cp1", "cp2"];
const MOST_MEN: usize = 5;
const HEADER_WORDS: usize = 10;
/// Far more than the dictionary of any block takes.
const MOST_LZMA_KILOBYTES: u32 = 1024;

/// The material of a file with a name such as `krpkr.gtb.cp4`, and how to open it.
pub(super) fn recognise(file: &Path) -> Option<(Material, Opener<Chess>)> {
    let name = file.file_prefix().filter(|_| has_extension(file, &EXTENSIONS))?.to_str()?;
    let material = name.parse().ok().filter(|material: &Material| material.men() <= MOST_MEN)?;
    Some((material, |path, material| Ok(Box::new(Gaviota::open(path, material)?))))
}

#[derive(Debug)]
struct Gaviota {
    order: GaviotaIndex,
    packed: Packed,
    is_lzma: bool,
}

impl Gaviota {
    fn open(path: &Path, material: Material) -> Result<Self, TableError> {
        let (order, mut file) = (GaviotaIndex::new(material), File::open(path)?);
        let mut head = vec![0; 4 * (HEADER_WORDS + 2 * order.entries().div_ceil(BLOCK) + 1)];
        file.read_exact(&mut head).map_err(|_| TableError::Damaged)?;
        let words = head.as_chunks().0.iter().map(|&word| u64::from(u32::from_le_bytes(word)));
        let packed = Packed::new(path, words.skip(HEADER_WORDS).collect())?;
        Ok(Self { order, packed, is_lzma: has_extension(path, &EXTENSIONS[1..]) })
    }

    fn blocks_a_side(&self) -> usize {
        self.order.entries().div_ceil(BLOCK)
    }

    /// A zlib stream ends in a checksum. An LZMA stream has none, but its range coder must end at zero, and after a
    /// changed byte that is as unlikely as a checksum's matching.
    fn unpack(&self, packed: &[u8]) -> io::Result<Vec<u8>> {
        let stream: Box<dyn Read> = match packed {
            [_, 0, stream @ ..] if self.is_lzma => {
                let mut reader = LzmaReader::new_mem_limit(stream, MOST_LZMA_KILOBYTES, None)?;
                reader.set_relaxed_end_condition(false);
                Box::new(reader)
            }
            [_, stream @ ..] if !self.is_lzma => Box::new(ZlibDecoder::new(stream)),
            _ => Box::new(io::empty()),
        };
        let mut bytes = Vec::with_capacity(BLOCK);
        stream.take(BLOCK as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    }
}

impl DtmTable<Chess> for Gaviota {
    fn index(&self, position: &Chess) -> Option<usize> {
        let has_rights = position.castling.any() || position.en_passant.is_some();
        let (mover, index) = self.order.locate(position).filter(|_| !has_rights)?;
        Some(mover as usize * self.blocks_a_side() * BLOCK + index)
    }

    fn block(&self, number: usize) -> Result<TableBlock, TableError> {
        let (mover, first) = (Side::BOTH[number / self.blocks_a_side()], number % self.blocks_a_side() * BLOCK);
        let bytes = self.unpack(&self.packed.block(number)?).ok();
        let bytes = bytes.filter(|bytes| bytes.len() == BLOCK.min(self.order.entries() - first));
        Ok(TableBlock::of_short(bytes.ok_or(TableError::Damaged)?.into_iter().map(|entry| distance(entry, mover))))
    }
}

/// The low two bits of an entry say who wins, and the rest in how many moves. The values 0 and 3, which alone stand
/// for a draw and for no position, also hold the mates that are too long for six bits.
fn distance(entry: u8, mover: Side) -> Distance {
    let (win, loss) = (|moves: usize| Distance::Win(2 * moves - 1), |moves: usize| Distance::Loss(2 * moves));
    match (entry & 3, usize::from(entry >> 2)) {
        (0 | 3, 0) => Distance::Draw,
        // Black never wins in 127 moves, but does lose in as many.
        (0, 63) if mover == Side::Second => loss(127),
        (0, moves) => win(moves + 64),
        (3, moves) => loss(moves + 63),
        (winner, moves) if winner == mover.pick(1, 2) => win(moves + 1),
        (_, moves) => loss(moves),
    }
}
