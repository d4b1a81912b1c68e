//! Djinn's single-dash flags and environment variables.

use std::ffi::OsString;

pub const HELP: &str = "Djinn's flags work too: -help, -log [on|off], -test IN OUT SECONDS, -xboard.";

/// Each of Djinn's variables, with the option it sets.
const VARIABLES: &[(&str, &str)] = &[];

pub fn option_of_variable(variable: &str) -> Option<&'static str> {
    VARIABLES.iter().find(|(name, _)| *name == variable).map(|&(_, option)| option)
}

/// Rewrites Djinn's flags as ours.
pub fn modernise(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (mut arguments, mut modern) = (arguments.into_iter().peekable(), Vec::new());
    while let Some(argument) = arguments.next() {
        modern.push(match argument.to_str() {
            Some("-help") => "--help".into(),
            Some("-test") => {
                modern.push("test".into());
                modern.extend(arguments.next());
                modern.extend(["--out".into()].into_iter().chain(arguments.next()).chain(["--time".into()]));
                continue;
            }
            Some("-xboard") => "--xboard".into(),
            Some("-log") => set("Log", &arguments.next_if(|next| next == "on" || next == "off").unwrap_or("on".into())),
            _ => argument,
        });
    }
    modern
}

fn set(option: &str, value: &OsString) -> OsString {
    let mut flag = OsString::from(format!("--set={option}="));
    flag.push(value);
    flag
}
