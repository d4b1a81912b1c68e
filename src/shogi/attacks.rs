//! Where pieces attack.

use super::{Bitboard, Role, Square};
use crate::game::Side;

/// A step in files and ranks, as sente makes it.
type Offset = (i32, i32);

const KING: &[Offset] = &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
const GOLD: &[Offset] = &[(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (0, 1)];
const SILVER: &[Offset] = &[(-1, -1), (0, -1), (1, -1), (-1, 1), (1, 1)];
/// What each gait does besides sliding.
const STEPS: [&[Offset]; Role::GAITS] =
    [&[(0, -1)], &[], &[(-1, -2), (1, -2)], SILVER, &[], &[], GOLD, KING, KING, KING];

const FILE: usize = 0;
const RANK: usize = 1;
const DIAGONAL: usize = 2;
const ANTIDIAGONAL: usize = 3;
const UNALIGNED: usize = 4;
const AXES: [&[Offset]; 5] = [&[(0, 1), (0, -1)], &[(1, 0), (-1, 0)], &[(1, 1), (-1, -1)], &[(1, -1), (-1, 1)], &[]];

type BySquare<T> = [T; Square::COUNT];

static STEPPING: [[BySquare<Bitboard>; Role::GAITS]; 2] = [rays(STEPS, 1, 1), rays(STEPS, -1, 1)];
/// The line through a square along each axis, without the square itself.
static LINES: [BySquare<Bitboard>; 5] = rays(AXES, 1, 8);
static AXIS_BETWEEN: BySquare<BySquare<u8>> = axes_between();

/// For each list of steps and each square, the squares up to `reach` steps away. `facing` is -1 for gote.
const fn rays<const N: usize>(lists: [&[Offset]; N], facing: i32, reach: i32) -> [BySquare<Bitboard>; N] {
    let mut tables = [[Bitboard::EMPTY; Square::COUNT]; N];
    let mut entry = 0;
    while entry < N * Square::COUNT {
        let (list, from) = (entry / Square::COUNT, Square((entry % Square::COUNT) as u8));
        let mut n = 0;
        while n < lists[list].len() as i32 * reach {
            let ((file, rank), times) = (lists[list][(n / reach) as usize], facing * (n % reach + 1));
            if let Some(to) = Square::at(from.file() + file * times, from.rank() + rank * times) {
                tables[list][from.index()].0 |= Bitboard::of(to).0;
            }
            n += 1;
        }
        entry += 1;
    }
    tables
}

const fn axes_between() -> BySquare<BySquare<u8>> {
    let mut axes = [[0; Square::COUNT]; Square::COUNT];
    let mut entry = 0;
    while entry < Square::COUNT * Square::COUNT {
        let (from, to) = (entry / Square::COUNT, entry % Square::COUNT);
        let mut axis = 0;
        while axis < UNALIGNED && !LINES[axis][from].contains(Square(to as u8)) {
            axis += 1;
        }
        axes[from][to] = axis as u8;
        entry += 1;
    }
    axes
}

/// The squares that a piece attacks.
#[inline(always)]
pub fn of(side: Side, role: Role, from: Square, occupied: Bitboard) -> Bitboard {
    match role {
        Role::Lance => lance(side, from, occupied),
        Role::Bishop => bishop(from, occupied),
        Role::Rook => rook(from, occupied),
        Role::Horse => bishop(from, occupied) | steps(side, role, from),
        Role::Dragon => rook(from, occupied) | steps(side, role, from),
        _ => steps(side, role, from),
    }
}

/// The squares that a piece attacks without sliding.
#[inline(always)]
pub fn steps(side: Side, role: Role, from: Square) -> Bitboard {
    STEPPING[side][role.gait() as usize][from.index()]
}

#[inline(always)]
pub fn lance(side: Side, from: Square, occupied: Bitboard) -> Bitboard {
    along_file(from, occupied) & ahead(side, from)
}

#[inline(always)]
pub fn bishop(from: Square, occupied: Bitboard) -> Bitboard {
    across_files(DIAGONAL, from, occupied) | across_files(ANTIDIAGONAL, from, occupied)
}

#[inline(always)]
pub fn rook(from: Square, occupied: Bitboard) -> Bitboard {
    along_file(from, occupied) | across_files(RANK, from, occupied)
}

/// What a lance, a bishop and a rook attack on an empty board.
#[inline(always)]
pub fn unblocked(side: Side, from: Square) -> [Bitboard; 3] {
    let line = |axis: usize| LINES[axis][from.index()];
    [line(FILE) & ahead(side, from), line(DIAGONAL) | line(ANTIDIAGONAL), line(FILE) | line(RANK)]
}

/// The whole line through both squares, without the first; empty if they are not aligned.
#[inline(always)]
pub fn line(from: Square, to: Square) -> Bitboard {
    LINES[usize::from(AXIS_BETWEEN[from.index()][to.index()])][from.index()]
}

/// The squares strictly between two aligned ones.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    line(from, to) & Bitboard((Bitboard::of(from).0 - 1) ^ (Bitboard::of(to).0 - 1)) & !Bitboard::of(to)
}

/// Within a square's file, the squares ahead of it.
#[inline(always)]
fn ahead(side: Side, from: Square) -> Bitboard {
    let below = Bitboard::of(from).0 - 1;
    Bitboard(side.pick(below, !below))
}

/// Subtracting the slider borrows up to the first blocker. Each square of such a line lies in a byte of its own, so
/// swapping the bytes reverses the line and the same trick looks the other way.
#[inline(always)]
fn across_files(axis: usize, from: Square, occupied: Bitboard) -> Bitboard {
    let (line, slider) = (LINES[axis][from.index()].0, Bitboard::of(from).0);
    let blockers = occupied.0 & line;
    let downward = blockers.swap_bytes().wrapping_sub(slider.swap_bytes()).swap_bytes();
    Bitboard((blockers.wrapping_sub(slider) ^ downward) & line)
}

/// A file is nine bits in a row, so its reach comes from bit scans.
#[inline(always)]
fn along_file(from: Square, occupied: Bitboard) -> Bitboard {
    let (base, slider) = (9 * from.file(), 1_u32 << from.rank());
    let blockers = (occupied.0 >> base) as u32;
    let (below, above) = (blockers & (slider - 1) | 1, blockers & !(2 * slider - 1) | 0x100);
    let span = (2 << above.trailing_zeros()) - (1 << below.ilog2());
    Bitboard(u128::from(span ^ slider) << base)
}
