//! Random questions against plain loops, and the quick reader against the tolerant one.

use std::collections::{BTreeMap, BTreeSet};

use super::spool::TableWriter;
use super::value::Value;
use super::*;
use crate::console::Verbosity;
use crate::store::{Dialect, Drafts, Manifest};
use crate::testing::Random;

/// `rows` as a CSV file in a folder of its own.
fn stored(
    columns: &[&str],
    rows: &[Vec<Value>],
    dialect: Dialect,
) -> (Table, std::path::PathBuf, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let mut writer = TableWriter::new(columns.iter().map(|name| (name.to_string(), None)));
    rows.iter().for_each(|row| writer.add(row).unwrap());
    let table = Table { name: "t".into(), ..writer.finish().unwrap() };
    let drafts = Drafts::new(folder.path().join("drafts")).unwrap();
    let (table, _, ready) = table.draft_own(&drafts, FOLDER, dialect).unwrap();
    (table, ready.draft, folder)
}

fn rows_of(table: &Table) -> Vec<Vec<Value>> {
    let mut scan = table.scan();
    std::iter::from_fn(|| scan.advance().unwrap().then(|| scan.values())).collect()
}

fn ask(table: &Table, question: &Question) -> crate::failure::Result<Table> {
    let (manifest, here) = (Manifest::default(), std::path::Path::new(""));
    let mut catalog = Catalog::new(here, &manifest, here);
    catalog.set("t", Ok(table.clone()));
    let options = QueryOptions {
        catalog: &catalog,
        effort: Effort::Answer,
        verbosity: Verbosity::Quiet,
        name: "",
    };
    question.answer(options).map(Option::unwrap)
}

#[derive(Clone)]
struct Row {
    a: i64,
    x: Option<f64>,
    weight: i64,
    dice: Vec<i64>,
}

fn spelled(dice: &[i64]) -> Value {
    Value::Text(format!("{dice:?}").replace(',', ""))
}

fn decimal(x: Option<f64>) -> Value {
    x.filter(|x| x.is_finite()).map_or(Value::Empty, Value::Decimal)
}

type Of<T> = (&'static str, fn(&Row) -> T);

const FILTERS: [Of<bool>; 5] = [
    ("1", |_| true),
    ("a / 2 > 1", |row| row.a > 2),
    ("x < 0 or weight = 1", |row| row.x.is_some_and(|x| x < 0.0) || row.weight == 1),
    ("x is null", |row| row.x.is_none()),
    ("not a in (0, 10)", |row| ![0, 10].contains(&row.a)),
];

const KEYS: [Of<Value>; 10] = [
    ("a", |row| Value::Whole(row.a)),
    ("weight", |row| Value::Whole(row.weight)),
    ("how_many(dice, 1)", |row| {
        Value::Whole(row.dice.iter().filter(|&&die| die == 1).count() as i64)
    }),
    ("different(dice)", |row| Value::Whole(BTreeSet::from_iter(&row.dice).len() as i64)),
    ("sum_of(dice)", |row| Value::Whole(row.dice.iter().sum())),
    ("sorted(dice)", |row| {
        let mut dice = row.dice.clone();
        dice.sort();
        spelled(&dice)
    }),
    ("bin(x, 2.5)", |row| decimal(row.x.map(|x| (x / 2.5).floor() * 2.5))),
    ("floor(x / 4)", |row| decimal(row.x.map(|x| (x / 4.0).floor()))),
    ("ceil(sqrt(x))", |row| decimal(row.x.map(|x| x.sqrt().ceil()))),
    ("pow(weight, 2)", |row| Value::Whole(row.weight.pow(2))),
];

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let values = Vec::from_iter(values);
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
    let pairs = Vec::from_iter(rows.iter().filter_map(|row| Some((row.a as f64, row.x?))));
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
        let mut rows = Vec::from_iter((0..random.size(1..=60)).map(|_| Row {
            a: random.int(-1..=11),
            x: (!random.one_in(6)).then(|| random.int(-12..=80) as f64 / 8.0),
            weight: random.int(0..=3),
            dice: (0..random.size(1..=3)).map(|_| random.pick(&[1, 2, 11, -1])).collect(),
        }));
        // Rows in order take the path without a sort.
        if random.one_in(2) {
            rows.sort_by_key(|row| (row.a, row.weight));
        }
        let cells = |row: &Row| {
            vec![Value::Whole(row.a), decimal(row.x), Value::Whole(row.weight), spelled(&row.dice)]
        };
        let dialect = random.pick(&[Dialect::Comma, Dialect::Semicolon]);
        let (table, _, _folder) =
            stored(&["a", "x", "weight", "dice"], &Vec::from_iter(rows.iter().map(cells)), dialect);

        let (filter, aggregate, first) =
            (random.pick(&FILTERS), random.pick(&AGGREGATES), random.size(0..=9));
        let keys =
            Vec::from_iter((0..random.size(1..=3)).map(|place| KEYS[(first + place) % KEYS.len()]));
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
            |keys: &[Of<Value>], row: &Row| Vec::from_iter(keys.iter().map(|key| key.1(row)));
        rows.retain(filter.1);
        let mut groups: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
        rows.iter().for_each(|row| groups.entry(values(by, row)).or_default().push(row));
        let columns = BTreeSet::from_iter(rows.iter().map(|row| values(across, row)));
        let found = rows_of(&ask(&table, &question).unwrap());
        assert_eq!(found.len(), groups.len(), "{round}: {question:?}");
        for (found, (key, group)) in found.iter().zip(groups) {
            assert_eq!((&found[..by.len()], found.len()), (&key[..], by.len() + columns.len()));
            for (found, column) in found[by.len()..].iter().zip(&columns) {
                let rows = Vec::from_iter(
                    group.iter().copied().filter(|row| values(across, row) == *column),
                );
                let wanted =
                    aggregate.1(&rows, &Vec::from_iter(rows.iter().filter_map(|row| row.x)));
                let is_right = match (found.number(), wanted) {
                    (Some(found), Some(wanted)) => (found - wanted).abs() < 1e-9,
                    (found, wanted) => found == wanted,
                };
                assert!(is_right, "{round}: {found:?} for {wanted:?} in {question:?}");
            }
        }
    }
}

fn answer_to(table: &Table, sql: &str) -> Vec<Vec<Value>> {
    rows_of(&ask(table, &Question { sql: Some(sql.into()), ..Question::default() }).unwrap())
}

#[test]
fn a_moving_window_gives_what_its_rows_alone_do() {
    let mut random = Random::new(8);
    let row = |n| {
        let x = random.int(-9..=99) as f64 / 10.0 * 10f64.powi(random.pick(&[-3, 0, 0, 14]));
        let x = (!random.one_in(6)).then_some(x);
        vec![Value::Whole(n), decimal(x), Value::Whole(random.int(0..=3))]
    };
    let (table, _, _folder) =
        stored(&["n", "x", "w"], &Vec::from_iter((0..80).map(row)), Dialect::Comma);
    let calls = "sum(x); sum(w); mean(x); mean(x, w); geomean(x); stdev(x); stdev(x, w); margin(x); median(x); \
                 median(x, w); percentile(x, 90, w); correl(x, w); slope(x, w); intercept(w, x); rsq(x, n)";
    for call in calls.split("; ") {
        for before in [0, 1, 5, 99] {
            let moving = format!(
                "select {call} over (order by n rows {before} preceding) from t order by n"
            );
            let alone = format!(
                "select (select {call} from t where n between u.n - {before} and u.n) from t u order by n"
            );
            assert_eq!(answer_to(&table, &moving), answer_to(&table, &alone), "{moving}");
        }
    }
}

#[test]
fn piles_give_the_rows_in_the_order_of_sqlites_own_sort() {
    let mut random = Random::new(6);
    for rows in [1, 9, 300, 70_000] {
        let row = |n: i64| {
            let text = random.pick(&["", "1..4", "1..10", "é", "=1"]);
            let x = (!random.one_in(6)).then(|| random.int(-20..=20) as f64 / 2.0);
            vec![Value::Whole(n), text.into(), decimal(x)]
        };
        let (table, _, _folder) =
            stored(&["n", "s", "x"], &Vec::from_iter((0..rows).map(row)), Dialect::Semicolon);
        for (shown, order) in [("n, s", "s"), ("x, n", "x"), ("*, _rowid_", "x"), ("s, x", "s, x")]
        {
            // SQLite does the sorting itself if any of it is by an expression.
            let [ours, theirs] = ["", "n is null, "].map(|first| {
                answer_to(
                    &table,
                    &format!("select {shown} from t order by {first}{order}, _rowid_"),
                )
            });
            assert!(ours == theirs, "{rows} rows by {order}");
        }
    }
}

#[test]
fn sorting_keeps_the_order_of_ties_and_puts_empty_cells_last() {
    let rows = [Some(2.0), None, Some(10.0), Some(2.0)];
    let rows = Vec::from_iter((0..).zip(rows).map(|(n, x)| vec![Value::Whole(n), decimal(x)]));
    let (table, _, _folder) = stored(&["n", "x"], &rows, Dialect::Comma);
    for (sort, order) in [("x", [0, 3, 2, 1]), ("x desc", [2, 0, 3, 1])] {
        let question =
            Question { from: vec!["t".into()], sort: vec![sort.into()], ..Question::default() };
        assert_eq!(rows_of(&ask(&table, &question).unwrap()), order.map(|n| rows[n].clone()));
    }
}

#[test]
fn the_quick_reader_reads_what_the_tolerant_one_does() {
    let mut random = Random::new(5);
    for _ in 0..60 {
        let row = |random: &mut Random| {
            let inside = random.text(&["\"", ",", ";", "\n", "é", "'", " ", "x"], 6);
            let text = format!("{}{inside}z", random.pick(&["=", "-", "a", "\"", "00"]));
            let x = (!random.one_in(4)).then(|| random.int(-999..=999) as f64 / 16.0);
            vec![Value::Whole(random.int(-9..=1 << 62)), Value::Text(text), decimal(x)]
        };
        // Some are longer than the quick reader's buffer.
        let rows = Vec::from_iter((0..random.pick(&[1, 20, 20, 5_000])).map(|_| row(&mut random)));
        let dialect = random.pick(&[Dialect::Comma, Dialect::Semicolon]);
        let (intact, _, _folder) = stored(&["n", "text", "x"], &rows, dialect);
        let (edited, path, _folder) = stored(&["n", "text", "x"], &rows, dialect);
        std::fs::write(&path, [std::fs::read(&path).unwrap(), b"\n".to_vec()].concat()).unwrap();
        assert!(rows_of(&intact) == rows && rows_of(&edited) == rows);
    }
}

#[test]
fn no_jumble_of_sql_causes_a_panic() {
    const PIECES: [&str; 36] = [
        "select ",
        " from t",
        " group by ",
        " order by ",
        " having ",
        " over ",
        " filter ",
        " as ",
        " where ",
        "(",
        ")",
        "()",
        ",",
        "a",
        " a ",
        "1",
        "*",
        "/",
        "mean(a)",
        "count",
        "min",
        " limit ",
        "'é'",
        "\"a\"",
        "\"",
        ".",
        "--",
        " distinct ",
        " union ",
        ";",
        "=",
        " in ",
        " desc",
        "é",
        "``",
        " by ",
    ];
    let (table, _, _folder) =
        stored(&["a"], &[vec![Value::Whole(1)], vec![Value::Whole(2)]], Dialect::Comma);
    let mut random = Random::new(3);
    let mut answered = 0;
    for _ in 0..6_000 {
        let mut text = |most| Written::from(&*random.text(&PIECES, most));
        let mut question = Question { from: vec!["t".into()], ..Question::default() };
        let (short, long) = (text(4), text(9));
        match random.size(0..=5) {
            0 => question.filter = Some(short),
            1 => question.by = vec![short],
            2 => (question.by, question.show) = (vec!["a".into()], vec![short]),
            3 => question.sort = vec![short],
            4 => question.across = Some(short),
            _ => question.sql = Some(format!("select {}", long.text).as_str().into()),
        }
        answered += u32::from(ask(&table, &question).is_ok());
    }
    assert!((100..3_000).contains(&answered), "{answered}");
}
