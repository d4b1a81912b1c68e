//! What the Tab key offers.

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::Highlighter;
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use super::commands;
use crate::engine::GameKind;
use crate::options::{Kind, Spec};

/// The words that depend on the game.
#[derive(Debug, Default)]
pub struct Vocabulary {
    pub moves: Vec<String>,
    pub options: Vec<Spec>,
}

impl Vocabulary {
    /// The words that may follow `before`, or none where a path does.
    fn after(&self, before: &[&str]) -> Option<Vec<String>> {
        let names = commands::all().flat_map(|command| command.names).map(|&name| name.to_owned());
        let Some(command) = before.first().and_then(|first| commands::find(first)) else {
            return Some(names.filter(|_| before.is_empty()).chain(self.moves.clone()).collect());
        };
        let option = |name: &str| self.options.iter().find(|spec| spec.answers_to(name)).map(|spec| spec.kind);
        let words: Vec<&str> = match (command.names[0], &before[1..]) {
            ("help", _) => return Some(names.collect()),
            ("set" | "show", []) => return Some(self.options.iter().map(|spec| spec.name.replace(' ', "")).collect()),
            ("set", name) => match option(&name.concat()) {
                Some(Kind::Path) => return None,
                Some(Kind::Choice(words)) => words.to_vec(),
                Some(Kind::Switch { .. }) => vec!["on", "off"],
                _ => Vec::new(),
            },
            _ if command.usage.contains("FILE") || command.usage.contains("ARGUMENTS") => return None,
            _ if command.usage.contains("MOVE") && !command.usage.contains("MOVES") => return Some(self.moves.clone()),
            _ if command.usage.contains("GAME") => [&GameKind::ALL.map(GameKind::name)[..], &["chess960"]].concat(),
            _ => {
                command.usage.split([' ', '|', '[', ']']).filter(|word| word.starts_with(char::is_lowercase)).collect()
            }
        };
        Some(words.into_iter().map(str::to_owned).collect())
    }
}

impl Completer for Vocabulary {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let start = line[..cursor].rfind(' ').map_or(0, |space| space + 1);
        let (before, begun) = (line[..start].split_whitespace().collect::<Vec<_>>(), &line[start..cursor]);
        let Some(mut words) = self.after(&before) else { return paths(line, cursor) };
        words.retain(|word| word.get(..begun.len()).is_some_and(|own| own.eq_ignore_ascii_case(begun)));
        if words.iter().any(|word| word.starts_with(begun)) {
            words.retain(|word| word.starts_with(begun));
        }
        words.sort();
        words.dedup();
        Ok((start, words.into_iter().map(|word| Pair { replacement: format!("{word} "), display: word }).collect()))
    }
}

/// The console keeps backslashes, so a path that would have its spaces escaped gets a quote instead.
fn paths(line: &str, cursor: usize) -> rustyline::Result<(usize, Vec<Pair>)> {
    let (start, mut paths) = FilenameCompleter::new().complete_path(line, cursor)?;
    for path in paths.iter_mut().filter(|path| !cfg!(windows) && path.replacement.contains('\\')) {
        path.replacement = format!("\"{}", path.replacement.replace('\\', ""));
    }
    Ok((start, paths))
}

impl Hinter for Vocabulary {
    type Hint = String;
}

impl Highlighter for Vocabulary {}

impl Validator for Vocabulary {}

impl Helper for Vocabulary {}
