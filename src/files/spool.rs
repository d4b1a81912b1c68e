//! A list that may be too long for memory.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::marker::PhantomData;

use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};
use tempfile::SpooledTempFile;

/// A longer list goes to a temporary file.
const MOST_BYTES_IN_MEMORY: usize = 8 << 20;

/// Items that are added at the end, and read back in order.
#[derive(Debug)]
pub struct Spool<T> {
    /// Each item's length and JSON.
    file: Mutex<SpooledTempFile>,
    count: usize,
    items: PhantomData<fn() -> T>,
}

impl<T> Default for Spool<T> {
    fn default() -> Self {
        Self { file: Mutex::new(SpooledTempFile::new(MOST_BYTES_IN_MEMORY)), count: 0, items: PhantomData }
    }
}

impl<T: Serialize + DeserializeOwned> Spool<T> {
    /// Adds an item.
    pub fn push(&mut self, item: &T) -> io::Result<()> {
        let (json, file) = (serde_json::to_vec(item)?, self.file.get_mut());
        file.seek(SeekFrom::End(0))?;
        file.write_all(&[&json.len().to_ne_bytes(), &json[..]].concat())?;
        self.count += 1;
        Ok(())
    }

    /// How many items there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Each item.
    pub fn items(&self) -> impl Iterator<Item = io::Result<T>> + Send {
        let mut offset = 0;
        (0..self.count).map(move |_| {
            let (mut file, mut length) = (self.file.lock(), [0; size_of::<usize>()]);
            file.seek(SeekFrom::Start(offset))?;
            file.read_exact(&mut length)?;
            let mut json = vec![0; usize::from_ne_bytes(length)];
            file.read_exact(&mut json)?;
            offset += (length.len() + json.len()) as u64;
            Ok(serde_json::from_slice(&json)?)
        })
    }
}

impl<T: Serialize + DeserializeOwned> Serialize for Spool<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut sequence = serializer.serialize_seq(Some(self.count))?;
        self.items().try_for_each(|item| sequence.serialize_element(&item.map_err(S::Error::custom)?))?;
        sequence.end()
    }
}
