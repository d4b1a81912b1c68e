//! The training data of YaneuraOu (`PackedSfenValue`) and of Apery and dlshogi (hcpe).
//!
//! Both are records of a fixed size: a position in 32 bytes, the mover's score, the best move, and the result.

use std::fs::File;
use std::ops::Range;

use anyhow::{Context, Result, ensure};
use rsshogi::board::{HuffmanCodedPos, PackedSfen, Position};
use rsshogi::types::{AperyMove, Move};

use super::yaneuraou::centipawns;
use crate::game::{Game, Outcome};
use crate::nnue::data::{DataFormat, Example, VisitGame};
use crate::shogi::{Rules, Shogi};

const PSV_BYTES: usize = 40;
const HCPE_BYTES: usize = 38;
const BLOCK_RECORDS: u64 = 2048;

pub const FORMATS: &[DataFormat<Shogi>] = &[
    DataFormat { extensions: &["psv", "bin"], index: index::<PSV_BYTES>, read: |block, visit| read(block, visit, psv) },
    DataFormat { extensions: &["hcpe"], index: index::<HCPE_BYTES>, read: |block, visit| read(block, visit, hcpe) },
];

fn index<const BYTES: usize>(file: &File) -> Result<Vec<Range<u64>>> {
    let (length, block) = (file.metadata()?.len(), BLOCK_RECORDS * BYTES as u64);
    ensure!(length.is_multiple_of(BYTES as u64), "it is not whole records of {BYTES} bytes");
    Ok((0..length).step_by(block as usize).map(|start| start..length.min(start + block)).collect())
}

/// Such files are mostly shuffled, so each position stands alone.
fn read<const BYTES: usize>(
    block: &[u8],
    visit: VisitGame<'_, Shogi>,
    decode: fn(&[u8; BYTES]) -> Option<Example<Shogi>>,
) -> Result<()> {
    for (number, record) in block.as_chunks().0.iter().enumerate() {
        let example =
            decode(record).with_context(|| format!("record {} is damaged, or of another format", number + 1))?;
        visit(example.position.key().0 as u32, &[example]);
    }
    Ok(())
}

fn psv(&[data @ .., a, b, c, d, _, _, result, _]: &[u8; PSV_BYTES]) -> Option<Example<Shogi>> {
    let sfen = Position::sfen_unpack(&PackedSfen { data }).ok()?;
    let outcome = *[Outcome::Loss, Outcome::Draw, Outcome::Win].get(usize::from(result.wrapping_add(1)))?;
    let example = example(&sfen, [a, b], Move::from_raw(u16::from_le_bytes([c, d])))?;
    Some(Example { outcome: Some(outcome), ..example })
}

fn hcpe(&[data @ .., a, b, c, d, result, _]: &[u8; HCPE_BYTES]) -> Option<Example<Shogi>> {
    let sfen = Position::huffman_coded_pos_unpack(&HuffmanCodedPos { data }).ok()?;
    let for_sente = *[Outcome::Draw, Outcome::Win, Outcome::Loss].get(usize::from(result))?;
    let example = example(&sfen, [a, b], AperyMove::from_raw(u16::from_le_bytes([c, d])).to_move())?;
    Some(Example { outcome: Some(for_sente.relative_to(example.position.mover())), ..example })
}

fn example(sfen: &str, score: [u8; 2], best: Move) -> Option<Example<Shogi>> {
    let position = Shogi::read(sfen, &Rules::default()).ok()?;
    let best = best.is_normal().then(|| position.read_move(&best.to_usi())).flatten();
    Some(Example { position, best, score: centipawns(i16::from_le_bytes(score).into()), outcome: None })
}
