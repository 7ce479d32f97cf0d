//! The handout and key for jewel pendants.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::layout::{GridOption, WIDTH_MM};
use super::questions::{KeyRecord, Questions};
use crate::error::Result;
use crate::jewels::{
    Board, Cell, FirstCell, Jewels, Options, ProgramKind, Puzzle, SettingSource, Solver, SpellOrder,
};
use crate::query::ExperimentResults;
use crate::results::Record;
use crate::results::format::jewels::{JewelsSettings, KeyRow};
use crate::table::Number;
use crate::text::format::{join_list, pluralize, with_thousands_separators};
use crate::text::parse::excerpt;

/// Each jewel has a shape of its own, and a shade that its neighbours in the cycle do not.
const SHAPES: [&str; 9] = [
    "M50 4 96 50 50 96 4 50Z",
    "M50 9a41 41 0 1 0 .1 0Z",
    "M28 8H72L88 24V76L72 92H28L12 76V24Z",
    "M12 12H88V88H12Z",
    "M50 5 95 38 78 92H22L5 38Z",
    "M27 10H73L96 50 73 90H27L4 50Z",
    "M25 12H75L94 88H6Z",
    "M10 12H90V55L50 95 10 55Z",
    "M10 90V50a40 40 0 0 1 80 0V90Z",
];
const SHADES: [[&str; 2]; 3] = [["#fff", "#000"], ["#000", "#fff"], ["#bbb", "#000"]];
/// A larger board's cells are not all named on the sheet.
const MAX_CELLS_NAMED: usize = 36;

pub struct Pendants {
    settings: JewelsSettings,
    board: Board,
    solver: Solver,
    /// The lengths of the shortest solutions, leaving out 0.
    lengths: BTreeSet<u32>,
    /// Whether `key.csv` has the column `stored`, which earlier releases did not write.
    has_stored: bool,
}

impl KeyRecord for KeyRow {
    fn sheet(&self) -> u32 {
        self.sheet
    }

    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    fn question(&self) -> u32 {
        self.question
    }
}

impl Pendants {
    pub fn new(results: &ExperimentResults) -> Result<Self> {
        let settings: JewelsSettings = results.settings()?;
        let mut puzzle = Puzzle {
            board: Board::parse(&settings.board)?,
            jewels: Jewels::parse(&settings.jewels)?,
            ..Puzzle::default()
        };
        puzzle.board.wrap = settings.wrap;
        puzzle.goal = puzzle.parse_goal(&settings.goal, SettingSource::Key)?;
        let mut lengths = BTreeSet::new();
        results.for_each_row(|row: KeyRow| {
            lengths.extend(row.optimal_length.filter(|&length| length > 0));
            Ok(())
        })?;
        Ok(Self {
            board: puzzle.board,
            solver: Solver::new(puzzle, Options::default()),
            settings,
            lengths,
            has_stored: results.files().any(|file| {
                file.schema.name == KeyRow::TABLE
                    && file.schema.columns.iter().any(|column| column == "stored")
            }),
        })
    }

    fn legend(&self) -> String {
        let name = |letter: char| match letter {
            'D' => Some("D is a diamond"),
            'R' => Some("R is a ruby"),
            'E' => Some("E is an emerald"),
            _ => None,
        };
        match self.settings.jewels.chars().map(name).collect::<Option<Vec<_>>>() {
            Some(names) => format!("Each cell of the pendant holds a jewel: {}.", join_list(names)),
            None => format!(
                "Each cell of the pendant holds one of the jewels {}.",
                join_list(self.settings.jewels.chars())
            ),
        }
    }

    /// For each kind of program that has any, a line for each length.
    fn ranges(&self) -> Vec<(ProgramKind, Vec<String>)> {
        let lines = |program: ProgramKind| {
            let line = |&length: &u32| {
                let (min, max) = self.solver.program_bounds(program, length)?.into_inner();
                Some(format!(
                    "{}: {} to {}",
                    pluralize(length, "spell"),
                    with_thousands_separators(min),
                    with_thousands_separators(max)
                ))
            };
            (program, self.lengths.iter().filter_map(line).collect::<Vec<_>>())
        };
        ProgramKind::ALL.map(lines).into_iter().filter(|(_, lines)| !lines.is_empty()).collect()
    }

    /// Jewels in rows of `columns`.
    fn jewels(&self, letters: &str, columns: usize) -> Markup {
        let rows = letters.len().div_ceil(columns);
        html! {
            svg.jewels viewBox={ "0 0 " (100 * columns) " " (100 * rows) } style={ "--across: " (columns) } role="img" aria-label=(letters) {
                @for (cell, letter) in letters.chars().enumerate() {
                    use href={ "#jewel-" (letter) } x=(100 * (cell % columns)) y=(100 * (cell / columns)) {}
                }
            }
        }
    }

    fn first_cell(&self) -> FirstCell {
        self.settings.first_cell.unwrap_or_default()
    }

    fn cell_names(&self) -> Markup {
        let name = |cell: usize| self.first_cell().cell_name(&self.board, cell as Cell);
        html! {
            table.cells {
                @for row in 0..self.board.rows {
                    tr {
                        @for column in 0..self.board.columns {
                            td { (name(row * self.board.columns + column)) }
                        }
                    }
                }
            }
        }
    }
}

impl Questions for Pendants {
    type Row = KeyRow;

    const MIN_UNIT_MM: f64 = 5.0;

    fn symbols(&self) -> Markup {
        html! {
            @for ((letter, shape), [fill, ink]) in self.settings.jewels.chars().zip(SHAPES).zip(SHADES.into_iter().cycle()) {
                g id={ "jewel-" (letter) } {
                    path d=(shape) fill=(fill) stroke="#000" stroke-width="3" {}
                    text x="50" y="65" fill=(ink) font-size="42" font-weight="bold" text-anchor="middle" {
                        (letter)
                    }
                }
            }
        }
    }

    fn rules(&self) -> Markup {
        let JewelsSettings { jewels, goal, wrap, .. } = &self.settings;
        let naming = match self.first_cell() {
            FirstCell::A1 => "Name a cell by its column’s letter and its row’s number",
            FirstCell::Zero | FirstCell::One => "Cells are numbered row by row",
            FirstCell::PairFromZero | FirstCell::PairFromOne => {
                "Name a cell by its row and then its column"
            }
        };
        html! {
            div.beside {
                div {
                    p {
                        (self.legend())
                        " A spell on a cell changes its jewel, and those directly above, below, \
                         left and right of it, one step along this cycle: "
                        span.cycle {
                            @for letter in jewels.chars() {
                                (self.jewels(&letter.to_string(), 1)) " → "
                            }
                            (self.jewels(jewels.get(..1).unwrap_or_default(), 1))
                        }
                        @if *wrap { " Opposite edges of the board count as neighbours." }
                    }
                    p {
                        @match goal.as_str() {
                            "any" => "Make all the jewels the same, of any kind",
                            letter if letter.len() == 1 => { "Make every jewel " (letter) },
                            pattern => { "Make the pattern " (pattern) ", read row by row" },
                        }
                        ", in as few spells as you can. Write down the cells that you cast on. "
                        (naming) ": the top left one is " (self.first_cell()) "."
                        @if self.settings.optimal_length.is_none() {
                            " If it cannot be done, write “no solution”."
                        }
                    }
                }
                @if self.board.cells() <= MAX_CELLS_NAMED && self.board.columns <= 6 && self.board.rows <= 6 {
                    (self.cell_names())
                }
            }
        }
    }

    fn rules_mm(&self) -> f64 {
        55.0
    }

    fn grids(&self, _: &[&KeyRow]) -> Vec<GridOption> {
        /// For a line to write on, and for each line of the letters below a pendant.
        const BELOW_MM: f64 = 16.0;
        const LETTERS_MM: f64 = 4.6;
        const LETTER_WIDTH_MM: f64 = 2.05;
        let Board { rows, columns: across, .. } = self.board;
        let grid = |columns: usize| {
            let width_mm = WIDTH_MM / columns as f64 - 12.0;
            let letters = ((rows * across) as f64 / (width_mm / LETTER_WIDTH_MM).floor()).ceil();
            GridOption {
                columns,
                max_unit_mm: ((width_mm - 2.0) / across as f64).min(24.0),
                height_mm: Box::new(move |unit| {
                    rows as f64 * unit + LETTERS_MM * letters + BELOW_MM
                }),
            }
        };
        (1..=5).map(grid).collect()
    }

    fn question(&self, row: &KeyRow) -> Markup {
        html! {
            div.pendant {
                (self.jewels(&row.start, self.board.columns))
                p.letters { (row.start) }
                div.line {}
            }
        }
    }

    fn key_notes(&self) -> Markup {
        html! {
            p {
                "Spells may be cast in any order, and a pendant may have other solutions as short."
            }
            @let ranges = self.ranges();
            @if !ranges.is_empty() {
                h2 { "Which counts of nodes are possible?" }
                p {
                    "Right programs report different counts. Find the student’s kind of program, and \
                     the spells that their pendant needs. A count outside the range is a reason to \
                     read the code, not proof of a mistake."
                }
                table.key.ranges {
                    @for (program, lines) in &ranges {
                        tbody { tr { td { (program.description()) "." } td { @for line in lines { div { (line) } } } } }
                    }
                }
            }
            h2 { "Solutions, with puzzlelab’s own counts" }
            @if self.settings.spell_order != SpellOrder::READING {
                p { "The searches try the spells in the order “" (self.settings.spell_order) "”." }
            }
        }
    }

    fn key_headings(&self) -> Vec<&'static str> {
        let mut headings =
            vec!["", "pendant", "spells", "solution", "strategy", "expanded", "generated"];
        headings.extend(self.has_stored.then_some("stored"));
        headings
    }

    fn key_cells(&self, rows: &[KeyRow]) -> Markup {
        let first = &rows[0];
        let solution = match (&first.solution, first.optimal_length) {
            (Some(solution), _) => solution,
            (None, Some(_)) => "already solved",
            (None, None) => "no solution",
        };
        let by_strategy =
            |cell: fn(&KeyRow) -> String| html! { td { @for row in rows { div { (cell(row)) } } } };
        html! {
            td.letters { (excerpt(&first.start)) }
            td { (first.optimal_length.format_short()) }
            td.solution { (solution) }
            (by_strategy(|row| row.strategy.to_string()))
            (by_strategy(|row| row.expanded.format_short()))
            (by_strategy(|row| row.generated.format_short()))
            @if self.has_stored { (by_strategy(|row| row.stored.format_short())) }
        }
    }
}
