//! Opt-in tests against real programs: `cargo test -- --ignored`.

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
        .says("Submitted job array");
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
