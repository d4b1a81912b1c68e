//! Options, and the commands that stand for one. Each says what the value now is.

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::general::{ECHO_FILE, switch, transcript};
use super::{ConsoleCommand, Usage, command, path, time, tools};
use crate::book::OWN_BOOK;
use crate::engine::{ELO, LIMIT_STRENGTH, SKILL_LEVEL};
use crate::frontend::console::{Console, style};
use crate::frontend::session::{RESIGN, RESIGN_MOVES};
use crate::frontend::settings::with_unit;
use crate::frontend::trust;
use crate::options::{Kind, Spec, Value, same_name};
use crate::record::quote;

/// A command that sets one option, or with no argument shows it.
macro_rules! option {
    ($names:expr, $usage:literal, $option:literal, $help:literal) => {
        command($names, $usage, |console, arguments| set_or_show(console, $option, arguments), $help)
    };
}

pub const COMMANDS: &[ConsoleCommand] = &[
    command(&["set"], "OPTION VALUE", set, "Set any option, or `maxdepth`, `timelimit`, `usebook` or `echo`."),
    command(&["show"], "[OPTION]", show, "Show one option, or all. `help OPTION` explains it."),
    command(&["skill"], "[LEVEL]", skill, "Set how well Marid plays, from a beginner at 0 to full strength at 20."),
    command(&["elo"], "[RATING|off]", elo, "Play chess at this rating."),
    option!(&["ponder"], "[on|off]", "Ponder", "Think on your time."),
    command(&["hard"], "", |console, _| set_or_show(console, "Ponder", &["on"]), "The same as `ponder on`."),
    command(&["easy"], "", |console, _| set_or_show(console, "Ponder", &["off"]), "The same as `ponder off`."),
    command(&["post"], "", |console, _| set_or_show(console, "Verbose", &["on"]), "Show Marid's thinking."),
    command(&["nopost"], "", |console, _| set_or_show(console, "Verbose", &["off"]), "Hide Marid's thinking."),
    option!(
        &["pov", "score"],
        "[white|mover]",
        "ScoreView",
        "Show scores from the first player's side, or the mover's."
    ),
    command(&["ascii"], "", |console, _| draw_in(console, "ascii"), "Draw in plain ASCII."),
    command(&["unicode"], "", |console, _| draw_in(console, "unicode"), "Draw with figurines and kanji."),
    option!(&["stress"], "[on|off]", "MarkLastMove", "Mark the last move on the board."),
    option!(&["beep"], "[on|off]", "Beep", "Ring the bell when Marid has moved."),
    command(
        &["book"],
        "[on|off] | narrow|wide | create | build|dump|probe|widen ARGUMENTS",
        book,
        "Use the opening book or not, or choose its style. `create` builds book.db from book.csa and book_anti.csa.",
    ),
    option!(&["book-style"], "[solid|freq|random|first|narrow|wide]", "BookStyle", "Choose how book moves are picked."),
    command(
        &["hash", "memory"],
        "[SIZE] | learn on|off|create",
        hash,
        "Size the hash table: 64, 64M or 1024kb; from 524288 up a number is bytes. `learn` is position learning.",
    ),
    option!(&["phash"], "[SIZE]", "PawnHash", "Size the classic evaluation's pawn table."),
    option!(&["egtb-cache"], "[SIZE]", "TablebaseCache", "Size the endgame tables' cache."),
    option!(&["swindle"], "[on|off]", "Swindle", "Play for a mistake in endings that the tables call drawn."),
    option!(&["tlp", "cores", "threads"], "[N]", "Threads", "Search on N threads."),
];

impl Console<'_> {
    pub(super) fn option(&self, name: &str) -> Result<(Spec, Value)> {
        let name = if same_name(name, "usebook") { OWN_BOOK.spec.name } else { name };
        self.session.all_options().find(|(spec, _)| spec.answers_to(name)).cloned().with_context(|| {
            let suggestions = style::nearest(name, self.session.all_options().map(|(spec, _)| spec.name));
            format!("There is no option {} in {}.{}", quote(name), self.session.game, style::suggest(&suggestions))
        })
    }

    pub(super) fn set_option(&mut self, spec: Spec, text: &str) -> Result<()> {
        let value = if spec.kind == Kind::Path { path(text).display().to_string() } else { with_unit(spec, text) };
        let parsed = spec.parse(&value)?;
        if !self.screen.is_trusted() {
            let has_learning_file = matches!(self.option(trust::LEARNING_FILE), Ok((_, Value::Path(Some(_)))));
            trust::check(spec, &parsed, has_learning_file)
                .map_err(|cause| anyhow!("{cause}. Use `source` to run it."))?;
        }
        self.stop_search();
        self.session.set(spec.name, &value)?;
        self.record.follow(self.session.engine.options());
        self.chosen.retain(|(earlier, _)| *earlier != spec.name);
        self.chosen.extend((spec.kind != Kind::Button).then_some((spec.name, value)));
        Ok(())
    }

    pub(super) fn echo(&mut self, spec: Spec) -> Result<()> {
        let options = &self.session.options;
        let text = match self.option(spec.name)?.1 {
            Value::Number(0) if spec == RESIGN.spec => "Marid never resigns.".to_owned(),
            Value::Number(pawns) if spec == RESIGN.spec => {
                format!("Marid resigns when {pawns} pawns behind for {} moves.", options.get(&RESIGN_MOVES))
            }
            Value::Button => format!("{}: done.", spec.name),
            value => format!("{} is {}.", spec.name, written(&value)),
        };
        self.screen.say(&text);
        Ok(())
    }

    pub(super) fn set_and_echo(&mut self, spec: Spec, text: &str) -> Result<()> {
        self.set_option(spec, text)?;
        self.echo(spec)
    }
}

fn written(value: &Value) -> String {
    match value {
        Value::Switch(is_on) => if *is_on { "on" } else { "off" }.to_owned(),
        Value::Path(None) => "not set".to_owned(),
        _ => value.to_string(),
    }
}

fn set_or_show(console: &mut Console<'_>, name: &str, value: &[&str]) -> Result<()> {
    match name.to_lowercase().as_str() {
        "maxdepth" => return time::set_depth(console, value),
        "timelimit" => return time::set_time(console, value),
        "echo" if value.is_empty() => return transcript(console, &[]),
        "echo" => return transcript(console, &[if switch(value)? { ECHO_FILE } else { "off" }]),
        _ => {}
    }
    match console.option(name)?.0 {
        spec if value.is_empty() && spec.kind == Kind::Button => bail!("{} is a button; `set` presses it.", spec.name),
        spec if value.is_empty() => console.echo(spec),
        spec => console.set_and_echo(spec, spec.translate(name, &value.join(" "))),
    }
}

/// A name may be of several words, and `=` may follow it.
fn set(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    const LONGEST_NAME: usize = 4;
    ensure!(!arguments.is_empty(), Usage);
    let line = arguments.join(" ");
    let is_name = |name: &str| console.option(name).is_ok() || ["maxdepth", "timelimit", "echo"].contains(&name.trim());
    let splits = line.match_indices([' ', '=']).map(|(at, _)| at).chain([line.len()]).take(LONGEST_NAME);
    let splits: Vec<usize> = splits.collect();
    let (name, value) = line.split_at(splits.iter().copied().rfind(|&at| is_name(&line[..at])).unwrap_or(splits[0]));
    let value = value.trim_start().strip_prefix('=').unwrap_or(value).trim();
    match console.option(name) {
        Ok((spec, _)) if matches!(spec.kind, Kind::Button | Kind::Path) => console.set_and_echo(spec, value),
        Ok((spec, _)) if value.is_empty() => bail!("{} takes {}.", spec.name, spec.kind),
        _ => set_or_show(console, name.trim(), &[value]),
    }
}

fn show(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    if !arguments.is_empty() {
        return set_or_show(console, &arguments.join(" "), &[]);
    }
    let options = console.session.all_options().filter(|(spec, _)| spec.kind != Kind::Button);
    let mut rows: Vec<(&str, String)> = options.map(|(spec, value)| (spec.name, written(value))).collect();
    rows.extend([
        ("maxdepth", console.limits.fixed.depth.unwrap_or(0).to_string()),
        ("timelimit", console.limits.fixed.move_time.unwrap_or_default().as_secs_f64().to_string()),
        ("usebook", written(&Value::Switch(console.session.engine.options().get(&OWN_BOOK)))),
        ("echo", written(&Value::Switch(console.screen.transcript.is_some()))),
    ]);
    let cells = rows.into_iter().map(|(name, value)| format!("{name:<19} {value:<18}"));
    let columns = if console.screen.is_live() { console.screen.columns() } else { 0 };
    style::fill(cells, " ", columns).iter().for_each(|line| console.screen.say(line.trim_end()));
    Ok(())
}

fn skill(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    set_or_show(console, SKILL_LEVEL.spec.name, arguments)?;
    let is_rated = console.session.engine.options().get(&LIMIT_STRENGTH);
    if is_rated && !arguments.is_empty() { console.set_option(LIMIT_STRENGTH.spec, "off") } else { Ok(()) }
}

fn elo(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    console.option(ELO.spec.name).ok().context("This game has no scale of ratings; `skill` sets a level.")?;
    match arguments {
        ["off"] => console.set_and_echo(LIMIT_STRENGTH.spec, "off"),
        [rating] => console.set_and_echo(ELO.spec, rating).and_then(|()| console.set_option(LIMIT_STRENGTH.spec, "on")),
        [] => console.echo(ELO.spec).and_then(|()| console.echo(LIMIT_STRENGTH.spec)),
        _ => bail!(Usage),
    }
}

fn draw_in(console: &mut Console<'_>, characters: &str) -> Result<()> {
    console.is_stale = true;
    console.set_option(console.option("Board")?.0, characters)
}

fn book(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        ["narrow" | "wide" | "solid" | "freq" | "random" | "first"] => set_or_show(console, "BookStyle", arguments),
        ["create"] => tools::create_book(console),
        ["build" | "dump" | "probe" | "widen", ..] => tools::pass_on(console, "book", arguments),
        [] => console.echo(OWN_BOOK.spec),
        _ => console.set_and_echo(OWN_BOOK.spec, &switch(arguments)?.to_string()),
    }
}

fn hash(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        // The file of lessons is made when the first is learnt.
        ["learn", "create"] => set_or_show(console, "PositionLearning", &["on"]),
        ["learn", value @ ..] => set_or_show(console, "PositionLearning", value),
        size => set_or_show(console, "Hash", size),
    }
}
