//! The phrases of records and pages, in each language. They stand in `words.json`.

use std::collections::BTreeMap;
use std::fmt::Display;

use once_cell::sync::Lazy;

type Phrases = BTreeMap<String, String>;

static WORDS: Lazy<BTreeMap<String, Phrases>> =
    Lazy::new(|| serde_json::from_str(include_str!("words.json")).unwrap_or_default());

/// The language of verdicts and pages.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    /// English.
    #[default]
    #[value(alias = "english")]
    En,
    /// Japanese.
    #[value(alias = "japanese")]
    Ja,
}

impl Language {
    pub(super) fn code(self) -> &'static str {
        ["en", "ja"][self as usize]
    }

    pub(super) fn phrases(self) -> &'static Phrases {
        &WORDS[self.code()]
    }

    /// A phrase, with `values` in the places of `{0}`, `{1}` and so on.
    pub(super) fn say(self, key: &str, values: &[&dyn Display]) -> String {
        let fill = |part: &str| {
            let (index, rest) = part.split_once('}')?;
            Some(format!("{}{rest}", values.get(index.parse::<usize>().ok()?)?))
        };
        let phrase = self.phrases().get(key).map_or(key, String::as_str);
        phrase.split('{').map(|part| fill(part).unwrap_or_else(|| part.to_owned())).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_languages_have_the_same_phrases_with_the_same_places() {
        let shape = |language: Language| {
            language.phrases().iter().map(|(key, phrase)| (key, phrase.matches('{').count())).collect::<Vec<_>>()
        };
        assert_eq!(shape(Language::En), shape(Language::Ja));
    }

    #[test]
    fn a_value_is_not_taken_for_a_place() {
        assert_eq!(Language::En.say("remark", &[&"{1}", &"e4"]), "{1}. e4 was best.");
    }
}
