//! Showing, setting, reading and saving positions and games.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use minijinja::context;

use super::{ConsoleCommand, Usage, command, number, path};
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::frontend::console::game_file::{GameFile, format_for};
use crate::frontend::console::game_record::{GameRecord, number_of};
use crate::frontend::console::style::Appearance;
use crate::frontend::console::{Console, entry, reading};
use crate::frontend::editor::BoardEditor;
use crate::game::{Game, Line, Notation, Side};
use crate::options::FromOptions;
use crate::study::{Reflect, Reflection};
use crate::tools::html::{self, Page};
use crate::tools::suite::SuiteReader;

pub const COMMANDS: &[ConsoleCommand] = &[
    command(
        &["board", "display", "redraw", "d"],
        "[1|2]",
        board,
        "Show the board, as does an empty line; with a number, from the first or the second player's side.",
    ),
    command(&["turn", "rotate"], "", turn, "Turn the board round. The position stays as it is."),
    command(&["fen", "sfen"], "", fen, "Print the position."),
    command(
        &["setboard"],
        "POSITION [moves ...]",
        set_board,
        "Set a position of any game: a FEN, an SFEN, or ranks parted by commas and then `black`, `KQ--` or `e3`.",
    ),
    command(&["edit"], "", edit, "Change the position piece by piece."),
    command(&["load"], "FILE [N]", load, "Set the first position of a file, or the Nth. `.fen` may be left off."),
    command(
        &["read"],
        "FILE [t|nil] [N]",
        read,
        "Read a game, up to move N. With `nil` its times are left out. The file `.` is the present game.",
    ),
    command(&["next"], "", next, "Go on to the next position or game of the file."),
    command(&["save"], "FILE", save, "Save the game, in the format that the extension names."),
    command(&["write-html"], "FILE", write_html, "Save the position as a web page."),
    command(
        &["flip"],
        "",
        |it, _| reflect(it, Reflection::Flipped),
        "Exchange the sides: ranks, colours and the move. `undo`, or the same again, brings the game back.",
    ),
    command(&["flop"], "", |it, _| reflect(it, Reflection::Mirrored), "Exchange left and right. Castling is lost."),
    command(&["flip-flop"], "", |it, _| reflect(it, Reflection::Both), "Both `flip` and `flop`."),
];

/// The last thing that was taken from a file.
#[derive(Clone, Debug)]
pub struct Bookmark {
    path: PathBuf,
    index: usize,
    has_games: bool,
}

impl Console<'_> {
    /// Goes back to the game as it was before its last reflection.
    pub(super) fn unreflect(&mut self) -> Result<()> {
        self.unreflected.pop().map_or(Ok(()), |(_, record)| self.replace_game(record))
    }

    /// The game so far, in the types of `G`, which must be its game.
    pub(super) fn line<G: Game>(&self) -> Result<Line<G>> {
        Ok(Line::from_setup(&self.record.game().setup(), G::Rules::from_options(self.session.engine.options()))?)
    }
}

fn board(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        [] => {}
        ["1"] => console.bottom = Side::First,
        ["2"] => console.bottom = Side::Second,
        _ => bail!(Usage),
    }
    console.show_board();
    Ok(())
}

fn turn(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.bottom = !console.bottom;
    board(console, &[])
}

fn fen(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.screen.say(&console.record.game().write_position(Notation::Native));
    Ok(())
}

fn set_board(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let (position, moves) =
        arguments.split_at(arguments.iter().position(|&it| it == "moves").unwrap_or(arguments.len()));
    ensure!(!position.is_empty(), Usage);
    let record = reading::position(&position.join(" "), console.session.game, console.session.engine.options())?;
    let moves = entry::tokens(moves.get(1..).unwrap_or_default());
    console.begin(entry::after_list(record.as_ref(), &moves, console.look())?)
}

fn reflect(console: &mut Console<'_>, reflection: Reflection) -> Result<()> {
    if console.record.game().plies() == 0 && console.unreflected.last().is_some_and(|last| last.0 == reflection) {
        return console.unreflect();
    }
    let image = with_game!(console.session.game, G => {
        ensure!(G::REFLECTIONS.contains(&reflection), "Left and right cannot be exchanged in {}.", G::NAME);
        let position = *console.line::<G>()?.position();
        let image = match reflection {
            Reflection::Flipped => position.flipped(),
            Reflection::Mirrored => position.mirrored(),
            Reflection::Both => position.mirrored().flipped(),
        };
        reading::blank(image, console.session.engine.options())
    });
    let before = (reflection, console.record.duplicate());
    console.replace_game(image)?;
    console.unreflected.push(before);
    Ok(())
}

fn edit(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.ensure_replaceable()?;
    console.stop_search();
    let editor = BoardEditor::new(console.session.game, &console.record.game().write_position(Notation::Native));
    if console.screen.is_live() {
        console.say_wrapped(&editor.advice());
    }
    console.editor = Some(editor);
    Ok(())
}

/// Obeys a line while the position is being edited. A line with a mistake in it changes nothing.
pub fn go_on_editing(console: &mut Console<'_>, line: &str) -> Result<()> {
    let Some(mut editor) = console.editor.clone() else { return Ok(()) };
    let words: Vec<&str> = line.split_whitespace().collect();
    let (words, last) = match &words[..] {
        [words @ .., last @ ("." | "cancel" | "quit")] => (words, Some(*last)),
        words => (words, None),
    };
    words.iter().try_for_each(|word| editor.obey(word))?;
    if last == Some(".") {
        let position = editor.position().context("Go on editing, or type cancel")?;
        let record = reading::position(&position, console.session.game, console.session.engine.options())?;
        console.editor = None;
        return console.begin(record);
    }
    console.is_stale = true;
    (console.editor, console.has_quit) = (last.is_none().then_some(editor), last == Some("quit"));
    Ok(())
}

fn load(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let ([file] | [file, _]) = arguments else { bail!(Usage) };
    let index = arguments.get(1).map_or(Ok(1), |text| number(text, 1..=u32::MAX as usize))? - 1;
    let path = [path(file), path(&format!("{file}.fen"))].into_iter().find(|path| path.is_file()).unwrap_or(path(file));
    let input = reading::open(&path, console.host.reading)?;
    let is_record = |game| with_game!(game, G => input.format::<G>().is_some_and(|format| format.name != "moves"));
    let has_games = GameKind::ALL.into_iter().any(is_record);
    open(console, Bookmark { path, index, has_games })
}

fn next(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    let last = console.bookmark.clone().context("No file has been read; `load` or `read` opens one.")?;
    let bookmark = Bookmark { index: last.index + 1, ..last };
    // An entry that cannot be read must not bar the way to those after it.
    console.bookmark = Some(bookmark.clone());
    open(console, bookmark)
}

fn open(console: &mut Console<'_>, bookmark: Bookmark) -> Result<()> {
    let Bookmark { path, index, has_games } = &bookmark;
    let (record, title) =
        if *has_games { nth_game(console, path, *index)? } else { nth_position(console, path, *index)? };
    take_up(console, record, &title, bookmark)
}

fn take_up(console: &mut Console<'_>, record: Box<dyn GameRecord>, title: &str, bookmark: Bookmark) -> Result<()> {
    console.ensure_replaceable()?;
    console.screen.say(title);
    console.begin(record)?;
    console.bookmark = Some(bookmark);
    Ok(())
}

fn nth_position(console: &Console<'_>, path: &Path, index: usize) -> Result<(Box<dyn GameRecord>, String)> {
    let options = console.session.engine.options();
    let reader = SuiteReader {
        games: GameKind::ALL.map(|game| (game, options.clone())).to_vec(),
        reading: console.host.reading,
    };
    let entry = reader
        .open(path)?
        .nth(index)
        .with_context(|| format!("{} has no position {}.", path.display(), index + 1))??;
    let asked = entry.operations.iter().filter(|it| ["bm", "am", "dm"].contains(&it.opcode.as_str()));
    let notes = asked.map(|operation| format!("{} {}", operation.opcode, operation.text()));
    let title = [format!("Position {}: {}", index + 1, entry.id)].into_iter().chain(notes).collect::<Vec<_>>();
    Ok((reading::position(&entry.position, entry.game, options)?, title.join("; ")))
}

fn nth_game(console: &Console<'_>, path: &Path, index: usize) -> Result<(Box<dyn GameRecord>, String)> {
    let found = reading::record(path, index, console.session.game, console.host.reading)?;
    let found = found.with_context(|| format!("{} has no game {}.", path.display(), index + 1))?;
    let names = found.record.player_tags().map(|tag| found.record.tags().get(tag).unwrap_or("?")).join(" - ");
    let more = if found.has_more { " `next` reads another." } else { "" };
    let title = format!("Game {}: {names}, {} plies.{more}", index + 1, found.record.game().plies());
    Ok((found.record, title))
}

fn read(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let (file, keeps_times, last) = match arguments {
        [file, times @ ("t" | "nil"), last @ ..] => (*file, *times == "t", last),
        [file, last @ ..] => (*file, true, last),
        [] => bail!(Usage),
    };
    ensure!(last.len() <= 1, Usage);
    let last = last.first().map_or(Ok(u32::MAX), |text| number(text, 0..=u32::MAX))?;
    let (mut record, title) =
        if file == "." { (console.record.duplicate(), String::new()) } else { nth_game(console, &path(file), 0)? };
    if !keeps_times {
        record.forget_times();
    }
    let beyond = record.past().iter().filter(|mv| number_of(&mv.label) > Some(last)).count();
    (0..beyond).for_each(|_| _ = record.undo());
    if file == "." {
        return console.resume(record);
    }
    take_up(console, record, &title, Bookmark { path: path(file), index: 0, has_games: true })
}

fn save(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let [file] = arguments else { bail!(Usage) };
    console.screen.ensure_trusted()?;
    let (path, game) = (path(file), console.session.game);
    let format = format_for(&path, game)?;
    if console.file.as_ref().is_some_and(|own| files::are_same(&own.path, &path)) {
        console.save_game()?;
    } else {
        let found = reading::only_record(&path, game, console.host.reading)
            .context("Nothing is saved, as the file would lose what it holds")?;
        console.write_control_tags();
        GameFile::open(&path, format, found.map(|it| it.record.kind()), console.host.reading)?
            .save(console.record.as_ref())?;
    }
    console.screen.say(&format!("Saved {}.", path.display()));
    Ok(())
}

fn write_html(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let [file] = arguments else { bail!(Usage) };
    console.screen.ensure_trusted()?;
    let is_page = files::has_extension(Path::new(file), &["html", "htm"]);
    let path = if is_page { path(file) } else { path(&format!("{file}.html")) };
    let (shapes, board) =
        with_game!(console.session.game, G => (html::shapes::<G>(), html::board(console.line::<G>()?.position(), &[])));
    let (record, look) = (&console.record, Appearance { unicode: true, colour: false, ..console.look() });
    let page = context! {
        shapes,
        board,
        mover => record.players()[console.mover()],
        verdict => record.result().map(|verdict| console.describe(&verdict)),
        position => record.game().write_position(Notation::Native),
        moves => look.line(&record.past()).join(" "),
    };
    Page::new(include_str!("position.html"))?.write(&path, page)?;
    console.screen.say(&format!("Saved {}.", path.display()));
    Ok(())
}
