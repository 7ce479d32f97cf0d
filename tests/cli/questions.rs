//! `[table.NAME]`: its answers, its sources, its files, and how it follows the config.

use calamine::{Data, Reader, Xlsx};

use crate::lab::*;

const SMALL: &str = "[dice.d]\ncount = '1..2'\nfaces = '1..3'\ntargets = '1..4'\n";
const COUNTS: &str = "[table.t]\nfrom = 'd/sets'\nby = 'dice_count'\n";

fn answer(lab: &Lab, name: &str) -> String {
    lab.read(&format!("results/c/tables/{name}.csv"))
}

fn has(lab: &Lab, name: &str) -> bool {
    lab.path(&format!("results/c/{name}")).exists()
}

/// The values are from pandas.
#[test]
fn the_shipped_questions_have_the_known_answers() {
    let more = "[table.never]\nfrom = 'classroom/targets'\nwhere = 'sets_solving = 0'\nby = 'dice_count'\n\
                show = 'count(*), min(target)'\n\
                [table.easiest]\nfrom = 'classroom/sets'\nwhere = 'dice_count = 3'\nby = 'difficulty_pct'\nlimit = 1\n\
                [table.cost]\nfrom = 'pendant/starts'\nby = 'strategy'\nshow = ['median(expanded) as a', 'round(mean(expanded)) as b']";
    let lab = Lab::new();
    let shipped = std::fs::read_to_string(project("configs/questions.toml")).unwrap();
    lab.write("c.toml", format!("{shipped}{more}\n{TABLES_ONLY}"));
    lab.run("run c.toml").exits(0);
    assert_eq!(
        column(&lab.table("tables/ones"), "5")
            .iter()
            .map(|mean| { mean.parse().map_or(String::new(), |mean: f64| format!("{mean:.4}")) })
            .collect::<Vec<_>>(),
        ["68.0696", "71.9116", "79.3083", "87.3111", "93.3333", "96.5278", ""]
    );
    assert!(answer(&lab, "most-missed").contains("\n133,80\n137,85\n134,108\n131,112\n127,125\n"));
    assert!(answer(&lab, "never").ends_with("\n2,124,13\n3,83,43\n4,3,133\n"));
    assert_eq!(answer(&lab, "easiest"), "difficulty_pct,count(*)\n90.2778,4\n");
    assert!(
        answer(&lab, "cost").ends_with("\nastar,383,1021\nbfs,2072,3149\nids,92302,37678001\n")
    );
    assert_eq!(answer(&lab, "duel"), "fewer,same,more\n19623,60,0\n");
}

#[test]
fn a_table_reruns_no_sweep_and_follows_its_source() {
    let lab = Lab::after(SMALL);
    lab.configure(&format!(
        "{SMALL}{COUNTS}formats = ['md']\n[table.u]\nfrom = 't'\npooled = 'dice_count'\nshow = 'sum(\"count(*)\") as n'"
    ));
    lab.run("run c.toml").exits(0).says("d: unchanged");
    assert_eq!(answer(&lab, "t"), "dice_count,count(*)\n1,3\n2,9\n");
    lab.write("c.toml", lab.read("c.toml").replace("1..3", "1..4"));
    lab.run("run c.toml --only d").exits(0);
    assert_eq!(answer(&lab, "u"), "n\n20\n");
    lab.configure(&format!("{SMALL}{}", COUNTS.replace(".t]", ".T]")));
    lab.run("run c.toml").exits(0);
    assert_eq!(files(&lab.path("results/c/tables")).keys().collect::<Vec<_>>(), ["T.csv"]);
}

#[test]
fn a_failed_sweep_leaves_no_answer_from_rows_that_were_replaced() {
    let lab =
        Lab::after(&format!("{SMALL}{COUNTS}[dice.e]\ncount = 1\n[table.u]\nfrom = 'e/sets'"));
    let too_hard =
        "[dice.z]\ncount = 8\nrules = 'boxed'\nfaces = '90..99'\ntargets = 99999989\nsample = 1";
    lab.write("c.toml", lab.read("c.toml").replace("1..3", "1..4") + "\n" + too_hard);
    lab.run("run c.toml").exits(2).says("error: z: ").says("work budget");
    assert_eq!(lab.table("d/sets").len(), 20);
    lab.run("query results/c \"select * from t\"").exits(2).says("the last run did not make it");
    lab.run("plot results/c").exits(0);
    assert_eq!(answer(&lab, "t"), "dice_count,count(*)\n1,4\n2,16\n");
}

#[test]
fn only_makes_one_table_and_the_sweeps_that_it_needs() {
    let lab = Lab::with(&format!(
        "{SMALL}[jewels.j]\nboard = '2x2'\n{COUNTS}[table.u]\nfrom = 'j/summary'"
    ));
    lab.run("run c.toml --only t").exits(0);
    assert!(has(&lab, "tables/t.csv") && !has(&lab, "j") && !has(&lab, "tables/u.csv"));
    lab.run("run c.toml --only d").exits(0).says("u: this waits for a run of j");
    lab.run("run c.toml").exits(0);
    assert!(!lab.run("run c.toml --only t --force").exits(0).err.contains("d: "));
    assert!(has(&lab, "tables/u.csv"));
    lab.run("run c.toml --only v").exits(2).says("no experiment, table or figure `v`");
}

#[test]
fn split_tables_families_and_comparisons_are_sources() {
    let lab = Lab::after(&format!(
        "split_rows = 2\n{SMALL}[dice.e]\ncount = 1\n[dice.f]\ncount = 2\nvary = {{ faces = ['1..2', '1..3'] }}\n\
         {COUNTS}[table.family]\nfrom = 'f/sets'\nby = 'faces'\n\
         [table.top]\nfrom = 'dice_comparison'\nby = 'experiment'\npooled = 'dice_count'\nshow = 'sum(sets)'\n\
         [table.list]\nlike = 't'\nfrom = ['d/sets', 'e/sets']\nacross = 'experiment'"
    ));
    assert_eq!(answer(&lab, "t"), "dice_count,count(*)\n1,3\n2,9\n");
    assert_eq!(answer(&lab, "family"), "faces,count(*)\n1..2,4\n1..3,9\n");
    assert_eq!(answer(&lab, "top"), "experiment,sum(sets)\nd,12\ne,6\n");
    assert_eq!(answer(&lab, "list"), "dice_count,d,e\n1,3,6\n2,9,0\n");
}

#[test]
fn a_long_answer_is_split_as_other_tables_are() {
    let copy = "[table.t]\nfrom = 'd/sets'\nshow = 'dice'\n";
    let lab = Lab::after(&format!(
        "split_rows = 5\n{SMALL}{copy}[table.n]\nfrom = 't'\nshow = 'count(*)'"
    ));
    assert_eq!(["t", "t-2", "t-3"].map(|name| answer(&lab, name).lines().count()), [6, 6, 3]);
    assert_eq!(answer(&lab, "n"), "count(*)\n12\n");
    lab.run("query results/c \"select count(*) from t\" --csv").exits(0).prints("\n12\n");
    lab.configure(&format!("split_rows = 5\n{SMALL}{copy}[table.t-2]\nfrom = 'd/summary'"));
    lab.run("run c.toml").exits(2).says("tables/t-2.csv: `split_rows` would put some of `t` here");
    lab.configure(&format!("{SMALL}{copy}"));
    lab.run("run c.toml").exits(0);
    assert_eq!(files(&lab.path("results/c/tables")).keys().collect::<Vec<_>>(), ["t.csv"]);
}

#[test]
fn an_answer_that_is_too_long_for_a_spreadsheet_is_a_warning() {
    let rows = "select 1 as n from 'd/sets', (values (1), (2), (3), (4)) limit 1048576";
    let lab =
        Lab::with(&format!("[dice.d]\ncount = 7\n[table.t]\nsql = \"{rows}\"\nhidden = true"));
    lab.run("run c.toml").exits(0).says("tables/t.csv has 1,048,576 rows").says("split_rows");
}

#[test]
fn labels_from_like_need_not_all_be_used() {
    let lab = Lab::with(&format!(
        "{SMALL}{COUNTS}labels = {{ dice_count = 'Dice' }}\n[table.u]\nlike = 't'\nby = 'die_1'\npooled = 'dice_count'\n\
         [figure.f]\nfrom = 'd/sets'\nx = 'die_1'\nlabels = {{ 1 = 'one', 2 = 'two' }}\ncolours = {{ 2 = '#000000' }}\n\
         [figure.g]\nlike = 'f'\nwhere = 'dice_count = 1'"
    ));
    for command in ["run c.toml --quiet", "plot results/c --quiet"] {
        assert_eq!(lab.run(command).exits(0).err, "");
    }
}

#[test]
fn ids_stay_text_in_deals_and_marks() {
    let lab = Lab::new();
    lab.write("class.csv", "id,name,year\n00123,A,10\n124,B,9\n");
    lab.write("answers.csv", "id,answer\n00123,A1\n");
    lab.configure("[jewels.h]\nboard = '2x2'\nfrom = 'class.csv'");
    lab.run("run c.toml").exits(0);
    lab.configure(
        "[jewels.h]\nboard = '2x2'\nfrom = 'class.csv'\nanswers = 'answers.csv'\nkeep = ['year']\n[table.t]\n\
         sql = 'select d.id, typeof(d.id) as type, d.year + 1 as next, verdict = \"missing\" as x from \"h/deal\" d \
         join \"h/marks\" using (id) order by d.year'",
    );
    lab.run("run c.toml").exits(2).says("text goes in single quotes, so write 'missing'");
    lab.write("c.toml", lab.read("c.toml").replace("verdict = \"missing\"", "answer is null"));
    lab.run("run c.toml").exits(0);
    assert_eq!(answer(&lab, "t"), "id,type,next,x\n124,text,10,1\n00123,text,11,0\n");
}

#[test]
fn another_folder_is_read_however_it_is_spelled_and_never_left_stale() {
    let lab = Lab::with(&format!("csv = 'semicolon'\n{SMALL}"));
    lab.run("run c.toml --out old/monday").exits(0);
    let question = "[table.t]\nfrom = '../old/monday/d/sets.csv'\nshow = 'sum(difficulty_pct) as s, max(dice)'";
    lab.write("mine/c.toml", format!("{TABLES_ONLY}{question}"));
    let before = files(&lab.path("old"));
    lab.run("run mine/c.toml").exits(0);
    assert_same(&files(&lab.path("old")), &before);
    let first = answer(&lab, "t");
    let same_folder =
        Lab::after(&format!("{SMALL}{}", question.replace("../old/monday/d/sets.csv", "d/sets")));
    assert_eq!(first, answer(&same_folder, "t"));

    let sets = "old/monday/d/sets.csv";
    lab.write(sets, lab.read(sets).replace(",0000", "").replace(';', "\t").replace('\u{FEFF}', ""));
    assert!(!lab.run("run mine/c.toml").exits(0).err.contains("warning"));
    assert_eq!(answer(&lab, "t"), first);
    lab.write(sets, lab.read(sets).replacen("\t75\t", "\t76\t", 1));
    lab.run("run mine/c.toml").exits(0).says("other folder ../old/monday, d/sets.csv: its values");
    assert_ne!(answer(&lab, "t"), first);

    lab.run("run c.toml --out old/monday --force").exits(0);
    lab.run("plot results/c").exits(0);
    assert_eq!(answer(&lab, "t"), first);
    std::fs::remove_dir_all(lab.path("old")).unwrap();
    lab.run("plot results/c").exits(0).says("that it was made from has gone");
    assert!(lab.read("results/c/report.html").contains("[3]"));
    lab.run("run mine/c.toml").exits(2).says("there is no such file");
}

#[test]
fn a_fault_that_the_columns_show_is_found_before_any_sweep() {
    let faults = [
        (
            "from = 'd/set'",
            "c.toml:9:8: table.t: from: there is no table \"d/set\"; did you mean \"d/sets\"?",
        ),
        ("from = 'd/sets'\nshow = 'dificulty_pct'", "did you mean `difficulty_pct`?"),
        ("from = 'd/sets'\nshow = 'average(weight)'", "write mean(x)"),
        ("from = 'd/sets'\nwhere = 'mean(weight) > 1'", "sums up many rows"),
        ("from = 'd/sets'\nwhere = '1 < weight < 3'", "need `and` or `or`"),
        ("from = 'd/sets'\nwhere = 'weight >'", "something is missing after this"),
        ("from = 'd/sets'\nwhere = 'weight > 0,5'", "a comma cannot stand here"),
        ("from = 'd/sets'\nshow = ['dice', 'weight as dice']", "two columns are called `dice`"),
        ("from = ['d/sets', 'd/summary']", "not the same kind of table"),
        ("from = 'd/sets'\nsql = 'select 1'", "`sql` is the whole question"),
        ("from = 'u'\n[table.u]\nfrom = 'd/sets'", "only those above it"),
        ("by = 'dice'", "it names no table"),
        ("from = 'd/sets'\n[dice.tables]", "give this experiment another name"),
        ("from = 'd/sets'\n[table.dice_comparison]", "puzzlelab writes a table of this name"),
    ];
    for (keys, message) in faults {
        let lab = Lab::with(&format!("{SMALL}[table.t]\n{keys}"));
        lab.run("run c.toml").exits(2).says(message);
        assert!(!lab.path("results").exists(), "{keys}");
    }
}

#[test]
fn a_table_that_fails_later_costs_nothing_else_and_leaves_no_old_answer() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        format!("[output]\ncharts = []\n{SMALL}[table.u]\nfrom = 'd/summary'\n{COUNTS}"),
    );
    lab.run("run c.toml").exits(0);
    lab.write("c.toml", lab.read("c.toml") + "show = 'difficulty_pct'\n[table.v]\nfrom = 't'");
    for command in ["run c.toml", "run c.toml", "plot results/c"] {
        lab.run(command).exits(2).says("table.t").says("such as mean(difficulty_pct)");
        assert_eq!(files(&lab.path("results/c/tables")).keys().collect::<Vec<_>>(), ["u.csv"]);
    }
    assert!(lab.read("results/c/report.html").contains("table.t has an error"));
}

#[test]
fn no_rows_and_unused_labels_are_warnings_on_every_run() {
    let lab = Lab::with(&format!(
        "{SMALL}{COUNTS}labels = {{ dice_cont = 'x' }}\n[table.u]\nlike = 't'\nwhere = '0'"
    ));
    for _ in 0..2 {
        lab.run("run c.toml")
            .exits(0)
            .says("table.u: it has no rows")
            .says("did you mean `dice_count`?");
    }
}

#[test]
fn numbered_columns_are_not_mistaken_for_numbers() {
    let wide = format!(
        "{SMALL}[table.t]\nfrom = 'd/sets'\nby = 'die_1'\nacross = 'dice_count'\nlabels = {{ 2 = 'two', 3 = 'three' }}\n"
    );
    let ran = Lab::with(&wide).run("run c.toml").exits(0).says("`3` names no column");
    assert!(ran.out.contains("two") && !ran.out.contains("three"));
    Lab::with(&format!("{wide}[table.u]\nfrom = 't'\nshow = '2 - 1'"))
        .run("run c.toml")
        .exits(2)
        .says("write \"2\"");
}

#[test]
fn a_count_of_no_rows_is_a_warning() {
    let lab = Lab::with(&format!(
        "{SMALL}[table.t]\nfrom = 'd/sets'\nwhere = 'dice_count = 2-4'\nshow = 'count(*)'"
    ));
    lab.run("run c.toml").exits(0).says("table.t: it sums up no rows");
}

#[test]
fn an_edited_answer_is_not_lost() {
    let lab = Lab::after(&format!("{SMALL}{COUNTS}"));
    lab.write("results/c/tables/t.csv", "dice_count,count(*),mine\n1,3,x\n2,9,y\n");
    lab.run("run c.toml").exits(2).says("it was edited");
    lab.run("plot results/c").exits(0);
    assert!(answer(&lab, "t").contains("mine"));
}

#[test]
fn text_stays_text_in_every_format() {
    let lab = Lab::new();
    let sql = r#"select '=5% & <b>é_$' as "a|b", -2.675 as x, '[1 2]' as dice union all select '[*]--\', 1234, null"#;
    lab.write("c.toml", format!("[table.t]\nsql = '''{sql}'''\ntitle = '<T>'\ndigits = 2\nlabels.x = 'X#'\nformats = ['tex', 'md']"));
    lab.run("run c.toml").exits(0);
    assert_eq!(
        answer(&lab, "t"),
        "\u{FEFF}a|b,x,dice\n'=5% & <b>é_$,-2.6750,[1 2]\n[*]--\\,1234.0000,\n"
    );
    let squeezed = |format| {
        lab.read(&format!("results/c/tables/t.{format}"))
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert!(squeezed("tex").ends_with(
        r"\toprule a\textbar{}b & X\# & Dice \\ \midrule =5\% \& \textless{}b\textgreater{}é\_\$ & $-$2.68 & {[}1 2] \\ {[}*]-{}-\textbackslash{} & 1,234.00 & \\ \bottomrule \end{tabular}% \endgroup"
    ));
    assert!(squeezed("md").starts_with(r"**\<T\>** | a\|b | X\# | Dice | | :--"));
    assert!(squeezed("md").contains(r"| =5% \& \<b\>é\_\$ | -2.68 | \[1 2\] |"));
    let page = lab.read("results/c/report.html");
    assert!(page.contains("<h2>&lt;T&gt;</h2>") && page.contains("=5% &amp; &lt;b&gt;é_$"));
    let mut book: Xlsx<_> = calamine::open_workbook(lab.path("results/c/report.xlsx")).unwrap();
    let sheet = book.worksheet_range("t").unwrap();
    assert_eq!(
        [&sheet[(0, 1)], &sheet[(1, 0)], &sheet[(1, 1)]],
        [&Data::from("X#"), &Data::from("=5% & <b>é_$"), &Data::Float(-2.675)]
    );
}
