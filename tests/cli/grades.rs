//! Corrections, the file to upload, and the teacher's own words on paper.

mod declared;

use crate::lab::*;

const HOMEWORK: &str =
    "[jewels.x]\nstrategies = ['bfs']\noptimal_length = '3..4'\nfrom = 'class.csv'";
const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (88101),Homework 1 (88102),Current Score\n\
    Points Possible,,,,,10.00,1.00,(read only)\n\
    \"Okafor, Ada\",4101,00900,ada,Lab A,7.00,,70\n\
    \"Lind, Bo\",4102,00911,bo,Lab A,9.00,,90\n\
    \"Marsh, Cy\",4107,,cy,Lab B,8.00,,80\n";

/// Only Ada has answered. Also gives everybody's solution.
fn answered(keys: &str) -> (Lab, Vec<String>) {
    let lab = Lab::with(HOMEWORK);
    lab.write("class.csv", CANVAS);
    lab.run("run c.toml").exits(0);
    let moves = column(&lab.table("x/starts"), "moves");
    lab.write("a.csv", format!("name,answer\nAda Okafor,{}\nCy Marsh,help\n", moves[0]));
    lab.configure(&format!("{HOMEWORK}\nanswers = 'a.csv'\n{keys}"));
    (lab, moves)
}

#[test]
fn corrected_marks_say_so_and_reach_the_gradebook_which_has_no_other_grade() {
    let (lab, moves) = answered("overrides = 'fixes.csv'\ngradebook = 'Homework 1 (88102)'");
    lab.write(
        "fixes.csv",
        format!("Name;Answer;Points;Note\nBo Lind;{};;by e-mail\nCy Marsh;;0,5;\n", moves[1]),
    );
    for command in ["run c.toml", "run c.toml --force"] {
        assert!(
            !lab.run(command).exits(0).prints("fixes.csv corrects 2 marks").err.contains("warning")
        );
        assert_eq!(
            lab.read("results/c/x/gradebook.csv"),
            "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (88102)\n\
             \"Okafor, Ada\",4101,00900,ada,Lab A,1\n\
             \"Lind, Bo\",4102,00911,bo,Lab A,1\n\
             \"Marsh, Cy\",4107,,cy,Lab B,0.5\n"
        );
    }
    let notes = column(&lab.table("x/marks"), "note");
    assert_eq!(notes[1], "corrected, with the answer from fixes.csv: by e-mail");
    assert!(notes[2].starts_with("corrected, with the points") && lab.table("x/review").is_empty());
}

#[test]
fn an_upload_lowers_a_grade_only_by_an_override() {
    let (lab, _) = answered("gradebook = ' quiz (88101) '");
    lab.write("a.csv", lab.read("a.csv").replace("help", "A1"));
    lab.run("run c.toml")
        .exits(0)
        .says("changes the grades that `Quiz (88101)` has for Okafor, Ada (from 7.00 to 10);")
        .prints("has a higher grade (1): Marsh, Cy (has 8.00).");
    assert_eq!(column(&lab.table("x/gradebook"), "Quiz (88101)"), ["10"]);
    lab.write("c.toml", lab.read("c.toml") + "\noverrides = 'fixes.csv'");
    for (fixes, grades) in [("answer\nCy Marsh,B1", "10"), ("points\nCy Marsh,0.2", "10 2")] {
        lab.write("fixes.csv", format!("name,{fixes}\n"));
        lab.run("run c.toml").exits(0);
        assert_eq!(column(&lab.table("x/gradebook"), "Quiz (88101)").join(" "), grades);
    }
}

#[test]
fn a_copied_row_of_the_review_list_hides_no_later_answer() {
    let (lab, moves) = answered("points = { valid = 5 }");
    lab.run("run c.toml").exits(0).says("set `shortest` too");
    lab.write("fixes.csv", lab.read("results/c/x/review.csv"));
    lab.write("c.toml", lab.read("c.toml") + "\noverrides = 'fixes.csv'");
    lab.run("run c.toml").exits(0);
    lab.write("a.csv", lab.read("a.csv") + &format!("Cy Marsh,{}\n", moves[2]));
    lab.run("run c.toml").exits(2).says("would hide the one on line 4");
}

#[test]
fn a_bad_correction_changes_no_mark() {
    let (lab, _) = answered("overrides = 'fixes.csv'");
    lab.write("fixes.csv", "name,points\n");
    lab.run("run c.toml").exits(0);
    let before = files(&lab.path("results"));
    for (fixes, cause) in [
        ("name,points\nBo Lind,1\nDi Ng,1\n", "fixes.csv:3: \"Di Ng\" is not exactly one person"),
        ("name,points\nTotal,1\n", "is not exactly one person"),
        ("name,id,points\nBo Lind,4101,1\n", "two different people"),
        ("name,score\nBo Lind,1\n", "no `answer` and no `points`"),
        ("name,points\nBo Lind,ill\n", "not a number of points"),
        ("name,question,points\nBo Lind,2,1\n", "has 1 question"),
        ("name,points\nBo Lind,1\nbo lind,0\n", "line 2 corrects the same mark"),
    ] {
        lab.write("fixes.csv", fixes);
        lab.run("run c.toml").exits(2).says(cause);
        assert_same(&files(&lab.path("results")), &before);
    }
}

#[test]
fn a_correction_on_a_sheet_needs_its_question() {
    let lab = Lab::with(
        "[jewels.x]\nstarts = ['DEDEEEDED', 'DREREDEDR']\nanswers = 'a.csv'\noverrides = 'fixes.csv'",
    );
    lab.write("a.csv", "name,answer 1,answer 2\nAnn,B2,A1\n");
    lab.write("fixes.csv", "name,points\nAnn,2\n");
    lab.run("run c.toml").exits(2).says("column `question`");
    lab.write("fixes.csv", "name,question,points\nAnn,2,2\n");
    lab.run("run c.toml").exits(0);
    assert_eq!(column(&lab.table("x/marks"), "points"), ["1.0000", "2.0000"]);
}

#[test]
fn a_moodle_gradebook_has_names_and_ids() {
    let lab = Lab::with(
        "[jewels.x]\nfrom = 'class.csv'\nanswers = 'a.csv'\ngradebook = 'Pendant'\nnew_column = true\nout_of = 1",
    );
    lab.write("class.csv", "First name,Surname,ID number,Department,Email address,Exam,start\nAda,Okafor,900,Maths,ada@x.edu,1234,DEDEEEDED\n");
    lab.write("a.csv", "Email address,answer\nada@x.edu,B2\n");
    lab.run("run c.toml").exits(0);
    assert_eq!(
        lab.read("results/c/x/gradebook.csv"),
        "First name,Surname,ID number,Email address,Pendant\nAda,Okafor,900,ada@x.edu,1\n"
    );
}

#[test]
fn the_teachers_words_rerun_nothing_and_new_pages_are_named() {
    let lab = Lab::new();
    let configure = |keys: &str| {
        lab.write(
            "c.toml",
            format!(
                "[output]\ncharts = []\nreports = ['html']\n{HOMEWORK}\nhandout = true\n{keys}"
            ),
        )
    };
    lab.write("class.csv", "name\nAnn\nCy\n");
    configure("");
    lab.run("run c.toml").exits(0);
    configure("title = 'Week <3>'\ninstructions = 'Due & done'");
    lab.run("run c.toml").exits(0).says("x: unchanged, so skipped");
    let handout = lab.read("results/c/x/handout.html");
    assert_eq!(
        ["<h1>Week &lt;3&gt;", "Due &amp; done", "R is a ruby"]
            .map(|it| handout.matches(it).count()),
        [2; 3]
    );
    assert!(
        ["x/key.html", "report.html"]
            .iter()
            .all(|it| lab.read(&format!("results/c/{it}")).contains(">Week &lt;3&gt;"))
    );
    lab.write("class.csv", "name\nAnn\nBo\nCy\nDi\nEd\nFlo\n");
    lab.run("run c.toml").exits(0).prints("to print: pages 2, 4-6.");
}

#[test]
fn the_key_has_no_brackets_that_change_nothing() {
    let config = std::fs::read_to_string(project("configs/primary.toml")).unwrap();
    let lab = Lab::after(
        &config.replace("sample = 12", "sample = 300").replace("count = 3", "count = 4"),
    );
    // Brackets round the last term of a sum change nothing.
    let has_idle_brackets = |text: &str| {
        text.split(" + (").skip(1).any(|rest| rest.split_once(')').unwrap().1.starts_with(" ="))
    };
    assert!(has_idle_brackets(&lab.read("results/c/worksheet/key.csv")));
    let key = lab.read("results/c/worksheet/key.html");
    assert!(!has_idle_brackets(key.split_once("<tbody").unwrap().1) && key.contains(") × "));
}

#[test]
fn a_percentage_in_an_ods_file_is_kept_and_a_low_grade_is_raised() {
    use std::io::Write;
    let text = |text: &str| {
        format!(
            "<table:table-cell office:value-type='string'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |name: &str, kind: &str, grade: &str| {
        let grade =
            format!("<table:table-cell office:value-type='{kind}' office:value='{grade}'/>");
        format!("<table:table-row>{}{grade}</table:table-row>", text(name))
    };
    let content = format!(
        "<office:document-content><table:table table:name='a'><table:table-row>{}{}</table:table-row>{}{}</table:table></office:document-content>",
        text("name"),
        text("Quiz"),
        row("Ada", "percentage", "0.9"),
        row("Bo", "float", "0.9")
    );
    let config = HOMEWORK.replace("class.csv", "class.ods");
    let lab = Lab::with(&config);
    let mut book = zip::ZipWriter::new(std::fs::File::create(lab.path("class.ods")).unwrap());
    for (name, part) in [
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ] {
        book.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        book.write_all(part.as_bytes()).unwrap();
    }
    book.finish().unwrap();
    lab.run("run c.toml").exits(0);
    let moves = column(&lab.table("x/starts"), "moves");
    lab.write("a.csv", format!("name,answer\nAda,{} A1 A1 A1\nBo,{}\n", moves[0], moves[1]));
    let keys = "answers = 'a.csv'\ngradebook = 'Quiz'\nout_of = 10\npoints = { valid = 0.5 }";
    lab.configure(&format!("{config}\n{keys}"));
    lab.run("run c.toml").exits(0).prints("Ada (has 90%)");
    assert_eq!(column(&lab.table("x/gradebook"), "name"), ["Bo"]);
}
