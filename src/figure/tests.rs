//! Awkward data, measured by the renderer rather than by our own layout.

use resvg::usvg::{Group, Node, Rect};

use super::*;
use crate::console::Verbosity;
use crate::failure::Result;
use crate::store::{ChartFormat, ChartSize, Manifest};
use crate::table::{Catalog, Effort, QueryOptions, TableWriter, Value};
use crate::testing::Random;
use crate::text::named::Named;

/// The SVG of a figure of rows with the columns `a`, `b`, `s` and `p`.
fn svg(figure: &Figure, rows: impl IntoIterator<Item = [Value; 4]>) -> Result<String> {
    let mut table = TableWriter::new(["a", "b", "s", "p"].map(|name| (name.into(), None)));
    rows.into_iter().for_each(|row| table.add(&row).unwrap());
    let (manifest, here) = (Manifest::default(), std::path::Path::new(""));
    let mut catalog = Catalog::new(here, &manifest, here);
    catalog.set("t", Ok(table.finish().unwrap()));
    let options = QueryOptions {
        catalog: &catalog,
        effort: Effort::Answer,
        verbosity: Verbosity::Quiet,
        name: "",
    };
    let figure = Figure { from: Some(vec!["t".into()]), ..figure.clone() };
    Ok(figure.draw(&figure.points(options)?, &Fonts::default())?.svg)
}

/// The ink of each text.
fn inks(group: &Group, found: &mut Vec<(String, Rect)>) {
    for node in group.children() {
        match node {
            Node::Group(inner) => inks(inner, found),
            Node::Text(text) => {
                found.push((text.chunks()[0].text().to_owned(), text.abs_stroke_bounding_box()))
            }
            _ => {}
        }
    }
}

#[track_caller]
fn assert_legible(svg: &str, size: ChartSize) {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(!svg.contains("NaN") && !svg.contains("2147483647") && svg.len() < 2_000_000);
    let tree = Fonts::default().parse(svg).unwrap();
    let mut texts = Vec::new();
    inks(tree.root(), &mut texts);
    for (place, (words, ink)) in texts.iter().enumerate() {
        let page = tree.size();
        assert!(
            ink.left() >= 0.0
                && ink.top() >= 0.0
                && ink.right() <= page.width()
                && ink.bottom() <= page.height(),
            "{words} leaves the page"
        );
        for (other, other_ink) in &texts[..place] {
            assert!(
                ink.intersect(other_ink).is_none_or(|both| both.width().min(both.height()) < 0.2),
                "{words} overlaps {other}"
            );
        }
    }
    let units = document.root_element().attribute("viewBox").unwrap().split(' ').nth(2).unwrap();
    let points_per_unit = size.millimetres()[0] / units.parse::<f64>().unwrap() * 72.0 / 25.4;
    for letters in document.descendants().filter_map(|node| node.attribute("font-size")) {
        assert!(
            size == ChartSize::Slide || letters.parse::<f64>().unwrap() * points_per_unit >= 7.0
        );
    }
}

fn words(random: &mut Random) -> String {
    let most = random.pick(&[1, 1, 3, 3, 8, 60]);
    "w".to_owned()
        + &random.text(&["long ", "Wörter ", "<&>", "\u{7}", "\n", "MMMMMM", "骰", "של"], most)
}

/// A way to make the value for a row's number.
fn column(random: &mut Random, may_be_text: bool) -> Box<dyn Fn(usize) -> Value> {
    let (start, step) = random.pick(&[
        (0.0, 1.0),
        (1.0, 1.0),
        (-40.0, 7.0),
        (0.5, 0.25),
        (5.0, 0.000_1),
        (3.0, 0.0),
        (0.0, 0.0),
        (1e18, 1e3),
        (-1e-9, 3e-10),
        (1.0, 1e290),
    ]);
    let (stem, kind, blanks) =
        (words(random), random.size(0..=3), random.pick(&[1, 5, 9_999, 9_999, 9_999, 9_999]));
    Box::new(move |row| match kind {
        _ if row % blanks == blanks - 1 => Value::Empty,
        0 if may_be_text => format!("{stem}{row}").into(),
        1 => Value::of_number(start + step * (row * row) as f64),
        _ => Value::of_number(start + step * row as f64),
    })
}

#[test]
fn awkward_data_is_drawn_legibly_or_refused_with_advice() {
    let mut random = Random::new(20);
    let mut drawn = 0;
    for round in 0..500 {
        let mark = random.pick(Mark::ALL);
        let size = random
            .pick(&[
                "slide", "slide", "column", "column", "page", "30x30mm", "300x60mm", "13x7.5in",
            ])
            .parse()
            .unwrap();
        let text = |random: &mut Random| random.one_in(3).then(|| words(random));
        let has_band = matches!(mark, Mark::Line | Mark::Bars | Mark::Points) && random.one_in(3);
        let figure = Figure {
            mark: Some(mark),
            x: Some("a".into()),
            y: Some(if mark == Mark::Heat { "s" } else { "b" }.into())
                .filter(|_| mark != Mark::Histogram),
            colour: (mark == Mark::Heat).then(|| "b".into()),
            band: has_band.then(|| vec!["b - 2".into(), "b * 2".into()]),
            series: (mark != Mark::Heat).then(|| vec!["s".into()]),
            panel: Some(vec!["p".into()]),
            log: Log::of(random.one_in(8), random.one_in(5)),
            y_range: random
                .one_in(10)
                .then(|| Range(random.pick(&[[0.0, 10.0], [0.001, 0.002], [-5.0, 1e9]]))),
            diagonal: Some(mark == Mark::Points && random.one_in(3)),
            title: text(&mut random),
            x_label: text(&mut random),
            y_label: text(&mut random),
            notes: text(&mut random).map(|note| Notes::Own(vec![note])),
            size: Some(size),
            grey: Some(random.one_in(3)),
            ..Figure::default()
        };
        let (a, b, stem) = (
            column(&mut random, mark != Mark::Histogram),
            column(&mut random, false),
            words(&mut random),
        );
        let length = random.pick(&[0, 1, 1, 2, 2, 3, 5, 5, 12, 12, 40, 300, 10_000]);
        let (series, panels) = if length > 300 {
            (1, 1)
        } else {
            (random.pick(&[1, 1, 1, 2, 3, 6, 40]), random.pick(&[1, 1, 1, 2, 5]))
        };
        let row = |n: usize| {
            [
                a(n % length),
                b(n),
                format!("{stem}{}", n / length % series).into(),
                Value::Whole((n / length / series) as i64),
            ]
        };
        match svg(&figure, (0..length * series * panels).map(row)) {
            Ok(svg) => {
                println!("round {round}");
                assert_legible(&svg, size);
                drawn += 1;
                if round % 25 == 0 {
                    assert!(
                        convert(&svg, ChartFormat::Pdf, &Fonts::default())
                            .unwrap()
                            .starts_with(b"%PDF")
                    );
                }
            }
            Err(failure) => assert!(failure.to_string().contains("; "), "{round}: {failure}"),
        }
    }
    assert!(drawn > 230, "{drawn}");
}

#[test]
fn very_many_points_look_as_all_of_them_would() {
    let mut random = Random::new(2);
    let mut normal = || (0..6).map(|_| random.int(0..=100_000)).sum::<i64>();
    let points = Vec::from_iter((0..200_000).map(|_| (normal(), normal())));
    let range = Some(Range([0.0, 600_000.0]));
    let figure = Figure {
        mark: Some(Mark::Points),
        x: Some("a".into()),
        y: Some("b".into()),
        x_range: range,
        y_range: range,
        ..Figure::default()
    };
    let rows =
        points.iter().map(|&(x, y)| [Value::Whole(x), Value::Whole(y), Value::Empty, Value::Empty]);
    let thinned = svg(&figure, rows).unwrap();
    // The axes are one path: down the left, and along the bottom.
    let document = roxmltree::Document::parse(&thinned).unwrap();
    let corners = |node: roxmltree::Node| {
        Some(Vec::from_iter(
            node.attribute("points")?.trim().split([' ', ',']).map(|it| it.parse::<i64>().unwrap()),
        ))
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
    let dots = document.descendants().find_map(|node| node.attribute("d")).unwrap();
    let whole = thinned.replace(dots, &String::from_iter(points.iter().map(dot)));
    assert!(thinned.len() * 3 < whole.len());
    let [thinned, whole] = [&thinned, &whole].map(|svg| {
        let png = convert(svg, ChartFormat::Png, &Fonts::default()).unwrap();
        Vec::from_iter(
            resvg::tiny_skia::Pixmap::decode_png(&png)
                .unwrap()
                .pixels()
                .iter()
                .map(|it| it.red() < 128),
        )
    });
    let differing = thinned.iter().zip(&whole).filter(|(a, b)| a != b).count();
    assert!(differing * 25 < whole.iter().filter(|&&is_inked| is_inked).count(), "{differing}");
}

#[test]
fn a_page_full_of_points_stays_under_two_megabytes() {
    let figure = Figure {
        mark: Some(Mark::Points),
        x: Some("a".into()),
        y: Some("b".into()),
        size: Some(ChartSize::Page),
        ..Figure::default()
    };
    let mut random = Random::new(4);
    let rows = (0..1_000_000).map(|_| {
        [
            Value::Whole(random.int(0..=99_999)),
            Value::Whole(random.int(0..=99_999)),
            Value::Empty,
            Value::Empty,
        ]
    });
    let svg = svg(&figure, rows).unwrap();
    assert_legible(&svg, ChartSize::Page);
    assert!(convert(&svg, ChartFormat::Pdf, &Fonts::default()).unwrap().len() < 2_000_000);
}

#[test]
fn a_long_line_keeps_its_one_spike() {
    let figure = Figure { x: Some("a".into()), y: Some("b".into()), ..Figure::default() };
    let rows = (0..100_000).map(|n| {
        [
            Value::Whole(n),
            Value::Whole(if n == 54_321 { 900 } else { n % 7 }),
            Value::Empty,
            Value::Empty,
        ]
    });
    let svg = svg(&figure, rows).unwrap();
    assert!(svg.contains("\n900\n") && svg.len() < 100_000);
}
