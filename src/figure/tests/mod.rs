//! Pictures, measured by the renderer rather than by our own layout.

mod awkward;

use resvg::usvg::{Group, Node, Rect};

use super::draw::area::{Area, distance};
use super::*;
use crate::console::Verbosity;
use crate::error::Result;
use crate::query::{Catalog, QueryMode, QueryOptions, TableWriter, Value};
use crate::results::{ChartFormat, ChartSize, Manifest};
use crate::testing::Random;

/// The SVG of a figure of rows with the columns `a`, `b`, `s` and `p`.
fn svg(figure: &Figure, rows: impl IntoIterator<Item = [Value; 4]>) -> Result<String> {
    let mut table = TableWriter::new(["a", "b", "s", "p"].map(|name| (name.into(), None)));
    rows.into_iter().for_each(|row| table.add(&row).unwrap());
    let (manifest, here) = (Manifest::default(), std::path::Path::new(""));
    let catalog = Catalog::new(here, &manifest, here).with_user_tables(["t"].into_iter());
    catalog.set_user_table(0, Ok(table.finish().unwrap()));
    let options = QueryOptions {
        catalog: &catalog,
        mode: QueryMode::Answer,
        verbosity: Verbosity::Quiet,
        name: "",
    };
    let figure = figure.clone().from("t");
    Ok(figure.draw(&figure.points(options)?, &Fonts::default())?.svg)
}

/// Collects each text with the bounds of its glyphs.
fn collect_text_bounds(group: &Group, texts: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => collect_text_bounds(inner, texts),
            Node::Text(text) => {
                texts.push((text.chunks()[0].text().to_owned(), text.abs_stroke_bounding_box()))
            }
            _ => {}
        }
    }
}

#[track_caller]
fn assert_legible(svg: &str, size: ChartSize, min_points: f64) {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("2147483647") && svg.len() < 2_000_000);
    let tree = Fonts::default().parse(svg).unwrap();
    let mut texts = Vec::new();
    collect_text_bounds(tree.root(), &mut texts);
    assert!(!texts.is_empty());
    for (index, (words, ink)) in texts.iter().enumerate() {
        let page = tree.size();
        assert!(
            ink.left() >= 0.0
                && ink.top() >= 0.0
                && ink.right() <= page.width()
                && ink.bottom() <= page.height(),
            "{words} leaves the page"
        );
        for (other, other_ink) in &texts[..index] {
            assert!(
                ink.intersect(other_ink).is_none_or(|both| both.width().min(both.height()) < 0.2),
                "{words} overlaps {other}"
            );
        }
    }
    let units = document.root_element().attribute("viewBox").unwrap().split(' ').nth(2).unwrap();
    let points_per_unit = size.millimetres()[0] / units.parse::<f64>().unwrap() * 72.0 / 25.4;
    for font_size in document.descendants().filter_map(|node| node.attribute("font-size")) {
        assert!(font_size.parse::<f64>().unwrap() * points_per_unit >= min_points);
    }
}

fn range(ends: [f64; 2]) -> Range {
    ends.map(Constant).try_into().unwrap()
}

#[test]
fn very_many_points_look_as_all_of_them_would() {
    let mut random = Random::new(2);
    let mut normal = || (0..6).map(|_| random.int(0..=100_000)).sum::<i64>();
    let points: Vec<_> = (0..200_000).map(|_| (normal(), normal())).collect();
    let both = range([0.0, 600_000.0]);
    let figure = Figure::default().mark(Mark::Points).x("a").y("b").x_range(both).y_range(both);
    let rows = points
        .iter()
        .map(|&(x, y)| [Value::Integer(x), Value::Integer(y), Value::Empty, Value::Empty]);
    let thinned = svg(&figure, rows).unwrap();
    // The axes are one path: down the left, and along the bottom.
    let document = roxmltree::Document::parse(&thinned).unwrap();
    let corners = |node: roxmltree::Node| {
        Some(
            node.attribute("d")?
                .split(['M', ' '])
                .filter_map(|it| it.parse::<i64>().ok())
                .collect::<Vec<_>>(),
        )
    };
    let [left, top, _, bottom, right, _] =
        document.descendants().filter_map(corners).find(|it| it.len() == 6).unwrap()[..]
    else {
        panic!()
    };
    let dot = |&(x, y): &(i64, i64)| {
        format!(
            "M{} {}h1",
            left + (right - left) * x / 600_000,
            bottom - (bottom - top) * y / 600_000
        )
    };
    let dots = document
        .descendants()
        .filter_map(|node| node.attribute("d"))
        .find(|it| it.starts_with('m'))
        .unwrap();
    let unthinned = thinned.replace(dots, &points.iter().map(dot).collect::<String>());
    assert!(thinned.len() * 3 < unthinned.len());
    let [thinned, unthinned] = [&thinned, &unthinned].map(|svg| {
        let png = convert(svg, ChartFormat::Png, &Fonts::default()).unwrap();
        resvg::tiny_skia::Pixmap::decode_png(&png)
            .unwrap()
            .pixels()
            .iter()
            .map(|it| it.red() < 128)
            .collect::<Vec<_>>()
    });
    let differing = thinned.iter().zip(&unthinned).filter(|(a, b)| a != b).count();
    assert!(differing * 25 < unthinned.iter().filter(|&&is_inked| is_inked).count(), "{differing}");
}

#[test]
fn a_page_full_of_points_stays_under_two_megabytes() {
    let figure = Figure::default().mark(Mark::Points).x("a").y("b").size(ChartSize::Page);
    let mut random = Random::new(4);
    let rows = (0..1_000_000).map(|_| {
        [
            Value::Integer(random.int(0..=99_999)),
            Value::Integer(random.int(0..=99_999)),
            Value::Empty,
            Value::Empty,
        ]
    });
    let svg = svg(&figure, rows).unwrap();
    assert_legible(&svg, ChartSize::Page, 7.0);
    assert!(convert(&svg, ChartFormat::Pdf, &Fonts::default()).unwrap().len() < 2_000_000);
}

#[test]
fn a_long_line_keeps_its_one_spike() {
    let figure = Figure::default().x("a").y("b");
    let rows = (0..100_000).map(|n| {
        [
            Value::Integer(n),
            Value::Integer(if n == 54_321 { 900 } else { n % 7 }),
            Value::Empty,
            Value::Empty,
        ]
    });
    let svg = svg(&figure, rows).unwrap();
    assert!(svg.contains(">900<") && svg.len() < 100_000);
}

/// The corners of each piece of the paths that have this colour.
fn lines(svg: &str, colour: &str) -> Vec<Vec<[f64; 2]>> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let paths = document
        .descendants()
        .filter(|node| node.attribute("stroke").is_some_and(|it| it.starts_with(colour)));
    let pieces =
        paths.filter_map(|node| node.attribute("d")).flat_map(|steps| steps.split('M').skip(1));
    let corners = |piece: &str| {
        let numbers: Vec<_> = piece.split(' ').filter_map(|it| it.parse::<f64>().ok()).collect();
        numbers.as_chunks().0.to_vec()
    };
    pieces.map(corners).collect()
}

#[test]
fn a_line_has_a_gap_where_its_values_have_one_however_many_they_are() {
    for length in [30, 2_900, 3_100, 100_000] {
        for gap in [length / 3..length / 2, length / 2..length / 2 + 1] {
            let y = |n| if gap.contains(&n) { Value::Empty } else { Value::Integer(n % 7) };
            let rows = (0..length).map(|n| [Value::Integer(n), y(n), Value::Empty, Value::Empty]);
            let svg = svg(&Figure::default().x("a").y("b"), rows).unwrap();
            assert_eq!(lines(&svg, "#0072B2").len(), 2, "{length}");
        }
    }
}

#[test]
fn a_line_joins_only_names_that_have_an_order() {
    let joins = |names: [&str; 3], figure: Figure| {
        let rows = names.map(|name| {
            [name.into(), Value::Integer(name.len() as i64), Value::Empty, Value::Empty]
        });
        !lines(&svg(&figure.mark(Mark::Line).x("a").y("b"), rows).unwrap(), "#0072B2").is_empty()
    };
    let words = ["easy", "medium", "hard"];
    let order = words
        .into_iter()
        .map(|word| (word.to_owned(), word.to_owned()))
        .collect::<crate::table::Labels>();
    assert!(joins(["1..4", "1..6", "1..10"], Figure::default()));
    assert!(joins(words, Figure::default().labels(order)));
    assert!(!joins(words, Figure::default()));
    assert!(!joins(["1..4", "1..10", "1..6"], Figure::default()));
}

#[test]
fn no_line_runs_through_a_label() {
    let mut random = Random::new(7);
    for round in 0..30 {
        let guide = |y: &str| Guide { x: None, y: Some(y.into()), label: Some(format!("w {y}")) };
        let size = random.pick(&[ChartSize::Slide, ChartSize::Column]);
        let figure =
            Figure::default().x("a").y("b").text("'w' || b").trend(true).size(size).title("");
        let figure = figure.guides(vec![guide("50"), guide("x * x")]);
        let rows = (0..10).map(|n| {
            [Value::Integer(n), Value::Integer(random.int(0..=99)), Value::Empty, Value::Empty]
        });
        let svg = svg(&figure, rows).unwrap();
        let (tree, mut texts) = (Fonts::default().parse(&svg).unwrap(), Vec::new());
        collect_text_bounds(tree.root(), &mut texts);
        texts.retain(|(words, _)| words.starts_with('w'));
        assert!(texts.len() >= 10, "{round}");
        let scale = f64::from(tree.size().width()) / (size.millimetres()[0] * 40.0);
        for step in lines(&svg, "#").iter().flat_map(|line| line.windows(2)) {
            for share in (0..=400).map(|it| f64::from(it) / 400.0) {
                let [x, y] = [0, 1]
                    .map(|at| ((step[0][at] + (step[1][at] - step[0][at]) * share) * scale) as f32);
                let is_hit = |ink: &Rect| {
                    (ink.left()..ink.right()).contains(&x)
                        && (ink.top() + 0.7..ink.bottom() - 0.7).contains(&y)
                };
                assert_eq!(texts.iter().find(|(_, ink)| is_hit(ink)), None, "{round}");
            }
        }
    }
}

#[test]
fn a_label_is_nearest_to_its_own_point_or_tied_to_it() {
    let mut random = Random::new(11);
    let (mut near, mut tied) = (0, 0);
    for round in 0..20 {
        let figure = Figure::default().mark(Mark::Points).x("a").y("b").text("s");
        let row = |n: usize| {
            let words = if n < 15 { format!("w{n}").into() } else { Value::Empty };
            [
                Value::Integer(random.int(0..=9_999)),
                Value::Integer(random.int(0..=9_999)),
                words,
                Value::Empty,
            ]
        };
        let svg = svg(&figure.size(ChartSize::Column), (0..60).map(row)).unwrap();
        let document = roxmltree::Document::parse(&svg).unwrap();
        let middle = |corners: &str| {
            let numbers: Vec<f64> =
                corners.split([',', ' ']).filter_map(|it| it.parse().ok()).collect();
            let corners = numbers.as_chunks::<2>().0;
            let mean =
                |axis: usize| corners.iter().map(|it| it[axis]).sum::<f64>() / corners.len() as f64;
            (mean(0), mean(1))
        };
        let points: Vec<_> =
            document.descendants().filter_map(|it| it.attribute("points")).map(middle).collect();
        let (tree, mut texts) = (Fonts::default().parse(&svg).unwrap(), Vec::new());
        collect_text_bounds(tree.root(), &mut texts);
        let scale = 85.0 * 40.0 / f64::from(tree.size().width());
        let leaders = lines(&svg, "#5A5A5A");
        for (words, ink) in &texts {
            let Some(point) = words.strip_prefix('w').map(|n| points[n.parse::<usize>().unwrap()])
            else {
                continue;
            };
            let corner = |x: f32, y: f32| (f64::from(x) * scale, f64::from(y) * scale);
            let ink = Area::from_corners(
                corner(ink.left(), ink.top()),
                corner(ink.right(), ink.bottom()),
            );
            let is_leader = |line: &Vec<[f64; 2]>| {
                distance(line[0].into(), point) < 40.0 && ink.distance_to(line[1].into()) < 40.0
            };
            if leaders.iter().any(is_leader) {
                tied += 1;
            } else {
                let is_nearest =
                    points.iter().all(|&it| ink.distance_to(it) >= ink.distance_to(point));
                assert!(is_nearest, "{words} in round {round}");
                near += 1;
            }
        }
    }
    assert!(near > 150 && tied > 20 && near + tied > 280, "{near} {tied}");
}
