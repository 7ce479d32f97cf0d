//! Results folders that earlier releases wrote. They must never be regenerated.

use crate::lab::*;

/// Each folder in `tests/data`, and something that its report says.
const FOLDERS: [(&str, &str); 6] = [
    ("format-1", "With 2 dice the mean difficulty is 58.33%"),
    ("format-1-roster", "dealt to class.csv"),
    ("format-1-classroom", "Marked 3 questions: 1 shortest, 1 wrong and 1 missing."),
    ("format-1-questions", "Marked 3 questions: 1 shortest, 1 wrong and 1 missing."),
    ("format-1-comparisons", "bfs on 4 and ids on 6 of 13 solvable starts"),
    ("format-1-handout", "bfs (breadth-first) and ids (iterative deepening)"),
];

/// The answers that the changelog says have changed: a box's quartiles, counts of searches that gave
/// up, and pooled settings.
const CHANGED: [&str; 7] = [
    "figures/spread",
    "tables/blind",
    "figures/blind-cost",
    "figures/memory",
    "tables/by-status",
    "figures/work",
    "tables/hardness",
];

fn copy_of(folder: &str) -> Lab {
    let lab = Lab::new();
    lab.copy_in(&format!("tests/data/{folder}"), ".");
    lab
}

/// The tables, without what the changelog says has changed since.
fn comparable(lab: &Lab, out: &str) -> Files {
    let rewritten = |(name, bytes): (String, Vec<u8>)| {
        let is_user_defined = name.starts_with("tables/") || name.starts_with("figures/");
        let text = String::from_utf8(bytes).unwrap();
        let delimiter = if text.contains("\r\n") { b';' } else { b',' };
        let mut reader =
            csv::ReaderBuilder::new().delimiter(delimiter).from_reader(text.as_bytes());
        let header = reader.headers().unwrap().clone();
        let changed = ["mean_margin", "median_difficulty_pct", "microseconds"];
        let is_key = name.ends_with("/key.csv");
        if !is_user_defined && !is_key && !header.iter().any(|column| changed.contains(&column)) {
            return (name, text.into_bytes());
        }
        let cell = |(column, cell): (&str, &str)| match cell.parse::<f64>() {
            _ if changed.contains(&column) => column.to_owned(),
            Ok(number) if is_user_defined => format!("{column}={:.4}", number + 1e-9),
            _ => format!("{column}={cell}"),
        };
        let released = header.iter().filter(|&column| !(is_key && column == "stored"));
        let rows = reader
            .records()
            .map(|row| released.clone().zip(&row.unwrap()).map(cell).collect::<Vec<_>>().join(","));
        (name, rows.collect::<Vec<_>>().join("\n").into_bytes())
    };
    let is_changed = |name: &str| CHANGED.iter().any(|it| name.ends_with(&format!("{it}.csv")));
    lab.tables(out).into_iter().filter(|(name, _)| !is_changed(name)).map(rewritten).collect()
}

#[test]
fn plot_draws_a_released_folder_whole() {
    for (folder, finding) in FOLDERS {
        let lab = copy_of(folder);
        let before = files(&lab.path("out"));
        let tables = comparable(&lab, "out");
        for name in before.keys().filter(|name| name.ends_with(".svg") || name.ends_with(".html")) {
            std::fs::remove_file(lab.path("out").join(name)).unwrap();
        }
        assert_eq!(lab.run("plot out --quiet").exits(0).err, "");
        assert!(lab.read("out/report.html").contains(finding));
        assert!(before.keys().all(|name| lab.path("out").join(name).exists()));
        assert_same(&comparable(&lab, "out"), &tables);
        let mut stored = lab
            .tables("out")
            .into_iter()
            .filter(|(name, _)| !name.starts_with("tables/") && !name.starts_with("figures/"));
        assert!(stored.all(|(name, bytes)| bytes == before[&name]));
    }
}

/// What to select for a table just as its file has it.
fn columns_as_stored(table: &str, header: &str) -> String {
    let counts = ["expanded", "generated", "frontier", "stored", "peak_stored", "microseconds"];
    let column = |name: &str| {
        if counts.contains(&name) {
            format!("{name}_at_stop as {name}")
        } else {
            format!("`{name}`")
        }
    };
    if table.ends_with("/starts") || table.ends_with("/timings") {
        header
            .trim_start_matches('\u{FEFF}')
            .split([',', ';'])
            .map(column)
            .collect::<Vec<_>>()
            .join(", ")
    } else {
        "*".into()
    }
}

#[test]
fn query_reads_every_table_of_a_released_folder() {
    for (folder, _) in FOLDERS {
        let lab = copy_of(folder);
        let before = files(&lab.path("out"));
        let mut tables = lab.tables("out");
        // The one table that is split has three parts.
        for rest in
            [2, 3].map(|part| tables.remove(&format!("small/problems-{part}.csv"))).iter().flatten()
        {
            let rows = rest.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
            tables.get_mut("small/problems.csv").unwrap().extend(rows);
        }
        tables.retain(|path, _| !path.starts_with("figures/"));
        for (path, bytes) in tables {
            let name = path.trim_end_matches(".csv");
            let text = String::from_utf8(bytes).unwrap();
            let columns = columns_as_stored(name, text.lines().next().unwrap());
            let ran = lab.run(&format!("query out \"select {columns} from '{name}'\" --csv"));
            assert_eq!(ran.exits(0).out, text, "{folder}: {path}");
        }
        lab.run("query out").exits(0).prints("/summary\" (");
        assert_same(&files(&lab.path("out")), &before);
        assert!(!lab.path("out/.work").exists());
    }
}

/// The config, after the changelog's upgrade step for a class list whose other columns are wanted.
fn keeping_scores(lab: &Lab) -> String {
    lab.read("config.toml").replace("answers =", "keep = ['score']\nanswers =")
}

#[test]
fn a_released_config_gives_the_released_tables() {
    for (folder, _) in FOLDERS {
        for out in ["out", "fresh"] {
            let lab = copy_of(folder);
            let released = comparable(&lab, "out");
            lab.write("config.toml", keeping_scores(&lab));
            // Answers are marked against the deal that was handed out.
            for (name, bytes) in released.iter().filter(|(name, _)| name.ends_with("deal.csv")) {
                lab.write(&format!("{out}/{name}"), bytes);
            }
            // The release's own version would skip the sweeps.
            let manifest = lab.read("out/manifest.toml");
            lab.write(
                "out/manifest.toml",
                manifest.replace("fingerprint = \"", "fingerprint = \"0"),
            );
            let ran = lab.run(&format!("run config.toml --out {out}")).exits(0);
            assert!(!ran.err.contains("skipped"), "{}", ran.err);
            // A later release may add tables.
            let mut recomputed = comparable(&lab, out);
            recomputed.retain(|name, _| released.contains_key(name));
            assert_same(&recomputed, &released);
        }
    }
}

#[test]
fn the_changelogs_steps_give_the_released_answers_again() {
    let lab = copy_of("format-1-comparisons");
    let answers = || ["by-status", "hardness"].map(|it| lab.read(&format!("out/tables/{it}.csv")));
    let released = answers();
    lab.run("plot out").exits(0);
    assert!(answers()[0].contains("bfs,limit,inf\n") && answers()[1].starts_with("faces,"));
    let config = lab.read("config.toml").replace("mean(expanded) as", "mean(expanded_at_stop) as");
    lab.write(
        "config.toml",
        config.replace("[table.hardness]", "[table.hardness]\npooled = ['faces']"),
    );
    lab.run("run config.toml").exits(0);
    assert_eq!(answers(), released);
}

#[test]
fn a_released_key_shows_stored_only_once_it_is_run_again() {
    let lab = copy_of("format-1-handout");
    let shows_stored = || lab.read("out/sheet/key.html").contains(">stored<");
    std::fs::remove_file(lab.path("out/sheet/key.html")).unwrap();
    lab.run("plot out").exits(0);
    assert!(!shows_stored());
    lab.run("run config.toml").exits(0);
    assert!(shows_stored());
    // The README's counts for this pendant.
    let key = lab.read("out/sheet/key.csv");
    assert!(key.contains("expanded_at_most,stored\n") && key.contains(",624,583\n"), "{key}");
    assert!(lab.read("out/sheet/key.html").contains("<div>583</div><div>17</div>"));
}

#[test]
fn a_rerun_keeps_a_released_deal_when_somebody_joins() {
    let lab = copy_of("format-1-classroom");
    let before = lab.read("out/homework/deal.csv");
    lab.write("class.csv", lab.read("class.csv").replacen('\n', "\n00099,Student Z,1\n", 1));
    lab.write("config.toml", keeping_scores(&lab).replace("answers =", "# answers ="));
    lab.run("run config.toml").exits(0);
    let after = lab.read("out/homework/deal.csv");
    assert_eq!(after.lines().count(), 5);
    assert!(before.lines().all(|line| after.contains(line)), "{after}");
}
