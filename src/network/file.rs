//! Network files. `docs/formats.md` gives the layout.

use std::io;
use std::path::Path;

use super::{Features, Network};
use crate::files;

const MAGIC: &[u8; 8] = b"MARIDNET";
const VERSION: u32 = 1;
const NAME_BYTES: usize = 16;
const MAX_FILE_BYTES: u64 = 256 << 20;

/// Why a network could not be loaded.
#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file.
    #[error("this is not a Marid network")]
    Foreign,
    /// A later release wrote it.
    #[error("the network has format version {0}, and this program reads version {VERSION}")]
    Version(u32),
    /// It has changed since it was written.
    #[error("the network is damaged or cut short: its checksum is wrong")]
    Checksum,
    /// It was trained for another game.
    #[error("the network is for {0}")]
    OtherGame(String),
    /// Its weights do not fit the game's inputs and outputs.
    #[error("the network's layers do not fit this game")]
    Shape,
}

impl Network {
    /// Reads a network file.
    pub fn load<G: Features>(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes::<G>(&files::read(path, MAX_FILE_BYTES)?)
    }

    /// Reads the contents of a network file.
    pub fn from_bytes<G: Features>(bytes: &[u8]) -> Result<Self, NetworkError> {
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?;
        let version = u32::from_le_bytes(take(&mut rest)?);
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        if u32::from_le_bytes(take(&mut rest)?) != crc32fast::hash(rest) {
            return Err(NetworkError::Checksum);
        }
        let game = String::from_utf8_lossy(&take::<NAME_BYTES>(&mut rest)?).trim_end_matches('\0').to_owned();
        if game != G::NAME {
            return Err(NetworkError::OtherGame(game));
        }
        let shape = take::<12>(&mut rest)?;
        let biases = (0..G::BUCKETS).map(|_| take(&mut rest).map(i32::from_le_bytes)).collect::<Result<_, _>>()?;
        let weights: Vec<i16> = rest.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let network = Self::new::<G>(&weights, biases)?;
        if network.shape() == shape { Ok(network) } else { Err(NetworkError::Shape) }
    }

    /// The contents of its file.
    pub fn to_bytes<G: Features>(&self) -> Vec<u8> {
        let mut body = G::NAME.as_bytes().to_vec();
        body.resize(NAME_BYTES, 0);
        body.extend(self.shape());
        body.extend(self.output_biases.iter().flat_map(|bias| bias.to_le_bytes()));
        body.extend(self.weights().iter().flat_map(|weight| weight.to_le_bytes()));
        [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    fn shape(&self) -> Vec<u8> {
        let sizes = [self.inputs, self.width(), self.output_biases.len()];
        sizes.into_iter().flat_map(|size| (size as u32).to_le_bytes()).collect()
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], NetworkError> {
    let (&taken, rest) = bytes.split_first_chunk().ok_or(NetworkError::Checksum)?;
    *bytes = rest;
    Ok(taken)
}
