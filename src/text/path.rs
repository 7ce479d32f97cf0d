//! Paths as people type them.

use std::path::PathBuf;

/// Starts `~/x` at the home folder. A shell does so only for a bare argument, and not on Windows.
pub fn expand_home(path: PathBuf) -> Result<PathBuf, &'static str> {
    let Ok(rest) = path.strip_prefix("~") else { return Ok(path) };
    let home = std::env::home_dir().filter(|home| home.is_absolute());
    let home =
        home.ok_or("the home folder is not known, so `~` means nothing; give the whole path")?;
    Ok(home.components().chain(rest.components()).collect())
}
