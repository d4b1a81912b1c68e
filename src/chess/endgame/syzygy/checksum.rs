//! The 16 bytes that end a Syzygy file.
//!
//! Each 16 MB of the file is hashed to 256 bits, and those hashes together to 128, with the CRC variants of `CityHash`
//! 1.0.3. No crate has those variants.

use std::fs::File;
use std::io::{self, Read};
use std::num::Wrapping;
use std::path::Path;

use arrayvec::ArrayVec;

type HashWord = Wrapping<u64>;

const CHUNK: u64 = 1 << 24;
/// A step of the hash takes in a word for each of its lanes.
const LANES: usize = 5;
const STEP: usize = 8 * LANES;
/// Steps are of two kinds in turn, but for those after the last whole round of so many.
const ROUND: usize = 6;
const PRIME: HashWord = Wrapping(0xc3a5_c85c_97cb_3127);

/// The error of a file whose checksum is wrong.
pub(super) fn mismatch() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "its checksum is wrong")
}

/// Reads the whole file, and compares.
pub fn check(path: &Path) -> io::Result<()> {
    let mut file = File::open(path)?;
    let (mut stated, mut hashes, mut chunk) = ([0; 16], Vec::new(), Vec::new());
    let length = file.metadata()?.len().saturating_sub(stated.len() as u64);
    for start in (0..length).step_by(CHUNK as usize) {
        chunk.resize(CHUNK.min(length - start) as usize, 0);
        file.read_exact(&mut chunk)?;
        hashes.extend(hash_256(&chunk).iter().flat_map(|word| word.0.to_le_bytes()));
    }
    file.read_exact(&mut stated)?;
    if hash_128(&hashes) == u128::from_le_bytes(stated) { Ok(()) } else { Err(mismatch()) }
}

fn hash_128(bytes: &[u8]) -> u128 {
    if bytes.len() <= 900 {
        // The crate gives the first word as the high one.
        return cityhash_rs::cityhash_103_128(bytes).rotate_left(64);
    }
    let [_, _, low, high] = hash_256(bytes);
    u128::from(high.0) << 64 | u128::from(low.0)
}

fn hash_256(bytes: &[u8]) -> [HashWord; 4] {
    if bytes.len() >= ROUND * STEP {
        return seeded_hash(bytes, 0);
    }
    let mut padded = [0; ROUND * STEP];
    padded[..bytes.len()].copy_from_slice(bytes);
    seeded_hash(&padded, !(bytes.len() as u32))
}

fn fold(word: HashWord) -> HashWord {
    word ^ word >> 47
}

fn blend(one: HashWord, other: HashWord) -> HashWord {
    const FACTOR: HashWord = Wrapping(0x9ddf_ea08_eb38_2d69);
    fold((other ^ fold((one ^ other) * FACTOR)) * FACTOR) * FACTOR
}

/// Six words that pass their values round, of which five take in the input and feed a CRC-32C each.
struct HashState {
    ring: [HashWord; LANES + 1],
    sums: [u32; LANES],
}

impl HashState {
    const BATCH: usize = 64 * ROUND;

    /// Takes in at most a batch of steps. A CRC is quick only over many bytes, so those are kept until the end.
    fn absorb(&mut self, steps: &[[u8; STEP]], alternates: bool) {
        let (mut ring, mut values) = (self.ring, [const { ArrayVec::<[u8; 8], { Self::BATCH }>::new_const() }; LANES]);
        for (number, step) in steps.iter().enumerate() {
            let (twist, factor) = if alternates && number % 2 == 0 { (1, Wrapping(1)) } else { (0, PRIME) };
            let (before, words) = (ring, step.as_chunks().0);
            for (lane, rotation) in [41, 27, 41, 33, 25].into_iter().enumerate() {
                let passed = Wrapping(before[lane + 1].0.rotate_right(rotation ^ twist));
                ring[lane] = passed * factor + Wrapping(u64::from_le_bytes(words[lane]));
                values[lane].push(ring[lane].0.to_le_bytes());
            }
            ring[LANES] = before[0];
        }
        self.ring = ring;
        // The hash uses the bare CRC, without the usual inversions.
        self.sums = std::array::from_fn(|lane| !crc32c::crc32c_append(!self.sums[lane], values[lane].as_flattened()));
    }
}

/// The hash of at least a round of bytes.
fn seeded_hash(bytes: &[u8], seed: u32) -> [HashWord; 4] {
    let (word, length) =
        (|at: usize| Wrapping(u64::from_le_bytes(bytes.as_chunks().0[at])), Wrapping(bytes.len() as u64));
    let opening = [blend(word(12) + PRIME, length), word(15) * PRIME + length];
    let seeded = word(23) + Wrapping(u64::from(seed));
    let ring = [word(7) + PRIME, word(12) + PRIME, opening[0], opening[1], seeded, opening[0] + opening[1]];
    let mut state = HashState { ring, sums: [seed, 0, 0, 0, 0] };
    let (steps, rest) = bytes.as_chunks();
    let (rounds, odd_steps) = steps.split_at(steps.len() / ROUND * ROUND);
    rounds.chunks(HashState::BATCH).for_each(|batch| state.absorb(batch, true));
    state.absorb(odd_steps, false);
    if !rest.is_empty() {
        state.absorb(bytes[bytes.len() - STEP..].as_chunks().0, false);
    }
    finish(&state, opening)
}

fn finish(HashState { ring, sums }: &HashState, opening: [HashWord; 2]) -> [HashWord; 4] {
    let sums = sums.map(|sum| Wrapping(u64::from(sum)));
    let (early, late) = ((sums[1] << 32) + sums[2], (sums[3] << 32) + sums[4]);
    let lanes = [
        blend(ring[0], late),
        ring[1] + early,
        blend(ring[2], sums[0]) + sums[3],
        blend(ring[3], ring[4] + opening[0]),
    ];
    let outer = blend(lanes[0], lanes[3]) + late + ring[4];
    let inner = blend(lanes[1], lanes[2]) + lanes[0];
    let summed = blend(late + ring[4], sums[3] + blend(early, ring[5])) + lanes[2];
    let stir = |word: HashWord| fold(word * PRIME) * PRIME;
    let second = stir(lanes[0] + summed) + lanes[1];
    let third = stir(second) + lanes[2];
    let mut total = Wrapping(0);
    [outer + inner + summed + early, opening[1] + second, third, stir(third + outer)].map(|term| {
        total += term;
        total
    })
}
