//! SQL functions in moving windows and on infinity.

use super::{answer_to, decimal, write_csv};
use crate::query::Value;
use crate::results::Dialect;
use crate::testing::Random;

#[test]
fn a_moving_window_gives_what_its_rows_alone_do() {
    let mut random = Random::new(8);
    let row = |n| {
        let x = random.int(-9..=99) as f64 / 10.0 * 10f64.powi(random.pick(&[-3, 0, 0, 14]));
        let x = (!random.one_in(6)).then_some(x);
        vec![Value::Integer(n), decimal(x), Value::Integer(random.int(0..=3))]
    };
    let (table, _, _folder) =
        write_csv(&["n", "x", "w"], &(0..80).map(row).collect::<Vec<_>>(), Dialect::Comma);
    let calls = "sum(x); sum(w); mean(x); mean(x, w); geomean(x); stdev(x); stdev(x, w); margin(x); median(x); \
                 median(x, w); percentile(x, 90, w); correl(x, w); slope(x, w); intercept(w, x); rsq(x, n)";
    for call in calls.split("; ") {
        let mut has_number = false;
        for before in [0, 1, 5, 99] {
            let moving = format!(
                "select {call} over (order by n rows {before} preceding) from t order by n"
            );
            let alone = format!(
                "select (select {call} from t where n between u.n - {before} and u.n) from t u order by n"
            );
            let answer = answer_to(&table, &moving);
            assert_eq!(answer, answer_to(&table, &alone), "{moving}");
            has_number |= answer.iter().any(|row| row[0].number().is_some());
        }
        // These values may be too skewed to have a margin.
        assert!(has_number || call == "margin(x)", "{call}");
    }
}

#[test]
fn infinity_is_carried_through_every_function() {
    let rows = [1.0, 2.0, 3.0, f64::INFINITY].map(|x| vec![Value::Decimal(x)]);
    let (table, _, _folder) = write_csv(&["x"], &rows, Dialect::Semicolon);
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
    for (shown, expected) in answers {
        for ending in ["", "group by x > 0"] {
            let row = answer_to(&table, &format!("select {shown} from t {ending}")).remove(0);
            assert_eq!(
                row.iter().map(Value::to_string).collect::<Vec<_>>().join(" "),
                expected,
                "{shown}"
            );
        }
    }
    let moving = answer_to(&table, "select mean(x) over (order by x desc rows 1 preceding) from t");
    assert_eq!(moving.concat(), [f64::INFINITY, f64::INFINITY, 2.5, 1.5].map(Value::Decimal));
    // An overflow is empty, so that it is not mistaken for a stored infinity.
    assert_eq!(answer_to(&table, "select exp(1000)"), [[Value::Empty]]);
}
