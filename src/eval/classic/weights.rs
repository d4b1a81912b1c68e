//! Weights that `learn` has fitted for the classic evaluation. `docs/formats.md` describes their file.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Handcrafted, Term};
use crate::eval::Tapered;
use crate::files;
use crate::game::Side;
use crate::nnue::FeatureSet;

const KIND: &str = "weights";
const VERSION: u32 = 1;
/// Keeps every sum far from overflowing.
pub const MOST_WEIGHT: i32 = 5000;

/// A factor for each hand-written term, and a value for each of [`Handcrafted::Learnt`]: pieces on squares, and in
/// shogi also pieces in hand and pieces by where they stand from each king.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// In percent, in the order of the terms.
    pub terms: Vec<(Term, Tapered)>,
    /// In centipawns, to the side that sees them.
    pub inputs: Vec<Tapered>,
}

#[derive(Serialize, Deserialize)]
struct WeightsHeader {
    marid: String,
    version: u32,
    game: String,
}

#[derive(Serialize, Deserialize)]
struct WeightsFile {
    #[serde(flatten)]
    heading: WeightsHeader,
    terms: Vec<(String, i32, i32)>,
    inputs: Vec<(i32, i32)>,
}

impl Weights {
    /// Weights that leave these terms as they are.
    pub fn neutral<G: Handcrafted>(terms: impl IntoIterator<Item = Term>) -> Self {
        let terms = terms.into_iter().map(|term| (term, Tapered::flat(100))).collect();
        Self { terms, inputs: vec![Tapered::default(); G::Learnt::FEATURES] }
    }

    /// These weights, as far as a file does not have others.
    pub fn overridden<G: Handcrafted>(mut self, path: &Path) -> Result<Self, String> {
        let text = files::read_text(path, files::MOST_TEXT_BYTES).map_err(|error| error.to_string())?;
        let contents = read::<G>(&text)?;
        let weight = |opening: i32, end: i32| {
            let fits = [opening, end].iter().all(|weight| (-MOST_WEIGHT..=MOST_WEIGHT).contains(weight));
            fits.then_some(Tapered(opening, end)).ok_or(format!("a weight is beyond ±{MOST_WEIGHT}"))
        };
        for (name, opening, end) in contents.terms {
            let term = self.terms.iter_mut().find(|(term, _)| *term == name);
            term.ok_or(format!("there is no term \"{name}\""))?.1 = weight(opening, end)?;
        }
        self.inputs =
            contents.inputs.into_iter().map(|(opening, end)| weight(opening, end)).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// The contents of their file.
    pub fn to_json<G: Handcrafted>(&self) -> serde_json::Result<String> {
        serde_json::to_string(&WeightsFile {
            heading: WeightsHeader { marid: KIND.to_owned(), version: VERSION, game: G::NAME.to_owned() },
            terms: self.terms.iter().map(|&(term, Tapered(opening, end))| (term.to_owned(), opening, end)).collect(),
            inputs: self.inputs.iter().map(|&Tapered(opening, end)| (opening, end)).collect(),
        })
    }

    /// The value of the term with this number, times its factor.
    pub(super) fn scale(&self, term: usize, value: Tapered) -> Tapered {
        let factor = self.terms.get(term).map_or(Tapered::flat(100), |&(_, factor)| factor);
        Tapered(value.0 * factor.0 / 100, value.1 * factor.1 / 100)
    }

    /// The worth of the inputs that are on for a side.
    pub(super) fn worth<G: Handcrafted>(&self, position: &G, side: Side) -> Tapered {
        let mut twice = Tapered::default();
        Self::visit_inputs(position, side, |input| twice += self.inputs[input]);
        twice.percent(50)
    }

    /// Visits a side's inputs in a perspective and in its twin, or else twice, so that each visit counts for a half.
    pub fn visit_inputs<G: Handcrafted>(position: &G, side: Side, mut visit: impl FnMut(usize)) {
        let perspective = G::Learnt::perspective(position, side);
        for perspective in [perspective, G::Learnt::twin(perspective).unwrap_or(perspective)] {
            G::Learnt::changes(position, None, perspective, |input, _| visit(input));
        }
    }
}

fn read<G: Handcrafted>(text: &str) -> Result<WeightsFile, String> {
    let heading = serde_json::from_str(text).ok().filter(|heading: &WeightsHeader| heading.marid == KIND);
    match heading.ok_or("this is not a whole file of `marid learn`")? {
        WeightsHeader { version, .. } if version != VERSION => {
            Err(format!("it has version {version}, and not {VERSION}"))
        }
        WeightsHeader { game, .. } if game != G::NAME => Err(format!("the weights are for {game}")),
        _ => {
            let contents: WeightsFile = serde_json::from_str(text).map_err(|error| error.to_string())?;
            (contents.inputs.len() == G::Learnt::FEATURES)
                .then_some(contents)
                .ok_or(format!("it must have {} inputs", G::Learnt::FEATURES))
        }
    }
}
