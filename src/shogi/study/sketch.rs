//! The shogi board in a terminal, and handicaps and moves as Bonanza takes them.

use crate::game::{Ply, PositionError, Side};
use crate::record::{Action, Format, Record, Step};
use crate::shogi::Role::{
    Bishop, Dragon, Gold, Horse, King, Knight, Lance, Pawn, PromotedKnight, PromotedLance, PromotedSilver, Rook,
    Silver, Tokin,
};
use crate::shogi::{Diagram, Move, Role, Rules, Shogi, Square};
use crate::study::{Layout, PieceKind, Sketch, Sketched};

const fn kind(plain: [&'static str; 2], glyphs: [&'static str; 2]) -> PieceKind {
    PieceKind { letter: plain[0], plain, glyphs }
}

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

impl Sketched for Shogi {
    const LAYOUT: &'static Layout = &Layout {
        colours: ["black", "white"],
        columns: &["9", "8", "7", "6", "5", "4", "3", "2", "1"],
        rows: &["a 一", "b 二", "c 三", "d 四", "e 五", "f 六", "g 七", "h 八", "i 九"],
        square_name: |column, row| Some(format!("{}{}", 9 - column, char::from(b'a' + row as u8))),
        is_chequered: false,
        kinds: &[
            kind(["R", "r"], [" 飛", "v飛"]),
            kind(["B", "b"], [" 角", "v角"]),
            kind(["G", "g"], [" 金", "v金"]),
            kind(["S", "s"], [" 銀", "v銀"]),
            kind(["N", "n"], [" 桂", "v桂"]),
            kind(["L", "l"], [" 香", "v香"]),
            kind(["P", "p"], [" 歩", "v歩"]),
            kind(["K", "k"], [" 玉", "v玉"]),
            kind(["+R", "+r"], [" 龍", "v龍"]),
            kind(["+B", "+b"], [" 馬", "v馬"]),
            kind(["+S", "+s"], [" 全", "v全"]),
            kind(["+N", "+n"], [" 圭", "v圭"]),
            kind(["+L", "+l"], [" 杏", "v杏"]),
            kind(["+P", "+p"], [" と", "vと"]),
        ],
        held_kinds: Role::IN_HAND.len(),
    };

    fn sketch(&self) -> Sketch {
        let piece = |square| {
            let (side, role) = self.piece_at(square)?;
            Some((side, ROLES.iter().position(|&own| own == role)?))
        };
        let hand = |side| ROLES[..Role::IN_HAND.len()].iter().map(|&role| self.in_hand(side, role)).collect();
        Sketch { squares: squares().map(piece).collect(), hands: Side::BOTH.map(hand), mover: self.mover }
    }

    fn from_sketch(sketch: &Sketch) -> Result<Self, PositionError> {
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
            Some("") => ("csa", "PI\n+".to_owned()),
            Some(removed) => ("csa", format!("PI{removed}\n-")),
            None if text.contains('落') || text == "平手" => ("kif", format!("手合割：{text}")),
            None => return None,
        };
        let start = (Format::<Self>::named(format)?.read)(&record, Ply::MAX).ok().flatten().map(|record| record.start);
        Some(start.ok_or_else(|| PositionError::Unreadable("it is no handicap such as PI82HI22KA".to_owned())))
    }

    /// CSA's, without the sign.
    fn other_spelling(&self, mv: Move) -> Option<String> {
        let mut record = Record::new(*self);
        record.main.steps.push(Step::new(Action::Move(mv)));
        let text = (Format::named("csa")?.writer.write)(&record);
        Some(text.lines().next_back()?.get(1..)?.to_owned())
    }

    fn spell_out(text: &str, last: Move) -> String {
        text.replace('同', &format!("{}{}", last.to().file() + 1, last.to().rank() + 1))
    }
}
