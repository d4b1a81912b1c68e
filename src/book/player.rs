//! Books and learning in play: what an engine asks before a search, and tells after it.

use std::path::PathBuf;

use fastrand::Rng;

use super::learning_file::{LearningEntry, LearningFile};
use super::learning_log::{LearningLog, LoggedMove};
use super::style::{BOOK_EVAL_DIFF, BOOK_STYLE, BookCandidate, least_score};
use super::{Book, BookError, BookMove, Bookable, Mark, Stats};
use crate::game::{Key, Line, Outcome, Ply, Score, Side};
use crate::options::{Options, Setting, Spec};

/// Whether a book is played from.
pub const OWN_BOOK: Setting<bool> = Setting::switch(
    "OwnBook",
    false,
    "Play from the opening book. It is on in XBoard and the console, and when a flag, a variable or the config file names a book.",
)
.alias(&["USI_OwnBook", "book"]);
/// Which book.
pub const BOOK_FILE: Setting<Option<PathBuf>> = Setting::path(
    "BookFile",
    "A book to use in place of the built-in one: Polyglot `.bin`; for shogi `.db`, `.ybb`, `.sbk` or Apery's `.bin`; for \
     draughts `.dbk`.",
)
.alias(&["opening-book"]);
/// How long the book is used.
pub const BOOK_DEPTH: Setting<i32> =
    Setting::number("BookDepth", 1000, [0, 1000], "For how many plies of a game the book is used.");
/// Whether a book is also probed with the colours reversed.
pub const FLIPPED_BOOK: Setting<bool> =
    Setting::switch("FlippedBook", true, "Look for a position that the book lacks with the board turned round too.");
const BOOK_SEED: Setting<i32> =
    Setting::number("BookSeed", 0, [0, i32::MAX], "Makes the choice of book moves repeatable, unless it is 0.");
const BOOK_LEARNING: Setting<bool> =
    Setting::switch("BookLearning", false, "Let results, and the scores on leaving the book, steer later choices.");
const POSITION_LEARNING: Setting<bool> =
    Setting::switch("PositionLearning", false, "Remember where the score collapsed, and do not go there again.")
        .alias(&["hash-learn"]);
const LEARNING_FILE: Setting<Option<PathBuf>> =
    Setting::path("LearningFile", "Where both kinds of learning are kept, in place of `.marid-learning` at home.");

/// How far a line is followed through the book.
const PV_PLIES: usize = 8;

/// What a [`BookPlayer`] has done to the moves of a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookChoice {
    /// If the one move that is left is the book's, what the book says of it.
    pub stats: Option<Stats>,
    had_choice: bool,
}

/// An engine's book and its experience. A file that fails is reported once, and then done without.
#[derive(Debug)]
pub struct BookPlayer<G: Bookable> {
    options: Options,
    book: Option<Book<G>>,
    learning_file: Option<LearningFile>,
    learning_log: LearningLog<G>,
    rng: Rng,
    /// What went wrong with the book and with the learning file, until it has been told.
    errors: [Option<String>; 2],
}

impl<G: Bookable> Default for BookPlayer<G> {
    fn default() -> Self {
        let (options, learning_log) = (Options::default(), LearningLog::default());
        Self { options, book: None, learning_file: None, learning_log, rng: Rng::new(), errors: [None, None] }
    }
}

impl<G: Bookable> BookPlayer<G> {
    /// The options it reads.
    pub fn options() -> impl Iterator<Item = Spec> {
        let book =
            [OWN_BOOK.spec, BOOK_FILE.spec, BOOK_STYLE.spec, BOOK_EVAL_DIFF.spec, BOOK_DEPTH.spec, BOOK_SEED.spec];
        let learning = [BOOK_LEARNING.spec, POSITION_LEARNING.spec, LEARNING_FILE.spec];
        book.into_iter().chain(G::FLIP.map(|_| FLIPPED_BOOK.spec)).chain(learning)
    }

    /// Takes on the new value of an option, if it is one of its own. Files are opened now, while no clock runs.
    pub fn configure(&mut self, changed: Spec, options: &Options) {
        let before = std::mem::replace(&mut self.options, options.clone());
        if changed == BOOK_SEED.spec {
            let seed = options.get(&BOOK_SEED);
            self.rng = if seed == 0 { Rng::new() } else { Rng::with_seed(seed as u64) };
        } else if changed == BOOK_FILE.spec || options.get(&OWN_BOOK) != before.get(&OWN_BOOK) {
            self.open_book();
        } else if [BOOK_LEARNING.spec, POSITION_LEARNING.spec, LEARNING_FILE.spec].contains(&changed) {
            let at_home = || std::env::home_dir().unwrap_or_default().join(".marid-learning");
            let learns = options.get(&BOOK_LEARNING) || options.get(&POSITION_LEARNING);
            self.learning_file = learns.then(|| LearningFile::new(options.get(&LEARNING_FILE).unwrap_or_else(at_home)));
            self.errors[1] = None;
        }
    }

    fn open_book(&mut self) {
        (self.book, self.errors[0]) = (None, None);
        if self.options.get(&OWN_BOOK) {
            match self.options.get(&BOOK_FILE).map_or_else(Book::built_in, |path| Book::open(&path)) {
                Ok(book) => self.book = Some(book),
                Err(error) => self.drop_book(&error),
            }
        }
    }

    fn drop_book(&mut self, error: &BookError) {
        let name = self.options.get(&BOOK_FILE).unwrap_or_default();
        (self.book, self.errors[0]) = (None, Some(format!("playing without the book {}: {error}", name.display())));
    }

    /// What the user should be told, once.
    pub fn take_messages(&mut self) -> Vec<String> {
        self.errors.iter_mut().filter_map(Option::take).collect()
    }

    /// All that the book has for a position, unless no book is in use.
    pub fn book_moves(&mut self, position: &G) -> Option<Vec<BookMove<G>>> {
        self.book
            .as_ref()?
            .moves(position, self.options.get(&FLIPPED_BOOK))
            .inspect_err(|error| self.drop_book(error))
            .ok()
    }

    /// The move `first` with the book's best play after it: its best-scored moves, or else the replies that it expects.
    pub fn principal_variation(&mut self, position: &G, first: BookMove<G>) -> Vec<G::Move> {
        let (mut position, mut line, mut next) = (*position, Vec::new(), Some(first));
        while let Some(BookMove { mv, stats }) = next.filter(|_| line.len() < PV_PLIES) {
            line.push(mv);
            position = position.play(mv);
            let listed = self.book_moves(&position).unwrap_or_default().into_iter().rev();
            let best = listed.filter(|listed| listed.stats.is_playable()).max_by_key(|listed| listed.stats.score);
            next = best.or_else(|| Some(BookMove { mv: position.book_move(stats.reply)?, stats: Stats::default() }));
        }
        line
    }

    /// Narrows the `moves` that a search is to choose from: to one from the book, or else to those not known to be bad.
    pub fn choose_moves(&mut self, line: &Line<G>, moves: &mut Vec<G::Move>) -> BookChoice {
        let learned_entries =
            if self.learning_log.is_other_game(line) { self.learning_log.close(None, None) } else { Vec::new() };
        self.learn(learned_entries);
        let position = line.position();
        let listed = self.book_moves(position).unwrap_or_default();
        let blunders = self.learning_file_for(&POSITION_LEARNING).map(|learning_file| &learning_file.blunders);
        exclude(moves, |mv| listed.iter().any(|listed| listed.mv == mv && listed.stats.mark == Mark::Never));
        exclude(moves, |mv| blunders.is_some_and(|blunders| blunders.contains(&(position.key(), G::encode(mv)))));

        let (choices, candidates): (Vec<_>, Vec<_>) = listed
            .iter()
            .filter(|listed| moves.contains(&listed.mv))
            .filter_map(|listed| Some((listed.mv, self.candidate(line, listed)?)))
            .unzip();
        let least_score = least_score(listed.iter().map(|listed| listed.stats), self.options.get(&BOOK_EVAL_DIFF));
        let Some(chosen) = self.options.get(&BOOK_STYLE).choose(&candidates, least_score, &mut self.rng) else {
            return BookChoice { stats: None, had_choice: moves.len() > 1 };
        };
        *moves = vec![choices[chosen]];
        BookChoice { stats: Some(candidates[chosen].stats), had_choice: choices.len() > 1 }
    }

    /// A book move with our experience of it, if it may be played now.
    fn candidate(&self, line: &Line<G>, &BookMove { mv, stats }: &BookMove<G>) -> Option<BookCandidate> {
        let (position, learning_file) = (line.position(), self.learning_file_for(&BOOK_LEARNING));
        let (id, next) = ((position.key(), G::encode(mv)), position.play(mv).key());
        let is_allowed = stats.is_playable()
            && position.plies_played() < self.options.get(&BOOK_DEPTH) as Ply
            && line.past().iter().all(|(earlier, _)| earlier.key() != next)
            && !learning_file.is_some_and(|learning_file| learning_file.refuted.contains(&id));
        let experience = learning_file.and_then(|learning_file| learning_file.rewards.get(&id).copied()).unwrap_or(0);
        is_allowed.then_some(BookCandidate { stats, experience })
    }

    /// The positions where the score has collapsed, each with that score and its depth, to seed a search with.
    pub fn collapses(&self) -> impl Iterator<Item = (Key, Score, i32)> {
        self.learning_file_for(&POSITION_LEARNING)
            .into_iter()
            .flat_map(|learning_file| learning_file.collapses.iter().copied())
    }

    /// Hears what the search that had this `book_choice` chose at the end of `line`.
    pub fn observe(&mut self, line: &Line<G>, book_choice: BookChoice, mv: G::Move, score: Score, depth: i32) {
        if self.learning_file.is_some() {
            let (ply, position) = (line.past().len(), *line.position());
            let (is_from_book, had_choice) = (book_choice.stats.is_some(), book_choice.had_choice);
            let learned_entries =
                self.learning_log.enter(line, LoggedMove { ply, position, mv, score, depth, is_from_book, had_choice });
            self.learn(learned_entries);
        }
    }

    /// Hears that the game is over, with `result` if that is known: for `side`, or else for the engine.
    pub fn end_game(&mut self, result: Option<Outcome>, side: Option<Side>) {
        let learned_entries = self.learning_log.close(result, side);
        if !learned_entries.is_empty() {
            self.learn(learned_entries);
        }
    }

    fn learning_file_for(&self, kind: &Setting<bool>) -> Option<&LearningFile> {
        self.learning_file.as_ref().filter(|_| self.options.get(kind))
    }

    /// Writes down the entries of the kinds that are wanted, and reads those of other engines.
    fn learn(&mut self, mut learned_entries: Vec<(Key, LearningEntry)>) {
        learned_entries.retain(|(_, learned)| match learned {
            LearningEntry::Reward(..) | LearningEntry::Refuted(_) => self.options.get(&BOOK_LEARNING),
            LearningEntry::Blunder(_) | LearningEntry::Collapse(..) => self.options.get(&POSITION_LEARNING),
        });
        if let Some(learning_file) = &mut self.learning_file
            && let Err(error) = learning_file.exchange(&learned_entries)
        {
            self.errors[1] =
                Some(format!("playing without the learning file {}: {error}", learning_file.path().display()));
            self.learning_file = None;
        }
    }
}

/// A GUI may leave without a word after the last game.
impl<G: Bookable> Drop for BookPlayer<G> {
    fn drop(&mut self) {
        self.end_game(None, None);
    }
}

/// Removes the bad moves, unless all are.
fn exclude<M: Copy>(moves: &mut Vec<M>, is_bad: impl Fn(M) -> bool) {
    if !moves.iter().all(|&mv| is_bad(mv)) {
        moves.retain(|&mv| !is_bad(mv));
    }
}
