//! Numbering the positions of one material, and stepping back from them.
//!
//! An index is made of the side to move, and then the squares of White's men, Black's men, White's kings and Black's
//! kings. The board has no symmetry but the half turn that exchanges the colours.

use super::material::{Army, Material};
use crate::draughts::{Bitboard, Direction, Draughts, Role, Square};
use crate::endgame::own::{Layout, choice};
use crate::game::{Game, Side};

const GROUPS: [(Side, Role); 4] =
    [(Side::First, Role::Man), (Side::Second, Role::Man), (Side::First, Role::King), (Side::Second, Role::King)];
const ROW: usize = 5;
/// Two rows lie side by side in a bitboard, and then a bit is left out.
const TWO_ROWS: u64 = (1 << (2 * ROW)) - 1;

/// The squares as fifty bits with no gap.
#[inline]
fn closed_up(squares: Bitboard) -> u64 {
    (0..ROW).fold(0, |bits, pair| bits | squares.0 >> pair & TWO_ROWS << (2 * ROW * pair))
}

#[inline]
fn spread_out(bits: u64) -> Bitboard {
    Bitboard((0..ROW).fold(0, |squares, pair| squares | (bits & TWO_ROWS << (2 * ROW * pair)) << pair))
}

/// The pieces of one side and kind.
#[derive(Clone, Copy, Debug)]
struct Group {
    pieces: usize,
    /// How many squares come before the first that they can stand on.
    skipped: usize,
    /// In how many ways they can stand.
    ways: usize,
    /// How far apart in the table two successive ways lie.
    stride: usize,
}

impl Group {
    /// What their squares add to an index.
    #[inline]
    fn term(&self, squares: Bitboard) -> usize {
        self.stride * choice::number(closed_up(squares) >> self.skipped)
    }
}

/// Where each of [`GROUPS`] stands, with the table's first army as White.
#[derive(Clone, Copy, Debug)]
struct Placement {
    mover: Side,
    groups: [Bitboard; 4],
}

impl Placement {
    /// The same position with the colours exchanged.
    #[inline]
    fn swapped(self) -> Self {
        Self { mover: !self.mover, groups: std::array::from_fn(|at| self.groups[at ^ 1].seen_by(Side::Second)) }
    }
}

/// The numbering for one material.
#[derive(Debug)]
pub struct DraughtsLayout {
    material: Material,
    groups: [Group; 4],
    /// How many entries each side to move has.
    side_stride: usize,
}

impl DraughtsLayout {
    pub(super) fn new(material: Material) -> Self {
        let mut groups = GROUPS.map(|(side, role)| {
            let (pieces, barred) = (material.0[side].count(role), if role == Role::Man { ROW } else { 0 });
            Group {
                pieces,
                skipped: side.pick(barred, 0),
                ways: choice::ways(pieces, Square::COUNT - barred),
                stride: 0,
            }
        });
        let side_stride = groups.iter_mut().rev().fold(1, |stride, group| {
            group.stride = stride;
            stride * group.ways
        });
        Self { material, groups, side_stride }
    }

    /// With equal armies, only White to move is numbered.
    fn is_even(&self) -> bool {
        self.material.0[0] == self.material.0[1]
    }

    #[inline]
    fn number(&self, placement: &Placement) -> usize {
        let terms = self.groups.iter().zip(placement.groups).map(|(group, squares)| group.term(squares));
        placement.mover as usize * self.side_stride + terms.sum::<usize>()
    }

    #[inline]
    fn placement_at(&self, mut index: usize) -> Placement {
        let mut groups = [Bitboard::EMPTY; 4];
        for (squares, group) in groups.iter_mut().zip(&self.groups).rev().filter(|(_, group)| group.pieces > 0) {
            *squares = spread_out(choice::squares(group.pieces, index % group.ways) << group.skipped);
            index /= group.ways;
        }
        Placement { mover: Side::BOTH[index], groups }
    }
}

impl Layout<Draughts> for DraughtsLayout {
    fn entries(&self) -> u64 {
        self.side_stride as u64 * if self.is_even() { 1 } else { 2 }
    }

    #[inline]
    fn index(&self, position: &Draughts) -> Option<usize> {
        let placement =
            Placement { mover: position.mover(), groups: GROUPS.map(|(side, role)| position.pieces(side, role)) };
        let is_swapped = if self.is_even() {
            placement.mover == Side::Second
        } else {
            Army::of(position, Side::First) != self.material.0[0]
        };
        Some(self.number(&if is_swapped { placement.swapped() } else { placement }))
    }

    #[inline]
    fn position(&self, index: usize) -> Option<Draughts> {
        let Placement { mover, groups: [white_men, black_men, white_kings, black_kings] } = self.placement_at(index);
        let (armies, kings) = ([white_men | white_kings, black_men | black_kings], white_kings | black_kings);
        let shared = armies[0] & armies[1] | kings & (white_men | black_men);
        shared.is_empty().then(|| Draughts::arranged(armies, kings, mover))
    }

    /// A position in which the mover had to capture is visited too, but it has no move within the table.
    #[inline]
    fn predecessors(&self, index: usize, mut visit: impl FnMut(usize)) {
        let after = self.placement_at(index);
        let now = Placement { mover: !after.mover, ..after };
        let now = if self.is_even() { now.swapped() } else { now };
        let (index, empty) =
            (self.number(&now), now.groups.iter().fold(Bitboard::BOARD, |rest, &squares| rest ^ squares));
        for at in [now.mover as usize, now.mover as usize + 2] {
            let (group, squares) = (&self.groups[at], now.groups[at]);
            let rest = index - group.term(squares);
            for to in squares.into_iter().map(Bitboard::of) {
                let origins = match GROUPS[at].1 {
                    Role::Man => Direction::forward(!now.mover)
                        .iter()
                        .fold(Bitboard::EMPTY, |all, &way| all | to.step(way, empty)),
                    Role::King => Direction::ALL.iter().fold(Bitboard::EMPTY, |all, &way| all | to.slide(way, empty)),
                };
                origins.into_iter().for_each(|from| visit(rest + group.term(squares ^ to ^ Bitboard::of(from))));
            }
        }
    }
}
