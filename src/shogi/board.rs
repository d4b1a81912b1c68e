//! The board: small enough to copy for each move, with its keys, checkers and pins always at hand.

use std::hint::select_unpredictable;

use super::{Bitboard, Move, Origin, Role, Square, attacks};
use crate::game::{Key, Side};

const MOST_IN_HAND: usize = 18;
static PIECE_KEYS: [Key; 2 * Role::COUNT * Square::COUNT] = Key::table(0);
static HAND_KEYS: [Key; 2 * Role::IN_HAND.len() * MOST_IN_HAND] = Key::table(1);
const TURN_KEY: Key = Key::table::<1>(2)[0];

/// A shogi position. It has no more pieces than a set, and the side that has just moved is not in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shogi {
    by_gait: [Bitboard; Role::GAITS],
    by_side: [Bitboard; 2],
    pub(super) checkers: Bitboard,
    /// The mover's pieces that shield its king.
    pub(super) pinned: Bitboard,
    /// By a move's origin: the squares, and then the kinds in hand, so that a drop needs no branch.
    roles: [Option<Role>; Move::ORIGINS],
    pub(super) hands: [[u8; Role::IN_HAND.len()]; 2],
    kings: [Option<Square>; 2],
    pub(super) mover: Side,
    /// A key of each side's pieces on the board.
    pub(super) side_keys: [Key; 2],
    /// A key of both hands.
    pub(super) hand_key: Key,
    pub(super) move_number: u32,
    /// Plies since the first position or a null move: in shogi any move can be undone.
    pub(super) reversible_plies: u16,
}

#[inline]
fn piece_key(side: Side, role: Role, square: Square) -> Key {
    PIECE_KEYS[(side as usize * Role::COUNT + role as usize) * Square::COUNT + square.index()]
}

/// The key of the piece that lies on top of `below` others of its kind.
#[inline]
fn hand_key(side: Side, role: Role, below: u8) -> Key {
    HAND_KEYS[(side as usize * Role::IN_HAND.len() + role as usize) * MOST_IN_HAND + usize::from(below)]
}

impl Shogi {
    /// Builds the board from no more pieces than a set has.
    pub(super) fn from_pieces(
        pieces: impl Iterator<Item = (Square, Side, Role)>,
        hands: [[u8; Role::IN_HAND.len()]; 2],
        mover: Side,
        move_number: u32,
    ) -> Self {
        let mut board = Self {
            by_gait: [Bitboard::EMPTY; Role::GAITS],
            by_side: [Bitboard::EMPTY; 2],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            roles: std::array::from_fn(|origin| origin.checked_sub(Square::COUNT).map(|held| Role::IN_HAND[held])),
            hands: [[0; Role::IN_HAND.len()]; 2],
            kings: [None; 2],
            mover,
            side_keys: [Key::default(); 2],
            hand_key: Key::default(),
            move_number,
            reversible_plies: 0,
        };
        pieces.for_each(|(square, side, role)| board.put(side, role, square));
        for side in Side::BOTH {
            for role in Role::IN_HAND {
                (0..hands[side][role as usize]).for_each(|_| board.add_to_hand(side, role));
            }
        }
        board.find_checks_and_pins();
        board
    }

    /// The squares that hold a piece.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    /// One side's pieces on the board.
    #[inline]
    pub fn by_side(&self, side: Side) -> Bitboard {
        self.by_side[side]
    }

    /// Both sides' pieces that move as `role` does.
    #[inline]
    pub fn all(&self, role: Role) -> Bitboard {
        self.by_gait[role.gait() as usize]
    }

    /// One side's pieces that move as `role` does.
    #[inline]
    pub fn pieces(&self, side: Side, role: Role) -> Bitboard {
        self.by_side(side) & self.all(role)
    }

    /// The kind of piece on a square.
    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.index()]
    }

    /// The piece on a square, with its owner.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<(Side, Role)> {
        let owner = if self.by_side(Side::First).contains(square) { Side::First } else { Side::Second };
        Some((owner, self.role_at(square)?))
    }

    /// How many of a piece a side holds.
    #[inline]
    pub fn in_hand(&self, side: Side, role: Role) -> u8 {
        self.hands[side].get(role as usize).copied().unwrap_or(0)
    }

    /// Where a side's king stands. In a mate problem the attacker may have none.
    #[inline]
    pub fn king(&self, side: Side) -> Option<Square> {
        self.kings[side]
    }

    /// The piece that a legal move takes up, before any promotion.
    #[inline]
    pub fn moved_role(&self, mv: Move) -> Role {
        self.roles[mv.origin_index()].unwrap_or(Role::Pawn)
    }

    /// The piece that a legal move puts down.
    #[inline]
    pub fn landed_role(&self, mv: Move) -> Role {
        let role = self.moved_role(mv);
        if mv.promotes() { role.promoted().unwrap_or(role) } else { role }
    }

    #[inline]
    pub(super) fn full_key(&self) -> Key {
        self.side_keys[0] ^ self.side_keys[1] ^ self.hand_key ^ self.mover.pick(Key::default(), TURN_KEY)
    }

    #[inline]
    pub(super) fn full_key_after(&self, mv: Move) -> Key {
        let (us, role) = (self.mover, self.moved_role(mv));
        let lifted = match mv.origin() {
            Origin::Board(from) => piece_key(us, role, from),
            Origin::Hand(_) => hand_key(us, role, self.in_hand(us, role) - 1),
        };
        let captured = self.role_at(mv.to()).map_or(Key::default(), |victim| {
            piece_key(!us, victim, mv.to()) ^ hand_key(us, victim.unpromoted(), self.in_hand(us, victim.unpromoted()))
        });
        self.full_key() ^ TURN_KEY ^ lifted ^ captured ^ piece_key(us, self.landed_role(mv), mv.to())
    }

    /// A key of all but the hands.
    #[inline]
    pub(super) fn board_key(&self) -> Key {
        self.full_key() ^ self.hand_key
    }

    #[inline]
    pub(super) fn board_key_after(&self, mv: Move) -> Key {
        let us = self.mover;
        let lifted = match mv.origin() {
            Origin::Board(from) => piece_key(us, self.moved_role(mv), from),
            Origin::Hand(_) => Key::default(),
        };
        let captured = self.role_at(mv.to()).map_or(Key::default(), |victim| piece_key(!us, victim, mv.to()));
        self.board_key() ^ TURN_KEY ^ lifted ^ captured ^ piece_key(us, self.landed_role(mv), mv.to())
    }

    /// The pieces of `side` that attack `square` without sliding.
    #[inline]
    fn steppers(&self, square: Square, side: Side) -> Bitboard {
        let from = |role| attacks::steps(!side, role, square) & self.all(role);
        let crowned = self.all(Role::King) | self.all(Role::Horse) | self.all(Role::Dragon);
        let adjacent = attacks::steps(side, Role::King, square) & crowned;
        self.by_side(side) & (from(Role::Pawn) | from(Role::Knight) | from(Role::Silver) | from(Role::Gold) | adjacent)
    }

    /// The pieces of `side` that would slide to `square` on an empty board.
    #[inline]
    pub(super) fn snipers(&self, square: Square, side: Side) -> Bitboard {
        let [ahead, diagonal, straight] = attacks::unblocked(!side, square);
        self.by_side(side)
            & (ahead & self.all(Role::Lance)
                | diagonal & (self.all(Role::Bishop) | self.all(Role::Horse))
                | straight & (self.all(Role::Rook) | self.all(Role::Dragon)))
    }

    /// The pieces of `side` that would attack `square` if only `occupied` were in their way.
    #[inline]
    pub(super) fn attackers(&self, square: Square, side: Side, occupied: Bitboard) -> Bitboard {
        self.snipers(square, side).into_iter().fold(self.steppers(square, side), |found, sniper| {
            let is_unblocked = (attacks::between(square, sniper) & occupied).is_empty();
            found | select_unpredictable(is_unblocked, Bitboard::of(sniper), Bitboard::EMPTY)
        })
    }

    /// The squares where the owner or the gait of the piece differs from that in `other`.
    #[inline]
    pub(super) fn differences(&self, other: &Self) -> Bitboard {
        let sides = self.by_side[0] ^ other.by_side[0];
        self.by_gait.iter().zip(&other.by_gait).fold(sides, |changed, (&mine, &theirs)| changed | (mine ^ theirs))
    }

    #[inline]
    pub(super) fn make(&mut self, mv: Move) {
        let (us, landed) = (self.mover, self.landed_role(mv));
        debug_assert!(!self.by_side(us).contains(mv.to()) && self.role_at(mv.to()) != Some(Role::King));
        match mv.origin() {
            Origin::Board(from) => drop(self.lift(us, from)),
            Origin::Hand(role) => self.take_from_hand(us, role),
        }
        if let Some(captured) = self.lift(!us, mv.to()) {
            self.add_to_hand(us, captured.unpromoted());
        }
        self.put(us, landed, mv.to());
        self.reversible_plies = self.reversible_plies.saturating_add(1);
        self.change_turn();
        self.assert_valid();
    }

    /// What holds after any move or null move.
    #[inline]
    fn assert_valid(&self) {
        let (occupied, waiting) = (self.occupied(), !self.mover);
        debug_assert!((self.by_side[0] & self.by_side[1]).is_empty());
        debug_assert_eq!(self.by_gait.into_iter().fold(Bitboard::EMPTY, |all, gait| all ^ gait), occupied);
        debug_assert!(self.kings.into_iter().flatten().all(|king| self.role_at(king) == Some(Role::King)));
        debug_assert!(
            self.king(waiting).is_none_or(|king| self.attackers(king, self.mover, occupied).is_empty()),
            "a king is left in check"
        );
    }

    /// The position with the other side to move. The mover must not be in check.
    #[inline]
    pub(super) fn after_null_move(&self) -> Self {
        let mut next = *self;
        next.reversible_plies = 0;
        next.change_turn();
        next.assert_valid();
        next
    }

    /// Moves a piece from the hand of `side` to the other's.
    pub(super) fn hand_over(&mut self, side: Side, role: Role) {
        self.take_from_hand(side, role);
        self.add_to_hand(!side, role);
    }

    /// Every change to the board passes through here, which keeps the keys true.
    #[inline]
    fn toggle(&mut self, side: Side, role: Role, square: Square) {
        self.by_side[side] ^= Bitboard::of(square);
        self.by_gait[role.gait() as usize] ^= Bitboard::of(square);
        self.side_keys[side] ^= piece_key(side, role, square);
    }

    #[inline]
    fn put(&mut self, side: Side, role: Role, square: Square) {
        debug_assert!(self.role_at(square).is_none());
        self.toggle(side, role, square);
        self.roles[square.index()] = Some(role);
        if role == Role::King {
            self.kings[side] = Some(square);
        }
    }

    #[inline]
    fn lift(&mut self, side: Side, square: Square) -> Option<Role> {
        self.roles[square.index()].take().inspect(|&role| self.toggle(side, role, square))
    }

    #[inline]
    fn add_to_hand(&mut self, side: Side, role: Role) {
        self.toggle_next_in_hand(side, role);
        self.hands[side][role as usize] += 1;
    }

    #[inline]
    fn take_from_hand(&mut self, side: Side, role: Role) {
        self.hands[side][role as usize] -= 1;
        self.toggle_next_in_hand(side, role);
    }

    #[inline]
    fn toggle_next_in_hand(&mut self, side: Side, role: Role) {
        self.hand_key ^= hand_key(side, role, self.in_hand(side, role));
    }

    #[inline]
    fn change_turn(&mut self) {
        self.mover = !self.mover;
        self.move_number = self.move_number.saturating_add(1);
        self.find_checks_and_pins();
    }

    #[inline]
    fn find_checks_and_pins(&mut self) {
        (self.checkers, self.pinned) = (Bitboard::EMPTY, Bitboard::EMPTY);
        let Some(king) = self.king(self.mover) else { return };
        self.checkers = self.steppers(king, !self.mover);
        for sniper in self.snipers(king, !self.mover) {
            let shields = attacks::between(king, sniper) & self.occupied();
            if shields.is_empty() {
                self.checkers |= Bitboard::of(sniper);
            } else if !shields.more_than_one() {
                self.pinned |= shields & self.by_side(self.mover);
            }
        }
    }
}
