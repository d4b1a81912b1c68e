//! Properties of random games, and of randomly damaged files.

use marid::engine::Notation;
use marid::internals::chess::Chess;
use marid::internals::game::{Game, Line};
use marid::internals::record::Recorded;
use marid::internals::shogi::Shogi;
use shakmaty::san::SanPlus;
use shakmaty::{CastlingMode, Position};

use super::pgn::SAMPLE;
use super::shogi::{CSA, KIF};
use super::{convert, run_on};

fn random_game<G: Game>(start: &G, seed: u64) -> Line<G> {
    let (mut random, mut line) = (fastrand::Rng::with_seed(seed), Line::new(*start, G::Rules::default()));
    while let Some(mv) = random.choice(line.position().legal_moves()).filter(|_| line.past().len() < 250) {
        line.play(mv);
    }
    line
}

/// Random games in the `moves` format. Each but the first starts in the middle of the one before.
pub fn random_games<G: Game>(count: u64) -> String {
    let game = |start: &mut G, seed| {
        let line = random_game(start, seed);
        *start = line.past().get(21).filter(|_| seed % 5 < 4).map_or(G::start(), |(position, _)| *position);
        let setup = line.tail(usize::MAX);
        Some(format!("{} moves {}\n", setup.start?, setup.moves.join(" ")))
    };
    (0..count).scan(G::start(), game).collect()
}

#[test]
fn every_format_gives_back_the_moves() {
    let chess = random_games::<Chess>(40);
    assert_eq!(convert(convert(&chess, "pgn"), "moves"), chess);
    let shogi = random_games::<Shogi>(40);
    assert_eq!(convert(convert(&shogi, "kif"), "moves"), shogi);
    assert_eq!(convert(convert(&shogi, "ki2"), "moves"), shogi);
    // CSA does not keep the number of the first move.
    let csa = convert(&shogi, "csa");
    assert_eq!(super::moves(&convert(&csa, "moves")), super::moves(&shogi));
}

#[test]
fn every_legal_move_is_written_so_that_it_reads_back() {
    fn check<G: Recorded>() {
        for (position, _) in (0..6).flat_map(|seed| random_game(&G::start(), seed).past().to_vec()) {
            for mv in position.legal_moves() {
                let text = position.write_human(mv);
                assert_eq!(position.read_human(&text), Ok(mv), "{text} in {}", position.write(Notation::Native));
            }
        }
    }
    check::<Chess>();
    check::<Shogi>();
}

#[test]
fn san_is_that_of_shakmaty() {
    let crowded = Chess::read("2k5/pp4P1/8/Q3Q3/8/Q3Q1N1/8/1N2K1NR w K - 0 1", &<_>::default()).unwrap();
    for (seed, start) in (0..8).zip([Chess::start(), crowded].into_iter().cycle()) {
        for (position, _) in random_game(&start, seed).past() {
            let oracle = position.to_shakmaty().unwrap();
            for mv in oracle.legal_moves() {
                let ours = position.write_human(position.adopt(mv).unwrap());
                assert_eq!(
                    ours,
                    SanPlus::from_move(oracle.clone(), mv).to_string(),
                    "{}",
                    mv.to_uci(CastlingMode::Standard)
                );
            }
        }
    }
}

/// Whatever is made of a damaged record, nothing panics, and what is written reads back without a fault.
#[test]
fn damaged_records_do_no_harm() {
    let drawn = "4k4/9/4P4/9/9/9/9/9/9 b G2r2b3g4s4n4l17p 7 moves G*5b\n";
    let samples = [
        (SAMPLE.to_owned(), "pgn"),
        (KIF.to_owned(), "kif"),
        (CSA.to_owned(), "csa"),
        (convert(KIF, "ki2"), "kif"),
        (convert(drawn, "kif"), "kif"),
        (convert(drawn, "csa"), "csa"),
        (drawn.to_owned(), "moves"),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (sample, format) in samples {
        let letters: Vec<char> = sample.chars().collect();
        let mut file = sample.clone();
        for _ in 0..3000 {
            let mut damaged = letters.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..damaged.len());
                let others = letters.iter().cycle().skip(random.usize(..letters.len())).take(random.usize(..3));
                damaged.splice(at..damaged.len().min(at + random.usize(..3)), others.copied());
            }
            file.extend(damaged);
        }
        let finished = run_on("convert", "games", file, &["--to", format]);
        assert_eq!(finished.status, Some(0), "{format}: {:?}", finished.stderr.lines().last());
        convert(finished.stdout, "moves");
    }
}
