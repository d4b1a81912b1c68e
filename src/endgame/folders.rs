//! Lists of directories, as people write them.

use std::io;
use std::path::{Path, PathBuf};

/// The directories in a list. Semicolons part them everywhere, and colons too where the system does it so.
pub fn split(list: &Path) -> Vec<PathBuf> {
    let Some(text) = list.to_str().filter(|_| !list.is_dir()) else { return vec![list.to_owned()] };
    let is_whole = |part: &str| cfg!(windows) || part.get(1..3) == Some(":\\") || Path::new(part).is_dir();
    let parts = text.split(';').map(|part| part.trim().trim_matches('"'));
    let parts = parts.flat_map(|part| if is_whole(part) { vec![part] } else { part.split(':').collect() });
    parts.map(str::trim).filter(|part| !part.is_empty()).map(PathBuf::from).collect()
}

/// What a directory holds, in order, but for pipes and devices.
pub fn files_in(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = directory.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| crate::files::ensure_readable(path).is_ok());
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_parts_are_skipped_and_the_rest_kept_whole() {
        let parts = split(Path::new(r#"dir1;;my tables; C:\tables;"D:\a b";"#));
        assert_eq!(parts, ["dir1", "my tables", r"C:\tables", r"D:\a b"].map(PathBuf::from));
    }
}
