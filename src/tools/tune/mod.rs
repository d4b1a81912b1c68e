//! Finding good values for an engine's numeric options: by games (`spsa`), or by a suite's score (`trials`).

mod spsa;
mod trials;

use std::fmt;

use anyhow::{Context, Result, ensure};

pub use spsa::{Spsa, SpsaRound};
pub use trials::{Trial, propose, read_sets};

use crate::engine::Engine;
use crate::options::{Kind, OptionError, Spec, same_name};
use crate::text::statements;

/// The last step of a parameter, unless it is given: this fraction of its range, and at least enough to be seen.
const STEPS_IN_RANGE: f64 = 20.0;
const LEAST_STEP: f64 = 0.5;
const USUAL_RATE: f64 = 0.002;

/// An option to be tuned. It is written as SPSA tools want: `name, int, value, min, max, c_end, r_end`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tunable {
    /// The name of the option.
    pub name: String,
    value: f64,
    min: f64,
    max: f64,
    /// How far it is moved to each side in the last round.
    step: f64,
    /// The share of that step by which a won game then changes it.
    rate: f64,
}

impl Tunable {
    /// The search's parameters at their defaults.
    pub fn of_search(specs: &[Spec]) -> Vec<Self> {
        specs.iter().filter_map(Self::of).collect()
    }

    fn of(spec: &Spec) -> Option<Self> {
        let Kind::Number { default, min, max } = spec.kind else { return None };
        let [value, min, max] = [default, min, max].map(f64::from);
        let step = ((max - min) / STEPS_IN_RANGE).max(LEAST_STEP);
        Some(Self { name: spec.name.to_owned(), value, min, max, step, rate: USUAL_RATE })
    }

    /// Reads one a line.
    pub fn read_all(text: &str) -> Result<Vec<Self>> {
        let mut all: Vec<Self> = Vec::new();
        for (number, line) in statements(text) {
            let tunable = Self::read(line).with_context(|| format!("line {number}"))?;
            ensure!(
                !all.iter().any(|own| same_name(&own.name, &tunable.name)),
                "line {number} repeats {}",
                tunable.name
            );
            all.push(tunable);
        }
        ensure!(!all.is_empty(), "there is no parameter");
        Ok(all)
    }

    fn read(line: &str) -> Result<Self> {
        const FORM: &str = "it must be `name, int, value, min, max, c_end, r_end`";
        let fields: Vec<&str> =
            line.trim_end_matches(',').split(',').map(|field| field.trim().trim_matches('"')).collect();
        let ([name, kind], numbers) = fields.split_first_chunk().context(FORM)?;
        let numbers: Option<Vec<f64>> = numbers.iter().map(|text| finite(text)).collect();
        let (true, Some(&[value, min, max, step, rate])) = (kind.eq_ignore_ascii_case("int"), numbers.as_deref())
        else {
            anyhow::bail!(FORM)
        };
        ensure!(min < max && (min..=max).contains(&value), "the value must lie between the minimum and the maximum");
        ensure!(step > 0.0 && rate > 0.0, "c_end and r_end must be above zero");
        Ok(Self { name: (*name).to_owned(), value, min, max, step, rate })
    }

    fn whole(&self, value: f64) -> i32 {
        value.clamp(self.min, self.max).round() as i32
    }
}

impl fmt::Display for Tunable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, min, max, step, rate, .. } = self;
        write!(f, "{name}, int, {}, {min}, {max}, {step}, {rate}", self.whole(self.value))
    }
}

/// The values that `tunables` have.
pub fn values(tunables: &[Tunable]) -> Vec<i32> {
    tunables.iter().map(|tunable| tunable.whole(tunable.value)).collect()
}

/// Gives an engine a value for each of `tunables`.
pub fn assign(engine: &mut dyn Engine, tunables: &[Tunable], values: &[i32]) -> Result<(), OptionError> {
    tunables.iter().zip(values).try_for_each(|(tunable, value)| engine.set_option(&tunable.name, &value.to_string()))
}

fn finite(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.abs() < 1e9)
}
