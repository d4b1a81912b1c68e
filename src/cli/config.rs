//! Finding and reading the config file.

use std::collections::HashSet;
use std::env;
use std::io;
use std::path::{Path, PathBuf};

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{char, one_of, space0};
use nom::combinator::{all_consuming, eof, recognize, rest};
use nom::sequence::{delimited, separated_pair};
use nom::{IResult, Parser};

use crate::engine::GameKind;
use crate::files;
use crate::frontend::{Assignment, SettingSource, Settings, trust};
use crate::options::Spec;
use crate::text;

const NAMES: [&str; 4] = [".maridrc", "marid.rc", ".djinnrc", "djinn.rc"];
/// Each names a directory to look in, or the file itself.
pub const PATH_VARIABLES: [&str; 2] = ["MARID_RC_PATH", "DJINN_RC_PATH"];
const MAX_BYTES: u64 = 1 << 20;
/// A file with more faults than this is not a config file, and the rest of it is not read.
const MOST_FAULTS: usize = 100;

/// The first config file in the working directory, at the variables' paths, beside the program, or at home; and
/// whether it is surely the user's own.
pub fn find() -> Option<(PathBuf, bool)> {
    let named = PATH_VARIABLES.map(|variable| env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from));
    let candidates = |place: PathBuf| NAMES.map(|name| place.join(name)).into_iter().chain([place]);
    let own: Vec<PathBuf> = named.into_iter().flatten().chain(own_places()).flat_map(candidates).collect();
    let mut all = env::current_dir().into_iter().flat_map(candidates).chain(own.iter().cloned());
    let path = all.find(|path| path.is_file() && files::ensure_readable(path).is_ok())?;
    let place = |path: &Path| Some(files::resolve(std::path::absolute(path).ok()?.parent()?)?.join(path.file_name()?));
    let is_own = own.iter().any(|own| *own == path || place(own).is_some_and(|own| Some(own) == place(&path)));
    Some((path, is_own))
}

/// The directories that are surely the user's own: the program's, and home.
pub fn own_places() -> Vec<PathBuf> {
    let beside_program = env::current_exe().ok().and_then(|program| Some(program.parent()?.to_owned()));
    beside_program.into_iter().chain(env::home_dir()).collect()
}

/// Drops, with a notice, what a file that is not surely the user's own may not set. `commands` are those of
/// `specs` that start programs.
pub fn restrict(settings: &mut Settings, specs: &[Spec], commands: &[Spec]) {
    let spec_of = |assignment: &Assignment| specs.iter().copied().find(|spec| spec.answers_to(&assignment.name));
    let refusal = |assignment: &Assignment, has_learning_file| {
        let spec = spec_of(assignment)?;
        if commands.contains(&spec) {
            return Some("members are not taken from a file found in the working directory".to_owned());
        }
        let value = spec.parse(spec.translate(&assignment.name, &assignment.resolved(spec))).ok()?;
        trust::check(spec, &value, has_learning_file).err()
    };
    let is_learning_file = |assignment: &&Assignment| {
        spec_of(assignment).is_some_and(|spec| spec.name == trust::LEARNING_FILE)
            && refusal(assignment, false).is_none()
    };
    let learners: HashSet<_> =
        settings.assignments.iter().filter(is_learning_file).map(|it| it.game.map(GameKind::name)).collect();
    settings.assignments.retain(|assignment| {
        let cause =
            refusal(assignment, learners.contains(&None) || learners.contains(&assignment.game.map(GameKind::name)));
        let notice = cause.as_ref().map(|cause| format!("{}: {cause}; name it with --config", assignment.origin));
        settings.notices.extend(notice.filter(|_| settings.notices.len() <= MOST_FAULTS));
        cause.is_none()
    });
}

/// Adds a file's values to `settings`, with a notice for each line that is not understood.
pub fn read(path: &Path, settings: &mut Settings) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let text = files::read_text(&path, MAX_BYTES)?;
    settings.notices.push(format!("read the config file {}", path.display()));
    // A section's values are for its game; those under an unknown one are for none.
    let (mut games, mut assignments) = (Ok(None), Vec::new());
    for (number, line) in text::lines(&text) {
        let origin = SettingSource::File(path.clone(), number);
        match (parse(line), games) {
            (Some(ConfigEntry::Section(name)), _) => {
                games =
                    if name.eq_ignore_ascii_case("all") { Ok(None) } else { GameKind::named(name).map(Some).ok_or(()) };
                settings
                    .notices
                    .extend(games.is_err().then(|| format!("{origin}: [{name}] is not a game, and is skipped")));
            }
            (Some(ConfigEntry::Value(name, value)), Ok(game)) => {
                assignments.push(Assignment { name: name.to_owned(), value: value.to_owned(), game, origin });
            }
            (Some(_), _) => {}
            (None, _) if settings.notices.len() > MOST_FAULTS => {
                return Err(io::Error::other("this is not a config file"));
            }
            (None, _) => settings.notices.push(format!("{origin}: expected `key = value`, found \"{}\"", line.trim())),
        }
    }
    // A game's own value beats the general one, wherever each stands.
    assignments.sort_by_key(|assignment| assignment.game.is_some());
    settings.assignments.extend(assignments);
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum ConfigEntry<'a> {
    Blank,
    Section(&'a str),
    Value(&'a str, &'a str),
}

fn parse(line: &str) -> Option<ConfigEntry<'_>> {
    let section = delimited(char('['), take_till(|c| c == ']'), (char(']'), comment));
    let assignment = separated_pair(take_till1(|c| c == '='), (char('='), space0), value);
    let mut entry = all_consuming(alt((
        comment.map(|()| ConfigEntry::Blank),
        section.map(|name: &str| ConfigEntry::Section(name.trim())),
        assignment.map(|(name, value): (&str, &str)| ConfigEntry::Value(name.trim(), value)),
    )));
    entry
        .parse(line.trim_matches(|c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}'))
        .ok()
        .map(|(_, entry)| entry)
}

/// A comment, or nothing, to the end of the line.
fn comment(input: &str) -> IResult<&str, ()> {
    (space0, alt((eof, recognize((one_of("#;"), rest))))).map(drop).parse(input)
}

/// In quotes a value may hold anything. Otherwise it ends at a `#` or `;` that starts a word.
fn value(input: &str) -> IResult<&str, &str> {
    let quoted = |quote| delimited(char(quote), take_till(move |c| c == quote), (char(quote), comment));
    let plain = rest.map(|text: &str| {
        let starts_word = |&(at, _): &(usize, &str)| at == 0 || text[..at].ends_with(char::is_whitespace);
        text[..text.match_indices(['#', ';']).find(starts_word).map_or(text.len(), |(at, _)| at)].trim()
    });
    alt((quoted('"'), quoted('\''), plain)).parse(input)
}
