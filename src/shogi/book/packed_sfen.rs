//! YaneuraOu's `PackedSfen`: a position in 256 bits, Huffman coded, lowest bit first.
//!
//! The side to move and both kings' squares come first, then the other squares, the hands, and the pieces that a
//! handicap leaves out.

use crate::game::{Game, Side};
use crate::shogi::{Bitboard, Diagram, Role, Shogi, Square};

pub type PackedSfen = [u8; 32];

const BITS: usize = 8 * size_of::<PackedSfen>();
const SQUARE_BITS: usize = 7;
/// Each piece's code and its width, in the order of the hands. A set bit, for "not empty", precedes it on the board.
const CODES: [(Role, u8, usize); 7] = [
    (Role::Pawn, 0, 1),
    (Role::Lance, 1, 3),
    (Role::Knight, 5, 3),
    (Role::Silver, 3, 3),
    (Role::Gold, 7, 4),
    (Role::Bishop, 15, 5),
    (Role::Rook, 31, 5),
];

#[derive(Default)]
struct Bits {
    bytes: PackedSfen,
    cursor: usize,
}

impl Bits {
    fn put(&mut self, value: u8, width: usize) {
        for bit in 0..width {
            self.bytes[self.cursor / 8] |= (value >> bit & 1) << (self.cursor % 8);
            self.cursor += 1;
        }
    }

    fn peek(&self, width: usize) -> Option<u8> {
        let bit = |index: usize| Some(self.bytes.get(index / 8)? >> (index % 8) & 1);
        (0..width).try_fold(0, |value, place| Some(value | bit(self.cursor + place)? << place))
    }

    fn take(&mut self, width: usize) -> Option<u8> {
        self.peek(width).inspect(|_| self.cursor += width)
    }

    fn put_piece(&mut self, side: Side, role: Role) {
        let Some(&(kind, code, width)) = CODES.iter().find(|code| code.0 == role.unpromoted()) else { return };
        self.put(code, width);
        self.put(u8::from(role != kind), usize::from(kind != Role::Gold));
        self.put(side as u8, 1);
    }

    fn take_piece(&mut self) -> Option<(Side, Role)> {
        let &(kind, _, width) = CODES.iter().find(|&&(_, code, width)| self.peek(width) == Some(code))?;
        self.cursor += width;
        let role = if kind != Role::Gold && self.take(1)? == 1 { kind.promoted()? } else { kind };
        Some((self.take_side()?, role))
    }

    fn take_side(&mut self) -> Option<Side> {
        Some(Side::BOTH[usize::from(self.take(1)?)])
    }
}

/// There is no room for a position that lacks a king.
pub fn pack(position: &Shogi) -> Option<PackedSfen> {
    let (mut bits, diagram) = (Bits::default(), position.to_diagram());
    bits.put(position.mover() as u8, 1);
    for side in Side::BOTH {
        bits.put(position.king(side)?.0, SQUARE_BITS);
    }
    for piece in diagram.squares.into_iter().filter(|piece| piece.is_none_or(|(_, role)| role != Role::King)) {
        bits.put(piece.is_some().into(), 1);
        piece.into_iter().for_each(|(side, role)| bits.put_piece(side, role));
    }
    for side in Side::BOTH {
        for (role, ..) in CODES {
            (0..position.in_hand(side, role)).for_each(|_| bits.put_piece(side, role));
        }
    }
    for (role, ..) in CODES {
        let held: u8 = Side::BOTH.iter().map(|&side| position.in_hand(side, role)).sum();
        let in_play = usize::from(held) + diagram.pieces().filter(|piece| piece.2.unpromoted() == role).count();
        // A piece that is left out is written as a promoted one in hand, and a gold as gote's promoted silver.
        let (side, kind) = if role == Role::Gold { (Side::Second, Role::Silver) } else { (Side::First, role) };
        let stand_in = kind.promoted()?;
        (in_play..role.in_a_set()).for_each(|_| bits.put_piece(side, stand_in));
    }
    Some(bits.bytes)
}

pub fn unpack(bytes: PackedSfen) -> Option<Diagram> {
    let mut bits = Bits { bytes, cursor: 0 };
    let mut diagram = Diagram { mover: bits.take_side()?, ..Diagram::default() };
    for side in Side::BOTH {
        *diagram.squares.get_mut(usize::from(bits.take(SQUARE_BITS)?))? = Some((side, Role::King));
    }
    for square in Bitboard::FULL.into_iter().map(Square::index) {
        if diagram.squares[square].is_none() && bits.take(1)? == 1 {
            diagram.squares[square] = Some(bits.take_piece()?);
        }
    }
    while bits.cursor < BITS {
        let (side, role) = bits.take_piece()?;
        if role == role.unpromoted() {
            diagram.hands[side][role as usize] += 1;
        }
    }
    Some(diagram)
}
