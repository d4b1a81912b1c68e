//! The bytes of a book. They are read rather than mapped, so that a file cut short under us is an error and no crash.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

/// A file of up to this size is loaded, and can be checked from end to end.
const MOST_LOADED: u64 = 4 << 20;
/// About what a probe reads in one place.
const BUFFER_BYTES: usize = 4096;

/// Bytes that can be read from any offset, by one reader at a time.
#[derive(Debug)]
pub enum Storage {
    /// Those of a small or built-in book.
    Memory(Cow<'static, [u8]>),
    /// A large file, with its length.
    Disk(File, u64),
}

impl Storage {
    /// How much of a file tells whether it is a book.
    pub const HEAD_BYTES: u64 = 4096;

    pub(super) fn open(path: &Path) -> io::Result<Self> {
        // Opening a pipe could wait for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("this is not a file"));
        }
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size == 0 {
            return Err(io::Error::other("the file is empty"));
        }
        if size > MOST_LOADED {
            return Ok(Self::Disk(file, size));
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes)?;
        Ok(Self::Memory(bytes.into()))
    }

    /// How many bytes there are.
    pub fn size(&self) -> u64 {
        match self {
            Self::Memory(bytes) => bytes.len() as u64,
            Self::Disk(_, size) => *size,
        }
    }

    /// The bytes from `offset` on.
    pub fn read_from(&self, offset: u64) -> io::Result<Box<dyn BufRead + '_>> {
        Ok(match self {
            Self::Memory(bytes) => Box::new(&bytes[offset.min(self.size()) as usize..]),
            Self::Disk(file, _) => {
                let mut reader = BufReader::with_capacity(BUFFER_BYTES, file);
                reader.seek(SeekFrom::Start(offset))?;
                Box::new(reader)
            }
        })
    }

    /// The first bytes, which tell the format.
    pub fn head(&self) -> io::Result<Vec<u8>> {
        let mut head = Vec::new();
        self.read_from(0)?.take(Self::HEAD_BYTES).read_to_end(&mut head).map(|_| head)
    }

    /// Which of a file's `count` entries are checked on opening: all, if it is loaded.
    pub fn checked_indices(&self, count: u64) -> Box<dyn Iterator<Item = u64>> {
        if matches!(self, Self::Memory(_)) { Box::new(0..count) } else { Box::new(Self::spots(count)) }
    }

    /// The first number below `count` for which `is_before` does not hold, given that it holds for none after that.
    pub fn bisect<E>(count: u64, mut is_before: impl FnMut(u64) -> Result<bool, E>) -> Result<u64, E> {
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = u64::midpoint(low, high);
            (low, high) = if is_before(middle)? { (middle + 1, high) } else { (low, middle) };
        }
        Ok(low)
    }

    /// A few numbers spread evenly below `count`, at which to spot-check a file that is too large to check whole.
    pub fn spots(count: u64) -> impl Iterator<Item = u64> {
        const SPOTS: u64 = 128;
        (0..count).step_by(count.div_ceil(SPOTS).max(1) as usize)
    }
}
