//! Handouts and keys of more than one page.

use crate::lab::*;

fn printed(experiment: &str) -> Lab {
    let lab = Lab::with(&format!("{experiment}\nfrom = 'class.csv'\nhandout = true"));
    lab.write("class.csv", "name\nAnn Lee\nBo Li\n");
    lab.run("run c.toml").exits(0);
    lab
}

#[test]
fn every_page_of_a_long_sheet_says_whose_it_is() {
    for (experiment, each, pages) in [
        ("[problems.hw]\nrules = 24", 30, 1),
        ("[problems.hw]\nrules = 24", 60, 2),
        ("[jewels.hw]\nstrategies = ['bfs']", 12, 1),
        ("[jewels.hw]\nstrategies = ['bfs']", 30, 2),
    ] {
        let lab = printed(&format!("{experiment}\neach = {each}"));
        let handout = lab.read("results/c/hw/handout.html");
        let sections: Vec<&str> = handout.split("<section").skip(1).collect();
        assert_eq!(sections.len(), 2 * pages, "{experiment}, {each}");
        for (sheet, name) in sections.chunks(pages).zip(["Ann Lee", "Bo Li"]) {
            assert!(sheet.iter().all(|page| page.contains(name)));
            assert_eq!(sheet.concat().matches("<li>").count(), each);
            assert_eq!(sheet[pages - 1].contains("page 2 of 2"), pages == 2);
        }
        let key = lab.read("results/c/hw/key.html");
        let heads = key.split("<thead>").skip(1).map(|it| it.split("</thead>").next().unwrap());
        assert_eq!(heads.map(|head| head.contains("Ann Lee")).collect::<Vec<_>>(), [true, false]);
    }
}

#[test]
fn a_report_has_no_solution_to_its_handout_and_says_what_its_links_give_away() {
    let report = |keys: &str| {
        let lab = Lab::new();
        lab.write("class.csv", "name\nAnn Lee\nBo Li\n");
        lab.write("c.toml", format!("[problems.p]\nsolvable = true\n{keys}"));
        lab.run("run c.toml").exits(0);
        let page = lab.read("results/c/report.html");
        let solutions = column(&lab.table("p/problems"), "solution");
        (solutions.iter().filter(|&it| page.contains(it)).count(), page)
    };
    assert_eq!(report("sample = 12").0, 12);
    for size in [12, 150] {
        let (solutions, page) = report(&format!("sample = {size}\nhandout = true"));
        assert_eq!(solutions, 0);
        assert!(page.contains("give solutions away") && !page.contains("name people"));
    }
    let (solutions, page) = report("from = 'class.csv'\nhandout = true");
    assert_eq!(solutions, 0);
    assert!(page.contains("manifest.toml and the workbook included, name people"));
}
