//! The shogi board in SVG, with gote's hand above it and sente's below.

use std::fmt::Write;

use crate::game::Side;
use crate::shogi::{Move, Origin, Role, Shogi, Square};
use crate::study::{CELL, Draw, Point, Sprite};

/// In the order of the roles' numbers.
const FACES: &str = "歩香桂銀角飛金玉馬龍と杏圭全";
const RANKS: &str = "一二三四五六七八九";
/// The order in which a hand is laid out.
const HAND: [Role; 7] = [Role::Rook, Role::Bishop, Role::Gold, Role::Silver, Role::Knight, Role::Lance, Role::Pawn];
/// From one pile in hand to the next, with room for a count.
const PILE_WIDTH: i32 = 112;

fn centre(square: Square) -> Point {
    Point::of_cell(8 - square.file(), square.rank())
}

fn piece(at: Point, side: Side, role: Role) -> Sprite {
    let turn = side.pick("", r#" transform="rotate(180)""#);
    Sprite { at, svg: format!(r##"<use href="#shogi-piece-{}"{turn}/>"##, role as usize) }
}

/// Where a side keeps a kind of piece in hand. Each kind has its own place, whichever others are held.
fn pile(side: Side, role: Role) -> Point {
    let place = HAND.iter().position(|&own| own == role).unwrap_or(0) as i32;
    let x = 5 * CELL / 4 + place * PILE_WIDTH;
    side.pick(Point { x, y: 970 }, Point { x: 9 * CELL - x, y: -98 })
}

impl Draw for Shogi {
    const VIEW_BOX: &'static str = "-20 -168 960 1208";
    const BACKGROUND: &'static str = r##"<use href="#shogi-board"/><use href="#shogi-labels"/>"##;
    const PLAYERS: [&'static str; 2] = ["Sente", "Gote"];

    fn shapes() -> String {
        let mut svg = include_str!("shapes.svg").to_owned();
        for (role, face) in FACES.chars().enumerate() {
            let class = if role > Role::King as usize { "face promoted" } else { "face" };
            let _ = write!(
                svg,
                r##"<g id="shogi-piece-{role}"><use href="#shogi-wedge"/><text class="{class}" y="6">{face}</text></g>"##
            );
        }
        svg += r#"<g id="shogi-labels" class="labels">"#;
        for (n, rank) in (0..).zip(RANKS.chars()) {
            let Point { x, y } = Point::of_cell(n, n);
            let _ = write!(svg, r#"<text x="{x}" y="-19">{}</text><text x="920" y="{y}">{rank}</text>"#, 9 - n);
        }
        svg + "</g>"
    }

    fn sprites(&self) -> Vec<Sprite> {
        let svg = r#"<rect class="turn" width="900" height="104" rx="10"/>"#.to_owned();
        let mut sprites = vec![Sprite { at: Point { x: 0, y: self.mover.pick(918, -150) }, svg }];
        sprites.extend(self.to_diagram().pieces().map(|(square, side, role)| piece(centre(square), side, role)));
        for (side, role) in Side::BOTH.into_iter().flat_map(|side| HAND.map(|role| (side, role))) {
            let (place, count) = (pile(side, role), self.in_hand(side, role));
            let at = Point { x: place.x + side.pick(54, -54), y: place.y + side.pick(28, -28) };
            sprites.extend((count > 0).then(|| piece(place, side, role)));
            sprites.extend(
                (count > 1).then(|| Sprite { at, svg: format!(r#"<text class="count upright">{count}</text>"#) }),
            );
        }
        sprites
    }

    fn arrow(&self, mv: Move) -> [Point; 2] {
        let from = match mv.origin() {
            Origin::Board(square) => centre(square),
            Origin::Hand(role) => pile(self.mover, role),
        };
        [from, centre(mv.to())]
    }
}
