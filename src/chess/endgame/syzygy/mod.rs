//! Syzygy tables.

mod checksum;
mod filesystem;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::RwLock;
use shakmaty_syzygy::{MaybeRounded, Metric, ProbeError, SyzygyError, Wdl};

use super::material::Material;
use crate::chess::Chess;
use crate::endgame::{Distance, Notices, Tablebase};
use crate::files::has_extension;
use crate::game::Outcome;
pub(super) use checksum::check;
use filesystem::CheckedFilesystem;

/// Those of the files with results, and with distances.
pub(super) const EXTENSIONS: [&str; 2] = ["rtbw", "rtbz"];

type SyzygyTables = shakmaty_syzygy::Tablebase<shakmaty::Chess>;

#[derive(Debug)]
pub(super) struct Syzygy {
    /// The files still trusted, and a reader of just those.
    open: RwLock<(Vec<PathBuf>, SyzygyTables)>,
    filesystem: Arc<CheckedFilesystem>,
    men: usize,
    notices: Notices,
}

fn material_of(file: &Path) -> Option<Material> {
    file.file_stem()?.to_str()?.parse().ok()
}

/// A reader of `files`, which loses those that are plainly not whole.
fn read(files: &mut Vec<PathBuf>, filesystem: &Arc<CheckedFilesystem>, notices: &Notices) -> SyzygyTables {
    let mut reader = SyzygyTables::with_filesystem(Arc::<CheckedFilesystem>::clone(filesystem));
    files.retain(|file| reader.add_file(file).inspect_err(|error| notices.leave_out(file, error)).is_ok());
    reader
}

impl Syzygy {
    pub fn open(files: &[PathBuf], most_men: usize, notices: &Notices) -> Self {
        let is_wanted = |file: &&PathBuf| {
            has_extension(file, &EXTENSIONS) && material_of(file).is_some_and(|material| material.men() <= most_men)
        };
        let (mut files, filesystem) = (files.iter().filter(is_wanted).cloned().collect(), Arc::default());
        let reader = read(&mut files, &filesystem, notices);
        Self { men: reader.max_pieces(), open: RwLock::new((files, reader)), filesystem, notices: notices.clone() }
    }

    fn probe<T>(
        &self,
        position: &Chess,
        question: fn(&SyzygyTables, &shakmaty::Chess) -> Result<T, SyzygyError>,
    ) -> Option<T> {
        let answer = question(&self.open.read().1, &position.to_shakmaty().ok()?);
        if let Err(SyzygyError::ProbeFailed { metric, material, error }) = &answer {
            self.leave_out(*metric, material.to_string().parse().ok(), error);
        }
        answer.ok()
    }

    #[cold]
    fn leave_out(&self, metric: Metric, material: Option<Material>, error: &ProbeError) {
        let (files, reader) = &mut *self.open.write();
        let extension = EXTENSIONS[usize::from(metric == Metric::Dtz)];
        let cause = if let ProbeError::Read { error } = error { error.to_string() } else { "it is damaged".to_owned() };
        // Of two files with one name, the reader took the later.
        if let Some(at) =
            files.iter().rposition(|file| has_extension(file, &[extension]) && material_of(file) == material)
        {
            self.notices.leave_out(&files.remove(at), cause);
            *reader = read(files, &self.filesystem, &self.notices);
        }
    }
}

impl Tablebase<Chess> for Syzygy {
    fn men(&self) -> usize {
        self.men
    }

    fn dtz(&self, position: &Chess) -> Option<Distance> {
        let dtz = self.probe(position, SyzygyTables::probe_dtz)?;
        let plies = dtz.ignore_rounding().0.unsigned_abs() as usize;
        // No table is rounded where that would change its result straight after a zeroing move.
        let plies = plies + usize::from(matches!(dtz, MaybeRounded::Rounded(_)) && plies != super::FIFTY_MOVES);
        Some(Distance::new([Outcome::Loss, Outcome::Draw, Outcome::Win][(dtz.signum() + 1) as usize], plies))
    }

    fn wdl(&self, position: &Chess) -> Option<Outcome> {
        Some(match self.probe(position, SyzygyTables::probe_wdl_after_zeroing)? {
            Wdl::Loss => Outcome::Loss,
            Wdl::Win => Outcome::Win,
            Wdl::BlessedLoss | Wdl::Draw | Wdl::CursedWin => Outcome::Draw,
        })
    }
}
