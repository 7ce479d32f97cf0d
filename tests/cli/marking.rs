//! Submissions, marks and handouts.

mod handouts;

use calamine::{Data, Reader, Xlsx};

use crate::lab::*;

const CLASS: &str = "Student,SIS User ID,SIS Login ID\n\"Okafor, Ada\",00900,ada@example.edu\n\"Lind, Bo\",00911,bo@example.edu\n=1+1 <b>,00922,cy@example.edu\n";
const PENDANTS: &str =
    "[jewels.x]\nstrategies = ['bfs']\noptimal_length = '3..4'\nfrom = 'class.csv'";

/// A lab that has dealt `experiment` to the class.
fn dealt(experiment: &str) -> Lab {
    let lab = Lab::with(experiment);
    lab.write("class.csv", CLASS);
    lab.run("run c.toml").exits(0);
    lab
}

fn mark(lab: &Lab, experiment: &str, answers: &str) -> Ran {
    lab.configure(&format!("{experiment}\nanswers = 'in.csv'"));
    lab.write("in.csv", answers);
    lab.run("run c.toml")
}

fn verdicts(lab: &Lab) -> String {
    column(&lab.table("x/marks"), "verdict").join(" ")
}

#[test]
fn submissions_are_joined_by_whatever_they_share_with_the_class() {
    let lab = dealt(PENDANTS);
    let moves = column(&lab.table("x/starts"), "moves");
    for (header, [ada, bo], key) in [
        ("ID,Email", ["1,ADA@example.edu", "2,bo@example.edu"], "`Email`"),
        ("When,Your number", ["9:00,900", "9:05,0911"], "`Your number`"),
        ("Surname,First name", ["Okafor,Ada", "Lind,Bo"], "`First name` and `Surname`"),
        ("Who?", ["Ada Okafor", "bo lind"], "`Who?`"),
    ] {
        let answers = format!(
            "{header},answer\n{ada},A1\n{bo},{} A1 A1 A1\n{ada},{}\n{ada},-\n",
            moves[1], moves[0]
        );
        let ran = mark(&lab, &format!("{PENDANTS}\npoints = {{ valid = 0.5 }}"), &answers).exits(0);
        assert!(
            !ran.prints(&format!("joined by their {key}"))
                .prints("1 shortest, 1 valid and 1 missing")
                .err
                .contains("warning")
        );
        assert_eq!(column(&lab.table("x/scores"), "total_points"), ["1.0000", "0.5000", "0.0000"]);
    }
    assert!(lab.read("results/c/x/marks.csv").starts_with(
        "Student,SIS User ID,SIS Login ID,question,start,answer,verdict,points,note\n"
    ));
    assert_eq!(lab.table("x/marks")[1]["note"], "3 spells too many");
}

#[test]
fn marking_stops_where_it_cannot_tell() {
    let lab = dealt(PENDANTS);
    let before = files(&lab.path("results"));
    for (keys, answers, cause) in [
        ("", "nickname,answer\nace,A1\n", "cannot tell"),
        ("", "from,partner,answer\nada@example.edu,bo@example.edu,A1\n", "name different people"),
        ("", "email,Your moves\nada@example.edu,A1 B2\n", "columns = { answer = \"Your moves\" }"),
        ("columns = { id = 'SIS Login ID' }", "email,answer\nada@example.edu,A1\n", "give a list"),
        ("seed = 2", "email,answer\nada@example.edu,A1\n", "`seed` has changed"),
    ] {
        mark(&lab, &format!("{PENDANTS}\n{keys}"), answers).exits(2).says(cause);
        assert_same(&files(&lab.path("results")), &before);
    }
    lab.run("run c.toml --out elsewhere").exits(2).says("has no deal");
    let keys = format!("{PENDANTS}\ncolumns = {{ id = ['SIS Login ID', 'from'] }}");
    mark(
        &lab,
        &keys,
        "from,partner,answer\nada@example.edu,bo@example.edu,A1\nbo@example.edu,,A1, B2\n",
    )
    .exits(0);
    assert_eq!(verdicts(&lab), "wrong unreadable missing");
}

#[test]
fn a_sheet_is_answered_across_numbered_columns_or_down_a_copy_of_the_deal() {
    const SHEETS: &str = "[problems.x]\nrules = 24\nfrom = 'class.csv'\neach = 2";
    let lab = dealt(SHEETS);
    let key = column(&lab.table("x/problems"), "solution");
    let across = |headers: &str| {
        format!("email,{headers}\nbo@example.edu,{},x,{}\nada@example.edu,24,x,\n", key[3], key[2])
    };
    for (keys, answers) in [
        ("", across("Response 2,Question 1,Response 1")),
        ("columns = { answer = ['first', 'second'] }", across("second,Question 1,first")),
        ("columns = { answer = 'Q' }", across("Q2,answer 1,Q1")),
        (
            "",
            format!(
                "email,question,answer\nbo@example.edu,2,{}\nbo@example.edu,1,{}\nada@example.edu,2,24\n",
                key[3], key[2]
            ),
        ),
    ] {
        mark(&lab, &format!("{SHEETS}\n{keys}"), &answers).exits(0);
        assert_eq!(verdicts(&lab), "missing wrong valid valid missing missing", "{answers}");
        assert_eq!(column(&lab.table("x/scores"), "total_points"), ["0.0000", "2.0000", "0.0000"]);
    }
    mark(&lab, SHEETS, &across("answer 1,answer 2,answer 3"))
        .exits(2)
        .says("3 numbered columns")
        .says("2 questions");

    let scores = lab.read("results/c/x/scores.csv");
    let copy = Lab::new();
    copy.write(
        "deal.csv",
        lab.read("results/c/x/deal.csv") + "Gone,00933,di@example.edu,1,[1 2 3 4],24,0\n",
    );
    let ran = mark(
        &copy,
        &SHEETS.replace("class.csv", "deal.csv").replace("each", "tier = 1\nseed = 5\neach"),
        &across("answer 2,note,answer 1"),
    );
    assert!(!ran.exits(0).err.contains("warning"));
    assert_eq!(copy.read("results/c/x/scores.csv"), scores);
}

#[test]
fn without_a_class_everybody_has_the_whole_list() {
    let lab = Lab::new();
    let lights = "[jewels.x]\nboard = '1x2'\nstarts = ['DD', 'DR']\nstrategies = ['bfs']\npoints = { shortest = 2 }";
    mark(
        &lab,
        lights,
        "Timestamp,Name,answer 1,answer 2\n9:00,Ann,A1,A1\n9:01,Bo,none,impossible\n9:02,ann,A1,\n",
    )
    .exits(0);
    assert_eq!(verdicts(&lab), "valid missing shortest valid");
    assert_eq!(lab.read("results/c/x/scores.csv"), "Name,total_points\nAnn,1.0000\nBo,4.0000\n");
}

#[test]
fn a_handout_has_a_page_for_each_person_and_no_solution() {
    for (experiment, table, solution, rule) in [
        (PENDANTS, "x/starts", "moves", "the top left one is A1"),
        (
            "[problems.x]\nfrom = 'class.csv'\neach = 20",
            "x/problems",
            "solution",
            "from left to right",
        ),
    ] {
        let lab = dealt(&format!("{experiment}\nhandout = true"));
        let [handout, key] =
            ["handout", "key"].map(|name| lab.read(&format!("results/c/x/{name}.html")));
        assert_eq!([handout.matches("<section").count(), handout.matches(rule).count()], [3, 3]);
        assert_eq!(key.contains("Division drops any remainder"), table == "x/problems");
        assert!(
            handout.contains("=1+1 &lt;b&gt;")
                && key.contains("Lind, Bo (00911)")
                && !key.contains("<b>")
        );
        for solution in column(&lab.nonempty_table(table), solution) {
            let solution =
                solution.replace(" * ", " × ").replace(" / ", " ÷ ").replace(" - ", " − ");
            assert!(key.contains(&solution) && !handout.contains(&solution), "{solution}");
        }
        lab.configure(experiment);
        lab.run("run c.toml").exits(0);
        assert!(!lab.path("results/c/x/key.html").exists());
    }
    let lab = Lab::after(
        "[jewels.x]\nstarts = ['DREREDEDR', 'DEDEEEDED', 'RDDDDDDDD']\noptimal_length = '2..4'\nhandout = true\nfirst_cell = '(1,1)'\ntables = []",
    );
    let key = lab.read("results/c/x/key.html");
    assert!(
        key.contains("(2,2) (2,2) (2,3) (3,2)")
            && key.contains("56 to 624")
            && !key.contains("DEDEEEDED")
    );
    assert!(lab.read("results/c/x/handout.html").contains("Name:"));
}

#[test]
fn names_and_answers_stay_text() {
    let lab = dealt(PENDANTS);
    lab.write("c.toml", format!("[output]\ncharts = []\n{PENDANTS}\nanswers = 'in.csv'"));
    lab.write("in.csv", "id,answer\n922,=cmd|<script>é\n");
    lab.run("run c.toml").exits(0).prints("1 unreadable and 2 missing");
    assert!(lab.read("results/c/x/marks.csv").starts_with('\u{FEFF}'));
    assert_eq!(lab.table("x/marks")[2]["answer"], "'=cmd|<script>é");
    let mut workbook: Xlsx<_> = calamine::open_workbook(lab.path("results/c/report.xlsx")).unwrap();
    let marks = workbook.worksheet_range("x marks").unwrap();
    assert_eq!(
        [1, 5].map(|column| marks[(3, column)].clone()),
        ["00922", "=cmd|<script>é"].map(|text| Data::String(text.into()))
    );
}

/// Everybody has `DREREDEDR`. Returns the verdicts with their notes, and all that was printed.
fn marks_of(class: &str, answers: &str, keys: &str) -> (Vec<String>, String) {
    let lab = Lab::with(&format!(
        "[jewels.x]\nstrategies = ['bfs']\nfrom = 'class.csv'\nanswers = 'a.csv'\n{keys}"
    ));
    lab.write("class.csv", class.replace('*', "DREREDEDR"));
    lab.write("a.csv", answers.replace('*', "B2 B2 C2 B3"));
    let ran = lab.run("run c.toml").exits(0);
    let marks = lab.table("x/marks");
    (
        marks
            .iter()
            .map(|row| format!("{} {}", row["verdict"], row["note"]).trim().to_owned())
            .collect(),
        ran.out + &ran.err,
    )
}

#[test]
fn a_login_matches_its_address_and_other_columns_settle_namesakes_and_blanks() {
    let class = "name,id,login,start\nBo Li,4801,bl1,*\nBo Li,4805,bl2,*\nCy,,cy3,*\n";
    for (answers, keys) in [
        ("email,answer\nbl1@x.edu,*\nBL2@x.edu,*\ncy3@x.edu,*\n", ""),
        ("name,id,answer\nBo Li,４８０１,*\nBo Li,4805,*\nCy,,*\n", "columns = { id = 'id' }"),
    ] {
        let (marks, printed) = marks_of(class, answers, keys);
        assert_eq!(marks, ["shortest"; 3], "{printed}");
    }
    let class = "email,start\nab@x.edu,*\ncd@x.edu,*\n";
    assert_eq!(marks_of(class, "username,answer\nab,*\ncd,*\n", "").0, ["shortest"; 2]);
    assert_eq!(
        marks_of(class, "email,answer\nab@y.org,*\ncd@x.edu,*\n", "").0,
        ["missing no submission", "shortest"]
    );
}

#[test]
fn a_better_answer_is_never_replaced_unannounced() {
    let class = "name,id,start\nAnn,4801,*\nBo,4805,*\nCy,4809,*\n";
    let (marks, printed) = marks_of(
        class,
        "name,id,answer\nAnn,4801,*\nBo,4805,*\nCy,4805,A1\nAnn,4801,A1\n",
        "columns = { id = 'id' }",
    );
    assert!(
        marks[0].starts_with("wrong replaces an earlier answer that was shortest"),
        "{marks:?}"
    );
    assert_eq!(marks[1..], ["shortest", "missing no submission"]);
    for words in ["1 answer to look at", "may be somebody else's", "line 4", "more than once"] {
        assert!(printed.contains(words), "{words}: {printed}");
    }
}
