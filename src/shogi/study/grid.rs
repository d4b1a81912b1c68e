//! The shogi board in a terminal, and handicaps and moves as Bonanza takes them.

use crate::game::{Ply, PositionError, Side};
use crate::record::Action;
use crate::shogi::Role::{
    Bishop, Dragon, Gold, Horse, King, Knight, Lance, Pawn, PromotedKnight, PromotedLance, PromotedSilver, Rook,
    Silver, Tokin,
};
use crate::shogi::records::{CSA, KIF, csa_action};
use crate::shogi::{Diagram, Move, Role, Rules, Shogi, Square};
use crate::study::{Grid, GridLayout, Gridded, PieceKind};

/// In the order of the layout's kinds, which is that of a hand as it is laid out.
const ROLES: [Role; Role::COUNT] = [
    Rook,
    Bishop,
    Gold,
    Silver,
    Knight,
    Lance,
    Pawn,
    King,
    Dragon,
    Horse,
    PromotedSilver,
    PromotedKnight,
    PromotedLance,
    Tokin,
];

fn squares() -> impl Iterator<Item = Square> {
    (0..9).flat_map(|rank| (0..9).rev().filter_map(move |file| Square::at(file, rank)))
}

impl Gridded for Shogi {
    const LAYOUT: &'static GridLayout = &GridLayout {
        colours: ["black", "white"],
        columns: &["9", "8", "7", "6", "5", "4", "3", "2", "1"],
        rows: &["a 一", "b 二", "c 三", "d 四", "e 五", "f 六", "g 七", "h 八", "i 九"],
        square_name: |column, row| Some(format!("{}{}", 9 - column, char::from(b'a' + row as u8))),
        is_chequered: false,
        kinds: &[
            PieceKind::new(["R", "r"], [" 飛", "v飛"]),
            PieceKind::new(["B", "b"], [" 角", "v角"]),
            PieceKind::new(["G", "g"], [" 金", "v金"]),
            PieceKind::new(["S", "s"], [" 銀", "v銀"]),
            PieceKind::new(["N", "n"], [" 桂", "v桂"]),
            PieceKind::new(["L", "l"], [" 香", "v香"]),
            PieceKind::new(["P", "p"], [" 歩", "v歩"]),
            PieceKind::new(["K", "k"], [" 玉", "v玉"]),
            PieceKind::new(["+R", "+r"], [" 龍", "v龍"]),
            PieceKind::new(["+B", "+b"], [" 馬", "v馬"]),
            PieceKind::new(["+S", "+s"], [" 全", "v全"]),
            PieceKind::new(["+N", "+n"], [" 圭", "v圭"]),
            PieceKind::new(["+L", "+l"], [" 杏", "v杏"]),
            PieceKind::new(["+P", "+p"], [" と", "vと"]),
        ],
        held_kinds: Role::IN_HAND.len(),
        results: ["0-1", "1/2-1/2", "1-0"],
        has_whole_scores: true,
    };

    fn sketch(&self) -> Grid {
        let piece = |square| {
            let (side, role) = self.piece_at(square)?;
            Some((side, ROLES.iter().position(|&own| own == role)?))
        };
        let hand = |side| ROLES[..Role::IN_HAND.len()].iter().map(|&role| self.in_hand(side, role)).collect();
        Grid { squares: squares().map(piece).collect(), hands: Side::BOTH.map(hand), mover: self.mover }
    }

    fn from_sketch(sketch: &Grid) -> Result<Self, PositionError> {
        let mut diagram = Diagram { mover: sketch.mover, ..Diagram::default() };
        for (square, piece) in squares().zip(&sketch.squares) {
            diagram.squares[square.index()] = piece.map(|(side, kind)| (side, ROLES[kind]));
        }
        for (hand, counts) in diagram.hands.iter_mut().zip(&sketch.hands) {
            ROLES.iter().zip(counts).for_each(|(&role, &count)| hand[role as usize] = count);
        }
        diagram.validate()
    }

    /// A handicap as CSA writes it, `PI82HI22KA`, or by its name, `二枚落ち`. Gote moves first after giving one.
    fn read_typed(text: &str, _: &Rules) -> Option<Result<Self, PositionError>> {
        let (format, record) = match text.to_ascii_uppercase().strip_prefix("PI") {
            Some("") => (CSA, "PI\n+".to_owned()),
            Some(removed) => (CSA, format!("PI{removed}\n-")),
            None if text.contains('落') || text == "平手" => (KIF, format!("手合割：{text}")),
            None => return None,
        };
        let start = (format.read)(&record, Ply::MAX).ok().flatten().map(|record| record.start);
        Some(start.ok_or_else(|| PositionError::Unreadable("it is no handicap such as PI82HI22KA".to_owned())))
    }

    /// CSA's, without the sign.
    fn other_spelling(&self, mv: Move) -> Option<String> {
        Some(csa_action(self, Action::Move(mv)).split_off(1))
    }

    /// `同` takes the place of the two characters that name the square.
    fn abbreviate(text: &str, mv: Move, last: Move) -> Option<String> {
        (mv.to() == last.to()).then(|| "同".chars().chain(text.chars().skip(2)).collect())
    }

    fn spell_out(text: &str, last: Move) -> String {
        text.replace('同', &format!("{}{}", last.to().file() + 1, last.to().rank() + 1))
    }
}
