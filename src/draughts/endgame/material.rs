//! Which pieces a table is for.

use std::fmt;
use std::str::FromStr;

use crate::draughts::{Draughts, Role};
use crate::game::Side;

/// No table has more pieces.
pub(super) const MOST_PIECES: usize = 7;

/// One side's pieces. The larger army is the greater, and then the one with more kings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Army {
    pieces: u8,
    kings: u8,
}

impl Army {
    #[inline]
    pub fn of(position: &Draughts, side: Side) -> Self {
        Self { pieces: position.by_side(side).len() as u8, kings: position.pieces(side, Role::King).len() as u8 }
    }

    pub fn count(self, role: Role) -> usize {
        usize::from(if role == Role::King { self.kings } else { self.pieces - self.kings })
    }

    fn all(most: usize) -> impl Iterator<Item = Self> {
        (1..=most as u8).flat_map(|pieces| (0..=pieces).map(move |kings| Self { pieces, kings }))
    }

    /// What it becomes by a promotion, or by losing a piece that is not its last.
    fn successors(self) -> impl Iterator<Item = Self> {
        let has_all_from = move |next: &Self| match self.pieces - next.pieces {
            0 => next.kings == self.kings + 1,
            1 => next.kings == self.kings || next.kings + 1 == self.kings,
            _ => false,
        };
        Self::all(self.pieces.into()).filter(has_all_from)
    }
}

/// The pieces of both sides, the greater army first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material(pub(super) [Army; 2]);

impl Material {
    #[inline]
    fn new([one, other]: [Army; 2]) -> Self {
        Self([one.max(other), one.min(other)])
    }

    /// None if a side has nothing left.
    #[inline]
    pub(super) fn of(position: &Draughts) -> Option<Self> {
        Some(Self::new(Side::BOTH.map(|side| Army::of(position, side)))).filter(|material| material.0[1].pieces > 0)
    }

    pub(super) fn pieces(self) -> usize {
        usize::from(self.0[0].pieces) + usize::from(self.0[1].pieces)
    }

    /// Every material with at most so many pieces.
    pub(super) fn up_to(pieces: usize) -> Vec<Self> {
        let pairs = Army::all(pieces).flat_map(|one| Army::all(pieces).map(move |other| [one, other]));
        let mut all: Vec<_> = pairs.filter(|[one, other]| one >= other).map(Self).collect();
        all.retain(|material| material.pieces() <= pieces);
        all.sort_by_key(|material| material.pieces());
        all
    }

    /// What a promotion or the loss of one piece can leave. Any other move leads to a successor of one of these.
    pub(super) fn successors(self) -> Vec<Self> {
        let changed = |side: Side| self.0[side].successors().map(move |army| Self::new([army, self.0[!side]]));
        Side::BOTH.into_iter().flat_map(changed).collect()
    }
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [one, other] = self.0.map(|army| "K".repeat(army.count(Role::King)) + &"M".repeat(army.count(Role::Man)));
        write!(f, "{one}v{other}")
    }
}

impl FromStr for Material {
    type Err = String;

    /// Reads `KKMvKM`, in either case and in any order.
    fn from_str(text: &str) -> Result<Self, String> {
        let army = |letters: &str| {
            let is_army =
                (1..MOST_PIECES).contains(&letters.len()) && letters.chars().all(|letter| "KM".contains(letter));
            is_army.then(|| Army { pieces: letters.len() as u8, kings: letters.matches('K').count() as u8 })
        };
        let read = |name: &str| {
            let (one, other) = name.split_once(['V', '-'])?;
            Some(Self::new([army(one)?, army(other)?])).filter(|material| material.pieces() <= MOST_PIECES)
        };
        read(&text.trim().to_ascii_uppercase())
            .ok_or_else(|| format!("\"{text}\" is not the name of 2 to {MOST_PIECES} kings and men, such as KMMvKM"))
    }
}
