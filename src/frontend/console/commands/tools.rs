//! The command line's tools. Each runs as a process of its own, which Ctrl-C ends without ending the console.

use std::io::BufReader;
use std::path::Path;
use std::process::{self, Stdio};

use anyhow::{Context as _, Result, bail, ensure};
use tempfile::TempDir;

use super::{ConsoleCommand, Usage, command, number, path};
use crate::book::{BOOK_FILE, BookFormat, Bookable};
use crate::engine::{GameKind, Limits, with_game};
use crate::files;
use crate::frontend::console::prose::Prose;
use crate::frontend::console::{Console, reading};
use crate::protocol::csa::PASSWORD_VARIABLE;
use crate::text::LineReader;

/// A command that is the tool of the same name.
macro_rules! tool {
    ($name:literal, $help:literal) => {
        command(&[$name], "ARGUMENTS", |console, arguments| pass_on(console, $name, arguments), $help)
    };
}

pub const COMMANDS: &[ConsoleCommand] = &[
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
    command(&["annotate"], "[FLAGS] | ARGUMENTS", annotate, "Mark the mistakes in this game, or in those of files."),
    tool!("convert", "Write records in another format. Each of these tools lists its arguments with --help."),
    tool!("mate", "Solve a file of mate problems."),
    tool!("tables", "Make and read endgame tables."),
    tool!("match", "Play engines against each other."),
    tool!("bench", "Search a fixed workload."),
    tool!("datagen", "Play games to train on."),
    tool!("train", "Train a network."),
    tool!("tune", "Tune the search's parameters by games."),
    tool!("try", "Tune the search's parameters on a suite."),
    command(
        &["learn"],
        "ini|no-ini STEPS [GAMES [EPOCHS [THREADS]]] | ARGUMENTS",
        learn,
        "Fit the classic evaluation to games. Bonanza's form reads records.csa and writes weights.json.",
    ),
    command(
        &["connect"],
        "HOST PORT NAME PASSWORD [GAMES] | ARGUMENTS",
        connect,
        "Play shogi on a CSA server. The arguments are kept out of the history and the transcript.",
    ),
    command(&["mnj", "dfpn_client"], "[WORDS]", replaced, "Bonanza's cluster commands, which say what replaces them."),
];

/// Those that people can read, one for each game.
const REVIEW_FORMATS: [&str; 3] = ["pgn", "kifu", "pdn"];

pub fn replaced(_: &mut Console<'_>, _: &[&str]) -> Result<()> {
    bail!(
        "Marid has no cluster server to join. It starts its own members: see --member and --mate-worker in marid --help."
    )
}

/// Runs a tool under the console's options, with its results on the screen and, if there is one, in the file `out`.
fn run(console: &mut Console<'_>, arguments: &[&str], out: Option<&str>) -> Result<()> {
    run_with_variables(console, arguments, out, &[])
}

fn run_with_variables(
    console: &mut Console<'_>,
    arguments: &[&str],
    out: Option<&str>,
    variables: &[(&str, &str)],
) -> Result<()> {
    console.screen.ensure_trusted()?;
    let (program, flags) = console.host.tools.split_first().context("There are no tools here.")?;
    let (paths, out) = (arguments.iter().map(|&argument| path(argument)).collect::<Vec<_>>(), out.map(path));
    if let Some(out) = out.as_ref().filter(|out| paths.iter().any(|input| files::are_same(input, out))) {
        bail!("{} is one of the inputs.", out.display());
    }
    console.stop_search();
    let mut tool = process::Command::new(program);
    tool.args(flags).args(console.chosen.iter().map(|(name, value)| format!("--set={name}={value}"))).args(paths);
    tool.envs(variables.iter().copied());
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

/// `flags`, after those that give `limits` unless they have limits of their own.
fn with_limits(limits: Limits, flags: &[&str]) -> Vec<String> {
    let limits = [
        limits.move_time.map(|time| format!("--time={}", time.as_secs_f64())),
        limits.depth.map(|depth| format!("--depth={depth}")),
        limits.nodes.map(|nodes| format!("--nodes={nodes}")),
    ];
    let has_own = flags.iter().any(|flag| ["--time", "--depth", "--nodes"].iter().any(|name| flag.starts_with(name)));
    limits.into_iter().flatten().filter(|_| !has_own).chain(flags.iter().map(|&flag| flag.to_owned())).collect()
}

fn run_suite(console: &mut Console<'_>, arguments: &[&str], flags: &[&str]) -> Result<()> {
    let flags = with_limits(console.limits.fixed_limits(), flags);
    run(console, &[&["test"], arguments, &flags.iter().map(String::as_str).collect::<Vec<_>>()].concat(), None)
}

/// Unless a file is named, the present game is reviewed, within any limits that have been set.
fn annotate(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let is_input = |at: usize| {
        let is_value = at > 0 && arguments[at - 1].starts_with('-') && !arguments[at - 1].contains('=');
        !arguments[at].starts_with('-') && !is_value || ["-h", "--help"].contains(&arguments[at])
    };
    if (0..arguments.len()).any(is_input) {
        return pass_on(console, "annotate", arguments);
    }
    ensure!(console.record.game().plies() > 0, "No move has been played; `annotate FILE` reviews a record.");
    let written = |format| Some((format, console.record.write(format, format, &Prose::default())?));
    let (format, bytes) = REVIEW_FORMATS.into_iter().find_map(written).context("This game cannot be reviewed.")?;
    let (_directory, game) = temporary(&format!("game.{format}"), &bytes)?;
    let words = [vec![game], with_limits(console.limits.fixed, arguments)].concat();
    pass_on(console, "annotate", &words.iter().map(String::as_str).collect::<Vec<_>>())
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

/// A file that lasts as long as the directory, and its path.
fn temporary(name: &str, bytes: &[u8]) -> Result<(TempDir, String)> {
    let directory = tempfile::tempdir()?;
    let path = directory.path().join(name);
    std::fs::write(&path, bytes)?;
    Ok((directory, path.display().to_string()))
}

/// The file `name`, or a temporary one with only its first `count` records.
fn first_records(console: &Console<'_>, name: &str, count: Option<&str>) -> Result<(Option<TempDir>, String)> {
    let Some(count) = count else { return Ok((None, name.to_owned())) };
    let (count, input) = (number(count, 1..=1_000_000)?, reading::open(Path::new(name), console.host.reading)?);
    let text = with_game!(reading::game_of(&input, console.session.game), G => {
        input.raws::<G>().take(count).map(|raw| raw.map(|raw| raw.text)).collect::<Result<String, _>>()?
    });
    temporary(name, text.as_bytes()).map(|(directory, path)| (Some(directory), path))
}

/// A name that Marid chose, and not the user. It must not lead elsewhere.
pub fn own_name(name: &str) -> Result<&str> {
    let is_other = Path::new(name).symlink_metadata().is_ok_and(|entry| !entry.is_file());
    ensure!(!is_other, "{name} is not a plain file.");
    Ok(name)
}

fn problem(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    ensure!(arguments.len() <= 1, Usage);
    let (_directory, problems) = first_records(console, "problem.csa", arguments.first().copied())?;
    run_suite(console, &[&problems], &[])
}

fn learn(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let [start @ ("ini" | "no-ini"), numbers @ ..] = arguments else { return pass_on(console, "learn", arguments) };
    // A negative number is no limit.
    let given = |index: usize| numbers.get(index).copied().filter(|number| !number.starts_with('-'));
    let (_directory, records) = first_records(console, "records.csa", given(1))?;
    let mut words = vec!["learn", &records, "--out", own_name("weights.json")?];
    words.extend((*start == "ini").then_some("--zero"));
    words.extend(
        [("--epochs", 2), ("--jobs", 3)].into_iter().filter_map(|(flag, at)| Some([flag, given(at)?])).flatten(),
    );
    run(console, &words, None)
}

/// Other users can read a process's arguments, so the password goes by a variable.
fn connect(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match split_at_flags(arguments) {
        ([host, port, name, password, games @ ..], flags) if games.len() <= 1 => {
            let games: Vec<&str> = games.iter().flat_map(|&games| ["--games", games]).collect();
            let words = [&["connect", host, "--port", port, "--name", name], &games[..], flags].concat();
            run_with_variables(console, &words, None, &[(PASSWORD_VARIABLE, password)])
        }
        (_, []) => bail!(Usage),
        _ => run(console, &[&["connect"], arguments].concat(), None),
    }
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
    run(console, &[&["book", "build", "book.csa", "--out", own_name("book.db")?], anti].concat(), None)?;
    console.screen.say("`set BookFile book.db` plays from it.");
    Ok(())
}

fn write_book(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let (["-v", out] | [out, "-v"] | [out]) = arguments else { bail!(Usage) };
    ensure!(*out != "-v", Usage);
    let game = console.session.game;
    let (extension, bytes) =
        with_game!(game, G => (<<G as Bookable>::Format as BookFormat<G>>::EXTENSION, G::BUILT_IN));
    let (_directory, built_in) = temporary(&format!("book.{extension}"), bytes)?;
    let book = console.session.engine.options().get(&BOOK_FILE).map_or(built_in, |path| path.display().to_string());
    let verbose = if arguments.len() > 1 { &["--verbose"][..] } else { &[] };
    run(console, &[&["--game", game.name(), "book", "dump", &book], verbose].concat(), Some(out))
}
