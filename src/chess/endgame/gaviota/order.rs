//! The order of the entries in Gaviota's tables.
//!
//! With pawns, an index is made of their squares, the two kings' and the other men's. Without, the pair of kings
//! comes first. Among the other men, a group of like ones goes before any single one.

use std::collections::HashMap;

use shakmaty::{Bitboard, File, Role, Square};

use crate::chess::Chess;
use crate::chess::endgame::kings::{WITHOUT_PAWNS, turned};
use crate::chess::endgame::material::{Material, ROLES, places};
use crate::endgame::own::choice;
use crate::game::Side;

/// White's pawns and Black's.
type PawnSquares = [Bitboard; 2];

#[derive(Debug)]
pub(super) struct GaviotaIndex {
    material: Material,
    /// The number of each way that the pawns can stand. Of two that mirror each other, only one is here.
    pawns: HashMap<PawnSquares, usize>,
    /// The groups of other men, with their sizes.
    groups: Vec<(Side, Role, usize)>,
}

impl GaviotaIndex {
    pub fn new(material: Material) -> Self {
        let groups = places().map(|(side, role)| (side, ROLES[role], usize::from(material.0[side][role])));
        let (pawns, mut groups): (Vec<_>, Vec<_>) = groups.partition(|&(_, role, _)| role == Role::Pawn);
        groups.retain(|&(_, _, men)| men > 0);
        groups.sort_by_key(|&(_, _, men)| men == 1);
        Self { material, pawns: pawn_order([pawns[0].2, pawns[1].2]).into_iter().zip(0..).collect(), groups }
    }

    /// How many entries each side to move has.
    pub fn entries(&self) -> usize {
        let leading = if self.pawns.is_empty() { WITHOUT_PAWNS.pairs.len() } else { self.pawns.len() * 64 * 64 };
        self.groups.iter().fold(leading, |entries, &(_, _, men)| entries * choice::ways(men, 64))
    }

    /// Who is to move in the table's colours, and the index for that side.
    pub fn locate(&self, position: &Chess) -> Option<(Side, usize)> {
        let is_swapped = self.material.is_swapped_in(position);
        let men = |side: Side, role| {
            if is_swapped { position.pieces(!side, role).flip_vertical() } else { position.pieces(side, role) }
        };
        let king = |side, symmetry| turned(men(side, Role::King), symmetry).first();
        let (leading, symmetry) = if self.pawns.is_empty() {
            let turn = WITHOUT_PAWNS.turn([king(Side::Second, 0)?, king(Side::First, 0)?])?;
            (usize::from(turn.pair), turn.symmetry)
        } else {
            let number = |mirror| self.pawns.get(&Side::BOTH.map(|side| turned(men(side, Role::Pawn), mirror)));
            let (&pawns, mirror) = (0..2).find_map(|mirror| Some((number(mirror)?, mirror)))?;
            ((pawns * 64 + king(Side::First, mirror)? as usize) * 64 + king(Side::Second, mirror)? as usize, mirror)
        };
        let index = self.groups.iter().fold(leading, |index, &(side, role, count)| {
            let (ways, squares) = (choice::ways(count, 64), turned(men(side, role), symmetry).0);
            // Pairs alone are sorted by their lower square first.
            let number =
                if count == 2 { ways - 1 - choice::number(squares.reverse_bits()) } else { choice::number(squares) };
            index * ways + number
        });
        Some((if is_swapped { !position.mover } else { position.mover }, index))
    }
}

/// The ways that so many white and black pawns can stand, in the tables' order. Some have two on one square.
fn pawn_order(counts: [usize; 2]) -> Vec<PawnSquares> {
    let rising: Vec<Bitboard> = (!Bitboard::BACKRANKS).into_iter().map(Bitboard::from).collect();
    let falling: Vec<Bitboard> = rising.iter().rev().copied().collect();
    let (west, none) = (|squares: &Bitboard| squares.is_subset(Bitboard::WEST), Bitboard::EMPTY);
    let black: Vec<Bitboard> = rising.iter().copied().filter(west).collect();
    let white = black.iter().map(|pawn| pawn.flip_vertical());
    match counts {
        [1, 0] => white.map(|pawn| [pawn, none]).collect(),
        [0, 1] => black.iter().map(|&pawn| [none, pawn]).collect(),
        [1, 1] => white.flat_map(|pawn| rising.iter().map(move |&other| [pawn, other])).collect(),
        [2, 1] => black.iter().flat_map(|&other| pairs(&falling).map(move |(a, b)| [a | b, other])).collect(),
        [2, 0] => {
            let mut order = Vec::new();
            for pair in pairs(&falling).filter(|(first, _)| !west(first)).map(|(a, b)| [anchored(a | b), none]) {
                order.extend(Some(pair).filter(|pair| !order.contains(pair)));
            }
            order
        }
        [3, 0] => {
            let squares = [false, true].map(|is_west| falling.iter().filter(move |square| west(square) == is_west));
            let squares: Vec<Bitboard> = squares.into_iter().flatten().copied().collect();
            let after = |at: usize| pairs(&squares[at + 1..]).filter(|(second, _)| west(second));
            let triples =
                squares.iter().enumerate().flat_map(|(at, &a)| after(at).map(move |(b, c)| [a | b | c, none]));
            triples.collect()
        }
        _ => Vec::new(),
    }
}

/// Each square with each that follows it.
fn pairs(squares: &[Bitboard]) -> impl Iterator<Item = (Bitboard, Bitboard)> {
    squares.iter().enumerate().flat_map(|(at, &first)| squares[at + 1..].iter().map(move |&second| (first, second)))
}

/// Two white pawns, mirrored if need be so that the further advanced, or else the outer, is on the queen's side.
fn anchored(pawns: Bitboard) -> Bitboard {
    let anchor =
        pawns.into_iter().max_by_key(|pawn: &Square| (pawn.rank(), pawn.file().max(pawn.file().flip_horizontal())));
    if anchor.is_some_and(|anchor| anchor.file() > File::D) { pawns.flip_horizontal() } else { pawns }
}
