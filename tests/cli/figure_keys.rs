//! What each key of a figure adds to its picture and to its numbers.

use crate::charts::{assert_contains_all, joined_text, texts};
use crate::lab::*;

const DICE: &str = "[dice.d]\ncount = '2..3'\n";
const JEWELS: &str = "[jewels.j]\nboard = '2x2'\nstrategies = ['bfs', 'dfs', 'ids']\n";

fn configured(config: &str) -> Lab {
    let lab = Lab::new();
    lab.configure(
        &config
            .replace("]\nfrom", "]\nformats = ['svg']\nfrom")
            .replace("]\nsql", "]\nformats = ['svg']\nsql"),
    );
    lab
}

#[track_caller]
fn run_without_warnings(config: &str) -> Lab {
    let lab = configured(config);
    assert_eq!(lab.run("run c.toml --quiet").exits(0).err, "");
    lab
}

fn svg(lab: &Lab, name: &str) -> String {
    lab.read(&format!("results/c/figures/{name}.svg"))
}

fn numbers(lab: &Lab, name: &str, of: &str) -> Vec<f64> {
    column(&lab.table(&format!("figures/{name}")), of)
        .iter()
        .map(|it| it.parse().unwrap())
        .collect()
}

/// Counts break marks by their white gaps.
pub fn count_cut_marks(lab: &Lab, name: &str) -> usize {
    svg(lab, name)
        .lines()
        .filter(|line| line.starts_with("<polygon") && line.contains("#FFFFFF"))
        .count()
}

#[test]
fn a_cumulative_line_has_the_share_of_the_rows_up_to_each_value() {
    let lab = run_without_warnings(
        "[figure.f]\nsql = 'select column1 as cost, column2 as times from (values (5, 1), (1, 2), (5, 4), (null, 1), (2, 2))'\n\
         mark = 'cumulative'\nx = 'cost'\n[figure.g]\nlike = 'f'\nweight = 'times'\nlog = 'x'",
    );
    assert_eq!(numbers(&lab, "f", "x"), [1.0, 2.0, 5.0]);
    assert_eq!(numbers(&lab, "f", "y"), [20.0, 40.0, 80.0]);
    assert_eq!(numbers(&lab, "g", "y"), [20.0, 40.0, 90.0]);
    assert_contains_all(&joined_text(&lab, "figures/f"), &["Share of the rows (%)"]);
}

#[test]
fn a_list_for_y_gives_a_series_each() {
    let lab = run_without_warnings(&format!(
        "{JEWELS}[figure.f]\nfrom = 'j/starts'\nwhere = \"strategy = 'bfs'\"\nx = 'optimal_length'\n\
         y = ['mean(stored)', 'mean(expanded)']"
    ));
    let by_length: Vec<_> =
        lab.table("j/by_length").into_iter().filter(|it| it["strategy"] == "bfs").collect();
    let means = ["mean_stored", "mean_expanded"].map(|name| column(&by_length, name)).concat();
    let drawn = numbers(&lab, "f", "y");
    assert_eq!(drawn.iter().map(|y| format!("{y:.4}")).collect::<Vec<_>>(), means);
    assert_eq!(lab.table("figures/f")[0]["measure"], "mean(stored)");
    let texts = texts(&lab, "figures/f");
    assert!(
        ["Mean nodes", "Mean nodes stored", "Mean nodes expanded"]
            .iter()
            .all(|it| texts.contains(&it.to_string()))
    );
}

#[test]
fn a_trend_is_straight_on_the_figures_own_axes() {
    let rows = "sql = 'select column1 as a from (values (1), (2), (4), (8))'\nmark = 'points'\nx = 'a'\ntrend = true";
    for (keys, fit) in [
        ("y = '7 - 2 * a'", "slope −2.00, R² 1.000"),
        ("y = '5 * pow(3, a)'\nlog = 'y'", "factor 3.00, R² 1.000"),
        ("y = '5 * pow(a, 1.5)'\nlog = 'xy'", "power 1.50, R² 1.000"),
        // As a spreadsheet's SLOPE and RSQ give them.
        ("y = 'a * a'", "slope 9.26, R² 0.962"),
        ("y = 'a * a'\ny_range = [0, 20]", "slope 9.26, R² 0.962"),
    ] {
        let lab = configured(&format!("[figure.f]\n{rows}\n{keys}"));
        lab.run("run c.toml").exits(0);
        assert_contains_all(&joined_text(&lab, "figures/f"), &[fit]);
    }
}

#[test]
fn guides_are_named_and_stretch_no_axis() {
    let plain = format!(
        "{JEWELS}[figure.f]\nfrom = 'j/by_length'\nx = 'optimal_length'\ny = 'mean_stored'\nlog = 'y'\n"
    );
    let guides =
        "guides = [{ y = 'pow(9, x)', label = '9ᵈ' }, { y = 20, label = 'twenty' }, { x = 2 }]";
    let mut guided = texts(&run_without_warnings(&format!("{plain}{guides}")), "figures/f");
    assert_eq!(guided.split_off(guided.len() - 2), ["9ᵈ", "twenty"]);
    assert_eq!(guided, texts(&run_without_warnings(&plain), "figures/f"));
    configured(&format!("{plain}guides = [{{ y = 1e9 }}]"))
        .run("run c.toml")
        .exits(0)
        .says("guide 1 lies beyond");
}

#[test]
fn stacks_and_shares_add_up() {
    let lab = run_without_warnings(&format!(
        "{DICE}[figure.f]\nfrom = 'd/sets'\nmark = 'bars'\nx = 'dice_count'\nseries = 'die_1 > 2 as high'\nshare = true\n\
         [figure.g]\nlike = 'f'\nstack = true"
    ));
    let rounded = |name| {
        numbers(&lab, name, "y").iter().map(|y| (y * 10.0).round() / 10.0).collect::<Vec<_>>()
    };
    assert_eq!(rounded("f"), [14.3, 85.7, 14.3, 85.7]);
    assert_eq!(rounded("g"), [33.3, 33.3, 66.7, 66.7]);
    assert_contains_all(&joined_text(&lab, "figures/g"), &["Share of the sets (%)", "90 100"]);
}

#[test]
fn a_range_changes_no_share() {
    let keys = "from = 'd/sets'\nmark = 'histogram'\nx = 'die_1'\nseries = []\nshare = true\nx_range = [1, 3]";
    let lab = configured(&format!("{DICE}[figure.f]\n{keys}"));
    lab.run("run c.toml").exits(0).says("leaves out 126 rows");
    assert!((numbers(&lab, "f", "y").iter().sum::<f64>() - 50.0).abs() < 1e-9);
}

#[test]
fn weights_count_rows_and_the_words_say_whether_of_sets_or_rolls() {
    let lab = run_without_warnings(
        "[dice.any]\ncount = 2\norder = 'any'\n[dice.fixed]\ncount = 2\n\
         [figure.rolls]\nfrom = 'any/sets'\nmark = 'box'\nx = 'dice_count'\ny = 'sum_of(dice)'\nweight = 'weight'\n\
         [figure.sets]\nlike = 'rolls'\nweight = ''\n[figure.each]\nlike = 'sets'\nfrom = 'fixed/sets'\n\
         [figure.bins]\nfrom = 'any/sets'\nmark = 'histogram'\nx = 'sum_of(dice)'\n[figure.likely]\nlike = 'bins'\nweight = 'weight'",
    );
    assert_eq!(lab.table("figures/rolls"), lab.table("figures/each"));
    assert_eq!(numbers(&lab, "likely", "y").iter().sum::<f64>(), 36.0);
    for (name, label) in [
        ("rolls", "Sum of the dice over rolls"),
        ("sets", "Sum of the dice over sets"),
        ("each", "Sum of the dice"),
        ("bins", "Different sets"),
        ("likely", "Rolls"),
    ] {
        assert!(texts(&lab, &format!("figures/{name}")).contains(&label.to_owned()), "{name}");
    }
}

#[test]
fn names_stand_in_the_order_of_sort_then_of_labels_then_of_their_numbers() {
    let lab = run_without_warnings(
        "[dice.v]\ncount = 1\ntargets = '1..12'\nvary = { faces = ['1..10', '1..4', '1..6'] }\n\
         [figure.f]\nfrom = 'v/summary'\nx = 'faces'\ny = 'sets'\n\
         [figure.g]\nlike = 'f'\nlabels = { '1..6' = 'd6' }\n[figure.h]\nlike = 'g'\nsort = 'y desc'\n\
         [figure.i]\nlike = 'g'\nsort = 'abs(sets - 5.5)'",
    );
    for (name, order) in [
        ("f", "1..4 1..6 1..10"),
        ("g", "d6 1..4 1..10"),
        ("h", "1..10 d6 1..4"),
        ("i", "d6 1..4 1..10"),
    ] {
        assert_contains_all(&joined_text(&lab, &format!("figures/{name}")), &[order]);
    }
}

#[test]
fn points_are_named_coloured_and_hollow_as_asked() {
    let lab = run_without_warnings(&format!(
        "{JEWELS}[figure.f]\nfrom = 'j/starts'\nmark = 'points'\nby = 'strategy'\nx = 'median(expanded)'\ny = 'median(stored)'\n\
         labels = {{ ids = 'Deepening' }}\ncolours = {{ bfs = '#123456' }}\n\
         [figure.g]\nlike = 'f'\nlabels = {{}}\ntext = \"'#' || max(length)\"\nhollow = \"max(length > optimal_length) as 'wanders'\""
    ));
    assert_contains_all(&joined_text(&lab, "figures/f"), &["bfs dfs Deepening"]);
    assert!(
        svg(&lab, "f").contains("#123456")
            && lab.read("results/c/figures/f.csv").starts_with("x,y\n")
    );
    assert_contains_all(&joined_text(&lab, "figures/g"), &["wanders", "#"]);
    assert_eq!(numbers(&lab, "g", "hollow"), [0.0, 1.0, 0.0]);
}

#[test]
fn what_passes_the_end_of_a_range_is_cut_and_a_bar_shows_its_value() {
    let lab = configured(
        "[figure.f]\nsql = \"select column1 as a, column2 as b from (values ('p', 3), ('q', 12345), ('r', -50))\"\n\
         x = 'a'\ny = 'b'\ny_range = [-1, 10]\nsize = 'column'\n[figure.g]\nlike = 'f'\nmark = 'box'\n\
         [figure.h]\nlike = 'f'\nlog = 'y'\ny_range = [1, 10]\n\
         [figure.narrow]\nlike = 'f'\nmark = 'bars'\nsql = 'with n(a) as (select 1 union select a + 1 from n where a < 9) select a, 1000000000 + a as b from n'",
    );
    lab.run("run c.toml").exits(0);
    assert_contains_all(&joined_text(&lab, "figures/f"), &["12,345", "−50"]);
    assert_contains_all(&joined_text(&lab, "figures/h"), &["12,345"]);
    assert_eq!(
        (
            count_cut_marks(&lab, "f"),
            count_cut_marks(&lab, "h"),
            svg(&lab, "f").matches("<rect").count()
        ),
        (2, 1, 4)
    );
    assert_contains_all(
        &joined_text(&lab, "figures/narrow"),
        &["1,000,000,001", "1,000,000,005", "1,000,000,009"],
    );
    assert!(count_cut_marks(&lab, "g") >= 2 && lab.table("figures/f").len() == 3);
}

#[test]
fn colours_may_be_logarithmic() {
    let lab = run_without_warnings(
        "[figure.f]\nsql = 'select column1 as a from (values (0), (1), (2))'\nx = 'a'\ny = 'a + 1'\n\
         colour = 'pow(100, a)'\nlog = 'colour'\ngrey = true",
    );
    // Evenly from the palest to the darkest.
    assert_contains_all(&svg(&lab, "f"), &["#DADADA", "#767676", "#121212"]);
    assert_contains_all(&joined_text(&lab, "figures/f"), &["(log scale)"]);
}

#[test]
fn a_publisher_can_have_larger_letters_and_no_fonts() {
    let lab = Lab::after(&format!(
        "font_size = 9\nsize = 'column'\n{DICE}[figure.f]\nfrom = 'd/sets'\nx = 'die_1'\nformats = ['svg', 'pdf']\n\
         [figure.g]\nlike = 'f'\noutlines = true"
    ));
    let sizes = svg(&lab, "f");
    let sizes = sizes
        .split("font-size=\"")
        .skip(1)
        .map(|it| it.split('"').next().unwrap().parse::<f64>().unwrap());
    let points = sizes.fold(f64::MAX, f64::min) / 40.0 * 72.0 / 25.4;
    assert!((9.0..9.1).contains(&points), "{points}");
    assert_eq!(svg(&lab, "g").matches("<path fill=\"#").count(), texts(&lab, "figures/f").len());
    let has_font = |name| {
        let pdf = std::fs::read(lab.path(&format!("results/c/figures/{name}.pdf"))).unwrap();
        String::from_utf8_lossy(&pdf).contains("/FontFile")
    };
    assert!(has_font("f") && !has_font("g") && !svg(&lab, "g").contains("<text"));
}

#[test]
fn where_sees_the_columns_of_the_table_that_a_built_in_chart_is_drawn_from() {
    let lab = run_without_warnings(&format!(
        "{DICE}[figure.f]\nlike = 'd/faces'\nwhere = 'sets > 0 and face < 3'\n\
         [figure.g]\nlike = 'd/targets'\nwhere = 'sets_solving > 70'\n\
         [figure.h]\nlike = 'd/difficulty_by_count'\nwhere = 'sets > 100'\n\
         [problems.p]\ncount = 2\n[figure.i]\nlike = 'p/histogram_2'\nlog = 'y'"
    ));
    let made = lab.table("d/targets").into_iter().filter(|row| number(row, "sets_solving") > 70);
    assert_eq!(["f", "g", "h"].map(|it| numbers(&lab, it, "x").len()), [6, made.count(), 3]);
}

#[test]
fn plot_draws_every_key_as_the_run_did() {
    let lab = run_without_warnings(&format!(
        "font_size = 8.5\n{JEWELS}[figure.f]\nfrom = 'j/by_length'\nx = 'optimal_length'\ny = ['mean_stored', 'max_stored']\n\
         guides = [{{ x = 2.5, label = 'half' }}]\ncolours = {{ bfs = '#123456' }}\ny_reach = [0.5, 500]\nremarks = 'Mine.'"
    ));
    let before = svg(&lab, "f");
    std::fs::remove_file(lab.path("results/c/figures/f.svg")).unwrap();
    lab.run("plot results/c").exits(0);
    assert_eq!(svg(&lab, "f"), before);
    assert_contains_all(&joined_text(&lab, "figures/f"), &["Mine.", "500", "half"]);
}

#[test]
fn a_key_that_makes_no_sense_is_an_error_before_any_sweep() {
    for (keys, message) in [
        (
            "stack = true",
            "`stack` makes no sense for mark = \"line\"; remove it, or change `mark`: it is for \"bars\" and \"histogram\"",
        ),
        ("mark = 'bars'\ntrend = true", "`trend` makes no sense"),
        ("mark = 'points'\ny = 'die_2'\nweight = 'weight'", "`weight` makes no sense"),
        (
            "y = 'die_2'\ncolour = 'weight'\nguides = [{ y = 1 }]",
            "`guides` makes no sense for mark = \"heat\"",
        ),
        ("mark = 'cumulative'\ny = 'die_2'", "`y` makes no sense"),
        ("log = 'colour'", "makes no sense without a heat map"),
        ("mark = 'bars'\nstack = true\nlog = 'y'", "do not add up"),
        ("guides = [{ y = 'pow(9, z)' }]", "there is no column `z`"),
        ("guides = [{ x = 1, y = 2 }]", "either `x` or `y`"),
        ("guides = [{ x = 1, lable = 'a' }]", "did you mean `label`?"),
        ("guides = [7]", "curly brackets"),
        ("colours = { 2 = 'red' }", "is not a colour"),
        ("font_size = 0", "from 4 to 36"),
        ("sql = 'select 1'", "remove one of the two"),
    ] {
        let lab = Lab::with(&format!("{DICE}[figure.f]\nfrom = 'd/sets'\nx = 'die_1'\n{keys}"));
        lab.run("run c.toml").exits(2).says(message);
        assert!(!lab.path("results").exists(), "{keys}");
    }
}
