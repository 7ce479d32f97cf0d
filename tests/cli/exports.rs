//! Exports from course systems and forms, from `tests/data/exports`, and others of their kinds.

use rust_xlsxwriter::Workbook;

use crate::lab::*;

pub fn case(folder: &str, change: impl Fn(String) -> String) -> (Lab, Ran) {
    let lab = Lab::new();
    lab.copy_in(&format!("tests/data/exports/{folder}"), ".");
    lab.configure(&change(lab.read("config.toml")));
    let ran = lab.run("run c.toml");
    (lab, ran)
}

pub fn cells(lab: &Lab, table: &str, name: &str) -> String {
    column(&lab.table(&format!("hw/{table}")), name).join(" ")
}

/// Everybody has `DREREDEDR`, which `*` stands for in the class; in the answers it is the solution.
pub fn marked(class: &str, answers: &str, keys: &str) -> (Lab, Ran) {
    let lab = Lab::with(&format!(
        "[jewels.hw]\nstrategies = ['bfs']\nfrom = 'class.csv'\nanswers = 'a.csv'\n{keys}"
    ));
    lab.write("class.csv", class.replace('*', "DREREDEDR"));
    lab.write("a.csv", answers.replace('*', "B2 B2 C2 B3"));
    let ran = lab.run("run c.toml");
    (lab, ran)
}

#[test]
fn each_export_is_marked_as_a_teacher_would() {
    let all = |verdict: &str, count: usize| vec![verdict; count].join(" ");
    for (folder, verdicts, reasons) in [
        ("form-counter", all("shortest", 6) + " missing", ""),
        ("called-max", all("valid", 3), ""),
        ("echoed-headers", all("valid", 10), ""),
        ("newest-first", "shortest wrong shortest".into(), "replaces-better"),
        ("one-bad-identifier", all("shortest", 4), "identifier identifier"),
        ("accents", all("shortest", 3), ""),
        ("question-column", "valid valid valid wrong".into(), ""),
        ("merged-cells", all("valid", 4), ""),
        ("formula-answer", all("valid", 3), ""),
        ("text-guards", all("shortest", 3), ""),
        ("html-answers", "shortest shortest missing".into(), ""),
        ("program-output", all("shortest", 5) + " unreadable", "unreadable"),
        ("counted-moves", all("shortest", 2), ""),
        ("time-header", all("shortest", 2), ""),
        ("time-zones", all("shortest", 1), ""),
        ("poll-pairs", all("shortest", 2), ""),
        ("listed-steps", "valid valid wrong".into(), ""),
        (
            "spells-with-words",
            all("shortest", 6) + " unreadable unreadable",
            "unreadable unreadable",
        ),
    ] {
        let (lab, ran) = case(folder, |config| config);
        assert!(!ran.exits(0).err.contains("warning"), "{folder}");
        assert_eq!(
            [cells(&lab, "marks", "verdict"), cells(&lab, "review", "reason")],
            [&verdicts, reasons],
            "{folder}"
        );
    }
    for (folder, ending) in
        [("merged-cells", "xls"), ("formula-answer", "xls"), ("formula-answer", "ods")]
    {
        let (lab, _) = case(folder, |config| config.replace("xlsx", ending));
        assert!(
            lab.nonempty_table("hw/marks").iter().all(|row| row["verdict"] == "valid"),
            "{folder} {ending}"
        );
    }
}

#[test]
fn each_class_list_gives_its_people() {
    for (folder, ending, people, says) in [
        ("footnotes", "ods", 3, "recognised by `Student ID`"),
        ("sectioned-roster", "ods", 4, "Dealt to 4 people"),
        ("other-workbooks", "ods", 3, "Dealt to 3 people"),
        ("other-workbooks", "xls", 3, "Dealt to 3 people"),
        ("zip-times", "ods", 2, "Dealt to 2 people"),
        ("far-cells", "ods", 30, "Dealt to 30 people"),
    ] {
        let (lab, ran) = case(folder, |config| config.replace("ods", ending));
        assert!(!ran.exits(0).prints(says).err.contains("warning"), "{folder}");
        assert_eq!(lab.table("hw/deal").len(), people);
    }
    case("sectioned-roster", |config| config).1.says("open a later section (9..11)");
    case("html-table", |config| config).1.exits(2).says("this is a web page");
}

#[test]
fn other_sheets_are_named_until_the_key_chooses_one() {
    case("several-sheets", |config| config)
        .1
        .exits(0)
        .says("warning")
        .says("`Section B`")
        .says("sheet =");
    let (_, ran) = case("several-sheets", |config| config + "sheet = 'section b'");
    assert!(!ran.exits(0).says("sheet `Section B`").err.contains("warning"));
    case("several-sheets", |config| config + "sheet = ['Section A', 'Section B']")
        .1
        .says("`Section B` is not read");
    case("several-sheets", |config| config + "sheet = 'C'").1.exits(2).says("Section A, Section B");

    let lab = Lab::with("[jewels.hw]\nstrategies = ['bfs']\nfrom = 'all.xlsx'");
    let mut workbook = Workbook::new();
    for (name, rows) in [
        ("Notes", [["Due on Friday", ""], ["Ask the office", ""]]),
        ("Class", [["Name", "start"], ["Ann", "DEDEEEDED"]]),
        ("Answers", [["Name", "answer"], ["Ann", "B2"]]),
    ] {
        workbook.add_worksheet().set_name(name).unwrap().write_row_matrix(0, 0, rows).unwrap();
    }
    workbook.save(lab.path("all.xlsx")).unwrap();
    lab.run("run c.toml").exits(0).says("only the sheet `Class`").says("`Notes`");
    lab.write(
        "c.toml",
        lab.read("c.toml") + "\nanswers = 'all.xlsx'\nsheet = ['Class', 'Answers']",
    );
    lab.run("run c.toml").exits(0).prints("1 shortest");
}

#[test]
fn in_doubt_a_row_is_a_person_with_a_warning() {
    for (class, people, warns) in [
        ("name\nAda\nMax\n", 2, true),
        ("name\nAda\nBo\nAverage\n", 2, false),
        ("name\nAda\nPrinted on 4 May\n", 2, true),
        ("name,id\nAda,7001\nTotal,7002\n", 2, false),
        ("name,id\nAda,7001\nBo,7002\nMax,\n", 3, true),
        ("name,id,score\nAda,7001,3\nBo,7002,5\nMin,,3\nMax,,5\n", 2, false),
        ("name,id\nAda,700101\nBo,700102\nTotal,2\n", 2, false),
        ("username,score\nada,3\nbo,5\nTotal,8\n", 2, false),
        ("name,id\nAda,7001\nBo,7002\n\nMaria de la Cruz,\n", 3, true),
    ] {
        let lab = Lab::with("[jewels.hw]\nstrategies = ['bfs']\nfrom = 'class.csv'");
        lab.write("class.csv", class);
        let has_warning = lab.run("run c.toml").exits(0).err.contains("may be no person");
        assert_eq!((lab.table("hw/deal").len(), has_warning), (people, warns), "{class}");
    }
    let (_, ran) = marked("name,start\nAnn,*\n", "name,answer\nAnn,*\nTest Student,*\n", "");
    ran.exits(0)
        .says("warning: hw: 1 row of a.csv with an answer will earn nothing")
        .says("line 3");
}

#[test]
fn a_counter_identifies_nobody() {
    let class = "id,name,start\n1,Ann,*\n2,Bo,*\n4,Cy,*\n";
    marked(class, "ID,Completion time,answer\n1,9:00,*\n4,9:05,*\n", "")
        .1
        .exits(2)
        .says("cannot tell");
    marked(class, "ID,answer\n1,*\n4,*\n", "").1.exits(0).says("may be a form's own counter");
    let (lab, ran) = marked(class, "ID,name,answer\n1,Ann,*\n4,Bo,*\n", "");
    assert!(!ran.err.contains("warning"));
    assert_eq!(cells(&lab, "marks", "verdict"), "shortest shortest missing");
}

#[test]
fn names_match_however_they_are_spelled() {
    let class = "name,start\nSéan O’Brien,*\nJosé,*\nJose,*\nSøren Łuk,*\n";
    let (lab, _) =
        marked(class, "name,answer\n\"o'brien, sean\",*\nJose\u{301},*\nSoren Luk,*\n", "");
    assert_eq!(cells(&lab, "marks", "verdict"), "shortest shortest missing shortest");
}

#[test]
fn the_latest_submission_counts_and_the_run_says_how_it_knows() {
    for (header, [later, earlier], keys, says) in [
        ("Attempt #", ["10", "9"], "", "the latest by `Attempt #`"),
        (
            "Timestamp",
            ["2026/10/03 1:20:00 PM GMT+1", "2026/10/03 11:20:00 AM GMT+1"],
            "",
            "by `Timestamp`",
        ),
        (
            "Completed",
            ["3 October 2026  12:05 AM", "30 September 2026  6:20 PM"],
            "",
            "by `Completed`",
        ),
        ("Zeitstempel", ["01.10.2026 08:00", "02.09.2026 09:00"], "", "by `Zeitstempel`"),
        ("Submitted", ["1/10/26 8:00", "30/9/26 9:00"], "", "by `Submitted`"),
        ("When", ["10:00", "9:30"], "columns = { time = 'When' }", "by `When`"),
    ] {
        let (lab, ran) = marked(
            "name,start\nAnn,*\n",
            &format!("name,{header},answer\nAnn,{later},*\nAnn,{earlier},A1\n"),
            keys,
        );
        assert!(!ran.exits(0).prints(says).err.contains("warning"));
        assert_eq!(cells(&lab, "marks", "verdict"), "shortest", "{header}");
    }
    let with_times = |times: [&str; 2]| {
        marked(
            "name,start\nAnn,*\n",
            &format!("name,Timestamp,answer\nAnn,{},A1\nAnn,{},*\n", times[0], times[1]),
            "",
        )
    };
    let (lab, ran) = with_times(["1/10/26", "2/9/26"]);
    ran.says("dates are read with the month first");
    assert_eq!(cells(&lab, "review", "reason"), "dates");
    assert!(!with_times(["1/10/26", "2/10/26"]).1.exits(0).err.contains("warning"));
    with_times(["1/10/26", "day 2"]).1.prints("furthest down").says("\"day 2\" on line 3");
}

#[test]
fn what_a_spreadsheet_or_moodle_did_to_an_answer_costs_nothing_in_silence() {
    let lab = Lab::with("[problems.hw]\nrules = 24\nfrom = 'in.csv'");
    lab.write("in.csv", "dice,target,answer\n[8 4 2],1,2002-08-04\n[8 4 2],1,1\n[8 4 2],1,'=8/4/2\n[8 4 2],2,'-(2-8)-4\n[8 4 2],1,<p>8 &divide; 4 &divide; 2</p>\n");
    lab.run("run c.toml").exits(0).prints("2 answers to look at");
    assert!(cells(&lab, "marks", "verdict").ends_with(" valid valid valid"));
    assert_eq!(cells(&lab, "review", "reason"), "spreadsheet spreadsheet");
}

#[test]
fn the_question_column_can_be_named() {
    let class = "name,question,start\nAnn,1,*\nAnn,2,*\n";
    let answers = "name,Task,answer\nAnn,Task 2,*\nAnn,Task 7,*\n";
    marked(class, answers, "").1.exits(2).says("question = ");
    let (lab, ran) = marked(class, answers, "columns = { question = 'Task' }");
    ran.exits(0).says("no such question");
    assert_eq!(
        [cells(&lab, "marks", "verdict"), cells(&lab, "review", "reason")],
        ["missing shortest", "misplaced left-out"]
    );
}

#[test]
fn a_table_never_begins_with_a_bare_id() {
    let (lab, _) = case("form-counter", |config| config);
    assert!(lab.read("results/c/hw/scores.csv").starts_with("\"ID\",Name,"));
}

#[test]
fn an_answer_in_the_wrong_place_is_listed_for_review() {
    let class = "name,id,start\nZoë Müller,4220,*\nPat,4230,DEDEEEDED\n";
    let sheet = "name,question,start\nAnn,1,*\nAnn,2,DEDEEEDED\n";
    for (class, answers, reasons, says) in [
        (class, "id,answer\n4230,*\n4230,B2\n", "misplaced", "line 2 has under Pat"),
        (class, "id,answer\n4220,A1\n4230,*\n4230,B2\n", "misplaced", "line 3 has under Pat"),
        (class, "id,answer\n4220,A1\n422,*\n4230,B2\n", "misplaced left-out", "nobody's name"),
        (class, "id,answer,Comments\n4220,A1,\n4220,,*\n4230,B2,\n", "misplaced", "`Comments`"),
        (class, "id,answer,Comments\n4220,A1,Sorry: *\n4230,B2,\n", "misplaced", "`Comments`"),
        (sheet, "name,answer 1,answer 2\nAnn,,B2; *\n", "misplaced", "`answer 2`"),
        (class, "name,id,answer\nZoe Mueller,4230,A1\nPat,4230,B2\n", "identifier", "Zoe Mueller"),
        (class, "id,answer,answer\n4220,,*\n4230,B2,\n", "misplaced", "another column"),
        (sheet, "name,answer 1,answer 2\nAnn,B2,*\n", "misplaced misplaced", "under `answer 2`"),
    ] {
        let (lab, ran) = marked(class, answers, "");
        ran.exits(0).prints(says);
        assert_eq!(cells(&lab, "review", "reason"), reasons);
    }
    marked(class, "id,answer\n4220,\"B2\\, B2\\, C2\\, B3\"\n", "")
        .1
        .prints("1 shortest")
        .prints("No submission (1): Pat.");
}

#[test]
fn a_wrong_first_spell_is_no_label_to_look_past() {
    for (answer, reasons) in [("A1 *", ""), ("Q1 *", "misplaced"), ("1) *", "misplaced")] {
        let answers = format!("id,answer,Comments\n4220,A3,{answer}\n");
        let (lab, _) = marked("id,start\n4220,*\n", &answers, "");
        let review = lab.table("hw/review");
        assert_eq!(review.iter().map(|row| &*row["reason"]).collect::<String>(), reasons);
    }
}

#[test]
fn a_remark_beside_an_empty_answer_is_no_misplaced_answer() {
    let class = "id,start\n4220,*\n4230,DEDEEEDED\n4240,DEDEEEDED\n";
    let answers = "id,answer,Comments\n4220,,*\n4230,,That was hard!\n4240,,Sorry\n";
    let (lab, ran) = marked(class, answers, "");
    ran.exits(0);
    assert_eq!(
        [cells(&lab, "review", "who"), cells(&lab, "review", "reason")],
        ["4220", "misplaced"]
    );
}

#[test]
fn swapped_answers_are_found_however_large_the_class() {
    let (mut class, mut answers) =
        ("id,question,start\n".to_owned(), "id,answer 1,answer 2\n".to_owned());
    for id in 100_000..104_000 {
        class += &format!("{id},1,*\n{id},2,DEDEEEDED\n");
        answers += &format!("{id},A1,A1 C3\n");
    }
    class += "200000,1,*\n200000,2,DEDEEEDED\n";
    let (lab, ran) = marked(&class, &(answers + "200000,B2,*\n"), "");
    ran.exits(0);
    assert_eq!(cells(&lab, "review", "reason"), "misplaced misplaced");
    assert_eq!(cells(&lab, "review", "who"), "200000 200000");
}

#[test]
fn on_a_shared_sheet_a_classmates_id_or_an_equation_in_a_comment_is_not_lost() {
    let marked = |answers: &str| {
        let lab =
            Lab::with("[problems.hw]\nrules = 24\nproblems = ['3 3 8 8 = 24']\nanswers = 'a.csv'");
        lab.write("a.csv", answers.replace('@', "8 / (3 - 8/3)"));
        let ran = lab.run("run c.toml").exits(0);
        (cells(&lab, "review", "reason"), ran)
    };
    let (reasons, ran) = marked("id,name,answer\n2412,Leo Rossi,8 * 3\n2412,Noah Klein,@\n");
    assert!(reasons.contains("left-out"), "{reasons}");
    ran.says("may be somebody else's").says("Noah Klein");
    assert_eq!(marked("id,name,answer\n2412,Leo Rossi,8 * 3\n2412,Leo Rosi,@\n").0, "identifier");
    for comment in [
        "I meant @",
        "Q1 should be @.",
        "for 1 I meant @",
        "1) @",
        "#1 @",
        "@ for question 1",
        "it is @ = 24 I think",
    ] {
        let answers = format!("id,answer,Comments\n2412,8 * 3,{comment}\n2413,8 + 3,\n");
        assert_eq!(marked(&answers).0, "misplaced", "{comment}");
    }
}
