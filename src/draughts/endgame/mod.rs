//! Endgame databases: Marid's tables of the distance to a win.

mod layout;
mod material;

use std::path::PathBuf;

use super::{Bitboard, Direction, Draughts, Role, Rules};
use crate::endgame::own::{Retrograde, TableSet};
use crate::endgame::{CACHE, Notices, SWINDLE, TABLEBASE_PATH, Tablebase, Tabled, USE_TABLES};
use crate::game::{Game, MoveClass, Ply};
use crate::options::{Options, Setting, Spec};
use layout::DraughtsLayout;
use material::{MOST_PIECES, Material};

impl Tabled for Draughts {
    const TABLE_OPTIONS: &'static [Spec] = &[USE_TABLES.spec, TABLEBASE_PATH.spec, CACHE.spec, SWINDLE.spec];
    const TABLE_PATHS: &'static [Setting<Option<PathBuf>>] = &[TABLEBASE_PATH];

    #[inline]
    fn men(&self) -> usize {
        self.occupied().len()
    }

    #[inline]
    fn rule50_plies(&self) -> Ply {
        self.reversible_plies()
    }

    fn plies_left(&self) -> Ply {
        self.plies_to_draw(Rules { long_diagonal: true })
    }

    fn sources(files: &[PathBuf], options: &Options, notices: &Notices) -> Vec<Box<dyn Tablebase<Self>>> {
        vec![Box::new(TableSet::open(files, options.get(&CACHE), notices))]
    }
}

impl Retrograde for Draughts {
    type Material = Material;
    type Layout = DraughtsLayout;

    const MOST_MEN: usize = MOST_PIECES;
    const GOAL: &'static str = "win";

    #[inline]
    fn material(&self) -> Option<Material> {
        Material::of(self)
    }

    fn men_of(material: Material) -> usize {
        material.pieces()
    }

    fn materials(men: usize) -> Vec<Material> {
        Material::up_to(men)
    }

    fn successors(material: Material) -> Vec<Material> {
        material.successors()
    }

    fn layout(material: Material) -> DraughtsLayout {
        DraughtsLayout::new(material)
    }

    #[inline]
    fn conversions(&self, mut visit: impl FnMut(&Self)) -> usize {
        self.generate(MoveClass::Tactical, |mv| visit(&self.play(mv)));
        if self.must_capture() {
            return 0;
        }
        let [men, kings] = Role::BOTH.map(|role| self.pieces(self.mover, role));
        let uncrowned = !self.occupied() & !Bitboard::promotion_row(self.mover);
        let steps = Direction::forward(self.mover).into_iter().map(|way| men.step(way, uncrowned));
        steps.chain(kings.into_iter().map(|king| self.king_reach(Bitboard::of(king)))).map(Bitboard::len).sum()
    }
}
