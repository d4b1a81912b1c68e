//! The networks of shogi.

mod bona_piece;
mod data;
mod features;
mod yaneuraou;

use std::path::PathBuf;

pub use features::PieceSquare;

use super::Shogi;
use crate::nnue::data::DataFormat;
use crate::nnue::{FeatureSet, ForeignFile, NetworkError, Nnue, NoRelations, SharedNetwork};
use crate::options::{Options, Setting, Spec};

const EVAL_DIR: Setting<Option<PathBuf>> =
    Setting::path("EvalDir", "A folder with YaneuraOu's `nn.bin`, which is used unless `EvalFile` is set.");
const FV_SCALE: Setting<i32> = Setting::number(
    "FV_SCALE",
    16,
    [1, 128],
    "What the output of an `nn.bin` is divided by: 24 for Suisho5, and 20 for Háo.",
);

/// The three kinds of castle by their files, a king that has come out, and one that is on its way in.
const FIVE_KING_BUCKETS: [u8; PieceSquare::KING_SQUARES] = {
    let (mut buckets, mut square) = ([0; PieceSquare::KING_SQUARES], 0);
    while square < buckets.len() {
        buckets[square] = match (square / 9, square % 9) {
            (0 | 1, 7..) => 0,
            (2, 7..) => 1,
            (_, 7..) => 2,
            (_, 5..) => 3,
            _ => 4,
        };
        square += 1;
    }
    buckets
};

impl Nnue for Shogi {
    type Features = PieceSquare;
    type Relations = NoRelations;

    const KING_BUCKETS: &'static [&'static [u8]] = &[&FIVE_KING_BUCKETS];
    const OUTPUT_BUCKETS: usize = 4;
    const SCALE: i32 = 800;
    const NETWORK: &'static [u8] = include_bytes!("../../../networks/shogi.net");
    const FOREIGN_OPTIONS: &'static [Spec] = &[EVAL_DIR.spec, FV_SCALE.spec];
    const DATA_FORMATS: &'static [DataFormat<Self>] = data::FORMATS;

    /// The fewer pieces are on the board, the more are in hand, and the sharper the game.
    #[inline(always)]
    fn output_bucket(&self) -> usize {
        ((40 - self.occupied().len()) / 3).min(Self::OUTPUT_BUCKETS - 1)
    }

    /// YaneuraOu's users name the folder from that of the program.
    fn foreign_path(options: &Options) -> Option<PathBuf> {
        let file = options.get(&EVAL_DIR)?.join("nn.bin");
        let beside_program = std::env::current_exe().ok().map(|program| program.with_file_name("").join(&file));
        Some(beside_program.filter(|beside| !file.exists() && beside.exists()).unwrap_or(file))
    }

    fn read_foreign(file: ForeignFile<'_>, options: &Options) -> Result<SharedNetwork<Self>, NetworkError> {
        yaneuraou::read(&file, options.get(&FV_SCALE))
    }
}
