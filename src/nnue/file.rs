//! Network files: telling whose one is, and the frame of Marid's own. `docs/formats.md` gives the layout.

use std::borrow::Cow;
use std::path::Path;

use super::{NetworkError, Nnue, Reader, Shape};
use crate::files;

const MAGIC: &[u8; 8] = b"MARIDNET";
const VERSION: u32 = 2;
const NAME_BYTES: usize = 16;
const MAX_FILE_BYTES: u64 = 1 << 30;
const MOST_DESCRIPTION_CHARS: usize = 80;

/// The contents of a network file.
pub fn load(path: &Path) -> Result<Vec<u8>, NetworkError> {
    Ok(files::read(path, MAX_FILE_BYTES)?)
}

/// The shape of one of Marid's networks, and its weights in LEB128.
pub fn read<G: Nnue>(bytes: &[u8]) -> Result<(Shape, Cow<'_, [u8]>), NetworkError> {
    if let Some(foreign) = ForeignFile::recognise(bytes) {
        return Err(foreign.unsupported("only one of Marid's own will do here"));
    }
    let mut reader = Reader(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Unknown)?);
    let version = reader.u32()?;
    if version > VERSION {
        return Err(NetworkError::Version(version));
    }
    if reader.u32()? != crc32fast::hash(reader.0) {
        return Err(NetworkError::Damaged("its checksum is wrong"));
    }
    let game = String::from_utf8_lossy(reader.bytes(NAME_BYTES)?).trim_end_matches('\0').to_owned();
    if game != G::NAME {
        return Err(NetworkError::OtherGame(game));
    }
    if version == 1 {
        return migrate::<G>(reader).map(|(shape, numbers)| (shape, numbers.into()));
    }
    let shape: Shape = serde_json::from_slice(reader.counted()?)
        .map_err(|error| NetworkError::Unsupported(format!("the network's shape is not understood: {error}")))?;
    shape.check::<G>()?;
    if reader.0.len() < shape.first_relation::<G>() * shape.width {
        return Err(NetworkError::Damaged("it has fewer weights than its layers"));
    }
    Ok((shape, reader.0.into()))
}

/// Version 1 had one shape, numbers of fixed size, and the output biases first.
fn migrate<G: Nnue>(mut reader: Reader<'_>) -> Result<(Shape, Vec<u8>), NetworkError> {
    let [inputs, width, output_buckets] = [reader.u32()?, reader.u32()?, reader.u32()?].map(|size| size as usize);
    let shape = Shape { output_buckets, ..Shape::plain::<G>(width) };
    shape.check::<G>()?;
    let biases = reader.bytes(4 * output_buckets)?.as_chunks().0.iter().map(|&bias| i32::from_le_bytes(bias));
    if inputs != shape.inputs::<G>() || reader.0.len() != 2 * (inputs + 1 + shape.output_rows()) * width {
        return Err(NetworkError::Damaged("its layers do not fit this game"));
    }
    let weights = reader.0.as_chunks().0.iter().map(|&weight| i16::from_le_bytes(weight).into());
    Ok((shape, pack(weights.chain(biases))))
}

/// The file of a network with these weights.
pub fn write<G: Nnue>(shape: &Shape, numbers: impl Iterator<Item = i32>) -> serde_json::Result<Vec<u8>> {
    let (mut body, shape) = (G::NAME.as_bytes().to_vec(), serde_json::to_vec(shape)?);
    body.resize(NAME_BYTES, 0);
    body.extend([&(shape.len() as u32).to_le_bytes(), &shape[..], &pack(numbers)].concat());
    Ok([&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&body).to_le_bytes(), &body].concat())
}

/// Most weights are small, and so take one byte.
fn pack(numbers: impl Iterator<Item = i32>) -> Vec<u8> {
    let mut bytes = Vec::new();
    // Writing to memory cannot fail.
    numbers.for_each(|number| drop(leb128::write::signed(&mut bytes, number.into())));
    bytes
}

/// A network in the format that YaneuraOu made and Stockfish took over.
#[derive(Debug)]
pub struct ForeignFile<'a> {
    /// [`ForeignFile::YANEURAOU`] or [`ForeignFile::STOCKFISH`].
    pub version: u32,
    /// A hash of the architecture, which not every trainer gets right.
    pub hash: u32,
    description: &'a [u8],
    /// What follows the header.
    pub body: Reader<'a>,
}

impl<'a> ForeignFile<'a> {
    /// The version of YaneuraOu's files, and of those of Stockfish 12 and 13.
    pub const YANEURAOU: u32 = 0x7AF3_2F16;
    /// That of later Stockfishes.
    pub const STOCKFISH: u32 = 0x7AF3_2F20;

    /// Reads the header, if the file has one.
    pub fn recognise(bytes: &'a [u8]) -> Option<Self> {
        let mut body = Reader(bytes);
        let version = body.u32().ok().filter(|version| [Self::YANEURAOU, Self::STOCKFISH].contains(version))?;
        Some(Self { version, hash: body.u32().ok()?, description: body.counted().ok()?, body })
    }

    /// An error that says what the file is, and `why` it will not do.
    pub fn unsupported(&self, why: &str) -> NetworkError {
        let engine = if self.version == Self::STOCKFISH { "Stockfish" } else { "YaneuraOu or an early Stockfish" };
        let words = self.description.iter().take(MOST_DESCRIPTION_CHARS).filter(|byte| (b' '..=b'~').contains(byte));
        let words: String = words.map(|&byte| char::from(byte)).collect();
        NetworkError::Unsupported(format!("this is a network of {engine} (\"{words}\"), and {why}"))
    }
}
