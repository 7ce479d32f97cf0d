//! A listing as a LaTeX table. A caption is the document's business, so the title is only a comment.

use unicode_width::UnicodeWidthStr;

use super::{ABOUT_INFINITY, Column, Listing, groups};
use crate::text::columns::{on_one_line, wrapped};
use crate::text::latex::{Needs, escaped, needs};

/// A table with more rows may not fit on a page.
const MOST_UNBROKEN_ROWS: usize = 45;
/// About what fits in a column of a two-column paper, in digits.
const COLUMN_WIDTH: usize = 42;
const GAP: usize = 3;

/// Does nothing in a document that lacks graphicx.
const SHRINK_TO_FIT: &str = r"\providecommand{\resizebox}[3]{#3}\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%";

impl Column {
    fn width_of_cells(&self) -> usize {
        self.cells.iter().map(|cell| cell.width()).max().unwrap_or(0)
    }

    fn alignment(&self) -> char {
        if self.is_number { 'r' } else { 'l' }
    }
}

/// A header in lines of about `width`, or a little more where that saves a fourth line.
fn stacked(text: &str, width: usize, alignment: char) -> String {
    let text = on_one_line(text);
    let longest_word = text.split(' ').map(str::len).max().unwrap_or(0);
    let lines = wrapped(&text, width.max(longest_word).max(text.len().div_ceil(3)));
    match &Vec::from_iter(lines.lines().map(escaped))[..] {
        [alone] => alone.clone(),
        lines => format!(
            r"\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{}\end{{tabular}}",
            lines.join(r"\\")
        ),
    }
}

impl Listing {
    /// What its text needs in order to be typeset.
    pub fn latex_needs(&self) -> Needs {
        let headers =
            self.columns.iter().flat_map(|it| it.worded.group.iter().chain([&it.worded.text]));
        let cells = self.columns.iter().flat_map(|column| &column.cells);
        headers.chain(cells).map(|text| needs(text)).max().unwrap_or(Needs::Nothing)
    }

    pub fn to_latex(&self, title: Option<&str>) -> String {
        let widths =
            self.columns.iter().map(|it| it.width_of_cells().max(it.worded.text.width()) + GAP);
        let is_wide = widths.sum::<usize>() > COLUMN_WIDTH;
        let is_long = self.rows() > MOST_UNBROKEN_ROWS;
        let shrinks = is_wide && !is_long;
        let packages = [
            Some("{booktabs}"),
            is_long.then_some("{longtable}"),
            shrinks.then_some("{graphicx}"),
            self.latex_needs().package(),
        ];
        let packages = String::from_iter(
            packages.into_iter().flatten().map(|it| format!(r" \usepackage{it}")),
        );
        let mut lines = vec![format!("%{packages}")];
        lines.extend(title.map(|title| format!("% {}", on_one_line(title))));
        if is_wide {
            lines.push(r"\begingroup\setlength{\tabcolsep}{4pt}%".into());
        }
        if shrinks {
            lines.push(SHRINK_TO_FIT.into());
        }
        lines.extend(self.environment(is_wide, is_long));
        if shrinks {
            lines.push("}%".into());
        }
        if is_wide {
            lines.push(r"\endgroup".into());
        }
        // A paper's reader needs the meaning, and only its author the advice.
        if self.shows_infinity {
            let [meaning, advice] = ABOUT_INFINITY;
            lines.push(format!(r"\par\smallskip{{\footnotesize {}\par}}", escaped(meaning)));
            lines.push(format!("% {advice}"));
        }
        lines.join("\n") + "\n"
    }

    fn environment(&self, is_wide: bool, is_long: bool) -> Vec<String> {
        let header = |column: &Column| {
            let width = if is_wide { column.width_of_cells() } else { usize::MAX };
            stacked(&column.worded.text, width, column.alignment())
        };
        let cell = |column: &Column, row: usize| {
            let text = &column.cells[row];
            let text = if column.has_number_in(row) {
                text.replace('-', "$-$").replace('%', r"\%")
            } else {
                escaped(text)
            };
            if column.is_best(row) { format!(r"\textbf{{{text}}}") } else { text }
        };
        let mut rows = self
            .lined_up(header, cell)
            .into_iter()
            .map(|cells| format!(r"{} \\", cells.join(" & ")));
        let name = if is_long { "longtable" } else { "tabular" };
        let alignments = String::from_iter(self.columns.iter().map(Column::alignment));
        let mut lines = vec![format!(r"\begin{{{name}}}{{{alignments}}}"), r"\toprule".into()];
        lines.extend(self.row_of_groups());
        lines.extend(rows.next().into_iter().chain([r"\midrule".into()]));
        if is_long {
            lines.extend([r"\endhead", r"\bottomrule", r"\endfoot"].map(String::from));
        }
        lines.extend(rows);
        if !is_long {
            lines.push(r"\bottomrule".into());
        }
        lines.push(format!(r"\end{{{name}}}{}", if is_wide { "%" } else { "" }));
        lines
    }

    /// The first of two rows of headers, with a rule under each.
    fn row_of_groups(&self) -> Option<String> {
        let (mut cells, mut rules, mut before) = (Vec::new(), String::new(), 0);
        for (group, columns) in groups(&self.columns, |column| &column.worded) {
            let span = columns.len();
            cells.push(group.map_or(String::new(), |group| {
                rules += &format!(r"\cmidrule(lr){{{}-{}}}", before + 1, before + span);
                let width = columns.iter().map(|column| column.width_of_cells().max(6) + GAP).sum();
                format!(r"\multicolumn{{{span}}}{{c}}{{{}}}", stacked(group, width, 'c'))
            }));
            before += span;
        }
        (!rules.is_empty()).then(|| format!("{} \\\\\n{rules}", cells.join(" & ")))
    }
}
