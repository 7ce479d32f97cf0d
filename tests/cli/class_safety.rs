//! What a careful teacher would want without asking: nothing private shown, no grade harmed, and
//! one deal for one class.

use calamine::{Reader, Xlsx};

use crate::exports::{case, cells, marked};
use crate::lab::*;

const CANVAS: &str = "Student,ID,Section,HW (7),start\nPoints Possible,,,10.00,\n\
    Ann Lee,41,A,,*\nBo Li,42,A,,*\n";
const ANN_IS_RIGHT: &str = "name,answer\nAnn Lee,*\nBo Li,A1\n";

fn grades(lab: &Lab) -> Vec<String> {
    let text = lab.read("results/c/hw/gradebook.csv");
    text.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().to_owned()).collect()
}

#[test]
fn other_grades_reach_no_file_unless_they_are_kept() {
    let (lab, _) = case("other-grades", |config| config);
    let config = lab.read("config.toml");
    lab.write("c.toml", format!("[output]\ncharts = []\n{config}"));
    lab.run("run c.toml").exits(0);
    let secrets = ["37.25", "extra time", "41.75"];
    assert!(secrets.iter().all(|secret| lab.read("class.csv").contains(secret)));
    let is_private = |text: &str| secrets.iter().any(|secret| text.contains(secret));
    for (name, bytes) in files(&lab.path("results")) {
        assert!(!is_private(&String::from_utf8_lossy(&bytes)), "{name}");
    }
    let mut workbook: Xlsx<_> = calamine::open_workbook(lab.path("results/c/report.xlsx")).unwrap();
    for (name, sheet) in workbook.worksheets() {
        assert!(!sheet.cells().any(|(.., cell)| is_private(&cell.to_string())), "{name}");
    }
    let header = "Student,ID,SIS User ID,SIS Login ID,Section,question,start,enrolled\n";
    assert!(lab.read("results/c/hw/deal.csv").starts_with(header));
    let starts = cells(&lab, "deal", "start");

    let question = "[table.t]\nfrom = 'hw/deal'\nshow = 'notes'";
    lab.configure(&format!("{config}{question}"));
    lab.run("run c.toml").exits(2).says("keep = [\"Notes\"]");
    lab.configure(&format!("{config}keep = ['Nots']"));
    lab.run("run c.toml").exits(2).says("did you mean `Notes`?");
    lab.configure(&format!("{config}keep = ['Notes']\n{question}"));
    lab.run("run c.toml").exits(0).prints("extra time granted");
    assert_eq!(cells(&lab, "deal", "start"), starts);
}

#[test]
fn a_list_of_puzzles_alone_keeps_its_columns() {
    let lab = Lab::with("[jewels.hw]\nstrategies = ['bfs']\nfrom = 'in.csv'");
    for (file, keeps) in [
        ("source,start\nbook,DREREDEDR\n", true),
        ("id,source,start\nP7,book,DREREDEDR\n", true),
        ("email,source,start\nann@x.edu,book,DREREDEDR\n", false),
    ] {
        lab.write("in.csv", file);
        lab.run("run c.toml").exits(0);
        assert_eq!(lab.table("hw/starts")[0].contains_key("source"), keeps, "{file}");
    }
}

#[test]
fn a_code_that_is_not_kept_still_says_whose_an_answer_is() {
    let config = "[jewels.hw]\nstrategies = ['bfs']\nfrom = 'class.csv'\nstarts = ['DEDEEEDED', 'DREREDEDR']";
    let lab = Lab::with(config);
    lab.write("class.csv", "name,email,Badge\nAnn,ann@x.edu,90417\nBo,bo@x.edu,90533\n");
    lab.run("run c.toml").exits(0);
    lab.write("a.csv", format!("Badge,answer\n90533,{}\n", lab.table("hw/starts")[1]["moves"]));
    lab.configure(&format!("{config}\nanswers = 'a.csv'"));
    lab.run("run c.toml").exits(0);
    assert_eq!(cells(&lab, "marks", "verdict"), "missing shortest");
    assert!(!lab.read("results/c/hw/scores.csv").contains("90533"));
}

#[test]
fn a_deal_with_more_columns_than_are_kept_still_holds() {
    let config = "[jewels.hw]\nstrategies = ['bfs']\nfrom = 'class.csv'\ncolumns = { id = 'id' }";
    let lab = Lab::with(&format!("{config}\nkeep = ['Exam']"));
    lab.write("class.csv", "Exam,name,id\n55,Ann,17\n60,Bo,\n65,Cy,19\n");
    lab.run("run c.toml").exits(0);
    let before = cells(&lab, "deal", "start");
    lab.configure(config);
    lab.run("run c.toml").exits(0).prints("kept for 3 of the 3");
    assert_eq!(cells(&lab, "deal", "start"), before);
}

#[test]
fn the_report_counts_and_links_but_names_nobody_and_has_no_search_findings() {
    let answers = "name,answer\nAnn Lee,see my e-mail\nZed Quux,B2\n";
    let (lab, _) = marked(CANVAS, answers, "gradebook = 'HW (7)'");
    lab.write("c.toml", lab.read("c.toml").replace(TABLES_ONLY, ""));
    let ran =
        lab.run("run c.toml").exits(0).says("Zed Quux").prints("Bo Li").prints("see my e-mail");
    assert!(!ran.out.contains("expanded"), "{}", ran.out);
    for command in ["run c.toml", "plot results/c"] {
        lab.run(command).exits(0);
        let page = lab.read("results/c/report.html");
        for private in ["Ann Lee", "Bo Li", "Quux", "e-mail", "<svg", "<table"] {
            assert!(!page.contains(private), "{private}");
        }
        for shown in
            ["1 unreadable and 1 missing", "1 answer to look at", "hw/review.csv", "hw: 1 warning"]
        {
            assert!(page.contains(shown), "{shown}");
        }
    }
}

#[test]
fn an_upload_leaves_alone_whoever_is_excused_or_handed_nothing_in() {
    let (lab, ran) = case("excused", |config| config);
    ran.exits(0)
        .prints("(1): Vance, Omar (has EX).")
        .prints("nothing in (2): Quill, Tess (has 0.75); Ruiz, Ugo.");
    assert_eq!(
        lab.read("results/c/hw/gradebook.csv"),
        "Student,ID,SIS Login ID,Section,Homework 3 (88102)\n\"Holt, Mira\",41,mholt,Lab A,1\n"
    );
    let (lab, _) = case("excused", |config| config + "points = { missing = 0 }");
    assert_eq!(cells(&lab, "gradebook", "ID"), "41 44");
    let (lab, _) = marked(CANVAS, "name,answer\nAnn Lee,-\nBo Li,A1\n", "gradebook = 'HW (7)'");
    assert_eq!(cells(&lab, "gradebook", "ID"), "42");
}

#[test]
fn the_advice_on_missing_work_keeps_the_points_that_are_set() {
    let (_, ran) = case("excused", |config| config);
    ran.prints("set points = { missing = 0 }.");
    let (_, ran) = case("excused", |config| config + "points = { valid = 0.5, wrong = 0 }");
    ran.exits(0).prints("set points = { valid = 0.5, wrong = 0, missing = 0 }.");
}

#[test]
fn an_upload_is_spelled_for_the_system_that_imports_it() {
    let (lab, _) = case("split-names", |config| config);
    lab.write("c.toml", lab.read("c.toml").replace("[output]", "[output]\ncsv = 'semicolon'"));
    lab.run("run c.toml").exits(0);
    let upload = lab.read("results/c/hw/gradebook.csv");
    assert!(upload.starts_with("LastName,FirstName,ID,") && upload.contains("\nLefèvre,Zoé,41,"));
    lab.run("query results/c \"select * from 'hw/gradebook'\"").exits(0).prints("Lefèvre");

    let upload = |class: &str| marked(class, "id,answer\n0041,*\n", "gradebook = 'HW'\nout_of = 1");
    let (lab, _) = upload("name,id,login,start\n=Ann,0041,-,*\n");
    assert_eq!(lab.read("results/c/hw/gradebook.csv"), "name,id,login,HW\n'=Ann,0041,-,1\n");
    upload("name,id,login,start\nAnn,0041,+ann,*\n").1.exits(2).says("`login` \"+ann\"");
}

#[test]
fn full_marks_are_the_points_possible() {
    assert_eq!(grades(&case("out-of-ten", |config| config).0), ["10", "0"]);
    let reordered =
        "start,Score,HW (7),Student\n,(read only),10.00,Points Possible\n*,,,Ann Lee\n*,,,Bo Li\n";
    assert_eq!(grades(&marked(reordered, ANN_IS_RIGHT, "gradebook = 'HW (7)'").0), ["10", "0"]);
    let longer = "name,answer\nAnn Lee,*\nBo Li,* A1 A1 A1\n";
    for (points, expected) in [
        ("valid = 0.25", ["10", "2.5"]),
        ("shortest = 10, valid = 4", ["10", "4"]),
        ("shortest = 5", ["10", "2"]),
    ] {
        let (lab, _) =
            marked(CANVAS, longer, &format!("gradebook = 'HW (7)'\npoints = {{ {points} }}"));
        assert_eq!(grades(&lab), expected);
    }
    let sheets = "name,Quiz [Total Pts: 20 Score] |9,start\nAnn,,*\nAnn,,*\nAnn,,DEDEEEDED\n";
    let answers = "name,answer 1,answer 2,answer 3\nAnn,*,*,A1\n";
    assert_eq!(
        grades(&marked(sheets, answers, "gradebook = 'Quiz [Total Pts: 20 Score] |9'").0),
        ["13.3333"]
    );
}

#[test]
fn an_override_may_excuse_but_not_pass_full_marks_unnoticed() {
    let (lab, _) = marked(CANVAS, ANN_IS_RIGHT, "gradebook = 'HW (7)'\noverrides = 'fixes.csv'");
    let fix = |points: &str| {
        lab.write("fixes.csv", format!("name,points\nBo Li,{points}\n"));
        lab.run("run c.toml")
    };
    fix("8").exits(2).says("fixes.csv:2: this brings the total to 8, but full marks are 1");
    fix("0.8").exits(0);
    assert_eq!(grades(&lab), ["10", "8"]);
    fix("ex").exits(0);
    assert_eq!(grades(&lab), ["10", "EX"]);
    assert_eq!(column(&lab.table("hw/scores"), "total_points"), ["1.0000", ""]);
    lab.write("c.toml", lab.read("c.toml") + "\npoints = { shortest = 10 }");
    fix("12").exits(0).says("warning: hw: fixes.csv:2: this brings the total to 12");
    assert_eq!(grades(&lab), ["10", "12"]);
}

#[test]
fn excusing_is_from_a_whole_sheet() {
    let (class, answers) = ("name,start\nAnn,*\nAnn,*\n", "name,answer 1,answer 2\nAnn,*,A1\n");
    let (lab, _) = marked(class, answers, "gradebook = 'HW'\nout_of = 2\noverrides = 'fixes.csv'");
    lab.write("fixes.csv", "name,question,points\nAnn,2,EX\n");
    lab.run("run c.toml").exits(2).says("whole sheet");
    lab.write("fixes.csv", "name,points\nAnn,EX\n");
    lab.run("run c.toml").exits(0).prints("corrects 2 marks");
    assert_eq!(column(&lab.table("hw/marks"), "points"), ["", ""]);
}

#[test]
fn a_row_of_the_review_names_its_person() {
    let unreadable = "id,answer\n1001,see my e-mail\n1002,*\n";
    for class in [
        "First,Last,ID,start\nMira,Holt,1001,*\nOmar,Vance,1002,*\n",
        "name,ID,start\nAnn Lee,1001,*\nAnn Lee,1002,*\n",
        "ID,Section,start\n1001,Lab A,*\n1002,Lab A,*\n",
    ] {
        let (lab, _) = marked(class, unreadable, "");
        let review = lab.read("results/c/hw/review.csv");
        let (header, row) = review.trim_end().split_once('\n').unwrap();
        lab.write("fixes.csv", format!("{header},points\n{row},0.5\n"));
        lab.write("c.toml", lab.read("c.toml") + "\noverrides = 'fixes.csv'");
        lab.run("run c.toml").exits(0);
        assert_eq!(cells(&lab, "scores", "total_points"), "0.5000 1.0000", "{class}");
        assert!(lab.table("hw/review").is_empty());
    }
}

#[test]
fn a_class_is_not_dealt_afresh_from_another_folder() {
    let lab = Lab::new();
    lab.write(
        "course/c.toml",
        format!("{TABLES_ONLY}[jewels.hw]\nstrategies = ['bfs']\nfrom = 'class.csv'"),
    );
    lab.write("course/class.csv", "name\nAnn\nBo\n");
    let first = Ran::of(lab.command("run c.toml").current_dir(lab.path("course")));
    first.exits(0).prints("This is a first deal. It is kept in results");
    lab.write("course/class.csv", "name\nAl\nAnn\nBo\n");
    lab.run("run course/c.toml").exits(2).says("already has a deal in course").says("--out");
    let ran = lab.run("run course/c.toml --out course/results/c").exits(0).prints("Added (1): Al.");
    assert!(!ran.out.contains("first deal"));
    lab.run("run course/c.toml --out anew").exits(0).prints("first deal");
}

#[test]
fn identifiers_that_change_places_stop_the_run() {
    let (lab, _) = case("swapped-ids", |config| config);
    let before = files(&lab.path("results"));
    lab.write("class.csv", lab.read("later.csv"));
    let ran = lab.run("run c.toml").exits(2).says("Mira Holt (700102), Omar Vance (700101)");
    assert!(!ran.err.contains("Tess"));
    assert_same(&files(&lab.path("results")), &before);
    // A new name, and a newcomer with a classmate's name, are no swap.
    lab.write(
        "class.csv",
        "name,student id\nMira Ash,700101\nOmar Vance,700102\nOmar Vance,700104\n",
    );
    lab.run("run c.toml").exits(0).prints("kept for 2 of the 3");
}

#[test]
fn a_column_of_times_is_known_by_its_cells() {
    for (later, earlier, verdict) in [
        ("3/10/26 6:20 PM", "3/10/26 9:05 AM", "shortest"),
        ("14:02:00", "09:15:00", "shortest"),
        ("46349.4454", "46348.6334", "shortest"),
        ("2026-11-01T01:10:00.5-05:00", "2026-11-01T01:40:00.5-04:00", "shortest"),
        ("2026-11-01 1:10 AM EST", "2026-11-01 1:40 AM EDT", "shortest"),
        ("2026-02-28 23:30 GMT-2", "2026-03-01 06:00 GMT+5:30", "shortest"),
        // These are how long each took, so the last row counts.
        ("00:14:02", "00:09:15", "wrong"),
        ("14:02", "09:15", "wrong"),
    ] {
        let answers = format!("name,Wann,answer\nAnn,{later},*\nAnn,{earlier},A1\n");
        let (lab, _) = marked("name,start\nAnn,*\n", &answers, "");
        assert_eq!(cells(&lab, "marks", "verdict"), verdict, "{later}");
    }
}

#[test]
fn a_file_of_another_kind_is_refused_by_its_name() {
    let lab = Lab::with("[problems.hw]\nfrom = 'in.csv'");
    for (bytes, kind) in [
        (&b"{\"input\": \"12,30,45\"}\n{\"input\": \"8,19,52\"}\n"[..], "JSON"),
        (b"\xEF\xBB\xBF[\n  {\n    \"name\": \"Ann\"\n  }\n]\n", "JSON"),
        (b"PAR1\x15\x04\x15\x00", "Parquet"),
        (b"%PDF-1.7\nname\nAnn\n", "PDF"),
        (b"SQLite format 3\0", "SQLite"),
        (b"\x01\x02\0\x03", "not a text file"),
    ] {
        lab.write("in.csv", bytes);
        lab.run("run c.toml").exits(2).says(kind);
    }
}

#[test]
fn jewels_solve_shows_the_ranges_that_the_key_does() {
    let lab = Lab::after("[jewels.hw]\nstarts = ['DREREDEDR']\nhandout = true");
    let key = lab.read("results/c/hw/key.html");
    let ranges = key.split("4 spells: ").skip(1).map(|rest| rest.split('<').next().unwrap());
    let out = lab.run("jewels solve DREREDEDR --strategy bfs,bfs-tree,ids").exits(0).out;
    let shown = out.lines().map(str::trim).filter(|line| line.contains(" to ") && line.len() < 20);
    let shown: Vec<_> = shown.collect();
    assert_eq!(shown.len(), 6, "{out}");
    assert_eq!(shown, ranges.collect::<Vec<_>>());
    lab.run("jewels solve DREREDEDR --trace 1").exits(0).prints("56 to 7,381");
}
