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
