//! Showing the book's moves.

use super::Xboard;

impl Xboard<'_> {
    /// Answers `bk`. Each line starts with a space, and an empty one ends the list.
    pub(super) fn show_book(&mut self) {
        let name = self.session.book_name();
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
        let moves = self.session.book_moves(&self.game.setup())?.into_iter().filter(|_| self.is_playable);
        Some(moves.map(|(mv, note)| self.write(&mv) + &note).collect())
    }
}
