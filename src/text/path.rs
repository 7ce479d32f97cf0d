//! Home-folder expansion and relative paths.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// Expands a leading `~`. A shell does so only for a bare argument, and not on Windows.
pub fn expand_home(path: PathBuf) -> Result<PathBuf, &'static str> {
    let Ok(rest) = path.strip_prefix("~") else { return Ok(path) };
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    let home =
        home.ok_or("the home folder is not known, so `~` means nothing; give the whole path")?;
    Ok(home.components().chain(rest.components()).collect())
}

/// The path of `to` relative to the folder `from`, with `/` on every system. Both must exist.
pub fn relative_path(from: &Path, to: &Path) -> Option<String> {
    let canonical = |path: &Path| Path::new(".").join(path).canonicalize().ok();
    let (from, to) = (canonical(from)?, canonical(to)?);
    let Some((levels_up, rest)) = from
        .ancestors()
        .enumerate()
        .find_map(|(levels_up, ancestor)| Some((levels_up, to.strip_prefix(ancestor).ok()?)))
    else {
        return Some(to.to_string_lossy().into_owned());
    };
    Some("../".repeat(levels_up) + &rest.to_string_lossy().replace(MAIN_SEPARATOR, "/"))
}
