//! A file that holds one game, and loses nothing else when that is saved.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context as _, Result};

use super::game_record::GameRecord;
use super::prose::Prose;
use super::reading;
use crate::engine::{GameKind, with_game};
use crate::files;
use crate::record::{Format, ReadOptions, Recorded};

#[derive(Debug)]
pub struct GameFile {
    pub path: PathBuf,
    format: &'static str,
    prose: Prose,
    /// What it held when it was last read or written.
    bytes: Vec<u8>,
}

impl GameFile {
    /// A file that holds one `game`, unless it is missing or blank.
    pub fn open(path: &Path, format: &'static str, game: Option<GameKind>, options: ReadOptions) -> Result<Self> {
        let bytes = if path.exists() { fs::read(path)? } else { Vec::new() };
        let prose = game.map(|game| with_game!(game, G => Prose::read::<G>(path, options)));
        Ok(Self { path: path.to_owned(), format, prose: prose.transpose()?.unwrap_or_default(), bytes })
    }

    /// Whether something else has written to it.
    pub fn has_changed(&self) -> bool {
        let has_other_bytes = || fs::read(&self.path).is_ok_and(|bytes| bytes != self.bytes);
        self.path.metadata().is_ok_and(|file| file.len() != self.bytes.len() as u64 || has_other_bytes())
    }

    /// Leaves the file as it is, for the first of `game.2.pgn`, `game.3.pgn` and so on that is not there.
    pub fn move_aside(&mut self) -> io::Result<()> {
        let numbered = |copy: u32| {
            self.path.with_extension(copy.to_string()).with_added_extension(self.path.extension().unwrap_or_default())
        };
        let is_free = |path: &PathBuf| path.symlink_metadata().is_err();
        self.path = (2..u32::MAX).map(numbered).find(is_free).ok_or(io::ErrorKind::AlreadyExists)?;
        Ok(())
    }

    pub fn save(&mut self, record: &dyn GameRecord) -> Result<()> {
        let bytes = record.write(self.format, reading::extension(&self.path), &self.prose).unwrap_or_default();
        let written = files::replace(&self.path, |file| file.write_all(&bytes));
        written.with_context(|| format!("Cannot save {}", self.path.display())).map(|()| self.bytes = bytes)
    }
}

/// The format that the extension of `path` names, or the game's usual one if it names none of any game's.
pub fn format_for(path: &Path, game: GameKind) -> Result<&'static str> {
    let (own, usual) = with_game!(game, G => {
        (Format::<G>::with_extension(reading::extension(path)).map(|format| format.name), G::FORMATS[0].name)
    });
    let format = own.or(reading::game_of_name(path).is_none().then_some(usual));
    format.with_context(|| format!("{} is not the name of a {game} record; try .{usual}", path.display()))
}
