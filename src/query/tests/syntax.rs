//! Keywords as names, sort keys, and malformed SQL.

use super::{answer_to, ask, decimal, write_csv};
use crate::query::{Question, SqlSource, Value};
use crate::results::Dialect;
use crate::testing::Random;

/// A keyword that may also be a name must not be taken for the name.
#[test]
fn columns_may_be_named_like_keywords() {
    let names = ["rows", "first", "desc", "end", "like", "left", "by", "limit", "offset", "3_mean"];
    let rows = [vec![Value::Integer(7); names.len()]];
    let (table, _, _folder) = write_csv(&names, &rows, Dialect::Comma);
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
fn sorting_keeps_the_order_of_ties_and_puts_empty_cells_last() {
    let rows = [Some(2.0), None, Some(10.0), Some(2.0)];
    let rows: Vec<_> = (0..).zip(rows).map(|(n, x)| vec![Value::Integer(n), decimal(x)]).collect();
    let (table, _, _folder) = write_csv(&["n", "x"], &rows, Dialect::Comma);
    for (sort, order) in [("x", [0, 3, 2, 1]), ("x desc", [2, 0, 3, 1])] {
        let question =
            Question { from: vec!["t".into()], sort: vec![sort.into()], ..Question::default() };
        assert_eq!(
            ask(&table, &question).unwrap().all_rows().unwrap(),
            order.map(|n| rows[n].clone())
        );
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
        write_csv(&["a"], &[vec![Value::Integer(1)], vec![Value::Integer(2)]], Dialect::Comma);
    let mut random = Random::new(3);
    let mut answered = 0;
    for _ in 0..6_000 {
        let mut text = |max| SqlSource::from(&*random.text(&PIECES, max));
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
