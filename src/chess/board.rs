//! The search's own board: small enough to copy for each move, with its keys, checkers and pins always at hand.

use shakmaty::{Bitboard, Color, Role, Setup, Square, attacks};

use super::bitboards::{ahead, attacks_from, beside};
use super::{Move, MoveKind};
use crate::game::{Key, Side};

static PIECE_KEYS: [Key; 2 * 6 * 64] = Key::table(0);
static CASTLING_KEYS: [Key; 64] = Key::table(1);
static EN_PASSANT_KEYS: [Key; 64] = Key::table(2);
const TURN_KEY: Key = Key::table::<1>(3)[0];

/// A chess or Chess960 position. Each side has one king, and the side that has just moved is not in check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chess {
    by_role: [Bitboard; 6],
    by_side: [Bitboard; 2],
    roles: [Option<Role>; 64],
    pub(super) checkers: Bitboard,
    /// The mover's pieces that shield its king.
    pub(super) pinned: Bitboard,
    /// The rooks that may still castle.
    pub(super) castling: Bitboard,
    pub(super) key: Key,
    pub(super) pawn_key: Key,
    /// For each side, a key of all that is not a pawn.
    pub(super) non_pawn_keys: [Key; 2],
    kings: [Square; 2],
    pub(super) mover: Side,
    /// Set only if the capture is legal, since only then does it make the position a different one.
    pub(super) en_passant: Option<Square>,
    /// Plies since the last capture or pawn move.
    pub(super) quiet_plies: u16,
    /// The same, but a null move ends it too.
    pub(super) reversible_plies: u16,
    pub(super) move_number: u32,
}

#[inline]
pub(super) fn color(side: Side) -> Color {
    side.pick(Color::White, Color::Black)
}

pub(super) fn side(color: Color) -> Side {
    color.fold_wb(Side::First, Side::Second)
}

/// Numbers the twelve pieces on each square.
#[inline]
pub(super) fn piece_square(side: Side, role: Role, square: Square) -> usize {
    (side as usize * 6 + role as usize - 1) * 64 + square as usize
}

impl Chess {
    /// Builds the board from a setup that has been validated.
    pub(super) fn from_setup(setup: &Setup) -> Self {
        let men = setup.board.iter().map(|(square, piece)| (side(piece.color), piece.role, square.into()));
        let mut board = Self {
            castling: setup.castling_rights,
            quiet_plies: u16::try_from(setup.halfmoves).unwrap_or(u16::MAX),
            move_number: setup.fullmoves.get(),
            ..Self::from_men(men, side(setup.turn), setup.ep_square)
        };
        setup.castling_rights.for_each(|rook| board.key ^= CASTLING_KEYS[rook as usize]);
        board
    }

    /// Builds a legal position that has no past but the square that a pawn may just have `passed`.
    #[inline(always)]
    pub(super) fn from_men(
        men: impl Iterator<Item = (Side, Role, Bitboard)>,
        mover: Side,
        passed: Option<Square>,
    ) -> Self {
        let mut board = Self {
            by_role: [Bitboard::EMPTY; 6],
            by_side: [Bitboard::EMPTY; 2],
            roles: [None; 64],
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            castling: Bitboard::EMPTY,
            key: mover.pick(Key::default(), TURN_KEY),
            pawn_key: Key::default(),
            non_pawn_keys: [Key::default(); 2],
            kings: [Square::A1; 2],
            mover,
            en_passant: None,
            quiet_plies: 0,
            reversible_plies: 0,
            move_number: 1,
        };
        men.for_each(|(side, role, squares)| squares.for_each(|square| board.put(side, role, square)));
        board.find_checks_and_pins();
        if let Some(square) = passed {
            board.offer_en_passant(square);
        }
        board
    }

    /// The squares that hold a piece.
    #[inline]
    pub fn occupied(&self) -> Bitboard {
        self.by_side[0] | self.by_side[1]
    }

    /// The pieces of one side.
    #[inline]
    pub fn by_side(&self, side: Side) -> Bitboard {
        self.by_side[side]
    }

    /// The pieces of one kind, of both sides.
    #[inline]
    pub fn all(&self, role: Role) -> Bitboard {
        self.by_role[role as usize - 1]
    }

    /// One side's pieces of one kind.
    #[inline]
    pub fn pieces(&self, side: Side, role: Role) -> Bitboard {
        self.by_side(side) & self.all(role)
    }

    /// The kind of piece on a square.
    #[inline]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square as usize]
    }

    /// The piece on a square, with its owner.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<(Side, Role)> {
        let owner = if self.by_side(Side::First).contains(square) { Side::First } else { Side::Second };
        Some((owner, self.role_at(square)?))
    }

    /// Where a side's king stands.
    #[inline]
    pub fn king(&self, side: Side) -> Square {
        self.kings[side]
    }

    /// The piece that a legal move takes up.
    #[inline]
    pub fn moved_role(&self, mv: Move) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    /// The key after a move that is not special and changes no rights.
    #[inline]
    pub(super) fn key_after_plain_move(&self, mv: Move) -> Key {
        let key = |side, role, square| PIECE_KEYS[piece_square(side, role, square)];
        let (us, role) = (self.mover, self.moved_role(mv));
        let victim = self.role_at(mv.to()).map_or(Key::default(), |victim| key(!us, victim, mv.to()));
        self.key ^ TURN_KEY ^ key(us, role, mv.from()) ^ key(us, role, mv.to()) ^ victim
    }

    /// Bishops and queens.
    #[inline]
    pub(super) fn diagonal_sliders(&self) -> Bitboard {
        self.all(Role::Bishop) | self.all(Role::Queen)
    }

    /// Rooks and queens.
    #[inline]
    pub(super) fn straight_sliders(&self) -> Bitboard {
        self.all(Role::Rook) | self.all(Role::Queen)
    }

    /// The pieces of `side` that would attack `square` if only `occupied` were in their way.
    #[inline]
    pub(super) fn attackers(&self, square: Square, side: Side, occupied: Bitboard) -> Bitboard {
        self.by_side(side)
            & (attacks::pawn_attacks(color(!side), square) & self.all(Role::Pawn)
                | attacks::knight_attacks(square) & self.all(Role::Knight)
                | attacks::king_attacks(square) & self.all(Role::King)
                | attacks::bishop_attacks(square, occupied) & self.diagonal_sliders()
                | attacks::rook_attacks(square, occupied) & self.straight_sliders())
    }

    /// The squares that one side's pieces of one kind attack.
    #[inline(always)]
    pub(super) fn attacks_of(&self, side: Side, role: Role) -> Bitboard {
        let (pieces, occupied) = (self.pieces(side, role), self.occupied());
        if role == Role::Pawn {
            return beside(ahead(side, pieces));
        }
        let mut attacked = Bitboard::EMPTY;
        for square in pieces {
            attacked |= attacks_from(square, side, role, occupied);
        }
        attacked
    }

    /// The squares whose contents differ from those of `other`.
    #[inline]
    pub(super) fn differences(&self, other: &Self) -> Bitboard {
        let sides = self.by_side[0] ^ other.by_side[0];
        self.by_role.iter().zip(other.by_role).fold(sides, |changed, (&mine, theirs)| changed | (mine ^ theirs))
    }

    #[inline]
    pub(super) fn make(&mut self, mv: Move) {
        let (us, from, to) = (self.mover, mv.from(), mv.to());
        debug_assert!(mv.special() == MoveKind::Castle || !self.by_side(us).contains(to), "it takes its own piece");
        self.advance_clocks();
        let role = self.lift(us, from);
        match mv.special() {
            MoveKind::None => self.land(role, to),
            MoveKind::Promotion(promoted) => self.land(promoted, to),
            MoveKind::EnPassant => {
                self.lift(!us, mv.passed_pawn());
                self.put(us, role, to);
            }
            MoveKind::Castle => {
                let (king_to, rook_to) = mv.castled_squares();
                self.lift(us, to);
                self.put(us, Role::King, king_to);
                self.put(us, Role::Rook, rook_to);
            }
        }
        let home = if role == Role::King { color(us).backrank().into() } else { Bitboard::EMPTY };
        self.lose_castling(home.with(from).with(to));
        self.change_turn();
        if role == Role::Pawn {
            self.reset_clocks();
            if from.abs_diff(to) == 16 {
                self.offer_en_passant(Square::new(u32::midpoint(from.to_u32(), to.to_u32())));
            }
        }
        self.assert_valid();
    }

    /// What holds after any move or null move.
    #[inline]
    fn assert_valid(&self) {
        let (occupied, waiting) = (self.occupied(), !self.mover);
        debug_assert!(!self.by_side[0].intersects(self.by_side[1]));
        debug_assert_eq!(self.by_role.into_iter().fold(Bitboard::EMPTY, |all, role| all ^ role), occupied);
        debug_assert_eq!(self.all(Role::King), Bitboard::from(self.kings[0]).with(self.kings[1]));
        debug_assert!(!self.all(Role::Pawn).intersects(Bitboard::BACKRANKS));
        debug_assert!(self.castling.is_subset(self.all(Role::Rook) & Bitboard::BACKRANKS));
        debug_assert!(self.en_passant.is_none_or(|square| !occupied.contains(square)));
        debug_assert!(self.reversible_plies <= self.quiet_plies);
        debug_assert!(self.attackers(self.king(waiting), self.mover, occupied).is_empty(), "a king is left in check");
    }

    /// The position with the other side to move. The mover must not be in check.
    #[inline]
    pub(super) fn after_null_move(&self) -> Self {
        let mut next = *self;
        next.advance_clocks();
        next.reversible_plies = 0;
        next.change_turn();
        next.assert_valid();
        next
    }

    /// Every change to the pieces passes through here, which keeps the keys true.
    #[inline]
    fn toggle(&mut self, side: Side, role: Role, square: Square) {
        self.by_side[side].toggle(square);
        self.by_role[role as usize - 1].toggle(square);
        let key = PIECE_KEYS[piece_square(side, role, square)];
        self.key ^= key;
        *(if role == Role::Pawn { &mut self.pawn_key } else { &mut self.non_pawn_keys[side] }) ^= key;
    }

    #[inline]
    fn put(&mut self, side: Side, role: Role, square: Square) {
        debug_assert!(self.role_at(square).is_none());
        self.toggle(side, role, square);
        self.roles[square as usize] = Some(role);
        if role == Role::King {
            self.kings[side] = square;
        }
    }

    #[inline]
    fn lift(&mut self, side: Side, square: Square) -> Role {
        debug_assert!(self.by_side(side).contains(square));
        let role = self.roles[square as usize].take().unwrap_or(Role::Pawn);
        self.toggle(side, role, square);
        role
    }

    /// Puts the mover's piece down, taking whatever stands there.
    #[inline]
    fn land(&mut self, role: Role, square: Square) {
        if self.role_at(square).is_some() {
            self.lift(!self.mover, square);
            self.reset_clocks();
        }
        self.put(self.mover, role, square);
    }

    #[inline]
    fn advance_clocks(&mut self) {
        self.quiet_plies = self.quiet_plies.saturating_add(1);
        self.reversible_plies = self.reversible_plies.saturating_add(1);
        self.move_number = self.move_number.saturating_add(self.mover as u32);
    }

    #[inline]
    fn reset_clocks(&mut self) {
        (self.quiet_plies, self.reversible_plies) = (0, 0);
    }

    #[inline]
    fn lose_castling(&mut self, squares: Bitboard) {
        (self.castling & squares).for_each(|rook| self.key ^= CASTLING_KEYS[rook as usize]);
        self.castling &= !squares;
    }

    #[inline]
    fn change_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= EN_PASSANT_KEYS[square as usize];
        }
        self.mover = !self.mover;
        self.key ^= TURN_KEY;
        self.find_checks_and_pins();
    }

    fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_captures(square, Bitboard::FULL).next().is_some() {
            self.en_passant = Some(square);
            self.key ^= EN_PASSANT_KEYS[square as usize];
        }
    }

    #[inline]
    fn find_checks_and_pins(&mut self) {
        let (king, ours, theirs) = (self.king(self.mover), self.by_side(self.mover), self.by_side(!self.mover));
        let leapers = attacks::pawn_attacks(color(self.mover), king) & self.all(Role::Pawn)
            | attacks::knight_attacks(king) & self.all(Role::Knight);
        let snipers = attacks::bishop_attacks(king, theirs) & self.diagonal_sliders()
            | attacks::rook_attacks(king, theirs) & self.straight_sliders();
        self.checkers = leapers & theirs;
        self.pinned = Bitboard::EMPTY;
        for sniper in snipers & theirs {
            let shields = attacks::between(king, sniper) & ours;
            if shields.is_empty() {
                self.checkers.add(sniper);
            } else if !shields.more_than_one() {
                self.pinned |= shields;
            }
        }
    }
}
