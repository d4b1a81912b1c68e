//! The rules, on positions that programs get wrong.

mod properties;

use marid::engine::{Ending, Notation, PositionError, Reason, Setup};
use marid::internals::chess::{self, Chess};
use marid::internals::game::{Game, Line, perft};
use marid::internals::shogi::{self, Declaration, Shogi};
use rayon::prelude::*;

use crate::common;

fn position<G: Game>(text: &str) -> G {
    G::read(text, &G::Rules::default()).unwrap()
}

fn line<G: Game>(start: Option<&str>, moves: &str) -> Line<G> {
    let setup = Setup { start: start.map(str::to_owned), moves: moves.split_whitespace().map(str::to_owned).collect() };
    Line::from_setup(&setup, G::Rules::default()).unwrap()
}

fn moves<G: Game>(text: &str) -> Vec<String> {
    let position: G = position(text);
    position.legal_moves().iter().map(|&mv| position.write_move(mv, Notation::Native, &G::Rules::default())).collect()
}

fn count<G: Game>(text: &str, depth: usize) -> u64 {
    perft(&position::<G>(text), depth, &|| false).unwrap()
}

/// The ending after `moves`, having checked that there is none before.
fn first_ending<G: Game>(start: Option<&str>, moves: &str) -> Option<Ending> {
    let mut line = line::<G>(start, "");
    for mv in moves.split_whitespace() {
        assert_eq!(line.ending(), None, "before {mv}");
        line.play_text(mv).unwrap();
    }
    line.ending()
}

#[test]
fn well_known_perft_counts() {
    assert_eq!(count::<Chess>("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4), 4_085_603);
    assert_eq!(count::<Chess>("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 5), 674_624);
    assert_eq!(count::<Chess>("bqnb1rkr/pp3ppp/3ppn2/2p5/5P2/P2P4/NPP1P1PP/BQ1BNRKR w HFhf - 2 9", 4), 326_672);
    assert_eq!(perft(&Shogi::start(), 4, &|| false), Some(719_731));
    assert_eq!(count::<Shogi>("R8/2K1S1SSk/4B4/9/9/9/9/9/1L1L1L3 b RBGSNLP3g3n17p 1", 2), 105_677);
}

#[test]
fn castling_rights_need_their_rooks() {
    let read = |fen| position::<Chess>(fen).write(Notation::Native).split(' ').nth(2).unwrap().to_owned();
    assert_eq!(read("2b1k1nB/1p3p1p/n4b2/1NPp4/P7/8/2r1PPPP/R3KBNR b KQk - 0 14"), "KQ");
    assert_eq!(read("r4rk1/8/8/8/8/8/8/R4RK1 w KQkq - 0 1"), "-");
    assert_eq!(read("4k3/8/8/8/8/8/8/4KR2 w K - 0 1"), "-");
}

#[test]
fn chess960_castling_is_the_king_taking_its_rook() {
    let moves = moves::<Chess>("nn1rkq1b/ppp1p1rP/8/2Np4/3P4/2P5/bP3PPP/2BRKQRB b KQq - 1 8");
    assert_eq!(moves.len(), 34);
    assert!(moves.contains(&"e8d8".to_owned()));
    let (start, rules) = (position::<Chess>("4k3/8/8/8/8/8/8/4K2R w K -"), chess::Rules { chess960: true });
    let castle = start.read_move("e1g1").unwrap();
    assert_eq!(["e1h1", "O-O", "0-0"].map(|text| start.read_move(text)), [Some(castle); 3]);
    assert_eq!(start.write_move(castle, Notation::Native, &rules), "e1h1");
    assert_eq!(start.write_move(castle, Notation::Xboard, &rules), "O-O");
}

#[test]
fn unreachable_chess_positions_are_played_and_impossible_ones_refused() {
    assert_eq!(moves::<Chess>("R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1").len(), 218);
    assert_eq!(moves::<Chess>("4k3/8/3N1N2/8/8/8/8/K3R3 b - - 0 1").len(), 2);
    for fen in ["4k3/8/8/8/8/8/8/8 w - -", "4k3/4R3/8/8/8/8/8/4K3 w - -", "P3k3/8/8/8/8/8/8/4K3 w - -"] {
        assert!(matches!(Chess::read(fen, &chess::Rules::default()), Err(PositionError::Impossible(_))), "{fen}");
    }
}

#[test]
fn every_chess_draw() {
    let draw = |reason| Some(Ending::draw(reason));
    assert_eq!(first_ending::<Chess>(None, &"g1f3 g8f6 f3g1 f6g8 ".repeat(2)), draw(Reason::Repetition));
    assert_eq!(first_ending::<Chess>(Some("7k/8/6K1/8/8/8/8/5Q2 w - -"), "f1f7"), draw(Reason::Stalemate));
    let ninety_nine = Some("6k1/5ppp/8/8/8/8/8/R3K3 w - - 99 120");
    assert_eq!(first_ending::<Chess>(ninety_nine, "a1a2"), draw(Reason::FiftyMoves));
    assert_eq!(first_ending::<Chess>(ninety_nine, "a1a8"), Some(Ending::loss(Reason::Checkmate)));
    for (pieces, is_dead) in [("8", true), ("N7", true), ("B1b5", true), ("Bb6", false), ("NN6", false), ("Nb6", false)]
    {
        let ending = line::<Chess>(Some(&format!("7k/8/8/8/8/8/{pieces}/7K w - -")), "").ending();
        assert_eq!(ending == draw(Reason::InsufficientMaterial), is_dead, "{pieces}");
    }
}

#[test]
fn a_second_occurrence_draws_only_inside_the_search() {
    let line = line::<Chess>(Some("8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1"), "a1a2 a7a8 a2a1 a8a7");
    assert_eq!(line.key_history().repetition(line.position(), 1), None);
    assert_eq!(line.key_history().repetition(line.position(), 5), Some(Ending::draw(Reason::Repetition)));
}

#[test]
fn pawn_drops() {
    let two_pawns = moves::<Shogi>("lr7/3skgg1+B/2n2s1pp/p1p1ppP2/3p1np2/1PPPP4/PS1G1P2P/2GS3R1/LNK4NL w L2pb 58");
    assert_eq!((two_pawns.len(), two_pawns.contains(&"P*8e".to_owned())), (92, true));
    assert!(!moves::<Shogi>("8k/9/7+R1/9/9/9/9/9/9 b P 1").contains(&"P*1b".to_owned()));
    assert!(moves::<Shogi>("8k/9/7G1/9/9/9/9/9/9 b P 1").contains(&"P*1b".to_owned()));
}

#[test]
fn sennichite_and_perpetual_check() {
    assert_eq!(first_ending::<Shogi>(None, &"2h3h 8b7b 3h2h 7b8b ".repeat(3)), Some(Ending::draw(Reason::Repetition)));
    let (checker_moves, checked_moves) = ("8k/9/9/9/9/9/9/9/K6R1 b - 1", "8k/9/9/9/9/9/9/9/K7R w - 1");
    let ending = |start, cycle: &str| first_ending::<Shogi>(Some(start), &cycle.repeat(3));
    assert_eq!(ending(checker_moves, "2i1i 1a2a 1i2i 2a1a "), Some(Ending::loss(Reason::PerpetualCheck)));
    assert_eq!(ending(checked_moves, "1a2a 1i2i 2a1a 2i1i "), Some(Ending::win(Reason::PerpetualCheck)));
}

#[test]
fn declarations() {
    use Declaration::{Handicap, None, Points24, Points27};
    let rules_that_allow = |sfen: &str| {
        [Points27, Points24, Handicap, None]
            .into_iter()
            .filter(|&rule| position::<Shogi>(sfen).may_declare(rule))
            .collect::<Vec<_>>()
    };
    let entered = |hand| format!("K+R+B6/+P+P+P+P+P+P+P+P1/9/9/9/9/9/9/8k b {hand} 1");
    assert_eq!(rules_that_allow(&entered("R4P")), []);
    assert_eq!(rules_that_allow(&entered("RB2P")), [Points27, Handicap]);
    assert_eq!(rules_that_allow(&entered("RB3P")), [Points27, Points24, Handicap]);
    assert_eq!(rules_that_allow("K+R+B6/+P+P+P+P+P+P+P2/9/9/9/9/9/9/8k b RB9P 1"), [], "nine pieces");
    assert_eq!(rules_that_allow("K+R+B6/1+P+P+P+P+P+P+P+P/9/r8/9/9/9/9/8k b B9P 1"), [], "in check");
    assert_eq!(
        rules_that_allow("5+B+P2/K+P1+P+R+P3/+P+P+NPP4/9/9/9/2p+p+pgsg1/1+p1+n1+n1kg/9 w G2SNL3Psl3p 1"),
        [Handicap]
    );
}

#[test]
fn the_move_limit_draws_unless_the_last_move_mates() {
    let rules = shogi::Rules { move_limit: Some(256), ..shogi::Rules::default() };
    let after = |mv| {
        let mut line = Line::new(position::<Shogi>("4k4/9/4P4/9/9/9/9/9/K8 b G 256"), rules);
        assert_eq!(line.ending(), None);
        line.play_text(mv).unwrap();
        line.ending()
    };
    assert_eq!(after("G*1e"), Some(Ending::draw(Reason::MoveLimit)));
    assert_eq!(after("G*5b"), Some(Ending::loss(Reason::Checkmate)));
}

#[test]
fn impossible_shogi_positions_are_refused() {
    let boards =
        ["9/9/9/9/9/9/9/9/9 b -", "k8/9/9/9/9/9/9/9/KK7 b -", "k7P/9/9/9/9/9/9/9/K8 b -", "k8/9/9/8P/8P/9/9/9/K8 b -"];
    for sfen in boards.into_iter().chain(["k8/9/9/9/9/9/9/9/K8 b 19P", "k8/R8/9/9/9/9/9/9/K8 b -"]) {
        assert!(matches!(Shogi::read(sfen, &shogi::Rules::default()), Err(PositionError::Impossible(_))), "{sfen}");
    }
}

#[test]
fn xboard_sees_shogi_from_sente() {
    let line = line::<Shogi>(None, "c3c4 g7g6 b2h8+");
    let fen = "lnsgkgsnl/1r5+B1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL[B] b 0 2";
    assert_eq!(line.tail(3).moves, ["7g7f", "3c3d", "8h2b+"]);
    assert_eq!(line.position().write(Notation::Xboard), fen);
    assert_eq!(position::<Shogi>(fen).key(), line.position().key());
}

fn shared_lines(file: &str) -> Vec<String> {
    let lines: Vec<String> =
        std::fs::read_to_string(common::shared(file)).unwrap().lines().map(str::to_owned).collect();
    assert!(!lines.is_empty());
    lines
}

#[test]
#[ignore = "needs ../shared"]
fn chess_perft_files_to_depth_5() {
    for file in ["chess/perft/standard.epd", "chess/perft/fischer.epd"] {
        shared_lines(file).par_iter().for_each(|line| {
            let mut fields = line.split(";D");
            let fen = fields.next().unwrap();
            let counts = fields.map(|field| field.trim().split_once(' ').unwrap()).filter(|&(depth, _)| depth <= "5");
            counts.for_each(|(depth, expected)| {
                assert_eq!(count::<Chess>(fen, depth.parse().unwrap()).to_string(), expected, "{fen}");
            });
        });
    }
}

#[test]
#[ignore = "needs ../shared"]
fn shogi_perft_files_to_depth_5() {
    for (file, labels) in [("shogi/perft.tsv", 1), ("shogi/perft-depth2.tsv", 0)] {
        shared_lines(file).par_iter().for_each(|line| {
            let mut fields = line.split('\t').skip(labels);
            let sfen = fields.next().unwrap();
            for (depth, expected) in (1..=5).zip(fields.flat_map(str::split_whitespace)) {
                assert_eq!(count::<Shogi>(sfen, depth).to_string(), expected, "{sfen}");
            }
        });
    }
}
