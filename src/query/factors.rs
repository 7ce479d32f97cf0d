//! The factors of a run, and the labels and weights of the puzzles' columns. Figures get these from
//! here, so that they need know no puzzle.

use std::collections::{BTreeMap, BTreeSet};

use super::catalog::Catalog;
use super::column::column_label;
use super::puzzles::COUNT_COLUMNS;
use super::sql::{Term, Token};
use super::table::Table;
use super::value::Value;
use crate::error::Result;
use crate::results::format::{EXPERIMENT_COLUMN, values_of_column};
use crate::results::{ExperimentRecord, family_of};
use crate::text::format::{pluralize, uncapitalize};

const DICE_COUNT_COLUMN: &str = "dice_count";
/// The column that holds the number of rolls that give a set.
const WEIGHT_COLUMN: &str = "weight";

/// An experimental factor: something that a run's experiments differ in, such as the strategy or a
/// varied key.
#[derive(Clone)]
pub struct Factor {
    /// The columns that hold it. If there are none, its values are recognised in any column.
    pub columns: Vec<String>,
    /// All its values in the run, in order.
    pub values: Vec<Value>,
}

/// One family may hold as text what another holds as a number.
fn parse_value(text: &str) -> Value {
    let number = text.replace('_', "").parse().ok().filter(|number: &f64| number.is_finite());
    number.map_or_else(|| text.into(), Value::from_f64)
}

impl Factor {
    pub fn position(&self, column: &str, value: &Value) -> Option<usize> {
        if self.columns.is_empty() {
            let Value::Text(text) = value else { return None };
            let is_match = |known: &Value| matches!(known, Value::Text(known) if known.eq_ignore_ascii_case(text));
            return self.values.iter().position(is_match);
        }
        self.columns.iter().find(|known| *known == column)?;
        self.values.binary_search(&parse_value(&value.to_string())).ok()
    }
}

impl Catalog<'_> {
    /// The run's factors. They come from the manifest alone, so every figure sees the same ones.
    pub fn factors(&self) -> Vec<Factor> {
        self.factors_among(|_| true)
    }

    /// The values of a factor's `column` that every experiment or family of `table` was run with.
    pub fn measured_values(&self, table: &Table, column: &str) -> Vec<Value> {
        let names: BTreeSet<_> =
            table.file_records().filter_map(|file| file.experiment.as_deref()).collect();
        let families: BTreeSet<_> = names.iter().map(|name| family_of(name)).collect();
        let values = |family: &str| {
            let factors =
                self.factors_among(|it| it.family() == family && names.contains(&*it.name));
            let holds = |factor: &Factor| factor.columns.iter().any(|name| name == column);
            factors.into_iter().find(holds).map(|factor| factor.values).unwrap_or_default()
        };
        let shared = families.into_iter().map(values).reduce(|mut shared, values| {
            shared.retain(|value| values.contains(value));
            shared
        });
        shared.unwrap_or_default()
    }

    fn factors_among(&self, is_included: impl Fn(&ExperimentRecord) -> bool) -> Vec<Factor> {
        let (mut counts, mut experiments) = (BTreeSet::new(), BTreeSet::new());
        let mut varied: BTreeMap<&str, BTreeSet<Value>> = BTreeMap::new();
        for record in
            self.current(|results| is_included(results.record)).iter().map(|results| results.record)
        {
            let dice_counts = record.settings.get("count").and_then(toml::Value::as_array);
            counts.extend(
                dice_counts
                    .into_iter()
                    .flatten()
                    .filter_map(|item| item.as_integer().map(Value::Integer)),
            );
            experiments.insert(parse_value(record.family()));
            for item in &record.varied {
                varied.entry(&item.key).or_default().insert(parse_value(&item.value));
            }
        }
        let factor = |columns: &[&str], values: BTreeSet<Value>| Factor {
            columns: columns.iter().map(|&name| name.to_owned()).collect(),
            values: values.into_iter().collect(),
        };
        let strategies = values_of_column("strategy").into_iter().map(Value::from).collect();
        let fixed = [
            Factor { columns: Vec::new(), values: strategies },
            factor(&[DICE_COUNT_COLUMN, "count"], counts),
            factor(&[EXPERIMENT_COLUMN.0], experiments),
        ];
        let of_key = |(key, values)| factor(&[key, &format!("input_{key}")], values);
        fixed.into_iter().chain(varied.into_iter().map(of_key)).collect()
    }
}

/// A value with its unit, if it then needs no heading.
pub fn with_unit(column: &str, value: &Value) -> Option<String> {
    match value {
        Value::Integer(count) if column == DICE_COUNT_COLUMN => Some(pluralize(count, "die")),
        _ => None,
    }
}

/// "Difficulty" for "Difficulty (%)".
pub fn without_unit(label: &str) -> &str {
    match label.rsplit_once(" (") {
        Some((start, unit)) if unit.ends_with(')') => start,
        _ => label,
    }
}

impl Table {
    fn has_weights(&self) -> bool {
        self.column(WEIGHT_COLUMN).is_some_and(|column| column.meaning.is_some())
    }

    /// The greatest weight of a row, if some rows may be likelier than others.
    pub fn max_weight(&self) -> Result<Option<Term>> {
        let formula = format!("max({WEIGHT_COLUMN}) as most_rolls");
        self.has_weights().then(|| Term::parse_one(&formula.as_str().into(), self)).transpose()
    }

    /// Whether a term counts rows, or the rolls that they stand for.
    pub fn is_counted_by(&self, term: &Term) -> bool {
        match &term.parenthesized_tokens()[..] {
            [_, sum, _, column, _, _] if sum.is("sum") => {
                self.has_weights() && column.is(WEIGHT_COLUMN)
            }
            [_, count, _, inside @ .., _, _] if count.is("count") => {
                let deeper = |depth: u32, token: &Token| {
                    (depth + u32::from(token.is("("))).checked_sub(token.is(")").into())
                };
                inside.iter().try_fold(0, deeper) == Some(0)
            }
            _ => false,
        }
    }

    /// A term's axis label. If the rows' weights differ, it says whether it counts sets or rolls.
    pub fn label_of_term(&self, term: &Term, weights_differ: bool) -> String {
        let label = column_label(&term.name, term.meaning.as_deref());
        let rows = match self.kind.as_ref().map(|(_, table)| table.as_str()) {
            Some("sets") => "Sets",
            Some("starts") => "Starts",
            Some("problems") => "Problems",
            _ => "Rows",
        };
        match (term.equals(&Term::count()), weights_differ && term.is_aggregate()) {
            (true, false) => rows.to_owned(),
            (true, true) => format!("Different {}", uncapitalize(rows)),
            (false, false) => label.to_owned(),
            (false, true) if term.name == WEIGHT_COLUMN => "Rolls".to_owned(),
            (false, true) => {
                let counted = if term.mentions(WEIGHT_COLUMN) { "rolls" } else { "sets" };
                let noun = without_unit(label);
                format!("{noun} over {counted}{}", &label[noun.len()..])
            }
        }
    }

    /// The usual reason why a term has no value, if there is one.
    pub fn why_empty(&self, term: &Term) -> Option<&'static str> {
        let mut mentioned = self.columns.iter().filter(|column| term.mentions(&column.name));
        mentioned
            .any(|column| {
                COUNT_COLUMNS.contains(&column.show_name())
                    || column.show_name() == "optimal_length"
            })
            .then_some("a start with no solution has none")
    }
}
