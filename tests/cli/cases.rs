//! Files as users bring them, from `tests/data/cases`.

use crate::lab::*;

const BFS: &str = "[jewels.x]\nstrategies = ['bfs']";
const HANDS: &str = "[problems.x]\nrules = 24";

/// Runs `experiment` with one of the files as its `from`.
fn from(experiment: &str, file: &str) -> (Lab, Ran) {
    let lab = Lab::with(&format!("{experiment}\nfrom = '{file}'"));
    lab.copy_in("tests/data/cases", ".");
    let ran = lab.run("run c.toml").exits(0);
    (lab, ran)
}

fn verdicts(lab: &Lab) -> String {
    column(&lab.table("x/marks"), "verdict").join(" ")
}

#[track_caller]
fn assert_warns(ran: &Ran, words: &[&str]) {
    let is_it =
        |line: &str| line.starts_with("warning") && words.iter().all(|word| line.contains(word));
    assert!(ran.err.lines().any(is_it), "{}", ran.err);
}

#[test]
fn rows_that_are_no_person_are_left_out_but_use_up_their_draw() {
    let (lab, ran) = from(BFS, "canvas-gradebook.csv");
    let ran = ran.prints(
        "line 2 (\"Manual Posting\"), line 3 (\"Points Possible\") and line 7 (\"Student, Test\")",
    );
    assert!(!ran.prints("recognised by `SIS User ID`").err.contains("warning"));
    let first_draws = column(&Lab::after(&format!("{BFS}\nsample = 6")).table("x/starts"), "start");
    assert_eq!(column(&lab.table("x/deal"), "start"), first_draws[2..5]);
    let (lab, _) = from(BFS, "moodle-average.csv");
    assert_eq!(column(&lab.table("x/starts"), "Surname"), ["Okafor", "Lind"]);
}

#[test]
fn other_systems_extra_rows_are_left_out_but_people_with_such_names_are_not() {
    let people = |file: &str| {
        let lab = Lab::with(&format!("{BFS}\nfrom = 'in.csv'"));
        lab.write("in.csv", file);
        lab.run("run c.toml").exits(0);
        lab.table("x/deal").len()
    };
    let qualtrics = "StartDate,Q1,Q2\nStart Date,Your name,Your e-mail\n\"{\"\"ImportId\"\":\"\"startDate\"\"}\",\"{\"\"ImportId\"\":\"\"QID1\"\"}\",x\n2026-02-01 10:00,Ada,a@example.edu\n";
    assert_eq!(people(qualtrics), 1);
    assert_eq!(
        people(
            "Respondent ID,Name,Email\n,Open-Ended Response,Open-Ended Response\n11823,Ada,a@example.edu\n"
        ),
        1
    );
    assert_eq!(people("name,score\nMean,3\nAda,5\nAverage,4\nTotal: 2 students,\n"), 2);
    assert_eq!(people("Last name,First name\nOkafor,Ada\nStudent,Test\nSum,Mei\n"), 2);
    assert_eq!(people("Ada Okafor,00900000\nBo Lind,00900001\n"), 2);
    assert_eq!(people("name,id\n-----,---\nAda,7\n...,\nBo,8\n"), 2);
}

#[test]
fn a_workbook_and_a_list_without_a_header_are_rosters() {
    let (lab, _) = from(BFS, "moodle-roster.xlsx");
    assert_eq!(lab.table("x/deal").len(), 3);
    assert!(lab.read("results/c/x/deal.csv").contains(",00900000,"));
    let (lab, _) = from(BFS, "no-header.csv");
    assert_eq!(column(&lab.table("x/deal"), "column_1"), ["Ada Okafor", "Bo Lind", "Cy Marsh"]);
}

#[test]
fn a_workbook_that_unpacks_past_the_limit_is_refused() {
    let lab = Lab::with(&format!("{BFS}\nfrom = 'in.xlsx'"));
    let mut bytes = std::fs::read(project("tests/data/cases/moodle-roster.xlsx")).unwrap();
    let entry = bytes.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&((1u32 << 30) + 1).to_le_bytes());
    lab.write("in.xlsx", &bytes);
    lab.run("run c.toml").exits(2).says("unpacks to more than the limit");
    lab.write("in.xlsx", &bytes[..entry]);
    lab.run("run c.toml").exits(2).says("save it again");
}

#[test]
fn a_guessed_encoding_is_shown_and_the_key_settles_it() {
    for (file, guess, shown, encoding, name) in [
        ("gbk.csv", "gbk", "王小明", "gbk", "王小明"),
        ("cp1250.csv", "windows-1252", "£ukasz Dvoøák", "windows-1250", "Łukasz Dvořák"),
    ] {
        assert_warns(&from(BFS, file).1, &[shown, &format!("encoding = \"{guess}\"")]);
        let (lab, ran) = from(&format!("{BFS}\nencoding = '{encoding}'"), file);
        assert!(lab.read("results/c/x/deal.csv").contains(name) && !ran.err.contains("warning"));
    }
    let lab = Lab::with(&format!("{BFS}\nfrom = 'in.csv'\nencoding = 'macintosh'"));
    lab.write("in.csv", b"name\n\x83l\x8Fve\n");
    lab.run("run c.toml").exits(0);
    assert_eq!(lab.table("x/deal")[0]["name"], "Élève");
    lab.write("in.csv", b"\xEF\xBB\xBFname\n\x83l\x8Fve\n");
    assert_warns(&lab.run("run c.toml"), &["no letters in its encoding"]);
}

#[test]
fn a_column_that_is_not_read_is_named_with_the_key_that_would_read_it() {
    let questions = "{ start = 'What was your starting pendant?', answer = 'What sequence of moves did your program print?' }";
    for (file, holds, columns, marks) in [
        ("form-questions.csv", "pendants", questions, "shortest shortest"),
        (
            "moodle-responses.csv",
            "pendants",
            "{ start = 'Response 1', answer = 'Response 2' }",
            "shortest",
        ),
        ("your-answer.csv", "spells", "{ answer = 'Your answer' }", "shortest"),
        ("moves-header.csv", "spells", "{ answer = 'moves' }", "wrong wrong"),
    ] {
        assert_warns(&from(BFS, file).1, &[holds, "columns = {"]);
        let (lab, ran) = from(&format!("{BFS}\ncolumns = {columns}"), file);
        assert!(!ran.err.contains("warning"), "{}", ran.err);
        assert_eq!(
            [verdicts(&lab), column(&lab.table("x/starts"), "verdict").join(" ")],
            [marks; 2]
        );
    }
    assert_warns(&from(BFS, "form-no-start.csv").1, &["holds answers", "`answers`"]);
    assert_warns(&from("[dice.x]", "nums.csv").1, &["columns = { dice = \"nums\" }"]);
    for file in ["nums.csv", "die-columns.csv", "equations.csv"] {
        assert_warns(&from("[dice.x]", file).1, &["[problems.NAME]"]);
    }
    assert_warns(
        &from("[problems.x]", "student-codes.csv").1,
        &["columns = { answer = \"codes\" }"],
    );
}

#[test]
fn one_bad_row_does_not_stop_the_marking() {
    for (file, marks) in [
        ("sep-pipe.csv", "shortest"),
        ("moodle-unfinished.csv", "shortest missing"),
        ("mistyped-start.csv", "shortest unreadable unreadable shortest"),
        ("full-width.csv", "shortest valid"),
    ] {
        assert_eq!(verdicts(&from(BFS, file).0), marks, "{file}");
    }
    let (lab, ran) = from(BFS, "mistyped-start.csv");
    assert!(lab.table("x/marks")[1]["note"].contains("8 jewels"));
    ran.prints("2 shortest and 2 unreadable").prints("2 answers to look at");
}

#[test]
fn no_submission_is_dropped_unannounced() {
    let (lab, ran) = from(&format!("{BFS}\ndistinct = 'symmetry'"), "resubmitted.csv");
    assert_warns(&ran, &["`distinct`"]);
    assert_eq!(verdicts(&lab), "wrong shortest shortest shortest");
}

#[test]
fn the_last_answer_counts_against_the_pendant_that_was_dealt() {
    let lab = Lab::with(&format!("{BFS}\nfrom = 'dealt.csv'\nanswers = 'resubmitted.csv'"));
    lab.copy_in("tests/data/cases", ".");
    lab.write("dealt.csv", "name,e-mail,start\nAda,ada@example.edu,DREREDEDR\nBo,BO@example.edu,DEDEEEDED\nDi,di@example.edu,DDDDDDDDD\n");
    let ran = lab.run("run c.toml").exits(0);
    assert_warns(&ran, &["line 4", "another `start`"]);
    assert_warns(&ran, &["line 5", "cy@example.edu"]);
    assert_eq!(verdicts(&lab), "shortest missing missing");
    assert_eq!(
        lab.read("results/c/x/scores.csv"),
        "name,e-mail,total_points\nAda,ada@example.edu,1.0000\nBo,BO@example.edu,0.0000\nDi,di@example.edu,0.0000\n"
    );
}

#[test]
fn a_notation_is_right_under_its_first_cell_and_named_otherwise() {
    for (first_cell, name) in
        [("0", "zerolist"), ("1", "one"), ("(0,0)", "pairs0"), ("(1,1)", "pairs1")]
    {
        let mark = |keys: &str| {
            let (lab, _) = from(&format!("{BFS}\n{keys}"), "spell-notations.csv");
            assert_eq!(lab.table("x/starts")[0]["moves"], "B2 B2 C2 B3");
            lab.table("x/marks").into_iter().find(|row| row["name"] == name).unwrap()
        };
        assert_eq!(mark(&format!("first_cell = '{first_cell}'"))["verdict"], "shortest");
        assert!(mark("")["note"].contains(&format!("first_cell = \"{first_cell}\"")));
    }
}

#[test]
fn equations_and_codes_are_marked() {
    let (lab, _) = from(HANDS, "equations.csv");
    assert_eq!(verdicts(&lab), "valid valid wrong valid wrong");
    assert!(
        lab.table("x/marks").iter().all(|row| row["verdict"] == "valid" || !row["note"].is_empty())
    );
    let (lab, _) = from("[problems.x]\ncolumns = { answer = 'codes' }", "student-codes.csv");
    assert_eq!(verdicts(&lab), "valid valid valid");
    assert!(lab.table("x/marks")[1]["note"].contains("not the first"));
    let (lab, _) = from(&format!("{HANDS}\ncolumns = {{ dice = 'nums' }}"), "nums.csv");
    assert_eq!(column(&lab.table("x/problems"), "solvable").concat(), "1101");
}
