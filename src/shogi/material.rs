//! What pieces are worth, and where they like to stand.

use super::{Role, Shogi, Square};
use crate::eval::Tapered;
use crate::game::Side;

/// By [`Role`].
const ON_BOARD: [i32; Role::COUNT] = [100, 260, 300, 430, 650, 750, 500, 0, 920, 1080, 520, 490, 490, 490];
/// A piece in hand can go almost anywhere, which is worth a little more.
const IN_HAND: [i32; Role::IN_HAND.len()] = [110, 290, 330, 480, 720, 840, 560];
/// Pawns in hand beyond this many count half.
const USEFUL_PAWNS: i32 = 4;

/// For each gait, a bonus by rank, from the owner's furthest to its own.
const BY_RANK: [[i32; 9]; Role::GAITS] = [
    [0, 10, 25, 22, 12, 6, 0, -8, -12],
    [0, -20, -10, -10, -12, -12, -8, -4, 6],
    [0, 0, 10, 15, 12, 5, 12, -10, 0],
    [-30, -5, 15, 20, 20, 16, 14, 4, -16],
    [-10, 0, 5, 5, 5, 10, 8, 0, -5],
    [25, 35, 30, 0, -5, 6, -8, 6, 6],
    [-50, -15, 10, 5, -5, -5, 4, 12, 2],
    [120, 120, 80, -60, -130, -110, -50, 0, 0],
    [-30, -10, 0, 10, 20, 20, 25, 25, 10],
    [20, 35, 25, 5, 0, 0, 0, -5, -10],
];
/// For each gait, a bonus by distance from the centre file.
const BY_FILE: [[i32; 5]; Role::GAITS] = [
    [2, 2, 3, 2, 0],
    [0; 5],
    [10, 8, 8, 0, -25],
    [6, 6, 4, -4, -35],
    [5, 5, 4, 0, -15],
    [0, 2, 2, 4, -15],
    [4, 6, 4, -12, -45],
    [-70, -35, 10, 40, 15],
    [15, 12, 6, -5, -25],
    [5, 5, 2, 0, -10],
];

/// The worth of a piece on the board.
#[inline]
pub(super) fn value(role: Role) -> i32 {
    ON_BOARD[role as usize]
}

/// What changes hands when a piece is captured: one side loses it, and the other holds it.
#[inline]
pub(super) fn capture_value(role: Role) -> i32 {
    value(role) + value(role.unpromoted())
}

pub(super) fn material(position: &Shogi, side: Side) -> Tapered {
    let board: i32 = position.by_side(side).into_iter().filter_map(|square| position.role_at(square)).map(value).sum();
    let hand: i32 = IN_HAND.iter().zip(position.hands[side]).map(|(worth, count)| worth * i32::from(count)).sum();
    let spare_pawns = (i32::from(position.in_hand(side, Role::Pawn)) - USEFUL_PAWNS).max(0);
    Tapered::flat(board + hand - spare_pawns * IN_HAND[Role::Pawn as usize] / 2)
}

pub(super) fn piece_squares(position: &Shogi, side: Side) -> Tapered {
    let bonus = |square: Square| {
        let (gait, seen) = (position.role_at(square)?.gait() as usize, square.seen_by(side));
        Some(BY_RANK[gait][seen.rank() as usize] + BY_FILE[gait][seen.file().abs_diff(4) as usize])
    };
    let total: i32 = position.by_side(side).into_iter().filter_map(bonus).sum();
    Tapered(total, total / 2)
}
