//! SQL through `query`: SQLite's surprises are kept from users, and it can do no harm.

use crate::lab::*;
use crate::limits::caps;

const SWEEPS: &str =
    "[dice.d]\ncount = '1..5'\n[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'ids']\n";

#[test]
fn sql_means_what_a_spreadsheets_user_expects() {
    let lab = Lab::after(SWEEPS);
    let answers = [
        (
            "select target from 'd/targets' where dice_count = 1 order by 1 limit 2 offset 8",
            "9\n10",
        ),
        (
            "select 7 / 2, 1 + 6 / 4 * 2, 8 / 2 / 8, '7/2', 1 / 0 -- 1/2",
            "3.5000,4.0000,0.5000,7/2,",
        ),
        ("select mod(7.5, 2), mod(-7, 3), mod(7, -3), mod(1, 0), 7 % 3", "1.5000,2,-2,,1"),
        (
            "select 7.5 % 2, -7 % 3, 2 * 5.5 % 4 * 2, 1 + 9 % 5 % 3, abs(-7) % (1 + 1.5), 1 % 0",
            "1.5000,-1,6.0000,2,2.0000,",
        ),
        (
            "select case 1 when 1 then 5.5 end % 2, sum(0.5) over () % 2, '7' || '5' % 2",
            "1.5000,0.5000,1",
        ),
        (
            "select product_of('[2 3 -4]'), exp(0), margin(target) > 0, correl(1, target) from 'd/targets'",
            "-24,1.0000,1,",
        ),
        ("select sum(die_1 > 3) / count(*) from 'd/sets'", "0.5000"),
        ("select count(die_2), sum(die_2 is null) from 'd/sets' where dice_count < 3", "36,6"),
        (
            "select median(target), ln(1), sqrt(16), sqrt(-1) from 'd/targets'",
            "72.5000,0.0000,4.0000,",
        ),
        (
            "select limit, limit + 1 as order from 'j/summary' where limit = 0 order by limit limit 1",
            "0,1",
        ),
        ("select dice_count, count(die_1) > 0, weight from 'd/sets' group by 1 limit 1", "1,1,1"),
        (
            "select how_many('[1 11 1]', 1), different('DRD'), sorted('[10 -1 2]'), sum_of('[1 2]')",
            "2,2,[-1 2 10],3",
        ),
        (
            "select bin(-1, 5), bin(0.3, 0.1), round(2.675, 2), pow(2, 62), floor(-0.5), log2(8)",
            "-5,0.3000,2.6800,4611686018427387904,-1,3.0000",
        ),
        // Reading the inner table once for each row would pass the limit of steps.
        ("select count(*) from 'd/sets' a join 'd/sets' b on a.dice = b.dice", "9330"),
    ];
    for (sql, rows) in answers {
        let ran = lab.query(sql, "--csv").exits(0);
        assert_eq!(
            (ran.out.split_once('\n').unwrap().1.trim_end(), &*ran.err),
            (rows, ""),
            "{sql}"
        );
    }
    let errors = [
        ("select \"expnded\" from 'j/starts'", "did you mean `expanded`?"),
        ("select strategy, expanded from 'j/starts' group by 1", "such as mean(expanded)"),
        ("select start, max(expanded) from 'j/starts'", "`start` differs between the rows"),
        (
            "select 1 from (select sum(expanded) + length from 'j/starts' group by strategy)",
            "`length` differs",
        ),
        ("select mean(strategy) from 'j/starts'", "needs a number, but was given the text 'bfs'"),
        ("select 'weight' * 2 from 'd/sets'", "in double quotes"),
        ("select dice from 'd/sets' order by 'difficulty_pct' limit 3", "in double quotes"),
        ("select dice from 'd/sets' where dice_count = 2 or 3", "x in (2, 3)"),
        ("select count(*) from 'd/sets' where dice > 3", "write dice_count"),
        ("select count(*) from 'd/sets' where dice = '1 2'", "'[1 2 3]'"),
        ("select count(*) from 'd/sets' where die_3 = ''", "die_3 is null"),
        ("select count(*) from 'j/starts' where strategy in ('ids', 'BFS')", "`bfs`"),
        ("select count(*) from 'j/starts' where start = 'DR/RE'", "without slashes"),
        ("select count(*) from 'j/starts' where 'BFS' = strategy", "`bfs`"),
        ("select count(*) from 'j/starts' s where (s.strategy) is not ('BFS')", "`bfs`"),
        ("select case strategy when 'ids' then 1 when 'BFS' then 2 end from 'j/starts'", "`bfs`"),
        ("select dice from 'd/sets' where dice_count = 2 or -3", "x in (2, 3)"),
        ("select dice from 'd/sets' where (1 + 2) or dice_count = 2", "x in (2, 3)"),
        ("select count(*) from 'd/sets' where dice = '[1,2,3]'", "'[1 2 3]'"),
        ("select count(*) from 'd/sets' where null <> die_3", "`is null`"),
        ("select median(weight, 0.5) from 'd/sets'", "give whole numbers"),
        ("select dice + 1 from 'd/sets'", "has the text '[1]'"),
        ("select count(*) from 'd/sets' where 'difficulty_pct' > 90", "not the column"),
        ("select sum(expanded < 'stored'), max('stored') from 'j/starts'", "not the column"),
        ("select count(*) from 'd/sets' where die_3 = null", "`is null`"),
        ("select * from j/starts", "in double quotes"),
        ("select percentile(expanded, 0.9) from 'j/starts'", "percentile(x, 90)"),
    ];
    for (sql, message) in errors {
        lab.query(sql, "").exits(2).says(message);
    }
    lab.query("select count(die_1 > 3) from 'd/sets'", "").exits(0).says("write sum(die_1 > 3)");
    lab.query("select mean(ln(expanded)) from 'j/starts'", "").exits(0).says("no logarithm");
    lab.query("select geomean(expanded) from 'j/starts'", "").exits(0).says("0 or less");
    lab.query("select weight % 2, 7 / 2 % 2 from 'd/sets'", "--csv")
        .exits(0)
        .prints("weight % 2,7 / 2 % 2\n");
}

/// Of more than 100,000 rows, so that it is streamed past the other.
#[test]
fn a_long_table_is_joined_from_either_side() {
    let lab = Lab::after("[dice.long]\ncount = 7\nfaces = '1..6'\n[dice.short]\ncount = 1");
    for (tables, rows) in [
        ("'long/sets' a join 'short/sets' b on a.die_2 = b.die_1", "[1],46656"),
        ("'short/sets' b join 'long/sets' a on a.die_2 = b.die_1", "[1],46656"),
        ("'short/sets' b left join 'long/sets' a on a.die_2 = b.die_1 + 6", "[1],0"),
    ] {
        let sql = format!("select b.dice, count(a.dice) from {tables} group by 1 limit 1");
        assert_eq!(lab.query(&sql, "--csv").exits(0).out.lines().nth(1), Some(rows), "{sql}");
    }
}

#[test]
fn deep_nesting_is_an_error_and_no_crash() {
    let lab = Lab::after(SWEEPS);
    let chain = |terms: usize| format!("select {}", vec!["1"; terms].join("+"));
    lab.query(&chain(300), "--csv").exits(0).prints("\n300\n");
    lab.query(&chain(4_000), "").exits(2).says("steps deep");
    lab.query(&format!("select {}1", "not ".repeat(4_000)), "").exits(2).says("steps deep");
    let brackets = format!("select {}1{}", "(".repeat(4_000), ")".repeat(4_000));
    lab.query(&brackets, "").exits(2).says("too many brackets");
    let guarded =
        |inner: String, _| format!("(select {inner} + die_2 from 'd/sets' group by die_1)");
    let nested = format!("select {}", (0..40).fold("1".into(), guarded));
    lab.query(&nested, "").exits(2).says("nested too deeply");
}

#[test]
fn a_count_past_63_bits_becomes_a_decimal_with_a_warning() {
    let lab = Lab::after(
        "[dice.d]\ncount = 2\n[jewels.j]\njewels = 'ABCDEF'\nstrategies = ['bfs-tree']\nsample = 50",
    );
    lab.query("select sum(pow(2, 62)) from 'd/sets'", "--csv")
        .exits(0)
        .prints("\n166020696663386000000.0000")
        .says("63 bits");
    lab.query("select max(expanded) > 1e19 from 'j/starts'", "--csv")
        .exits(0)
        .prints("\n1\n")
        .says("63 bits");
}

#[test]
fn query_prints_aligned_text_or_json() {
    let lab = Lab::after(SWEEPS);
    let sql = "select dice, die_2, difficulty_pct as pct from 'd/sets' limit 1";
    assert_eq!(lab.query(sql, "").out, "  dice  die_2      pct\n  [1]          99.3056\n");
    assert_eq!(lab.query(sql, "--json").out, "{\"dice\":\"[1]\",\"die_2\":null,\"pct\":99.3056}\n");
    lab.query("select * from 'd/sets'", "").exits(0).says("the first 1,000 of 9,330 rows");
    assert!(!lab.query("select char(27) as \"\u{1B}\"", "").exits(0).out.contains('\u{1B}'));
}

#[test]
fn a_colleagues_sql_can_only_read_and_always_ends() {
    let good = format!("{SWEEPS}[table.good]\nfrom = 'd/summary'\n");
    let lab = Lab::after(&good);
    let kept =
        || files(&lab.path("")).into_iter().filter(|(name, _)| !name.ends_with(".toml")).collect();
    let before: Files = kept();
    let endless = "with recursive n(x) as (select 1 union all select x + 1 from n)";
    let refused = [
        ("attach 'new.db' as new", "can only read"),
        ("vacuum into 'new.db'", "can only read"),
        ("pragma temp_store_directory = '.'", "can only read"),
        ("select * from pragma_database_list", "can only read"),
        ("select 1; select 2", "a second statement"),
        ("with x as (select 1) delete from \"d/sets\"", "can only read"),
        ("select load_extension('x')", "no function `load_extension`"),
        ("select random()", "no function `random`"),
        ("select * from 'c.toml'", "there is no table"),
        (&format!("{endless} select count(*) from n"), "passed its limit of"),
        (&format!("{endless} select x from n"), "passed its limit of 1,000,000 rows"),
        (&format!("{endless} select printf('%.*c', 9999, 'x') || x from n order by 1"), "400 MB"),
        ("select count(*) from 'd/sets' a, 'd/sets' b, 'd/sets' c", "passed its limit of"),
        (
            "with recursive s(x) as (select 'x' union all select x || x from s) select max(x) from s",
            "200,000 bytes",
        ),
        ("select printf('%.*c', 2000000000, 'x')", "200,000 bytes"),
    ];
    for (sql, message) in refused {
        lab.configure(&format!("{good}[table.bad]\nsql = \"\"\"{sql} \"\"\""));
        lab.run_limited(&caps(), "run c.toml").exits(2).says("table.bad").says(message);
        assert_same(&kept(), &before);
    }
}

#[cfg(unix)]
#[test]
fn a_long_query_shows_progress_and_stops_on_ctrl_c() {
    use crate::process::Process;
    let lab = Lab::after(SWEEPS);
    let slow = "select count(*) from 'd/sets' a, 'd/sets' b where length(printf('%.*c', 9999, a.dice || b.dice)) = 1";
    let mut query = Process::spawn(lab.command("query results/c").arg(slow));
    let progress = query.first_stderr_line();
    assert!(progress.starts_with("query: read "), "{progress}");
    query.signal(nix::sys::signal::SIGINT);
    Ran::from(query.wait()).exits(130);
}
