//! Which men a table is for.

use std::fmt;
use std::str::FromStr;

use shakmaty::Role;

use crate::chess::Chess;
use crate::game::Side;

/// No table has more men.
pub(super) const MOST_MEN: usize = 7;
/// All but the king, in the order that names have them.
pub(super) const ROLES: [Role; 5] = [Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];
const PAWN: usize = 4;

/// How many of each of [`ROLES`] a side has.
type Army = [u8; ROLES.len()];

fn size(army: Army) -> usize {
    army.into_iter().map(usize::from).sum()
}

/// Orders armies by their size, and then by their strongest men.
#[inline]
fn strength(army: Army) -> u64 {
    army.into_iter().fold(size(army) as u64, |strength, count| strength << 8 | u64::from(count))
}

#[inline]
fn armies(position: &Chess) -> [Army; 2] {
    Side::BOTH.map(|side| {
        let mut counts = 0u64;
        for role in
            (position.by_side(side) & !position.all(Role::King)).into_iter().filter_map(|at| position.role_at(at))
        {
            counts += 1 << (8 * (Role::Queen as usize - role as usize));
        }
        std::array::from_fn(|role| counts.to_le_bytes()[role])
    })
}

/// The men of both sides, the larger or stronger army first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Material(pub(super) [Army; 2]);

impl Material {
    #[inline]
    fn new([one, other]: [Army; 2]) -> Self {
        Self(if strength(one) >= strength(other) { [one, other] } else { [other, one] })
    }

    #[inline]
    pub(super) fn of(position: &Chess) -> Self {
        Self::new(armies(position))
    }

    /// Whether the first army is Black's, in a position with this material.
    #[inline]
    pub(super) fn is_swapped_in(self, position: &Chess) -> bool {
        armies(position)[0] != self.0[0]
    }

    pub(super) fn men(self) -> usize {
        2 + size(self.0[0]) + size(self.0[1])
    }

    pub(super) fn has_pawns(self, side: Side) -> bool {
        self.0[side][PAWN] > 0
    }

    /// Every material with three men or more, up to `men`.
    pub(super) fn up_to(men: usize) -> Vec<Self> {
        let mut all = vec![Self::default()];
        for _ in 2..men {
            all.extend(all.clone().into_iter().flat_map(|smaller| places().map(move |place| smaller.with(place, 1))));
            all.iter_mut().for_each(|material| *material = Self::new(material.0));
            all.sort_by_key(|&material| (material.men(), material));
            all.dedup();
        }
        all.split_off(1)
    }

    /// What a capture or a promotion can leave, if that is more than the kings. A move that does both leads to a
    /// successor of one of these.
    pub(super) fn successors(self) -> Vec<Self> {
        let mut successors = Vec::new();
        for (side, role) in places().filter(|&(side, role)| self.0[side][role] > 0) {
            let rest = self.with((side, role), -1);
            successors.push(rest);
            successors.extend((0..PAWN).filter(|_| role == PAWN).map(|promoted| rest.with((side, promoted), 1)));
        }
        successors.into_iter().filter(|material| material.men() > 2).map(|material| Self::new(material.0)).collect()
    }

    /// With men added or taken away, and the sides left in their order.
    fn with(mut self, (side, role): (Side, usize), change: i8) -> Self {
        self.0[side][role] = self.0[side][role].saturating_add_signed(change);
        self
    }
}

/// Each side with each index into [`ROLES`].
pub(super) fn places() -> impl Iterator<Item = (Side, usize)> {
    Side::BOTH.into_iter().flat_map(|side| (0..ROLES.len()).map(move |role| (side, role)))
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letters = |army: Army| -> String {
            ROLES
                .iter()
                .zip(army)
                .flat_map(|(role, count)| std::iter::repeat_n(role.upper_char(), count.into()))
                .collect()
        };
        write!(f, "K{}vK{}", letters(self.0[0]), letters(self.0[1]))
    }
}

impl FromStr for Material {
    type Err = String;

    /// Reads `KRPvKR` or `KRPKR`, in either case and with either side first.
    fn from_str(text: &str) -> Result<Self, String> {
        let army = |letters: &str| {
            letters.chars().try_fold(Army::default(), |mut army, letter| {
                let count = &mut army[ROLES.iter().position(|role| role.upper_char() == letter)?];
                *count = count.saturating_add(1);
                Some(army)
            })
        };
        let read = |name: &str| {
            let (one, other) = name.strip_prefix('K')?.split_once('K')?;
            Some(Self::new([army(one.strip_suffix(['V', '-']).unwrap_or(one))?, army(other)?]))
        };
        let material =
            read(&text.trim().to_ascii_uppercase()).filter(|material| (3..=MOST_MEN).contains(&material.men()));
        material.ok_or_else(|| format!("\"{text}\" is not the name of 3 to {MOST_MEN} men, such as KRPvKR"))
    }
}
