//! Web pages for annotated games: one for each, and an index.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijinja::{Value, context};

use super::figures::Figures;
use super::review::is_known;
use super::{Language, Reviewable, ReviewedGame, Summary, page};
use crate::game::{Outcome, Side};
use crate::tools::html::{self, Page};

/// The tags that are shown under the players' names.
const OCCASION: [&str; 5] = ["Event", "Site", "Date", "START_TIME", "Opening"];

/// A directory of pages, as it grows.
#[derive(Debug)]
pub struct Site {
    directory: PathBuf,
    language: Language,
    page: Page,
    /// What the index says of each game.
    games: Vec<Value>,
    /// The shapes that its boards need, by the name of the game.
    shapes: BTreeMap<&'static str, String>,
}

impl Site {
    /// Makes the directory, so that a bad path shows before the analysis and not after it.
    pub fn new(directory: &Path, language: Language) -> Result<Self> {
        std::fs::create_dir_all(directory).with_context(|| format!("cannot write {}", directory.display()))?;
        let page = Page::new(include_str!("page/game.html"))?;
        Ok(Self { directory: directory.to_owned(), language, page, games: Vec::new(), shapes: BTreeMap::new() })
    }

    /// Writes the page of a game, which opens with the side `bottom` nearest.
    pub fn add<G: Reviewable>(&mut self, game: &ReviewedGame<'_, G>, bottom: Side) -> Result<()> {
        let heading = self.heading(game);
        let context = context! {
            game => heading.clone(),
            graph => page::graph(game.review),
            data => html::json(&page::data(game, bottom, self.language))?,
            script => Value::from_safe_string(page::script()),
            view_box => G::VIEW_BOX,
            background => Value::from_safe_string(G::BACKGROUND.to_owned()),
            shapes => html::shapes::<G>(),
            ..self.common()
        };
        self.games.push(heading);
        self.shapes.entry(G::NAME).or_insert_with(G::shapes);
        self.page.write(&self.directory.join(format!("game-{}.html", game.number)), context)
    }

    /// The index of the pages.
    pub fn index(&self, summary: Option<&Summary>) -> Result<String> {
        let summary = summary.filter(|summary| !summary.is_empty()).map(Summary::context);
        let shapes = Value::from_safe_string(self.shapes.values().map(String::as_str).collect());
        let context = context! { games => self.games.clone(), summary, shapes, ..self.common() };
        Page::new(include_str!("page/index.html"))?.render(context)
    }

    fn common(&self) -> Value {
        let words = Value::from(self.language.phrases().clone());
        let style = Value::from_safe_string(include_str!("page/style.css").to_owned());
        context! { language => self.language.code(), words, style }
    }

    /// Who played, where, and how well.
    fn heading<G: Reviewable>(&self, game: &ReviewedGame<'_, G>) -> Value {
        let ReviewedGame { number, record, review, book_exit } = *game;
        let player = |side| {
            let rating = G::rating(record, side).filter(|rating| is_known(rating)).unwrap_or_default();
            context! { name => game.player(side, self.language), rating, figures => Figures::of(review, side).context() }
        };
        let occasion = OCCASION.into_iter().filter_map(|name| record.tags.get(name)).filter(|value| is_known(value));
        context! {
            number,
            title => self.language.say("game", &[&number]),
            players => Side::BOTH.map(player).to_vec(),
            occasion => occasion.map(String::from).collect::<Vec<_>>(),
            result => record.result.map(|result| self.result::<G>(result)).unwrap_or_default(),
            book => book_exit.map(|exit| context! { ply => exit.ply, text => &exit.text }),
        }
    }

    fn result<G: Reviewable>(&self, result: Outcome) -> String {
        if !G::NAMES_THE_WINNER {
            return G::LAYOUT.results[result as usize].replace("1/2", "½");
        }
        let winner = self.language.say(G::PLAYERS[usize::from(result == Outcome::Loss)], &[]);
        self.language.say(if result == Outcome::Draw { "draw" } else { "wins" }, &[&winner])
    }
}
