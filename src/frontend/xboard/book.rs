//! Showing the book's moves.

use super::Xboard;
use crate::book::{BOOK_FILE, percentages};

impl Xboard<'_> {
    /// Answers `bk`. Each line starts with a space, and an empty one ends the list.
    pub(super) fn show_book(&mut self) {
        let file = self.session.engine.options().get(&BOOK_FILE);
        let name = file.map_or("The built-in book".to_owned(), |path| path.display().to_string());
        let lines = match self.book_moves() {
            None => vec!["No book is in use.".to_owned()],
            Some(moves) if moves.is_empty() => vec![format!("{name} has no move here.")],
            Some(moves) => [vec![format!("{name}:")], moves].concat(),
        };
        lines.iter().for_each(|line| self.link.send(&format!(" {line}")));
        self.link.send("");
    }

    /// Opens an analysis with the book's moves, as a line of depth 0.
    pub(super) fn post_book(&mut self) {
        if let Some(moves) = self.book_moves().filter(|moves| !moves.is_empty()) {
            self.link.send(&format!("0 0 0 0 ({})", moves.join(", ")));
        }
    }

    fn book_moves(&mut self) -> Option<Vec<String>> {
        let moves = self.session.engine.book_moves(&self.game.setup())?;
        let shares = percentages(moves.iter().map(|&(_, stats)| stats));
        let shown = moves.iter().zip(shares).filter(|_| self.is_playable);
        Some(shown.map(|((mv, stats), share)| format!("{}{} {share:.0}%", self.write(mv), stats.mark.sign())).collect())
    }
}
