//! The fuzz targets' readers, on their seeds and on seeded damage to those.

mod readers;

use std::fs;
use std::path::Path;

use fastrand::Rng;

type Reader = fn(&[u8]) -> bool;

const READERS: [(&str, Reader); 12] = [
    ("protocols", readers::protocols),
    ("config", readers::config),
    ("epd", readers::epd),
    ("book_lines", readers::book_lines),
    ("pgn", readers::pgn),
    ("csa", readers::csa),
    ("kif", readers::kif),
    ("pdn", readers::pdn),
    ("network", readers::network),
    ("book", readers::book),
    ("table", readers::table),
    ("learning", readers::learning),
];

fn damaged(seed: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut bytes, at) = (seed.to_vec(), rng.usize(..seed.len()));
    match rng.u8(..4) {
        0 => bytes.truncate(at),
        1 => drop(bytes.drain(at..seed.len().min(at + rng.usize(1..9)))),
        2 => bytes[at] = rng.u8(..),
        _ => bytes.insert(at, seed[rng.usize(..seed.len())]),
    }
    bytes
}

#[test]
fn every_seed_is_read_and_no_damage_to_it_causes_a_panic() {
    let mut rng = Rng::with_seed(11);
    for (target, read) in READERS {
        for entry in fs::read_dir(Path::new("tests/parsers/seeds").join(target)).unwrap() {
            let path = entry.unwrap().path();
            let seed = fs::read(&path).unwrap();
            assert!(read(&seed), "{} is not read", path.display());
            (0..40).for_each(|_| _ = read(&damaged(&seed, &mut rng)));
        }
    }
}
