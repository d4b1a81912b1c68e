//! Options. Each is declared once, as a [`Setting`] beside the code that reads it; protocol handshakes, the config
//! file, flags and the manual all derive from those declarations.

mod setting;
mod value;

pub(crate) use setting::choices;
pub use setting::{FromValue, Setting, Spec};
pub use value::{Kind, Size, Value};

/// Why an option was not set. Its old value stays.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OptionError {
    /// No option has this name.
    #[error("there is no option \"{0}\"")]
    Unknown(String),
    /// The value is not of the option's type, or out of its range.
    #[error("{name} cannot be \"{value}\": it takes {expected}")]
    Invalid {
        /// The option.
        name: &'static str,
        /// The value as it was given.
        value: String,
        /// What the option accepts.
        expected: String,
    },
    /// The value is well-formed, but could not be put into effect.
    #[error("{name} is unchanged: {cause}")]
    Refused {
        /// The option.
        name: &'static str,
        /// What went wrong.
        cause: String,
    },
    /// A button could not do its work.
    #[error("{name} failed: {cause}")]
    Failed {
        /// The option.
        name: &'static str,
        /// What went wrong.
        cause: String,
    },
}

/// Whether two names are equal but for case, spaces, hyphens and underscores.
pub fn same_name(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !b" \t-_".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

/// A group of options that one type gathers.
pub trait FromOptions {
    /// The options it reads.
    const OPTIONS: &'static [Spec];

    /// Reads them.
    fn from_options(options: &Options) -> Self;
}

/// Some options, and their present values.
#[derive(Clone, Debug, Default)]
pub struct Options {
    entries: Vec<(Spec, Value)>,
}

impl Options {
    /// These options, at their defaults.
    pub fn new(specs: impl IntoIterator<Item = Spec>) -> Self {
        Self { entries: specs.into_iter().map(|spec| (spec, spec.kind.default())).collect() }
    }

    /// Every option with its value, in the order declared.
    pub fn iter(&self) -> impl Iterator<Item = &(Spec, Value)> {
        self.entries.iter()
    }

    /// The option that answers to `name`.
    pub fn find(&self, name: &str) -> Option<Spec> {
        self.entries.iter().map(|&(spec, _)| spec).find(|spec| spec.answers_to(name))
    }

    /// The value of `setting`, or its default if it is not one of these options.
    pub fn get<T: FromValue>(&self, setting: &Setting<T>) -> T {
        let entry = self.entries.iter().find(|(spec, _)| spec.name == setting.spec.name);
        T::from_value(entry.map_or_else(|| setting.spec.kind.default(), |(_, value)| value.clone()))
    }

    /// Sets an option from text, and tells which one it was.
    pub fn set(&mut self, name: &str, text: &str) -> Result<Spec, OptionError> {
        let entry = self.entries.iter_mut().find(|(spec, _)| spec.answers_to(name));
        let (spec, value) = entry.ok_or_else(|| OptionError::Unknown(name.to_owned()))?;
        if text != Value::KEPT {
            *value = spec.parse(spec.translate(name, text))?;
        }
        Ok(*spec)
    }
}
