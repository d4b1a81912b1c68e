//! All the tables that the options lead to.

use std::path::PathBuf;

use super::{Distance, Notices, Tablebase, Tabled, folders};
use crate::game::Outcome;
use crate::options::{OptionError, Options, Setting, Size, Spec};

/// Whether tables are used at all.
pub const USE_TABLES: Setting<bool> =
    Setting::switch("UseTablebases", true, "Use the endgame tables that the paths lead to.").alias(&["egtb"]);
/// Where tables are.
pub const TABLEBASE_PATH: Setting<Option<PathBuf>> = Setting::path(
    "TablebasePath",
    "Directories of endgame tables, parted by semicolons. Marid's own are recognised, and in chess Syzygy and Gaviota files.",
)
.alias(&["egtb-path", "NalimovPath"]);
/// The size of the cache.
pub const CACHE: Setting<Size> =
    Setting::size("TablebaseCache", 32, 1 << 20, "The memory for unpacked blocks of distance-to-mate tables.")
        .alias(&["egtb-cache", "NalimovCache", "GaviotaTbCache"]);

/// Tables of every kind, asked as one.
#[derive(Debug)]
pub struct Tablebases<G> {
    sources: Vec<Box<dyn Tablebase<G>>>,
    /// What was wrong with them, on opening or since.
    pub notices: Notices,
}

impl<G> Default for Tablebases<G> {
    fn default() -> Self {
        Self { sources: Vec::new(), notices: Notices::default() }
    }
}

impl<G: Tabled> Tablebases<G> {
    /// Opens the tables again after the option `changed` has been set. A new path is refused if nothing in it can be
    /// read, and the cause is known.
    pub fn open(options: &Options, changed: Spec) -> Result<Self, OptionError> {
        let (notices, mut files) = (Notices::default(), Vec::new());
        for setting in G::TABLE_PATHS.iter().filter(|_| options.get(&USE_TABLES)) {
            let directories = options.get(setting).map(|list| folders::split(&list)).unwrap_or_default();
            let mut faults = Vec::new();
            for directory in &directories {
                let found = folders::files_in(directory).map_err(|error| error.to_string());
                let fault = found.as_ref().map_or_else(|error| Some(error.as_str()), |found| G::unreadable(found));
                faults.extend(fault.map(|fault| format!("{}: {fault}", directory.display())));
                files.extend(found.unwrap_or_default());
            }
            if setting.spec == changed && !faults.is_empty() && faults.len() == directories.len() {
                return Err(OptionError::Refused { name: changed.name, cause: faults.join("; ") });
            }
            faults.into_iter().for_each(|fault| notices.post(fault));
        }
        files.sort();
        files.dedup();
        let mut sources = G::sources(&files, options, &notices);
        sources.retain(|source| source.men() > 0);
        Ok(Self { sources, notices })
    }

    /// The most men in any table.
    pub fn men(&self) -> usize {
        self.sources.iter().map(|source| source.men()).max().unwrap_or(0)
    }

    fn probe<T>(&self, position: &G, question: impl Fn(&dyn Tablebase<G>) -> Option<T>) -> Option<T> {
        let men = position.men();
        self.sources.iter().filter(|source| men <= source.men()).find_map(|source| question(source.as_ref()))
    }

    /// See [`Tablebase::dtm`].
    pub fn dtm(&self, position: &G) -> Option<Distance> {
        self.probe(position, |source| source.dtm(position))
    }

    /// See [`Tablebase::dtz`].
    pub fn dtz(&self, position: &G) -> Option<Distance> {
        self.probe(position, |source| source.dtz(position))
    }

    /// See [`Tablebase::wdl`].
    pub fn wdl(&self, position: &G) -> Option<Outcome> {
        self.probe(position, |source| source.wdl(position))
    }

    /// The quickest mate against the longest defence, as far as the tables show it.
    pub fn mating_line(&self, mut position: G) -> impl Iterator<Item = G::Move> {
        let step = |position: &mut G| {
            let distance = self.dtm(position).filter(|&distance| distance != Distance::Draw)?;
            let keeps = |&mv: &G::Move| self.dtm(&position.play(mv)).map(Distance::before) == Some(distance);
            position.legal_moves().into_iter().find(keeps).inspect(|&mv| *position = position.play(mv))
        };
        std::iter::from_fn(move || step(&mut position))
    }
}
