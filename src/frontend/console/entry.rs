//! Moves as people type them: whole, as a unique beginning, or in numbered lists.

use anyhow::{Context as _, Result, anyhow, bail};

use super::clock_comments::MoveTimes;
use super::game_record::{GameRecord, MoveNotations, number_of};
use super::style::{self, Appearance};
use crate::engine::with_game;
use crate::game::Side;
use crate::record::RESULTS;
use crate::record::{MoveError, Recorded, quote};
use crate::study::{Grid, Gridded};

/// With no more legal moves than this, a refusal lists them all.
const FEW: usize = 8;
const DOTS: [char; 2] = ['.', '…'];

fn spellings(mv: &MoveNotations) -> impl Iterator<Item = &str> {
    [&mv.human, &mv.native].into_iter().chain(&mv.other).map(String::as_str)
}

/// The legal moves that `text` is the beginning of. What reads as a whole move, though an illegal one, is completed
/// only within a number: `O-O` is never taken for `O-O-O`, but `35-3` is for `35-30`.
fn completions<'a>(moves: &'a [MoveNotations], text: &str, error: MoveError) -> Vec<&'a MoveNotations> {
    let is_digit = |c: char| c.is_ascii_digit();
    let may_follow = |rest: &str| error != MoveError::Illegal || text.ends_with(is_digit) && rest.starts_with(is_digit);
    let matching = |is_equal: fn(&str, &str) -> bool| -> Vec<&MoveNotations> {
        let begins =
            |own: &str| own.split_at_checked(text.len()).is_some_and(|it| is_equal(it.0, text) && may_follow(it.1));
        moves.iter().filter(|mv| spellings(mv).any(begins)).collect()
    };
    Some(matching(str::eq)).filter(|found| !found.is_empty()).unwrap_or_else(|| matching(str::eq_ignore_ascii_case))
}

/// Whether `text` could be meant for a move, and not for a command.
pub fn could_be_move(record: &dyn GameRecord, text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit() || !c.is_ascii())
        || record.read_move(text, record.game().mover()) != Err(MoveError::Unreadable)
        || !completions(&record.legal_moves(), text, MoveError::Unreadable).is_empty()
}

/// The one legal move that `text` names or begins.
pub fn read_move(record: &dyn GameRecord, text: &str, look: Appearance) -> Result<String> {
    let error = match record.read_move(text, record.game().mover()) {
        Ok(mv) => return Ok(mv),
        Err(error) => error,
    };
    let moves = record.legal_moves();
    let list = |moves: &[&MoveNotations]| moves.iter().map(|mv| look.typable(mv)).collect::<Vec<_>>().join(", ");
    let nearest = style::nearest(text, moves.iter().flat_map(spellings));
    let similar = moves.iter().filter(|mv| spellings(mv).any(|own| nearest.contains(&own)));
    let advice = match moves.len() {
        0 => String::new(),
        1..=FEW => format!(" The legal moves: {}.", list(&moves.iter().collect::<Vec<_>>())),
        _ => style::suggest(&similar.map(|mv| look.typable(mv)).collect::<Vec<_>>()),
    };
    match (&completions(&moves, text, error)[..], error) {
        ([mv], _) => Ok(mv.native.clone()),
        ([], MoveError::Illegal) => {
            bail!("Illegal move {}: {}.{advice}", quote(text), obstacle(record, text, &moves))
        }
        ([], MoveError::Ambiguous) => bail!("Ambiguous move {}: several moves fit it.{advice}", quote(text)),
        ([], MoveError::Unreadable) => bail!("Unreadable move {}: no legal move begins so.{advice}", quote(text)),
        (several, _) => bail!("Ambiguous move {}: it could be {}.", quote(text), list(several)),
    }
}

/// Why a move that could be read cannot be played.
fn obstacle(record: &dyn GameRecord, text: &str, moves: &[MoveNotations]) -> String {
    let (mover, players) = (record.game().mover(), record.players());
    if moves.is_empty() {
        "the game is over".to_owned()
    } else if record.is_in_check() {
        format!("{} is in check", players[mover])
    } else if record.read_move(text, !mover).is_ok() {
        format!("that is a move for {}, and it is {}'s turn", players[!mover], players[mover])
    } else if record.is_forced() {
        format!("{} must capture, and take the most", players[mover])
    } else {
        hindrance(record, text).unwrap_or_else(|| format!("no piece of {}'s moves that way", players[mover]))
    }
}

/// What keeps a move from being legal, found by taking each piece off the board in turn: one that blocks, pins or guards.
fn hindrance(record: &dyn GameRecord, text: &str) -> Option<String> {
    let (grid, _) = record.grids();
    let allows = |grid: &Grid| with_game!(record.kind(), G => G::from_sketch(grid).is_ok_and(|position| position.read_human(text).is_ok()));
    if allows(&grid) {
        return Some("the right to it has been lost".to_owned());
    }
    let hinders = |&square: &usize| {
        let mut without = grid.clone();
        without.squares[square].take().is_some() && allows(&without)
    };
    let square = (0..grid.squares.len()).find(hinders)?;
    let owner = record.players()[grid.squares[square]?.0];
    Some(format!("{owner}'s piece on {} prevents it", record.layout().name_of(square)?))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryToken<'a> {
    /// A move's number, and whether dots say that the move is the second with that number.
    Number(u32, bool),
    Move(&'a str),
}

/// Reads `1 e4 e5 2.Nf3`, `2... Nc6` or `2. ... Nc6`. A number with nothing after it is the beginning of a move.
pub fn tokens<'a>(words: &[&'a str]) -> Vec<EntryToken<'a>> {
    let words = match words {
        [moves @ .., result] if !moves.is_empty() && RESULTS.contains(result) => moves,
        _ => words,
    };
    let mut tokens = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
        let (digits, mv) = (&word[..word.len() - after_digits.len()], after_digits.trim_start_matches(DOTS));
        let dots = &after_digits[..after_digits.len() - mv.len()];
        let is_number = !dots.is_empty() || mv.is_empty() && digits.len() < 4 && index + 1 < words.len();
        match (digits.parse(), tokens.last_mut()) {
            (Ok(number), _) if is_number => tokens.push(EntryToken::Number(number, dots.len() > 1)),
            (_, Some(EntryToken::Number(_, is_reply))) if digits.is_empty() && !dots.is_empty() => *is_reply = true,
            _ => {
                tokens.push(EntryToken::Move(word));
                continue;
            }
        }
        tokens.extend((!mv.is_empty()).then_some(EntryToken::Move(mv)));
    }
    tokens
}

/// The game after a list of moves, in which a number takes back as far as that move.
pub fn after_list(record: &dyn GameRecord, tokens: &[EntryToken<'_>], look: Appearance) -> Result<Box<dyn GameRecord>> {
    let mut record = record.duplicate();
    for &token in tokens {
        match token {
            EntryToken::Number(number, is_reply) => go_back_to(record.as_mut(), number, is_reply)?,
            EntryToken::Move(text) => {
                let place = || look.legible(&record.label());
                let mv = read_move(record.as_ref(), text, look).map_err(|error| anyhow!("At {} {error}", place()))?;
                record.play(&mv, MoveTimes::default())?;
            }
        }
    }
    Ok(record)
}

fn go_back_to(record: &mut dyn GameRecord, number: u32, is_reply: bool) -> Result<()> {
    let coming = record.label();
    let is_past_it = |label: &str| match number_of(label) {
        Some(own) => own > number || own == number && !is_reply && label.ends_with("..."),
        None => false,
    };
    while is_past_it(&record.label()) && record.undo() {}
    let label = record.label();
    if number_of(&label) != Some(number) || is_reply && label.ends_with('.') && !label.ends_with("...") {
        let dots = if is_reply { "..." } else { "" };
        bail!("The game has no move {number}{dots}: the next is {}", coming.trim_end_matches(|c: char| !c.is_ascii()));
    }
    Ok(())
}

/// A side by its name, its colour, or the first letter of its colour.
pub fn side_named(record: &dyn GameRecord, name: &str) -> Result<Side> {
    let (players, colours) = (record.players(), record.layout().colours);
    let names = |side: Side| [players[side], colours[side], &colours[side][..1], side.pick("first", "second")];
    let side = Side::BOTH.into_iter().find(|&side| names(side).iter().any(|own| own.eq_ignore_ascii_case(name)));
    side.with_context(|| format!("{} is no side of this game; they are {}.", quote(name), players.join(" and ")))
}
