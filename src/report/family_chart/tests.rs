//! Families of every shape, from made-up results.

use super::*;
use crate::chart::tests::texts;

fn numbers(range: std::ops::RangeInclusive<u32>) -> Vec<String> {
    range.map(|number| number.to_string()).collect()
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

/// The chart of every combination, the last key fastest. `series` names a member's outcomes. Only
/// `dls` fails, on fewer starts as the first key goes on.
fn chart(keys: &[(&str, Vec<String>)], series: impl Fn(&[String]) -> Vec<String>) -> Chart {
    let size: usize = keys.iter().map(|(_, values)| values.len()).product();
    let member = |number: usize| {
        let mut stride = size;
        let values = Vec::from_iter(keys.iter().map(|(_, values)| {
            stride /= values.len();
            values[number / stride % values.len()].clone()
        }));
        let first = keys[0].1.len();
        let outcome = |(place, series): (usize, String)| Outcome {
            solved_percent: Some(match series.as_str() {
                "dls" => 100.0 * (1 + number * first / size) as f64 / first as f64,
                _ => 100.0,
            }),
            series,
            pen: None,
            value: Some(((number + 1) * (number + 1) * (3 * place + 1)) as f64),
        };
        Member { outcomes: series(&values).into_iter().enumerate().map(outcome).collect(), values }
    };
    let measure = Measure {
        title: "Cost",
        axis: Axis::new("Nodes", Scale::Log),
        series_key: "strategies",
        shared: vec!["every start".into()],
        footnotes: names(&["A note."]),
    };
    let members = Vec::from_iter((0..size).map(member));
    let keys = Vec::from_iter(keys.iter().map(|&(key, _)| key.to_owned()));
    let chart = family_chart("family", &keys, &members, measure);
    assert!(texts(&chart).contains(&"• A note.".to_owned()));
    assert!(chart.to_svg().unwrap().len() < 400_000);
    chart
}

fn labels(panel: &Chart) -> Vec<&str> {
    panel.lines.iter().map(|line| line.label.as_str()).collect()
}

#[test]
fn numbers_go_on_a_numeric_axis_with_the_share_solved_beneath() {
    let chart =
        chart(&[("depth_limit", names(&["8", "2", "4", "12"]))], |_| names(&["dls", "ids"]));
    let [cost, solved] = &chart.panels[..] else { panic!() };
    assert_eq!(chart.title, "Cost against depth_limit");
    assert_eq!(cost.lines[0].points, [(2.0, 4.0), (4.0, 9.0), (8.0, 1.0), (12.0, 16.0)]);
    assert_eq!(cost.lines[0].hollow, [2.0, 4.0, 8.0]);
    assert_eq!(solved.lines[0].points, [(2.0, 50.0), (4.0, 75.0), (8.0, 25.0), (12.0, 100.0)]);
    assert_eq!(labels(solved), ["dls", "ids"]);
}

#[test]
fn numbers_far_apart_go_on_a_log_scale() {
    let chart = chart(&[("max_nodes", names(&["100", "1_000", "10_000"]))], |_| names(&["bfs"]));
    assert_eq!(chart.x.label, "max_nodes (log scale)");
}

#[test]
fn other_values_keep_their_order() {
    let faces = names(&["1..4", "[1 1 2]", "1..6"]);
    let keys = [("faces", faces.clone()), ("division", names(&["truncate", "exact"]))];
    let four = chart(&keys, |_| names(&["2 dice", "3 dice", "4 dice", "5 dice"]));
    assert_eq!(four.x.scale, Scale::Names(faces));
    let titles = Vec::from_iter(four.panels.iter().map(|panel| &panel.title));
    assert_eq!(titles, ["division: truncate", "division: exact"]);
    assert_eq!(labels(&four.panels[1]), ["2 dice", "3 dice", "4 dice", "5 dice"]);
    let one = chart(&keys, |_| names(&["3 dice"]));
    assert_eq!(labels(&one.panels[0]), ["3 dice, division: truncate", "3 dice, division: exact"]);
}

#[test]
fn the_key_that_names_the_series_is_not_drawn_twice() {
    let strategies = ("strategies", names(&["bfs", "dfs", "ids"]));
    let first = chart(std::slice::from_ref(&strategies), |values| values.to_vec());
    assert!(texts(&first).join(" ").contains("1.00 4.00 9.00"));
    assert_eq!(first.panels[0].bars[0].blocks.len(), 3);
    let second =
        chart(&[("board", names(&["2x2", "3x3"])), strategies], |values| values[1..].to_vec());
    assert_eq!(labels(&second.panels[0]), ["bfs", "dfs", "ids"]);
    assert!(second.panels[0].lines.iter().all(|line| line.points.len() == 2));
}

#[test]
fn a_key_with_one_value_goes_in_the_subtitle() {
    let board = ("board", names(&["3x3"]));
    let alone = chart(std::slice::from_ref(&board), |_| names(&["bfs", "ids"]));
    assert_eq!(alone.subtitle, "family: every start; board: 3x3");
    assert!(texts(&alone).join(" ").contains("1.00 4.00"));
    assert_eq!(chart(&[board, ("seed", numbers(1..=1_000))], |_| names(&["bfs"])).x.label, "seed");
}

#[test]
fn a_thousand_members_are_summed_up() {
    let keys = ["depth_limit", "seed", "sample"].map(|key| (key, numbers(1..=10)));
    let few = chart(&keys, |_| names(&["dls", "ids"]));
    assert_eq!(few.panels.len(), 4);
    let firsts = few.panels[0].lines.iter().map(|line| line.points[0].1);
    assert_eq!(Vec::from_iter(firsts), [100.0 * 100.0, 50.0 * 50.0, 1.0]);
    let many = chart(&keys, |_| [names(&["dls"]), numbers(2..=20)].concat());
    let words = texts(&many).join(" ");
    for phrase in ["100 choices of seed and sample", "12 of 20 panels", "as low as 10.0%"] {
        assert!(words.contains(phrase), "{phrase}");
    }
}

#[test]
fn ten_series_have_a_panel_each_and_none_is_no_data() {
    let boards = [("board", names(&["2x2", "2x3", "2x4", "3x3", "3x4", "4x4"]))];
    assert_eq!(chart(&boards, |_| numbers(1..=10)).panels.len(), 10);
    let empty = chart(&boards, |_| vec![]);
    assert!(!empty.is_telling && texts(&empty).contains(&"No data to show".to_owned()));
}

#[test]
fn boards_and_ranges_stand_in_order_of_size() {
    for values in [["2x2", "3x3", "2x4"], ["1..4", "1..20", "1..12"]] {
        let chart = chart(&[("key", names(&values))], |_| names(&["bfs", "ids"]));
        let plot = chart.panels.first().unwrap_or(&chart);
        assert_eq!(plot.lines[0].points, [(0.0, 1.0), (1.0, 9.0), (2.0, 4.0)]);
    }
}

#[test]
fn a_few_points_that_stand_apart_have_their_values_written() {
    let has_value = |series: &[&str]| {
        let chart = chart(&[("wrap", names(&["false", "true"]))], |_| names(series));
        texts(&chart).contains(&"16.00".to_owned())
    };
    assert!(has_value(&["bfs", "ids"]));
    assert!(!has_value(&["a", "b", "c", "d", "e", "f"]));
}
