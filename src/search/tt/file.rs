//! The table on disk: a header, every slot, and a checksum of the slots.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;

use super::{AGES, CLUSTER_SIZE, TranspositionTable, TtCluster};
use crate::files;
use crate::game::Game;
use crate::options::Size;

const MAGIC: &[u8] = b"Marid hash ";
const VERSION: &[u8] = b"1   \n";
/// Those, the key of the game's first position, the number of clusters, and the age.
const HEADER_BYTES: u64 = 40;
/// An entry and its verification word.
const SLOT_BYTES: usize = 10;

fn ensure(holds: bool, cause: &str) -> io::Result<()> {
    if holds { Ok(()) } else { Err(io::Error::other(cause)) }
}

fn read<const N: usize>(reader: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    reader.read_exact(&mut bytes).map(|()| bytes)
}

/// Opens a file that starts as ours do.
fn open(path: &Path) -> io::Result<BufReader<File>> {
    ensure(path.metadata()?.is_file(), "this is not a file")?;
    let mut reader = BufReader::new(File::open(path)?);
    let is_ours = read::<{ MAGIC.len() }>(&mut reader).is_ok_and(|magic| magic == MAGIC);
    ensure(is_ours, "this is not a saved hash table").map(|()| reader)
}

impl TranspositionTable {
    /// Writes the table of a game of `G`, while nothing searches. It replaces no other kind of file.
    pub fn save<G: Game>(&self, path: &Path) -> io::Result<()> {
        if path.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            open(path)?;
        }
        files::replace(path, |out| {
            let numbers = [G::start().key().0, self.clusters.len() as u64, self.age.load(Relaxed).into()];
            out.write_all(&[MAGIC, VERSION, numbers.map(u64::to_le_bytes).as_flattened()].concat())?;
            let mut checksum = crc32fast::Hasher::new();
            for cluster in self.clusters.iter() {
                let mut slots = [[0; SLOT_BYTES]; CLUSTER_SIZE];
                for (index, slot) in slots.iter_mut().enumerate() {
                    slot[..8].copy_from_slice(&cluster.entries[index].load(Relaxed).to_le_bytes());
                    slot[8..].copy_from_slice(&cluster.verifications[index].load(Relaxed).to_le_bytes());
                }
                checksum.update(slots.as_flattened());
                out.write_all(slots.as_flattened())?;
            }
            out.write_all(&checksum.finalize().to_le_bytes())
        })
    }

    /// Reads a table that was saved in a game of `G`. It has the size it had then, as entries do not keep their keys.
    pub fn load<G: Game>(path: &Path) -> io::Result<Self> {
        let mut reader = open(path)?;
        ensure(read::<{ VERSION.len() }>(&mut reader)? == VERSION, "it is of another version")?;
        let mut number = || read(&mut reader).map(u64::from_le_bytes);
        let (game, clusters, age) = (number()?, number()?, number()?);
        ensure(game == G::start().key().0, "it is of another game")?;
        let is_whole =
            clusters == path.metadata()?.len().saturating_sub(HEADER_BYTES) / (CLUSTER_SIZE * SLOT_BYTES) as u64;
        ensure(is_whole, "it is cut short or damaged")?;
        let table = Self::new(Size(clusters * size_of::<TtCluster>() as u64)).map_err(io::Error::other)?;
        table.age.store(age as u8 % AGES, Relaxed);
        let mut checksum = crc32fast::Hasher::new();
        for cluster in table.clusters.iter() {
            let slots = read::<{ CLUSTER_SIZE * SLOT_BYTES }>(&mut reader)?;
            checksum.update(&slots);
            for (index, &[ref entry @ .., low, high]) in slots.as_chunks::<SLOT_BYTES>().0.iter().enumerate() {
                cluster.entries[index].store(u64::from_le_bytes(*entry), Relaxed);
                cluster.verifications[index].store(u16::from_le_bytes([low, high]), Relaxed);
            }
        }
        ensure(read(&mut reader)? == checksum.finalize().to_le_bytes(), "it is damaged").map(|()| table)
    }
}
