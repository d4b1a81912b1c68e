//! What a config file or a start-up script may set, if it merely lay in the working directory. Anyone may have left
//! it there, so it cannot have Marid write outside that directory, or wait for ever.

use std::path::Path;

use crate::options::{Kind, Spec, Value};
use crate::{endgame, files};

/// The option that keeps learning from the home directory.
pub const LEARNING_FILE: &str = "LearningFile";
/// The options that name a place to write.
pub const WRITTEN_PATHS: [&str; 3] = ["HashFile", LEARNING_FILE, "LogDirectory"];
const LEARNING_SWITCHES: [&str; 2] = ["BookLearning", "PositionLearning"];
const HARMLESS_BUTTONS: [&str; 2] = ["Clear Hash", "Load Hash"];

/// Tells why such a file may not give an option this value, if it may not.
pub fn check(spec: Spec, value: &Value, has_learning_file: bool) -> Result<(), String> {
    let is_inside =
        |path| files::resolve(path).zip(files::resolve(Path::new("."))).is_some_and(|it| it.0.starts_with(it.1));
    let is_written = WRITTEN_PATHS.contains(&spec.name);
    let cause = match value {
        _ if spec.kind == Kind::Button && !HARMLESS_BUTTONS.contains(&spec.name) => "it writes a file",
        Value::Switch(true) if LEARNING_SWITCHES.contains(&spec.name) && !has_learning_file => {
            "without a LearningFile there, it writes in the home directory"
        }
        Value::Path(None) if spec.name == LEARNING_FILE => "it writes in the home directory",
        Value::Path(Some(path)) if is_written && !is_inside(path) => "it leads out of that directory",
        Value::Path(Some(path))
            if endgame::directories(path).iter().chain([path]).any(|it| files::ensure_readable(it).is_err()) =>
        {
            "it names a pipe or a device"
        }
        _ => return Ok(()),
    };
    Err(format!("{} is not taken from a file found in the working directory, as {cause}", spec.name))
}
