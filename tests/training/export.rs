//! `export`, read as another trainer would.

use std::fs;

use marid::internals::chess::Chess;
use marid::internals::nnue::{Nnue, Reader, RelationShape, Shape, file};

use super::{datagen, scratch};
use crate::common;

/// A network with the built-in one's inputs, random weights and no head.
fn random_network() -> Vec<u8> {
    let built_in = file::read::<Chess>(Chess::NETWORK).unwrap().0;
    let relations = built_in.relations.map(|relations| RelationShape { width: 64, ..relations });
    let shape = Shape { king_buckets: built_in.king_buckets, relations, ..Shape::plain::<Chess>(64) };
    common::random_network::<Chess>(&shape, 30)
}

/// Its output for a sample, by the arithmetic of `docs/formats.md`.
fn forward_pass(network: &[u8]) -> impl Fn(&[u16]) -> f32 {
    let (shape, numbers) = file::read::<Chess>(network).unwrap();
    let mut reader = Reader(&numbers);
    let mut rows = |count, width| (0..count).map(|_| reader.leb128::<i32>(width).unwrap()).collect::<Vec<_>>();
    let mut inputs = rows(shape.first_relation::<Chess>(), shape.width);
    inputs.extend(rows(shape.inputs::<Chess>() - inputs.len(), shape.relation_width()));
    let (biases, outputs, output_biases) = (rows(1, shape.width), rows(16, shape.width), rows(1, 8));
    move |sample| {
        let (bucket, sides) = (usize::from(sample[1]), sample[2..].chunks(sample.len() / 2 - 1));
        let mut output = output_biases[0][bucket] as f32 / 255.0;
        for (slots, weights) in sides.zip(&outputs[2 * bucket..]) {
            let mut sums = biases[0].clone();
            for &input in slots.iter().filter(|&&input| input != u16::MAX) {
                sums.iter_mut().zip(&inputs[usize::from(input)]).for_each(|(sum, weight)| *sum += weight);
            }
            let product = |(sum, &weight): (&i32, &i32)| (*sum as f32 / 255.0).clamp(0.0, 1.0).powi(2) * weight as f32;
            output += sums.iter().zip(weights).map(product).sum::<f32>();
        }
        output / f32::from(shape.output_one)
    }
}

#[test]
fn samples_give_the_scores_of_the_network_that_judged_them() {
    let ((_one, games), (_other, network)) = (scratch("games"), scratch("net"));
    let bytes = random_network();
    fs::write(&network, &bytes).unwrap();
    datagen(&games, "1500", &["--quick-moves", "0.9", "--judge-network", &network]);
    let export = |slots: usize| -> Vec<Vec<u16>> {
        let flags = ["export", &games, "--network", &network, "--result-weight", "0", "--slots", &slots.to_string()];
        let bytes = common::marid(&flags).output().unwrap().stdout;
        let words: Vec<u16> = bytes.as_chunks().0.iter().map(|&word| u16::from_le_bytes(word)).collect();
        assert!(words.len().is_multiple_of(2 + 2 * slots));
        words.chunks(2 + 2 * slots).map(Vec::from).collect()
    };
    let (samples, output) = (export(200), forward_pass(&bytes));
    // Against a bare king, written terms replace the network.
    let fuller: Vec<_> = samples.iter().filter(|sample| sample[1] > 1).collect();
    assert!(fuller.len() > 500);
    for sample in fuller {
        assert!((1.0 / (1.0 + (-output(sample)).exp()) - f32::from(sample[0]) / 65535.0).abs() < 0.002, "{sample:?}");
    }

    let fitting = samples.iter().filter(|sample| sample[2 + 40] == u16::MAX).count();
    assert!(fitting > 0 && fitting < samples.len() && export(40).len() == fitting);
    let refused = common::run(&["export", &games, "--network", &games]);
    assert!(refused.status == Some(1) && refused.stdout.is_empty(), "{refused:?}");
}
