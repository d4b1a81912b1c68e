//! Numbering the positions of one material, and stepping back from them.
//!
//! An index is made of the side to move, the pair of kings, and then each group of like men. The board is first
//! turned so that the kings stand in one of 462 ways, or with pawns 1,806. A pawn that can be taken en passant is
//! recorded on its own back rank.

use arrayvec::ArrayVec;
use shakmaty::{Bitboard, File, Rank, Role, Setup, Square, attacks};

use super::material::{MOST_MEN, Material, ROLES, places};
use crate::chess::board::color;
use crate::chess::{Chess, Move, Special};
use crate::endgame::own::{Layout, Retrograde};
use crate::game::Side;

const MOST_GROUPS: usize = MOST_MEN - 2;
/// A symmetry is a sum of these, applied in this order.
const MIRROR: u8 = 1;
const FLIP: u8 = 2;
const TRANSPOSE: u8 = 4;

/// In how many ways `k` of `n` squares can be chosen, as `[k][n]`.
static CHOICES: [[usize; 65]; MOST_GROUPS + 1] = {
    let mut choices = [[0; 65]; MOST_GROUPS + 1];
    choices[0] = [1; 65];
    let mut entry = 0;
    while entry < MOST_GROUPS * 64 {
        let (k, n) = (entry / 64 + 1, entry % 64 + 1);
        choices[k][n] = choices[k][n - 1] + choices[k - 1][n - 1];
        entry += 1;
    }
    choices
};

#[inline]
fn turned(mut squares: Bitboard, symmetry: u8) -> Bitboard {
    if symmetry & MIRROR != 0 {
        squares = squares.flip_horizontal();
    }
    if symmetry & FLIP != 0 {
        squares = squares.flip_vertical();
    }
    if symmetry & TRANSPOSE != 0 { squares.flip_diagonal() } else { squares }
}

/// The men of one side and kind.
#[derive(Clone, Copy, Debug)]
struct Group {
    side: Side,
    role: Role,
    men: usize,
    first_square: usize,
    /// In how many ways they can stand.
    ways: usize,
}

impl Group {
    #[inline]
    fn number(&self, squares: Bitboard) -> usize {
        squares.into_iter().zip(&CHOICES[1..]).map(|(square, ways)| ways[square as usize - self.first_square]).sum()
    }

    #[inline]
    fn squares(&self, mut number: usize) -> Bitboard {
        let mut squares = 0;
        for ways in CHOICES[2..=self.men].iter().rev() {
            let square = ways.partition_point(|&ways| ways <= number) - 1;
            number -= ways[square];
            squares |= 1 << square;
        }
        Bitboard((squares | 1 << number) << self.first_square)
    }
}

/// Where the men stand, with the table's first army as White.
#[derive(Clone, Copy, Debug)]
struct Placement {
    mover: Side,
    kings: [Square; 2],
    groups: [Bitboard; MOST_GROUPS],
}

/// The number of a pair of kings, and the symmetry that brings them there.
#[derive(Clone, Copy, Debug)]
struct Turn {
    pair: u16,
    symmetry: u8,
    /// Whether both then stand on the long diagonal, so that transposing the board leaves them in place.
    is_diagonal: bool,
}

/// The numbering for one material.
#[derive(Debug)]
pub struct ChessLayout {
    groups: ArrayVec<Group, MOST_GROUPS>,
    pairs: Vec<[Square; 2]>,
    /// For each pair of squares; none where kings would touch.
    turns: Vec<Option<Turn>>,
    /// With equal armies, only White to move is numbered.
    is_even: bool,
    has_en_passant: bool,
}

impl ChessLayout {
    fn new(material: Material) -> Self {
        let has_en_passant = Side::BOTH.into_iter().all(|side| material.has_pawns(side));
        let group = |(side, role): (Side, usize)| {
            let (men, role) = (usize::from(material.0[side][role]), ROLES[role]);
            let (first_square, squares) = match role {
                Role::Pawn if has_en_passant => (side.pick(0, 8), 56),
                Role::Pawn => (8, 48),
                _ => (0, 64),
            };
            (men > 0).then(|| Group { side, role, men, first_square, ways: CHOICES[men][squares] })
        };
        let mut groups: ArrayVec<Group, MOST_GROUPS> = places().filter_map(group).collect();
        // Tables pack best when neighbouring entries differ in the man whose place matters least.
        groups.sort_by_key(|group| group.role);
        let (pairs, turns) = king_pairs(if groups.iter().any(|group| group.role == Role::Pawn) { 2 } else { 8 });
        Self { groups, pairs, turns, is_even: material.0[0] == material.0[1], has_en_passant }
    }

    #[inline]
    fn placement(&self, position: &Chess) -> Placement {
        let fits = |group: &Group| position.pieces(group.side, group.role).count() == group.men;
        let is_swapped = !self.groups.iter().all(fits);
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

    /// The same position with the colours exchanged. The armies must be equal, so each group lies next to its like.
    fn swapped(placement: &Placement) -> Placement {
        let [white, black] = placement.kings.map(Square::flip_vertical);
        let groups = std::array::from_fn(|at| placement.groups[(at ^ 1) % MOST_GROUPS].flip_vertical());
        Placement { mover: !placement.mover, kings: [black, white], groups }
    }

    #[inline]
    fn number(&self, placement: &Placement) -> Option<usize> {
        let placement =
            if self.is_even && placement.mover == Side::Second { &Self::swapped(placement) } else { placement };
        let turn = self.turns[placement.kings[0] as usize * 64 + placement.kings[1] as usize]?;
        let number = |symmetry| {
            let first = placement.mover as usize * self.pairs.len() + usize::from(turn.pair);
            let groups = self.groups.iter().zip(placement.groups);
            groups.fold(first, |index, (group, squares)| index * group.ways + group.number(turned(squares, symmetry)))
        };
        let index = number(turn.symmetry);
        Some(if turn.is_diagonal { index.min(number(turn.symmetry ^ TRANSPOSE)) } else { index })
    }

    /// Visits a placement's index, and those it has if its last move was a double step.
    #[inline]
    fn visit_with_rights(&self, placement: &Placement, visit: &mut impl FnMut(usize)) {
        self.number(placement).into_iter().for_each(&mut *visit);
        if !self.has_en_passant {
            return;
        }
        // Pawns are the first two groups.
        let side = !placement.mover;
        for pawn in placement.groups[side as usize] & color(side).relative_rank(Rank::Fourth) {
            let mut marked = *placement;
            marked.groups[side as usize] ^= en_passant_mark(side, pawn.file());
            self.number(&marked).into_iter().for_each(&mut *visit);
        }
    }

    /// From where a pawn may have come to `to` in a position without en passant.
    fn pawn_origins(&self, position: &Chess, to: Square) -> Bitboard {
        let side = !position.mover;
        let back = |square: Square| square.offset(side.pick(-8, 8)).filter(|&from| position.role_at(from).is_none());
        let Some(passed) = back(to).filter(|&from| !Bitboard::BACKRANKS.contains(from)) else { return Bitboard::EMPTY };
        let may_have_leapt = to.rank() == color(side).relative_rank(Rank::Fourth)
            && !(self.has_en_passant && position.en_passant_captures(passed, Bitboard::FULL).next().is_some());
        back(passed).filter(|_| may_have_leapt).into_iter().chain([passed]).collect()
    }
}

/// Moves a pawn between its fourth rank and its first.
fn en_passant_mark(side: Side, file: File) -> Bitboard {
    [Rank::First, Rank::Fourth]
        .into_iter()
        .map(|rank| Square::from_coords(file, color(side).relative_rank(rank)))
        .collect()
}

fn king_pairs(symmetries: u8) -> (Vec<[Square; 2]>, Vec<Option<Turn>>) {
    let (mut pairs, mut turns) = (Vec::new(), Vec::new());
    for kings in Square::ALL.into_iter().flat_map(|white| Square::ALL.map(|black| [white, black])) {
        let image = |symmetry| kings.map(|king| turned(king.into(), symmetry).first().unwrap_or(king));
        let symmetry = (0..symmetries).min_by_key(|&symmetry| image(symmetry)).unwrap_or(0);
        let (least, are_apart) = (image(symmetry), kings[0].distance(kings[1]) > 1);
        if are_apart && least == kings {
            pairs.push(kings);
        }
        let is_diagonal = symmetries > TRANSPOSE && image(symmetry ^ TRANSPOSE) == least;
        turns.push(pairs.binary_search(&least).ok().map(|pair| Turn { pair: pair as u16, symmetry, is_diagonal }));
    }
    (pairs, turns)
}

impl Layout<Chess> for ChessLayout {
    fn entries(&self) -> u64 {
        let movers = if self.is_even { 1 } else { 2 };
        self.groups.iter().map(|group| group.ways as u64).product::<u64>() * self.pairs.len() as u64 * movers
    }

    #[inline]
    fn index(&self, position: &Chess) -> Option<usize> {
        self.number(&self.placement(position)).filter(|_| position.castling.is_empty())
    }

    fn position(&self, index: usize) -> Option<Chess> {
        let (mut setup, mut rest) = (Setup::empty(), index);
        let mut put = |square, piece| {
            let is_free = !setup.board.occupied().contains(square);
            is_free.then(|| setup.board.set_piece_at(square, piece))
        };
        let mut leap = None;
        for group in self.groups.iter().rev() {
            for mut square in group.squares(rest % group.ways) {
                if group.role == Role::Pawn && Bitboard::BACKRANKS.contains(square) {
                    square = Square::from_coords(square.file(), color(group.side).relative_rank(Rank::Fourth));
                    leap = Some((group.side, square));
                }
                put(square, group.role.of(color(group.side)))?;
            }
            rest /= group.ways;
        }
        let (mover, kings) = (Side::BOTH[rest / self.pairs.len()], self.pairs[rest % self.pairs.len()]);
        Side::BOTH.into_iter().try_for_each(|side| put(kings[side], Role::King.of(color(side))))?;
        setup.turn = color(mover);
        if let Some((side, pawn)) = leap {
            let behind =
                |ranks| pawn.offset(side.pick(-8, 8) * ranks).filter(|&at| !setup.board.occupied().contains(at));
            setup.ep_square = Some(behind(2).and(behind(1)).filter(|_| side != mover)?);
        }
        let position = Chess::from_setup(&setup);
        position.attackers(kings[!mover], mover, position.occupied()).is_empty().then_some(position)
    }

    #[inline]
    fn predecessors(&self, position: &Chess, mut visit: impl FnMut(usize)) {
        let (side, occupied) = (!position.mover, position.occupied());
        let now = Placement { mover: side, ..self.placement(position) };
        if let Some(passed) = position.en_passant {
            let mut before = now;
            let ranks = [Rank::First, Rank::Second].map(|rank| color(side).relative_rank(rank));
            ranks
                .into_iter()
                .for_each(|rank| before.groups[side as usize].toggle(Square::from_coords(passed.file(), rank)));
            return self.visit_with_rights(&before, &mut visit);
        }
        for from in attacks::king_attacks(now.kings[side]) & !occupied {
            let mut before = now;
            before.kings[side] = from;
            self.visit_with_rights(&before, &mut visit);
        }
        for (at, group) in self.groups.iter().enumerate().filter(|(_, group)| group.side == side) {
            for to in now.groups[at] {
                let origins = match group.role {
                    Role::Pawn => self.pawn_origins(position, to),
                    role => attacks::attacks(to, role.of(color(side)), occupied) & !occupied,
                };
                for from in origins {
                    let mut before = now;
                    before.groups[at] ^= Bitboard::from(from).with(to);
                    self.visit_with_rights(&before, &mut visit);
                }
            }
        }
    }
}

impl Retrograde for Chess {
    type Material = Material;
    type Layout = ChessLayout;

    const MOST_MEN: usize = MOST_MEN;

    fn material(&self) -> Option<Material> {
        Some(Material::of(self)).filter(|material| material.men() > 2)
    }

    fn men_of(material: Material) -> usize {
        material.men()
    }

    fn materials(men: usize) -> Vec<Material> {
        Material::up_to(men)
    }

    fn successors(material: Material) -> Vec<Material> {
        material.successors()
    }

    fn layout(material: Material) -> ChessLayout {
        ChessLayout::new(material)
    }

    #[inline]
    fn converts(&self, mv: Move) -> bool {
        self.role_at(mv.to()).is_some() || mv.special() != Special::None
    }
}
