//! What the program prints about itself: the list of options, its man page, and completions for shells.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;
use clap_mangen::Man;

use super::context::all_options;
use super::{Arguments, say};
use crate::engine::GameKind;
use crate::files;
use crate::options::Spec;

#[derive(Debug, Subcommand)]
pub enum Command {
    /// List every option, as a Markdown table
    Options,
    /// Print the script that completes Marid's commands and flags in a shell
    Completions {
        /// The shell
        shell: Shell,
    },
    /// Write the man pages, one for each command
    Man {
        /// An existing directory, such as ~/.local/share/man/man1
        directory: PathBuf,
    },
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Options => say(&options_table()),
            Self::Completions { shell } => {
                // The generator would panic at a closed pipe.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Arguments::command(), "marid", &mut script);
                Ok(io::stdout().write_all(&script)?)
            }
            Self::Man { directory } => {
                let mut program = Arguments::command().disable_help_subcommand(true);
                program.build();
                write_man_pages(&program, &directory)
            }
        }
    }
}

fn write_man_pages(command: &clap::Command, directory: &Path) -> Result<()> {
    let page = Man::new(command.clone());
    let path = directory.join(page.get_filename());
    files::save_entry(&path, |file| page.render(file))?;
    command
        .get_subcommands()
        .filter(|inner| !inner.is_hide_set())
        .try_for_each(|inner| write_man_pages(inner, directory))
}

fn options_table() -> String {
    let row = |(spec, games): (Spec, Vec<GameKind>)| {
        let names = [&spec.name].into_iter().chain(spec.aliases).chain(spec.former.iter().map(|(name, ..)| name));
        let mut names: Vec<String> = names.map(|name| format!("`{name}`")).collect();
        names.dedup();
        let owners = games.iter().map(|game| game.name()).collect::<Vec<_>>().join(" and ");
        let only = if games.len() < GameKind::ALL.len() { format!(" Only in {owners}.") } else { String::new() };
        format!("\n| {} | {} | {} | {}{only} |", names.join(", "), spec.kind, spec.kind.default(), spec.help)
    };
    let rows: String = all_options().into_iter().map(row).collect();
    format!("| option | takes | default | meaning |\n| --- | --- | --- | --- |{rows}")
}
