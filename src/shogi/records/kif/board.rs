//! The first position: a handicap by its name, or a drawing of the board.

use std::fmt::Write;

use super::SIDES;
use crate::game::{Game, Side};
use crate::record::quote;
use crate::shogi::records::names::{NUMERALS, digit, kanji, take, take_role, take_square};
use crate::shogi::records::start;
use crate::shogi::{Diagram, Role, Shogi, Square};

/// Each handicap, with the squares that it empties.
const HANDICAPS: [(&str, &str); 17] = [
    ("平手", ""),
    ("香落ち", "11"),
    ("右香落ち", "91"),
    ("両香落ち", "1191"),
    ("角落ち", "22"),
    ("飛車落ち", "82"),
    ("飛香落ち", "8211"),
    ("二枚落ち", "8222"),
    ("三枚落ち", "822211"),
    ("四枚落ち", "82221191"),
    ("五枚落ち", "8222119181"),
    ("左五枚落ち", "8222119121"),
    ("六枚落ち", "822211912181"),
    ("左七枚落ち", "82221191218131"),
    ("右七枚落ち", "82221191218171"),
    ("八枚落ち", "8222119121813171"),
    ("十枚落ち", "82221191218131714161"),
];

fn handicap(mut removed: &str) -> Diagram {
    let mut diagram =
        Diagram { mover: if removed.is_empty() { Side::First } else { Side::Second }, ..Diagram::initial() };
    while let Some(square) = take_square(&mut removed) {
        diagram.squares[square.index()] = None;
    }
    diagram
}

/// A position, as far as it has been read.
#[derive(Default)]
pub(super) struct KifPosition {
    pub handicap: Option<String>,
    pub mover: Option<Side>,
    /// The plies played before it.
    pub plies: u32,
    diagram: Diagram,
    ranks: i32,
    rest_holder: Option<Side>,
}

impl KifPosition {
    pub fn is_drawn(&self) -> bool {
        self.ranks > 0
    }

    /// Adds a rank, given what follows its first `|`.
    pub fn add_rank(&mut self, text: &str) -> Option<()> {
        let cells: String = text.split_whitespace().collect();
        let mut cells = cells.as_str();
        for file in (0..9).rev() {
            let side = if take(&mut cells, &["v", "V"]) { Side::Second } else { Side::First };
            take(&mut cells, &["^"]);
            let piece = if take(&mut cells, &["・", "･"]) { None } else { Some((side, take_role(&mut cells)?)) };
            self.diagram.squares[Square::at(file, self.ranks)?.index()] = piece;
        }
        self.ranks += 1;
        cells.starts_with('|').then_some(())
    }

    /// Reads a hand such as `飛　歩十三`.
    pub fn add_hand(&mut self, side: Side, text: &str) -> Option<()> {
        let piles: String = text.split(|c: char| c.is_whitespace() || c == '、').collect();
        if piles.starts_with("残り") {
            self.rest_holder = Some(side);
            return Some(());
        }
        let rest = &mut piles.trim_start_matches("なし");
        while !rest.is_empty() {
            let held = self.diagram.hands[side].get_mut(take_role(rest)? as usize)?;
            *held = held.checked_add(take_count(rest))?;
        }
        Some(())
    }

    pub fn finish(&self) -> Result<Shogi, String> {
        let name = self.handicap.as_deref().filter(|name| !name.is_empty()).unwrap_or("平手");
        let is_named = |(own, _): &(&str, &str)| own.trim_end_matches('ち') == name.trim_end_matches('ち');
        let mut diagram = match (self.ranks, HANDICAPS.into_iter().find(is_named)) {
            (9, _) => self.diagram.clone(),
            (0, Some((_, removed))) => Diagram { hands: self.diagram.hands, ..handicap(removed) },
            (0, None) => return Err(format!("the handicap {} is unknown, and no board is drawn", quote(name))),
            (ranks, _) => return Err(format!("the board has {ranks} ranks")),
        };

        diagram.mover = self.mover.unwrap_or(diagram.mover);
        diagram.move_number = self.plies.saturating_add(1);
        start::position(diagram, self.rest_holder)
    }
}

/// Takes a count up to 19 off the front of `text`. No count is one.
fn take_count(text: &mut &str) -> u8 {
    let has_ten = take(text, &["十"]) || text.chars().nth(1).is_some_and(char::is_numeric) && take(text, &["1", "１"]);
    let units = text.chars().next().and_then(digit).map(|digit| digit as u8 + 1);
    if units.is_some() || has_ten && text.starts_with(['0', '０']) {
        *text = &text[text.ceil_char_boundary(1)..];
    }
    (10 * u8::from(has_ten) + units.unwrap_or(0)).max(1)
}

/// The name of the handicap that starts from `position`.
pub(super) fn name(position: &Shogi) -> Option<&'static str> {
    let diagram = position.to_diagram();
    HANDICAPS.into_iter().find(|(_, removed)| handicap(removed) == diagram).map(|named| named.0)
}

pub(super) fn draw(position: &Shogi, text: &mut String) {
    const FRAME: &str = "+---------------------------+\n";
    write_hand(position, Side::Second, text);
    text.extend(["  ９ ８ ７ ６ ５ ４ ３ ２ １\n", FRAME]);
    for (rank, numeral) in (0..).zip(NUMERALS) {
        text.push('|');
        for square in (0..9).rev().filter_map(|file| Square::at(file, rank)) {
            let cell = |(side, role): (Side, Role)| {
                [side.pick(" ", "v"), kanji(role).iter().find(|name| name.chars().count() == 1).unwrap_or(&"")]
            };
            text.extend(position.piece_at(square).map_or([" ", "・"], cell));
        }
        text.extend(['|', numeral, '\n']);
    }
    text.push_str(FRAME);
    write_hand(position, Side::First, text);
    if position.move_number > 1 {
        let _ = writeln!(text, "手数＝{}", position.move_number - 1);
    }
    text.extend([SIDES[position.mover()][0], "番\n"]);
}

fn write_hand(position: &Shogi, side: Side, text: &mut String) {
    use Role::{Bishop, Gold, Knight, Lance, Pawn, Rook, Silver};
    let pile = |role| {
        let count = usize::from(position.in_hand(side, role));
        let units = (count > 1 && count != 10).then(|| NUMERALS[(count - 1) % 10]);
        (count > 0)
            .then(|| kanji(role)[0].chars().chain((count >= 10).then_some('十')).chain(units).collect::<String>())
    };
    let piles: Vec<_> = [Rook, Bishop, Gold, Silver, Knight, Lance, Pawn].into_iter().filter_map(pile).collect();
    let _ = writeln!(
        text,
        "{}の持駒：{}",
        SIDES[side][0],
        if piles.is_empty() { "なし".to_owned() } else { piles.join("　") }
    );
}
