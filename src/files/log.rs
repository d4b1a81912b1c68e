//! Files that only grow: a header, and then entries. A kill or a full disk spoils no more than the entry that was being
//! written. Readers leave that out, and the next writer cuts it off.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// Where a log's header and entries end.
#[derive(Clone, Copy, Debug)]
pub enum Framing {
    /// Each is a line, with its LF.
    Lines,
    /// The header has a fixed length, and so has the head of each entry.
    Binary {
        /// The bytes of the header.
        header: usize,
        /// The bytes of an entry's head.
        head: usize,
        /// How many bytes follow a head, or none if it is damaged.
        body: fn(&[u8]) -> Option<usize>,
    },
}

/// The whole entries of a log, one at a time.
#[derive(Debug)]
pub struct LogReader<R> {
    reader: BufReader<R>,
    framing: Framing,
    header: Vec<u8>,
    offset: u64,
}

impl<R: Read> LogReader<R> {
    /// Reads as far as the first entry.
    pub fn new(reader: R, framing: Framing) -> io::Result<Self> {
        let (mut reader, mut header) = (BufReader::new(reader), Vec::new());
        match framing {
            Framing::Lines => reader.by_ref().take(super::MOST_TEXT_BYTES).read_until(b'\n', &mut header)?,
            Framing::Binary { header: bytes, .. } => reader.by_ref().take(bytes as u64).read_to_end(&mut header)?,
        };
        Ok(Self { reader, framing, offset: header.len() as u64, header })
    }

    /// What stands where the header should, which is for the caller to check. It may be cut short.
    pub fn header(&self) -> &[u8] {
        &self.header
    }

    /// Where the next entry begins.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    fn read(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut entry = Vec::new();
        let is_whole = match self.framing {
            Framing::Lines => self.reader.read_until(b'\n', &mut entry).map(|_| entry.ends_with(b"\n"))?,
            Framing::Binary { head, body, .. } => {
                let damaged = || io::Error::other(format!("the entry at byte {} is damaged", self.offset));
                let mut take = |bytes: usize, entry: &mut Vec<u8>| {
                    self.reader.by_ref().take(bytes as u64).read_to_end(entry).map(|read| read == bytes)
                };
                take(head, &mut entry)? && take(body(&entry).ok_or_else(damaged)?, &mut entry)?
            }
        };
        self.offset += if is_whole { entry.len() as u64 } else { 0 };
        Ok(is_whole.then_some(entry))
    }
}

impl<R: Read> Iterator for LogReader<R> {
    /// An entry with its head, or with its LF.
    type Item = io::Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().transpose()
    }
}

impl LogReader<&File> {
    /// The length of the file.
    pub fn file_bytes(&self) -> io::Result<u64> {
        Ok(self.reader.get_ref().metadata()?.len())
    }

    /// Goes on from an offset at which an entry begins.
    pub fn skip_to(&mut self, offset: u64) -> io::Result<()> {
        self.reader.seek(SeekFrom::Start(offset)).map(|offset| self.offset = offset)
    }
}

/// A log that is open for adding to. No other process can open it meanwhile.
#[derive(Debug)]
pub struct AppendLog {
    file: File,
    /// The end of the last whole entry.
    end: u64,
}

impl AppendLog {
    /// Opens a log, or begins it with `header`, waiting as long as `lock_wait` for another process to close it.
    ///
    /// `read` checks the header, and takes the entries that it wants. If it fails, the file stays as it was.
    pub fn open<T, E: From<io::Error>>(
        path: &Path,
        framing: Framing,
        header: &[u8],
        lock_wait: Duration,
        read: impl FnOnce(&mut LogReader<&File>) -> Result<T, E>,
    ) -> Result<(Self, T), E> {
        super::ensure_plain(path)?;
        let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        lock(&file, lock_wait)?;
        if let Some(missing) = header.strip_prefix(LogReader::new(&file, framing)?.header()) {
            file.write_all(missing)?;
        }
        file.rewind()?;
        let mut reader = LogReader::new(&file, framing)?;
        let found = read(&mut reader)?;
        reader.try_for_each(|entry| entry.map(drop))?;
        let end = reader.offset();
        if end < reader.file_bytes()? {
            file.set_len(end)?;
        }
        Ok((Self { file, end }, found))
    }

    /// Adds some entries, already framed, in one write.
    pub fn append(&mut self, entries: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(self.end))?;
        self.file.write_all(entries).inspect_err(|_| drop(self.file.set_len(self.end)))?;
        self.end += entries.len() as u64;
        Ok(())
    }

    /// Where the next entry will begin.
    pub fn end(&self) -> u64 {
        self.end
    }
}

/// The lock lasts until the file is closed, or the process dies.
fn lock(file: &File, wait: Duration) -> io::Result<()> {
    let started = Instant::now();
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if started.elapsed() < wait => std::thread::sleep(Duration::from_millis(1)),
            Err(TryLockError::WouldBlock) => return Err(io::Error::other("another process is using it")),
            result => return Ok(result?),
        }
    }
}
