//! One player's play across many games.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use console::{Alignment, pad_str};
use minijinja::{Value, context};

use super::figures::{Figures, GamePhase, plies_of};
use super::{Language, Reviewable, ReviewedGame};
use crate::game::{Ply, Side};
use crate::record::{Action, Record, Recorded};
use crate::text::single_line;
use crate::tools::html::{self, Arrow};

const WORST_MOMENTS: usize = 6;

/// The moves that a row of the table counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Row {
    All,
    /// A side's index and name.
    Colour(usize, &'static str),
    Phase(GamePhase),
}

/// An error, and the expected score that it lost.
#[derive(Debug)]
struct Moment {
    loss: f64,
    text: String,
    card: Value,
}

/// What `--player` reports. It prints as text.
#[derive(Debug)]
pub struct Summary {
    player: String,
    language: Language,
    /// The player's name as the records spell it.
    names: BTreeSet<String>,
    /// The games played, and of those the losses, draws and wins.
    games: usize,
    results: [usize; 3],
    rows: BTreeMap<Row, Figures>,
    worst: Vec<Moment>,
    book_exits: Vec<String>,
}

impl Summary {
    /// A summary of no games yet.
    pub fn new(player: &str, language: Language) -> Self {
        let (names, rows, worst, book_exits) = Default::default();
        Self { player: player.to_owned(), language, names, games: 0, results: [0; 3], rows, worst, book_exits }
    }

    /// Whether the player had no game.
    pub fn is_empty(&self) -> bool {
        self.games == 0
    }

    /// The player's side in a game: the one with that very name, or else the only one whose name has its words.
    pub fn side_in<G: Recorded>(&self, record: &Record<G>) -> Result<Option<Side>, &'static str> {
        let (wanted, names) =
            (words(&self.player), Side::BOTH.map(|side| words(record.player(side).unwrap_or_default())));
        // Japanese has no spaces between a name's parts, nor before a title.
        let has =
            |name: &[String], word: &String| name.contains(word) || !word.is_ascii() && name.concat().contains(word);
        let fits = |name: &Vec<String>| !wanted.is_empty() && wanted.iter().all(|word| has(name, word));
        let closeness = names.map(|name| (fits(&name), name == wanted));
        match Side::BOTH.map(|side| closeness[side].0 && closeness[side] >= closeness[!side]) {
            [true, true] => Err("the name fits both players"),
            found => Ok(Side::BOTH.into_iter().find(|&side| found[side])),
        }
    }

    /// Counts a game in which the player had `side`.
    pub fn add<G: Reviewable>(&mut self, game: &ReviewedGame<'_, G>, side: Side) {
        let (review, phases) = (game.review, GamePhase::of_each(game.review));
        self.names.insert(game.player(side, self.language));
        self.games += 1;
        game.record.result.iter().for_each(|result| self.results[result.relative_to(side) as usize] += 1);
        for ply in plies_of(review, side) {
            for row in [Row::All, Row::Colour(side as usize, G::PLAYERS[side]), Row::Phase(phases[ply])] {
                self.rows.entry(row).or_default().add(review, ply);
            }
            self.worst.extend(review.moves[ply].judgement.and_then(|_| moment(game, ply, self.language)));
        }
        self.worst.sort_by(|one, other| other.loss.total_cmp(&one.loss));
        self.worst.truncate(WORST_MOMENTS);
        let title = self.language.say("game", &[&game.number]);
        self.book_exits.extend(game.book_exit.map(|exit| format!("{title}: {}", exit.text)));
    }

    fn heading(&self) -> String {
        let ([losses, draws, wins], names) = (self.results, self.names.iter().cloned().collect::<Vec<_>>().join(" / "));
        self.language.say("summary", &[&names, &wins, &draws, &losses, &self.games])
    }

    fn named_rows(&self) -> impl Iterator<Item = (String, Figures)> {
        let key = |row| match row {
            Row::All => "all",
            Row::Colour(_, name) => name,
            Row::Phase(phase) => phase.name(),
        };
        self.rows.iter().map(move |(&row, &figures)| (self.language.say(key(row), &[]), figures))
    }

    /// What the index shows.
    pub(super) fn context(&self) -> Value {
        let worst: Vec<_> = self.worst.iter().map(|moment| moment.card.clone()).collect();
        let rows: Vec<_> = self.named_rows().map(|(name, figures)| context! { name, ..figures.context() }).collect();
        context! { heading => self.heading(), rows, worst }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let say = |key| self.language.say(key, &[]);
        let row = |name: &str, cells: [String; 6]| {
            let cells = cells.map(|cell| pad_str(&cell, 12, Alignment::Right, None).into_owned());
            pad_str(name, 10, Alignment::Left, None).into_owned() + &cells.concat()
        };
        writeln!(f, "{}\n", single_line(&self.heading()))?;
        writeln!(f, "{}", row("", ["moves", "accuracy", "meanLoss", "inaccuracy", "mistake", "blunder"].map(say)))?;
        for (name, figures) in self.named_rows() {
            let [inaccuracies, mistakes, blunders] = figures.errors.map(|count| count.to_string());
            let (moves, accuracy, loss) = (figures.moves.to_string(), figures.accuracy(), figures.mean_loss());
            writeln!(f, "{}", row(&name, [moves, accuracy, loss, inaccuracies, mistakes, blunders]))?;
        }
        let worst = self.worst.iter().map(|moment| moment.text.clone()).collect();
        for (key, lines) in [("worst", &worst), ("book", &self.book_exits)].into_iter().filter(|it| !it.1.is_empty()) {
            writeln!(f, "\n{}", say(key))?;
            lines.iter().try_for_each(|line| writeln!(f, "  {}", single_line(line)))?;
        }
        Ok(())
    }
}

fn words(name: &str) -> Vec<String> {
    let is_gap = |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-');
    name.split(is_gap).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn moment<G: Reviewable>(game: &ReviewedGame<'_, G>, ply: Ply, language: Language) -> Option<Moment> {
    let (before, played) = (&game.review.positions[ply], game.record.main.steps[ply].action.into_move()?);
    let (position, best, loss) = (&before.position, *before.line.first()?, game.review.loss(ply));
    let (title, opponent) = (language.say("game", &[&game.number]), game.player(!position.mover(), language));
    let [move_text, best_text] =
        [position.write_numbered(Action::Move(played), before.last).join(" "), position.write_reply(best, before.last)];
    let text = language.say("moment", &[&title, &opponent, &move_text, &(loss * 100.0).round(), &best_text]);
    let card = context! {
        game => game.number,
        ply => ply + 1,
        text => &text,
        is_turned => position.mover() == Side::Second,
        board => html::board(position, &[(best, Arrow::Good), (played, Arrow::Bad)]),
    };
    Some(Moment { loss, text, card })
}
