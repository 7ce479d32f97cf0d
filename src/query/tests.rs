//! Random questions against plain loops, and the quick reader against the tolerant one.

use std::collections::{BTreeMap, BTreeSet};

use super::spool::TableWriter;
use super::value::Value;
use super::*;
use crate::console::Verbosity;
use crate::results::{Dialect, Drafts, Manifest, Output};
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
    let output = Output { csv: dialect, ..Output::default() };
    let (table, _, mut ready) = table.draft_csv(&drafts, FOLDER, &output).unwrap();
    (table, ready.remove(0).draft, folder)
}

fn rows_of(table: &Table) -> Vec<Vec<Value>> {
    let mut scan = table.scan();
    std::iter::from_fn(|| scan.advance().unwrap().then(|| scan.values())).collect()
}

fn ask(table: &Table, question: &Question) -> crate::error::Result<Table> {
    let (manifest, here) = (Manifest::default(), std::path::Path::new(""));
    let catalog = Catalog::new(here, &manifest, here).expecting(["t"].into_iter());
    catalog.set(0, Ok(table.clone()));
    let options = QueryOptions {
        catalog: &catalog,
        effort: QueryMode::Answer,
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

/// An expression over one row of `t`.
fn random_value(random: &mut Random, depth: u32) -> String {
    if depth == 0 {
        return random.pick(&["a", "x", "w", "t.a", "x", "2"]).into();
    }
    let forms = [
        "@ / @",
        "@ % 3",
        "@ - @",
        "(@ > @)",
        "-@",
        "bin(@, 2)",
        "coalesce(@, @)",
        "@",
        "@",
        "case when @ in (1, @) then @ end",
        "(select count(*) from t u where u.w < @)",
    ];
    let pieces = random.pick(&forms).split('@').enumerate();
    let operand = |index, random: &mut Random| match index {
        0 => String::new(),
        _ => format!(" {}", random_value(random, depth - 1)),
    };
    pieces.map(|(index, piece)| operand(index, random) + piece).collect()
}

fn random_aggregate(random: &mut Random) -> String {
    let calls = [
        "count(*)",
        "count(@)",
        "count(distinct @)",
        "sum(@)",
        "sum(distinct @)",
        "mean(@, w)",
        "min(@)",
        "max(@)",
        "max(s)",
        "min(s || a)",
        "median(@)",
        "stdev(@)",
        "slope(@, a)",
    ];
    let call = random.pick(&calls).replace('@', &random_value(random, 1));
    if random.one_in(5) {
        format!("{call} filter (where {})", random_value(random, 1))
    } else {
        call
    }
}

#[test]
fn hashed_groups_are_those_of_sqlites_own_sort() {
    let mut random = Random::new(6);
    let row = |random: &mut Random| {
        let x = [None, Some(f64::INFINITY), Some(random.int(-6..=6) as f64 / 2.0), Some(1.0)];
        let text = random.pick(&["", "1..4", "1..10", "é", "=1"]);
        let [a, w] = [5, 2].map(|most| Value::Whole(random.int(0..=most)));
        vec![a, w, random.pick(&x).into(), text.into()]
    };
    let rows: Vec<_> = (0..90).map(|_| row(&mut random)).collect();
    let (table, _, _folder) = stored(&["a", "w", "x", "s"], &rows, Dialect::Semicolon);
    let (manifest, here) = (Manifest::default(), std::path::Path::new(""));
    let catalog = Catalog::new(here, &manifest, here);
    let mut hashed_answers = 0;
    for _ in 0..600 {
        let first = format!("w + {}", random_value(&mut random, 1));
        let (first, second) =
            (random.pick(&[&*first, "a", "x"]), random.pick(&["s", "upper(s)", "w"]));
        let [shown, tested] = [(); 2].map(|()| random_aggregate(&mut random));
        let last = random.pick(&[
            "1",
            "w",
            "sum(count(*)) over ()",
            "(select max(u.x) from t u where u.a = t.a)",
        ]);
        let having = random.pick(&["", "having @ > 1", "having n > k"]).replace('@', &tested);
        let order = random.pick(&[
            "",
            "order by n desc",
            "order by 3, 2 desc",
            "order by count(*) limit 4",
        ]);
        let grouped = format!(
            "select {first} as k, {second} as j, {shown} as n, {last} from t where k is not 3 group by 1, {second} {having} {order}"
        );
        let statement = match random.size(0..=4) {
            0 => format!(
                "with g as ({grouped}) select p.n, q.n from g p join g q using (k) order by 1, 2"
            ),
            1 => format!("select j, sum(k) from ({grouped}) group by j"),
            _ => grouped,
        };
        let tokens = SqlSource::from(&*statement).tokens().unwrap();
        let [hashed, sorted] = [true, false].map(|hashes_groups| {
            let tactics = sql::Tactics { hashes_groups, copied: Vec::new() };
            let options = QueryOptions::quiet(&catalog, QueryMode::Answer);
            let answer = engine::run_with(tokens.clone(), Some(("t", &table)), options, tactics);
            answer.map(|it| rows_of(&it)).map_err(|error| error.to_string())
        });
        assert_eq!(hashed, sorted, "{statement}");
        let mut parsed = sql::Statement::parse(tokens).unwrap();
        parsed.resolve(&mut |_, _| Some(table.columns.clone()));
        let tactics = sql::Tactics { hashes_groups: true, copied: Vec::new() };
        let is_hashed = !sql::rewrite(&parsed, &tactics).unwrap().group_plans.is_empty();
        hashed_answers += u32::from(is_hashed && hashed.is_ok());
    }
    assert!(hashed_answers > 250, "{hashed_answers}");
}

/// A keyword that may also be a name must not be taken for the name.
#[test]
fn columns_may_be_named_like_keywords() {
    let names = ["rows", "first", "desc", "end", "like", "left", "by", "limit", "offset", "3_mean"];
    let rows = [vec![Value::Whole(7); names.len()]];
    let (table, _, _folder) = stored(&names, &rows, Dialect::Comma);
    for name in names {
        for statement in [
            "select @ / 2 from t order by 1 desc nulls first, @ / 2 limit 1 offset 0",
            "select case when @ like @ then @ / 2 end from t left join (select 1) on @ group by @",
            "select max(@ / 2) over (partition by @ order by @ rows 1 preceding) from t",
        ] {
            let statement = statement.replace('@', name);
            assert_eq!(answer_to(&table, &statement), [[Value::Decimal(3.5)]], "{statement}");
        }
    }
}

#[test]
fn infinity_is_carried_through_every_function() {
    let rows = [1.0, 2.0, 3.0, f64::INFINITY].map(|x| vec![Value::Decimal(x)]);
    let (table, _, _folder) = stored(&["x"], &rows, Dialect::Semicolon);
    let answers = [
        ("sum(x), mean(x), geomean(x), max(x), min(-x), sum(-x)", "inf inf inf inf -inf -inf"),
        (
            "median(x), percentile(x, 60), percentile(x, 70), median(x, if(x > 2, 2, 1))",
            "2.5 2.8 inf 3",
        ),
        (
            "stdev(x), margin(x), correl(x, x), slope(x, 1 / x), intercept(1 / x, x), rsq(x, 1 / x)",
            "     ",
        ),
        ("mean(x, x < 9), stdev(x, x < 9), mean(1, x), sum(if(x = 1, -inf, x))", "2 1  "),
        (
            "max(x) - max(x), 0 * max(x), max(x) / max(x), 1 / max(x), max(x) % 2, mod(max(x), 2)",
            "   0  ",
        ),
        (
            "max(round(x, 1)), max(floor(x)), max(bin(x, 0.5)), max(ln(x)), max(sqrt(x)), max(pow(x, 2))",
            "inf inf inf inf inf inf",
        ),
        ("sum(x < inf), sum(x = 1e999), count(x)", "3 1 4"),
    ];
    for (shown, wanted) in answers {
        for ending in ["", "group by x > 0"] {
            let row = answer_to(&table, &format!("select {shown} from t {ending}")).remove(0);
            assert_eq!(
                Vec::from_iter(row.iter().map(Value::to_string)).join(" "),
                wanted,
                "{shown}"
            );
        }
    }
    let moving = answer_to(&table, "select mean(x) over (order by x desc rows 1 preceding) from t");
    assert_eq!(moving.concat(), [f64::INFINITY, f64::INFINITY, 2.5, 1.5].map(Value::Decimal));
    // An overflow is no search that gave up.
    assert_eq!(answer_to(&table, "select exp(1000)"), [[Value::Empty]]);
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
        let mut text = |most| SqlSource::from(&*random.text(&PIECES, most));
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
