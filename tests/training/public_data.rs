//! Training data in other programs' formats, written here by the libraries that define them.

use std::fs::{self, File};

use fastrand::Rng;
use marid::engine::{Notation, Outcome, Score, Side};
use marid::internals::chess::Chess;
use marid::internals::game::Game;
use marid::internals::nnue::Nnue;
use marid::internals::shogi::Shogi;
use rsshogi::board::Position;
use sfbinpack::chess::{attacks, position};
use sfbinpack::{CompressedTrainingDataEntryWriter, TrainingDataEntry};

use super::scratch;
use crate::common::run;

/// A position, its move, and the mover's score and result.
type Row = (String, String, Score, Outcome);

/// The first player wins every game, and leads by a pawn.
fn row(position: &str, mv: String, mover: Side) -> Row {
    (position.split(' ').take(2).collect(), mv, Score(mover.pick(100, -100)), mover.pick(Outcome::Win, Outcome::Loss))
}

/// Checks that a file reads as `rows` and can be trained on, and that damage is named.
fn check<G: Nnue>(path: &str, format: usize, rows: &[Row]) {
    let (format, bytes, mut read) = (G::DATA_FORMATS[format], fs::read(path).unwrap(), Vec::new());
    for block in (format.index)(&File::open(path).unwrap()).unwrap() {
        (format.read)(&bytes[block.start as usize..block.end as usize], &mut |_, game| read.extend_from_slice(game))
            .unwrap();
    }
    let written = read.iter().map(|it| {
        let mv = it.position.write_move(it.best.unwrap(), Notation::Native, &G::Rules::default());
        (it.position.write(Notation::Native).split(' ').take(2).collect(), mv, it.score, it.outcome.unwrap())
    });
    assert!(written.collect::<Vec<Row>>() == rows);
    let train = || run(&["train", path, "--out", &format!("{path}.net"), "--width", "64", "--epochs", "1"]);
    assert!(train().stdout.starts_with("epoch 1"), "{:?}", train());
    for damaged in [bytes[..bytes.len() - 3].to_vec(), [&bytes[..8], &vec![0xee; bytes.len() - 8]].concat()] {
        fs::write(path, damaged).unwrap();
        assert!(train().status == Some(1) && train().stderr.contains(path), "{:?}", train());
    }
}

#[test]
fn a_binpack_is_read() {
    let ((_directory, path), mut rng, mut rows) = (scratch("data.binpack"), Rng::with_seed(1), Vec::new());
    let mut writer = CompressedTrainingDataEntryWriter::new_in_memory().unwrap();
    for _ in 0..300 {
        let mut pos = position::Position::new();
        for ply in 0..12 {
            let is_legal = |&mv: &_| !pos.after_move(mv).is_checked(pos.side_to_move());
            let moves: Vec<_> = attacks::pseudo_legal_moves(&pos).into_iter().filter(is_legal).collect();
            let (Some(mv), mover) = (rng.choice(moves), Side::BOTH[usize::from(ply % 2)]) else { break };
            let entry = TrainingDataEntry { pos, mv, score: mover.pick(208, -208), ply, result: mover.pick(1, -1) };
            writer.write_entry(&entry).unwrap();
            rows.push(row(&pos.fen().unwrap(), mv.as_uci(), mover));
            pos = pos.after_move(mv);
        }
    }
    fs::write(&path, writer.into_bytes().unwrap()).unwrap();
    check::<Chess>(&path, 0, &rows);
}

#[test]
fn packed_sfens_and_hcpe_are_read() {
    let (mut rng, mut rows, mut files) = (Rng::with_seed(1), Vec::new(), [Vec::new(), Vec::new()]);
    for _ in 0..5 {
        let mut position = Shogi::start();
        for _ in 0..120 {
            let Some(mv) = rng.choice(position.legal_moves()) else { break };
            let usi = position.write_move(mv, Notation::Native, &marid::internals::shogi::Rules::default());
            let (sfen, mover) = (position.write(Notation::Native), position.mover());
            let (theirs, their_move) =
                (Position::from_sfen(&sfen).unwrap(), rsshogi::types::Move::from_usi(&usi).unwrap());
            let (score, result) = (mover.pick(90_i16, -90).to_le_bytes(), [0, 0, mover.pick(1, 255), 0]);
            files[0]
                .extend([&theirs.to_packed_sfen().data[..], &score, &their_move.raw().to_le_bytes(), &result].concat());
            let apery = their_move.to_apery().raw().to_le_bytes();
            files[1].extend([&theirs.to_huffman_coded_pos().data[..], &score, &apery, &[1, 0]].concat());
            rows.push(row(&sfen, usi, mover));
            position = position.play(mv);
        }
    }
    for (format, (name, bytes)) in ["data.bin", "data.hcpe"].into_iter().zip(files).enumerate() {
        let (_directory, path) = scratch(name);
        fs::write(&path, bytes).unwrap();
        check::<Shogi>(&path, format, &rows);
    }
}
