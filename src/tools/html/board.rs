//! A board with arrows, for any game.

use minijinja::Value;

use crate::game::Notation;
use crate::study::{Draw, Point, Sprite};

/// What an arrow says of its move. `shell.html` gives each a colour, under the class of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    /// Green: it is the right move.
    Good,
    /// Blue: it was played or found.
    Played,
    /// Red: it is a wrong move.
    Bad,
}

/// The value of `shapes` in the context of a page with boards of the game `G`.
pub fn shapes<G: Draw>() -> Value {
    Value::from_safe_string(G::shapes())
}

/// An `<svg class="board">` of the position, with arrows for some of its legal moves, the last on top.
pub fn board<G: Draw>(position: &G, arrows: &[(G::Move, Arrow)]) -> Value {
    let arrows: String = arrows.iter().map(|&(mv, kind)| arrow(position.arrow(mv), kind)).collect();
    let place = |Sprite { at: Point { x, y }, svg }| format!(r#"<g transform="translate({x} {y})">{svg}</g>"#);
    let pieces: String = position.sprites().into_iter().map(place).collect();
    let (view, label, background) = (G::VIEW_BOX, position.write(Notation::Native), G::BACKGROUND);
    Value::from_safe_string(format!(
        r#"<svg class="board" viewBox="{view}" role="img" aria-label="{label}">{background}{pieces}{arrows}</svg>"#
    ))
}

fn arrow([from, to]: [Point; 2], kind: Arrow) -> String {
    // A played move is slimmer, so that a good or bad one shows round it.
    let (class, shaft, head, short) = match kind {
        Arrow::Good => ("good", 12, 30, 4),
        Arrow::Bad => ("bad", 12, 30, 4),
        Arrow::Played => ("played", 6, 17, 16),
    };
    let (across, down) = (f64::from(to.x - from.x), f64::from(to.y - from.y));
    let (tip, angle) = (across.hypot(down) as i32 - short, down.atan2(across).to_degrees());
    let (neck, Point { x, y }) = (tip - head * 3 / 2, from);
    let outline = format!("M22 -{shaft}H{neck}V-{head}L{tip} 0 {neck} {head}V{shaft}H22z");
    format!(r#"<path class="arrow {class}" transform="translate({x} {y}) rotate({angle:.1})" d="{outline}"/>"#)
}
