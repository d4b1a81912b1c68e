//! The shogi board in SVG, with gote's hand above it and sente's below.

use std::fmt::Write;

use crate::game::Side;
use crate::shogi::{Move, Origin, Role, Shogi, Square};
use crate::study::{CELL, Draw, Point};

/// In the order of the roles' numbers.
const FACES: &str = "歩香桂銀角飛金玉馬龍と杏圭全";
const RANKS: &str = "一二三四五六七八九";
/// The order in which a hand is laid out.
const HAND: [Role; 7] = [Role::Rook, Role::Bishop, Role::Gold, Role::Silver, Role::Knight, Role::Lance, Role::Pawn];
/// From one pile in hand to the next, with room for a count.
const PILE_WIDTH: i32 = 114;

fn centre(square: Square) -> Point {
    Point::of_cell(8 - square.file(), square.rank())
}

fn put(svg: &mut String, Point { x, y }: Point, side: Side, role: Role) {
    let turn = side.pick("", " rotate(180)");
    let _ = write!(svg, r##"<use href="#shogi-piece-{}" transform="translate({x} {y}){turn}"/>"##, role as usize);
}

impl Shogi {
    /// The kinds that a side holds, each with its place.
    fn piles(&self, side: Side) -> impl Iterator<Item = (Role, Point)> {
        let place = move |n: i32| Point { x: 3 * CELL / 2 + n * PILE_WIDTH, y: side.pick(970, -98) };
        HAND.into_iter().filter(move |&role| self.in_hand(side, role) > 0).zip((0..).map(place))
    }
}

impl Draw for Shogi {
    const VIEW_BOX: &'static str = "-20 -168 960 1208";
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

    fn draw(&self) -> String {
        let mut svg = r##"<use href="#shogi-board"/><use href="#shogi-labels"/>"##.to_owned();
        let _ =
            write!(svg, r#"<rect class="turn" y="{}" width="900" height="104" rx="10"/>"#, self.mover.pick(918, -150));
        self.to_diagram().pieces().for_each(|(square, side, role)| put(&mut svg, centre(square), side, role));
        for side in Side::BOTH {
            for (role, place) in self.piles(side) {
                put(&mut svg, place, side, role);
                if let count @ 2.. = self.in_hand(side, role) {
                    let _ =
                        write!(svg, r#"<text class="count" x="{}" y="{}">{count}</text>"#, place.x + 54, place.y + 28);
                }
            }
        }
        svg
    }

    fn arrow(&self, mv: Move) -> [Point; 2] {
        let from = match mv.origin() {
            Origin::Board(square) => Some(centre(square)),
            Origin::Hand(role) => self.piles(self.mover).find(|pile| pile.0 == role).map(|pile| pile.1),
        };
        [from.unwrap_or(centre(mv.to())), centre(mv.to())]
    }
}
