//! Chess tables: Marid's own, and those that users already have.

mod gaviota;
mod kings;
mod layout;
mod material;
mod syzygy;
mod unmove;

use std::io;
use std::path::{Path, PathBuf};

use shakmaty::{Bitboard, Square};

use super::movegen::MoveSink;
use super::{Chess, Move, MoveKind};
use crate::endgame::own::{self, Opener, Retrograde, TableSet};
use crate::endgame::{CACHE, Notices, SWINDLE, TABLEBASE_PATH, Tablebase, Tabled, USE_TABLES};
use crate::files::has_extension;
use crate::game::{Game, MoveClass, Ply};
use crate::options::{Options, Setting, Spec};
use layout::ChessLayout;
use material::{MOST_MEN, Material};
use syzygy::Syzygy;

const SYZYGY_PATH: Setting<Option<PathBuf>> =
    Setting::path("SyzygyPath", "More such directories, under the name that GUIs fill in for Syzygy tables.");
const GAVIOTA_PATH: Setting<Option<PathBuf>> =
    Setting::path("GaviotaTbPath", "More such directories, under the name that GUIs fill in for Gaviota tables.");
const SYZYGY_LIMIT: Setting<i32> =
    Setting::number("SyzygyProbeLimit", 7, [0, 7], "Syzygy tables with more men than this are not used.");

const FIFTY_MOVES: Ply = 100;
const NALIMOV: &str = "Nalimov tables are not read, as the only code that reads them is not free. Marid makes tables \
    with the same values: run `marid tables generate --men 4 --dir DIRECTORY`";
const UNCHECKED_GAVIOTA: &str = "Gaviota tables are read only as .gtb.cp4 or .gtb.cp3 files, as damage to the other \
    kinds would go unnoticed. Marid makes tables with the same values: run `marid tables generate --men 4 --dir \
    DIRECTORY`";

impl Tabled for Chess {
    const TABLE_OPTIONS: &'static [Spec] = &[
        USE_TABLES.spec,
        TABLEBASE_PATH.spec,
        SYZYGY_PATH.spec,
        GAVIOTA_PATH.spec,
        SYZYGY_LIMIT.spec,
        CACHE.spec,
        SWINDLE.spec,
    ];
    const TABLE_PATHS: &'static [Setting<Option<PathBuf>>] = &[TABLEBASE_PATH, SYZYGY_PATH, GAVIOTA_PATH];

    #[inline]
    fn men(&self) -> usize {
        self.occupied().count()
    }

    #[inline]
    fn rule50_plies(&self) -> Ply {
        self.quiet_plies.into()
    }

    fn plies_left(&self) -> Ply {
        FIFTY_MOVES.saturating_sub(self.rule50_plies())
    }

    fn sources(files: &[PathBuf], options: &Options, notices: &Notices) -> Vec<Box<dyn Tablebase<Self>>> {
        vec![
            Box::new(TableSet::open(files, options.get(&CACHE), notices)),
            Box::new(Syzygy::open(files, options.get(&SYZYGY_LIMIT) as usize, notices)),
        ]
    }

    fn unreadable(files: &[PathBuf]) -> Option<&'static str> {
        let any = |extensions: &[&str]| files.iter().any(|file| has_extension(file, extensions));
        if any(&[own::EXTENSION]) || any(&syzygy::EXTENSIONS) || any(&gaviota::EXTENSIONS) {
            None
        } else if any(&gaviota::UNCHECKED_EXTENSIONS) {
            Some(UNCHECKED_GAVIOTA)
        } else {
            any(&["emd", "nbw", "nbb"]).then_some(NALIMOV)
        }
    }

    fn checksum_test(file: &Path) -> Option<fn(&Path) -> io::Result<()>> {
        has_extension(file, &syzygy::EXTENSIONS).then_some(syzygy::check)
    }
}

impl Retrograde for Chess {
    type Material = Material;
    type Layout = ChessLayout;

    const MOST_MEN: usize = MOST_MEN;
    const GOAL: &'static str = "mate";

    #[inline]
    fn material(&self) -> Option<Material> {
        Some(Material::of(self)).filter(|&material| material != Material::default())
    }

    fn men_of(material: Material) -> usize {
        material.men()
    }

    fn materials(men: usize) -> Vec<Material> {
        Material::up_to(men)
    }

    fn successors(material: Material) -> Vec<Material> {
        material.successors()
    }

    fn layout(material: Material) -> ChessLayout {
        ChessLayout::new(material)
    }

    #[inline(always)]
    fn conversions(&self, mut visit: impl FnMut(&Self)) -> usize {
        let mut sink =
            ConversionSink { prey: self.by_side(!self.mover), convert: |mv| visit(&self.play(mv)), others: 0 };
        self.moves(MoveClass::All, Bitboard::FULL, Bitboard::FULL, &mut sink);
        sink.others
    }

    fn foreign_table(file: &Path) -> Option<(Material, Opener<Self>)> {
        gaviota::recognise(file)
    }
}

/// Passes on captures and promotions, and only counts the other moves.
struct ConversionSink<F> {
    prey: Bitboard,
    convert: F,
    others: usize,
}

impl<F> ConversionSink<F> {
    #[inline(always)]
    fn sort(&mut self, targets: Bitboard, special: MoveKind) -> Bitboard {
        let converting =
            if matches!(special, MoveKind::None | MoveKind::Castle) { targets & self.prey } else { targets };
        self.others += (targets ^ converting).count();
        converting
    }
}

impl<F: FnMut(Move)> MoveSink for ConversionSink<F> {
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard, special: MoveKind) {
        let converting = self.sort(targets, special);
        self.convert.piece(from, converting, special);
    }

    #[inline(always)]
    fn pawns(&mut self, step: i32, targets: Bitboard, special: MoveKind) {
        let converting = self.sort(targets, special);
        self.convert.pawns(step, converting, special);
    }
}
