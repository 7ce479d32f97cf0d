//! Links to the files behind the page's charts and tables. Only existing files are linked.

use std::collections::HashSet;
use std::path::Path;

use maud::{Markup, html};

use crate::figure::{self, Figure};
use crate::query::{Catalog, Comparison, Table};
use crate::results::{FileRecord, Manifest};
use crate::table::{self, TableSpec};
use crate::text::format::pluralize;

/// The links to a table with more files than this start collapsed.
const MAX_FILES_EXPANDED: usize = 4;

pub struct Links<'a> {
    pub dir: &'a Path,
    pub manifest: &'a Manifest,
    pub catalog: &'a Catalog<'a>,
    pub comparisons: &'a [Comparison],
    /// The staged files, which are published together with the page.
    pub staged: Vec<FileRecord>,
}

impl Links<'_> {
    /// A chart's `pictures`, any table of its points, and the tables that it is drawn from.
    pub fn of_chart(&self, figure: &Figure, pictures: &[String], is_user_defined: bool) -> Markup {
        let points = is_user_defined.then(|| self.user_files(figure::FOLDER, &figure.name));
        // `like` names a chart, whose tables the figure has already taken over.
        let mut figure = figure.clone();
        figure.like = None;
        let (mut sources, mut seen) = (figure.sources(), HashSet::new());
        sources.retain(|name| seen.insert(name.to_lowercase()));
        html! {
            div.files {
                @if !pictures.is_empty() { div { "Picture: " @for path in pictures { (file(path)) } } }
                @if let Some(points) = points { div { "Its points: " (parts(points)) } }
                @if !sources.is_empty() { div { "Drawn from: " @for name in &sources { (self.source(name)) } } }
            }
        }
    }

    pub fn of_user_table(&self, spec: &TableSpec) -> Markup {
        let is_staged = |path: &String| self.staged.iter().any(|file| file.path == *path);
        let others = spec.paths().filter(|path| *path != spec.csv_path()).filter(is_staged);
        html! {
            div.files {
                (parts(self.user_files(table::FOLDER, &spec.name)))
                @for path in others { (file(&path)) }
            }
        }
    }

    /// The CSV files of a user-defined table or figure: the staged ones, or else the existing ones.
    fn user_files(&self, folder: &str, name: &str) -> Vec<&FileRecord> {
        let name = name.to_lowercase();
        let is_part = |file: &&FileRecord| {
            file.path.split_once('/').is_some_and(|(first, _)| first == folder)
                && file.table.as_ref().is_some_and(|table| table.to_lowercase() == name)
        };
        let mut files: Vec<_> = self.staged.iter().filter(is_part).collect();
        if files.is_empty() {
            files = existing(self.dir, self.manifest.files.iter().filter(is_part));
        }
        // So that `NAME-2` follows `NAME`, and `NAME-10` follows `NAME-9`.
        files.sort_by_key(|&file| (file.path.len(), &file.path));
        files
    }

    /// Links to a table that a figure reads, or only names it if it has no file here.
    fn source(&self, name: &str) -> Markup {
        let unlinked = || html! { span { (name) } " " };
        if Catalog::is_path(name) {
            let path =
                Path::new(self.manifest.config_dir.as_deref().unwrap_or_default()).join(name);
            if path.is_absolute() || !self.dir.join(&path).is_file() {
                return unlinked();
            }
            return link(&path.to_string_lossy().replace('\\', "/"), name, None);
        }
        // A family's summaries are its comparison.
        let wanted = format!("{name}.csv").to_lowercase().replace("/summary.", "/comparison.");
        let table_name = name.strip_prefix(&format!("{}/", table::FOLDER)).unwrap_or(name);
        let is_experiment_table = table_name.contains('/');
        let mut files = if is_experiment_table {
            Vec::new()
        } else {
            self.user_files(table::FOLDER, table_name)
        };
        let stored: Table;
        if files.is_empty() {
            if let Some(comparison) = self
                .comparisons
                .iter()
                .find(|comparison| comparison.path().to_lowercase() == wanted)
            {
                return link(&comparison.path(), &comparison.path(), None);
            }
            stored = self.catalog.find(name).unwrap_or_default();
            files = existing(self.dir, stored.file_records());
        }
        let links = html! { @for file in &files { (link(&file.path, &file.path, None)) } };
        match files.len() {
            0 => unlinked(),
            1..=MAX_FILES_EXPANDED => links,
            count => {
                html! { details { summary { (name) " (" (pluralize(count, "file")) ")" } (links) } }
            }
        }
    }
}

/// The files that have not been deleted from the results folder.
pub fn existing<'a>(
    dir: &Path,
    files: impl Iterator<Item = &'a FileRecord>,
) -> Vec<&'a FileRecord> {
    files.filter(|file| dir.join(&file.path).is_file()).collect()
}

/// Links to tables' files, each with its row count.
pub fn parts(files: Vec<&FileRecord>) -> Markup {
    html! { @for file in files { (link(&file.path, file_name(&file.path), file.rows)) } }
}

pub fn comparison(comparison: &Comparison) -> Markup {
    let path = comparison.path();
    link(&path, file_name(&path), Some(comparison.table.row_count()))
}

pub fn file(path: &str) -> Markup {
    link(path, file_name(path), None)
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

fn link(path: &str, text: &str, rows: Option<u64>) -> Markup {
    html! {
        span { a href=(url(path)) { (text) } @if let Some(rows) = rows { " (" (pluralize(rows, "row")) ")" } } " "
    }
}

/// Percent-encodes a relative path, since `#`, `?`, `%` and `:` are special in a URL.
fn url(path: &str) -> String {
    let encode = |c: char| match c {
        _ if !c.is_ascii() || c.is_ascii_alphanumeric() || "/-_.~=+,".contains(c) => c.to_string(),
        _ => format!("%{:02X}", u32::from(c)),
    };
    path.chars().map(encode).collect()
}
