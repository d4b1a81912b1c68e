//! Help, scripts, the transcript, and leaving.

use std::fs::File;

use anyhow::{Context as _, Result, bail};

use super::{ConsoleCommand, GROUPS, Usage, command, find, path, unknown};
use crate::frontend::console::{Console, style};
use crate::options::Kind;

pub const COMMANDS: &[ConsoleCommand] = &[
    command(
        &["help"],
        "[COMMAND|GROUP|OPTION|all]",
        help,
        "List the commands, or explain one, a group of them, or an option.",
    ),
    command(&["source"], "FILE", source, "Run the commands in a file. A word that starts with # begins a comment."),
    command(&["transcript"], "FILE | off", transcript, "Add all that is typed and shown to a file."),
    command(&["peek"], "on|off", peek, "In a pipe, let an `s` on the next line end the engine's thinking."),
    command(&["ping"], "[N]", ping, "Answer `pong`, once all earlier commands are done."),
    command(
        &["noop", "accepted", "rejected", "random", "computer", "rating", "result", "ics", "ics-seek"],
        "[WORDS]",
        |_, _| Ok(()),
        "Nothing. These mean something only after `xboard`.",
    ),
    command(&["quit", "q", "bye"], "", quit, "Leave. So does Ctrl-D."),
];

/// Where ZZZZZZ's `set echo 1` writes.
pub const ECHO_FILE: &str = "zzlog";

const MOVES: &str = "Type a move in any notation, or just enough of it: Nf3, g1f3, 7g7f, 7776FU, 32-28. A list sets a game \
    up, and its numbers take back as needed: 1 e4 e5 2 Nf3, then 1... c5. Tab completes, and Ctrl-C makes Marid move \
    now. `help COMMAND`, `help playing` or `help all` says more; uci, usi, xboard or hub turn to that protocol.";

fn help(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    const MARGIN: usize = 11;
    let (look, columns) = (console.look(), console.screen.columns());
    let is_asked = |title: &str| arguments.iter().any(|word| *word == "all" || word.eq_ignore_ascii_case(title));
    let groups: Vec<_> = GROUPS.into_iter().filter(|(title, _)| is_asked(title)).collect();
    if arguments.is_empty() {
        for (title, commands) in GROUPS {
            let lines = style::fill(commands.iter().map(|command| command.names[0]), " ", columns - MARGIN);
            let titles = [look.paint(title, "bold")].into_iter().chain(std::iter::repeat(String::new()));
            console
                .screen
                .show(&titles.zip(lines).map(|(it, line)| style::left(&it, MARGIN) + &line).collect::<Vec<_>>());
        }
        console.screen.say("");
        console.say_wrapped(MOVES);
    } else if let Some(command) = find(arguments[0]) {
        explain(console, command);
    } else if !groups.is_empty() {
        groups.into_iter().flat_map(|(_, commands)| commands).for_each(|command| explain(console, command));
    } else if let Ok((spec, _)) = console.option(&arguments.concat()) {
        let takes = if spec.kind == Kind::Button { String::new() } else { format!(" It takes {}.", spec.kind) };
        console.say_wrapped(&format!("{}: {}{takes}", spec.name, spec.help));
    } else {
        bail!("{}", unknown(arguments[0]));
    }
    Ok(())
}

fn explain(console: &mut Console<'_>, command: &ConsoleCommand) {
    const INDENT: &str = "    ";
    let (look, others) = (console.look(), &command.names[1..]);
    let also = if others.is_empty() { String::new() } else { format!(" Also: {}", others.join(", ")) };
    let text = style::fill(format!("{}{also}", command.help).split(' '), " ", console.screen.columns() - INDENT.len());
    let forms = command.forms().into_iter().map(|form| look.paint(&form, "bold"));
    console.screen.show(&forms.chain(text.into_iter().map(|line| format!("{INDENT}{line}"))).collect::<Vec<_>>());
}

fn source(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    let [file] = arguments else { bail!(Usage) };
    console.screen.run_script(&path(file), true)
}

pub fn transcript(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    match arguments {
        ["off"] => console.screen.transcript = None,
        [] => {}
        [file] => {
            // ZZZZZZ's start-up scripts ask for this one.
            if *file == ECHO_FILE {
                super::tools::own_name(file)?;
            } else {
                console.screen.ensure_trusted()?;
            }
            let opened = File::options().create(true).append(true).open(path(file));
            console.screen.transcript = Some((path(file), opened.with_context(|| format!("Cannot write {file}"))?));
        }
        _ => bail!(Usage),
    }
    let file =
        console.screen.transcript.as_ref().map(|(path, _)| format!("The transcript goes to {}.", path.display()));
    console.screen.say(file.as_deref().unwrap_or("There is no transcript."));
    Ok(())
}

pub fn switch(arguments: &[&str]) -> Result<bool> {
    let [word] = arguments else { bail!(Usage) };
    Ok(Kind::Switch { default: false }.parse(word).ok_or(Usage)? == crate::options::Value::Switch(true))
}

fn peek(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    console.screen.peeks = switch(arguments)?;
    Ok(())
}

fn ping(console: &mut Console<'_>, arguments: &[&str]) -> Result<()> {
    console.screen.say(&[&["pong"], arguments].concat().join(" "));
    Ok(())
}

fn quit(console: &mut Console<'_>, _: &[&str]) -> Result<()> {
    console.has_quit = true;
    Ok(())
}
