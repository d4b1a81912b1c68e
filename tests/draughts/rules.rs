//! The rules, against published counts, a plain generator, and the FMJD's draws.

use std::collections::BTreeSet;

use marid::engine::{Ending, Notation, Reason, Setup};
use marid::internals::draughts::{Bitboard, Draughts, Role, Rules, Square};
use marid::internals::game::{Game, Line, perft};
use marid::internals::record::{MoveError, Recorded};

use super::{STARTS, random_games, read};

fn hub_moves(position: &Draughts) -> Vec<String> {
    position.legal_moves().iter().map(|&mv| position.write_move(mv, Notation::Native, &Rules::default())).collect()
}

#[test]
fn the_published_counts_hold() {
    let woldouby = "W:W25,27,28,30,32,33,34,35,37,38:B12,13,14,16,18,19,21,23,24,26";
    let cases = [(STARTS[0], 7, 1_049_442), (STARTS[1], 6, 629_010), (STARTS[2], 7, 217_575), (woldouby, 11, 377_436)];
    for (fen, depth, count) in cases {
        assert_eq!(perft(&read(fen), depth, &|| false), Some(count), "{fen}");
    }
}

/// The rules as they read, on columns and rows.
struct Plain<'a> {
    position: &'a Draughts,
    from: Square,
    /// The captured squares' count, the ends, and those squares.
    found: BTreeSet<(usize, [Square; 2], BTreeSet<Square>)>,
}

impl Plain<'_> {
    fn explore(&mut self, at: Square, taken: &BTreeSet<Square>) {
        let (position, from) = (self.position, self.from);
        let reach = if position.piece_at(from).is_some_and(|piece| piece.1 == Role::King) { 9 } else { 1 };
        let is_empty = |square: &Square| *square == from || position.piece_at(*square).is_none();
        for (across, down) in [(-1, -1), (1, -1), (-1, 1), (1, 1)] {
            let ray: Vec<_> =
                (1..10).map_while(|n| Square::at(at.column() + n * across, at.row() + n * down)).collect();
            let run = ray.iter().copied().take_while(is_empty).count();
            if taken.is_empty() && (reach > 1 || down == position.mover().pick(-1, 1)) {
                self.found.extend(ray[..run.min(reach)].iter().map(|&to| (0, [from, to], BTreeSet::new())));
            }
            let is_prey =
                |square: &&Square| position.by_side(!position.mover()).contains(**square) && !taken.contains(square);
            let Some(&victim) = ray.get(run).filter(|_| run < reach).filter(is_prey) else { continue };
            let taken: BTreeSet<_> = taken.iter().copied().chain([victim]).collect();
            for landing in ray[run + 1..].iter().copied().take_while(is_empty).take(reach) {
                self.found.insert((taken.len(), [from, landing], taken.clone()));
                self.explore(landing, &taken);
            }
        }
    }
}

#[test]
fn a_plain_generator_agrees() {
    for (position, _) in random_games(60, Rules::default()).iter().flat_map(Line::past) {
        let mut found = BTreeSet::new();
        for from in position.by_side(position.mover()) {
            let mut plain = Plain { position, from, found };
            plain.explore(from, &BTreeSet::new());
            found = plain.found;
        }
        let most = found.last().map_or(0, |longest| longest.0);
        let theirs: Vec<_> = found.into_iter().filter(|mv| mv.0 == most).map(|mv| (mv.1, mv.2)).collect();
        let moves = position.legal_moves();
        let mut ours: Vec<_> =
            moves.iter().map(|mv| ([mv.from(), mv.to()], mv.captured().into_iter().collect())).collect();
        ours.sort();
        assert_eq!(ours, theirs, "{}", position.write(Notation::Native));
        for &mv in &moves {
            assert_eq!(position.read_human(&position.write_human(mv)), Ok(mv));
            assert_eq!(position.read_move(&position.write_move(mv, Notation::Hub, &Rules::default())), Some(mv));
        }
        assert_eq!(read(&position.write(Notation::Hub)).key(), position.key());
    }
}

#[test]
fn two_routes_are_one_move() {
    let position = read("W:WK2:B7,8,17,18");
    assert_eq!(hub_moves(&position), ["2x2x7x8x17x18"]);
    for text in ["2x2", "2x2x18x7x17x8", "2x11x22x13x2", "2x13x22x11x2", "02 x 22 x 02"] {
        assert_eq!(position.read_human(text), Ok(position.legal_moves()[0]), "{text}");
    }
    for text in ["2x2x7x8x17", "2x22x11x13x2", "2x16"] {
        assert_eq!(position.read_human(text), Err(MoveError::Illegal), "{text}");
    }
}

#[test]
fn a_capture_that_shares_its_ends_is_written_in_full() {
    let position = read("W:WK4:B13,20,32,37");
    assert_eq!(position.read_human("4x15"), Err(MoveError::Ambiguous));
    let mut written: Vec<_> = position.legal_moves().iter().map(|&mv| position.write_human(mv)).collect();
    written.sort();
    assert_eq!(written, ["4x27x38x15", "4x31x42x15"]);
}

#[test]
fn a_man_is_crowned_only_where_it_stops() {
    let after = |fen, mv| read(fen).play(read(fen).read_move(mv).unwrap()).write(Notation::Native);
    assert_eq!(after("W:W12:B8,9,45", "12x14"), "B:W14:B45");
    assert_eq!(after("W:W12:B8,45", "12x3"), "B:WK3:B45");
}

#[test]
fn a_fen_is_read_as_people_write_it() {
    let clean = read("B:W31,32,33,K40:BK1,K2,20");
    for text in ["B:BK1-2,20:W31-33,K40.", " \"b: w31, 32, 33, k40 : bK01,K02,20,\" ", "Z:WK40,31-33:Z20,K1,K2:H0:F1"] {
        assert_eq!(read(text), clean, "{text}");
    }
    assert_eq!(read("W:W:B1").write(Notation::Native), "W:W:B1");
    for (text, cause) in [
        ("W:W3:B20", "the man on 3 would be a king"),
        ("W:W31:B48", "the man on 48 would be a king"),
        ("W:W31:B31", "two pieces stand on 31"),
        ("W:W31,K31:B1", "two pieces stand on 31"),
        ("W:W51:B1", "`51` is no square"),
        ("W:W35-31:B1", "`35-31` is no square"),
        ("W:W31", "one list for White and one for Black"),
        ("W:W31:W32", "one list for White and one for Black"),
        ("Wbbb", "50 letters"),
        ("", "W or B"),
    ] {
        let error = Draughts::read(text, &Rules::default()).unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn the_long_diagonal_runs_from_corner_to_corner() {
    assert_eq!(Bitboard::LONG_DIAGONAL, (0..10).filter_map(|row| Square::at(9 - row, row)).collect());
}

/// After `moves`, plays on without a capture or a repetition, and tells after how many plies in all the game ends, and
/// how. Kings alone move, and a king on the long diagonal stays there if `holds`.
fn shuffle(fen: &str, moves: &[&str], holds: bool, rules: Rules) -> (usize, Reason) {
    let setup = Setup { start: Some(fen.to_owned()), moves: moves.iter().map(ToString::to_string).collect() };
    let mut line = Line::<Draughts>::from_setup(&setup, rules).unwrap();
    play_calmly(&mut line, holds).expect("there is a calm way to the end")
}

fn play_calmly(line: &mut Line<Draughts>, holds: bool) -> Option<(usize, Reason)> {
    if let Some(ending) = line.ending() {
        return Some((line.past().len(), ending.reason));
    }
    let position = *line.position();
    position.legal_moves().into_iter().find_map(|mv| {
        let next = position.play(mv);
        let is_new = line.past().iter().all(|(earlier, _)| earlier.key() != next.key());
        let [was_on, is_on] = [mv.from(), mv.to()].map(|square| Bitboard::LONG_DIAGONAL.contains(square));
        (is_new && !next.must_capture() && next.reversible_plies() > 0 && is_on == (holds && was_on)).then_some(())?;
        line.play(mv);
        let end = play_calmly(line, holds);
        line.undo();
        end
    })
}

#[test]
fn every_count_draws_when_it_should() {
    let (fmjd, lax) = (Rules::default(), Rules { long_diagonal: false });
    assert_eq!(shuffle("W:WK47,K48,45:BK3,K4", &[], false, fmjd), (50, Reason::KingMoves));
    assert_eq!(shuffle("W:WK47,K48,45:BK3,K4", &["45-40"], false, fmjd), (51, Reason::KingMoves));
    assert_eq!(shuffle("W:WK47,K48,K49,K50:BK3", &[], false, fmjd), (50, Reason::KingMoves));
    assert_eq!(shuffle("W:WK47,K48,45:BK3", &[], false, fmjd), (32, Reason::LoneKing));
    assert_eq!(shuffle("W:WK47,K48,45:BK3", &["45-40"], false, fmjd), (32, Reason::LoneKing), "a man's move");
    assert_eq!(shuffle("W:WK47,45:BK3", &[], false, fmjd), (10, Reason::LoneKing));
    assert_eq!(shuffle("W:WK47:BK3", &[], false, fmjd), (10, Reason::LoneKing));
    assert_eq!(shuffle("W:W6,45:BK4", &["6-1"], false, fmjd), (11, Reason::LoneKing), "it starts with the king");
    assert_eq!(shuffle("B:WK49,K50,21:BK3", &["3x26"], false, fmjd), (11, Reason::LoneKing), "a capture shortens it");
    assert_eq!(shuffle("W:WK47,K48,45:BK5", &[], true, fmjd), (10, Reason::LoneKing));
    assert_eq!(shuffle("W:WK47,K48,45:BK5", &[], true, lax), (32, Reason::LoneKing));
    assert_eq!(shuffle("W:WK47,K48,46:BK5", &[], true, fmjd), (32, Reason::LoneKing), "it is not alone there");
}

#[test]
fn a_win_on_the_last_ply_stands_and_a_count_that_is_ignored_starts_again() {
    let after = |fen, mv| read(fen).play(read(fen).read_move(mv).unwrap());
    let ending = |position: Draughts| position.ending(&Rules::default());
    assert_eq!(ending(after("W:WK50,K1:B45:H49", "1-6")), Some(Ending::loss(Reason::NoMove)));
    assert_eq!(ending(after("W:WK50,K1:B45:H49", "50-44")), Some(Ending::draw(Reason::KingMoves)));
    assert_eq!(after("W:WK50,K1:B45:H50", "50-44").plies_to_draw(Rules::default()), 49);
}

#[test]
fn the_third_occurrence_draws() {
    let mut line = Line::new(read("W:WK47,K48,45:BK3,K4"), Rules::default());
    for mv in ["47-42", "3-8", "42-47", "8-3"].repeat(2) {
        assert_eq!(line.ending(), None);
        line.play_text(mv).unwrap();
    }
    assert_eq!(line.ending(), Some(Ending::draw(Reason::Repetition)));
}
