//! The large network of Stockfish 17.1: `HalfKAv2_hm`, 3072×2 → 15 → 32 → 1, with a PSQT term beside it.

use bytemuck::Zeroable;
use fearless_simd::Simd;
use shakmaty::Role;

use super::features::{PieceSquare, changed_pieces};
use crate::chess::Chess;
use crate::game::{Game, Score, Side};
use crate::nnue::{
    ACTIVATION_ONE, Accumulators, Activations, Affine, Architecture, Block, Change, FeatureSet, ForeignFile, LANES,
    Layers, NetworkError, Nnue, Perspective, Reader, Transformer, WEIGHT_BITS,
};

/// What the header says of this architecture.
const HASH: u32 = 0x1C10_20F2;
const WIDTH: usize = 3072;
const HALF_BLOCKS: usize = WIDTH / LANES / 2;
/// The first dense layer's outputs, but for the last, which skips the other layers.
const FIRST: usize = 15;
const SECOND: usize = 32;
const OUTPUT_SCALE: i32 = 16;
/// An output of 1.0 in the skipping neuron.
const SKIP_ONE: i64 = 600 * OUTPUT_SCALE as i64;

/// Each piece on each square, with both kings alike, mirrored so that the viewer's king is on the king's wing.
#[derive(Debug)]
pub struct HalfKaV2Hm;

impl FeatureSet<Chess> for HalfKaV2Hm {
    const NAME: &'static str = "HalfKAv2_hm";
    const FEATURES: usize = 11 * 64;
    const KING_SQUARES: usize = PieceSquare::KING_SQUARES;

    /// Its kings are numbered from the far rank.
    #[inline(always)]
    fn perspective(position: &Chess, side: Side) -> Perspective {
        let perspective = PieceSquare::perspective(position, side);
        Perspective { king: perspective.king ^ (7 * 4), ..perspective }
    }

    #[inline(always)]
    fn changes(
        position: &Chess,
        since: Option<&Chess>,
        perspective: Perspective,
        mut visit: impl FnMut(usize, Change),
    ) {
        changed_pieces(
            position,
            since,
            perspective,
            #[inline(always)]
            |owner, role, square, change| {
                let piece = (2 * (role as usize - 1) + owner as usize).min(10);
                visit(64 * piece + square.flip_horizontal() as usize, change);
            },
        );
    }
}

/// A network of that architecture.
#[derive(Debug)]
pub struct StockfishNetwork {
    transformer: Transformer,
    /// For each input, its worth in each output bucket.
    psqt: Vec<i32>,
    /// For each output bucket, the first dense layer and the rest.
    stacks: Vec<(Affine, Layers)>,
}

impl StockfishNetwork {
    pub fn read(file: &ForeignFile<'_>) -> Result<Self, NetworkError> {
        if (file.version, file.hash) != (ForeignFile::STOCKFISH, HASH) {
            return Err(file.unsupported("in chess Marid reads only those shaped like the large one of Stockfish 17.1"));
        }
        let (mut reader, kings) = (file.body, HalfKaV2Hm::KING_SQUARES);
        let mut transformer = Transformer::zeroed(HalfKaV2Hm::FEATURES, (0..kings as u8).collect(), WIDTH)?;
        let mut psqt = vec![0; kings * HalfKaV2Hm::FEATURES * Chess::OUTPUT_BUCKETS];
        reader.u32()?;
        read_compressed(&mut reader, transformer.biases_mut())?;
        read_compressed(&mut reader, transformer.weights_mut())?;
        read_compressed(&mut reader, &mut psqt)?;
        let stacks = (0..Chess::OUTPUT_BUCKETS).map(|_| read_stack(&mut reader)).collect::<Result<_, _>>()?;
        reader.finish().map(|()| Self { transformer, psqt, stacks })
    }

    #[inline(always)]
    fn psqt(&self, position: &Chess, perspective: Perspective) -> i64 {
        let (first, bucket, mut sum) = (perspective.king * HalfKaV2Hm::FEATURES, position.output_bucket(), 0);
        HalfKaV2Hm::changes(position, None, perspective, |feature, _| {
            sum += i64::from(self.psqt[(first + feature) * Chess::OUTPUT_BUCKETS + bucket]);
        });
        sum
    }

    #[inline(always)]
    fn positional<S: Simd>(&self, simd: S, bucket: usize, inputs: &[Activations]) -> i64 {
        let (first, rest) = &self.stacks[bucket];
        let (mut sums, mut hidden) = ([0; FIRST + 1], Activations::zeroed());
        first.forward(simd, inputs, |_, tile| sums = tile.into());
        for (neuron, &sum) in sums[..FIRST].iter().enumerate() {
            hidden.0[neuron] = (i64::from(sum).pow(2) >> (2 * WEIGHT_BITS + 7)).min(ACTIVATION_ONE.into()) as u8;
            hidden.0[FIRST + neuron] = (sum >> WEIGHT_BITS).clamp(0, ACTIVATION_ONE) as u8;
        }
        let skipped = i64::from(sums[FIRST]) * SKIP_ONE / i64::from(ACTIVATION_ONE << WEIGHT_BITS);
        skipped + i64::from(rest.forward(simd, &[hidden]))
    }
}

impl Architecture<Chess> for StockfishNetwork {
    type Accumulators = Accumulators<Chess, HalfKaV2Hm>;

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, accumulators: &mut Self::Accumulators, position: &Chess) -> Score {
        let (mut inputs, mut psqt) = ([[Activations::zeroed(); HALF_BLOCKS]; 2], [0; 2]);
        for (half, side) in [position.mover(), !position.mover()].into_iter().enumerate() {
            let perspective = HalfKaV2Hm::perspective(position, side);
            multiply_pairwise(accumulators.update(&self.transformer, position, perspective), &mut inputs[half]);
            psqt[half] = self.psqt(position, perspective);
        }
        let parts = [(psqt[0] - psqt[1]) / 2, self.positional(simd, position.output_bucket(), inputs.as_flattened())];
        let value: i64 = parts.into_iter().map(|part| part / i64::from(OUTPUT_SCALE)).sum();
        Score::estimate((100.0 * value as f64 / pawn_value(position)).round() as i32)
    }
}

fn read_compressed<T: TryFrom<i64>>(reader: &mut Reader<'_>, values: &mut [T]) -> Result<(), NetworkError> {
    if reader.array()? != *b"COMPRESSED_LEB128" {
        return Err(NetworkError::Damaged("a block of weights has lost its mark"));
    }
    let mut block = Reader(reader.counted()?);
    block.fill_leb128(values).and_then(|()| block.finish())
}

fn read_stack(reader: &mut Reader<'_>) -> Result<(Affine, Layers), NetworkError> {
    reader.u32()?;
    let first = Affine::read(reader, WIDTH, FIRST + 1)?;
    Ok((first, Layers(vec![Affine::read(reader, 2 * FIRST, SECOND)?, Affine::read(reader, SECOND, 1)?])))
}

/// Clamps the sums, and multiplies the first half by the second.
#[inline(always)]
fn multiply_pairwise(sums: &[Block], products: &mut [Activations; HALF_BLOCKS]) {
    let clamp = |sum: i16| sum.clamp(0, ACTIVATION_ONE as i16);
    for ((products, low), high) in products.iter_mut().zip(sums).zip(&sums[HALF_BLOCKS..]) {
        *products = Activations(std::array::from_fn(|lane| ((clamp(low.0[lane]) * clamp(high.0[lane])) >> 7) as u8));
    }
}

/// The value that Stockfish 17.1 reports as 100 centipawns, which depends a little on the material.
#[inline(always)]
fn pawn_value(position: &Chess) -> f64 {
    let worths = [(Role::Pawn, 1), (Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)];
    let material: usize = worths.into_iter().map(|(role, worth)| worth * position.all(role).count()).sum();
    let share = material.clamp(17, 78) as f64 / 58.0;
    [-13.500_301_98, 40.927_808_83, -36.827_535_45, 386.830_040_7].into_iter().fold(0.0, |sum, term| sum * share + term)
}
