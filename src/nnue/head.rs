//! A head: dense layers that read the transformer's neurons multiplied in pairs. That makes half as many inputs, and
//! most of them zero.

use bytemuck::Zeroable;
use fearless_simd::{i16x32, prelude::*, u8x32, u16x32};

use super::layers::Hidden;
use super::view::View;
use super::{Activations, Affine, HIDDEN_ONE, Layers, NetworkError, PAIRS, Reader, Shape};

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
        let mut later = Vec::new();
        for (inputs, outputs) in shape.head_layers() {
            let (biases, mut weights) = (reader.leb128(outputs)?, reader.leb128(outputs * inputs)?);
            if later.is_empty() {
                // The neuron that skips is an input like the others, without weight.
                weights = weights.chunks(inputs).flat_map(|row| [&[0], row].concat()).collect();
            }
            later.push(Affine::new(&biases, &weights));
        }
        Ok(Self { first, later: Layers(later) })
    }

    /// The output, in the units of [`Layers::forward`].
    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, products: &[Activations]) -> i64 {
        let mut hidden = Hidden::zeroed();
        let skipped = self.first.activate(simd, products, &mut hidden);
        i64::from(skipped) + i64::from(self.later.forward(simd, &hidden))
    }
}

/// Puts a view into its half of `products`.
#[inline(always)]
pub fn multiply_pairs<S: Simd>(simd: S, view: View<'_>, products: &mut [Activations]) {
    let products = &mut bytemuck::cast_slice_mut::<_, [u8; PAIRS]>(products)[view.half * view.sums.len()..];
    let (reached, rest) = products.split_at_mut(view.relations.len());
    for ((products, sums), relations) in reached.iter_mut().zip(view.sums).zip(view.relations) {
        let ([a, b], [c, d]) = (sums.halves(simd), relations.halves(simd));
        multiply(simd, [a + c, b + d], view.is_twin, products);
    }
    for (products, sums) in rest.iter_mut().zip(&view.sums[view.relations.len()..]) {
        multiply(simd, sums.halves(simd), view.is_twin, products);
    }
}

#[inline(always)]
fn multiply<S: Simd>(simd: S, [low, high]: [i16x32<S>; 2], is_twin: bool, products: &mut [u8; PAIRS]) {
    let product: u16x32<S> = (low.max(0).min(HIDDEN_ONE as i16) * high.max(0).min(HIDDEN_ONE as i16)).bitcast();
    let mut rounded = (product + (1 << (PRODUCT_SHIFT - 1))) >> PRODUCT_SHIFT;
    if is_twin {
        let (low, high) = u8x32::from_slice(simd, products).widen();
        rounded = (rounded + low.combine(high)) >> 1;
    }
    let (low, high) = rounded.split();
    low.saturating_narrow(high).store_slice(products);
}
