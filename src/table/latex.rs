//! A listing as a LaTeX table. A caption is the document's business, so the title is only a
//! comment.
//!
//! No cell may leave the page. A short table is one box, which LaTeX measures and shrinks. A long
//! one breaks across pages and so cannot shrink: its columns are set in parts that each fit a
//! narrow page. Widths are in digits. Nothing here has a bare `#`, which would fail in a beamer
//! frame.

use std::collections::HashSet;

use unicode_width::UnicodeWidthChar;

use super::listing::{Listing, ListingColumn, header_groups};
use crate::error::{Error, Result};
use crate::text::latex::{Requirement, escape, requirement};
use crate::text::lines::{single_line, wrap_text};
use crate::text::parse::excerpt;

/// A table with more rows may not fit on a page, or on a slide.
const MAX_UNBROKEN_ROWS: usize = 45;
const MAX_SLIDE_ROWS: usize = 10;
/// What fits in a column of a two-column paper.
const COLUMN_WIDTH: usize = 42;
/// What fits across `llncs` and `article`, in `\footnotesize`.
const PART_WIDTH: usize = 72;
/// Shrunk to the whole width of a two-column paper, a wider table has type below 6 points.
const MAX_WIDTH: usize = 170;
const COLUMN_GAP: usize = 2;

/// A document that lacks graphicx gets the table at full size.
const SHRINK_TO_FIT: &str = r"\ifdefined\resizebox\else\expandafter\let\expandafter\resizebox\csname @thirdofthree\endcsname\fi
\noindent\resizebox{!}{\ifdim\height>.85\textheight.85\textheight\else\height\fi}{%
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%";

/// longtable needs a page of one column, and in a float it would run off the page unannounced.
const BEFORE_LONG: &str = r"\par\ifinner\ifcsname @captype\endcsname\PackageError{puzzlelab}{This table runs over pages. Put it in no table environment}{}\fi\fi
\let\puzzlelabcolumns\relax\csname if@twocolumn\endcsname\onecolumn\let\puzzlelabcolumns\twocolumn\fi";
const AFTER_LONG: &str = r"\puzzlelabcolumns\relax";

/// A generous estimate for Computer Modern, the widest of the usual fonts.
fn text_width(text: &str) -> usize {
    let tenths = |c: char| match c {
        '.' | ',' | ':' | ';' | '[' | ']' | 'i' | 'l' => 6,
        ' ' | '(' | ')' | 'f' | 'j' | 'r' | 's' | 't' => 8,
        '0'..='9' | 'a' | 'c' | 'e' | 'o' => 10,
        'm' | 'w' | '%' => 17,
        'M' | 'W' => 21,
        _ if c.is_lowercase() => 11,
        _ => 16 * c.width().unwrap_or(0),
    };
    text.chars().map(tenths).sum::<usize>().div_ceil(10)
}

/// Wraps a header to about `width`, or a little more where that saves a fourth line.
fn header_lines(text: &str, width: usize) -> String {
    let text = single_line(text);
    let longest_word = text.split(' ').map(str::len).max().unwrap_or(0);
    wrap_text(&text, width.max(longest_word).max(text.len().div_ceil(3)))
}

fn header_width(text: &str, width: usize) -> usize {
    header_lines(text, width).lines().map(text_width).max().unwrap_or(0)
}

fn stacked_header(text: &str, width: usize, alignment: char) -> String {
    let lines: Vec<String> = header_lines(text, width).lines().map(escape).collect();
    match &lines[..] {
        [only] => only.clone(),
        lines => format!(
            r"\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{}\end{{tabular}}",
            lines.join(r"\\")
        ),
    }
}

impl ListingColumn {
    fn cell_width(&self) -> usize {
        let width = self.cells.iter().map(|cell| text_width(cell)).max().unwrap_or(0);
        // Bold digits are wider.
        if self.best_rows.is_empty() { width } else { width + width.div_ceil(7) }
    }

    /// The width with a wrapped header, including the gap to the next column.
    fn stacked_width(&self) -> usize {
        let cells = self.cell_width();
        cells.max(header_width(&self.readable.text, cells)) + COLUMN_GAP
    }

    fn alignment(&self) -> char {
        if self.is_number { 'r' } else { 'l' }
    }
}

fn span_width(columns: &[ListingColumn]) -> usize {
    columns.iter().map(ListingColumn::stacked_width).sum()
}

/// The width with wrapped headers. A group's header may be wider than its columns.
fn table_width(columns: &[ListingColumn]) -> usize {
    let width = |(group, columns): (Option<&str>, &[ListingColumn])| {
        let span = span_width(columns);
        group.map_or(span, |group| span.max(header_width(group, span) + COLUMN_GAP))
    };
    header_groups(columns, |column| &column.readable).map(width).sum()
}

impl Listing {
    /// What its text needs in order to be typeset.
    pub fn latex_requirement(&self) -> Requirement {
        let headers = self
            .columns
            .iter()
            .flat_map(|column| column.readable.group.iter().chain([&column.readable.text]));
        let cells = self.columns.iter().flat_map(|column| &column.cells);
        headers.chain(cells).map(|text| requirement(text)).max().unwrap_or(Requirement::Nothing)
    }

    pub fn to_latex(&self, title: Option<&str>) -> Result<String> {
        let width = table_width(&self.columns);
        if width > MAX_WIDTH {
            return Err(Error::new(format!(
                "it is as wide as {width} digits, and a .tex table can be read up to {MAX_WIDTH}; \
                 show fewer columns, swap `by` and `across`, or shorten it with `digits` and `labels`"
            )));
        }
        let unstacked = |column: &ListingColumn| {
            column.cell_width().max(text_width(&column.readable.text)) + COLUMN_GAP
        };
        let is_wide = self.columns.iter().map(unstacked).sum::<usize>().max(width) > COLUMN_WIDTH;
        let is_long = self.row_count() > MAX_UNBROKEN_ROWS;
        let shrinks = !is_long && (is_wide || self.row_count() > MAX_SLIDE_ROWS);
        let packages = [
            Some("{booktabs}"),
            is_long.then_some("{longtable}"),
            shrinks.then_some("{graphicx}"),
            self.latex_requirement().package(),
        ];
        let packages: String = packages
            .into_iter()
            .flatten()
            .map(|package| format!(r" \usepackage{package}"))
            .collect();
        let mut lines = vec![format!("%{packages}")];
        lines.extend(title.map(|title| format!("% {}", single_line(title))));
        lines.extend(is_long.then(|| BEFORE_LONG.into()));
        let spacing = if is_wide { r"\setlength{\tabcolsep}{4pt}" } else { "" };
        let size = if is_long && is_wide { r"\footnotesize" } else { "" };
        lines.push(format!(r"\begingroup{spacing}{size}%"));
        if is_long {
            for part in self.parts()? {
                lines.extend(part.longtable(is_wide));
            }
        } else {
            lines.extend(shrinks.then(|| SHRINK_TO_FIT.into()));
            lines.extend(self.tabular(is_wide, if shrinks { "[b]" } else { "" }));
            lines.extend(shrinks.then(|| "}}%".into()));
        }
        lines.push(r"\endgroup".into());
        // A paper's reader needs the meaning, and only its author the advice.
        for [meaning, advice] in self.notes() {
            lines.push(format!(r"\par\smallskip{{\footnotesize {}\par}}", escape(meaning)));
            lines.push(format!("% {advice}"));
        }
        lines.extend(is_long.then(|| AFTER_LONG.into()));
        Ok(lines.join("\n") + "\n")
    }

    /// The fewest leading columns that identify each row, or else that fill half a part.
    fn key_columns(&self) -> usize {
        let are_enough = |&count: &usize| {
            let key = |row| self.columns[..count].iter().map(|column| &column.cells[row]).collect();
            (0..self.row_count()).map(key).collect::<HashSet<Vec<_>>>().len() == self.row_count()
                || table_width(&self.columns[..=count]) > PART_WIDTH / 2
        };
        (1..self.columns.len()).find(are_enough).unwrap_or(self.columns.len())
    }

    /// Splits the columns into as few tables of [`PART_WIDTH`] as possible, each with the key
    /// columns first.
    fn parts(&self) -> Result<Vec<Self>> {
        let (keys, others) = self.columns.split_at(self.key_columns());
        let mut parts = Vec::new();
        let mut columns = keys.to_vec();
        for column in others {
            columns.push(column.clone());
            if columns.len() > keys.len() + 1 && table_width(&columns) > PART_WIDTH {
                let next = [keys, &columns.split_off(columns.len() - 1)].concat();
                parts.push(std::mem::replace(&mut columns, next));
            }
        }
        parts.push(columns);
        let too_wide = parts.iter().find(|part| table_width(part) > PART_WIDTH);
        if let Some(widest) =
            too_wide.and_then(|part| part.iter().max_by_key(|column| column.stacked_width()))
        {
            return Err(Error::new(format!(
                "its column `{}` does not fit the page, and a .tex table of over \
                 {MAX_UNBROKEN_ROWS} rows cannot shrink: with the first columns, the limit is the \
                 width of {PART_WIDTH} digits; shorten it, leave it out, or set a `limit`",
                excerpt(&widest.by_name.flattened())
            )));
        }
        Ok(parts.into_iter().map(|columns| Self { columns, ..Self::default() }).collect())
    }

    fn tabular(&self, is_wide: bool, position: &str) -> Vec<String> {
        let (head, body) = self.head_and_body(is_wide);
        let begin = format!(r"\begin{{tabular}}{position}{{{}}}", self.alignments());
        [vec![begin], head, body, vec![r"\bottomrule".into(), r"\end{tabular}%".into()]].concat()
    }

    fn longtable(&self, is_wide: bool) -> Vec<String> {
        let (head, body) = self.head_and_body(is_wide);
        let begin = format!(r"\begin{{longtable}}{{{}}}", self.alignments());
        let foot = [r"\endhead", r"\bottomrule", r"\endfoot"].map(String::from).into();
        [vec![begin], head, foot, body, vec![r"\end{longtable}".into()]].concat()
    }

    fn alignments(&self) -> String {
        self.columns.iter().map(ListingColumn::alignment).collect()
    }

    fn head_and_body(&self, is_wide: bool) -> (Vec<String>, Vec<String>) {
        let header = |column: &ListingColumn| {
            let width = if is_wide { column.cell_width() } else { usize::MAX };
            stacked_header(&column.readable.text, width, column.alignment())
        };
        let cell = |column: &ListingColumn, row: usize| {
            let text = &column.cells[row];
            let text = if column.has_number_in(row) {
                text.replace('-', "$-$").replace('%', r"\%")
            } else {
                escape(text)
            };
            if column.is_best(row) { format!(r"\textbf{{{text}}}") } else { text }
        };
        let rows = self.aligned_rows(header, cell);
        let mut rows = rows.into_iter().map(|cells| format!(r"{} \\", cells.join(" & ")));
        let head =
            [Some(r"\toprule".into()), self.row_of_groups(), rows.next(), Some(r"\midrule".into())];
        (head.into_iter().flatten().collect(), rows.collect())
    }

    /// The first of two rows of headers, with a rule under each.
    fn row_of_groups(&self) -> Option<String> {
        let (mut cells, mut rules, mut before) = (Vec::new(), String::new(), 0);
        for (group, columns) in header_groups(&self.columns, |column| &column.readable) {
            let span = columns.len();
            cells.push(group.map_or(String::new(), |group| {
                rules += &format!(r"\cmidrule(lr){{{}-{}}}", before + 1, before + span);
                let header = stacked_header(group, span_width(columns), 'c');
                format!(r"\multicolumn{{{span}}}{{c}}{{{header}}}")
            }));
            before += span;
        }
        (!rules.is_empty()).then(|| format!("{} \\\\\n{rules}", cells.join(" & ")))
    }
}
