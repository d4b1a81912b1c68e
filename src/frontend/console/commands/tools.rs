//! The command line's tools. Each runs as a process of its own, which Ctrl-C ends without ending the console.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{self, Stdio};

use anyhow::{Context as _, Result, bail, ensure};
use tempfile::NamedTempFile;

use super::{Command, Usage, command, number, path};
use crate::book::{BOOK_FILE, Bookable, Format};
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::frontend::console::{Console, reading};
use crate::text::LineReader;

/// A command that is the tool of the same name.
macro_rules! tool {
    ($name:literal, $help:literal) => {
        command(&[$name], "ARGUMENTS", |console, arguments| pass_on(console, $name, arguments), $help)
    };
}

pub const COMMANDS: &[Command] = &[
    command(
        &["test", "solve"],
        "FILE [OUT] [FLAGS]",
        test,
        "Run a suite within the present limits, and save the results.",
    ),
    command(&["test-html"], "FILE DIRECTORY [FLAGS]", test_html, "Run a suite, and write its report as web pages."),
    command(&["problem"], "[N]", problem, "Solve the problems of problem.csa, or the first N."),
    command(&["eval-test"], "FILE [OUT]", eval_test, "Check that each position is scored as its reflections are."),
    command(&["perft-epd"], "DEPTH FILE [OUT]", perft_epd, "Count each position's lines, and check the file's counts."),
    command(&["build-book"], "FILE... BOOK", build_book, "Build an opening book from games or from lines of moves."),
    command(
        &["write-book"],
        "[-v] FILE",
        write_book,
        "Write the book in use as lines of moves; with -v, with results.",
    ),
    tool!("annotate", "Mark the mistakes in games. Each of these tools lists its arguments with --help."),
    tool!("convert", "Write records in another format."),
    tool!("mate", "Solve a file of mate problems."),
    tool!("tables", "Make and read endgame tables."),
    tool!("bench", "Search a fixed workload."),
    tool!("datagen", "Play games to train on."),
    tool!("train", "Train a network."),
    command(
        &["learn", "mnj", "dfpn_client", "ics-seek"],
        "[WORDS]",
        replaced,
        "These older commands have been replaced, and say by what.",
    ),
];

pub fn replaced(_: &mut Console<'_>, _: &[&str]) -> Result<()> {
    bail!(
        "That command has been replaced: `learn` by `datagen` and `train`; `mnj`, `dfpn connect` and `dfpn_client` by \
         clusters; and `ics-seek` works after `xboard`. See docs/ancestors.md."
    )
}

/// Runs a tool under the console's options, with its results on the screen and, if there is one, in the file `out`.
fn run(console: &mut Console<'_>, arguments: &[&str], out: Option<&str>) -> Result<()> {
    console.screen.ensure_trusted()?;
    let (program, flags) = console.host.tools.split_first().context("There are no tools here.")?;
    let (paths, out) = (arguments.iter().map(|&argument| path(argument)).collect::<Vec<_>>(), out.map(path));
    if let Some(out) = out.as_ref().filter(|out| paths.iter().any(|input| files::are_same(input, out))) {
        bail!("{} is one of the inputs.", out.display());
    }
    console.rest();
    let mut tool = process::Command::new(program);
    tool.args(flags).args(console.chosen.iter().map(|(name, value)| format!("--set={name}={value}"))).args(paths);
    let is_relayed = out.is_some() || console.screen.transcript.is_some();
    let tool = tool.stdin(Stdio::null()).stdout(if is_relayed { Stdio::piped() } else { Stdio::inherit() });
    let (mut child, mut lines) = (tool.spawn().context("Cannot start the tool")?, Vec::new());
    for line in child.stdout.take().into_iter().flat_map(|it| LineReader::new(BufReader::new(it)).map_while(Result::ok))
    {
        if out.is_none() {
            console.screen.say(&line);
        }
        lines.extend(out.is_some().then_some(line));
    }
    let status = child.wait()?;
    // A check that fails has results too, but a tool that was cut short has not.
    if let Some((out, last)) = out.zip(lines.last()).filter(|_| status.code().is_some()) {
        let written = files::replace(&out, |file| lines.iter().try_for_each(|line| writeln!(file, "{line}")));
        written.with_context(|| format!("Cannot write {}", out.display()))?;
        console.screen.say(last);
        console.screen.say(&format!("Saved {}.", out.display()));
    }
    ensure!(status.success(), "The tool did not succeed.");
    Ok(())
}

/// A tool with the arguments that it has on the command line.
pub fn pass_on(console: &mut Console<'_>, name: &str, arguments: &[&str]) -> Result<()> {
    let game = console.session.game;
    let flags = if game == GameKind::default() { &[][..] } else { &["--game", game.name()] };
    run(console, &[flags, &[name], arguments].concat(), None)
}

/// Runs `test` with the console's limits, unless `flags` give others.
fn run_suite(console: &mut Console<'_>, arguments: &[&str], flags: &[&str]) -> Result<()> {
    let limits = console.pace.fixed_limits();
    let limits = [
        limits.move_time.map(|time| format!("--time={}", time.as_secs_f64())),
        limits.depth.map(|depth| format!("--depth={depth}")),
        limits.nodes.map(|nodes| format!("--nodes={nodes}")),
    ];
    let has_own = flags.iter().any(|flag| ["--time", "--depth", "--nodes"].iter().any(|name| flag.starts_with(name)));
    let limits: Vec<&str> = limits.iter().flatten().map(String::as_str).filter(|_| !has_own).collect();
    run(console, &[&["test"], arguments, &limits, flags].concat(), None)
}

fn split_at_flags<'a, 'b>(arguments: &'a [&'b str]) -> (&'a [&'b str], &'a [&'b str]) {
    arguments.split_at(arguments.iter().position(|word| word.starts_with("--")).unwrap_or(arguments.len()))
}

fn test(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match split_at_flags(arguments) {
        ([suite], flags) => run_suite(console, &[suite], flags),
        ([suite, out], flags) => run_suite(console, &[suite, "--out", out], flags),
        _ => bail!(Usage),
    }
}

fn test_html(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let ([suite, directory], flags) = split_at_flags(arguments) else { bail!(Usage) };
    run_suite(console, &[suite, "--html", directory], flags)
}

fn temporary(extension: &str, bytes: &[u8]) -> Result<(NamedTempFile, String)> {
    let mut file = tempfile::Builder::new().prefix("marid-").suffix(&format!(".{extension}")).tempfile()?;
    file.write_all(bytes)?;
    let name = file.path().display().to_string();
    Ok((file, name))
}

fn problem(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    const PROBLEMS: &str = "problem.csa";
    let count = match arguments {
        [] => return run_suite(console, &[PROBLEMS], &[]),
        [count] => number(count, 1..=1_000_000)?,
        _ => bail!(Usage),
    };
    let input = reading::open(Path::new(PROBLEMS))?;
    let text = with_game!(reading::game_of(&input, console.session.game).unwrap_or_default(), G => {
        input.raws::<G>().take(count).map(|raw| raw.map(|raw| raw.text)).collect::<Result<String, _>>()?
    });
    let directory = tempfile::tempdir()?;
    std::fs::write(directory.path().join(PROBLEMS), text)?;
    run_suite(console, &[&directory.path().join(PROBLEMS).to_string_lossy()], &[])
}

fn eval_test(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let ([suite] | [suite, _]) = arguments else { bail!(Usage) };
    run(console, &["eval-test", suite], arguments.get(1).copied())
}

fn perft_epd(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let ([depth, suite] | [depth, suite, _]) = arguments else { bail!(Usage) };
    run(console, &["perft", "--depth", depth, "--file", suite], arguments.get(2).copied())
}

fn build_book(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let ([inputs @ .., book], flags) = split_at_flags(arguments) else { bail!(Usage) };
    ensure!(!inputs.is_empty(), Usage);
    pass_on(console, "book", &[&["build"], inputs, &["--out", book], flags].concat())
}

pub fn create_book(console: &mut Console<'_>) -> Result<()> {
    const ANTI: &str = "book_anti.csa";
    let anti = if Path::new(ANTI).exists() { &["--anti", ANTI][..] } else { &[] };
    run(console, &[&["book", "build", "book.csa", "--out", "book.db"], anti].concat(), None)?;
    console.screen.say("`set BookFile book.db` plays from it.");
    Ok(())
}

fn write_book(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let (["-v", out] | [out, "-v"] | [out]) = arguments else { bail!(Usage) };
    ensure!(*out != "-v", Usage);
    let game = console.session.game;
    let (_built_in, built_in) =
        with_game!(game, G => temporary(<<G as Bookable>::Format as Format<G>>::EXTENSION, G::BUILT_IN))?;
    let book = console.session.engine.options().get(&BOOK_FILE).map_or(built_in, |path| path.display().to_string());
    let verbose = if arguments.len() > 1 { &["--verbose"][..] } else { &[] };
    run(console, &[&["--game", game.name(), "book", "dump", &book], verbose].concat(), Some(out))
}
