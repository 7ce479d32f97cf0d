//! Difficulty against the number of dice.

use super::data::{DiceData, is_weighted};
use super::histograms::{DIFFICULTY, NARROW_AXIS};
use crate::failure::Result;
use crate::figure::{BLUE, Extras, Figure, LIGHT_BLUE, Mark, ORANGE, PALE_BLUE};
use crate::report::built_in::{BuiltIn, PERCENT, computed_rows, expression, expressions, in_order};
use crate::store::format::dice::SummaryRow;
use crate::table::{Number, Value};
use crate::text::words::counted;

const NAME: &str = "difficulty_by_count";
/// Difficulties within this many points would be one flat line on the whole scale.
const NARROW: f64 = 20.0;
const ALL: &str = "easiest to hardest set";
const HALF: &str = "middle half of the sets";
const MEAN: &str = "mean";
const WEIGHTED: &str = "mean, if sets count by their chance";

pub fn chart(data: &DiceData) -> Result<BuiltIn> {
    let label = data
        .only_target()
        .map_or(DIFFICULTY.to_owned(), |target| format!("Sets that cannot make {target} (%)"));
    let mut chart = match data.filled()[..] {
        [row] => of_one_count(data, row, &label)?,
        _ => of_several_counts(data, &label)?,
    };
    if let empty @ 1.. = data.summary.len() - data.filled().len() {
        chart
            .figure
            .extras
            .notes
            .push(format!("No set is left for {}.", counted(empty, "dice count")));
    }
    Ok(chart)
}

/// The findings give the same few figures.
fn of_one_count(data: &DiceData, row: &SummaryRow, label: &str) -> Result<BuiltIn> {
    let margin = row.mean_margin.map_or(String::new(), |margin| format!(" ± {}", margin.figure()));
    let has_spread =
        data.only_target().is_none() && row.min_difficulty_pct != row.max_difficulty_pct;
    let spread = [
        ("easiest set", row.min_difficulty_pct),
        ("median", row.median_difficulty_pct),
        ("hardest set", row.max_difficulty_pct),
    ];
    let mut bars =
        vec![(if row.sets == 1 { "the one set" } else { MEAN }, row.mean_difficulty_pct, &*margin)];
    bars.extend(is_weighted(row).then_some((WEIGHTED, row.weighted_mean_difficulty_pct, "")));
    bars.extend(spread.into_iter().filter(|_| has_spread).map(|(name, value)| (name, value, "")));
    let rows = bars
        .into_iter()
        .map(|(name, value, more)| [name.into(), value.value().into(), format!("#%{more}").into()]);
    let figure = Figure {
        mark: Some(Mark::Bars),
        x: expression("figure"),
        y: expression("difficulty_pct"),
        extras: Extras {
            rows: computed_rows([("figure", ""), ("difficulty_pct", label), ("words", "")], rows)?,
            text: expression("words"),
            y_reach: PERCENT,
            colours: spread.map(|(name, _)| (name.into(), LIGHT_BLUE)).into(),
            ..data.extras(format!("Difficulty with {}", counted(row.dice_count, "die")))
        },
        ..Figure::default()
    };
    Ok(BuiltIn::new(
        NAME,
        "Each bar is one figure of the summary. Longer is harder.",
        false,
        figure,
    ))
}

fn of_several_counts(data: &DiceData, label: &str) -> Result<BuiltIn> {
    let filled = data.filled();
    let has_spread = data.only_target().is_none()
        && filled.iter().any(|row| data.levels(row.dice_count).len() > 1);
    let has_weights = filled.iter().any(|row| is_weighted(row));
    let mut rows = Vec::new();
    for row in &filled {
        let mut add = |part: &str, y: Option<f64>, [low, high]: [Option<f64>; 2]| {
            rows.push([
                part.into(),
                Value::Whole(row.dice_count as i64),
                y.into(),
                low.into(),
                high.into(),
            ]);
        };
        let mean = row.mean_difficulty_pct.value();
        add(
            MEAN,
            mean,
            [-1.0, 1.0]
                .map(|side| Some((mean? + side * row.mean_margin.value()?).clamp(0.0, 100.0))),
        );
        if has_weights {
            add(WEIGHTED, row.weighted_mean_difficulty_pct.value(), [None; 2]);
        }
        if has_spread {
            add(ALL, None, [row.min_difficulty_pct.value(), row.max_difficulty_pct.value()]);
            add(HALF, None, [0.25, 0.75].map(|share| data.quantile(row.dice_count, share)));
        }
    }
    let mut extras = Extras {
        rows: computed_rows(
            [
                ("part", ""),
                ("dice_count", "Dice in a set"),
                ("difficulty_pct", label),
                ("low", ""),
                ("high", ""),
            ],
            rows,
        )?,
        labels: in_order([ALL, HALF, MEAN, WEIGHTED]),
        colours: [(ALL, PALE_BLUE), (HALF, LIGHT_BLUE), (MEAN, ORANGE), (WEIGHTED, BLUE)]
            .map(|(name, colour)| (name.into(), colour))
            .into(),
        ..data.extras("Difficulty against the number of dice")
    };
    if filled.iter().any(|row| row.mean_margin.is_some()) {
        extras.notes.push("The band round the mean is its margin of error. Sets outside the sample may be easier or harder.".into());
    }
    let lowest =
        filled.iter().filter_map(|row| row.min_difficulty_pct.value()).fold(100.0, f64::min);
    let highest =
        filled.iter().filter_map(|row| row.max_difficulty_pct.value()).fold(0.0, f64::max);
    if highest > lowest && highest - lowest < NARROW {
        extras.notes.push(NARROW_AXIS.into());
    } else {
        extras.y_reach = PERCENT;
    }
    let figure = Figure {
        mark: Some(Mark::Line),
        x: expression("dice_count"),
        y: expression("difficulty_pct"),
        band: expressions(["low", "high"]),
        series: expressions(["part"]),
        extras,
        ..Figure::default()
    };
    let spread = " The pale band runs from the easiest set to the hardest, and the darker one holds the middle half of the sets.";
    let caption = format!("A line follows the mean.{}", if has_spread { spread } else { "" });
    Ok(BuiltIn::new(NAME, caption, !filled.is_empty(), figure))
}
