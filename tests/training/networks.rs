//! Network files: Marid's of each version, and other engines'.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::sync::Arc;

use fastrand::Rng;
use marid::engine::{Notation, Options, Score, Side};
use marid::internals::chess::Chess;
use marid::internals::draughts::Draughts;
use marid::internals::eval::LoadedNetwork;
use marid::internals::game::Game;
use marid::internals::nnue::{
    AnyNetwork, ForeignFile, Network, NetworkError, Nnue, RelationShape, Relations, Shape, file,
};
use marid::internals::search::Searchable;
use marid::internals::shogi::Shogi;

use crate::common::{self, Gui};

fn score<G: Searchable>(bytes: &[u8], position: &G) -> Score {
    LoadedNetwork::from_bytes(bytes, &Options::default()).unwrap().evaluator().evaluate(position)
}

/// Positions out of check, each a few moves from the last.
fn random_positions<G: Game>(starts: &[G], count: usize) -> Vec<G> {
    let (mut rng, mut positions) = (Rng::with_seed(7), Vec::new());
    while positions.len() < count {
        let start = starts[positions.len() % starts.len()];
        let game =
            std::iter::successors(Some(start), |position| Some(position.play(rng.choice(position.legal_moves())?)));
        positions.extend(game.take(200).step_by(5).filter(|position| !position.in_check()));
    }
    positions
}

fn shogi(sfen: &str) -> Shogi {
    Shogi::read(sfen, &marid::internals::shogi::Rules::default()).unwrap()
}

fn even_and_handicap() -> [Shogi; 2] {
    [Shogi::start(), shogi("1nsgkgsn1/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1")]
}

/// An `nn.bin` of random weights.
fn random_nn_bin(inputs: usize, [width, first, second]: [usize; 3]) -> Vec<u8> {
    let (mut rng, words) = (Rng::with_seed(9), [ForeignFile::YANEURAOU, 0, 4, u32::from_le_bytes(*b"Test"), 0]);
    let mut bytes = words.map(u32::to_le_bytes).concat();
    bytes.extend((0..(inputs + 1) * width).flat_map(|_| rng.i16(-20..=22).to_le_bytes()));
    bytes.extend([0; 4]);
    for (inputs, outputs, most) in [(2 * width, first, 6), (first, second, 40), (second, 1, 100)] {
        bytes.extend((0..outputs).flat_map(|_| rng.i32(-2000..4000).to_le_bytes()));
        bytes.extend((0..outputs * inputs.next_multiple_of(32)).map(|_| rng.i8(-most..=most) as u8));
    }
    bytes
}

#[test]
fn a_changed_network_file_is_refused() {
    let read = |change: &dyn Fn(&mut Vec<u8>)| {
        let mut bytes = Chess::NETWORK.to_vec();
        change(&mut bytes);
        Network::from_bytes::<Chess>(&bytes)
    };
    assert!(matches!(read(&|bytes| bytes[5000] ^= 1), Err(NetworkError::Damaged(_))));
    assert!(matches!(read(&|bytes| bytes.truncate(5000)), Err(NetworkError::Damaged(_))));
    assert!(matches!(read(&|bytes| bytes[8] = 3), Err(NetworkError::Version(3))));
    assert!(matches!(read(&Vec::clear), Err(NetworkError::Unknown)));
    let later = Shape { features: "threats".to_owned(), ..Shape::plain::<Chess>(64) };
    let error = Network::from_bytes::<Chess>(&file::write::<Chess>(&later, [].into_iter()).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "this program cannot use the network's features in chess");
}

#[test]
fn a_wide_network_of_version_1_does_not_overflow() {
    // Every neuron is at 1.0, and only the mover's count: 127/64 each for all but 1,000, which have -127/64.
    let width = 2048;
    let mut body = b"chess\0\0\0\0\0\0\0\0\0\0\0".to_vec();
    body.extend([768, width as u32, 8].into_iter().chain([255 * 64; 8]).flat_map(u32::to_le_bytes));
    let bucket = [vec![127; width - 1000], vec![-127; 1000], vec![0; width]].concat();
    body.extend(
        [vec![0; 768 * width], vec![255; width], bucket.repeat(8)].concat().into_iter().flat_map(i16::to_le_bytes),
    );
    let bytes = [b"MARIDNET\x01\0\0\0", &crc32fast::hash(&body).to_le_bytes()[..], &body].concat();
    assert_eq!(score(&bytes, &Chess::start()), Score(250 + 48 * 127 * 250 / 64));

    let shape = Shape::plain::<Chess>(1024);
    let numbers = [vec![0; 768 * 1024], vec![255; 1024], vec![127; 16 * 1024], vec![0; 8]].concat();
    assert_eq!(score(&file::write::<Chess>(&shape, numbers.into_iter()).unwrap(), &Chess::start()), Score(25_000));
}

/// A network of random shape, whose numbers are often the least or the greatest that a file may have.
fn extreme_network<G: Nnue>(rng: &mut Rng) -> Vec<u8> {
    let width = 64 * rng.usize(1..=3);
    let relations = RelationShape { name: G::Relations::NAME.to_owned(), width: 64 * rng.usize(1..=width / 64) };
    let head: Vec<_> = (0..rng.usize(..3)).map(|_| rng.choice([1, 17, 127]).unwrap()).collect();
    let shape = Shape {
        relations: Some(relations),
        output_one: if head.is_empty() { rng.choice([1, 64, u16::MAX]).unwrap() } else { 64 },
        head,
        scale: rng.choice([1, 250, u16::MAX]).unwrap(),
        ..Shape::plain::<G>(width)
    };
    let bias = rng.choice([1000, i32::MAX]).unwrap();
    let later_layers = shape.head_layers().flat_map(|(inputs, outputs)| [(outputs, bias), (outputs * inputs, 127)]);
    let head: Vec<_> = std::iter::once((shape.outputs(), bias)).chain(later_layers).collect();
    let transformer = [
        (shape.first_relation::<G>() * width, 32_767),
        (G::Relations::FEATURES * shape.relation_width(), 127),
        (width, 32_767),
        (shape.output_rows() * shape.output_row_length(), 127),
    ];
    let limits = transformer.into_iter().chain(head.repeat(shape.output_buckets));
    let limits = limits.flat_map(|(count, most)| std::iter::repeat_n(most, count));
    file::write::<G>(&shape, limits.map(|most| [-most, most, rng.i32(-most..=most)][rng.usize(..3)])).unwrap()
}

/// The scores, which must be the same on every instruction set and after any other position.
fn agreed_scores<G: Game>(network: &Arc<dyn AnyNetwork<G>>, positions: impl IntoIterator<Item = G>) -> BTreeSet<Score> {
    let mut seasoned: Vec<_> = common::levels().map(|level| network.clone().inference(level)).collect();
    let score = |position| {
        let fresh = network.clone().inference(fearless_simd::Level::baseline()).evaluate(&position);
        seasoned.iter_mut().for_each(|inference| assert_eq!(inference.evaluate(&position), fresh));
        fresh
    };
    positions.into_iter().map(score).collect()
}

fn extreme_networks_score_alike<G: Searchable>() {
    let (mut rng, mut scores) = (Rng::with_seed(3), BTreeSet::new());
    for _ in 0..16 {
        let network: Arc<dyn AnyNetwork<G>> =
            Arc::new(Network::from_bytes::<G>(&extreme_network::<G>(&mut rng)).unwrap());
        scores.extend(agreed_scores(&network, random_positions(&[G::start()], 20)));
    }
    assert!(scores.len() > 10 && !scores.iter().any(|score| score.is_decisive()), "{scores:?}");
}

#[test]
fn extreme_weights_of_any_shape_score_alike_on_every_instruction_set_and_after_any_position() {
    extreme_networks_score_alike::<Chess>();
    extreme_networks_score_alike::<Draughts>();
}

#[test]
fn an_nn_bin_scores_alike_on_every_instruction_set_and_after_any_position() {
    for bytes in [random_nn_bin(1710, [256, 32, 32]), random_nn_bin(125_388, [128, 8, 96])] {
        let network = Shogi::read_foreign(ForeignFile::recognise(&bytes).unwrap(), &Options::default()).unwrap();
        assert!(agreed_scores(&network, random_positions(&even_and_handicap(), 200)).len() > 50);
    }
}

#[test]
fn eval_dir_and_fv_scale_work_and_a_bad_file_leaves_the_network() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), random_nn_bin(1710, [256, 32, 32]));
    let (good, bad) = (folder.path().join("nn.bin"), folder.path().join("cut.bin"));
    fs::write(&good, &bytes).unwrap();
    fs::write(&bad, &bytes[..500_000]).unwrap();
    let mut gui = Gui::speaking("usi");
    let mut after = |option: String| {
        gui.send(format!(
            "setoption name {option}\nsetoption name Clear Hash\nposition startpos\ngo depth 1 searchmoves 7g7f"
        ));
        let said = gui.until("bestmove").join("\n");
        (common::last_cp(&said).unwrap(), said)
    };
    after("USI_OwnBook value false".to_owned());
    let wanted = -score(&bytes, &shogi("lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2")).0;
    assert_eq!(after(format!("EvalDir value {}", folder.path().display())).0, wanted);
    let (kept, said) = after(format!("EvalFile value {}", bad.display()));
    assert!(kept == wanted && said.contains("YaneuraOu") && said.contains("cut short"), "{said}");
    assert!(wanted.abs() > 20 && (after("FV_SCALE value 32".to_owned()).0 - wanted / 2).abs() <= 2);

    let said = common::run(&["--set", &format!("EvalFile={}", good.display()), "bench", "--depth", "1"]).stderr;
    assert!(said.contains("network of YaneuraOu") && said.contains("Stockfish 17.1"), "{said}");
}

#[test]
fn king_safety_moves_a_networks_score_and_ignored_options_say_so_once() {
    let mut gui = Gui::speaking("uci");
    let mut after = |option: &str| {
        let fen = "r1b2rk1/ppp2p1p/8/6NQ/8/3B4/PPP2PPP/6K1 w - -";
        gui.send(format!("setoption name {option}\nposition fen {fen}\ngo depth 1 searchmoves a2a3"));
        gui.until("bestmove").join("\n")
    };
    let score = |said: String| common::last_cp(&said).unwrap();
    assert!(score(after("KingSafety value 400")) > score(after("KingSafety value 100")) + 30);
    assert!(after("EvalHash value 2").contains("EvalHash is ignored"));
    assert!(!after("KingSafety value 150").contains("ignored"));
    let said = after("Evaluation value simple");
    assert!(said.contains("KingSafety is ignored") && !said.contains("EvalHash"), "{said}");
}

#[test]
#[ignore = "needs ../shared"]
fn suisho_petite_gives_yaneuraous_outputs() {
    let bytes = fs::read(common::shared("shogi/networks/suisho-petite.nn.bin")).unwrap();
    let cases = [
        ("lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1", 636),
        ("lnsgkgsnl/1r5b1/ppppppppp/9/9/2P6/PP1PPPPPP/1B5R1/LNSGKGSNL w - 2", -970),
        ("l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1", -14_650),
        ("l5snl/3k5/1pnsg1b2/p1ppp1g1p/5pp2/PPP1P4/2SP5/K1GB5/LNG4+r1 w 2Prsnl3p 78", 83_421),
        ("lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1", -31_178),
        ("8l/1l+R2P3/p2pBG1pp/kps1p4/Nn1P2G2/P1P1P2PP/1PS6/1KSG3+r1/LN2+p3L w Sbgn3p 124", -14_619),
    ];
    for fv_scale in [1, 4, 16] {
        let mut options = Options::new(Shogi::FOREIGN_OPTIONS.iter().copied());
        options.set("FV_SCALE", &fv_scale.to_string()).unwrap();
        let mut evaluator = LoadedNetwork::from_bytes(&bytes, &options).unwrap().evaluator();
        for (sfen, output) in cases {
            assert_eq!(evaluator.evaluate(&shogi(sfen)), Score::estimate(output / fv_scale * 100 / 90), "{sfen}");
        }
    }
}

/// What `eval` says of each position, in the lines that start with `prefix`.
fn evaluations<G: Game>(program: &mut Command, opening: &str, word: &str, positions: &[G], prefix: &str) -> Vec<f64> {
    let mut gui = Gui::start(program);
    gui.ask(opening, "readyok");
    let ask = |position: &G| {
        gui.send(format!("position {word} {}\neval", position.write(Notation::Native)));
        let line = gui.until(prefix).pop().unwrap();
        line[prefix.len()..].split_whitespace().next().unwrap().parse().unwrap()
    };
    positions.iter().map(ask).collect()
}

/// `STOCKFISH17` is a folder with that program and its `big.nnue`.
#[test]
#[ignore = "needs Stockfish 17.1"]
fn foreign_engine_stockfish_agrees() {
    let folder = std::path::PathBuf::from(std::env::var("STOCKFISH17").unwrap());
    let positions = random_positions(&[Chess::start()], 1000);
    let theirs =
        evaluations(&mut Command::new(folder.join("stockfish")), "isready", "fen", &positions, "NNUE evaluation   ");
    let mut ours = LoadedNetwork::load(&folder.join("big.nnue"), &Options::default()).unwrap().evaluator();
    for (position, pawns) in positions.iter().zip(theirs) {
        let sign = if position.mover() == Side::First { 100.0 } else { -100.0 };
        assert_eq!(
            ours.evaluate(position),
            Score((sign * pawns).round() as i32),
            "{}",
            position.write(Notation::Native)
        );
    }
}

/// `YANEURAOU_KP` and `YANEURAOU_HALFKP` are that program, built for those inputs and 256x2-32-32.
#[test]
#[ignore = "needs YaneuraOu"]
fn foreign_engine_yaneuraou_agrees() {
    let petite = fs::read(common::shared("shogi/networks/suisho-petite.nn.bin")).unwrap();
    let mut random = random_nn_bin(125_388, [256, 32, 32]);
    // YaneuraOu wants the hashes to be right.
    for (at, hash) in [(4, 0x3E5A_A6EE_u32), (16, 0x5D69_D7B8), (20 + 2 * 256 * 125_389, 0x6333_7156)] {
        random[at..][..4].copy_from_slice(&hash.to_le_bytes());
    }
    for (variable, bytes) in [("YANEURAOU_KP", petite), ("YANEURAOU_HALFKP", random)] {
        let (folder, positions) = (tempfile::tempdir().unwrap(), random_positions(&even_and_handicap(), 1000));
        fs::write(folder.path().join("nn.bin"), &bytes).unwrap();
        let options = [
            ("Threads", "1"),
            ("USI_Hash", "16"),
            ("BookFile", "no_book"),
            ("EvalDir", &folder.path().display().to_string()),
        ]
        .map(|(name, value)| format!("setoption name {name} value {value}\n"));
        let mut program = Command::new(std::env::var(variable).unwrap());
        let theirs = evaluations(&mut program, &(options.concat() + "isready"), "sfen", &positions, "eval = ");
        let mut ours = LoadedNetwork::from_bytes(&bytes, &Options::default()).unwrap().evaluator();
        for (position, value) in positions.iter().zip(theirs) {
            assert_eq!(ours.evaluate(position), Score(value as i32 * 100 / 90), "{}", position.write(Notation::Native));
        }
    }
}
