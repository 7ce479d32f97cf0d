//! `vary` and `like`.

use crate::lab::{Lab, TABLES_ONLY};

fn column(lab: &Lab, table: &str, name: &str) -> String {
    lab.table(table).iter().map(|row| row[name].clone()).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_member_has_the_tables_of_the_same_experiment_written_out() {
    let lab = Lab::after(
        "[dice.sides]\ncount = '2..3'\nvary = { faces = ['1..4', '1..6'], division = ['truncate', 'exact'] }\n\
         [dice.plain]\ncount = '2..3'\nfaces = '1..6'\ndivision = 'exact'",
    );
    for table in ["sets.csv", "summary.csv"] {
        assert_eq!(
            lab.read(&format!("results/c/sides/faces=1..6,division=exact/{table}")),
            lab.read(&format!("results/c/plain/{table}"))
        );
    }
    let comparison = lab.read("results/c/sides/comparison.csv");
    let summary = lab.read("results/c/plain/summary.csv");
    let [comparison, summary] =
        [&comparison, &summary].map(|text| text.lines().collect::<Vec<_>>());
    assert_eq!(comparison[0], format!("faces,division,{}", summary[0]));
    assert_eq!(comparison[8], format!("1..6,exact,{}", summary[2]));
    assert_eq!(
        column(&lab, "sides/comparison", "division"),
        ["truncate truncate exact exact"; 2].join(" ")
    );
    assert!(!lab.path("results/c/dice_comparison.csv").exists());
}

#[test]
fn a_family_has_one_section_and_one_chart() {
    let lab = Lab::new();
    lab.write("c.toml", "[output]\ncharts = ['svg']\n[jewels.limit]\nboard = '2x2'\nstrategies = ['dls']\nvary = { depth_limit = ['1..3', 8] }");
    lab.run("run c.toml").exits(0).prints("depth_limit =");
    assert_eq!(column(&lab, "limit/comparison", "depth_limit"), "1 2 3 8");
    let page = lab.read("results/c/report.html");
    assert_eq!(
        [page.matches("<section").count(), page.matches("<figure class=\"chart\"").count()],
        [1, 1]
    );
    assert!(page.contains("limit/depth_limit=8/starts.csv"));
    assert!(!lab.path("results/c/limit/depth_limit=8/expanded.svg").exists());
    let chart = lab.read("results/c/limit/comparison.svg");
    std::fs::remove_file(lab.path("results/c/limit/comparison.svg")).unwrap();
    lab.run("plot results/c").exits(0);
    assert_eq!(lab.read("results/c/limit/comparison.svg"), chart);
}

#[test]
fn another_value_reruns_nothing_else() {
    let config = |name: &str, values: &str| {
        format!(
            "{TABLES_ONLY}[dice.{name}]\ncount = 2\nvary = {{ operators = [{values}] }}\n[dice.other]\ncount = 1"
        )
    };
    let lab = Lab::new();
    lab.write("c.toml", config("ops", "'+ -', '+ *'"));
    lab.run("run c.toml --only ops").exits(0);
    assert!(!lab.path("results/c/other").exists());
    lab.write("c.toml", config("ops", "'+ /', '+ -', '+ *'"));
    lab.run("run c.toml").exits(0).says("ops: skipping 2 of its 3 combinations");
    assert_eq!(column(&lab, "ops/comparison", "operators"), "'+ / '+ - '+ *");
    lab.write("c.toml", config("Ops", "'+ *', '+ /'"));
    lab.run("run c.toml").exits(0).says("Ops: unchanged").says("1 combination is no longer");
    assert_eq!(column(&lab, "Ops/comparison", "operators"), "'+ * '+ /");
    assert_eq!(std::fs::read_dir(lab.path("results/c/Ops")).unwrap().count(), 4);
}

#[test]
fn a_dry_run_and_shards_take_a_family_whole() {
    let lab = Lab::after(
        "[problems.x]\nrules = 24\nsample = 9\nvary = { seed = '1..3', solvable = [true, false] }",
    );
    lab.run("run c.toml --dry-run").exits(0).prints("x: 54 problems in 6 combinations");
    for shard in ["1/2", "2/2"] {
        lab.run(&format!("run c.toml --out sharded --shard {shard}")).exits(0);
    }
    lab.run("merge c.toml --out sharded").exits(0);
    assert_eq!(lab.read("sharded/x/comparison.csv"), lab.read("results/c/x/comparison.csv"));
    assert_eq!(column(&lab, "x/comparison", "solvable"), "9 0 9 0 9 0");
    assert_eq!(column(&lab, "x/comparison", "input_solvable"), ["true false"; 3].join(" "));
}

#[test]
fn like_takes_an_earlier_experiments_keys_and_its_own_override_them() {
    let lab = Lab::after(
        "[dice.a]\ncount = 2\ntargets = '1..9'\nvary = { faces = ['1..2', '1..3'], order = ['any'] }\n\
         [dice.b]\nlike = 'a'\ncount = 3\norder = 'fixed'\n\
         [dice.c]\nlike = 'b'\nfaces = '1..4'\n\
         [problems.d]\nlike = 'c'\nvary = { count = '1..2' }",
    );
    assert_eq!(column(&lab, "b/comparison", "sets"), "8 27");
    assert!(lab.read("results/c/b/comparison.csv").starts_with("faces,dice_count,"));
    assert_eq!(column(&lab, "c/summary", "sets"), "64");
    assert_eq!(column(&lab, "d/comparison", "problems"), "36 144");
}

#[test]
fn an_experiment_may_become_a_family_and_go_back() {
    let lab = Lab::after("[dice.x]\ncount = 2");
    let summary = lab.read("results/c/x/summary.csv");
    lab.write("c.toml", format!("{TABLES_ONLY}[dice.x]\nvary = {{ count = '1..2' }}"));
    lab.run("run c.toml").exits(0).says("from before it varied");
    assert_eq!(column(&lab, "x/comparison", "sets"), "6 36");
    lab.write("c.toml", format!("{TABLES_ONLY}[dice.x]\ncount = 2"));
    lab.run("run c.toml").exits(0);
    assert_eq!(lab.read("results/c/x/summary.csv"), summary);
    assert!(
        !lab.path("results/c/x/comparison.csv").exists()
            && lab.path("results/c/x/count=1/sets.csv").exists()
    );
}

#[test]
fn what_cannot_run_is_named_before_any_work() {
    let lab = Lab::new();
    lab.write("class.csv", "name\nAda\nBo\n");
    for (keys, message) in [
        ("vary = { board = ['2x2',\n'2y2'] }", "c.toml:4:1: board"),
        ("strategies = ['bfs']\nvary = { board = ['2x2', '40x40'] }", "in `x`, with board = 40x40"),
        ("sample = 100\nvary = { board = ['3x3', '2x2'] }", "with board = 2x2"),
        ("vary = { bord = ['2x2'] }", "did you mean `board`?"),
        ("vary = { board = '2x2' }", "square brackets"),
        ("vary = { board = [] }", "the list is empty"),
        ("vary = 'board'", "vary = {"),
        ("vary = { depth_limit = ['1..3', 2] }", "2 is listed twice"),
        ("vary = { depth_limit = '1..40', max_nodes = '1..26' }", "1,040 combinations"),
        ("vary = { max_nodes = '1..9999999999' }", "too many: the limit is 1,000"),
        ("vary = { tables = [[], ['starts']] }", "changes no measurement"),
        ("board = '2x2'\nvary = { board = ['2x3'] }", "also set at c.toml:3:1"),
        ("from = 'class.csv'\nvary = { seed = [1, 2] }", "nothing can vary with a roster"),
        ("like = 'x'", "no experiment above"),
        ("[dice.y]\ncount = 1\n[jewels.z]\nlike = 'y'", "the key `count`"),
    ] {
        lab.write("c.toml", format!("[dice.first]\n[jewels.x]\n{keys}"));
        lab.run("run c.toml").exits(2).says(message);
        assert!(!lab.path("results/c/first").exists(), "{keys}");
    }
}
