//! The lines that give the first position: `PI`, `P1` to `P9`, `P+` and `P-`.

use std::fmt::Write;

use super::{SIGNS, take_side};
use crate::game::{Game, Side};
use crate::shogi::records::names::{code, digit, role_of_code, take, take_square};
use crate::shogi::records::start;
use crate::shogi::{Diagram, Role, Shogi, Square};

pub(super) fn is_part(line: &str) -> bool {
    match line.as_bytes() {
        [b'P', b'I' | b'+' | b'-'] | [b'P', b'I' | b'+' | b'-', b'0'..=b'9' | b',', ..] => true,
        [b'P', b'1'..=b'9', row @ ..] => matches!(row.trim_ascii_start(), [b'*', ..] | [b'+' | b'-', b'A'..=b'Z', ..]),
        _ => false,
    }
}

/// A position, as far as it has been read.
#[derive(Default)]
pub(super) struct CsaPosition {
    pub diagram: Diagram,
    ranks: [bool; 9],
    /// Who holds all the pieces that are nowhere else.
    rest_holder: Option<Side>,
}

impl CsaPosition {
    /// Adds a line for which [`is_part`] holds.
    pub fn add(&mut self, line: &str) -> Option<()> {
        let line: String = line.split_whitespace().collect();
        let rest = &mut line.strip_prefix('P')?;
        if take(rest, &["I"]) {
            self.diagram = Diagram::initial();
            while !rest.is_empty() {
                let (square, role) = (take_square(rest)?, take_role(rest)?);
                self.diagram.squares[square.index()].take().filter(|piece| piece.1 == role)?;
            }
        } else if let Some(side) = take_side(rest) {
            while !rest.is_empty() {
                self.place(side, rest)?;
            }
        } else {
            self.fill_rank(digit(rest.chars().next()?)?, &rest[1..])?;
        }
        Some(())
    }

    fn place(&mut self, side: Side, rest: &mut &str) -> Option<()> {
        if take(rest, &["00AL"]) {
            self.rest_holder = Some(side);
        } else if take(rest, &["00"]) {
            let held = self.diagram.hands[side].get_mut(take_role(rest)? as usize)?;
            *held = held.checked_add(1)?;
        } else {
            let square = take_square(rest)?;
            self.diagram.squares[square.index()] = Some((side, take_role(rest)?));
        }
        Some(())
    }

    fn fill_rank(&mut self, rank: i32, mut cells: &str) -> Option<()> {
        for file in (0..9).rev() {
            let piece =
                if take(&mut cells, &["*"]) { None } else { Some((take_side(&mut cells)?, take_role(&mut cells)?)) };
            self.diagram.squares[Square::at(file, rank)?.index()] = piece;
        }
        let is_repeated = std::mem::replace(&mut self.ranks[rank as usize], true);
        (cells.is_empty() && !is_repeated).then_some(())
    }

    pub fn finish(self) -> Result<Shogi, String> {
        if let Some(rank) = self.ranks.iter().position(|seen| !seen).filter(|_| self.ranks.contains(&true)) {
            return Err(format!("the board has no line P{}", rank + 1));
        }
        start::position(self.diagram, self.rest_holder)
    }
}

fn take_role(text: &mut &str) -> Option<Role> {
    let (code, rest) = text.split_at_checked(2)?;
    *text = rest;
    role_of_code(code)
}

/// The position, and the line that says whose turn it is.
pub(super) fn write(position: &Shogi, text: &mut String) {
    if position.key() == Shogi::start().key() {
        return text.push_str("PI\n+\n");
    }
    for rank in 0..9 {
        let _ = write!(text, "P{}", rank + 1);
        for square in (0..9).rev().filter_map(|file| Square::at(file, rank)) {
            text.extend(position.piece_at(square).map_or([" * ", ""], |(side, role)| [SIGNS[side], code(role)]));
        }
        text.push('\n');
    }
    for side in Side::BOTH {
        let pile = |role| format!("00{}", code(role)).repeat(position.in_hand(side, role).into());
        let hand = Role::IN_HAND.map(pile).concat();
        if !hand.is_empty() {
            let _ = writeln!(text, "P{}{hand}", SIGNS[side]);
        }
    }
    text.extend([SIGNS[position.mover], "\n"]);
}
