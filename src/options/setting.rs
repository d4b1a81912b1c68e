//! Declaring an option.

use std::marker::PhantomData;
use std::path::PathBuf;

use super::{Kind, OptionError, Size, Value, same_name};

/// All that is known of an option, whatever its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spec {
    /// The name it is declared under.
    pub name: &'static str,
    /// Other names it answers to.
    pub aliases: &'static [&'static str],
    /// Settings of older programs whose values differ from its own: a name, a value, and what that is here.
    pub(crate) former: &'static [(&'static str, &'static str, &'static str)],
    /// Its type, default and range.
    pub kind: Kind,
    /// What it does, in a sentence or two.
    pub help: &'static str,
}

impl Spec {
    /// Whether `name` is this option's name or one of its aliases.
    pub fn answers_to(&self, name: &str) -> bool {
        let former = self.former.iter().map(|(name, ..)| name);
        [&self.name].into_iter().chain(self.aliases).chain(former).any(|own| same_name(own, name))
    }

    /// What `text` means when it is given under `name`.
    pub(crate) fn translate<'a>(&self, name: &str, text: &'a str) -> &'a str {
        // The former values are all switches, which have several spellings.
        let switch = |text| Kind::Switch { default: false }.parse(text);
        let former = self.former.iter().find(|(old, value, _)| same_name(old, name) && switch(value) == switch(text));
        former.map_or(text, |(.., meaning)| meaning)
    }

    /// Reads a value for this option.
    pub fn parse(&self, text: &str) -> Result<Value, OptionError> {
        let invalid =
            || OptionError::Invalid { name: self.name, value: text.to_owned(), expected: self.kind.to_string() };
        self.kind.parse(text).ok_or_else(invalid)
    }
}

/// The declaration of an option whose value is read as a `T`.
#[derive(Debug)]
pub struct Setting<T> {
    /// The declaration without the type.
    pub spec: Spec,
    value: PhantomData<T>,
}

impl<T> Setting<T> {
    /// Declares an option of any kind. `kind` must be the one that `T` is read from.
    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self { spec: Spec { name, aliases: &[], former: &[], kind, help }, value: PhantomData }
    }

    /// Lets the option answer to other names too.
    pub const fn alias(mut self, aliases: &'static [&'static str]) -> Self {
        self.spec.aliases = aliases;
        self
    }

    /// Lets it answer to an older program's switch: see [`Spec::former`].
    pub const fn formerly(mut self, former: &'static [(&'static str, &'static str, &'static str)]) -> Self {
        self.spec.former = former;
        self
    }
}

impl Setting<bool> {
    /// Declares an option that is on or off.
    pub const fn switch(name: &'static str, default: bool, help: &'static str) -> Self {
        Self::new(name, Kind::Switch { default }, help)
    }
}

impl Setting<i32> {
    /// Declares a whole number within `[min, max]`.
    pub const fn number(name: &'static str, default: i32, [min, max]: [i32; 2], help: &'static str) -> Self {
        Self::new(name, Kind::Number { default, min, max }, help)
    }
}

impl Setting<Size> {
    /// Declares an amount of memory, with its default and maximum in megabytes.
    pub const fn size(name: &'static str, default: u64, max: u64, help: &'static str) -> Self {
        Self::new(
            name,
            Kind::Size { default: Size::megabytes(default), min: Size::LEAST, max: Size::megabytes(max) },
            help,
        )
    }
}

impl Setting<Option<PathBuf>> {
    /// Declares a file or directory.
    pub const fn path(name: &'static str, help: &'static str) -> Self {
        Self::new(name, Kind::Path, help)
    }
}

/// A type that options are read as.
pub trait FromValue {
    /// Converts a value of the matching [`Kind`].
    fn from_value(value: Value) -> Self;
}

impl FromValue for bool {
    fn from_value(value: Value) -> Self {
        value == Value::Switch(true)
    }
}

impl FromValue for i32 {
    fn from_value(value: Value) -> Self {
        if let Value::Number(number) = value { number } else { 0 }
    }
}

impl FromValue for Size {
    fn from_value(value: Value) -> Self {
        if let Value::Size(size) = value { size } else { Size::LEAST }
    }
}

impl FromValue for Option<PathBuf> {
    fn from_value(value: Value) -> Self {
        if let Value::Path(path) = value { path } else { None }
    }
}

/// Defines an enum that an option chooses from, with `KIND` to declare it by. The first variant is the default.
macro_rules! choices {
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $($(#[$about])* $variant,)+
        }

        impl $name {
            const KIND: $crate::options::Kind = $crate::options::Kind::Choice(&[$($word),+]);
        }

        impl Default for $name {
            fn default() -> Self {
                [$(Self::$variant),+][0]
            }
        }

        impl $crate::options::FromValue for $name {
            fn from_value(value: $crate::options::Value) -> Self {
                match value {
                    $($crate::options::Value::Choice($word) => Self::$variant,)+
                    _ => Self::default(),
                }
            }
        }
    };
}
pub(crate) use choices;
