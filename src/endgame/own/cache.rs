//! Unpacked blocks, shared by all threads.

use parking_lot::Mutex;

use super::block::{BLOCK, TableBlock};
use crate::game::Key;
use crate::options::Size;

const WAYS: usize = 4;
/// Even a huge cache should cost little until it fills.
const MOST_SETS: u64 = 1 << 20;

/// A table's number, and a block's within it.
pub(super) type Address = (usize, usize);

/// Each block belongs to one small set, which has its own lock and forgets the block least recently used.
#[derive(Debug)]
pub(super) struct BlockCache {
    sets: Vec<Mutex<Vec<(Address, TableBlock)>>>,
}

impl BlockCache {
    pub fn new(size: Size) -> Self {
        Self { sets: (0..(size.0 / (WAYS * BLOCK) as u64).clamp(1, MOST_SETS)).map(|_| Mutex::default()).collect() }
    }

    /// An entry of a block, which is loaded if need be.
    #[inline]
    pub fn get<E>(
        &self,
        address: Address,
        offset: usize,
        load: impl FnOnce() -> Result<TableBlock, E>,
    ) -> Result<u16, E> {
        let mut set = self.sets[Key::nth((address.0 as u64) << 40 | address.1 as u64).slot(self.sets.len())].lock();
        match set.iter().position(|(held, _)| *held == address) {
            Some(0) => {}
            Some(way) => set[..=way].rotate_right(1),
            None => {
                let block = load()?;
                set.truncate(WAYS - 1);
                set.insert(0, (address, block));
            }
        }
        Ok(set[0].1.get(offset))
    }
}
