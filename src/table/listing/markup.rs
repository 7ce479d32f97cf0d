//! A listing as HTML, LaTeX and Markdown. In each, text stays text.

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::{Column, Listing};
use crate::text::columns::on_one_line;

impl Listing {
    pub fn to_html(&self) -> Markup {
        let class = |column: &Column| (!column.is_number).then_some("text");
        html! {
            div.scrolls {
                table {
                    thead {
                        tr { @for column in &self.columns { th class=[class(column)] title=[&column.meaning] { (column.heading) } } }
                    }
                    tbody {
                        @for row in 0..self.rows() {
                            tr { @for column in &self.columns { td class=[class(column)] { (column.cells[row]) } } }
                        }
                    }
                }
            }
            @if self.columns.iter().any(|column| column.meaning.is_some()) {
                details.meanings {
                    summary { "What the columns mean" }
                    dl { @for column in &self.columns { @if let Some(meaning) = &column.meaning { dt { (column.heading) } dd { (meaning) } } } }
                }
            }
        }
    }

    /// A `tabular` for the booktabs package. A caption is the document's business, so the title is
    /// only a comment.
    pub fn to_latex(&self, title: Option<&str>) -> String {
        let aligns = self.columns.iter().map(|column| if column.is_number { 'r' } else { 'l' });
        let mut lines = Vec::from_iter(title.map(|title| format!("% {}", on_one_line(title))));
        lines.push("% Needs \\usepackage{booktabs}.".into());
        lines.push(format!("\\begin{{tabular}}{{{}}}\n\\toprule", String::from_iter(aligns)));
        for (row, cells) in self.padded(latex).iter().enumerate() {
            lines.push(format!("{} \\\\", cells.join(" & ")));
            lines.extend((row == 0).then(|| "\\midrule".into()));
        }
        lines.join("\n") + "\n\\bottomrule\n\\end{tabular}\n"
    }

    pub fn to_markdown(&self, title: Option<&str>) -> String {
        let mut rows =
            self.padded(|text, is_number| if is_number { text.into() } else { markdown(text) });
        let rule = |(heading, column): (&String, &Column)| {
            let dashes = "-".repeat(heading.width().max(2) - 1);
            if column.is_number { format!("{dashes}:") } else { format!(":{dashes}") }
        };
        rows.insert(1, rows[0].iter().zip(&self.columns).map(rule).collect());
        let title = title.filter(|title| !title.trim().is_empty());
        let title = title.map(|title| format!("**{}**\n\n", markdown(title.trim())));
        title
            .into_iter()
            .chain(rows.iter().map(|cells| format!("| {} |\n", cells.join(" | "))))
            .collect()
    }

    /// The headings and then the rows, escaped, and lined up for whoever edits the file. `escape`
    /// is told whether its text is a number.
    fn padded(&self, escape: impl Fn(&str, bool) -> String) -> Vec<Vec<String>> {
        const WIDEST: usize = 40;
        let mut rows = vec![Vec::new(); self.rows() + 1];
        for column in &self.columns {
            let is_number =
                |text: &str| column.is_number && text.replace(',', "").parse::<f64>().is_ok();
            let texts = [&column.heading].into_iter().chain(&column.cells);
            let texts = Vec::from_iter(texts.map(|text| escape(text, is_number(text))));
            let width = texts.iter().map(|text| text.width()).max().unwrap_or(0).min(WIDEST);
            for (row, text) in rows.iter_mut().zip(texts) {
                let padding = " ".repeat(width.saturating_sub(text.width()));
                row.push(if column.is_number { padding + &text } else { text + &padding });
            }
        }
        rows
    }
}

fn latex(text: &str, is_number: bool) -> String {
    if is_number {
        return text.replace('-', "$-$");
    }
    let text = on_one_line(text);
    let mut escaped = String::new();
    for c in text.trim().chars() {
        match c {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row these would belong to the command before it.
            '[' | '*' | '(' if escaped.is_empty() => escaped.extend(['{', c, '}']),
            // Pairs of these would join into a dash, a guillemet or a low quote.
            '-' | ',' | '\'' if escaped.ends_with(c) => escaped.extend(['{', '}', c]),
            _ => match LATEX_SIGNS.iter().find(|(sign, _)| *sign == c) {
                Some((_, command)) => escaped += command,
                None => escaped.push(c),
            },
        }
    }
    escaped
}

/// Signs that are commands, or that pdfLaTeX's fonts lack or have in another place.
const LATEX_SIGNS: [(char, &str); 12] = [
    ('\\', "\\textbackslash{}"),
    ('~', "\\textasciitilde{}"),
    ('^', "\\textasciicircum{}"),
    ('<', "\\textless{}"),
    ('>', "\\textgreater{}"),
    ('|', "\\textbar{}"),
    ('`', "\\textasciigrave{}"),
    ('"', "\\texttt{\\char34}"),
    ('−', "$-$"),
    ('≤', "$\\leq$"),
    ('≥', "$\\geq$"),
    ('≠', "$\\neq$"),
];

fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in on_one_line(text).chars() {
        escaped.extend("\\`*_[]<>|&~$#^".contains(c).then_some('\\'));
        escaped.push(c);
    }
    escaped
}
