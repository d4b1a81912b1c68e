//! YaneuraOu's `nn.bin`: K-P or `HalfKP`, and three dense layers.

use std::marker::PhantomData;
use std::sync::Arc;

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::bona_piece::{HalfKP, KP};
use crate::game::{Game, Score};
use crate::nnue::{
    ACTIVATION_ONE, Accumulators, Activations, Affine, Architecture, FeatureSet, ForeignFile, LANES, Layers,
    NetworkError, Reader, SharedNetwork, Transformer,
};
use crate::shogi::Shogi;

const MAX_WIDTH: usize = 2048;
const WIDTHS: [usize; 8] = [128, 256, 384, 512, 768, 1024, 1536, MAX_WIDTH];
const FIRST_SIZES: [usize; 4] = [8, 16, 32, 64];
const SECOND_SIZES: [usize; 3] = [32, 64, 96];

/// A score in YaneuraOu's own units, in which a pawn is 90.
#[inline(always)]
pub fn centipawns(value: i32) -> Score {
    Score::estimate(value.saturating_mul(100) / 90)
}

/// The transformer's width, and the sizes of the two hidden layers.
#[derive(Clone, Copy, Debug)]
struct Sizes(usize, usize, usize);

impl Sizes {
    fn all() -> impl Iterator<Item = Self> {
        WIDTHS.into_iter().flat_map(|w| FIRST_SIZES.into_iter().flat_map(move |a| SECOND_SIZES.map(|b| Self(w, a, b))))
    }

    /// The inputs and outputs of each dense layer.
    fn layers(self) -> [(usize, usize); 3] {
        [(2 * self.0, self.1), (self.1, self.2), (self.2, 1)]
    }

    /// The length of a file after its header.
    fn bytes<F: FeatureSet<Shogi>>(self) -> usize {
        let dense = self.layers().map(|(inputs, outputs)| outputs * (4 + inputs.next_multiple_of(32)));
        4 + 2 * self.0 * (1 + F::KING_SQUARES * F::FEATURES) + 4 + dense.iter().sum::<usize>()
    }
}

/// Some trainers write a wrong description or hash, so the shape is told by the length.
pub fn read(file: &ForeignFile<'_>, fv_scale: i32) -> Result<SharedNetwork<Shogi>, NetworkError> {
    let length = if file.version == ForeignFile::YANEURAOU { file.body.0.len() } else { 0 };
    for sizes in Sizes::all() {
        if length == sizes.bytes::<KP>() {
            return Ok(Arc::new(YaneuraOuNetwork::<KP>::read(file.body, sizes, fv_scale)?));
        } else if length == sizes.bytes::<HalfKP>() {
            return Ok(Arc::new(YaneuraOuNetwork::<HalfKP>::read(file.body, sizes, fv_scale)?));
        }
    }
    Err(file.unsupported("it is cut short, or is not K-P or HalfKP in a shape that Marid reads for shogi"))
}

#[derive(Debug)]
struct YaneuraOuNetwork<F> {
    transformer: Transformer,
    layers: Layers,
    fv_scale: i32,
    features: PhantomData<F>,
}

impl<F: FeatureSet<Shogi>> YaneuraOuNetwork<F> {
    fn read(mut reader: Reader<'_>, sizes: Sizes, fv_scale: i32) -> Result<Self, NetworkError> {
        let mut transformer = Transformer::zeroed(F::FEATURES, (0..F::KING_SQUARES as u8).collect(), sizes.0)?;
        // Each of the two parts starts with a hash.
        reader.u32()?;
        reader.fill_plain(transformer.biases_mut())?;
        reader.fill_plain(transformer.weights_mut())?;
        reader.u32()?;
        let layers = sizes.layers().into_iter().map(|(inputs, outputs)| Affine::read(&mut reader, inputs, outputs));
        Ok(Self { transformer, layers: Layers(layers.collect::<Result<_, _>>()?), fv_scale, features: PhantomData })
    }
}

impl<F: FeatureSet<Shogi>> Architecture<Shogi> for YaneuraOuNetwork<F> {
    type Accumulators = Accumulators<Shogi, F>;

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, accumulators: &mut Self::Accumulators, position: &Shogi) -> Score {
        let mut inputs = ArrayVec::<Activations, { 2 * MAX_WIDTH / LANES }>::new();
        for side in [position.mover(), !position.mover()] {
            for sums in accumulators.update(&self.transformer, position, F::perspective(position, side)) {
                inputs
                    .push(Activations(std::array::from_fn(|lane| sums.0[lane].clamp(0, ACTIVATION_ONE as i16) as u8)));
            }
        }
        centipawns(self.layers.forward(simd, &inputs) / self.fv_scale)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_shape_has_a_length_of_its_own() {
        let lengths: HashSet<_> =
            Sizes::all().flat_map(|sizes| [sizes.bytes::<KP>(), sizes.bytes::<HalfKP>()]).collect();
        assert_eq!(lengths.len(), 2 * Sizes::all().count());
        let published =
            [893_732, 64_216_868, 128_415_972, 128_410_116, 192_624_516, 256_814_276, 256_815_460, 256_816_644];
        assert!(published.iter().all(|length| lengths.contains(&(length + 8))));
    }
}
