//! Option values, and reading them as people type them.

use std::fmt;
use std::path::PathBuf;

use super::same_name;

/// An amount of memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size(pub u64);

impl Size {
    /// The smallest size that an option takes.
    pub const LEAST: Self = Self(1 << 16);

    /// So many times 2²⁰ bytes.
    pub const fn megabytes(count: u64) -> Self {
        Self(count << 20)
    }

    /// The size in megabytes, rounded up.
    pub(crate) const fn whole_megabytes(self) -> u64 {
        self.0.div_ceil(1 << 20)
    }

    /// Reads a whole number with an optional unit. Without one it is megabytes.
    fn parse(text: &str) -> Option<Self> {
        let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let shift = match unit.trim().to_ascii_lowercase().as_str() {
            "b" | "bytes" => 0,
            "k" | "kb" | "kib" => 10,
            "" | "m" | "mb" | "mib" => 20,
            "g" | "gb" | "gib" => 30,
            _ => return None,
        };
        number.parse::<u64>().ok()?.checked_mul(1 << shift).map(Self)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.trailing_zeros() {
            20.. => write!(f, "{} MB", self.0 >> 20),
            10.. => write!(f, "{} KB", self.0 >> 10),
            _ => write!(f, "{} bytes", self.0),
        }
    }
}

/// The value of an option of the [`Kind`] with the same name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "described by `Kind`")]
#[non_exhaustive]
pub enum Value {
    Switch(bool),
    Number(i32),
    Size(Size),
    Choice(&'static str),
    Path(Option<PathBuf>),
    Button,
}

impl Value {
    /// Stands for a path that a handshake cannot carry. Setting an option to it changes nothing.
    pub(crate) const KEPT: &str = "<configured>";

    /// The value, minimum and maximum of an option that GUIs show as a number. Sizes are in megabytes.
    pub(crate) fn as_spin(&self, kind: Kind) -> Option<[i64; 3]> {
        match (self, kind) {
            (&Self::Number(number), Kind::Number { min, max, .. }) => Some([number, min, max].map(i64::from)),
            (&Self::Size(size), Kind::Size { min, max, .. }) => {
                Some([size, min, max].map(|size| size.whole_megabytes() as i64))
            }
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch(on) => on.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Size(size) => size.fmt(f),
            Self::Choice(word) => word.fmt(f),
            Self::Path(Some(path)) => path.display().fmt(f),
            Self::Path(None) | Self::Button => Ok(()),
        }
    }
}

/// An option's type, with its default and range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "a default, a minimum and a maximum explain themselves")]
#[non_exhaustive]
pub enum Kind {
    /// On or off.
    Switch { default: bool },
    /// A whole number.
    Number { default: i32, min: i32, max: i32 },
    /// An amount of memory.
    Size { default: Size, min: Size, max: Size },
    /// One of some words. The first is the default.
    Choice(&'static [&'static str]),
    /// A file or directory; by default, none.
    Path,
    /// An action, which has no value.
    Button,
}

impl Kind {
    /// The value before anything sets it.
    pub fn default(self) -> Value {
        match self {
            Self::Switch { default } => Value::Switch(default),
            Self::Number { default, .. } => Value::Number(default),
            Self::Size { default, .. } => Value::Size(default),
            Self::Choice(words) => Value::Choice(words.first().unwrap_or(&"")),
            Self::Path => Value::Path(None),
            Self::Button => Value::Button,
        }
    }

    /// The value that `text` stands for, if it is one of this kind and within range.
    pub fn parse(self, text: &str) -> Option<Value> {
        let text = unquoted(text.trim());
        match self {
            Self::Switch { .. } => parse_switch(text).map(Value::Switch),
            Self::Number { min, max, .. } => text.parse().ok().filter(|n| (min..=max).contains(n)).map(Value::Number),
            Self::Size { min, max, .. } => Size::parse(text).filter(|size| (min..=max).contains(size)).map(Value::Size),
            Self::Choice(words) => words.iter().find(|word| same_name(word, text)).map(|word| Value::Choice(word)),
            Self::Path => Some(Value::Path((!matches!(text, "" | "<empty>")).then(|| text.into()))),
            Self::Button => Some(Value::Button),
        }
    }
}

/// Says what an option of this kind accepts.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Switch { .. } => f.write_str("true or false"),
            Self::Number { min, max, .. } => write!(f, "a whole number from {min} to {max}"),
            Self::Size { min, max, .. } => write!(f, "a size from {min} to {max}"),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::Path => f.write_str("a path"),
            Self::Button => f.write_str("no value"),
        }
    }
}

fn parse_switch(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "1" => Some(true),
        "false" | "off" | "no" | "0" => Some(false),
        _ => None,
    }
}

fn unquoted(text: &str) -> &str {
    let inside = |(open, close): (char, char)| text.strip_prefix(open)?.strip_suffix(close);
    [('"', '"'), ('\'', '\''), ('“', '”')].into_iter().find_map(inside).unwrap_or(text)
}
