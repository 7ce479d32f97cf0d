//! Hash aggregation against SQLite's own `GROUP BY`.

use super::write_csv;
use crate::query::{Catalog, QueryMode, QueryOptions, SqlSource, Value, engine, sql};
use crate::results::{Dialect, Manifest};
use crate::testing::Random;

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
        let [a, w] = [5, 2].map(|max| Value::Integer(random.int(0..=max)));
        vec![a, w, random.pick(&x).into(), text.into()]
    };
    let rows: Vec<_> = (0..90).map(|_| row(&mut random)).collect();
    let (table, _, _folder) = write_csv(&["a", "w", "x", "s"], &rows, Dialect::Semicolon);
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
        let [hashed, sorted] = [true, false].map(|hash_groups| {
            let physical_plan = sql::PhysicalPlan { hash_groups, materialized: Vec::new() };
            let options = QueryOptions::quiet(&catalog, QueryMode::Answer);
            let answer =
                engine::run_with(tokens.clone(), Some(("t", &table)), options, physical_plan);
            answer.map(|table| table.all_rows().unwrap()).map_err(|error| error.to_string())
        });
        assert_eq!(hashed, sorted, "{statement}");
        let mut parsed = sql::Statement::parse(tokens).unwrap();
        parsed.resolve(&mut |_, _| Some(table.columns.clone()));
        let physical_plan = sql::PhysicalPlan { hash_groups: true, materialized: Vec::new() };
        let is_hashed = !sql::rewrite(&parsed, &physical_plan).unwrap().group_plans.is_empty();
        hashed_answers += u32::from(is_hashed && hashed.is_ok());
    }
    assert!(hashed_answers > 250, "{hashed_answers}");
}
