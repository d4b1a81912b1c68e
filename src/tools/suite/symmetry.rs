//! Checking an evaluation's symmetry on the positions of suites.

use std::fmt;

use super::SuiteEntry;
use crate::eval::{Evaluate, Evaluation};
use crate::options::{OptionError, Options};
use crate::study::{Asymmetry, Reflect, Reflection, asymmetries};

/// Checks the entries of one game.
pub type Checker = Box<dyn FnMut(&SuiteEntry) -> Vec<Asymmetry>>;

/// A checker for the evaluation that `options` choose.
pub fn checker<G: Reflect + Evaluate>(options: &Options) -> Result<Checker, OptionError> {
    let mut evaluator = Evaluation::<G>::new(options)?.evaluator();
    Ok(Box::new(move |entry| asymmetries(&entry.board(), &mut evaluator)))
}

impl fmt::Display for Asymmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let how = match self.reflection {
            Reflection::Flipped => "colours flipped",
            Reflection::Mirrored => "mirrored",
            Reflection::Both => "flipped and mirrored",
        };
        write!(f, "{how}: {} becomes {}", self.scores[0].0, self.scores[1].0)?;
        if self.terms.is_empty() { Ok(()) } else { write!(f, " ({})", self.terms.join(", ")) }
    }
}
