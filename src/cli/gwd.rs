//! GWD's commands and switches.

use std::ffi::OsString;

/// Each switch, with the flags that it becomes. GWD always plays 60 moves in 90 minutes, and then 40 an hour.
const SWITCHES: [(&str, &str); 6] = [
    ("-DepthMax", "--depth"),
    ("-TimeLimit", "--time"),
    ("-GameTimeUsed", "--usual-clock=60/90m:40/1h --time-used"),
    ("-NoAppend", "--no-append"),
    ("-NoPos", "--set=Evaluation=simple"),
    ("-NoEndgame", "--set=UseTablebases=false"),
];
/// How many of the first switches take a value.
const VALUED: usize = 3;

const COMMANDS: [(&str, &[&str]); 5] = [
    ("white", &["play", "--side=white"]),
    ("black", &["play", "--side=black"]),
    ("batch", &["play", "--batch"]),
    ("anal", &["annotate"]),
    ("solve", &["test"]),
];
/// The global flags whose value may be the next argument, which is then no command.
const GLOBAL: [&str; 5] = ["--game", "--set", "--config", "--member", "--mate-worker"];

/// Rewrites GWD's words as ours. Its switches stand before the command, and our flags must follow it.
pub fn modernise(arguments: Vec<OsString>) -> Vec<OsString> {
    let mut arguments = arguments.into_iter();
    let (mut modern, mut flags, mut has_command) = (Vec::from_iter(arguments.next()), Vec::new(), false);
    while let Some(argument) = arguments.next() {
        let word = argument.to_string_lossy().into_owned();
        if let Some(index) = SWITCHES.iter().position(|switch| switch.0 == word) {
            flags.extend(SWITCHES[index].1.split(' ').map(OsString::from));
            flags.extend(arguments.by_ref().take(usize::from(index < VALUED)));
        } else if word.starts_with('-') || std::mem::replace(&mut has_command, true) {
            modern.push(argument);
            modern.extend(arguments.by_ref().take(usize::from(GLOBAL.contains(&word.as_str()))));
        } else if let Some((_, ours)) = COMMANDS.iter().find(|command| command.0 == word) {
            modern.extend(ours.iter().map(OsString::from));
            flags.extend((ours[0] == "play").then(|| "--usual-game=draughts".into()));
        } else {
            modern.push(argument);
        }
    }
    [modern, flags].concat()
}
