//! A listing as HTML.

use maud::{Markup, html};

use super::listing::{Listing, ListingColumn, header_groups};

impl Listing {
    pub fn to_html(&self) -> Markup {
        let class = |column: &ListingColumn| (!column.is_number).then_some("text");
        let groups: Vec<_> = header_groups(&self.columns, |column| &column.readable).collect();
        html! {
            div.scrolls {
                table {
                    thead {
                        @if groups.iter().any(|(group, _)| group.is_some()) {
                            tr {
                                @for (group, columns) in groups {
                                    @if let Some(group) = group { th.group colspan=(columns.len()) { (group) } } @else { th {} }
                                }
                            }
                        }
                        tr { @for column in &self.columns { th class=[class(column)] title=[&column.meaning] { (column.readable.text) } } }
                    }
                    tbody {
                        @for row in 0..self.row_count() {
                            tr {
                                @for column in &self.columns {
                                    td class=[class(column)] {
                                        @if column.is_best(row) { strong { (column.cells[row]) } } @else { (column.cells[row]) }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            @if let Some(note) = self.note() { p.note { (note) } }
            @if self.columns.iter().any(|column| column.meaning.is_some()) {
                details.meanings {
                    summary { "What the columns mean" }
                    dl { @for column in &self.columns { @if let Some(meaning) = &column.meaning { dt { (column.readable.flattened()) } dd { (meaning) } } } }
                }
            }
        }
    }
}
