//! Random questions against plain loops.

use std::collections::{BTreeMap, BTreeSet};

use super::{ask, decimal, write_csv};
use crate::query::{Question, Value};
use crate::results::Dialect;
use crate::testing::Random;

#[derive(Clone)]
struct Row {
    a: i64,
    x: Option<f64>,
    weight: i64,
    dice: Vec<i64>,
}

fn format_dice(dice: &[i64]) -> Value {
    Value::Text(format!("{dice:?}").replace(',', ""))
}

type Case<T> = (&'static str, fn(&Row) -> T);

const FILTERS: [Case<bool>; 5] = [
    ("1", |_| true),
    ("a / 2 > 1", |row| row.a > 2),
    ("x < 0 or weight = 1", |row| row.x.is_some_and(|x| x < 0.0) || row.weight == 1),
    ("x is null", |row| row.x.is_none()),
    ("not a in (0, 10)", |row| ![0, 10].contains(&row.a)),
];

const KEYS: [Case<Value>; 10] = [
    ("a", |row| Value::Integer(row.a)),
    ("weight", |row| Value::Integer(row.weight)),
    ("how_many(dice, 1)", |row| {
        Value::Integer(row.dice.iter().filter(|&&die| die == 1).count() as i64)
    }),
    (
        "different(dice)",
        |row| Value::Integer(row.dice.iter().collect::<BTreeSet<_>>().len() as i64),
    ),
    ("sum_of(dice)", |row| Value::Integer(row.dice.iter().sum())),
    ("sorted(dice)", |row| {
        let mut dice = row.dice.clone();
        dice.sort();
        format_dice(&dice)
    }),
    ("bin(x, 2.5)", |row| decimal(row.x.map(|x| (x / 2.5).floor() * 2.5))),
    ("floor(x / 4)", |row| decimal(row.x.map(|x| (x / 4.0).floor()))),
    ("ceil(sqrt(x))", |row| decimal(row.x.map(|x| x.sqrt().ceil()))),
    ("pow(weight, 2)", |row| Value::Integer(row.weight.pow(2))),
];

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values: Vec<_> = values.collect();
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn percentile(values: &[f64], percent: usize) -> Option<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let hundredths = sorted.len().checked_sub(1)? * percent;
    let (lower, upper) = (sorted[hundredths / 100], sorted[hundredths.div_ceil(100)]);
    Some(lower + (upper - lower) * (hundredths % 100) as f64 / 100.0)
}

fn deviation(xs: &[f64]) -> Option<f64> {
    let middle = mean(xs.iter().copied()).filter(|_| xs.len() > 1)?;
    Some((xs.iter().map(|x| (x - middle).powi(2)).sum::<f64>() / (xs.len() - 1) as f64).sqrt())
}

/// Each `x` as often as its weight says.
fn repeated(rows: &[&Row]) -> Vec<f64> {
    rows.iter().flat_map(|row| vec![row.x; row.weight as usize]).flatten().collect()
}

/// Of `x` against `a`.
fn slope(rows: &[&Row]) -> Option<f64> {
    let pairs: Vec<_> = rows.iter().filter_map(|row| Some((row.a as f64, row.x?))).collect();
    let middle = mean(pairs.iter().map(|pair| pair.0))?;
    let squares: f64 = pairs.iter().map(|(a, _)| (a - middle).powi(2)).sum();
    (squares > 0.0).then(|| pairs.iter().map(|(a, x)| (a - middle) * x).sum::<f64>() / squares)
}

/// Each takes a group's rows, and those values of `x` that are not empty.
type Aggregate = (&'static str, fn(&[&Row], &[f64]) -> Option<f64>);

const AGGREGATES: [Aggregate; 17] = [
    ("count(*)", |rows, _| Some(rows.len() as f64)),
    ("sum(x)", |_, xs| xs.iter().copied().reduce(|a, b| a + b)),
    ("max(x) - min(x)", |_, xs| Some(percentile(xs, 100)? - percentile(xs, 0)?)),
    ("mean(x)", |_, xs| mean(xs.iter().copied())),
    ("mean(x, weight)", |rows, _| mean(repeated(rows).into_iter())),
    ("median(x, weight)", |rows, _| percentile(&repeated(rows), 50)),
    ("percentile(x, 90, weight)", |rows, _| percentile(&repeated(rows), 90)),
    ("stdev(x, weight)", |rows, _| deviation(&repeated(rows))),
    ("slope(x, a)", |rows, _| slope(rows)),
    ("mean(x % 3)", |_, xs| mean(xs.iter().map(|x| x % 3.0))),
    ("geomean(x)", |_, xs| {
        mean(xs.iter().map(|x| x.ln())).filter(|_| xs.iter().all(|&x| x > 0.0)).map(f64::exp)
    }),
    ("stdev(x)", |_, xs| deviation(xs)),
    ("median(x)", |_, xs| percentile(xs, 50)),
    ("percentile(x, 10)", |_, xs| percentile(xs, 10)),
    ("percentile(x, 75)", |_, xs| percentile(xs, 75)),
    ("sum(a > 3) / count(*)", |rows, _| mean(rows.iter().map(|row| f64::from(row.a > 3)))),
    ("mean(ln(x) + log2(x) + log10(x))", |_, xs| {
        mean(xs.iter().filter(|&&x| x > 0.0).map(|x| x.ln() + x.log2() + x.log10()))
    }),
];

#[test]
fn random_questions_have_the_answers_of_plain_loops() {
    let mut random = Random::new(19);
    for round in 0..400 {
        let mut rows: Vec<_> = (0..random.size(1..=60))
            .map(|_| Row {
                a: random.int(-1..=11),
                x: (!random.one_in(6)).then(|| random.int(-12..=80) as f64 / 8.0),
                weight: random.int(0..=3),
                dice: (0..random.size(1..=3)).map(|_| random.pick(&[1, 2, 11, -1])).collect(),
            })
            .collect();
        // Rows in order take the path without a sort.
        if random.one_in(2) {
            rows.sort_by_key(|row| (row.a, row.weight));
        }
        let cells = |row: &Row| {
            vec![
                Value::Integer(row.a),
                decimal(row.x),
                Value::Integer(row.weight),
                format_dice(&row.dice),
            ]
        };
        let dialect = random.pick(&[Dialect::Comma, Dialect::Semicolon]);
        let (table, _, _folder) = write_csv(
            &["a", "x", "weight", "dice"],
            &rows.iter().map(cells).collect::<Vec<_>>(),
            dialect,
        );

        let (filter, aggregate, first) =
            (random.pick(&FILTERS), random.pick(&AGGREGATES), random.size(0..=9));
        let keys: Vec<_> =
            (0..random.size(1..=3)).map(|offset| KEYS[(first + offset) % KEYS.len()]).collect();
        let (by, across) =
            keys.split_at(keys.len() - usize::from(keys.len() > 1 && random.one_in(2)));
        let question = Question {
            from: vec!["t".into()],
            filter: Some(filter.0.into()),
            by: by.iter().map(|key| key.0.into()).collect(),
            across: across.first().map(|key| key.0.into()),
            show: vec![aggregate.0.into()],
            ..Question::default()
        };

        let values =
            |keys: &[Case<Value>], row: &Row| keys.iter().map(|key| key.1(row)).collect::<Vec<_>>();
        rows.retain(filter.1);
        let mut groups: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        rows.iter().for_each(|row| groups.entry(values(by, row)).or_default().push(row));
        let columns: BTreeSet<_> = rows.iter().map(|row| values(across, row)).collect();
        let actual = ask(&table, &question).unwrap().all_rows().unwrap();
        assert_eq!(actual.len(), groups.len(), "{round}: {question:?}");
        for (actual, (key, group)) in actual.iter().zip(groups) {
            assert_eq!((&actual[..by.len()], actual.len()), (&key[..], by.len() + columns.len()));
            for (actual, column) in actual[by.len()..].iter().zip(&columns) {
                let rows: Vec<_> =
                    group.iter().copied().filter(|row| values(across, row) == *column).collect();
                let expected =
                    aggregate.1(&rows, &rows.iter().filter_map(|row| row.x).collect::<Vec<_>>());
                let is_right = match (actual.number(), expected) {
                    (Some(actual), Some(expected)) => (actual - expected).abs() < 1e-9,
                    (actual, expected) => actual == expected,
                };
                assert!(is_right, "{round}: {actual:?} for {expected:?} in {question:?}");
            }
        }
    }
}
