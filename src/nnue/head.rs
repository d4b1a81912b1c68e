//! A head: dense layers that read the transformer's neurons multiplied in pairs. That makes half as many inputs, and
//! most of them zero.

use bytemuck::Zeroable;
use fearless_simd::{i16x32, prelude::*, u8x32, u16x32};

use super::view::View;
use super::{
    Activations, Affine, Block, HIDDEN_ONE, LANES, Layers, MOST_OUTPUTS, NetworkError, Reader, Shape, clipped_relu,
};

/// The pairs of a [`Block`]: each neuron of its first half, with that of its second.
pub const PAIRS: usize = LANES / 2;
/// Takes the square of [`HIDDEN_ONE`] to [`ACTIVATION_ONE`](super::ACTIVATION_ONE).
const PRODUCT_SHIFT: u32 = 9;

/// That of one output bucket.
#[derive(Debug)]
pub struct Head {
    /// Its first neuron skips the other layers.
    first: Affine,
    later: Layers,
}

impl Head {
    /// Reads what goes with these weights of the first layer.
    pub fn read(reader: &mut Reader<'_>, weights: &[i8], shape: &Shape) -> Result<Self, NetworkError> {
        let first = Affine::new(&reader.leb128(shape.outputs())?, weights);
        let layer = |(inputs, outputs)| Ok(Affine::new(&reader.leb128(outputs)?, &reader.leb128(outputs * inputs)?));
        Ok(Self { first, later: Layers(shape.head_layers().map(layer).collect::<Result<_, NetworkError>>()?) })
    }

    /// The output, in the units of [`Layers::forward`].
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, products: &[Activations]) -> i64 {
        let (sums, mut hidden) = (self.first.forward(simd, products), [Activations::zeroed(); MOST_OUTPUTS / LANES]);
        for (activation, &sum) in bytemuck::cast_slice_mut::<_, u8>(&mut hidden).iter_mut().zip(&sums[1..]) {
            *activation = clipped_relu(sum);
        }
        i64::from(sums[0]) + i64::from(self.later.forward(simd, &hidden))
    }
}

/// Puts a view into its half of `products`.
#[inline(always)]
pub fn multiply_pairs<S: Simd>(simd: S, view: View<'_>, products: &mut [Activations]) {
    let products = &mut bytemuck::cast_slice_mut::<_, [u8; PAIRS]>(products)[view.half * view.sums.len()..];
    let mut relations = view.relations.iter();
    for (products, sums) in products.iter_mut().zip(view.sums) {
        let more = relations.next().unwrap_or(&Block([0; LANES]));
        let product = clamped(simd, sums, more, 0) * clamped(simd, sums, more, PAIRS);
        let mut rounded = (product + (1 << (PRODUCT_SHIFT - 1))) >> PRODUCT_SHIFT;
        if view.is_twin {
            let (low, high) = u8x32::from_slice(simd, products).widen();
            rounded = (rounded + low.combine(high)) >> 1;
        }
        let (low, high) = rounded.split();
        low.saturating_narrow(high).store_slice(products);
    }
}

#[inline(always)]
fn clamped<S: Simd>(simd: S, sums: &Block, relations: &Block, first: usize) -> u16x32<S> {
    let sums = i16x32::from_slice(simd, &sums.0[first..][..PAIRS]);
    let relations = i16x32::from_slice(simd, &relations.0[first..][..PAIRS]);
    (sums + relations).max(0).min(HIDDEN_ONE as i16).bitcast()
}
