//! What the heat maps share: a column for each number or for each group, and their colours.

use crate::figure::Extras;
use crate::table::Value;

const MOST_COLUMNS: usize = 240;
/// This keeps a chart's file small.
const MOST_CELLS: usize = 6_000;
/// The colours span this many margins of error, so that noise takes only a small part of them.
pub const MARGINS_IN_SPAN: f64 = 8.0;

/// An axis of numbers that stand side by side, perhaps in groups.
pub struct Strip {
    /// How many neighbouring numbers share a column.
    pub group: usize,
    pub is_even: bool,
    noun: &'static str,
}

impl Strip {
    pub fn new(noun: &'static str, numbers: &[i64], rows: usize) -> Self {
        Self {
            group: numbers.len().div_ceil(MOST_COLUMNS.min(MOST_CELLS / rows.max(1)).max(1)).max(1),
            is_even: numbers
                .windows(3)
                .all(|three| three[1].abs_diff(three[0]) == three[2].abs_diff(three[1])),
            noun,
        }
    }

    pub fn label(&self) -> String {
        match self.group {
            1 => self.noun.to_owned(),
            size => format!("{} (averaged in groups of {size})", self.noun),
        }
    }

    /// The column that starts with this number. As text, uneven numbers leave no gaps.
    pub fn column(&self, first: i64) -> Value {
        if self.is_even { Value::Whole(first) } else { first.to_string().into() }
    }

    pub fn note(&self) -> Option<String> {
        let plural = self.noun.to_lowercase() + "s";
        (!self.is_even).then(|| {
            format!(
                "The {plural} are unevenly spaced: they stand side by side in order, not to scale."
            )
        })
    }
}

/// Has the colours span these percentages, and at least `least_span` points. Notes it if colours
/// far apart are then values close together.
pub fn span_colours(
    extras: &mut Extras,
    values: impl Iterator<Item = f64> + Clone,
    least_span: f64,
) {
    let [lowest, highest] = match values.clone().reduce(f64::min).zip(values.reduce(f64::max)) {
        Some((lowest, highest)) if highest - lowest > least_span => [lowest, highest],
        Some((lowest, highest)) if highest > lowest && least_span < 100.0 => {
            let start = ((lowest + highest - least_span) / 2.0).clamp(0.0, 100.0 - least_span);
            [start, start + least_span]
        }
        _ => [0.0, 100.0],
    };
    extras.colour_reach = Some([lowest, highest]);
    if let places @ 1.. =
        [50.0, 2.0, 0.2, 0.02].iter().take_while(|&&spread| highest - lowest < spread).count()
    {
        extras.notes.push(format!(
            "The colours span only {lowest:.places$}% to {highest:.places$}%, not 0 to 100%."
        ));
    }
}
