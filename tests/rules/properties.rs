//! Seeded random games, held against other libraries and against recomputation.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;
use marid::engine::{Notation, Options, Score, Side};
use marid::internals::chess::{Chess, Rules};
use marid::internals::draughts::Draughts;
use marid::internals::eval::{EVALUATION, Evaluation};
use marid::internals::game::{Game, MoveClass, MoveCode};
use marid::internals::nnue::{AnyNetwork, FeatureSet, Network, Reader, RelationShape, Relations, Shape, file};
use marid::internals::search::{Searchable, Tactics, mate::Mating};
use marid::internals::shogi::Shogi;
use shakmaty::{CastlingMode, EnPassantMode, Position, fen::Fen, zobrist::Zobrist64};

const CHESS_STARTS: [&str; 4] = [
    "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "1rk3r1/pppppppp/8/8/8/8/PPPPPPPP/1RK3R1 w GBgb - 0 1",
    "8/2p1p1p1/8/K2P1P1r/R2p1p1k/8/2P1P1P1/8 w - - 0 1",
];
const SHOGI_STARTS: [&str; 4] = [
    "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1",
    "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1",
    "l6nl/5+P1gk/2np1S3/p1p4Pp/3P2Sp1/1PPb2P1P/P5GS1/R8/LN4bKL w RGgsn5p 1",
    "7nk/9/6G2/9/9/9/9/9/9 b RBGSL9Prbgsl9p 1",
];

const DRAUGHTS_STARTS: [&str; 3] =
    ["W:W31-50:B1-20", "W:WK31-50:BK1-20", "W:WK2,K4,K48,K50:B7,8,10,13,17,18,20,27,29,32,34,37,39"];

/// Each position of some random games, with the move played in it.
fn walk<G: Game>(starts: &[&str], games: usize) -> Vec<(G, G::Move)> {
    let (mut rng, mut steps) = (Rng::with_seed(7), Vec::new());
    for start in starts.iter().cycle().take(games) {
        let mut position = G::read(start, &G::Rules::default()).unwrap();
        for _ in 0..150 {
            let Some(&mv) = rng.choice(&position.legal_moves()[..]) else { break };
            steps.push((position, mv));
            position = position.play(mv);
        }
    }
    steps
}

fn sorted(texts: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut texts: Vec<String> = texts.into_iter().collect();
    texts.sort();
    texts
}

#[test]
fn chess_agrees_with_shakmaty() {
    let rules = marid::internals::chess::Rules { chess960: true };
    let (mut ours_by_theirs, mut theirs_by_ours) = (HashMap::new(), HashMap::new());
    for (position, mv) in walk::<Chess>(&CHESS_STARTS, 200) {
        let fen = position.write(Notation::Native);
        let oracle: shakmaty::Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Chess960).unwrap();
        let write = |&mv: &_| position.write_move(mv, Notation::Native, &rules);
        let write_theirs = |mv: &shakmaty::Move| mv.to_uci(CastlingMode::Chess960).to_string();
        assert_eq!(
            sorted(position.legal_moves().iter().map(write)),
            sorted(oracle.legal_moves().iter().map(write_theirs)),
            "{fen}"
        );
        assert_eq!(position.in_check(), oracle.is_check(), "{fen}");

        let their_move = oracle.legal_moves().into_iter().find(|theirs| write_theirs(theirs) == write(&mv)).unwrap();
        let (next, oracle) = (position.play(mv), oracle.play(their_move).unwrap());
        assert_eq!(next.to_setup(), oracle.to_setup(EnPassantMode::Legal), "{fen} {}", write(&mv));
        let their_key: Zobrist64 = oracle.zobrist_hash(EnPassantMode::Legal);
        assert_eq!(*ours_by_theirs.entry(their_key).or_insert(next.key()), next.key(), "{fen}");
        assert_eq!(*theirs_by_ours.entry(next.key()).or_insert(their_key), their_key, "{fen}");
    }
}

#[test]
fn no_mate_in_one_is_missed_in_chess() {
    let by_discovery_promotion_and_en_passant = [
        "R1K4k/6pp/8/8/8/8/8/8 w - - 0 1",
        "6nb/5Ppk/7p/7P/8/8/8/K7 w - - 0 1",
        "8/5K2/7p/R2Pp2k/7p/7P/8/8 w - e6 0 1",
    ];
    for fen in by_discovery_promotion_and_en_passant {
        assert!(Chess::read(fen, &Rules::default()).unwrap().mating_move().is_some(), "{fen}");
    }
    for (position, _) in walk::<Chess>(&CHESS_STARTS, 200) {
        let mates = |&mv: &_| position.play(mv).in_check() && position.play(mv).count_moves() == 0;
        assert_eq!(position.mating_move(), position.legal_moves().into_iter().find(mates), "{position:?}");
    }
}

#[test]
fn shogi_agrees_with_rsshogi() {
    for (position, mv) in walk::<Shogi>(&SHOGI_STARTS, 120) {
        let sfen = position.write(Notation::Native);
        let mut oracle = rsshogi::board::position_from_sfen(&sfen).unwrap();
        let mut theirs = rsshogi::board::MoveList::new();
        rsshogi::movegen::generate_legal_all(&oracle, &mut theirs);
        let write = |&mv: &_| position.write_move(mv, Notation::Native, &marid::internals::shogi::Rules::default());
        assert_eq!(
            sorted(position.legal_moves().iter().map(write)),
            sorted(theirs.iter().map(|mv| mv.to_usi())),
            "{sfen}"
        );
        assert_eq!(position.in_check(), oracle.is_in_check(), "{sfen}");
        oracle.apply_move32(rsshogi::board::move_from_usi(&oracle, &write(&mv)).unwrap());
        assert_eq!(position.play(mv).write(Notation::Native), oracle.to_sfen(None), "{sfen}");
    }
}

fn incremental_state_equals_recomputation<G: Searchable>(starts: &[&str]) {
    let rules = G::Rules::default();
    for (position, mv) in walk::<G>(starts, 40) {
        for next in [Some(position.play(mv)), position.null_move()].into_iter().flatten() {
            for notation in [Notation::Native, Notation::Xboard] {
                let fresh = G::read(&next.write(notation), &rules).unwrap();
                assert_eq!(
                    (fresh.key(), fresh.correction_keys(), fresh.legal_moves()),
                    (next.key(), next.correction_keys(), next.legal_moves())
                );
                assert_eq!(position.read_move(&position.write_move(mv, notation, &rules)), Some(mv));
            }
        }
    }
}

/// The stages must not overlap, and may leave out only a move whose twin, the same but promoting, they have.
fn stages_and_codes_cover_the_legal_moves<G: Tactics>(starts: &[&str]) {
    for (number, (position, _)) in walk::<G>(starts, 20).into_iter().enumerate() {
        let (legal, mut staged) = (position.legal_moves(), Vec::new());
        assert_eq!(position.count_moves(), legal.len());
        for class in [MoveClass::Tactical, MoveClass::Quiet] {
            position.generate(class, |mv| {
                assert_eq!(position.is_tactical(mv), class == MoveClass::Tactical);
                assert!(legal.contains(&mv) && !staged.contains(&mv));
                staged.push(mv);
            });
        }
        for &mv in legal.iter().filter(|mv| !staged.contains(mv)) {
            let twin = position.write_move(mv, Notation::Native, &G::Rules::default()) + "+";
            assert!(staged.contains(&position.read_move(&twin).unwrap()));
        }
        if number % 16 == 0 {
            let mut codes: Vec<MoveCode> = legal.iter().map(|&mv| G::encode(mv)).collect();
            codes.sort();
            assert_eq!(
                (0..=u16::MAX).map(MoveCode).filter(|&code| position.decode(code).is_some()).collect::<Vec<_>>(),
                codes
            );
        }
    }
}

/// The clamped sums of a side and of its twin, as the manual describes them, with no state and no vectors.
fn plain_transformer<G: Searchable>(shape: &Shape, numbers: &[i64], position: &G, side: Side) -> [Vec<i64>; 2] {
    let (pieces, rest) = numbers.split_at(shape.first_relation::<G>() * shape.width);
    let (relations, biases) = rest.split_at(G::Relations::FEATURES * shape.relation_width());
    let perspective = G::Features::perspective(position, side);
    [perspective, G::Features::twin(perspective).unwrap_or(perspective)].map(|perspective| {
        let mut sums = biases.to_vec();
        let mut add = |rows: &[i64], row: usize, width: usize| {
            sums.iter_mut().zip(&rows[row * width..][..width]).for_each(|(sum, weight)| *sum += weight);
        };
        let first = usize::from(shape.king_buckets[perspective.king]) * G::Features::FEATURES;
        G::Features::changes(position, None, perspective, |feature, _| add(pieces, first + feature, shape.width));
        G::Relations::of(position).changes(None, |features, _| add(relations, features[side], shape.relation_width()));
        sums.into_iter().map(|sum| sum.clamp(0, 255)).collect()
    })
}

/// The output of a head, likewise.
fn plain_head(shape: &Shape, sides: &[[Vec<i64>; 2]], rows: &[i64], mut rest: &[i64]) -> i64 {
    let product = |sums: &[i64], pair: usize| {
        (sums[pair / 32 * 64 + pair % 32] * sums[pair / 32 * 64 + pair % 32 + 32] + 256) / 512
    };
    let means =
        sides.iter().flat_map(|[a, b]| (0..shape.width / 2).map(|pair| product(a, pair).midpoint(product(b, pair))));
    let dense = |inputs: Vec<i64>, biases: &[i64], rows: &[i64]| -> Vec<i64> {
        biases.iter().zip(rows.chunks(inputs.len())).map(|(bias, row)| bias + dot(&inputs, row)).collect()
    };
    let mut take = |count| rest.split_off(..count).unwrap();
    let mut sums = dense(means.collect(), take(shape.outputs()), rows);
    let skipped = sums.remove(0);
    for (inputs, outputs) in shape.head_layers() {
        sums = dense(sums.iter().map(|sum| (sum >> 6).clamp(0, 127)).collect(), take(outputs), take(outputs * inputs));
    }
    skipped + sums[0]
}

fn dot(inputs: &[i64], weights: &[i64]) -> i64 {
    inputs.iter().zip(weights).map(|(input, weight)| input * weight).sum()
}

fn plain_forward_pass<G: Searchable>(shape: &Shape, numbers: &[i64], position: &G) -> Score {
    let (transformer, rest) = numbers.split_at(crate::common::transformer_numbers::<G>(shape));
    let sides = [position.mover(), !position.mover()].map(|side| plain_transformer(shape, transformer, position, side));
    let (rows, rest) = rest.split_at(shape.output_rows() * shape.output_row_length());
    let [rows, rest] =
        [rows, rest].map(|all| all.chunks(all.len() / shape.output_buckets).nth(position.output_bucket()).unwrap());
    let (output, one) = if shape.head.is_empty() {
        let squares = |twin: usize| sides.iter().flat_map(|side| &side[twin]).map(|sum| sum * sum).collect::<Vec<_>>();
        ((dot(&squares(0), rows) + dot(&squares(1), rows)) / 510 + rest[0], 255 * i64::from(shape.output_one))
    } else {
        (plain_head(shape, &sides, rows, rest), 127 * 64)
    };
    Score::estimate((output * i64::from(shape.scale) / one) as i32)
}

/// One with relations and king buckets, whose tiles are of every size.
fn random_network<G: Searchable>(head: Vec<usize>, output_one: u16) -> Vec<u8> {
    let plain = Shape::plain::<G>(448);
    let king_buckets = (0..plain.king_buckets.len()).map(|square| (square % 2) as u8).collect();
    let relations =
        (G::Relations::FEATURES > 0).then(|| RelationShape { name: G::Relations::NAME.to_owned(), width: 192 });
    crate::common::random_network::<G>(&Shape { relations, king_buckets, head, output_one, ..plain }, 40)
}

fn every_instruction_set_gives_the_plain_score<G: Searchable>(starts: &[&str]) {
    for bytes in [G::NETWORK, &random_network::<G>(vec![], 90), &random_network::<G>(vec![40, 7], 64)] {
        let (shape, packed) = file::read::<G>(bytes).unwrap();
        let numbers = Reader(&packed).leb128(packed.iter().filter(|&&byte| byte < 128).count()).unwrap();
        let network = Arc::new(Network::from_bytes::<G>(bytes).unwrap());
        let mut inferences =
            crate::common::levels().map(|level| AnyNetwork::<G>::inference(network.clone(), level)).collect::<Vec<_>>();
        for (position, _) in walk::<G>(starts, 4) {
            let expected = plain_forward_pass(&shape, &numbers, &position);
            inferences.iter_mut().for_each(|inference| assert_eq!(inference.evaluate(&position), expected));
        }
    }
}

fn the_classic_tables_change_no_score<G: Searchable>(starts: &[&str]) {
    let mut options = Options::new(Evaluation::<G>::options());
    options.set(EVALUATION.spec.name, "classic").unwrap();
    options.set("EvalHash", "64kb").unwrap();
    assert_eq!(options.set("PawnHash", "64kb").is_ok(), G::NAME != "draughts");
    let evaluation = Evaluation::<G>::new(&options).unwrap();
    let (mut seasoned, steps) = (evaluation.evaluator(), walk::<G>(starts, 8));
    for (position, _) in steps.iter().chain(&steps) {
        assert_eq!(seasoned.evaluate(position), evaluation.evaluator().evaluate(position));
    }
}

fn damaged_text_never_panics<G: Game>(starts: &[&str]) {
    let (mut rng, mut accepted) = (Rng::with_seed(3), 0);
    let alphabet: Vec<char> = "kKpPrRQ+-/[] 0189abwé*@".chars().collect();
    for (position, mv) in walk::<G>(starts, 40) {
        let mut damage = |text: String| {
            let mut letters: Vec<char> = text.chars().collect();
            let place = rng.usize(..letters.len());
            letters.splice(place..place + rng.usize(..2), rng.choice(alphabet.clone()).filter(|_| rng.bool()));
            letters.into_iter().collect::<String>()
        };
        let mv = position.read_move(&damage(position.write_move(mv, Notation::Native, &G::Rules::default())));
        assert!(mv.is_none_or(|mv| position.legal_moves().contains(&mv)));
        if let Ok(odd) = G::read(&damage(position.write(Notation::Native)), &G::Rules::default()) {
            accepted += usize::from(marid::internals::game::perft(&odd, 2, &|| false).is_some());
        }
    }
    assert!(accepted > 100);
}

macro_rules! for_every_game {
    ($($property:ident)+) => {
        mod chess {
            $(#[test] fn $property() { super::$property::<super::Chess>(&super::CHESS_STARTS) })+
        }
        mod shogi {
            $(#[test] fn $property() { super::$property::<super::Shogi>(&super::SHOGI_STARTS) })+
        }
        mod draughts {
            $(#[test] fn $property() { super::$property::<super::Draughts>(&super::DRAUGHTS_STARTS) })+
        }
    };
}

for_every_game! {
    incremental_state_equals_recomputation
    stages_and_codes_cover_the_legal_moves
    every_instruction_set_gives_the_plain_score
    the_classic_tables_change_no_score
    damaged_text_never_panics
}

#[test]
fn exchanges_are_worth_what_they_add_up_to() {
    fn is_worth<G: Tactics>(text: &str, mv: &str, worth: i32) -> bool {
        let position = G::read(text, &G::Rules::default()).unwrap();
        let mv = position.read_move(mv).unwrap();
        position.see_at_least(mv, worth) && !position.see_at_least(mv, worth + 1)
    }
    assert!(is_worth::<Chess>("3r3k/8/8/3p4/8/8/3R4/7K w - -", "d2d5", 100 - 500));
    assert!(is_worth::<Chess>("3r3k/8/8/3p4/8/8/3R4/3R3K w - -", "d2d5", 100), "the rook behind backs it up");
    assert!(is_worth::<Chess>("8/8/4k3/3p4/8/8/3R4/3R3K w - -", "d2d5", 100), "the king cannot take a defended rook");
    assert!(is_worth::<Shogi>("k8/9/4p4/9/9/9/9/9/K8 b P 1", "P*5d", -200));
    assert!(is_worth::<Shogi>("k8/9/4p4/9/9/9/9/9/K3L4 b P 1", "P*5d", 0));
}
