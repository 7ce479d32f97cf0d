//! A table as a LaTeX file of values, whose cells a paper quotes with
//! `\puzzlelab{table}{row}{column}`.

use std::collections::HashMap;

use super::layout::Layout;
use super::listing::{Listing, ListingColumn};
use crate::error::{Error, Result};
use crate::results::{Checksum, formula_guard};
use crate::text::format::with_thousands_separators;
use crate::text::latex::escape;
use crate::text::lines::single_line;
use crate::text::parse::excerpt;

/// Each cell takes one of TeX's command names, of which it has a few hundred thousand.
const MAX_CELLS: usize = 50_000;

/// Keys are compared as strings without their backslashes, so none is ever run as LaTeX, and both
/// `a_b` and `a\_b` find a cell. `\puzzlelab` is expandable, so it works in headings and bookmarks.
const COMMANDS: &str = r"\ExplSyntaxOn
\cs_gset:Npn \puzzlelab_char:n #1 { \str_if_eq:eeF {#1} { \c_backslash_str } {#1} }
\cs_gset:Npn \puzzlelab_key:n #1 { puzzlelab \str_map_function:nN {#1} \puzzlelab_char:n }
\cs_gset:Npn \puzzlelab #1#2#3 { \cs_if_exist_use:cF { \puzzlelab_key:n { {#1}{#2}{#3} } }
  { \PackageError { puzzlelab } { There~is~no~cell~\tl_to_str:n { {#1}{#2}{#3} } .~
    See~tables/\tl_to_str:n {#1}.values.tex~for~its~cells,~and~input~that~file } { } } }
\cs_gset_protected:Npn \puzzlelabcell #1#2#3 { \tl_gset:cn { \puzzlelab_key:n { {#1}{#2}{#3} } } }
\cs_gset_protected:Npn \puzzlelabtable #1#2 {
  \cs_if_exist:cT { \puzzlelab_key:n {#1} } { \str_if_eq:eeF { \use:c { \puzzlelab_key:n {#1} } } {#2}
    { \PackageError { puzzlelab } { Two~different~tables~are~called~\tl_to_str:n {#1} .~Rename~one } { } } }
  \tl_gset:cn { \puzzlelab_key:n {#1} } {#2} }
\ExplSyntaxOff";

/// Escapes a key as a paper must write it.
fn latex_key(key: &str) -> String {
    let mut escaped = String::new();
    for c in single_line(key).chars() {
        // TeX reads `^^` as the start of a character's code.
        if "\\{}%#".contains(c) || c == '^' && escaped.ends_with('^') {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// What the LaTeX side makes of a key.
fn normalize(key: &str) -> String {
    let mut chars: Vec<char> = single_line(key).chars().collect();
    chars.dedup_by(|a, b| *a == ' ' && *b == ' ');
    chars.into_iter().filter(|&c| c != '\\').collect()
}

fn as_in_csv(text: &str) -> String {
    format!("{}{text}", formula_guard(text))
}

/// A row's or column's key, and the same as its CSV file has it: `0.5000`, or with a `'` in front.
struct LookupKey {
    plain: String,
    in_csv: String,
}

/// The accepted forms of each key, with its index. Fails if LaTeX would confuse two keys.
fn key_variants(keys: &[LookupKey], noun: &str) -> Result<Vec<(String, usize)>> {
    let mut indices = HashMap::new();
    for (index, key) in keys.iter().enumerate() {
        if indices.insert(normalize(&key.plain), index).is_some() {
            return Err(Error::new(format!(
                "two of its {noun} are both called `{}` in LaTeX; make them differ by more than \
                 commas, spaces or backslashes, or remove \"values\" from `formats`",
                excerpt(&key.plain)
            )));
        }
    }
    let mut all = Vec::new();
    for (index, key) in keys.iter().enumerate() {
        all.push((latex_key(&key.plain), index));
        if !indices.contains_key(&normalize(&key.in_csv)) {
            all.push((latex_key(&key.in_csv), index));
        }
    }
    Ok(all)
}

fn row_keys(layout: &Layout) -> Result<Vec<LookupKey>> {
    let (mut scan, mut keys) = (layout.table.scan(), Vec::new());
    while scan.advance()? {
        let (mut plain, mut in_csv) = (Vec::new(), Vec::new());
        for column in 0..layout.table.key_columns {
            plain.push(scan.value(column).to_string());
            in_csv.push(as_in_csv(&scan.cell(column).text));
        }
        if plain.is_empty() {
            plain.push((keys.len() + 1).to_string());
            in_csv.clone_from(&plain);
        }
        keys.push(LookupKey { plain: plain.join(","), in_csv: in_csv.join(",") });
    }
    Ok(keys)
}

/// A number must look the same in text and in math mode. An empty cell becomes a dash, so that it
/// is noticed.
fn value(column: &ListingColumn, row: usize) -> String {
    let text = &column.cells[row];
    if text.is_empty() {
        r"\textendash{}".into()
    } else if column.has_number_in(row) || text.trim_start_matches(['-', '−']) == "∞" {
        let text = text.replace(['-', '−'], r"\ensuremath{-}").replace('∞', r"\ensuremath{\infty}");
        text.replace(',', "{,}").replace('%', r"\%")
    } else {
        escape(text)
    }
}

impl Listing {
    /// The values file of the table `name`. This listing must have all the rows of `layout`.
    pub fn to_latex_values(&self, name: &str, layout: &Layout) -> Result<String> {
        let cells = self.row_count() * self.columns.len();
        if cells > MAX_CELLS {
            return Err(Error::new(format!(
                "it has {} cells, and a file of values takes {}; keep the rows that you quote, \
                 with `where` or `limit`",
                with_thousands_separators(cells),
                with_thousands_separators(MAX_CELLS)
            )));
        }
        let column_keys: Vec<LookupKey> = (layout.table.columns.iter())
            .map(|column| LookupKey { plain: column.name.clone(), in_csv: as_in_csv(&column.name) })
            .collect();
        let columns = key_variants(&column_keys, "columns")?;
        let mut definitions = String::new();
        for (row_key, row) in key_variants(&row_keys(layout)?, "rows")? {
            for (column_key, column) in &columns {
                let value = value(&self.columns[*column], row);
                definitions += &format!(
                    "\\puzzlelabcell{{{name}}}{{{row_key}}}{{{column_key}}}{{{value}}}%\n"
                );
            }
        }
        let package =
            self.latex_requirement().package().map(|package| format!("% \\usepackage{package}\n"));
        Ok(format!(
            "{}% After \\input of this file, \\puzzlelab{{{name}}}{{ROW}}{{COLUMN}} gives a cell below.\n\
             {COMMANDS}\n\\puzzlelabtable{{{name}}}{{{}}}%\n{definitions}",
            package.unwrap_or_default(),
            Checksum::of(&definitions)
        ))
    }
}
