//! Djinn's single-dash flags and environment variables.

use std::ffi::{OsStr, OsString};

pub const HELP: &str = "Djinn's flags work too: -book FILE, -egtb DIRECTORY, -help, -ics [kibitz|whisper|quiet], \
    -log [on|off], -test IN OUT SECONDS, -xboard, -xbook, -xegtb. So do GWD's white, black, batch, anal and solve, \
    with -DepthMax N, -TimeLimit SECONDS, -GameTimeUsed MINUTES, -NoPos, -NoEndgame and -NoAppend.";

/// Each of Djinn's variables, with the option it sets.
const VARIABLES: &[(&str, &str)] = &[("DJINN_OPENING_BOOK", "BookFile"), ("DJINN_TB_PATH", "TablebasePath")];

pub fn option_of_variable(variable: &str) -> Option<&'static str> {
    VARIABLES.iter().find(|(name, _)| *name == variable).map(|&(_, option)| option)
}

/// Rewrites Djinn's flags as ours, and then GWD's.
pub fn modernise(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let (mut arguments, mut modern) = (arguments.into_iter().peekable(), Vec::new());
    // These come last, where they beat every other flag.
    let mut vetoes = Vec::new();
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("-book") if let Some(path) = arguments.next() => modern.push(set("BookFile", path)),
            Some("-egtb") if let Some(path) = arguments.next() => modern.push(set("TablebasePath", path)),
            Some("-xbook") => vetoes.push(set("OwnBook", "false")),
            Some("-xegtb") => vetoes.push(set("UseTablebases", "false")),
            Some("-help") => modern.push("--help".into()),
            Some("-xboard") => modern.push("--xboard".into()),
            Some("-ics") => {
                let audience = arguments.next_if(|next| !next.as_encoded_bytes().starts_with(b"-"));
                modern.push(set("ICS", audience.unwrap_or("whisper".into())));
            }
            Some("-log") => {
                modern.push(set("Log", arguments.next_if(|next| next == "on" || next == "off").unwrap_or("on".into())));
            }
            Some("-test") => {
                let parts = [
                    Some("test".into()),
                    arguments.next(),
                    Some("--out".into()),
                    arguments.next(),
                    Some("--time".into()),
                ];
                modern.extend(parts.into_iter().flatten());
            }
            _ => modern.push(argument),
        }
    }
    super::gwd::modernise([modern, vetoes].concat())
}

fn set(option: &str, value: impl AsRef<OsStr>) -> OsString {
    let mut flag = OsString::from(format!("--set={option}="));
    flag.push(value);
    flag
}
