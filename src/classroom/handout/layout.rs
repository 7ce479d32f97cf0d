//! Paginates a sheet's questions. A browser cannot repeat a heading after its own page breaks, so
//! the breaks are computed here, from the sizes in `style.css`.

use unicode_width::UnicodeWidthStr;

pub const WIDTH_MM: f64 = 178.0;
/// The height that a page of A4 or Letter has between its heading and its foot.
const HEIGHT_MM: f64 = 227.0;
/// Units are tried in steps of this.
const STEP_MM: f64 = 0.1;

/// One way to lay out questions. A unit is the side of one die or jewel.
pub struct GridOption {
    pub columns: usize,
    /// The largest that fits across the page.
    pub max_unit_mm: f64,
    /// A question's height, given the unit.
    pub height_mm: Box<dyn Fn(f64) -> f64>,
}

pub struct SheetLayout {
    pub columns: usize,
    pub unit_mm: f64,
    /// How many questions fit on the first page, and on each later one.
    first_page: usize,
    later_page: usize,
}

/// The height of paragraphs, one on each line of `text`.
pub fn text_mm(text: &str) -> f64 {
    const LINE_MM: f64 = 5.2;
    const LINE_LETTERS: usize = 85;
    let lines: usize = text.lines().map(|line| line.width().div_ceil(LINE_LETTERS).max(1)).sum();
    LINE_MM * lines as f64
}

/// The extra height of a title and name that wrap.
pub fn heading_mm(title: &str, name: Option<&str>) -> f64 {
    const LINE_MM: f64 = 7.7;
    const LINE_LETTERS: usize = 48;
    const BLANK_LETTERS: usize = 24;
    let letters = title.width() + name.map_or(BLANK_LETTERS, UnicodeWidthStr::width);
    LINE_MM * (letters / LINE_LETTERS) as f64
}

impl SheetLayout {
    /// The fewest pages with a unit of at least `min_unit_mm`, and on those the largest unit.
    /// `grids` start with that of one column. `heading_mm` is taken from every page, and
    /// `opening_mm` from the first.
    pub fn fit(
        grids: &[GridOption],
        min_unit_mm: f64,
        questions: usize,
        heading_mm: f64,
        opening_mm: f64,
    ) -> Self {
        let layout = |grid: &GridOption, unit_mm: f64| {
            let rows = |room_mm: f64| (room_mm / (grid.height_mm)(unit_mm)) as usize;
            Self {
                columns: grid.columns,
                unit_mm,
                first_page: grid.columns * rows(HEIGHT_MM - heading_mm - opening_mm),
                later_page: grid.columns * rows(HEIGHT_MM - heading_mm).max(1),
            }
        };
        let min_unit_mm = min_unit_mm.min(grids[0].max_unit_mm);
        let mut best = layout(&grids[0], min_unit_mm);
        for grid in grids {
            let units = (0..).map(|steps| grid.max_unit_mm - STEP_MM * f64::from(steps));
            for other in
                units.take_while(|&unit| unit >= min_unit_mm).map(|unit| layout(grid, unit))
            {
                let [pages, best_pages] =
                    [&other, &best].map(|layout| layout.page_count(questions));
                if pages < best_pages || (pages == best_pages && other.unit_mm > best.unit_mm) {
                    best = other;
                }
            }
        }
        best
    }

    fn page_count(&self, questions: usize) -> usize {
        1 + questions.saturating_sub(self.first_page).div_ceil(self.later_page)
    }

    /// The questions of each page.
    pub fn pages<'a, T>(&self, questions: &'a [T]) -> Vec<&'a [T]> {
        let (first, rest) = questions.split_at(self.first_page.min(questions.len()));
        std::iter::once(first).chain(rest.chunks(self.later_page)).collect()
    }
}
