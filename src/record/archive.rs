//! Opening what was downloaded: gzip, Zstandard and zip, each told by its first bytes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use flate2::CrcReader;
use flate2::read::{DeflateDecoder, MultiGzDecoder};
use parking_lot::Mutex;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};
use zip::{CompressionMethod, ZipArchive};

pub(super) type Stream = Box<dyn Read + Send>;

/// A file that is yet to be opened, so that a large archive costs no more than its list of names.
pub(super) struct ArchiveMember {
    pub name: String,
    pub open: Box<dyn FnOnce() -> io::Result<Stream> + Send>,
}

/// The files at `path`: those of an archive, or else the one.
pub(super) fn members(path: &Path, name: &str) -> io::Result<Vec<ArchiveMember>> {
    let is_stdin = path == Path::new("-");
    let (magic, mut stream) = peek(if is_stdin { Box::new(io::stdin()) } else { Box::new(File::open(path)?) }, 4)?;
    if !matches!(&magic[..], b"PK\x03\x04" | b"PK\x05\x06") {
        return Ok(vec![ArchiveMember { name: name.to_owned(), open: Box::new(|| unpack(stream)) }]);
    }
    if !is_stdin && path.is_file() {
        return zip_members(File::open(path)?, name);
    }
    // A zip file has its index at the end, so a pipe has to be kept somewhere.
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut stream, &mut copy)?;
    zip_members(copy, name)
}

/// The first bytes of a stream, and the stream as it was.
fn peek(mut stream: Stream, count: u64) -> io::Result<(Vec<u8>, Stream)> {
    let mut head = Vec::new();
    stream.by_ref().take(count).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(stream))))
}

fn unpack(stream: Stream) -> io::Result<Stream> {
    let (magic, stream) = peek(stream, 6)?;
    let refuse = |kind| Err(io::Error::other(format!("it is packed with {kind}; unpack it, or use gzip, zstd or zip")));
    match magic[..] {
        [0x1f, 0x8b, ..] => Ok(Box::new(MultiGzDecoder::new(stream))),
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Ok(Box::new(Zstandard { packed: BufReader::new(stream), frame: FrameDecoder::new(), is_in_frame: false }))
        }
        [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A'] => refuse("bzip2"),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => refuse("xz"),
        [b'7', b'z', 0xbc, 0xaf, ..] => refuse("7-Zip"),
        [b'R', b'a', b'r', b'!', 0x1a, 7] => refuse("RAR"),
        _ => Ok(stream),
    }
}

/// Reads every frame of a stream: parallel compressors write many, with skippable ones between.
struct Zstandard {
    packed: BufReader<Stream>,
    frame: FrameDecoder,
    is_in_frame: bool,
}

impl Zstandard {
    fn begin_frame(&mut self) -> io::Result<()> {
        let mut word = [0; 4];
        self.packed.read_exact(&mut word)?;
        if let [0x50..=0x5f, 0x2a, 0x4d, 0x18] = word {
            self.packed.read_exact(&mut word)?;
            let length = u32::from_le_bytes(word).into();
            let skipped = io::copy(&mut self.packed.by_ref().take(length), &mut io::sink())?;
            return if skipped == length { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) };
        }
        self.is_in_frame = true;
        self.frame.reset(word.chain(&mut self.packed)).map_err(io::Error::other)
    }

    fn end_frame(&mut self) -> io::Result<()> {
        self.is_in_frame = false;
        let stated = self.frame.get_checksum_from_data();
        if stated.is_some() && stated != self.frame.get_calculated_checksum() { Err(bad_checksum()) } else { Ok(()) }
    }
}

impl Read for Zstandard {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_in_frame {
                if self.packed.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.begin_frame()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(buffer);
            } else if self.frame.is_finished() {
                self.end_frame()?;
            } else {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.packed, one_block).map_err(io::Error::other)?;
            }
        }
    }
}

fn bad_checksum() -> io::Error {
    io::Error::other("its checksum is wrong")
}

fn zip_members(file: File, archive_name: &str) -> io::Result<Vec<ArchiveMember>> {
    let mut archive = ZipArchive::new(BufReader::new(file.try_clone()?))?;
    let file = Arc::new(Mutex::new(file));
    let mut members = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = crate::text::decode(entry.name_raw()).trim_end().to_owned();
        // Finder adds files of its own.
        if entry.is_dir() || name.starts_with("__MACOSX/") || name.ends_with(".DS_Store") {
            continue;
        }
        let window = FileCursor { file: Arc::clone(&file), at: entry.data_start().unwrap_or_default() };
        let packed = window.take(entry.compressed_size());
        let (method, is_encrypted, checksum) = (entry.compression(), entry.encrypted(), entry.crc32());
        let open = move || {
            let plain: Stream = match method {
                _ if is_encrypted => return Err(io::Error::other("it is encrypted")),
                CompressionMethod::Stored => Box::new(packed),
                CompressionMethod::Deflated => Box::new(DeflateDecoder::new(packed)),
                _ => return Err(io::Error::other("it is packed by another method than deflate")),
            };
            unpack(Box::new(Checked { plain: CrcReader::new(plain), checksum }))
        };
        members.push(ArchiveMember { name: format!("{archive_name}/{name}"), open: Box::new(open) });
    }
    Ok(members)
}

/// Reads a shared file from a place of its own. The zip crate's readers borrow the archive, so cannot be handed on.
struct FileCursor {
    file: Arc<Mutex<File>>,
    at: u64,
}

impl Read for FileCursor {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock();
        file.seek(SeekFrom::Start(self.at))?;
        file.read(buffer).inspect(|&count| self.at += count as u64)
    }
}

/// Fails at the end of a stream whose checksum is not the stated one.
struct Checked {
    plain: CrcReader<Stream>,
    checksum: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.plain.read(buffer)? {
            0 if !buffer.is_empty() && self.plain.crc().sum() != self.checksum => Err(bad_checksum()),
            count => Ok(count),
        }
    }
}
