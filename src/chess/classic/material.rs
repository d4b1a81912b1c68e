//! What pieces are worth, and where they like to stand.

use shakmaty::{Bitboard, Role, Square};

use super::{advancement, count, from_edges};
use crate::chess::Chess;
use crate::eval::Tapered;
use crate::game::Side;

const VALUES: [Tapered; 5] =
    [Tapered(85, 110), Tapered(330, 320), Tapered(340, 335), Tapered(470, 570), Tapered(990, 1040)];

/// For each piece in the opening, a bonus by rank, and one by distance from the edge file.
const BY_RANK: [[i32; 8]; 6] = [
    [0, -4, -2, 4, 10, 22, 40, 0],
    [-22, -8, 2, 10, 20, 24, 6, -35],
    [-10, 4, 6, 6, 6, 8, -4, -16],
    [0, -8, -8, -6, 2, 8, 12, 10],
    [0, 4, 2, 0, -2, 0, -6, -4],
    [15, -10, -45, -70, -85, -95, -100, -100],
];
const BY_FILE: [[i32; 4]; 6] =
    [[-8, -2, 2, 10], [-22, -6, 4, 8], [-8, 3, 1, 2], [-6, -4, 3, 8], [-5, -2, 1, 2], [18, 32, 0, -18]];
/// For each piece in the endgame, a bonus for each step toward the centre.
const CENTRALITY: [i32; 6] = [0, 8, 4, 0, 6, 12];
const PAWN_ADVANCE: [i32; 8] = [0, -4, -4, 0, 8, 20, 32, 0];

pub(super) fn material(position: &Chess, side: Side) -> Tapered {
    Role::ALL.into_iter().zip(VALUES).map(|(role, value)| value * count(position.pieces(side, role))).sum()
}

pub(super) fn piece_squares(position: &Chess, side: Side) -> Tapered {
    let bonus = |square: Square| {
        let role = position.role_at(square)?;
        let (kind, rank, (file_in, rank_in)) = (role as usize - 1, advancement(side, square), from_edges(square));
        let late =
            if role == Role::Pawn { PAWN_ADVANCE[rank] } else { CENTRALITY[kind] * ((file_in + rank_in) as i32 - 3) };
        Some(Tapered(BY_RANK[kind][rank] + BY_FILE[kind][file_in], late))
    };
    position.by_side(side).into_iter().filter_map(bonus).sum()
}

/// A side's pieces other than pawns, in the customary points.
pub(super) fn non_pawns(position: &Chess, side: Side) -> i32 {
    let points = [(Role::Knight, 3), (Role::Bishop, 3), (Role::Rook, 5), (Role::Queen, 9)];
    points.into_iter().map(|(role, points)| points * count(position.pieces(side, role))).sum()
}

pub(super) fn winning_chances(position: &Chess, leader: Side) -> i32 {
    let (ours, theirs) = (non_pawns(position, leader), non_pawns(position, !leader));
    let only_two_knights = ours == 6 && position.pieces(leader, Role::Knight).more_than_one();
    let bishops = position.all(Role::Bishop);
    let opposite_bishops =
        (ours, theirs) == (3, 3) && count(bishops) == 2 && count(bishops & Bitboard::DARK_SQUARES) == 1;
    match position.pieces(leader, Role::Pawn).any() {
        false if ours <= 3 || only_two_knights => 0,
        false if ours - theirs <= 3 => 25,
        _ if opposite_bishops => 50,
        _ => 100,
    }
}
