//! Opt-in tests against real programs: `cargo test --release -- --ignored`.

use calamine::{Data, Reader, Xlsx};

use crate::lab::*;

#[test]
#[ignore = "needs root, unshare, iproute2, munge and Slurm"]
fn the_slurm_script_gives_a_single_runs_tables() {
    const WORK: &str = "[dice.a]\ncount = '2..7'\n[jewels.b]";
    let lab = Lab::with(WORK);
    let mut cluster = lab.program("unshare");
    cluster
        .args(["--net", "sh"])
        .arg(project("tests/one-node-slurm.sh"))
        .arg(project("scripts/slurm.sh"))
        .args(["c.toml", "4"]);
    Ran::from(cluster.env("PUZZLELAB", PROGRAM).env("OUT", "my results").output().unwrap())
        .exits(0)
        .prints("Submitted job array");
    assert_same(&lab.tables("my results"), &Lab::after(WORK).tables("results/c"));
}

/// Each dialect, with LibreOffice's codes for its delimiter and for a language that uses it.
const SETTINGS: [(&str, u8, u32); 2] = [("comma", b',', 1033), ("semicolon", b';', 1031)];

#[test]
#[ignore = "needs LibreOffice"]
fn libreoffice_reads_every_cell_as_meant_in_english_and_german() {
    for (dialect, delimiter, language) in SETTINGS {
        let lab = Lab::with(&format!(
            "csv = '{dialect}'\n[dice.a]\ncount = '1..3'\nfaces = [-3, 1, 2, 12]\ntargets = '-3..4'\ntables = ['sets', 'problems']\n\
             [dice.b]\nrules = 'boxed'\nsample = 5\ntables = ['sets', 'problems']\n[jewels.c]\nsample = 40\n[jewels.d]\nboard = '2x3'\nfrom = 'in.csv'"
        ));
        lab.write(
            "in.csv",
            "name,start,answer\nÉlève,DDDDDD,\n=1+1,RDDDDD,-A1\n\"@a, b; c\",RRDRDD,A1 A1\n",
        );
        lab.run("run c.toml").exits(0);
        let tables = lab.tables("results/c");
        tables.iter().for_each(|(name, bytes)| lab.write(&name.replace('/', "-"), bytes));
        let mut office = lab.program("soffice");
        // The last option turns on the detection of dates and other special numbers.
        office.args([
            "--headless",
            "--convert-to",
            "xlsx",
            &format!("--infilter=CSV:{delimiter},34,76,1,,{language},false,true"),
        ]);
        office.arg(format!("-env:UserInstallation=file://{}", lab.path("profile").display()));
        Ran::from(office.args(tables.keys().map(|name| name.replace('/', "-"))).output().unwrap())
            .exits(0);
        for (name, bytes) in tables {
            let mut workbook: Xlsx<_> =
                calamine::open_workbook(lab.path(&name.replace('/', "-").replace(".csv", ".xlsx")))
                    .unwrap();
            let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
            let rows = csv::ReaderBuilder::new()
                .delimiter(delimiter)
                .has_headers(false)
                .from_reader(&bytes[..])
                .into_records();
            for (row, cells) in rows.enumerate() {
                for (column, cell) in cells.unwrap().iter().enumerate() {
                    let meant = match cell.replace(',', ".").parse() {
                        _ if cell.is_empty() => Data::Empty,
                        Ok(number) => Data::Float(number),
                        Err(_) => Data::String(cell.into()),
                    };
                    assert_eq!(
                        sheet.get((row, column)).unwrap_or(&Data::Empty),
                        &meant,
                        "{name}, row {row}, column {column}"
                    );
                }
            }
        }
    }
}

#[cfg(unix)]
fn default_run() -> Lab {
    let lab = Lab::new();
    lab.copy_in("configs", ".");
    lab.run("run default.toml").exits(0);
    lab
}

fn output_of(lab: &Lab, program: &str, arguments: &[&str]) -> String {
    Ran::from(lab.program(program).args(arguments).output().unwrap()).exits(0).out
}

#[cfg(unix)]
fn chromium(lab: &Lab, arguments: &[&str]) -> String {
    use std::os::unix::fs::MetadataExt;
    let profile = format!("--user-data-dir={}", lab.path("profile").display());
    let mut flags = vec![
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        &profile,
    ];
    // Chromium does not start as root otherwise.
    flags.extend((lab.path("").metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
    output_of(lab, "chromium", &[&flags, arguments].concat())
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium and poppler"]
fn the_report_fits_a_phone_sorts_on_a_click_and_prints_whole() {
    const CHECKS: &str = r#"
        const page = frames[0].document, heading = [...page.querySelectorAll("th")].find((it) => it.textContent == "mean expanded");
        const column = () => [...heading.closest("table").tBodies[0].rows].map((row) => row.cells[0].textContent).join(" ");
        const sorted = [0, 1].map(() => (heading.click(), column()));
        const letters = [...page.querySelectorAll("svg text")].map((it) => it.getBoundingClientRect()).filter((it) => it.width > 0);
        const lost = [...page.querySelectorAll("a[href^='#']")].filter((it) => !page.getElementById(it.getAttribute("href").slice(1)));
        const legible = letters.length > 100 && letters.every((it) => Math.max(it.height, it.width) >= 9);
        const box = heading.closest(".scrolls"), first = box.querySelector("td");
        box.scrollLeft = 200;
        const pinned = box.scrollLeft > 0 && Math.abs(first.getBoundingClientRect().left - box.getBoundingClientRect().left) < 1;
        document.body.textContent = `pinned ${pinned}; fits ${page.documentElement.scrollWidth <= 390}; legible ${legible}; lost ${lost.length}; ${sorted}`;"#;
    let lab = default_run();
    let report =
        lab.read("results/default/report.html").replace('&', "&amp;").replace('"', "&quot;");
    lab.write("phone.html", format!("<iframe style='width:390px;border:0' srcdoc=\"{report}\"></iframe><script>onload = () => {{{CHECKS}}}</script>"));
    let found = chromium(&lab, &["--dump-dom", "phone.html"]);
    let wanted = "pinned true; fits true; legible true; lost 0; bfs ucs dfs dls ids bfs-tree,bfs-tree ids dls dfs ucs bfs";
    assert!(found.contains(wanted), "{}", &found[..found.len().min(300)]);

    lab.write(
        "a4.html",
        lab.read("results/default/report.html").replace("</style>", "@page { size: A4 }</style>"),
    );
    chromium(&lab, &["--print-to-pdf=a4.pdf", "a4.html"]);
    let printed = output_of(&lab, "pdftotext", &["-layout", "a4.pdf", "-"]);
    let row = printed.lines().find(|line| line.contains("301,423,987.")).unwrap();
    assert!(row.contains("36,186,814,971") && row.trim_end().ends_with(['D', 'R', 'E']), "{row}");
    let page = printed
        .split('\u{C}')
        .find(|page| page.matches("Nodes stored against").count() > 0)
        .unwrap();
    assert!(page.contains("Lower is leaner"));
}

#[test]
#[ignore = "needs LibreOffice and poppler"]
fn libreoffice_draws_the_workbooks_charts_and_no_column_is_too_narrow() {
    let lab = Lab::new();
    lab.write(
        "c.toml",
        format!("[dice.d]\ncount = '2..3'\n[jewels.j]\nsample = 40\nstrategies = {SEARCHES:?}"),
    );
    lab.run("run c.toml").exits(0);
    let profile = format!("-env:UserInstallation=file://{}", lab.path("profile").display());
    output_of(
        &lab,
        "soffice",
        &["--headless", &profile, "--convert-to", "pdf", "results/c/report.xlsx"],
    );
    let printed = output_of(&lab, "pdftotext", &["report.pdf", "-"]);
    assert!(!printed.contains("###"));
    let chart = printed.split('\u{C}').find(|page| page.contains("Work against memory")).unwrap();
    assert!(SEARCHES.iter().all(|name| chart.contains(name)), "{chart}");
}
