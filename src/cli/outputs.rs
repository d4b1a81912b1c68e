//! The check, before any command runs, that what it writes replaces nothing that it is given.

use std::env;
use std::path::{Path, PathBuf};

use clap::{ArgMatches, Command};

use super::{Context, UsageError};
use crate::engine::GameKind;
use crate::options::{Kind, Value};
use crate::{files, text};

/// The commands that make the file of an option, and so may replace it.
const MAKERS: [(&str, &str); 2] = [("train", "EvalFile"), ("build", "BookFile")];

/// The files of a command line. They are told by the types and names of its arguments, so no command lists its own.
#[derive(Debug, Default)]
pub struct NamedFiles {
    inputs: Vec<PathBuf>,
    outputs: Vec<PathBuf>,
    page_folders: Vec<PathBuf>,
    /// The option whose file the command makes.
    made: Option<&'static str>,
}

impl NamedFiles {
    pub fn new(command: &Command, matches: &ArgMatches) -> Self {
        let subcommand =
            matches.subcommand().and_then(|(name, matches)| Some((command.find_subcommand(name)?, matches)));
        let mut named = subcommand.map(|(command, matches)| Self::new(command, matches)).unwrap_or_default();
        named.made = named.made.or(MAKERS.iter().find(|maker| maker.0 == command.get_name()).map(|maker| maker.1));
        for argument in command.get_arguments() {
            let id = argument.get_id().as_str();
            let paths = matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().cloned();
            let has_form = |form| argument.get_value_names().is_some_and(|names| names[0].ends_with(form));
            match id {
                "out" | "journal" => named.outputs.extend(paths.filter(|path| path != "-")),
                "html" => named.page_folders.extend(paths),
                // `train` may go on in the same file, and `--set` counts among the options.
                "resume" | "set" => {}
                _ if has_form("COMMAND") || has_form("=VALUE") => {
                    let texts = matches.try_get_raw(id).ok().flatten().into_iter().flatten();
                    named.inputs.extend(texts.flat_map(|text| files_of_command(&text.to_string_lossy())));
                }
                _ => named.inputs.extend(paths),
            }
        }
        named
    }

    /// Finds out before a long run, and not after it, that its result would replace an input or have nowhere to go.
    pub fn check(&self, context: &Context) -> Result<(), UsageError> {
        if self.outputs.is_empty() && self.page_folders.is_empty() {
            return Ok(());
        }
        // Where the system has this link, it leads to the file that a shell has given as standard input.
        let given = self.inputs.iter().map(|path| if path == "-" { "/dev/stdin".into() } else { path.clone() });
        let implied = self.option_files(context).chain(context.config_file.clone()).chain(env::current_exe());
        let mut kept: Vec<PathBuf> = given.chain(implied).collect();
        let clash = |path: &Path| Err(UsageError(format!("{} is one of the inputs", path.display())));
        for out in &self.outputs {
            if !files::can_be_written(out) {
                return Err(UsageError(format!("{} cannot be a file", out.display())));
            }
            if files::ensure_plain(out).is_ok() && kept.iter().any(|other| files::are_same(other, out)) {
                return clash(out);
            }
            kept.push(out.clone());
        }
        let is_page = |path: &&PathBuf| {
            let is_in =
                |folder: &PathBuf| path.file_name().is_some_and(|name| files::are_same(path, &folder.join(name)));
            files::has_extension(path, &["html"]) && self.page_folders.iter().any(is_in)
        };
        kept.iter().find(is_page).map_or(Ok(()), |page| clash(page))
    }

    fn option_files(&self, context: &Context) -> impl Iterator<Item = PathBuf> {
        let mut paths = Vec::new();
        for (options, _) in GameKind::ALL.map(|game| context.settings.options(game, &game.options())) {
            for (spec, value) in options.iter().filter(|(spec, _)| spec.kind == Kind::Path) {
                if let Value::Path(Some(path)) = value
                    && self.made != Some(spec.name)
                {
                    paths.push(path.clone());
                }
            }
        }
        let members = context.settings.assignments.iter().filter(|set| super::context::command_option(set).is_some());
        paths.into_iter().chain(members.flat_map(|member| files_of_command(&member.value)))
    }
}

/// The files that another program's command or option names: its words, what follows an `=`, and the program itself.
fn files_of_command(command: &str) -> Vec<PathBuf> {
    let words = text::split_command(command);
    let search_path = env::var_os("PATH").unwrap_or_default();
    let programs = env::split_paths(&search_path).filter_map(|folder| Some(folder.join(words.first()?)));
    let texts = words.iter().map(String::as_str).chain([command]);
    let parts = texts.flat_map(|text| text.match_indices('=').map(|(at, _)| &text[at + 1..]).chain([text]));
    let paths = parts.map(PathBuf::from).chain(programs);
    paths
        .flat_map(|path| [path.with_added_extension(env::consts::EXE_EXTENSION), path])
        .filter(|path| path.is_file())
        .collect()
}
