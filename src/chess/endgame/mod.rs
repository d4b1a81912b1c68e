//! Chess tables: Marid's own, and those that users already have.

mod layout;
mod material;
mod syzygy;

use std::path::{Path, PathBuf};

use super::Chess;
use crate::endgame::own::Shelf;
use crate::endgame::{self, CACHE, Notices, SYZYGY_LIMIT, Source, Tabled};
use crate::game::Ply;
use crate::options::{Options, Spec};
use syzygy::Syzygy;

const FIFTY_MOVES: Ply = 100;
const NALIMOV: &str = "Nalimov tables are not read, as the only code that reads them is not free. Marid makes tables \
    with the same values: run `marid tables generate --men 4 --dir DIRECTORY`";
const NO_GAVIOTA: &str = "Gaviota tables are not read. Marid makes tables with the same values: run \
    `marid tables generate --men 4 --dir DIRECTORY`";

impl Tabled for Chess {
    const TABLE_OPTIONS: &'static [Spec] = endgame::OPTIONS;

    #[inline]
    fn men(&self) -> usize {
        self.occupied().count()
    }

    #[inline]
    fn count(&self) -> Ply {
        self.quiet_plies.into()
    }

    fn plies_left(&self) -> Ply {
        FIFTY_MOVES.saturating_sub(self.count())
    }

    fn sources(files: &[PathBuf], options: &Options, notices: &Notices) -> Vec<Box<dyn Source<Self>>> {
        vec![
            Box::new(Shelf::open(files, options.get(&CACHE), notices)),
            Box::new(Syzygy::open(files, options.get(&SYZYGY_LIMIT) as usize, notices)),
        ]
    }

    fn unreadable(files: &[PathBuf]) -> Option<&'static str> {
        let any = |extensions: &[&str]| files.iter().any(|file| has_extension(file, extensions));
        if any(&[endgame::own::EXTENSION]) || any(&syzygy::EXTENSIONS) {
            None
        } else if any(&["cp1", "cp2", "cp3", "cp4"]) {
            Some(NO_GAVIOTA)
        } else {
            any(&["emd", "nbw", "nbb"]).then_some(NALIMOV)
        }
    }
}

fn has_extension(file: &Path, extensions: &[&str]) -> bool {
    file.extension().is_some_and(|found| extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension)))
}
