//! `book build`, `book dump`, `book probe` and `book widen`.

use std::io::{self, BufWriter, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use clap::{Args, Subcommand};

use super::flags::{self, with_jobs};
use super::{Context, UsageError, say, warn};
use crate::book::{
    Book, BookBuilder, BookContents, BookFormat, Bookable, FLIPPED_BOOK, ensure_open_format, percentages,
};
use crate::engine::{GameKind, with_game};
use crate::eval::Evaluation;
use crate::files;
use crate::game::Notation;
use crate::options::{FromOptions, Options};
use crate::record::{Input, Recorded};
use crate::search::{Method, Tactics};
use crate::tools::book::{
    Build, BuildTotals, Dump, Filter, Widening, dump, is_book, is_written_in, lines, starts_as_book,
};

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Build and inspect opening books
    #[command(subcommand)]
    Book(Action),
}

#[derive(Debug, Subcommand)]
pub enum Action {
    /// Build a book from games, written lines and other books
    Build(BuildArguments),
    /// Write a book out as lines that build it again
    Dump {
        /// A Polyglot or Apery `.bin`, a shogi `.db`, `.ybb` or `.sbk`, or a draughts `.dbk`
        book: PathBuf,
        /// Add each move's results, score and depth
        #[arg(long, short)]
        verbose: bool,
    },
    /// List a book's moves in one position
    Probe {
        /// A Polyglot or Apery `.bin`, a shogi `.db`, `.ybb` or `.sbk`, or a draughts `.dbk`
        book: PathBuf,
        /// A FEN, an SFEN or `startpos`, and perhaps `moves` and some moves; or a line as it is written, `1. e4 e5`
        #[arg(long, default_value = "startpos")]
        position: String,
        /// The same as --position
        #[arg(conflicts_with = "position")]
        line: Vec<String>,
    },
    /// Search a book's positions, and print lines that add the search's moves and switch off poor ones
    Widen(WidenArguments),
}

#[derive(Debug, Args)]
pub struct BuildArguments {
    /// Games (PGN, CSA, KIF, PDN), Djinn's or GNU Chess's lines, or books
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The book to write: Polyglot for chess, YaneuraOu's for shogi, .dbk for draughts
    #[arg(long, value_name = "BOOK")]
    out: PathBuf,
    /// Games or lines whose last moves are never to be played; it may be given several times
    #[arg(long, value_name = "FILE")]
    anti: Vec<PathBuf>,
    /// Leave out written lines that lose material without getting it back
    #[arg(long)]
    no_gambits: bool,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    filter: Filter,
}

#[derive(Debug, Args)]
pub struct WidenArguments {
    /// A Polyglot or Apery `.bin`, a shogi `.db`, `.ybb` or `.sbk`, or a draughts `.dbk`
    book: PathBuf,
    /// The nodes of each search
    #[arg(long, default_value_t = 100_000)]
    nodes: u64,
    /// Switch off a move that is this many centipawns worse than the search's own
    #[arg(long, default_value_t = 100)]
    margin: u16,
    /// How many threads work [default: one a core]
    #[arg(long, value_parser = flags::jobs)]
    jobs: Option<NonZeroUsize>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let Self::Book(action) = self;
        let game_of = |book: &Path| context.game.or_else(|| game_of_book(book)).unwrap_or_default();
        match action {
            Action::Build(arguments) => arguments.run(context),
            Action::Dump { book, verbose } => with_game!(game_of(&book), G => print_dump::<G>(&book, verbose)),
            Action::Probe { book, position, line } => {
                let position = if line.is_empty() { position } else { line.join(" ") };
                let game = game_of(&book);
                with_game!(game, G => probe::<G>(&book, &position, &context.options(game)?))
            }
            Action::Widen(WidenArguments { book, nodes, margin, jobs }) => {
                let game = game_of(&book);
                let options = context.options(game)?;
                let lines = with_jobs(jobs, || {
                    with_game!(game, G => {
                        let (evaluation, method) = (Evaluation::<G>::new(&options)?, Method::from_options(&options));
                        Widening { evaluation, method, nodes, margin: margin.into() }.run(&load::<G>(&book)?)
                    })
                })?;
                lines.iter().try_for_each(|line| say(line))
            }
        }
    }
}

/// The contents come before the name, as Polyglot and Apery both use `.bin`.
fn game_of_book(path: &Path) -> Option<GameKind> {
    let games = || GameKind::ALL.into_iter();
    let shown = games().find(|&game| with_game!(game, G => starts_as_book::<G>(path)));
    shown.or_else(|| games().find(|&game| with_game!(game, G => is_book::<G>(path))))
}

/// Only a plain file is looked into, as a pipe can be read but once.
fn game_of_input(path: &Path, context: &Context) -> Option<GameKind> {
    game_of_book(path).or_else(|| {
        let input = Input::open(Some(path).filter(|path| path.is_file())?, context.reading).ok()?;
        let has_lines = |&game: &GameKind| with_game!(game, G => input.first().is_some_and(is_written_in::<G>));
        GameKind::of_records(&input).or_else(|| GameKind::ALL.into_iter().find(has_lines))
    })
}

impl BuildArguments {
    fn run(self, context: &Context) -> Result<()> {
        let Self { inputs, out, anti, no_gambits, jobs, filter } = self;
        let wrong = |cause: &dyn std::fmt::Display| UsageError(format!("{}: {cause}", out.display()));
        ensure_open_format(&out).map_err(|error| wrong(&error))?;
        let named = GameKind::ALL.into_iter().find(|&game| files::has_extension(&out, &[extension(game)]));
        let game = context
            .game
            .or_else(|| inputs.iter().find_map(|input| game_of_input(input, context)))
            .or(named)
            .unwrap_or_default();
        let is_read_only =
            |game| with_game!(game, G => files::has_extension(&out, <G as Bookable>::Format::READ_ONLY_EXTENSIONS));
        if named.is_some_and(|named| named != game) || GameKind::ALL.into_iter().any(is_read_only) {
            return Err(wrong(&format!("a book for {game} is written as a .{} file", extension(game))).into());
        }
        let build = Build { inputs, anti_books: anti, filter, rejects_gambits: no_gambits, reading: context.reading };
        let BuildTotals { games, variations, lines, skipped, positions, moves } =
            with_jobs(jobs, || with_game!(game, G => build.run::<G>(&out, &warn)))?;
        if variations > 0 && !build.filter.variations {
            warn(&format!("{variations} variations were passed over; --variations takes them"));
        }
        let taken = if build.filter.variations { format!(" with {variations} variations") } else { String::new() };
        let sources = format!("{games} games{taken} and {lines} lines, {skipped} skipped");
        say(&format!("{moves} moves in {positions} positions written to {} ({sources})", out.display()))
    }
}

fn extension(game: GameKind) -> &'static str {
    with_game!(game, G => <<G as Bookable>::Format as BookFormat<G>>::EXTENSION)
}

fn load<G: Bookable>(path: &Path) -> Result<BookContents<G>> {
    let mut builder = BookBuilder::default();
    let messages =
        Book::open(path).and_then(|book| book.export(&mut builder)).with_context(|| path.display().to_string())?;
    messages.iter().for_each(|message| warn(&format!("{}: {message}", path.display())));
    Ok(builder.finish(1))
}

fn print_dump<G: Bookable + Recorded>(path: &Path, is_verbose: bool) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let Dump { written, unreachable } = dump(&load::<G>(path)?, is_verbose, &mut out)?;
    writeln!(out, "# {written} moves written, {unreachable} unreachable from the start")?;
    out.flush()?;
    if unreachable > 0 {
        warn(&format!("{unreachable} moves are unreachable from the start, and were not written"));
    }
    Ok(())
}

fn probe<G: Bookable + Recorded + Tactics>(path: &Path, position: &str, options: &Options) -> Result<()> {
    let book = Book::<G>::open(path).with_context(|| path.display().to_string())?;
    let position = lines::read_position::<G>(position).map_err(UsageError)?;
    let (moves, rules) = (book.moves(&position, options.get(&FLIPPED_BOOK))?, G::Rules::from_options(options));
    for (listed, share) in moves.iter().zip(percentages(moves.iter().map(|listed| listed.stats))) {
        let (mv, human) = (position.write_move(listed.mv, Notation::Native, &rules), position.write_human(listed.mv));
        say(&format!("{mv:5} {human:7} {share:5.1}% {}", listed.stats))?;
    }
    Ok(())
}
