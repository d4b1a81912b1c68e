//! Numbering the positions of one material.
//!
//! An index is made of the side to move, the pair of kings, and then each group of like men. A pawn that can be taken
//! en passant is recorded on its own back rank. With both kings on the long diagonal, a position and its transpose
//! have an index each, and the lower is the one that is read.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, File, Rank, Role, Square, attacks};

use super::kings::{self, KingPairs, KingSymmetry, TRANSPOSE, turned};
use super::material::{MOST_MEN, Material, ROLES, places};
use crate::chess::Chess;
use crate::chess::board::color;
use crate::endgame::own::{Layout, choice};
use crate::game::Side;

const MOST_GROUPS: usize = MOST_MEN - 2;

/// The men of one side and kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group {
    pub side: Side,
    pub role: Role,
    men: usize,
    first_square: usize,
    /// In how many ways they can stand.
    ways: usize,
    /// How far apart in the table two successive ways lie.
    stride: usize,
}

impl Group {
    /// What their squares add to an index.
    #[inline]
    pub fn term(&self, squares: Bitboard) -> usize {
        let squares = squares.0 >> self.first_square;
        self.stride * if self.men == 1 { squares.trailing_zeros() as usize } else { choice::number(squares) }
    }
}

/// Where the men stand, with the table's first army as White.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placement {
    pub mover: Side,
    pub kings: [Square; 2],
    pub groups: [Bitboard; MOST_GROUPS],
}

impl Placement {
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.groups.iter().fold(Bitboard::from(self.kings[0]).with(self.kings[1]), |all, &group| all | group)
    }

    /// The same position with the colours exchanged. The armies must be equal, so each group lies next to its like.
    pub fn swapped(&self) -> Self {
        let [white, black] = self.kings.map(Square::flip_vertical);
        let groups = std::array::from_fn(|at| self.groups[(at ^ 1) % MOST_GROUPS].flip_vertical());
        Self { mover: !self.mover, kings: [black, white], groups }
    }
}

/// Moves a pawn between its fourth rank and its first.
pub(super) fn en_passant_mark(side: Side, file: File) -> Bitboard {
    [Rank::First, Rank::Fourth].into_iter().map(|rank| square_for(side, file, rank)).collect()
}

/// A square, with its rank counted from a side's own end.
pub(super) fn square_for(side: Side, file: File, rank: Rank) -> Square {
    Square::from_coords(file, color(side).relative_rank(rank))
}

/// The numbering for one material.
#[derive(Debug)]
pub struct ChessLayout {
    material: Material,
    /// Any pawns come first, White's before Black's.
    pub(super) groups: ArrayVec<Group, MOST_GROUPS>,
    pub(super) kings: &'static KingPairs,
    /// How many entries each pair of kings has, for one side to move.
    pub(super) pair_stride: usize,
    /// With equal armies, only White to move is numbered.
    pub(super) is_even: bool,
    pub(super) has_en_passant: bool,
}

impl ChessLayout {
    pub(super) fn new(material: Material) -> Self {
        let has_en_passant = Side::BOTH.into_iter().all(|side| material.has_pawns(side));
        let group = |(side, role): (Side, usize)| {
            let (men, role) = (usize::from(material.0[side][role]), ROLES[role]);
            let (first_square, squares) = match role {
                Role::Pawn if has_en_passant => (side.pick(0, 8), 56),
                Role::Pawn => (8, 48),
                _ => (0, 64),
            };
            (men > 0).then(|| Group { side, role, men, first_square, ways: choice::ways(men, squares), stride: 0 })
        };
        let mut groups: ArrayVec<Group, MOST_GROUPS> = places().filter_map(group).collect();
        // Tables pack best when neighbouring entries differ in the man whose place matters least.
        groups.sort_by_key(|group| group.role);
        let pair_stride = groups.iter_mut().rev().fold(1, |stride, group| {
            group.stride = stride;
            stride * group.ways
        });
        let kings = if groups[0].role == Role::Pawn { &kings::WITH_PAWNS } else { &kings::WITHOUT_PAWNS };
        Self { material, groups, kings, pair_stride, is_even: material.0[0] == material.0[1], has_en_passant }
    }

    #[inline]
    fn placement_of(&self, position: &Chess) -> Placement {
        let is_swapped =
            if self.is_even { position.mover == Side::Second } else { self.material.is_swapped_in(position) };
        let owner = |side: Side| if is_swapped { !side } else { side };
        let mut groups = [Bitboard::EMPTY; MOST_GROUPS];
        for (squares, group) in groups.iter_mut().zip(&self.groups) {
            *squares = position.pieces(owner(group.side), group.role);
            if let Some(passed) = position.en_passant
                && group.role == Role::Pawn
                && owner(group.side) != position.mover
            {
                *squares ^= en_passant_mark(!position.mover, passed.file());
            }
            *squares = if is_swapped { squares.flip_vertical() } else { *squares };
        }
        let kings = Side::BOTH.map(|side| position.king(owner(side)));
        let kings = if is_swapped { kings.map(Square::flip_vertical) } else { kings };
        Placement { mover: owner(position.mover), kings, groups }
    }

    #[inline(always)]
    pub(super) fn placement_at(&self, mut index: usize) -> Placement {
        let mut groups = [Bitboard::EMPTY; MOST_GROUPS];
        for (squares, group) in groups.iter_mut().zip(&self.groups).rev() {
            *squares = Bitboard(choice::squares(group.men, index % group.ways) << group.first_square);
            index /= group.ways;
        }
        let (mover, pair) =
            index.checked_sub(self.kings.pairs.len()).map_or((Side::First, index), |pair| (Side::Second, pair));
        Placement { mover, kings: self.kings.pairs[pair], groups }
    }

    /// The index of a placement, once it is turned.
    #[inline]
    pub(super) fn number(&self, placement: &Placement, turn: KingSymmetry) -> usize {
        let pair = placement.mover as usize * self.kings.pairs.len() + usize::from(turn.pair);
        let terms = self.groups.iter().zip(placement.groups).map(|(group, at)| group.term(turned(at, turn.symmetry)));
        pair * self.pair_stride + terms.sum::<usize>()
    }

    /// The position of a placement that has no mark, if it is legal.
    #[inline(always)]
    pub(super) fn board(&self, placement: &Placement, passed: Option<Square>) -> Option<Chess> {
        let (waiting, occupied) = (!placement.mover, placement.occupied());
        let mut taken = Bitboard::from(placement.kings[0]).with(placement.kings[1]);
        for (group, squares) in self.groups.iter().zip(placement.groups) {
            let checking = || attacks::attacks(placement.kings[waiting], group.role.of(color(waiting)), occupied);
            if squares.intersects(taken) || (group.side != waiting && squares.intersects(checking())) {
                return None;
            }
            taken |= squares;
        }
        let kings = Side::BOTH.map(|side| (side, Role::King, placement.kings[side].into()));
        let others = self.groups.iter().zip(placement.groups).map(|(group, squares)| (group.side, group.role, squares));
        Some(Chess::from_men(kings.into_iter().chain(others), placement.mover, passed))
    }

    /// The position of a placement that has a mark, if it is legal and the pawn can be taken.
    fn marked_board(&self, mut placement: Placement) -> Option<Chess> {
        let side = !placement.mover;
        let marks = placement.groups.map(|squares| squares & Bitboard::BACKRANKS);
        let file = marks[side as usize].single_square().filter(|_| marks[!side as usize].is_empty())?.file();
        let [start, passed, end] = [Rank::Second, Rank::Third, Rank::Fourth].map(|rank| square_for(side, file, rank));
        if placement.occupied().intersects(Bitboard::from(start).with(passed).with(end)) {
            return None;
        }
        placement.groups[side as usize] ^= en_passant_mark(side, file);
        self.board(&placement, Some(passed)).filter(|position| position.en_passant.is_some())
    }
}

impl Layout<Chess> for ChessLayout {
    fn entries(&self) -> u64 {
        self.pair_stride as u64 * self.kings.pairs.len() as u64 * if self.is_even { 1 } else { 2 }
    }

    #[inline]
    fn index(&self, position: &Chess) -> Option<usize> {
        let placement = self.placement_of(position);
        let turn = self.kings.turn(placement.kings).filter(|_| position.castling.is_empty())?;
        let index = self.number(&placement, turn);
        let twin = || self.number(&placement, KingSymmetry { symmetry: turn.symmetry ^ TRANSPOSE, ..turn });
        Some(if turn.is_diagonal { index.min(twin()) } else { index })
    }

    #[inline(always)]
    fn position(&self, index: usize) -> Option<Chess> {
        let placement = self.placement_at(index);
        if self.has_en_passant && (placement.groups[0] | placement.groups[1]).intersects(Bitboard::BACKRANKS) {
            return self.marked_board(placement);
        }
        self.board(&placement, None)
    }

    #[inline]
    fn predecessors(&self, index: usize, visit: impl FnMut(usize)) {
        self.unmove(self.placement_at(index), visit);
    }
}
