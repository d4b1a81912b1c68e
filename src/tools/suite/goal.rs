//! What a position asks for.

use super::SuiteEntry;
use crate::game::{Notation, Score};
use crate::protocol::uci::Dialect;
use crate::record::{MoveError, Recorded, quote};
use crate::study::epd::{Operation, looks_like_move};

/// The longest mate that can be asked for.
const LONGEST_MATE: i32 = 100_000;
/// What may stand between the moves of a list.
const FILLERS: [&str; 6] = ["or", "and", "e.p.", "ep", "ch", "mate"];

/// The answer that a suite expects. Moves are in protocol notation.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// `bm`: one of these must be played.
    pub best: Vec<String>,
    /// `am`: none of these may be.
    pub avoid: Vec<String>,
    /// `dm` or `bm #N`: the length of a mate, negative if the mover is mated. See [`mate_length`].
    pub mate: Option<i32>,
    /// What each move earns, as in the Strategic Test Suite.
    pub points: Vec<(String, u32)>,
}

/// The length of a mate as the game's players count it, which is as its protocol does: in moves or in plies.
pub fn mate_length(score: Score, dialect: Dialect) -> Option<i32> {
    dialect.pick(score.mate_moves(), score.mate_plies())
}

impl Goal {
    /// Reads the operations of an entry of the game `G`.
    pub(super) fn read<G: Recorded>(entry: &SuiteEntry) -> Result<Self, String> {
        let position: G = entry.board();
        let (mut goal, mut mates) = (Self { points: points(&position, entry)?, ..Self::default() }, Vec::new());
        for (index, operation) in entry.operations.iter().enumerate() {
            let list = match operation.opcode.as_str() {
                "bm" => &mut goal.best,
                "am" => &mut goal.avoid,
                "dm" => {
                    mates.push(operation.operands.first().cloned().unwrap_or_default());
                    continue;
                }
                _ => continue,
            };
            let strays = stray_moves(&position, &entry.operations[index + 1..]);
            let (counts, words): (Vec<_>, Vec<_>) =
                words(operation).chain(strays).partition(|word| is_mate_count(word));
            let moves = moves(&position, &words).map_err(|cause| format!("{}: {cause}", operation.opcode))?;
            if moves.is_empty() && counts.is_empty() {
                return Err(format!("{} has no move", operation.opcode));
            }
            if !list.is_empty() && *list != moves {
                return Err(format!("{} is given twice, with different moves", operation.opcode));
            }
            *list = moves;
            mates.extend(counts.into_iter().map(str::to_owned));
        }
        goal.mate = mate(&mates)?;
        if goal.best.is_empty() {
            let most = goal.most_points();
            goal.best.extend(goal.points.iter().filter(|(_, points)| Some(*points) == most).map(|(mv, _)| mv.clone()));
        }
        match goal.best.iter().find(|mv| goal.avoid.contains(mv)) {
            Some(mv) => Err(format!("{mv} is both the best move and one to avoid")),
            None => Ok(goal),
        }
    }

    /// Whether it asks for nothing.
    pub fn is_empty(&self) -> bool {
        self.best.is_empty() && self.avoid.is_empty() && self.mate.is_none()
    }

    /// Whether a move, and the length of the mate seen with it, are right.
    ///
    /// Beside `bm`, a mate's length is an analyst's note, often far out of a test's reach; the move alone counts.
    pub fn is_met(&self, mv: &str, mate: Option<i32>) -> bool {
        let is_among = |moves: &[String]| moves.iter().any(|other| other == mv);
        let is_short_enough =
            |asked: i32| mate.is_some_and(|seen| seen.signum() == asked.signum() && seen.abs() <= asked.abs());
        !is_among(&self.avoid)
            && if self.best.is_empty() { self.mate.is_none_or(is_short_enough) } else { is_among(&self.best) }
    }

    /// What the best move earns, if moves earn points.
    pub fn most_points(&self) -> Option<u32> {
        self.points.iter().map(|(_, points)| *points).max()
    }

    /// What a move earns.
    pub fn points_of(&self, mv: &str) -> u32 {
        self.points.iter().find(|(other, _)| other == mv).map_or(0, |(_, points)| *points)
    }
}

fn words(operation: &Operation) -> impl Iterator<Item = &str> {
    operation.operands.iter().flat_map(|operand| operand.split([' ', ',', '/', '|'])).filter(|word| !word.is_empty())
}

/// The rest of a list whose moves were parted by semicolons: `bm e4; d4;`.
fn stray_moves<'a, G: Recorded>(position: &G, following: &'a [Operation]) -> impl Iterator<Item = &'a str> {
    let is_move = |next: &&Operation| {
        next.operands.is_empty() && looks_like_move(&next.opcode) && position.read_human(&next.opcode).is_ok()
    };
    following.iter().take_while(is_move).map(|next| next.opcode.as_str())
}

fn is_mate_count(word: &str) -> bool {
    word.strip_prefix(['#', 'M'])
        .is_some_and(|count| count.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c)))
}

fn mate(texts: &[String]) -> Result<Option<i32>, String> {
    let read = |text: &String| {
        let length = text.trim_start_matches(['#', 'M']).parse().ok();
        let length = length.filter(|length: &i32| *length != 0 && (-LONGEST_MATE..=LONGEST_MATE).contains(length));
        length.ok_or_else(|| format!("{} is not the length of a mate", quote(text)))
    };
    match texts.iter().map(read).collect::<Result<Vec<_>, _>>()?[..] {
        [first, ref others @ ..] if others.iter().any(|&other| other != first) => {
            Err("it gives two lengths of mate".to_owned())
        }
        ref lengths => Ok(lengths.first().copied()),
    }
}

fn read_move<G: Recorded>(position: &G, text: &str) -> Result<String, MoveError> {
    Ok(position.write_move(position.read_human(text)?, Notation::Native, &G::Rules::default()))
}

/// Reads a list of moves. Prose may follow it, but then no move, which might be one to play or one to avoid.
fn moves<G: Recorded>(position: &G, words: &[&str]) -> Result<Vec<String>, String> {
    let (mut moves, mut is_over) = (Vec::new(), false);
    for word in words {
        let word = without_number(word.trim_start_matches(['(', '[']).trim_end_matches([')', ']']));
        if !word.contains(char::is_alphanumeric) || FILLERS.contains(&word) {
            continue;
        }
        match read_move(position, word.trim_end_matches('.')) {
            _ if is_over && looks_like_move(word) => {
                return Err(format!("it is unclear whether {} is meant", quote(word)));
            }
            _ if is_over => {}
            Ok(mv) if moves.contains(&mv) => {}
            Ok(mv) => moves.push(mv),
            Err(error) if moves.is_empty() || looks_like_move(word) || error == MoveError::Ambiguous => {
                return Err(format!("{error} {}", quote(word)));
            }
            Err(_) => is_over = true,
        }
    }
    Ok(moves)
}

/// `Qg6` of `23...Qg6`.
fn without_number(word: &str) -> &str {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if rest.starts_with(['.', '…']) { rest.trim_start_matches(['.', '…']) } else { word }
}

/// Reads `c0 "f5=10, Bf2=3"`, or else moves in `c9` or `c7` with their points in `c8`. Any other comment is prose.
fn points<G: Recorded>(position: &G, entry: &SuiteEntry) -> Result<Vec<(String, u32)>, String> {
    let text = |opcode| entry.all(opcode).next().map(Operation::text).unwrap_or_default();
    let (paired, numbers) = (text("c0").replace(" =", "=").replace("= ", "="), text("c8"));
    let split =
        |text: &'_ str| text.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect::<Vec<_>>();
    let pair =
        |word: &String| word.rsplit_once('=').and_then(|(mv, points)| Some((mv.to_owned(), points.parse().ok()?)));
    let zipped = |opcode| {
        let (moves, numbers) = (split(&text(opcode)), split(&numbers));
        let is_table = moves.len() == numbers.len();
        moves
            .into_iter()
            .zip(numbers)
            .map(|(mv, points)| Some((mv, points.parse().ok()?)))
            .collect::<Option<_>>()
            .filter(|_| is_table)
    };
    let tables: [Option<Vec<(String, u32)>>; 3] =
        [split(&paired).iter().map(pair).collect(), zipped("c9"), zipped("c7")];
    let has_a_move =
        |table: &Vec<(String, u32)>| table.iter().any(|(mv, _)| looks_like_move(mv) && position.read_human(mv).is_ok());
    let resolve = |table: Vec<(String, u32)>| -> Result<Vec<_>, String> {
        let read = |(mv, points): (String, u32)| {
            Ok((read_move(position, &mv).map_err(|error| format!("points: {error} {}", quote(&mv)))?, points))
        };
        table.into_iter().map(read).collect()
    };
    tables.into_iter().flatten().filter(has_a_move).map(resolve).reduce(Result::or).unwrap_or(Ok(Vec::new()))
}
