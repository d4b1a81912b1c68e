//! Stockfish's training data: chunks of games, each a packed position and its moves.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use sfbinpack::TrainingDataEntry;

use crate::chess::{Chess, Rules};
use crate::game::{Game, Outcome, Score};
use crate::nnue::data::{DataFormat, Example, VisitGame};

pub const BINPACK: DataFormat<Chess> = DataFormat { extensions: &["binpack"], index, read };

/// A pawn, in the units of its scores.
const PAWN: i32 = 208;
/// The score of a position that is there only to link the others.
const UNSCORED: i16 = 32_002;
/// Writers end a chunk at one megabyte.
const MOST_CHUNK_BYTES: u64 = 100 << 20;

fn index(mut file: &File) -> Result<Vec<Range<u64>>> {
    let (length, mut chunks, mut at) = (file.metadata()?.len(), Vec::new(), 0);
    while at < length {
        let mut header = [[0; 4]; 2];
        file.seek(SeekFrom::Start(at))?;
        let is_chunk = file.read_exact(header.as_flattened_mut()).is_ok() && header[0] == *b"BINP";
        let bytes = u64::from(u32::from_le_bytes(header[1]));
        ensure!(is_chunk && bytes <= MOST_CHUNK_BYTES, "there is no chunk of a binpack at byte {at}");
        ensure!(at + 8 + bytes <= length, "the chunk at byte {at} is cut short");
        chunks.push(at + 8..at + 8 + bytes);
        at += 8 + bytes;
    }
    Ok(chunks)
}

fn read(chunk: &[u8], visit: VisitGame<'_, Chess>) -> Result<()> {
    // The crate has no other way to tell of damage.
    let entries = std::panic::catch_unwind(|| sfbinpack::parse_chunk(chunk)).map_err(|_| anyhow!("it is damaged"))?;
    let continues = |one: &TrainingDataEntry, next: &TrainingDataEntry| one.ply.checked_add(1) == Some(next.ply);
    for entries in entries.chunk_by(continues) {
        let examples =
            entries.iter().filter(|entry| entry.score != UNSCORED).map(example).collect::<Result<Vec<_>>>()?;
        if let Some(last) = examples.last() {
            visit(last.position.key().0 as u32, &examples);
        }
    }
    Ok(())
}

fn example(entry: &TrainingDataEntry) -> Result<Example<Chess>> {
    let position = Chess::read(&entry.pos.fen().ok().context("a position is damaged")?, &Rules::default())?;
    let outcome = [Outcome::Loss, Outcome::Draw, Outcome::Win][(1 + entry.result.signum()) as usize];
    let score = Score::estimate(i32::from(entry.score) * 100 / PAWN);
    Ok(Example { position, best: position.read_move(&entry.mv.as_uci()), score, outcome: Some(outcome) })
}
