//! A deal is kept, whatever happens to the class.

mod lists;

use std::collections::{BTreeMap, HashSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::lab::*;
use crate::process::Process;

const PENDANTS: &str =
    "[jewels.x]\nstrategies = ['bfs']\noptimal_length = '5..7'\nfrom = 'class.csv'";
const SHEETS: &str = "[problems.x]\nrules = 24\nfrom = 'class.csv'\nspread = true";
const DEAL: &str = "results/c/x/deal.csv";

fn enrol(lab: &Lab, students: impl IntoIterator<Item = u32>) {
    let rows: String =
        students.into_iter().map(|id| format!("Student {id},{:06}\n", 1_000 + id)).collect();
    lab.write("class.csv", format!("name,student id\n{rows}"));
}

fn dealt(experiment: &str, students: impl IntoIterator<Item = u32>) -> Lab {
    let lab = Lab::with(experiment);
    enrol(&lab, students);
    lab.run("run c.toml").exits(0);
    lab
}

/// By name in lower case: each person's instances, in the order of their questions.
fn hands(lab: &Lab) -> BTreeMap<String, Vec<String>> {
    let mut hands: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in lab.nonempty_table("x/deal") {
        let hand = hands.entry(row["name"].to_lowercase()).or_default();
        hand.push(row.get("start").or(row.get("dice")).unwrap().clone());
        assert_eq!(number(&row, "question"), hand.len() as u128);
    }
    hands
}

#[test]
fn leavers_keep_their_rows_and_newcomers_draw_on() {
    let lab = dealt(PENDANTS, 0..120);
    let before = hands(&lab);
    enrol(&lab, (0..10).chain([200, 201]).chain(12..120));
    lab.run("run c.toml")
        .exits(0)
        .prints("Added (2): Student 200, Student 201")
        .prints("Left (2): Student 10, Student 11");
    let after = hands(&lab);
    assert!(before.iter().all(|(name, hand)| after[name] == *hand));
    assert_eq!(after, hands(&dealt(PENDANTS, (0..120).chain([200, 201]))));
    assert_eq!(column(&lab.table("x/deal")[119..], "enrolled").concat(), "100");
    assert_eq!(lab.table("x/starts").len(), 120);
    assert!(lab.read(DEAL).starts_with("name,student id,question,start,enrolled\n"));
    enrol(&lab, [11]);
    lab.run("run c.toml --force").exits(0).prints("Back (1): Student 11");
    assert_eq!(hands(&lab), after);
}

#[test]
fn nobodys_instance_changes_however_the_roster_and_the_deal_are_saved() {
    for (seed, experiment) in
        [PENDANTS, &format!("{SHEETS}\neach = 3"), "[dice.x]\ncount = '3..4'\nfrom = 'class.csv'"]
            .into_iter()
            .enumerate()
    {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed as u64);
        let mut below = |bound: usize| random.random_range(0..bound);
        let lab = Lab::with(experiment);
        let mut class: Vec<_> = (0..12).collect();
        let mut known = BTreeMap::new();
        for _ in 0..15 {
            class.remove(below(class.len()));
            let joining = below(40);
            if !class.contains(&joining) || class.len() < 8 {
                class.insert(
                    below(class.len()),
                    if class.contains(&joining) { 40 + known.len() } else { joining },
                );
            }
            let turn = below(class.len());
            class.rotate_left(turn);
            let (delimiter, zeros, is_upper) =
                ([",", ";", "\t"][below(3)], below(8), below(2) == 0);
            let row = |(index, id): (usize, &usize)| {
                [format!("{}", index + 1), format!("{:0zeros$}", 1_000 + id), format!("Zoë {id}")]
                    .join(delimiter)
                    + "\r\n"
            };
            let text = ["No.", "ID", "name\r\n"].join(delimiter)
                + &class.iter().enumerate().map(row).collect::<String>();
            lab.write("class.csv", if is_upper { text.replace("Zoë", "ZOË") } else { text });
            lab.run("run c.toml").exits(0);
            for (name, hand) in hands(&lab) {
                assert_eq!(*known.entry(name).or_insert(hand.clone()), hand);
            }
            assert_eq!(hands(&lab).len(), known.len());
            if below(2) == 0 {
                // A spreadsheet sorts the deal, drops its zeros, and saves it in its own way.
                let deal =
                    lab.read(DEAL).replace(",0", ",").replace(",\n", ",0\n").replace(',', ";");
                let mut lines: Vec<_> = deal.trim_start_matches('\u{FEFF}').lines().collect();
                lines[1..].reverse();
                lab.write(DEAL, encoding_rs::WINDOWS_1252.encode(&lines.join("\r\n")).0);
            }
        }
        assert!(!lab.path("results/c/x/deal-before-1.csv").exists());
        let firsts: HashSet<_> = known.values().map(|hand| &hand[0]).collect();
        assert_eq!(firsts.len(), known.len());
    }
}

#[test]
fn only_the_settings_that_draw_deal_afresh_and_the_old_deal_stays() {
    let lab = dealt(PENDANTS, 0..5);
    enrol(&lab, 1..5);
    lab.configure(&format!(
        "csv = 'comma'\n{}\ntables = []\nfirst_cell = 0",
        PENDANTS.replace("'5..7'", "[7, 5, 6]").replace("bfs", "ids")
    ));
    lab.run("run c.toml").exits(0).prints("deal is kept for 4");
    let mut deals = Vec::new();
    for (keys, cause) in [
        ("seed = 1", "`seed`"),
        ("seed = 1\ngoal = 'D'", "`goal`"),
        ("seed = 1\ngoal = 'D'\ndistinct = 'symmetry'", "`distinct`"),
    ] {
        deals.push(lab.read(DEAL));
        lab.configure(&format!("{PENDANTS}\n{keys}"));
        lab.run("run c.toml --force --quiet")
            .exits(0)
            .says(cause)
            .says(&format!("deal-before-{}.csv", deals.len()));
    }
    assert_eq!(
        deals,
        [1, 2, 3].map(|number| lab.read(&format!("results/c/x/deal-before-{number}.csv")))
    );
    assert_eq!(lab.table("x/deal").len(), 4);
}

#[test]
fn a_deal_outlasts_its_roster_its_manifest_and_a_users_notes() {
    let lab = dealt(PENDANTS, 0..5);
    enrol(&lab, 1..6);
    lab.run("run c.toml").exits(0);
    let deal = lab.read(DEAL);
    lab.configure("[jewels.x]\nsample = 1");
    lab.run("run c.toml").exits(0);
    lab.configure(PENDANTS);
    assert!(!lab.run("run c.toml").exits(0).err.contains("warning"));
    assert_eq!(lab.read(DEAL), deal);
    lab.write("results/c/manifest.toml", "rubbish");
    lab.run("run c.toml --force").exits(0).says("kept as it stands");
    assert_eq!(lab.read(DEAL), deal);
    let annotated = deal.replace('\n', ",sent\n");
    lab.write(DEAL, &annotated);
    lab.run("run c.toml").exits(0).says("the column `sent`");
    assert_eq!([lab.read(DEAL), lab.read("results/c/x/deal-before-1.csv")], [deal, annotated]);
    lab.write(DEAL, "mine");
    lab.run("run c.toml --force").exits(2).says("this holds the deal");
}

#[test]
fn a_released_folder_keeps_the_deal_in_its_long_table() {
    let lab = Lab::new();
    lab.copy_in("tests/data/format-1-roster", ".");
    let rows_of = |table: &str, name: &str| {
        lab.read(table)
            .lines()
            .filter(|row| row.contains(name))
            .map(String::from)
            .collect::<Vec<_>>()
    };
    let tables = ["out/homework/starts.csv", "out/hands/sets.csv"];
    let before = tables.map(|table| rows_of(table, "Schüler D"));
    lab.write("class.csv", lab.read("class.csv").replace("00102,Student B\n", ""));
    lab.run("run config.toml").exits(0).prints("Left (1): Student B");
    assert_eq!(tables.map(|table| rows_of(table, "Schüler D")), before);
    assert_eq!(before.map(|rows| rows.len()), [2, 2]);
    lab.copy_in("tests/data/format-1-roster", "again");
    lab.write("again/config.toml", lab.read("config.toml").replace("seed = 1", "seed = 2"));
    lab.run("run again/config.toml").exits(0);
    assert_eq!(rows_of("again/out/homework/deal-before-1.csv", "Student B").len(), 1);
}

#[test]
fn sheets_run_from_easy_to_hard_and_raising_each_only_adds() {
    let lab = dealt(&format!("{SHEETS}\neach = 5"), 0..80);
    let five = hands(&lab);
    for (each, tiers) in [(20, "12345111222333444555"), (2, "12"), (20, "12345111222333444555")] {
        lab.configure(&format!("{SHEETS}\neach = {each}"));
        lab.run("run c.toml").exits(0);
        for (name, hand) in hands(&lab) {
            assert_eq!(
                (&hand[..5], hand.iter().collect::<HashSet<_>>().len()),
                (&five[&name][..], 20)
            );
        }
        assert_eq!(column(&lab.table("x/problems"), "tier").concat(), tiers.repeat(80));
    }
    lab.configure(&format!("{SHEETS}\neach = 506\nsolutions = 1"));
    lab.run("run c.toml").exits(2).says("only 505 problems").says("lower `each`");
}

#[test]
fn people_are_told_apart_by_the_best_column_or_else_by_position() {
    let deal = |before: &str, after: &str| {
        let lab = Lab::with(PENDANTS);
        lab.write("class.csv", before);
        lab.run("run c.toml").exits(0);
        let first = column(&lab.table("x/starts"), "start");
        lab.write("class.csv", after);
        let warns = lab.run("run c.toml").exits(0).err.contains("roster has changed");
        let old_index = |start: &String| {
            first
                .iter()
                .position(|old| old == start)
                .map_or("new".into(), |index| index.to_string())
        };
        (
            column(&lab.table("x/starts"), "start")
                .iter()
                .map(old_index)
                .collect::<Vec<_>>()
                .join(" "),
            warns,
        )
    };
    assert_eq!(
        deal("id,name\n1,Ann\n2,Bo\n3,Cy\n", "id,name\n1,Bo\n2,Cy\n"),
        ("1 2".into(), false)
    );
    assert_eq!(
        deal("id,name\n51,Ann\n62,Bo\n", "id,name\n51,Ann\n77,Bo\n"),
        ("0 new".into(), false)
    );
    assert_eq!(deal("name\nBo Li\nLi Bo\nCy\n", "name\nCy\nLi Bo\nBo Li\n").0, "2 1 0");
    assert_eq!(
        deal("name,mail\nAnn,a@x.org\nBo,b@x.org\n", "Last name,Login\nLind,B@X.ORG\n"),
        ("1".into(), false)
    );
    assert_eq!(deal("id,group\n1,a\n2,a\n3,b\n", "id,group\n1,b\n2,b\n"), ("0 1".into(), true));
    assert_eq!(deal("name\nBo\nBo\nCy\n", "name\nBo\nCy\n"), ("0 2".into(), true));
}

#[test]
fn a_changed_class_is_dealt_alike_by_shards() {
    let [whole, sharded] = [0, 1].map(|_| dealt(&format!("{SHEETS}\neach = 30"), 0..20));
    [&whole, &sharded].iter().for_each(|lab| enrol(lab, 5..30));
    whole.run("run c.toml").exits(0);
    for command in ["run c.toml --shard 1/2", "run c.toml --shard 2/2", "merge c.toml"] {
        sharded.run(command).exits(0);
    }
    assert_same(&sharded.tables("results/c"), &whole.tables("results/c"));
}

#[test]
fn a_kill_at_any_moment_loses_no_deal() {
    let lab = dealt(PENDANTS, 0..200);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let start_time = std::time::Instant::now();
    lab.run("run c.toml --force").exits(0);
    let mut duration = start_time.elapsed();
    let mut kills = 0;
    for seed in 1..=12 {
        let deal = lab.read(DEAL);
        lab.configure(&format!("{PENDANTS}\nseed = {seed}"));
        let mut child = Process::spawn(&mut lab.command("run c.toml"));
        std::thread::sleep(duration.mul_f64(random.random_range(0.5..1.2)));
        child.kill();
        let was_killed = !child.wait().status.success();
        kills += u32::from(was_killed);
        // Keeps the kills near the end of a run, where it writes, as the machine's load changes.
        duration = duration.mul_f64(if was_killed { 1.1 } else { 0.6 });
        assert!(lab.tables("results/c/x").values().any(|bytes| *bytes == deal.as_bytes()));
        lab.run("run c.toml").exits(0);
        assert_eq!(lab.read(&format!("results/c/x/deal-before-{seed}.csv")), deal);
        assert_ne!(lab.read(DEAL), deal);
    }
    assert!(kills > 0);
    assert!(!lab.path("results/c/x/deal-before-13.csv").exists());
}

fn without_row(lab: &Lab, start: &str) {
    let deal = lab.read(DEAL);
    lab.write(
        DEAL,
        deal.split_inclusive('\n').filter(|row| !row.starts_with(start)).collect::<String>(),
    );
}

#[test]
fn with_answers_a_deleted_row_is_missing_and_the_others_keep_their_numbers() {
    let lab = dealt(PENDANTS, 0..2);
    enrol(&lab, 1..3);
    lab.run("run c.toml").exits(0);
    let moves = column(&lab.table("x/starts"), "moves");
    without_row(&lab, "Student 1,");
    lab.write("a.csv", format!("student id,answer\n1001,{}\n1002,{}\n", moves[0], moves[1]));
    lab.configure(&format!("{PENDANTS}\nanswers = 'a.csv'"));
    for command in ["run c.toml", "run c.toml --force"] {
        lab.run(command)
            .exits(0)
            .says("warning: x: the deal lacks a puzzle")
            .says("Student 1 (001001)");
        assert_eq!(column(&lab.table("x/marks"), "verdict"), ["missing", "shortest"]);
    }

    let lab = dealt(&format!("{SHEETS}\neach = 3"), 0..2);
    let key = column(&lab.table("x/problems"), "solution");
    without_row(&lab, "Student 0,001000,2,");
    lab.write("copy.csv", lab.read(DEAL));
    lab.write(
        "a.csv",
        format!("student id,answer 1,answer 2,answer 3\n1000,{}\n", key[..3].join(",")),
    );
    for class in ["class.csv", "copy.csv"] {
        lab.configure(&format!(
            "{}\neach = 3\nanswers = 'a.csv'",
            SHEETS.replace("class.csv", class)
        ));
        lab.run("run c.toml").exits(0).says("the deal lacks a puzzle");
        assert_eq!(column(&lab.table("x/marks")[..3], "verdict"), ["valid", "missing", "valid"]);
    }
}

#[test]
fn a_note_typed_into_the_deal_is_kept() {
    for (plain, noted) in
        [("Ann,7001,,", "Ann,7001,ill,"), (",1\nBo", ",1,ill\nBo"), ("name,", "Notes\nname,")]
    {
        let lab = Lab::with(&format!("{PENDANTS}\nkeep = ['remark']"));
        lab.write("class.csv", "name,id,remark\nAnn,7001,\nBo,7002,\n");
        lab.run("run c.toml").exits(0);
        let deal = lab.read(DEAL);
        lab.write(DEAL, deal.replace(plain, noted));
        lab.run("run c.toml").exits(0).says("kept as deal-before-1.csv");
        assert_eq!(
            [lab.read("results/c/x/deal-before-1.csv"), lab.read(DEAL)],
            [deal.replace(plain, noted), deal]
        );
    }
}

#[test]
fn a_class_that_is_dealt_afresh_is_told_how_to_go_back() {
    let lab = dealt(PENDANTS, 0..2);
    enrol(&lab, 1..3);
    lab.run("run c.toml").exits(0);
    let deal = lab.read(DEAL);
    lab.configure(&PENDANTS.replace(".x]", ".y]"));
    lab.run("run c.toml").exits(0).says("no longer has `x`").says("its old name");
    for (keys, message) in [
        ("", "x: unchanged"),
        ("seed = 1", "`seed` changed from 0"),
        ("", "copy its deal-before file over deal.csv"),
    ] {
        lab.configure(&format!("{PENDANTS}\n{keys}"));
        lab.run("run c.toml").exits(0).says(message);
    }
    assert_ne!(lab.read(DEAL), deal);
    lab.write(DEAL, lab.read("results/c/x/deal-before-1.csv"));
    lab.run("run c.toml").exits(0);
    assert_eq!(lab.read(DEAL), deal);
    ["deal", "starts"].iter().for_each(|name| {
        std::fs::remove_file(lab.path(&format!("results/c/x/{name}.csv"))).unwrap()
    });
    lab.run("run c.toml").exits(0).says("dealt afresh, since its deal.csv has gone");
}

#[test]
fn nobody_leaves_because_of_how_a_name_is_written() {
    let lab = Lab::with(PENDANTS);
    lab.write("class.csv", "name\n'-x y\n=z\nZoe\u{308} O’Neil\nJose\nJosé\n");
    lab.run("run c.toml").exits(0);
    let starts = column(&lab.table("x/deal"), "start");
    lab.write("class.csv", "name\n'-x y\n=z\nZoe O'Neil\nJose\nJose\u{301}\n");
    lab.run("run c.toml").exits(0).prints("kept for 5 of the 5");
    assert_eq!(column(&lab.table("x/deal"), "start"), starts);
}

#[test]
fn the_encoding_key_leaves_unicode_files_and_the_deal_alone() {
    let lab = Lab::with(PENDANTS);
    lab.write(
        "class.csv",
        "name\nAnn\nBo\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    lab.run("run c.toml").exits(2).says("encoding = \"utf-16le\"");
    lab.configure(&format!("{PENDANTS}\nencoding = 'utf-16le'"));
    lab.run("run c.toml").exits(0);
    lab.write("a.csv", "name,answer\nAnn,é\n");
    lab.write("c.toml", lab.read("c.toml") + "\nanswers = 'a.csv'");
    lab.run("run c.toml").exits(0).prints("kept for 2 of the 2");
    assert_eq!(lab.table("x/marks")[0]["answer"], "é");
}

#[test]
fn a_new_id_keeps_its_puzzle_by_another_id_or_gets_a_warning() {
    for (class, keeps) in [
        ("name,student id,login\nAnn,7001,ann\nBo,7002,bo\n", true),
        ("name,student id\nAnn,7001\nBo,7002\n", false),
    ] {
        let lab = Lab::with(PENDANTS);
        lab.write("class.csv", class);
        lab.run("run c.toml").exits(0);
        let before = column(&lab.table("x/starts"), "start");
        lab.write("class.csv", class.replace("7002", "7999"));
        let warns = lab.run("run c.toml").exits(0).err.contains("has come with another id: Bo");
        assert_eq!((column(&lab.table("x/starts"), "start") == before, warns), (keeps, !keeps));
    }
}
