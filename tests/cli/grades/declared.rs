//! The gradebook's column, its scale, and who is left out of it.

use crate::exports::marked;
use crate::lab::*;

const MOODLE: &str = "First name,Last name,Email address,Assignment: Homework 3 (Real),Course total (Real),start\n\
    Ann,Lee,a@x.edu,95.00,95.00,*\nBo,Li,b@x.edu,-,-,*\nCy,Ng,c@x.edu,-,-,*\n";
const MOODLE_ANSWERS: &str = "email,answer\na@x.edu,A1\nb@x.edu,*\nc@x.edu,A1\n";
const MOODLE_COLUMN: &str = "gradebook = 'Assignment: Homework 3 (Real)'";
const CANVAS_COLUMN: &str = "gradebook = 'HW (7)'";

/// People `P0`, `P1`, …, each with a grade out of 20 and an answer.
fn canvas(people: &[(&str, &str)], keys: &str) -> (Lab, Ran) {
    let mut class = "Student,ID,HW (7),start\nPoints Possible,,20.00,\n".to_owned();
    let mut answers = "name,answer\n".to_owned();
    for (number, (grade, answer)) in people.iter().enumerate() {
        class += &format!("P{number},{},{grade},*\n", 4_100 + 3 * number);
        answers += &format!("P{number},{answer}\n");
    }
    marked(&class, &answers, keys)
}

/// Each row's first cell and its grade.
fn upload(lab: &Lab) -> String {
    let text = lab.read("results/c/hw/gradebook.csv");
    let ends = |line: &str| {
        format!("{}={}", line.split(',').next().unwrap(), line.rsplit(',').next().unwrap())
    };
    text.lines().skip(1).map(ends).collect::<Vec<_>>().join(" ")
}

fn add_keys(lab: &Lab, keys: &str) -> Ran {
    lab.write("c.toml", format!("{}\n{keys}", lab.read("c.toml")));
    lab.run("run c.toml")
}

fn add_overrides(lab: &Lab, rows: &str) -> Ran {
    lab.write("fixes.csv", rows);
    add_keys(lab, "overrides = 'fixes.csv'")
}

#[test]
fn a_grade_that_is_no_number_is_kept_until_an_override_gives_points() {
    let people = [("A-", "A1"), ("complete", "*"), ("90%", "A1"), ("", "A1"), ("20.00", "*")];
    let (lab, ran) = canvas(&people, CANVAS_COLUMN);
    let ran = ran.exits(0).prints("(3): P0 (has A-), P1 (has complete), P2 (has 90%).");
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    assert_eq!(upload(&lab), "P3=0 P4=20");
    add_overrides(&lab, "name,points\nP0,0.5\n").exits(0).says("has for P0 (from A- to 10);");
    assert_eq!(upload(&lab), "P0=10 P3=0 P4=20");
}

#[test]
fn an_answer_that_may_be_right_waits_for_an_override() {
    let answers = ["the middle one twice", "5 5 6 8", "4 4 5 7", "5568", "1 2"];
    let people = answers.map(|answer| ("", answer));
    let keys = format!("{CANVAS_COLUMN}\nfirst_cell = 1");
    let (lab, ran) = canvas(&people, &keys);
    ran.exits(0).prints("may be right (3): P0, P2, P3.").prints("set points = { unreadable = 0 }.");
    assert_eq!(upload(&lab), "P1=20 P4=0");
    add_overrides(&lab, "name,answer,points\nP0,5 5 6 8,\nP2,,0\nP3,still unclear,\n").exits(0);
    assert_eq!(upload(&lab), "P0=20 P1=20 P2=0 P4=0");
    let (lab, _) = canvas(&people, &format!("{keys}\npoints = {{ unreadable = 0 }}"));
    assert_eq!(upload(&lab), "P0=0 P1=20 P2=0 P3=0 P4=0");
}

#[test]
fn every_doubt_on_a_sheet_must_be_settled() {
    let class = "name,question,start\nAnn,1,*\nAnn,2,DEDEEEDED\n";
    let (lab, ran) =
        marked(class, "name,answer 1,answer 2\nAnn,B2,*\n", "gradebook = 'HW'\nout_of = 10");
    ran.exits(0).prints("may be right (1): Ann.");
    add_overrides(&lab, "name,question,points\nAnn,1,1\n").exits(0);
    assert_eq!(upload(&lab), "");
    lab.write("fixes.csv", "name,question,points\nAnn,1,1\nAnn,2,1\n");
    lab.run("run c.toml").exits(0);
    assert_eq!(upload(&lab), "Ann=10");
}

#[test]
fn everybody_who_is_left_out_is_named() {
    canvas(&[("B+", "*"); 40], CANVAS_COLUMN).1.exits(0).prints("P38 (has B+), P39 (has B+).");
}

#[test]
fn a_header_that_the_class_list_lacks_is_an_error_that_offers_the_closest() {
    for header in ["Homework 3", "Assignment:_Homework_3_(Real)", "Asignment: Homework 3 (Real)"] {
        let keys = format!("gradebook = '{header}'\nout_of = 100");
        let (lab, ran) = marked(MOODLE, MOODLE_ANSWERS, &keys);
        ran.exits(2)
            .says("c.toml:8:")
            .says("closest:\n  gradebook = \"Assignment: Homework 3 (Real)\"\n")
            .says("\n  new_column = true");
        assert!(!lab.path("results").exists());
        add_keys(&lab, "new_column = true").exits(0);
        assert_eq!(upload(&lab), "Ann=0 Bo=100 Cy=0");
    }
    let twice = MOODLE.replace("Course total", "assignment: homework 3");
    marked(&twice, MOODLE_ANSWERS, MOODLE_COLUMN).1.exits(2).says("two columns");
}

#[test]
fn a_column_that_is_called_new_but_is_there_keeps_its_grades() {
    let keys = format!("{MOODLE_COLUMN}\nout_of = 100\nnew_column = true");
    assert_eq!(upload(&marked(MOODLE, MOODLE_ANSWERS, &keys).0), "Bo=100 Cy=0");
}

#[test]
fn moodle_needs_a_scale_and_gets_no_row_for_somebody_excused() {
    let (lab, ran) = marked(MOODLE, MOODLE_ANSWERS, MOODLE_COLUMN);
    ran.exits(2).says("\n  out_of = 100");
    add_overrides(&lab, "email,points\nc@x.edu,EX\n")
        .exits(2)
        .says("does not say what full marks are");
    add_keys(&lab, "out_of = 100").exits(0).prints("excused (1): Cy Ng.");
    assert_eq!(upload(&lab), "Bo=100");
    lab.write("c.toml", lab.read("c.toml").replace("out_of = 100", "out_of = 12.5"));
    lab.run("run c.toml").exits(0);
    assert_eq!(upload(&lab), "Bo=12.5");
    lab.write("c.toml", lab.read("c.toml").replace("out_of = 12.5", "points = { shortest = 50 }"));
    lab.run("run c.toml").exits(0).prints("full marks are 50");
    assert_eq!(upload(&lab), "Bo=50");
}

#[test]
fn a_scale_that_cannot_be_right_is_an_error() {
    let run = |keys: &str| canvas(&[("", "*")], &format!("{CANVAS_COLUMN}\n{keys}")).1;
    run("out_of = 20").exits(0);
    run("out_of = 10").exits(2).says("has 20 points possible").says("\n  out_of = 20");
    run("points = { valid = 5 }").exits(2).says("points = { shortest = 5, valid = 5 }");
    for bad in ["0", "-1", "'ten'"] {
        run(&format!("out_of = {bad}")).exits(2).says("maximum grade");
    }
    canvas(&[("", "*")], "out_of = 20").1.exits(0).says("add `gradebook`");
}
