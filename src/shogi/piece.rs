//! Kinds of piece.

/// A kind of piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs, reason = "the pieces' English names")]
pub enum Role {
    Pawn,
    Lance,
    Knight,
    Silver,
    Bishop,
    Rook,
    Gold,
    King,
    Horse,
    Dragon,
    Tokin,
    PromotedLance,
    PromotedKnight,
    PromotedSilver,
}

use Role::{
    Bishop, Dragon, Gold, Horse, King, Knight, Lance, Pawn, PromotedKnight, PromotedLance, PromotedSilver, Rook,
    Silver, Tokin,
};

impl Role {
    /// How many kinds there are.
    pub const COUNT: usize = 14;
    /// How many different ways of moving there are; see [`Role::gait`].
    pub const GAITS: usize = 10;
    /// The kinds that can be held in hand, in the order of their numbers.
    pub const IN_HAND: [Self; 7] = [Pawn, Lance, Knight, Silver, Bishop, Rook, Gold];

    /// The piece that moves as this one does: a gold for the promoted small pieces, otherwise itself.
    #[inline]
    pub const fn gait(self) -> Self {
        const BY_ROLE: [Role; Role::COUNT] =
            [Pawn, Lance, Knight, Silver, Bishop, Rook, Gold, King, Horse, Dragon, Gold, Gold, Gold, Gold];
        BY_ROLE[self as usize]
    }

    /// What it promotes to.
    #[inline]
    pub const fn promoted(self) -> Option<Self> {
        match self {
            Pawn => Some(Tokin),
            Lance => Some(PromotedLance),
            Knight => Some(PromotedKnight),
            Silver => Some(PromotedSilver),
            Bishop => Some(Horse),
            Rook => Some(Dragon),
            _ => None,
        }
    }

    /// What it is once captured.
    #[inline]
    pub const fn unpromoted(self) -> Self {
        match self {
            Tokin => Pawn,
            PromotedLance => Lance,
            PromotedKnight => Knight,
            PromotedSilver => Silver,
            Horse => Bishop,
            Dragon => Rook,
            _ => self,
        }
    }

    /// How many of it, promoted or not, a set has.
    pub const fn in_a_set(self) -> usize {
        match self.unpromoted() {
            Pawn => 18,
            Bishop | Rook | King => 2,
            _ => 4,
        }
    }

    /// On how many of the far ranks it could never move again.
    #[inline]
    pub(super) const fn dead_ranks(self) -> u32 {
        match self {
            Pawn | Lance => 1,
            Knight => 2,
            _ => 0,
        }
    }

    /// The capital letter of its unpromoted form.
    pub const fn letter(self) -> char {
        b"PLNSBRGK"[self.unpromoted() as usize] as char
    }

    /// The unpromoted piece with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::IN_HAND.into_iter().chain([King]).find(|role| role.letter().eq_ignore_ascii_case(&letter))
    }
}
