//! The networks of chess.

mod binpack;
mod features;
mod stockfish;
mod threats;

use std::sync::Arc;

pub use features::PieceSquare;

use super::Chess;
use crate::nnue::data::DataFormat;
use crate::nnue::{ForeignFile, NetworkError, Nnue, SharedNetwork};
use crate::options::Options;
use stockfish::StockfishNetwork;

impl Nnue for Chess {
    type Features = PieceSquare;
    type Relations = threats::Threats;

    /// From the corner to the centre, the first rank first.
    #[rustfmt::skip]
    const KING_BUCKETS: &'static [&'static [u8]] = &[
        &[0, 0, 1, 1,  2, 2, 2, 2,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3,  3, 3, 3, 3],
        &[0, 1, 2, 3,  4, 4, 5, 5,  6, 6, 6, 6,  6, 6, 6, 6,  7, 7, 7, 7,  7, 7, 7, 7,  7, 7, 7, 7,  7, 7, 7, 7],
    ];
    const OUTPUT_BUCKETS: usize = 8;
    const SCALE: i32 = 250;
    const NETWORK: &'static [u8] = include_bytes!("../../../networks/chess.net");
    const DATA_FORMATS: &'static [DataFormat<Self>] = &[binpack::BINPACK];

    #[inline(always)]
    fn output_bucket(&self) -> usize {
        ((self.occupied().count() - 1) / 4).min(Self::OUTPUT_BUCKETS - 1)
    }

    fn read_foreign(file: ForeignFile<'_>, _: &Options) -> Result<SharedNetwork<Self>, NetworkError> {
        Ok(Arc::new(StockfishNetwork::read(&file)?))
    }
}
