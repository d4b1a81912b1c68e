//! Drawing any game's board as lines of text.

use super::style::{self, Appearance};
use crate::game::Side;
use crate::study::{Grid, GridLayout};

/// Backgrounds in the 256-colour palette: for light and dark squares, and for those that the last move changed.
const WOOD: [u8; 2] = [223, 179];
const MARKED: [u8; 2] = [193, 149];
const INK: u8 = 16;
/// For the second player's pieces where both sides' have the same faces, and for the numbers of empty squares.
const OTHER_INK: u8 = 88;
const FAINT_INK: u8 = 94;
const CELL_COLUMNS: usize = 3;

pub struct Board<'a> {
    pub layout: &'a GridLayout,
    pub grid: &'a Grid,
    /// The position before the last move, if that is to be marked.
    pub before: Option<&'a Grid>,
    /// Who sits at the bottom.
    pub bottom: Side,
    pub look: Appearance,
}

impl Board<'_> {
    /// The board, with a note beside its top row, its middle one and its bottom one.
    pub fn lines(&self, [top, middle, bottom]: [String; 3]) -> Vec<String> {
        let rows = self.in_view(self.layout.rows.len());
        let labels: Vec<String> = rows.iter().map(|&row| self.row_label(row)).collect();
        let margin = labels.iter().map(|label| style::width(label)).max().unwrap_or(0) + 1;
        let mut notes = vec![String::new(); rows.len()];
        (notes[0], notes[rows.len() / 2], notes[rows.len() - 1]) = (top, middle, bottom);
        let grid = rows.iter().zip(labels).zip(notes).map(|((&row, label), note)| {
            let label = self.look.paint(&style::right(&label, margin), "dim");
            format!("{label}{}  {note}", self.row(row))
        });
        let indent = |line: String| format!("{:margin$}{line}", "");
        let (far, near) = (self.hand(!self.bottom).map(indent), self.hand(self.bottom).map(indent));
        // With hands the files are read off at the top, as in a shogi diagram.
        let files = self.column_labels().map(indent);
        let (above, below) = if far.is_some() { (files, None) } else { (None, files) };
        let lines = far.into_iter().chain(above).chain(grid).chain(below).chain(near);
        lines.map(|line| line.trim_end().to_owned()).collect()
    }

    /// Rows or columns in the order that the viewer sees them.
    fn in_view(&self, count: usize) -> Vec<usize> {
        (0..count).map(|index| self.bottom.pick(index, count - 1 - index)).collect()
    }

    fn squares(&self, row: usize) -> Vec<usize> {
        let columns = self.layout.columns.len();
        self.in_view(columns).into_iter().map(|column| row * columns + column).collect()
    }

    fn is_numbered(&self) -> bool {
        self.layout.columns.iter().all(|label| label.is_empty())
    }

    fn row_label(&self, row: usize) -> String {
        let names: Vec<String> = self.squares(row).into_iter().filter_map(|it| self.layout.name_of(it)).collect();
        match &names[..] {
            [first, .., last] if self.is_numbered() => format!("{first}-{last}"),
            _ => self.look.legible(self.layout.rows[row]),
        }
    }

    fn column_labels(&self) -> Option<String> {
        let labels = self.in_view(self.layout.columns.len()).into_iter().map(|column| self.layout.columns[column]);
        let text: String = if self.look.colour {
            labels.flat_map(|label| [" ", label, " "]).collect()
        } else {
            labels.map(|label| style::right(label, self.face_width() + 1)).collect()
        };
        (!self.is_numbered())
            .then(|| self.look.paint(&format!("{}{text}", if self.look.colour { " " } else { "" }), "dim"))
    }

    fn face(&self, (side, kind): (Side, usize)) -> &'static str {
        let kind = &self.layout.kinds[kind];
        if self.look.unicode { kind.glyphs[side] } else { kind.plain[side] }
    }

    fn face_width(&self) -> usize {
        (0..self.layout.kinds.len()).map(|kind| style::width(self.face((Side::First, kind)))).max().unwrap_or(1)
    }

    fn is_marked(&self, square: usize) -> bool {
        self.before.is_some_and(|before| before.squares[square] != self.grid.squares[square])
    }

    fn row(&self, row: usize) -> String {
        if self.look.colour {
            return self.squares(row).into_iter().fold(" ".to_owned(), |line, square| line + &self.painted(square));
        }
        // Brackets round the marked squares take the place of the spaces between them.
        let gap = |before: bool, after: bool| [[' ', '['], [']', '|']][usize::from(before)][usize::from(after)];
        let (mut line, mut was_marked) = (String::new(), false);
        for square in self.squares(row) {
            let empty = if self.layout.name_of(square).is_some() { "." } else { "" };
            line.push(gap(was_marked, self.is_marked(square)));
            line += &style::right(self.grid.squares[square].map_or(empty, |it| self.face(it)), self.face_width());
            was_marked = self.is_marked(square);
        }
        line.push(gap(was_marked, false));
        line
    }

    fn painted(&self, square: usize) -> String {
        let (layout, columns) = (self.layout, self.layout.columns.len());
        let shade = usize::from(layout.is_chequered) * ((square % columns + square / columns) % 2);
        let paper = if self.is_marked(square) { MARKED[shade] } else { WOOD[shade] };
        let (text, ink) = match self.grid.squares[square] {
            Some(piece @ (Side::Second, _)) if !layout.is_chequered => (self.face(piece).to_owned(), OTHER_INK),
            Some(piece) => (self.face(piece).to_owned(), INK),
            None if self.is_numbered() => (layout.name_of(square).unwrap_or_default(), FAINT_INK),
            None => (if layout.is_chequered { "" } else { " ・" }.to_owned(), FAINT_INK),
        };
        self.look
            .paint(&style::left(&style::right(&text, CELL_COLUMNS - 1), CELL_COLUMNS), &format!("{ink}.on_{paper}"))
    }

    fn hand(&self, side: Side) -> Option<String> {
        let pile = |(kind, &count): (usize, &u8)| {
            let face = self.face((if self.look.unicode { Side::First } else { side }, kind)).trim();
            (count > 0).then(|| if count > 1 { format!("{face}{count}") } else { face.to_owned() })
        };
        let piles: Vec<String> = self.grid.hands[side].iter().enumerate().filter_map(pile).collect();
        let piles = if piles.is_empty() { "-".to_owned() } else { piles.join(" ") };
        (self.layout.held_kinds > 0).then(|| format!(" {} {piles}", self.look.paint("hand:", "dim")))
    }
}
