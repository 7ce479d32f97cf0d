//! Class lists with padded ids, or with sections.

use rust_xlsxwriter::{Format, Workbook};

use crate::exports::cells;
use crate::lab::*;

const DEAL: &str = "[jewels.hw]\nstrategies = ['bfs']\nfrom = 'class.xlsx'";

fn write_class(lab: &Lab, format: &str, ids: &[u32]) {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["SIS User ID", "Name"]).unwrap();
    for (row, &id) in (1..).zip(ids) {
        sheet.write_with_format(row, 0, id, &Format::new().set_num_format(format)).unwrap();
        sheet.write(row, 1, format!("Student {id}")).unwrap();
    }
    workbook.save(lab.path("class.xlsx")).unwrap();
}

#[test]
fn an_id_is_read_as_a_workbook_shows_it_and_a_deal_without_the_zeros_holds() {
    let lab = Lab::with(DEAL);
    write_class(&lab, "General", &[417, 418, 123_456]);
    lab.run("run c.toml").exits(0);
    assert_eq!(cells(&lab, "deal", "SIS User ID"), "417 418 123456");
    let starts = cells(&lab, "deal", "start");
    for format in
        ["00000", "00000_)", "_(00000_)", "00000;-00000;0;@", "[$-809]00000", "[Blue]00000\\ "]
    {
        write_class(&lab, format, &[9, 417, 418, 123_456]);
        assert!(!lab.run("run c.toml").exits(0).err.contains("warning"));
        assert_eq!(cells(&lab, "deal", "SIS User ID"), "00009 00417 00418 123456");
        assert!(cells(&lab, "deal", "start").ends_with(&starts));
    }
    lab.write("a.csv", format!("id,answer\n417,{}\n", lab.table("hw/starts")[1]["moves"]));
    lab.configure(&format!("{DEAL}\nanswers = 'a.csv'\ngradebook = 'HW'\nout_of = 5"));
    lab.run("run c.toml").exits(0);
    assert_eq!(
        lab.read("results/c/hw/gradebook.csv"),
        "SIS User ID,Name,HW\n00417,Student 417,5\n"
    );
}

#[test]
fn a_grade_that_a_workbook_shows_as_a_percentage_is_kept() {
    let lab = Lab::with(DEAL);
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet.write_row(0, 0, ["SIS User ID", "Name", "HW"]).unwrap();
    let formats = [9, 10].map(|index| Format::new().set_num_format_index(index));
    let custom = ["0.00 %", "0.0"].map(|code| Format::new().set_num_format(code));
    for (row, format) in (1..).zip(formats.iter().chain(&custom)) {
        sheet.write_row(row, 0, [format!("70{row}"), format!("Student {row}")]).unwrap();
        sheet.write_with_format(row, 2, 0.9, format).unwrap();
    }
    workbook.save(lab.path("class.xlsx")).unwrap();
    lab.run("run c.toml").exits(0);
    let answer = |row: &Row| format!("{},{}\n", row["SIS User ID"], row["moves"]);
    let answers: String = lab.table("hw/starts").iter().map(answer).collect();
    lab.write("a.csv", format!("id,answer\n{answers}"));
    lab.configure(&format!("{DEAL}\nanswers = 'a.csv'\ngradebook = 'HW'\nout_of = 5"));
    lab.run("run c.toml").exits(0).prints("(has 90%)");
    assert_eq!(lab.read("results/c/hw/gradebook.csv"), "SIS User ID,Name,HW\n704,Student 4,5\n");
}

#[test]
fn a_row_above_a_repeated_header_is_a_title_unless_it_has_an_id() {
    let deal = |row: &str| {
        let lab = Lab::with(&DEAL.replace("xlsx", "csv"));
        let header = "Student ID,Name,E-mail";
        let first = "700101,Ann,a@x.edu\n700102,Bo,b@x.edu";
        lab.write(
            "class.csv",
            format!("{header}\n{first}\n\n{row}\n{header}\n700104,Di,d@x.edu\n"),
        );
        let ran = lab.run("run c.toml").exits(0);
        (lab.table("hw/deal"), ran)
    };
    let (everybody, _) = deal("700103,Cy,c@x.edu");
    assert_eq!(column(&deal(",Cy,c@x.edu").0, "Name"), ["Ann", "Bo", "Cy", "Di"]);
    for title in ["Evening class,Hall 2,18:00", "Evening,,", ",Section B,"] {
        let (rows, ran) = deal(title);
        assert!(!ran.prints("as not being people: line 5").err.contains("warning"));
        // The title keeps its turn in the draw, so those below it get what they did when it had one.
        assert_eq!(rows, [0, 1, 3].map(|row| everybody[row].clone()), "{title}");
    }
}
