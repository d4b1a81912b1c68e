//! Changing a position the old way, with `edit`, `white` and `black`. It works on XBoard's FEN, and so for any game.

use crate::game::Side;

/// A position that is being edited.
#[derive(Clone, Debug)]
pub struct FenEditor {
    /// From the top; an empty square is an empty string.
    rows: Vec<Vec<String>>,
    /// Only in games that have them.
    hands: Option<String>,
    mover: String,
    side: Side,
}

/// `fen` with `mover` to move, and no en passant square.
pub fn with_mover(fen: &str, mover: Side) -> String {
    let replace = |(number, field): (usize, &str)| match number {
        1 => mover.pick("w", "b").to_owned(),
        3 if field.starts_with(char::is_alphabetic) => "-".to_owned(),
        _ => field.to_owned(),
    };
    fen.split(' ').enumerate().map(replace).collect::<Vec<_>>().join(" ")
}

impl FenEditor {
    /// Starts from a position that a game has written.
    pub fn new(fen: &str) -> Self {
        let mut fields = fen.split(' ');
        let (placement, mover) = (fields.next().unwrap_or_default(), fields.next().unwrap_or_default());
        let (board, hands) = placement.split_once('[').map_or((placement, None), |(board, hands)| (board, Some(hands)));
        let cells = |run: &str| run.parse().map_or_else(|_| vec![run.to_owned()], |empty| vec![String::new(); empty]);
        let rows = board.split('/').map(|row| row.split_inclusive(|c| c != '+').flat_map(cells).collect()).collect();
        Self {
            rows,
            hands: hands.map(|hands| hands.replace(['-', ']'], "")),
            mover: mover.to_owned(),
            side: Side::First,
        }
    }

    /// Carries out one of the subcommands other than `.`, if that is what `line` is.
    pub fn obey(&mut self, line: &str) -> Option<()> {
        match line {
            "#" => {
                self.rows.iter_mut().flatten().for_each(String::clear);
                self.hands.iter_mut().for_each(String::clear);
            }
            "c" => self.side = !self.side,
            _ => {
                let (piece, place) = line.split_at_checked(1 + usize::from(line.starts_with('+')))?;
                piece.ends_with(|c: char| c.is_ascii_alphabetic()).then_some(())?;
                let piece = self.side.pick(piece.to_ascii_uppercase(), piece.to_ascii_lowercase());
                self.place(if piece.eq_ignore_ascii_case("x") { "" } else { &piece }, place)?;
            }
        }
        Some(())
    }

    /// `place` is a square, or `@` and a count for the hand.
    fn place(&mut self, piece: &str, place: &str) -> Option<()> {
        let (file, number) = place.split_at_checked(1)?;
        let number = usize::from(number.parse::<u8>().ok()?);
        if file == "@" {
            let hands = self.hands.as_mut()?;
            *hands = hands.replace(piece, "") + &piece.repeat(number);
        } else {
            let row = self.rows.len().checked_sub(number)?;
            piece.clone_into(self.rows.get_mut(row)?.get_mut(usize::from(file.as_bytes()[0].checked_sub(b'a')?))?);
        }
        Some(())
    }

    /// The position. It claims every castling right, and the game keeps those that its kings and rooks bear out.
    pub fn fen(&self) -> String {
        let write_run = |run: &[String]| if run[0].is_empty() { run.len().to_string() } else { run.concat() };
        let write_row = |row: &Vec<String>| row.chunk_by(|a, b| a.is_empty() == b.is_empty()).map(write_run).collect();
        let (board, mover) = (self.rows.iter().map(write_row).collect::<Vec<String>>().join("/"), &self.mover);
        self.hands
            .as_ref()
            .map_or(format!("{board} {mover} KQkq - 0 1"), |hands| format!("{board}[{hands}] {mover} 0 1"))
    }
}
